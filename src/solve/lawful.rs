//! Positions far beyond any table, answered from a law that is found and proved on the spot.
//!
//! The law is an automaton, and so are the game's moves. Together they give the moves to a value
//! without listing the options, of which there may be 10^18.

use std::collections::HashSet;

use super::Judged;
use super::nim_sum::{NimSum, evaluator};
use crate::error::{Error, Result};
use crate::fill::table_steps;
use crate::game::Game;
use crate::game::coordinates::Coordinates;
use crate::game::notation::{State, no_move, replaced};
use crate::game::strategy::{Evaluator, Judge, Method, Term};
use crate::laws::{Effort, Inquiry, awaits_a_period, by_family, huge_constant};
use crate::proof::{InductiveLaw, Target};
use crate::rules::file::Scratch;
use crate::rules::{Halt, Ruleset, Visit, Visited};
use crate::settings::Settings;
use crate::table::Bounds;

/// A position whose table takes fewer steps than this is valued sooner than a law is found.
const STEPS_WORTH_A_LAW: u128 = 1 << 30;

/// Who wins one position that never splits is found without its nimber, and so much sooner. A law
/// pays there only beyond this many positions below it, or beyond this many steps for the nimber.
const WINNER_WORTH_A_LAW: (u128, u128) = (1 << 28, 1 << 40);

/// A smaller heap of a game that awaits a period is tabulated sooner than the law of its family is found.
const HEAP_WORTH_A_FAMILY: i64 = 1 << 27;

/// Up to this heap, the nimber of such a game is worth its table, although a law might say who wins.
const LARGEST_TABULATED: i64 = 1 << 31;

/// The options that are visited to see whether play from a position reaches only a few others.
const PROBED_OPTIONS: u64 = 200_000;

/// Likewise the values of loops that give no option.
const PROBED_IDLE_STEPS: u64 = 1 << 24;

/// A heap kernel takes about this many options in one step.
const OPTIONS_PER_HEAP_STEP: u128 = 64;

/// The options that a law is first asked for, and the most. Each round asks for 16 times as many.
const ROUNDS: [usize; 4] = [1 << 6, 1 << 10, 1 << 14, 1 << 18];

/// A game with a proved law. Its states are sums of the game's positions, laid end to end.
#[derive(Clone)]
pub(super) struct Lawful<'a> {
    game: &'a Game,
    law: InductiveLaw,
    settings: &'a Settings,
}

/// For each of `games`, its law, if its part of `sum` is worth one and one is found.
pub(super) fn laws<'a>(
    games: &[&'a Game],
    sum: &[State],
    settings: &'a Settings,
) -> Result<Vec<Option<Lawful<'a>>>> {
    // A sum with a loopy part has a method of its own, which takes no laws.
    if games.iter().any(|game| game.has_cycles()) {
        return Ok(vec![None; games.len()]);
    }
    let is_alone =
        matches!((games, sum), ([game], [state]) if state.len() == game.rules.dimension());
    let of_part = |(&game, state): (&&'a Game, &State)| {
        let needs_nimbers = !is_alone || game.rules.splits();
        let each = state.chunks(game.rules.dimension());
        let steps = each.filter_map(|position| steps_if_far(game, position, needs_nimbers)).max();
        let mut law = None;
        if steps.is_some() || awaits_a_period(game) {
            law = of_family(game, state, needs_nimbers, settings)?;
        }
        if let Some(steps) = steps.filter(|_| law.is_none()) {
            law = find(game, needs_nimbers, steps, settings)?;
        }
        Ok(law.map(|law| Lawful { game, law, settings }))
    };
    games.iter().zip(sum).map(of_part).collect()
}

/// The law of a game with huge constants, from that of its family, if `state` is worth it.
fn of_family(
    game: &Game,
    state: &[i64],
    needs_nimbers: bool,
    settings: &Settings,
) -> Result<Option<InductiveLaw>> {
    let (game, heap) =
        (&game.clone().with_outcomes(false), state.iter().copied().max().unwrap_or(0));
    let Some(constant) = huge_constant(game) else { return Ok(None) };
    let has_table = awaits_a_period(game) && heap < LARGEST_TABULATED;
    // A table ends at the heap or once it proves a period, which is mostly a few times the constant.
    if awaits_a_period(game) && heap.min(constant.saturating_mul(8)) < HEAP_WORTH_A_FAMILY {
        let mut inquiry = Inquiry::new(game, settings);
        if has_table || inquiry.by_theorem(Effort::Full)?.law().is_some() {
            return Ok(None);
        }
    }
    match by_family(game, Target::Nimbers, settings)? {
        None if !needs_nimbers && !has_table => by_family(game, Target::Outcomes, settings),
        law => Ok(law),
    }
}

