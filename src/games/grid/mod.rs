//! A token on a grid, which moves right along its row or to the start of the row above.

mod all_grids;
mod notation;
mod strategy;
mod widths;

use std::sync::Arc;

use crate::count::parse_count;
use crate::error::{Error, Result};
use crate::game::notation::Notation;
use crate::game::strategy::{Evaluator, Method};
use crate::game::{Class, Game, Shortcuts};
use crate::nimber::Convention;
use crate::prose::one_of;
use crate::rules::plan::{LONGEST_RUN, Lines, Plan, Recurrence, Run};
use crate::rules::removals::NumberSet;
use crate::rules::{Ruleset, Visit, Visited, heap_text};
use crate::settings::Settings;
use crate::solve::Judged;
use crate::table::{Axis, Bounds, Cuboid, Shape};
use all_grids::AllGrids;

pub(super) fn game(text: &str) -> Result<Game> {
    match text.split_once(':').filter(|(size, _)| size.trim().eq_ignore_ascii_case("all")) {
        Some((_, steps)) => Ok(Game::new(AllGrids { steps: Grid::parse_steps(steps)? })),
        None => Grid::parse(text).map(Game::new),
    }
}

const COLUMNS: [&str; 2] = ["row", "col"];

/// A position is the token's row and column, from 0 at the top left.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) rows: u64,
    pub(crate) cols: u64,
    /// How far the token may move right. `None` allows any distance.
    pub(crate) steps: Option<NumberSet>,
}

impl Grid {
    /// Reads `4x4:1,2`, `4×4:any` or `4,4:1..3`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let form =
            || Error::input("give rows, columns and steps, as in grid:4x4:1,2 or grid:4x4:any");
        let (size, steps) = text.split_once(':').ok_or_else(form)?;
        let (rows, cols) = size.split_once(['x', 'X', '×', ',']).ok_or_else(form)?;
        let side = |text: &str| match parse_count(text.trim())? {
            0 => Err(Error::input("a grid has at least one row and one column")),
            side if i64::try_from(side).is_err() => Err(Error::input("a side stays below 2^63")),
            side => Ok(side),
        };
        Ok(Self { rows: side(rows)?, cols: side(cols)?, steps: Self::parse_steps(steps)? })
    }

    pub(crate) fn parse_steps(text: &str) -> Result<Option<NumberSet>> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(None);
        }
        NumberSet::parse(text.trim())
            .map(Some)
            .map_err(|_| Error::input("the steps are `any` or positive numbers, as in 1,2 or 1..5"))
    }

    pub(crate) fn moves_in_words(steps: Option<&NumberSet>) -> String {
        let distance = match steps {
            None => "any number of squares".to_owned(),
            Some(steps) if steps.largest() == 1 => "1 square".to_owned(),
            Some(steps) => format!("{} squares", one_of(&steps.listed(" to "))),
        };
        format!("move the token right by {distance}, or to the leftmost square of the row above.")
    }

    /// The moves as lines of a rule file, whose positions have `before` ahead of the row.
    fn moves_as_text(steps: Option<&NumberSet>, before: &str, cols: &str) -> String {
        let steps = steps.map_or(format!("1..{cols} - 1 - col"), heap_text::members);
        format!(
            "({before}row, col) -> ({before}row, col + k)  for k in {steps}\n\
             ({before}row, col) -> ({before}row - 1, 0)\n"
        )
    }

    /// Visits the row and column after each move from `square`, on a grid `cols` wide.
    #[inline]
    pub(crate) fn moves(
        steps: Option<&NumberSet>,
        cols: u64,
        square: &[i64],
        mut visit: impl FnMut(i64, i64) -> Visited,
    ) -> Visited {
        let (row, col) = (square[0], square[1]);
        let room = cols - 1 - col as u64;
        let mut step = |step: u64| visit(row, col + step as i64);
        match steps {
            Some(steps) => steps.try_each_up_to(room, step)?,
            None => (1..=room).try_for_each(&mut step)?,
        }
        if row > 0 { visit(row - 1, 0) } else { Ok(()) }
    }

    fn cuboid(axes: Vec<Axis>) -> Result<Arc<dyn Shape>> {
        Ok(Arc::new(Cuboid::within_limit(COLUMNS.map(String::from).into(), axes)?))
    }
}

