//! Misère play, in which values do not add: a formula for Nim, a table for a position that stays
//! in one piece, and otherwise a search over sums.

use bitvec::vec::BitVec;

use super::alone::{Judge, Judged, conclusion};
use super::heaps::{heap_terms, source_of};
use super::nim_sum::columns;
use super::tabulated::{look_up, table_to};
use super::{Effort, Method, VisitMove, grid, outcome_of};
use crate::analysis::HeapValues;
use crate::error::{Error, Result};
use crate::fill::turning::misere_wins;
use crate::fill::{MisereSums, Search};
use crate::game::heap::HeapRules;
use crate::game::marking::MarkingGaps;
use crate::game::position::heaps::{NIM, after};
use crate::game::position::marks::Marks;
use crate::game::position::numbers::touched_chains;
use crate::game::position::rows::heads;
use crate::game::position::{Move, State};
use crate::game::powers::listed_chains;
use crate::game::turning::{Turning, bits_of};
use crate::game::{Form, Game, Ruleset, Visited};
use crate::nimber::Outcome;
use crate::settings::Settings;
use crate::table::Table;

/// What the search holds for a position, at the least.
const POSITION_BYTES: u128 = 200;

pub(super) fn method<'a>(games: &[&'a Game], settings: &'a Settings) -> Box<dyn Method + 'a> {
    let is_nim = |game: &&Game| {
        matches!(game.rules.form(), Form::Nim(_)) || game.rules.heap_rules() == Some(&NIM)
    };
    if games.iter().all(is_nim) {
        return Box::new(MisereNim);
    }
    let searched = Searched::new(games, settings);
    let &[game] = games else { return Box::new(searched) };
    let judge: Box<dyn Judge> = match game.rules.form() {
        Form::Grid(grid) => Box::new(grid::Rows::new(grid, true, settings)),
        Form::Turning(rules) => Box::new(AllRows { rules, settings, wins: BitVec::new() }),
        _ if game.rules.splits() => return Box::new(searched),
        Form::Heaps(rules) => Box::new(OneHeap { rules, values: None, searched }),
        Form::General | Form::Markers(_) => Box::new(Planned { table: None, searched }),
        _ => return Box::new(searched),
    };
    Box::new(Judged { game, judge, settings })
}

/// Nim is played as usual, except that heaps of 1 alone are lost when their number is odd.
struct MisereNim;

/// The xor of the heaps, and how many of them exceed 1.
fn nim_summary(sum: &[State]) -> (i64, usize) {
    let heaps = sum.iter().flatten();
    (heaps.clone().fold(0, |xor, heap| xor ^ heap), heaps.filter(|&&heap| heap > 1).count())
}

impl Method for MisereNim {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let (xor, large) = nim_summary(sum);
        Ok(outcome_of(xor != i64::from(large == 0)))
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let (xor, large) = nim_summary(sum);
        for (part, state) in sum.iter().enumerate() {
            for (index, &heap) in state.iter().enumerate() {
                let others_are_small = large == usize::from(heap > 1);
                let left = xor ^ heap ^ i64::from(others_are_small);
                if left < heap {
                    visit(part, &after(state, index, &[left]))?;
                }
            }
        }
        Ok(())
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        Ok(format!(
            "In misère Nim the player to move loses when the nim-sum is 0 and some heap exceeds 1, \
             or when it is 1 and none does (Bouton).\n\n{}\n{}",
            columns(&heap_terms(&sum.concat(), |heap| heap), 0),
            conclusion(self.outcome(sum)?, winning)
        ))
    }
}

/// The search over sums of game trees, which works for any games.
struct Searched<'a> {
    parts: Vec<(&'a Game, Search<'a>)>,
    sums: MisereSums<'a>,
    settings: &'a Settings,
}

const SEARCHED: &str = "Misère values do not add, so the whole position is searched move by move.";

/// The rules whose positions [`pieces`] gives.
fn piece_rules(game: &Game) -> &dyn Ruleset {
    match game.rules.form() {
        Form::Nim(_) => &*NIM,
        Form::MarkingBoard(_) => &MarkingGaps,
        _ => &*game.rules,
    }
}