/// A law by induction for a position whose table would take so many `steps`. A game for which a theorem
/// gives the law has its own way to large positions.
fn find(
    game: &Game,
    needs_nimbers: bool,
    steps: u128,
    settings: &Settings,
) -> Result<Option<InductiveLaw>> {
    let game = &game.clone().with_outcomes(false);
    let mut inquiry = Inquiry::new(game, settings);
    if game.rules.heap_rules().is_some() && inquiry.by_theorem(Effort::Glance)?.law().is_some() {
        return Ok(None);
    }
    // The nimber is worth a search, although the winner and the moves do without it.
    let targets = [(Target::Nimbers, true), (Target::Outcomes, !needs_nimbers)];
    let full = Effort::to_save(steps).filter(|&effort| effort > Effort::Brief);
    for effort in [Effort::Brief].into_iter().chain(full) {
        for (target, _) in targets.into_iter().filter(|&(_, will_do)| will_do) {
            if let Some(law) = inquiry.by_induction(target, effort)?.law() {
                return Ok(law.inductive().cloned());
            }
        }
    }
    Ok(None)
}

/// The method for the sum of `games` that uses their `laws`, if there is any law.
pub(super) fn method<'a>(
    games: &[&'a Game],
    laws: &[Option<Lawful<'a>>],
    settings: &'a Settings,
) -> Option<Box<dyn Method + 'a>> {
    let first = laws.iter().flatten().next()?;
    if !first.law.has_nimbers() {
        return Some(Judged::method(first.game, first.clone(), settings));
    }
    let part = |(&game, law): (&&'a Game, &Option<Lawful<'a>>)| match law {
        Some(law) => (game, Box::new(law.clone()) as _),
        None => (game, evaluator(game, settings)),
    };
    Some(Box::new(NimSum::of(games.iter().zip(laws).map(part).collect())))
}

/// The steps of the table below `position`, if it is slow to solve without a law. A game with a theorem
/// or a notation of its own has its own way to large positions.
fn steps_if_far(game: &Game, position: &[i64], needs_nimbers: bool) -> Option<u128> {
    let rules = &*game.rules;
    let coordinates = &position[usize::from(!rules.kinds().is_empty())..];
    let lengths = coordinates.iter().map(|&coordinate| u128::from(coordinate.unsigned_abs()) + 1);
    let below = lengths.fold(1, u128::saturating_mul);
    let steps = match (rules.heap_rules(), rules.rule_file()) {
        _ if game.rules.pieces().is_some() || awaits_a_period(game) => return None,
        (Some(_), _) => below.saturating_mul(below) / OPTIONS_PER_HEAP_STEP,
        (None, Some(file)) => {
            let bounds = Bounds::default().with_to(Coordinates(rules).bounded(position));
            file.axes(&bounds).map_or(u128::MAX, |axes| table_steps(file, &axes))
        }
        (None, None) => return None,
    };
    let is_slow = match needs_nimbers || rules.heap_rules().is_some() {
        true => steps > STEPS_WORTH_A_LAW,
        false => below > WINNER_WORTH_A_LAW.0 || steps > WINNER_WORTH_A_LAW.1,
    };
    (is_slow && !reaches_few(rules, position)).then_some(steps)
}

/// Whether all play from `start` has at most [`PROBED_OPTIONS`] options, as when every move divides.
fn reaches_few(rules: &dyn Ruleset, start: &[i64]) -> bool {
    let (mut seen, mut waiting, mut count) = (HashSet::new(), vec![start.to_vec()], 0);
    let (mut scratch, mut idle) = (Scratch::for_estimates(), 0);
    while let Some(position) = waiting.pop() {
        let mut visit = |option: &[i64]| {
            let parts = option.chunks(start.len()).map(<[i64]>::to_vec);
            waiting.extend(parts.filter(|part| seen.insert(part.clone())));
            count += 1;
            if count < PROBED_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
        };
        let visited = match rules.rule_file() {
            Some(file) => file.options_with(&position, &mut scratch, &mut visit),
            None => rules.options(&position, &mut visit),
        };
        idle += scratch.idle_steps;
        if visited.is_err() || idle > PROBED_IDLE_STEPS {
            return false;
        }
    }
    true
}

