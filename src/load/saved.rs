//! Tables from files, as games.
//!
//! A whole `.nimt` table of a built-in game is that game, with its values at hand. Any other table has
//! no rules: it can be examined, but not extended or played.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::built_in_shape;
use super::path::FileKind;
use crate::error::{Error, Result};
use crate::expr::WHOLE_LIST;
use crate::game::{Game, Saved};
use crate::games::{self, Recorded};
use crate::io::allowance::Allowance;
use crate::io::text;
use crate::nimber::Convention;
use crate::settings::Settings;
use crate::store::sequence::{self, npy};
use crate::store::table_file;
use crate::table::{Bounds, Lists, Table};

pub(super) fn read(path: &str, kind: FileKind, settings: &Settings) -> Result<Game> {
    let open = || File::open(path).map_err(text::unreadable);
    let table = match kind {
        _ if path != text::STANDARD_INPUT && Path::new(path).is_dir() => {
            Err(text::unreadable(ErrorKind::IsADirectory.into()))
        }
        FileKind::Nimt => open().and_then(|file| table_file::read(&file, built_in_shape, settings)),
        FileKind::Npy => open().and_then(|file| npy::read(&file, Allowance::new(settings))),
        FileKind::Text => sequence::read(Path::new(path), settings),
        FileKind::Other => Err(not_a_table(path)),
    };
    table.map(|table| game_of(path, table)).map_err(|error| error.within(path))
}

pub(super) fn from_text(name: &str, values: &str, settings: &Settings) -> Result<Game> {
    let table = sequence::parse(&text::tidy(values.to_owned())?, Allowance::new(settings));
    table.map(|table| game_of(name, table)).map_err(|error| error.within(name))
}

fn not_a_table(path: &str) -> Error {
    let cause = if Path::new(path).exists() { "" } else { "there is no such file; " };
    let code = games::read(path).map(|game| game.canonical());
    let code = code.map(|code| format!(". For the code, write {code}[0]"));
    Error::input(format_args!(
        "{cause}tables are read from .nimt, .npy, .csv, .txt and .json files, and rules from .game \
         files; save it as one of those{}",
        code.unwrap_or_default()
    ))
}

fn game_of(path: &str, mut table: Table) -> Game {
    if table.columns().last().is_some_and(|name| name == WHOLE_LIST) {
        table.shape = Lists::of_labels(&*table.shape).unwrap_or(table.shape);
    }
    let table = Arc::new(table);
    let with_rules = table.rules.as_deref().and_then(Game::from_canonical).and_then(|game| {
        // Proofs read a game's table from its first position on, so no `from` may be inherited.
        let (_, to) = table.shape.extent().unwrap_or_default();
        let candidates = [Bounds::default().with_to(to), Bounds::default()];
        let gives_table = |bounds: &Bounds| {
            game.rules.shape(bounds).is_ok_and(|shape| shape.is_same_as(&*table.shape))
        };
        let bounds = candidates.into_iter().find(gives_table)?;
        let convention = Convention::misere_if(table.holds_outcomes());
        let saved = Some(Arc::new(Saved { table: table.clone(), bounds, convention }));
        Some(Game { convention, saved, ..game })
    });
    with_rules.unwrap_or_else(|| Game::new(Recorded { path: path.to_owned(), table }))
}
