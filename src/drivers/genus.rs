//! The genus of every position of a table.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use super::family::revalued_table;
use crate::claim::Claim;
use crate::error::{Error, Result};
use crate::fill::{Forms, Genus, MisereSums, misere_span, reach};
use crate::game::{Class, Family, Game};
use crate::rules::file::lists::sum_of;
use crate::settings::Settings;
use crate::solve::{piece_rules, pieces};
use crate::table::{Bounds, Packed, Shape, Table};

/// The coins of a turning game by default. Each one doubles the rows that play can reach.
const DEFAULT_COINS: u64 = 10;

/// The default budget grows with the games of a family, up to so many.
const COUNTED_GAMES: usize = 1 << 12;

/// The genus and the class of some positions.
#[derive(Clone, Debug)]
pub struct GenusTable {
    /// Each value is an index into `genera`.
    pub(crate) indices: Table,
    pub(crate) genera: Vec<Genus>,
    /// The games and positions, as a heading names them.
    pub(crate) subject: String,
}

impl GenusTable {
    /// The names of a position's coordinates.
    pub fn columns(&self) -> &[String] {
        self.indices.columns()
    }

    /// As [`Table::label`].
    pub fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        self.indices.label(column, coordinate)
    }

    /// The genus of the position with these coordinates, if the table holds it.
    pub fn genus(&self, position: &[i64]) -> Option<&Genus> {
        let rank =
            (position.len() == self.columns().len()).then(|| self.indices.shape.rank(position));
        Some(&self.genera[self.indices.values.get(rank??) as usize])
    }

    /// Each position with its genus, in table order.
    pub fn iter(&self) -> impl Iterator<Item = (Vec<i64>, &Genus)> {
        let genera = self.indices.values.iter().map(|index| &self.genera[index as usize]);
        self.indices.iter_positions().zip(genera)
    }
}

/// The genus of each position that [`family_table`](crate::family_table) would give, found through
/// its canonical form under misère play.
///
/// ```
/// use nimbers::{Bounds, Game, Settings};
///
/// let kayles = Game::parse("kayles")?.into();
/// let table = nimbers::genus_table(&kayles, None, &Bounds::up_to(9), &Settings::default())?;
/// let genus = table.genus(&[5]).unwrap();
/// assert_eq!((genus.to_string().as_str(), genus.class()), ("4^146", "wild"));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn genus_table(
    family: &Family,
    filter: Option<&Claim>,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<GenusTable> {
    let first = family.first()?.game;
    if first.has_players() || first.has_cycles() {
        return Err(Error::input(format_args!(
            "a genus belongs to an impartial game that must end, and {first} is not known to be one; \
             leave out --genus for its outcomes"
        )));
    }
    // A family's first game may be the only one that does not split.
    let may_split = first.rules.splits() || family.has_free_digits();
    let has_end = first.bounds(bounds).end().is_some();
    let bounds = match first.class() {
        Class::Turning(_) => bounds.with_default_span(DEFAULT_COINS),
        _ if may_split && first.has_heaps() => bounds.with_default_span(misere_span(&*first.rules)),
        _ => first.rules.misere_bounds(bounds)?,
    };
    if first.has_heaps() {
        MisereSums::require_room(bounds.axes(&["n"], 0)?[0].last(), settings)?;
    }
    let games = family.count_up_to(COUNTED_GAMES)? as u64;
    reach::within_default_steps(
        &*first.rules,
        games,
        (&bounds, has_end),
        settings,
        |bounds, settings| table_within(family, filter, bounds, settings),
    )
}

fn table_within(
    family: &Family,
    filter: Option<&Claim>,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<GenusTable> {
    let numbers = Mutex::new(HashMap::new());
    let revalue = |game: &Game, shape: &dyn Shape, settings: &Settings| {
        let (lists, rules) =
            (shape.lists(), if shape.lists().is_some() { piece_rules(game) } else { &*game.rules });
        if let Some(last) = reach::last_position(shape).filter(|_| lists.is_none()) {
            reach::require_reach(&[(&*game.rules, &last)], settings, |sum, settings, bytes| {
                let mut forms = Forms::new(&*game.rules, settings);
                genus_at(game, &sum[0], &mut forms, settings, bytes).map(drop)
            })?;
        }
        let mut forms = Forms::new(rules, settings);
        let (mut indices, mut position) = (Packed::default(), vec![0; shape.columns().len()]);
        settings.progress.begin("positions", shape.len());
        for rank in 0..shape.len() {
            shape.unrank(rank, &mut position);
            let genus = match lists.map(|lists| sum_of([&lists.spelt_out(&position)[..]])) {
                Some(state) => forms.genus_of_sum(&pieces(game, &state, settings)?)?.clone(),
                None => genus_at(game, &position, &mut forms, settings, &mut 0)?,
            };
            let mut numbers = numbers.lock().expect("no thread panics here");
            let next = numbers.len() as u64;
            indices.push(*numbers.entry(genus).or_insert(next));
            drop(numbers);
            settings.advance(rank + 1)?;
        }
        Ok(indices)
    };
    let indices = revalued_table(family, filter, bounds, Some(&revalue), settings)?;
    let mut genera: Vec<_> =
        numbers.into_inner().expect("no thread panics here").into_iter().collect();
    genera.sort_unstable_by_key(|&(_, index)| index);
    let subject =
        format!("{family}{}", filter.map(|it| format!(" where {it}")).unwrap_or_default());
    Ok(GenusTable {
        indices,
        genera: genera.into_iter().map(|(genus, _)| genus).collect(),
        subject,
    })
}

/// The genus of a `position` of a table. `forms` serves the game's own positions, and one that stands
/// for a board gets a search of its own. `bytes` becomes the memory that the search holds.
fn genus_at(
    game: &Game,
    position: &[i64],
    forms: &mut Forms,
    settings: &Settings,
    bytes: &mut usize,
) -> Result<Genus> {
    let mut find = |forms: &mut Forms, sum: &[Vec<i64>]| {
        let genus = forms.genus_of_sum(sum).cloned();
        *bytes = forms.bytes();
        genus
    };
    match game.rules.stands_for(position)? {
        Some((board, state)) => {
            let mut forms = Forms::new(piece_rules(&board), settings);
            find(&mut forms, &pieces(&board, &state, settings)?)
        }
        None => find(forms, &[game.rules.exactly(position)?]),
    }
}
