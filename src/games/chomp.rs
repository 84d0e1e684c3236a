//! Chomp: take a cell with all below it and to its right. The top left cell is never taken.

use super::by_size::{Series, SizeOf, Sizes, sized_name};
use super::prelude::*;
use super::squares::{self, read_square, square_name};
use crate::fill::chomp::{LosingPositions, Within};
use crate::game::FirstMoves;
use crate::game::strategy::Chooser;
use crate::laws::table;
use crate::rules::{coordinate_names, written};
use crate::solve::{Judged, NimSum};
use crate::table::Descending;

const RULES: &str =
    "Take a cell, with all cells below it and to its right. The top left cell is never taken.";

/// A position has a coordinate for each row.
const MOST_ROWS: i64 = 1000;

/// Ranking keeps a count for each cell.
const MOST_CELLS: i64 = 1 << 22;

/// A table of sizes has about this many cells on its largest board by default.
const DEFAULT_CELLS: i64 = 100;

/// With more positions below it than this, `solve` finds only who wins a position on its own, which
/// takes a fraction of the time.
const MOST_FOR_A_NIMBER: u64 = 1 << 24;

/// The most coordinates of a rule file.
const MOST_WRITTEN_ROWS: usize = 6;

#[derive(Debug)]
pub(super) struct AllSizes;

impl Series for AllSizes {
    fn name(&self) -> String {
        "chomp".to_owned()
    }

    fn rules(&self) -> String {
        RULES.to_owned()
    }

    fn sizes(&self) -> Sizes {
        Sizes::Plane
    }

    fn board(&self, size: &[i64]) -> Result<(Game, State)> {
        let (rows, columns) = (size[0], size[1]);
        if rows > MOST_ROWS || rows.saturating_mul(columns) > MOST_CELLS {
            return Err(Error::limit(format_args!(
                "a board of Chomp has at most {MOST_ROWS} rows and 2^22 cells; take a smaller one"
            )));
        }
        let rows = rows as usize;
        Ok((Game::new(Chomp { rows, columns }), vec![columns; rows]))
    }

    fn default_last(&self, rows: Option<i64>, convention: Convention) -> i64 {
        // The same bound serves a table of genera, which costs far more than one of outcomes.
        let cells = if convention.is_misere() { DEFAULT_CELLS / 3 } else { DEFAULT_CELLS };
        rows.map_or(cells.isqrt(), |rows| cells / rows)
    }

    /// Every smaller board is a position of the largest.
    fn values(&self, len: u64, size: &SizeOf, game: &Game, settings: &Settings) -> Result<Packed> {
        let largest = size(len - 1);
        let is_turned = largest[0] > largest[1];
        let upright =
            |size: &[i64]| if is_turned { [size[1], size[0]] } else { [size[0], size[1]] };
        let (board, whole) = self.board(&upright(&largest))?;
        let position = |rank| {
            let [rows, columns] = upright(&size(rank));
            let mut position = vec![columns; rows as usize];
            position.resize(whole.len(), 0);
            position
        };
        Ok(values_of(&game.played_alike(&board), &whole, (0..len).map(position), settings)?
            .into_iter()
            .collect())
    }
}

/// What the table of `board` holds for some `positions`, where `whole` is the untouched board.
fn values_of(
    board: &Game,
    whole: &[i64],
    positions: impl Iterator<Item = State>,
    settings: &Settings,
) -> Result<Vec<u64>> {
    if board.holds_outcomes() {
        let losing = LosingPositions::find(Within::new(whole), board.convention, settings)?;
        return Ok(positions
            .map(|position| (losing.loses(&position) == Some(false)).into())
            .collect());
    }
    let all = table(board, &Bounds::default(), settings)?;
    let rank = |position: State| all.shape.rank(&position).expect("a part of the board");
    Ok(positions.map(|position| all.values.get(rank(position))).collect())
}

/// A position is the number of cells left in each row, from the top.
#[derive(Clone, Copy, Debug)]
struct Chomp {
    rows: usize,
    columns: i64,
}

impl Chomp {
    fn shape_of(self, mut axes: Vec<Axis>) -> Result<Arc<dyn Shape>> {
        if axes[0].first == 0 {
            axes[0] = Axis { first: 1, len: axes[0].len - 1 };
        }
        let shape = Descending::new(coordinate_names(self.rows), axes)?;
        if shape.len() == 0 {
            return Err(Error::input(
                "no position lies within the bounds, since no row is longer than the one above it \
                 and the first is never empty",
            ));
        }
        Ok(Arc::new(shape))
    }

