//! Markers on the number line, also known as the silver dollar game without the dollar.

use super::lists::GAPS;
use super::nim::lower_one;
use super::prelude::*;
use crate::game::notation::numbered_line;
use crate::rules::plan::AxisLines;
use crate::rules::{coordinate_names, written};
use crate::solve::{Judged, Planned};
use crate::table::Ascending;

/// How many markers a table has when the game does not say.
const USUAL_COUNT: usize = 3;

/// A position lists the markers' spots from left to right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Markers {
    /// `None` leaves the number to the position.
    pub(crate) count: Option<usize>,
}

impl Markers {
    fn axes(self, bounds: &Bounds) -> Result<(Vec<String>, Vec<Axis>)> {
        let count = self.dimension();
        let free_spots = [15, 14, 7, 5, 4].get(count - 1).copied().unwrap_or(2);
        let columns = coordinate_names(count);
        let axes = bounds.axes(&columns, count as u64 - 1 + free_spots)?;
        Ok((columns, axes))
    }
}

impl Ruleset for Markers {
    fn canonical(&self) -> String {
        self.count.map_or("markers".to_owned(), |count| format!("markers:{count}"))
    }

    fn describe(&self) -> String {
        "Markers stand on different spots 0, 1, 2, …. Move one left to a free spot, without \
         passing another."
            .to_owned()
    }

    fn dimension(&self) -> usize {
        self.count.unwrap_or(USUAL_COUNT)
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        lower_one(position, |marker| position[..marker].last().map_or(0, |left| left + 1), visit)
    }

    fn rule_text(&self) -> Option<String> {
        let names = coordinate_names(self.dimension());
        let floor =
            |marker: usize| names[..marker].last().map_or("0".into(), |it| format!("{it} + 1"));
        let domain = format!("domain {} if {}\n", written::position(&names), names.join(" < "));
        let moves = written::lowering_each(&names, floor);
        Some(if names.len() > 1 { domain + &moves } else { moves })
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let (columns, axes) = self.axes(bounds)?;
        Ok(Arc::new(Ascending::new(columns, &axes)?))
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let (columns, axes) = self.axes(bounds)?;
        let axes: Vec<_> = axes.into_iter().map(Axis::extended_to_zero).collect();
        let shape = Ascending::new(columns, &axes)?;
        let lines = AxisLines::boxed(&axes, axes[axes.len() - 1].len, |others| {
            Ascending::new(vec![], &others).ok()
        });
        Ok(Some(Plan::by_coordinate_sum(Arc::new(shape), lines)))
    }
}

impl Shortcuts for Markers {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(*self))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(*self))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let judged = |game| Judged::method(game, Planned::new(game, settings), settings);
        Ok(Judged::lone_misere_game(games).map(judged))
    }

    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(self, |state| Ok(vec![state.to_vec()])))
    }
}

/// A state is the markers' spots, ascending.
impl Notation for Markers {
    fn read(&self, text: &str) -> Result<State> {
        let mut spots = read_numbers(text, "marker")?;
        require_count(&spots, self.count.unwrap_or(spots.len()), "markers")?;
        spots.sort_unstable();
        match spots.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::input(format_args!("two markers stand on spot {}", pair[0]))),
            None => Ok(spots),
        }
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let last = *state.last().filter(|&&last| last < WIDEST_DRAWING)?;
        Some(numbered_line(0, (0..=last).map(|spot| if state.contains(&spot) { 'o' } else { '.' })))
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let marker = changes(from, to)[0];
        format!("move the marker on {} to {}", from[marker], to[marker])
    }

    fn prompt(&self) -> &'static str {
        "the spots of all the markers after it"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| matches!(changes(from, to)[..], [it] if to[it] < from[it]))
    }
}

/// The index of each pair's right marker, from the left.
fn right_markers(state: &[i64]) -> impl Iterator<Item = usize> {
    (1 - state.len() % 2..state.len()).step_by(2)
}

/// The free spots just left of a marker.
fn room(state: &[i64], marker: usize) -> u64 {
    (state[marker] - state[..marker].last().map_or(0, |left| left + 1)) as u64
}

/// The free spots just left of each marker.
pub(super) fn gaps(state: &[i64]) -> Vec<i64> {
    (0..state.len()).map(|marker| room(state, marker) as i64).collect()
}

/// Paired from the right, the free spots inside each pair are a Nim heap.
impl Evaluator for Markers {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let label = |right: usize| match right {
            0 => format!("spots left of {}", state[0]),
            _ => format!("spots between {} and {}", state[right - 1], state[right]),
        };
        let term = |right| Term { label: label(right), nimber: room(state, right) };
        Ok(right_markers(state).map(term).collect())
    }

    fn confirm(&self, state: &[i64], nimber: u64) -> Result<()> {
        GAPS.confirm(Convention::Normal, &gaps(state), nimber)
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        for right in right_markers(state) {
            let (gap, wanted) = (room(state, right), room(state, right) ^ change);
            // The right marker narrows the gap, and the left one widens it.
            let Some(marker) = right.checked_sub(usize::from(wanted > gap)) else { continue };
            let distance = gap.abs_diff(wanted);
            if distance <= room(state, marker) {
                visit(&replaced(state, marker, 1, &[state[marker] - distance as i64]))?;
            }
        }
        Ok(())
    }

    fn source(&self) -> String {
        "Pair the markers from the right. The free spots inside a pair act as a Nim heap, since \
         a move that widens a pair can be answered by closing it up again. "
            .to_owned()
            + &GAPS.grounds(Convention::Normal)
    }
}