impl Ruleset for Grid {
    fn canonical(&self) -> String {
        let steps = self.steps.as_ref().map_or("any".to_owned(), NumberSet::to_string);
        format!("grid:{}x{}:{steps}", self.rows, self.cols)
    }

    fn describe(&self) -> String {
        format!(
            "On a {}×{} grid, {}",
            self.rows,
            self.cols,
            Self::moves_in_words(self.steps.as_ref())
        )
    }

    fn dimension(&self) -> usize {
        2
    }

    #[inline(always)]
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        Self::moves(self.steps.as_ref(), self.cols, position, |row, col| visit(&[row, col]))
    }

    fn rule_text(&self) -> Option<String> {
        let domain = format!("domain (row, col) if row < {} and col < {}\n", self.rows, self.cols);
        Some(domain + &Self::moves_as_text(self.steps.as_ref(), "", &self.cols.to_string()))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Self::cuboid(bounds.axes_within(&COLUMNS, &[self.rows, self.cols])?)
    }

    /// Each row needs the whole of the row above, so no two runs are independent.
    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let rows = bounds.axes_within(&COLUMNS, &[self.rows, self.cols])?[0].extended_to_zero();
        let cols = self.cols;
        let shape = Self::cuboid(vec![rows, Axis { first: 0, len: cols }])?;
        let layers = (0..rows.len).flat_map(move |row| {
            (0..cols.div_ceil(LONGEST_RUN)).rev().map(move |piece| {
                let (first, end) = (piece * LONGEST_RUN, cols.min((piece + 1) * LONGEST_RUN));
                vec![Run { ranks: row * cols + first..row * cols + end, descending: true }]
            })
        });
        let lines = self.steps.is_none().then(|| Box::new(RowLines { rows: rows.len, cols }) as _);
        Ok(Some(Plan { shape, layers: Box::new(layers), lines }))
    }

    /// A row depends on the other rows only through the leftmost square of the row above. Once the
    /// value of that square recurs, every later row repeats an earlier one.
    fn recurrence(&self, run: &Run) -> Option<Recurrence> {
        let (row, first_col) = (run.ranks.start / self.cols, run.ranks.start % self.cols);
        Some(Recurrence { pattern: first_col, input: row.checked_sub(1)? * self.cols })
    }
}

impl Shortcuts for Grid {
    fn class(&self) -> Class<'_> {
        Class::Grid
    }

    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Square(self)))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(strategy::Rows::new(self, Convention::Normal, settings)))
    }

    fn method<'a>(
        &'a self,
        games: &[&'a Game],
        settings: &'a Settings,
    ) -> Result<Option<Box<dyn Method + 'a>>> {
        let judged = |game| {
            Judged::method(game, strategy::Rows::new(self, Convention::Misere, settings), settings)
        };
        Ok(Judged::lone_misere_game(games).map(judged))
    }

    fn constants(&self) -> Vec<(String, i64)> {
        vec![("rows".to_owned(), self.rows as i64), ("cols".to_owned(), self.cols as i64)]
    }
}

/// One line for each row, which begins at the leftmost square of the row above.
struct RowLines {
    rows: u64,
    cols: u64,
}

impl Lines for RowLines {
    fn count(&self) -> u64 {
        self.rows + 1
    }

    fn most_options(&self) -> u64 {
        self.cols
    }

    fn through(&self, position: &[i64], lines: &mut Vec<usize>) -> usize {
        lines.push(position[0] as usize);
        position[1] as usize + 1
    }

    fn begun_by(&self, run: &Run) -> Option<usize> {
        let (row, col) = (run.ranks.start / self.cols, run.ranks.start % self.cols);
        (col == 0).then_some(row as usize + 1)
    }
}