    fn axes(self, bounds: &Bounds) -> Result<Vec<Axis>> {
        let names = coordinate_names(self.rows);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        bounds.axes_within(&names, &vec![self.columns as u64 + 1; self.rows])
    }
}

/// What is left of `position` when the cell in this row and column is taken.
fn after_taking(position: &[i64], row: usize, column: i64) -> State {
    let (above, below) = position.split_at(row);
    above.iter().copied().chain(below.iter().map(|&len| len.min(column))).collect()
}

impl Ruleset for Chomp {
    fn canonical(&self) -> String {
        sized_name(&AllSizes, &[self.rows as i64, self.columns])
    }

    fn describe(&self) -> String {
        let Self { rows, columns } = self;
        format!("{RULES} The board is {rows}×{columns}, and a position is the length of each row.")
    }

    fn dimension(&self) -> usize {
        self.rows
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        (0..self.rows).try_for_each(|row| {
            let mut columns = i64::from(row == 0)..position[row];
            columns.try_for_each(|column| visit(&after_taking(position, row, column)))
        })
    }

    /// The option that takes a cell differs in one row from the option that takes the cell below.
    fn option_ranks(&self, terms: &[Vec<u64>], position: &[i64], ranks: &mut Vec<u64>) -> bool {
        let rank: u64 = terms.iter().zip(position).map(|(terms, &len)| terms[len as usize]).sum();
        ranks.resize(position.iter().sum::<i64>() as usize, 0);
        let (mut below, mut rest): (&[u64], _) = (&[], &mut ranks[..]);
        for (terms, &len) in terms.iter().zip(position).rev() {
            let (row, later) = rest.split_at_mut(len as usize);
            let own = terms[len as usize];
            for (column, (option, term)) in row.iter_mut().zip(terms).enumerate() {
                *option = below.get(column).unwrap_or(&rank) - (own - term);
            }
            (below, rest) = (row, later);
        }
        ranks.swap_remove(ranks.len() - position[0] as usize);
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        self.shape_of(self.axes(bounds)?)
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        let axes = self.axes(bounds)?.into_iter().map(Axis::extended_to_zero).collect();
        Ok(Some(Plan::by_coordinate_sum(self.shape_of(axes)?, None)))
    }

    fn rule_text(&self) -> Option<String> {
        let names = (self.rows <= MOST_WRITTEN_ROWS).then(|| coordinate_names(self.rows))?;
        let position = written::position(&names);
        let order = names.windows(2).map(|pair| format!(" and {} >= {}", pair[0], pair[1]));
        let order: String = order.collect();
        let domain = format!("domain {position} if a >= 1 and a <= {}{order}\n", self.columns);
        let take = |(row, name): (usize, &String)| {
            let below = names[row + 1..].iter().map(|name| format!("min({name}, k)"));
            let option: Vec<_> =
                names[..row].iter().cloned().chain(["k".to_owned()]).chain(below).collect();
            let clause = format!("for k in 0..{name} - 1");
            written::line(&position, &written::position(&option), &[clause])
        };
        Some(domain + &names.iter().enumerate().map(take).collect::<String>())
    }
}

impl Shortcuts for Chomp {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(*self))
    }

    /// Where the running sets of nimbers do not fit in memory, each option is looked up instead.
    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        let shape = self.shape(bounds)?;
        let (len, within) = (shape.len(), Within::new(&shape.position(shape.len() - 1)));
        if !game.holds_outcomes() {
            let nimbers = within.has_room(settings).then(|| within.nimbers(&*shape, settings));
            return Ok(nimbers.transpose()?.map(|nimbers| Table::new(shape, nimbers)));
        }
        let bytes = Packed::bytes_needed(len, 1);
        settings.require_memory(bytes, format_args!("a table of {len} positions"))?;
        let beside = settings.clone().with_memory(settings.memory - bytes as u64);
        let losing = LosingPositions::find(within, game.convention, &beside)?;
        Ok(Some(Table::of_losing(shape, |visit| losing.for_each(self.rows, visit))))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let &[game] = games else { return Ok(None) };
        Ok(Some(Box::new(Alone { game, settings, chosen: None })))
    }

    fn keeps_outcomes(&self) -> bool {
        true
    }

    fn is_one_board(&self) -> bool {
        true
    }

    fn first_moves(&self, game: &Game, settings: &Settings) -> Result<Option<FirstMoves>> {
        let (whole, rows, columns) =
            (vec![self.columns; self.rows], self.rows as u32, self.columns as u32);
        let squares = || (1..rows * columns).map(|cell| (cell % columns, cell / columns));
        let options =
            squares().map(|(column, row)| after_taking(&whole, row as usize, column.into()));
        let values = values_of(game, &whole, options, settings)?;
        let values = squares().map(|square| [square; 2]).zip(values).collect();
        let key = "Each value stands on the cell that is taken".to_owned();
        Ok(Some(FirstMoves::new(game, key, squares::names(rows, columns), values)))
    }

    fn constants(&self) -> Vec<(String, i64)> {
        vec![("rows".to_owned(), self.rows as i64), ("cols".to_owned(), self.columns)]
    }
}