/// Positions that, side by side, have exactly the moves of `state`.
fn pieces(game: &Game, state: &[i64], settings: &Settings) -> Result<Vec<State>> {
    let (width, pieces) = match game.rules.form() {
        Form::Coins => (1, vec![heads(state).count() as i64]),
        Form::Markers(_) => (state.len(), state.to_vec()),
        Form::MarkingBoard(rows) => {
            let gaps = Marks { rows: rows as i64 }.stretches(state);
            (2, gaps.into_iter().flat_map(|gap| gap.position()).collect())
        }
        Form::Turning(_) => return Ok(vec![vec![-(row_bits(state)? as i64)]]),
        Form::Powers => {
            let mut chains = listed_chains(state[0] as u64)?;
            chains.extend(touched_chains(state));
            return Ok(chains.into_values().map(|chain| vec![-(chain as i64)]).collect());
        }
        _ => (piece_rules(game).dimension(), state.to_vec()),
    };
    let largest = pieces.iter().copied().max().unwrap_or(0);
    let what = format_args!("misère values do not add, and a search down from {largest}");
    settings.require_memory(POSITION_BYTES * largest as u128, what)?;
    Ok(pieces.chunks(width).map(<[i64]>::to_vec).collect())
}

fn row_bits(state: &[i64]) -> Result<u64> {
    match heads(state).collect::<Vec<_>>()[..] {
        [.., last @ (63..)] => Err(Error::limit(format_args!(
            "misère play visits all 2^{last} rows of {last} coins, which is out of reach"
        ))),
        ref heads => Ok(bits_of(heads)),
    }
}

impl<'a> Searched<'a> {
    fn new(games: &[&'a Game], settings: &'a Settings) -> Self {
        let parts = games.iter().map(|&game| (game, Search::new(piece_rules(game), settings)));
        Self { parts: parts.collect(), sums: MisereSums::new(settings), settings }
    }

    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        Ok(self.outcome(&[state.to_vec()])? == Outcome::N)
    }
}

impl Method for Searched<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        let mut trees = Vec::new();
        for ((game, search), state) in self.parts.iter_mut().zip(sum) {
            for piece in pieces(game, state, self.settings)? {
                trees.push(self.sums.tree(search, &piece)?);
            }
        }
        self.sums.outcome(&trees)
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let mut effort = Effort::new(self.settings);
        (0..sum.len()).try_for_each(|part| {
            let (game, mut after) = (self.parts[part].0, sum.to_vec());
            game.notation().moves(&sum[part], &mut |state| {
                effort.spend()?;
                after[part] = state.to_vec();
                if self.outcome(&after)? == Outcome::P { visit(part, state) } else { Ok(()) }
            })
        })
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        Ok(format!("{SEARCHED}\n{}", conclusion(self.outcome(sum)?, winning)))
    }
}

/// A heap game that never splits. Several heaps still need the search.
struct OneHeap<'a> {
    rules: &'a HeapRules,
    /// With the largest heap that they serve.
    values: Option<(u64, HeapValues)>,
    searched: Searched<'a>,
}

impl Judge for OneHeap<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let &[heap] = state else { return self.searched.wins(state) };
        let heap = heap as u64;
        let values = match self.values.take().filter(|known| known.0 >= heap) {
            Some(known) => known,
            None => (heap, HeapValues::misere(self.rules, heap, self.searched.settings)?),
        };
        Ok(self.values.insert(values).1.get(heap) != 0)
    }

    fn source(&self) -> String {
        let values = self.values.as_ref();
        values.map_or(SEARCHED.to_owned(), |known| source_of(Some(&known.1), "misère outcomes"))
    }
}

/// A game that never splits, from a table where it has an order to fill one in.
struct Planned<'a> {
    table: Option<Table>,
    searched: Searched<'a>,
}

impl Judge for Planned<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let game = self.searched.parts[0].0;
        if state.len() != game.rules.dimension() {
            return self.searched.wins(state);
        }
        if self.table.is_none() {
            self.table = table_to(game, state, self.searched.settings)?;
        }
        let value = look_up(self.table.as_ref(), state);
        value.map_or_else(|| self.searched.wins(state), |value| Ok(value != 0))
    }

    fn source(&self) -> String {
        SEARCHED.to_owned()
    }
}

/// A turning game, from the outcomes of all rows of its length.
struct AllRows<'a> {
    rules: &'a Turning,
    settings: &'a Settings,
    wins: BitVec,
}

impl Judge for AllRows<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        let row = row_bits(state)?;
        if row >= self.wins.len() as u64 {
            self.wins = misere_wins(self.rules, (64 - row.leading_zeros()).into(), self.settings)?;
        }
        Ok(self.wins[row as usize])
    }

    fn source(&self) -> String {
        "Under misère play a row is not the sum of its heads, so every row up to its last head is \
         decided in turn."
            .to_owned()
    }
}
