//! A token on a grid, which moves right along its row or to the start of the row above.

mod all_grids;
mod strategy;
mod widths;

use std::fmt::Display;

use crate::count::parse_count;
use crate::games::prelude::*;
use crate::rules::heap_text;
use crate::rules::plan::{LONGEST_RUN, Lines, Recurrence, Run};
use crate::rules::removals::NumberSet;
use crate::solve::Judged;
use all_grids::AllGrids;

/// Reads `4x4:1,2`, `4×4:any`, `4,4:1..3` or `all:1,2`.
pub(super) fn game(text: &str) -> Result<Game> {
    let form = || Error::input("give rows, columns and steps, as in grid:4x4:1,2 or grid:4x4:any");
    let (size, steps) = text.split_once(':').ok_or_else(form)?;
    if size.trim().eq_ignore_ascii_case("all") {
        return Ok(Game::new(AllGrids { steps: Steps::parse(steps.trim())? }));
    }
    let (rows, cols) = size.split_once(TIMES).ok_or_else(form)?;
    let side = |text: &str| match parse_count(text)? {
        0 => Err(Error::input("a grid has at least one row and one column")),
        side if i64::try_from(side).is_err() => Err(Error::input("a side stays below 2^63")),
        side => Ok(side),
    };
    Ok(Game::new(Grid { rows: side(rows)?, cols: side(cols)?, steps: Steps::parse(steps.trim())? }))
}

/// What may stand between the rows and the columns.
pub(super) const TIMES: [char; 4] = ['x', 'X', '×', ','];

/// The names of the coordinates, and the rules, of a grid with these rows and columns or of all grids.
/// Without `steps`, any is allowed. The loop is called `step`, and the `names` are parameters.
pub(super) fn general_rules(
    sides: Option<[String; 2]>,
    steps: Option<String>,
    step: &str,
    names: &[String],
) -> (&'static str, String) {
    let steps = steps.map(|members| format!("{{{members}}}"));
    let Some([rows, cols]) = sides else {
        return (
            "cols, row, col",
            all_grids::DOMAIN.to_owned() + &lines(steps, step, "cols, ", "cols"),
        );
    };
    // A claim may speak of the rows and the columns by those names.
    let named = [("rows", &rows), ("cols", &cols)].into_iter();
    let named = named.filter(|side| names.iter().all(|name| name != side.0));
    let named: String = named.map(|(name, side)| format!("param {name} = {side}\n")).collect();
    ("row, col", named + &domain(&rows, &cols) + &lines(steps, step, "", &cols))
}

fn domain(rows: impl Display, cols: impl Display) -> String {
    format!("domain (row, col) if row < {rows} and col < {cols}\n")
}

/// The moves as lines of a rule file, whose positions have `before` ahead of the row.
fn lines(steps: Option<String>, step: &str, before: &str, cols: &str) -> String {
    let steps = steps.unwrap_or(format!("1..{cols} - 1 - col"));
    format!(
        "({before}row, col) -> ({before}row, col + {step})  for {step} in {steps}\n\
         ({before}row, col) -> ({before}row - 1, 0)\n"
    )
}

const COLUMNS: [&str; 2] = ["row", "col"];

/// A position is the token's row and column, from 0 at the top left.
#[derive(Clone, Debug)]
struct Grid {
    rows: u64,
    cols: u64,
    steps: Steps,
}

/// How far the token may move right. `None` allows any distance.
#[derive(Clone, Debug)]
struct Steps(Option<NumberSet>);

impl Steps {
    fn parse(text: &str) -> Result<Self> {
        match NumberSet::parse(text) {
            Ok(steps) => Ok(Self(Some(steps))),
            Err(_) if text.eq_ignore_ascii_case("any") => Ok(Self(None)),
            Err(_) => {
                Err(Error::input("the steps are `any` or positive numbers, as in 1,2 or 1..5"))
            }
        }
    }

    fn canonical(&self) -> String {
        self.0.as_ref().map_or("any".to_owned(), NumberSet::to_string)
    }

    fn describe(&self) -> String {
        let distance = match &self.0 {
            None => "any number of squares",
            Some(steps) if steps.largest() == 1 => "1 square",
            Some(steps) => &format!("{} squares", one_of(&steps.listed(" to "))),
        };
        format!("move the token right by {distance}, or to the leftmost square of the row above.")
    }

    fn rule_text(&self, before: &str, cols: &str) -> String {
        lines(self.0.as_ref().map(heap_text::members), "k", before, cols)
    }