/// Chooses how to decide a position that is no part of a sum, when it sees the first.
struct Alone<'a> {
    game: &'a Game,
    settings: &'a Settings,
    chosen: Option<Box<dyn Method + 'a>>,
}

impl Chooser for Alone<'_> {
    fn method(&mut self, sum: &[State]) -> Result<&mut dyn Method> {
        let Self { game, settings, .. } = *self;
        let chosen = self.chosen.get_or_insert_with(|| {
            let is_small = Within::new(&sum[0]).count().is_some_and(|it| it <= MOST_FOR_A_NIMBER);
            if is_small && !game.holds_outcomes() && settings.facts.is_none() {
                return Box::new(NimSum::new(&[game], settings));
            }
            Judged::method(game, Sieved { game, settings, losing: None }, settings)
        });
        Ok(&mut **chosen)
    }
}

/// The losing positions within the largest position that has been asked about.
struct Sieved<'a> {
    game: &'a Game,
    settings: &'a Settings,
    losing: Option<LosingPositions>,
}

impl Judge for Sieved<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        if let Some(loses) = self.losing.as_ref().and_then(|losing| losing.loses(state)) {
            return Ok(!loses);
        }
        self.losing = None;
        let losing =
            LosingPositions::find(Within::new(state), self.game.convention, self.settings)?;
        Ok(self.losing.insert(losing).loses(state) == Some(false))
    }

    fn source(&self) -> String {
        "For each choice of the lower rows, a sieve finds the one top row, if any, that makes a \
         losing position."
            .to_owned()
    }
}

/// A position is `empty` for the untouched board, or the length of each row, as in `5,3,1`.
impl Notation for Chomp {
    /// Rows that are left out are empty.
    fn read(&self, text: &str) -> Result<State> {
        if ["empty", "full"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Ok(vec![self.columns; self.rows]);
        }
        let mut lengths = read_numbers(text, "row")?;
        let fault = if lengths.len() > self.rows {
            format!("it has {} rows, and the board has {}", lengths.len(), self.rows)
        } else if let Some(row) = lengths.windows(2).position(|pair| pair[0] < pair[1]) {
            format!("row {} is longer than the row above it", row + 2)
        } else if !(1..=self.columns).contains(&lengths[0]) {
            format!("the first row has 1 to {} cells", self.columns)
        } else {
            lengths.resize(self.rows, 0);
            return Ok(lengths);
        };
        Err(Error::input(fault))
    }

    /// `P` is the cell that is never taken, `.` a cell that is left and `x` one that is gone.
    fn draw(&self, state: &[i64]) -> Option<String> {
        squares::draw(self.rows as u32, self.columns as u32, |row, column| match (row, column) {
            (0, 0) => 'P',
            _ if i64::from(column) < state[row as usize] => '.',
            _ => 'x',
        })
    }

    fn has_named_cells(&self) -> bool {
        true
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.options(state, visit)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let row = changes(from, to)[0];
        format!("take {}", square_name(row as u32, to[row] as u32))
    }

    fn prompt(&self) -> &'static str {
        "the cell to take, such as b2"
    }

    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let Some((row, column)) = read_square(text) else {
            let is_move = |to: &[i64], row: usize| after_taking(from, row, to[row]) == to;
            return read_if(self, from, text, |to| {
                changes(from, to).first().is_some_and(|&row| is_move(to, row))
            });
        };
        match (row as usize, i64::from(column)) {
            (0, 0) => Err(Error::input("a1 is never taken")),
            (row, column) if from.get(row).is_some_and(|&len| column < len) => {
                Ok(after_taking(from, row, column))
            }
            _ => Err(Error::input(format_args!("{text} is not on what is left of the board"))),
        }
    }
}
