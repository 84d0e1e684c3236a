//! The wrap view: the values as data, and the script that draws them at any width.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use serde_json::json;

use crate::error::Result;
use crate::export::plot::{Subject, colours_for_scripts};
use crate::export::rows::Cell;
use crate::table::Table;

/// The most values of a sequence that the page holds: about 3 MB.
const MOST_VALUES: u64 = 1 << 20;

/// The most positions that the page holds of a table that is no sequence. They are fewer, because
/// each is spelt out.
const MOST_POSITIONS: u64 = 1 << 16;

pub(super) fn view(subject: &Subject, table: &Table) -> Result<Markup> {
    let (len, is_sequence) = (table.positions(), subject.is_sequence());
    // A period shows at the end of a sequence.
    let ranks =
        if is_sequence { len.saturating_sub(MOST_VALUES)..len } else { 0..len.min(MOST_POSITIONS) };
    let count = ranks.end - ranks.start;
    let values = ranks.clone().map(|rank| Cell::of_value(table, table.values.get(rank))).join(",");
    let name = |position: Vec<i64>| {
        let mut each =
            table.columns().iter().zip(position).enumerate().map(|(column, (name, it))| {
                format!("{name} = {}", table.label(column, it).unwrap_or(it.to_string().into()))
            });
        each.join(", ")
    };
    let positions = || table.iter_positions().take(count as usize).map(name).collect::<Vec<_>>();
    // Numbers go as text, since a script's own hold only 53 bits.
    let data = json!({
        "index": subject.index_name(),
        "first": (subject.indices().start + i128::from(ranks.start)).to_string(),
        "values": values,
        "positions": (!is_sequence).then(positions),
        "valueName": crate::export::rows::value_name(table),
        "width": subject.natural_width()?.min(count),
        "rise": subject.period.map_or(0.0, |it| it.saltus as f64 / it.period as f64),
        "colours": colours_for_scripts(),
    });
    // `<` is escaped so that no name in the data can close the script element.
    let data = data.to_string().replace('<', r"\u003c");
    let end = if is_sequence { "last" } else { "first" };
    Ok(html! {
        @if count < len { p { "It holds the " (end) " " (count) " of " (len) " positions." } }
        (PreEscaped(include_str!("viewer.html")))
        script #wrap-data type="application/json" { (PreEscaped(data)) }
        script { (PreEscaped(include_str!("viewer.js"))) }
    })
}