    /// Visits the row and column after each move from `square`, on a grid `cols` wide.
    #[inline]
    fn moves(
        &self,
        cols: u64,
        square: &[i64],
        mut visit: impl FnMut(i64, i64) -> Visited,
    ) -> Visited {
        let (row, col) = (square[0], square[1]);
        let room = cols - 1 - col as u64;
        let mut step = |step: u64| visit(row, col + step as i64);
        match &self.0 {
            Some(steps) => steps.try_each_up_to(room, step)?,
            None => (1..=room).try_for_each(&mut step)?,
        }
        if row > 0 { visit(row - 1, 0) } else { Ok(()) }
    }
}

fn cuboid(axes: Vec<Axis>) -> Result<Arc<dyn Shape>> {
    Ok(Arc::new(Cuboid::within_limit(COLUMNS.map(String::from).into(), axes)?))
}

impl Ruleset for Grid {
    fn canonical(&self) -> String {
        format!("grid:{}x{}:{}", self.rows, self.cols, self.steps.canonical())
    }

    fn describe(&self) -> String {
        format!("On a {}×{} grid, {}", self.rows, self.cols, self.steps.describe())
    }

    fn dimension(&self) -> usize {
        2
    }

    #[inline(always)]
    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.steps.moves(self.cols, position, |row, col| visit(&[row, col]))
    }

    fn rule_text(&self) -> Option<String> {
        Some(domain(self.rows, self.cols) + &self.steps.rule_text("", &self.cols.to_string()))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        cuboid(bounds.axes_within(&COLUMNS, &[self.rows, self.cols])?)
    }

    /// Each row needs the whole of the row above, so no two runs are independent.
    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let rows = bounds.axes_within(&COLUMNS, &[self.rows, self.cols])?[0].extended_to_zero();
        let cols = self.cols;
        let shape = cuboid(vec![rows, Axis { first: 0, len: cols }])?;
        let layers = (0..rows.len).flat_map(move |row| {
            (0..cols.div_ceil(LONGEST_RUN)).rev().map(move |piece| {
                let (first, end) = (piece * LONGEST_RUN, cols.min((piece + 1) * LONGEST_RUN));
                vec![Run { ranks: row * cols + first..row * cols + end, descending: true }]
            })
        });
        let lines =
            self.steps.0.is_none().then(|| Box::new(RowLines { rows: rows.len, cols }) as _);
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
        Some(Box::new(self))
    }

    fn evaluator<'a>(&'a self, settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(strategy::Rows::new(self, Convention::Normal, settings)))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let judge = || strategy::Rows::new(self, Convention::Misere, settings);
        Ok(Judged::lone_misere_game(games).map(|game| Judged::method(game, judge(), settings)))
    }

    fn constants(&self) -> Vec<(String, i64)> {
        vec![("rows".to_owned(), self.rows as i64), ("cols".to_owned(), self.cols as i64)]
    }
}

/// A position is written as `row,col`.
impl Notation for &Grid {
    fn read(&self, text: &str) -> Result<State> {
        let square = read_numbers(text, "coordinate")?;
        require_count(&square, 2, "coordinates, row and column,")?;
        for (name, at, len) in [("row", square[0], self.rows), ("column", square[1], self.cols)] {
            let last = len as i64 - 1;
            if at > last {
                return Err(Error::input(format_args!(
                    "{name} {at} is off the board, whose {name}s run from 0 to {last}"
                )));
            }
        }
        Ok(square)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let (rows, cols) = (self.rows as i64, self.cols as i64);
        let line = |row: i64| {
            let squares = (0..cols).map(|col| if [row, col] == state { "  o" } else { "  ." });
            format!("{row:>2}{}\n", squares.collect::<String>())
        };
        (rows.max(cols) <= WIDEST_DRAWING).then(|| {
            let head: String = (0..cols).map(|col| format!("{col:>3}")).collect();
            format!("  {head}\n{}", (0..rows).map(line).collect::<String>())
        })
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        match from[0] == to[0] {
            true => format!("move {} to the right", to[1] - from[1]),
            false => "move to the start of the row above".to_owned(),
        }
    }

    fn prompt(&self) -> &'static str {
        "the token's new square, as row,col"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        read_if(self, from, text, |to| {
            let step = to[1] - from[1];
            let allowed = self.steps.0.as_ref().is_none_or(|steps| steps.contains(step as u64));
            to == [from[0] - 1, 0] || to[0] == from[0] && step > 0 && allowed
        })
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
