//! The part of the page in which the reader zooms into the table and plays. The scripts know no rules:
//! they get the values and the moves as compressed data.

mod moves;
#[cfg(test)]
mod tests;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::names;
use crate::error::Result;
use crate::export::plot::{Subject, colours_for_scripts};
use crate::export::rows::{Cell, value_name};
use crate::game::{Class, Game};
use crate::prose::grouped;
use crate::settings::Settings;
use crate::table::Table;
use moves::{Budget, Moves, cancels_pairs};

/// The most positions of the table that a page holds.
const MOST_CELLS: u64 = 1 << 20;

/// The moves of a page whose size is limited, and of one whose table the user chose: a few tenths of a
/// second, and a few seconds.
const BRIEF: Budget = Budget { options: 1 << 23, integers: 1 << 21, others: 1 << 13 };
const AMPLE: Budget = Budget { options: 1 << 27, integers: 1 << 23, others: 1 << 16 };

/// A script's numbers are exact below this.
const EXACT: i64 = 1 << 52;

const SCRIPTS: [&str; 4] = [
    include_str!("data.js"),
    include_str!("grid.js"),
    include_str!("play.js"),
    include_str!("main.js"),
];

/// The explorer of `table`, unless there is nothing to lay out and no game to play. Its data takes at `most`
/// so many bytes, if that is given. A table that is one `sequence` is wrapped.
pub(super) fn explorer(
    (game, table): (&Game, &Table),
    sequence: Option<&Subject>,
    most: Option<usize>,
    settings: &Settings,
) -> Result<Option<Markup>> {
    let fits = |bytes: usize| most.is_none_or(|most| bytes <= most);
    let mut cells = table.positions().min(MOST_CELLS);
    let mut positions = pack(&positions_of(game, table, cells))?;
    while cells > 1 && !fits(positions.len() * 3 / 2) {
        cells /= 2;
        positions = pack(&positions_of(game, table, cells))?;
    }
    let keys = keys(game, table).filter(|_| cells == table.positions());
    let budget = if most.is_some() { BRIEF } else { AMPLE };
    let listed = Moves::list((game, table), cells, keys.as_deref(), budget, settings)?;
    let mut held = listed.len();
    let mut moves = pack(&moves_of(&listed, held, keys.as_deref()))?;
    while let Some(room) = most.map(|most| most.saturating_sub(positions.len()))
        && held > 0
        && moves.len() > room
    {
        held = held * room / moves.len() * 9 / 10;
        moves = pack(&moves_of(&listed, held, keys.as_deref()))?;
    }
    let playable = (held - listed.first(held).1) as u64;
    let has_grid = !names::are_words(table);
    if !has_grid && (playable < table.positions()) {
        return Ok(None);
    }
    let wrap = sequence.map(|subject| -> Result<_> {
        let rise = subject.period.map_or(0.0, |it| it.saltus as f64 / it.period as f64);
        let (first, width) =
            (subject.indices().start.to_string(), subject.natural_width()?.min(cells));
        Ok(json!({"first": first, "width": width, "rise": rise}))
    });
    let is_one_number = has_grid && table.columns().len() == 1 && table.shape.lists().is_none();
    let options = json!({
        "index": is_one_number.then(|| &table.columns()[0]),
        "valueName": value_name(table),
        "hasGrid": has_grid,
        "wrap": wrap.transpose()?,
        "isMisere": game.is_misere(),
        "isBoard": matches!(game.class(), Class::Board),
        "cancelsPairs": cancels_pairs(game),
        "start": names::opening(game, table, if playable > 1 { playable } else { cells }),
        "colours": colours_for_scripts(),
    });
    let (all, can_play) = (grouped(table.positions()), playable > 1);
    Ok(Some(html! {
        p {
            @if cells < table.positions() { "The page holds the first " (grouped(cells)) " of " (all) " positions. " }
            @if can_play && playable < cells { "Moves are held for " (grouped(playable)) " positions, from the start of the table. " }
            @if can_play && cancels_pairs(game) { "A position lists the coins that show heads. " }
            @if has_grid {
                "Drag to pan. Zoom with the buttons, two fingers, or Ctrl and the wheel. "
                @if sequence.is_some() { "A period shows as vertical stripes; the ← and → keys change the width." }
            }
        }
        noscript { p { "This section needs JavaScript. The others do not." } }
        (PreEscaped(include_str!("controls.html")))
        // Base64 keeps the names that users chose from ever being read as markup.
        @for (id, data) in [("options-data", pack(&options)?), ("positions-data", positions), ("moves-data", moves)] {
            script id=(id) type="text/plain" { (data) }
        }
        script type="module" { @for script in SCRIPTS { (PreEscaped(script)) } }
    }))
}

fn pack(data: &Value) -> Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(data.to_string().as_bytes())?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

/// The names and the values of the first `cells` positions. Values go as text, since a script's numbers hold
/// only 53 bits.
fn positions_of(game: &Game, table: &Table, cells: u64) -> Value {
    let values = (0..cells).map(|rank| Cell::of_value(table, table.values.get(rank))).join(",");
    let names = table.iter_positions().take(cells as usize);
    let names = names.map(|position| names::of_position(game, &*table.shape, &position));
    json!({"names": names::in_runs(names), "values": values})
}

fn moves_of(moves: &Moves, count: usize, keys: Option<&[i64]>) -> Value {
    let (stream, outside) = moves.first(count);
    let outside = &moves.outside[..outside];
    let steps =
        keys.map(|keys| [0].iter().chain(keys).tuple_windows().map(|(a, b)| b - a).collect_vec());
    json!({
        "stream": stream,
        "names": names::in_runs(outside.iter().map(|it| it.0.clone())),
        "values": outside.iter().map(|it| it.1.to_string()).collect_vec(),
        "keySteps": steps,
    })
}

/// The set of cells that are gone in each position of a board. A move takes the same cells from many.
fn keys(game: &Game, table: &Table) -> Option<Vec<i64>> {
    (game.rules.is_one_board() && names::are_words(table)).then_some(())?;
    let notation = game.notation();
    let key = |position: Vec<i64>| match game.class() {
        Class::Board => match &notation.read(&table.label(0, position[0])?).ok()?[..] {
            [cells, rest @ ..] if rest.iter().all(|&limb| limb == 0) => Some(*cells),
            _ => None,
        },
        _ => Some(position[0]),
    };
    table
        .iter_positions()
        .map(|position| key(position).filter(|key| (0..EXACT).contains(key)))
        .collect()
}
