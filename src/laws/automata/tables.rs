//! The tables that the learner is shown, from small to large, and the numerations that it tries.

use itertools::{Itertools, chain};

use crate::automata::Numeration;
use crate::error::{Error, Result};
use crate::fill::depth_first::Positions;
use crate::fill::symmetric::SortedOutcomes;
use crate::game::{Class, Game};
use crate::laws::budget::Learning;
use crate::laws::ladder::{Ladder, STRIP_LENGTH};
use crate::pattern::learn::{Examples, Grid, NOTHING, Side, Trial};
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::{table, unless_too_large};

/// A table this small is quicker than a proof, so no smaller one is tried.
const FIRST: Learning = Learning { cells: 1 << 12, steps: 2_000_000, proofs: 0 };

/// The most cells of a grid that is cut from a saved table.
const MOST_SAVED_CELLS: u64 = 1 << 22;

/// What each combination of coordinates takes while it is learned from: four bytes for its value, as
/// much again for the smaller table that must predict it, and the packed table.
const CELL_BYTES: u128 = 8;

/// The most states where the user or the table chose the numeration or it has two digits, and in any
/// other. A game without an automaton costs the square of this in each numeration.
const MOST_STATES: [usize; 2] = [400, 80];

/// A numeration with over three digits is tried unasked only if it makes at most this many letters.
const MOST_UNASKED_LETTERS: usize = 128;

/// A table that is filled from its sorted positions has at least so many coordinates and at most so many
/// cells. It may take so many times the usual steps, of which most are cut off by a winning move.
const FEWEST_SORTED: usize = 3;
const MOST_SORTED_CELLS: u64 = 1 << 24;
const SORTED_STEPS: u64 = 6;

/// The tables of one game.
pub(super) struct Tables<'a> {
    game: &'a Game,
    ladder: Ladder<'a>,
    pub(super) kinds: Vec<String>,
    pub(super) coordinates: Vec<String>,
}

impl<'a> Tables<'a> {
    pub(super) fn of(game: &'a Game) -> Result<Self> {
        let shape = game.rules.shape(&Bounds::default())?;
        let has_kinds = shape.columns()[0] == "kind";
        let mut numbered = usize::from(has_kinds)..shape.columns().len();
        if shape.len() > 0 && numbered.any(|column| shape.label(column, 0).is_some()) {
            return Err(Error::input(format_args!(
                "an automaton reads the digits of coordinates, and the positions of {game} have only \
                 names; `table` and `stats` show their values"
            )));
        }
        if matches!(game.class(), Class::Sizes { .. }) && shape.columns() == ["index"] {
            return Err(Error::input(format_args!(
                "an automaton reads the digits of coordinates, and the index of {game} only counts \
                 the graphs of a file; `table` and `stats` show their values"
            )));
        }
        let kinds = match game.recorded() {
            Some(_) => shape.kind_names(),
            None => game.rules.kinds(),
        };
        let coordinates = shape.columns()[has_kinds.into()..].to_vec();
        Ok(Self { game, ladder: Ladder::of(game), kinds, coordinates })
    }

    /// The last value of the unbounded coordinates in each table. `None` is the game's default table.
    pub(super) fn spans(
        &self,
        last: Option<u64>,
        budget: Learning,
        settings: &Settings,
    ) -> Result<Vec<Option<u64>>> {
        let (game, ladder) = (self.game, &self.ladder);
        match game.class() {
            Class::Strips { .. } if !game.is_misere() => {
                return Ok(vec![last.or(Some(STRIP_LENGTH))]);
            }
            // Boards and misère sums cost far more than their options suggest, and a file's values are
            // all there is.
            Class::Strips { .. } | Class::Sizes { .. } | Class::Recorded(_) => {
                return Ok(vec![last]);
            }
            _ if game.is_misere() && game.rules.splits() => return Ok(vec![last]),
            _ => {}
        }
        if ladder.is_finite() {
            return Ok(vec![ladder.ends.iter().copied().max().flatten()]);
        }
        let fits = |span: u64, budget: Learning| {
            Ok::<_, Error>(
                ladder.cells(span) <= budget.cells
                    && ladder.is_within(span, budget.steps, settings)?,
            )
        };
        let is_allowed =
            |span: u64| last.map_or_else(|| fits(span, budget), |last| Ok(span < last));
        let (mut spans, mut span) = (vec![1], 3);
        // One coordinate makes a cheap table twice as dear at each doubling, so it takes two at a time.
        let is_line = ladder.ends.iter().filter(|end| end.is_none()).count() == 1;
        while span < u64::MAX / 4 && is_allowed(span)? {
            let is_small = span < FIRST.cells && fits(span, FIRST)?;
            if spans.len() == 1 && is_small {
                spans.clear();
            } else if is_line && span > FIRST.cells && span.count_ones() % 2 == 0 {
                spans.pop();
            }
            spans.push(span);
            span = 2 * span + 1;
        }
        let between = span - span / 4 - 1;
        match last {
            Some(last) => spans.retain(|&span| span < last),
            None if !is_line && between > 1 && is_allowed(between)? => spans.push(between),
            None => {}
        }
        Ok(spans.into_iter().chain(last).map(Some).collect())
    }

