//! The positions of a table as people write them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::game::Game;
use crate::game::coordinates::Coordinates;
use crate::game::notation::Notation;
use crate::table::{Shape, Table};

/// The largest coordinate of a position to begin play from, and the positions among which one is sought.
const LARGEST_OPENING: i64 = 20;
const MOST_OPENINGS: u64 = 1 << 16;

/// Such as `7`, `3,5`, `end(4)` or `[1,2,2]`.
pub(super) fn of_position(game: &Game, shape: &dyn Shape, position: &[i64]) -> String {
    if let Some((rules, lists)) = game.list_rules().zip(shape.lists()) {
        return rules.spell(&lists.spelt_out(position));
    }
    if !game.rules.kinds().is_empty() && position.len() == game.rules.dimension() {
        return Coordinates(&*game.rules).write(position);
    }
    let name =
        |(column, &it): (usize, &i64)| shape.label(column, it).unwrap_or(it.to_string().into());
    position.iter().enumerate().map(name).join(",")
}

/// Whether the positions have only names, and no coordinates to lay them out by.
pub(super) fn are_words(table: &Table) -> bool {
    let last = table.columns().len() - 1;
    table.shape.lists().is_none()
        && table.positions() > 0
        && table.label(last, table.shape.position(0)[last]).is_some()
}

/// The rank of a position that is worth playing from, among the first `count`: where play begins, or else
/// one of a middling size that the first player wins.
pub(super) fn opening(game: &Game, table: &Table, count: u64) -> u64 {
    if are_words(table) {
        return 0;
    }
    if game.rules.is_one_board() {
        return count - 1;
    }
    let is_small = |rank: &u64| {
        let position = table.shape.position(*rank);
        let spelt = table.shape.lists().map(|lists| lists.spelt_out(&position));
        spelt.unwrap_or(position).iter().all(|&it| it <= LARGEST_OPENING)
    };
    let small = (0..count.min(MOST_OPENINGS)).filter(is_small).collect_vec();
    let is_won = |rank: &u64| table.values.get(*rank) != 0;
    small[..(small.len() * 2).div_ceil(3)].iter().copied().rfind(is_won).unwrap_or(0)
}

/// The `names` as JSON. Those that differ only in their last number, which counts up, make one array: the
/// text before that number, its first value, the text after it, and how many they are.
pub(super) fn in_runs(names: impl Iterator<Item = String>) -> Vec<Value> {
    let mut runs: Vec<(String, Option<i128>, String, i128)> = Vec::new();
    for name in names {
        match (last_number(&name), runs.last_mut()) {
            (Some(next), Some((before, Some(first), after, count)))
                if next == (before, first.saturating_add(*count), after) =>
            {
                *count += 1;
            }
            (Some((before, number, after)), _) => {
                runs.push((before.into(), Some(number), after.into(), 1))
            }
            (None, _) => runs.push((name, None, String::new(), 1)),
        }
    }
    let written = |(before, first, after, count): (String, Option<i128>, String, i128)| match first
    {
        Some(first) => json!([before, first.to_string(), after, count]),
        None => before.into(),
    };
    runs.into_iter().map(written).collect()
}

/// The last number in `name`, if it is written in the usual way, between the text before and after it.
fn last_number(name: &str) -> Option<(&str, i128, &str)> {
    let (head, after) = name.split_at(name.rfind(|sign: char| sign.is_ascii_digit())? + 1);
    let before = head.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let before = before.strip_suffix('-').unwrap_or(before);
    let number: i128 = head[before.len()..].parse().ok()?;
    (itoa::Buffer::new().format(number) == &head[before.len()..]).then_some((before, number, after))
}
