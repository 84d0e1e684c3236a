//! Tables from files, as games.
//!
//! A whole `.nimt` table of a built-in game is that game, with its values at hand. Any other table has
//! no rules: it can be examined, but not extended or played.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::{Game, Ruleset, Visit, Visited};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::store::{sequence, table_file, text};
use crate::table::{Axis, Bounds, Cuboid, Listed, Shape, Table};

/// The table that a game was read from.
#[derive(Debug)]
pub(crate) struct Saved {
    pub(crate) table: Arc<Table>,
    /// Those that give the whole table.
    pub(crate) bounds: Bounds,
    /// Whether it is a table of the game under misère play.
    pub(crate) misere: bool,
}

/// `None` unless `path` is spelt like a file of values.
pub(super) fn read(path: &str) -> Option<Result<Game>> {
    let file = Path::new(path);
    if path.get(..6).is_some_and(|head| head.eq_ignore_ascii_case("graph:")) {
        return None;
    }
    let extension = file.extension().and_then(|it| it.to_str()).map(str::to_ascii_lowercase);
    let table = match extension.as_deref() {
        Some("nimt") => File::open(file)
            .map_err(text::unreadable)
            .and_then(|file| table_file::read(&file, &Settings::default())),
        Some("csv" | "tsv" | "txt" | "dat" | "json") => {
            text::read(file).and_then(|text| sequence::parse(&text))
        }
        _ if path == "/dev/stdin" => text::read(file).and_then(|text| sequence::parse(&text)),
        Some("npy" | "tex" | "xlsx" | "xls" | "ods") => Err(Error::input(
            "tables are read from .nimt, .csv, .txt and .json files; save it as one of those",
        )),
        _ => return None,
    };
    Some(table.map(|table| game_of(path, table)).map_err(|error| error.within(path)))
}

fn game_of(path: &str, table: Table) -> Game {
    let table = Arc::new(table);
    let with_rules = table.rules.as_deref().and_then(Game::from_canonical).and_then(|game| {
        // Proofs read a game's table from its first position on, so no `from` may be inherited.
        let (_, to) = table.shape.extent().unwrap_or_default();
        let candidates = [Bounds::default().with_to(to), Bounds::default()];
        let gives_table = |bounds: &Bounds| {
            game.rules.shape(bounds).is_ok_and(|shape| shape.is_same_as(&*table.shape))
        };
        let (bounds, misere) = (candidates.into_iter().find(gives_table)?, table.holds_outcomes());
        Some(Game {
            misere,
            saved: Some(Arc::new(Saved { table: table.clone(), bounds, misere })),
            ..game
        })
    });
    with_rules.unwrap_or_else(|| Game::new(Recorded { path: path.to_owned(), table }))
}

/// Values without rules.
#[derive(Debug)]
struct Recorded {
    path: String,
    table: Arc<Table>,
}

impl Ruleset for Recorded {
    fn canonical(&self) -> String {
        self.path.clone()
    }

    fn describe(&self) -> String {
        format!("The {} values in {}. Their rules are unknown.", self.table.positions(), self.path)
    }

    fn dimension(&self) -> usize {
        self.table.columns().len()
    }

    fn options(&self, _: &[i64], _: &mut Visit) -> Visited {
        Err(has_no_moves(&self.path).into())
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let whole = &self.table.shape;
        if !bounds.is_given() {
            return Ok(whole.clone());
        }
        let ranges = bounds.limits(whole.columns())?;
        let part: Option<Arc<dyn Shape>> = match whole.axes() {
            Some(axes) => {
                let clipped = axes.iter().zip(&ranges).map(|(axis, range)| {
                    let (first, last) =
                        (axis.first.max(*range.start()), axis.last().min(*range.end()));
                    (first <= last).then(|| Axis { first, len: last.abs_diff(first) + 1 })
                });
                let cuboid = clipped
                    .collect::<Option<_>>()
                    .and_then(|axes| Cuboid::new(whole.columns().to_vec(), axes));
                cuboid.map(|cuboid| Arc::new(cuboid) as _)
            }
            None => Some(Arc::new(Listed::within(&**whole, |position| {
                (0..).zip(position).zip(&ranges).all(|((column, coordinate), range)| {
                    range.contains(coordinate) || whole.label(column, *coordinate).is_some()
                })
            }))),
        };
        part.filter(|part| part.len() > 0).ok_or_else(|| {
            Error::input(format_args!("{} has no position within --from and --to", self.path))
        })
    }

    fn recorded(&self) -> Option<&Table> {
        Some(&self.table)
    }
}

pub(crate) fn has_no_moves(name: impl std::fmt::Display) -> Error {
    Error::input(format_args!(
        "{name} holds values and no rules, so its moves are unknown; table, period, stats, verify, \
         guess, plot and report take it, without --misere"
    ))
}