    pub(super) fn table(&self, span: Option<u64>, settings: &Settings) -> Result<Table> {
        if let Some(span) = span.filter(|_| self.game.recorded().is_none()) {
            let cells = self.ladder.cells(span);
            let what = format_args!("learning from {cells} positions");
            settings.require_memory(u128::from(cells) * CELL_BYTES, what)?;
        }
        let bounds = span.map_or_else(Bounds::default, |span| self.ladder.bounds(span));
        table(self.game, &bounds, settings)
    }

    /// The P-positions of a symmetric game up to the next power of two beyond `span`, if their sorted
    /// ones are within reach. With them come that span, and how many positions were valued.
    pub(super) fn by_symmetry(
        &self,
        span: u64,
        budget: Learning,
        settings: &Settings,
    ) -> Result<Option<(Examples, u64, u64)>> {
        let (game, width) = (self.game, self.coordinates.len());
        let span = (span + 2).next_power_of_two() - 1;
        let cells = self.ladder.cells(span);
        let orders = (1..=width as u64).fold(SORTED_STEPS, u64::saturating_mul);
        let is_within = width >= FEWEST_SORTED
            && !game.rules.splits()
            && self.ladder.ends.iter().all(Option::is_none)
            && cells <= MOST_SORTED_CELLS
            && u128::from(cells) * CELL_BYTES <= settings.memory.into()
            && self.ladder.is_within(
                span,
                budget.steps.saturating_mul(orders).min(1 << 40),
                settings,
            )?;
        let Some(file) = is_within.then(|| game.rule_file()).flatten() else { return Ok(None) };
        let outcomes = SortedOutcomes::fill(&file, span, game.convention, settings);
        let Some(outcomes) = unless_too_large(outcomes)? else { return Ok(None) };
        let mut position = vec![0; width];
        let grid = Grid::from_fn(vec![Side { len: span + 1, is_whole: false }; width], |at| {
            position.iter_mut().zip(at).for_each(|(own, &at)| *own = at as i64);
            if outcomes.loses(&position) { 0 } else { NOTHING }
        });
        Ok(Some((Examples::new(vec![grid]), span, outcomes.len() as u64)))
    }

    /// The nimbers of `table`, which reaches to `span`, or with `outcomes` its P-positions.
    pub(super) fn examples(&self, table: &Table, span: Option<u64>, outcomes: bool) -> Examples {
        let sides: Vec<_> = match span.filter(|_| self.game.recorded().is_none()) {
            Some(span) => {
                let side = |end: &Option<u64>| Side {
                    len: end.unwrap_or(span) + 1,
                    is_whole: end.is_some(),
                };
                self.ladder.ends.iter().map(side).collect()
            }
            None => {
                let columns = self.coordinates.len();
                let lasts = table.shape.extent().map_or(vec![0; columns], |extent| extent.1);
                let longest = 1 << (MOST_SAVED_CELLS.ilog2() / columns as u32);
                lasts
                    .iter()
                    .map(|last| Side { len: longest.min(last + 1), is_whole: false })
                    .collect()
            }
        };
        let grid = |kind| Grid::of(table, kind, sides.clone(), outcomes);
        Examples::new(match self.kinds.len() as i64 {
            0 => vec![grid(None)],
            kinds => (0..kinds).map(Some).map(grid).collect(),
        })
    }
}

/// What to try on `examples`: the `chosen` numeration, or else the usual ones first. A power of a base
/// is left out, since it has an automaton exactly when that base has.
pub(super) fn trials(examples: &Examples, chosen: Option<Numeration>) -> Vec<Trial> {
    use Numeration::{Base, Metallic};
    if let Some(numeration) = chosen {
        return vec![Trial { numeration, most_states: MOST_STATES[0], takes_periods: true }];
    }
    let usual = [Base(2), Metallic(1), Base(3), Metallic(2), Metallic(3), Metallic(4)];
    let suggested = examples.suggested_numerations();
    let larger = (5..=30).filter(|base| ![8, 9, 16, 25, 27].contains(base)).map(Base);
    let is_cheap =
        |it: &Numeration| it.radix() <= 3 || examples.letters(*it) <= MOST_UNASKED_LETTERS;
    let trial = |numeration: Numeration| Trial {
        numeration,
        most_states: MOST_STATES
            [usize::from(numeration.radix() > 2 && !suggested.contains(&numeration))],
        takes_periods: numeration == Numeration::BINARY,
    };
    let all = chain!(usual, suggested.iter().copied(), [Numeration::TRIBONACCI], larger);
    all.unique().filter(is_cheap).map(trial).collect()
}