impl Lawful<'_> {
    fn width(&self) -> usize {
        self.game.rules.dimension()
    }

    /// The nimber of `position`, or under a law of outcomes 0 for P and 1 for N.
    fn value(&self, position: &[i64]) -> Result<u64> {
        self.law.value(position).and_then(|value| value.try_into().ok()).ok_or_else(|| {
            let position = self.game.notation().write(position);
            Error::limit(format_args!("the nimber of {position} exceeds 64 bits"))
        })
    }

    /// `state` after its term at `index` has moved to `option`.
    fn after(&self, state: &[i64], index: usize, option: &[i64]) -> State {
        // The notation of heaps keeps an emptied heap in its place.
        let is_emptied = option.is_empty() && self.game.rules.heap_rules().is_some();
        replaced(state, index, self.width(), if is_emptied { &[0] } else { option })
    }

    /// Visits the moves in the term at `index` that leave it worth `wanted`, or all its moves.
    fn moves_of_term(
        &self,
        state: &[i64],
        index: usize,
        wanted: Option<u64>,
        visit: &mut Visit,
    ) -> Visited {
        let position = &state[index * self.width()..][..self.width()];
        let mut seen = HashSet::new();
        for limit in ROUNDS {
            let options = self.law.options(position, wanted, limit, self.settings)?;
            let is_whole = options.found.len() < limit;
            for option in options.found.into_iter().filter(|option| seen.insert(option.clone())) {
                visit(&self.after(state, index, &option))?;
            }
            if is_whole {
                return if options.has_skipped { Err(Halt::Enough) } else { Ok(()) };
            }
        }
        Err(Halt::Enough)
    }

    /// Whether the law decides `state`. One of outcomes alone cannot decide a sum.
    pub(super) fn covers(&self, state: &[i64]) -> bool {
        self.law.has_nimbers() || state.len() <= self.width()
    }

    /// Visits the state after each move.
    pub(super) fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        (0..state.len() / self.width())
            .try_for_each(|index| self.moves_of_term(state, index, None, visit))
    }

    /// The state after the move that a player typed, whose terms may come in any order.
    pub(super) fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let notation = self.game.notation();
        if self.game.rules.heap_rules().is_some() {
            return notation.read_move(from, text);
        }
        let to = notation.read(text)?;
        for (index, position) in from.chunks(self.width()).enumerate() {
            let mut left: Vec<_> = to.chunks(self.width()).collect();
            let mut others = from.chunks(self.width()).enumerate().filter(|it| it.0 != index);
            let keeps_others = others.all(|(_, other)| {
                left.iter().position(|&term| term == other).map(|at| left.remove(at)).is_some()
            });
            if keeps_others && self.law.has_option(position, &left.concat(), self.settings)? {
                return Ok(self.after(from, index, &left.concat()));
            }
        }
        Err(no_move(&*notation, from, &to))
    }

    fn grounds(&self, what: &str) -> String {
        format!("{what} from a law (proved: induction). {}", self.law.argument())
    }
}

impl Evaluator for Lawful<'_> {
    fn terms(&mut self, state: &[i64]) -> Result<Vec<Term>> {
        let notation = self.game.notation();
        let term =
            |position| Ok(Term { label: notation.write(position), nimber: self.value(position)? });
        state.chunks(self.width()).map(term).collect()
    }

    fn moves_changing(&mut self, state: &[i64], change: u64, visit: &mut Visit) -> Visited {
        state.chunks(self.width()).enumerate().try_for_each(|(index, position)| {
            self.moves_of_term(state, index, Some(self.value(position)? ^ change), visit)
        })
    }

    fn source(&self) -> String {
        self.grounds("The nimbers come")
    }
}

impl Judge for Lawful<'_> {
    fn wins(&mut self, state: &[i64]) -> Result<bool> {
        Ok(if state.is_empty() { self.game.is_misere() } else { self.value(state)? != 0 })
    }

    fn winning_moves(&mut self, state: &[i64], visit: &mut Visit) -> Option<Visited> {
        Some(if state.is_empty() { Ok(()) } else { self.moves_of_term(state, 0, Some(0), visit) })
    }

    fn source(&self) -> String {
        self.grounds("The winner comes")
    }
}
