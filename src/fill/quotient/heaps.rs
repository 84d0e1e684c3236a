//! Numbers the heaps of a game with one coordinate, size by size, and lists their moves.
//!
//! A heap is numbered after everything that play can reach from it. Where a move leaves a larger
//! heap, or a position that no table shows, that position is thus numbered as a heap too.

use std::collections::HashMap;
use std::sync::Arc;

use super::budget::{Budget, Stop};
use crate::error::Result;
use crate::fill::depth_first::cycle;
use crate::fill::endless::Lookahead;
use crate::fill::search::spell;
use crate::rules::code::{Code, Modifier};
use crate::rules::heap::HeapRules;
use crate::rules::heap_moves::{HeapMoves, Moves};
use crate::rules::{Halt, Ruleset};
use crate::table::{Bounds, Shape};

/// What a position costs in the map of numbers, with room for the map to double.
const POSITION_BYTES: usize = 128;

/// The steps that the rules take to list one option: of a heap game, and of any other.
const OPTION_STEPS: (usize, usize) = (8, 64);

/// The heaps of the first sizes.
pub(crate) struct Heaps<'a> {
    rules: &'a dyn Ruleset,
    /// At least 1.
    pub(crate) kinds: usize,
    pub(crate) moves: HeapMoves,
    /// The number of each kind of heap of each size, if it exists.
    pub(crate) listed: Vec<Option<u32>>,
    /// How many heaps were numbered by the end of each size.
    pub(crate) ends: Vec<usize>,
    /// `None` for the positions on the path to the one in hand. A heap game needs no map.
    numbers: HashMap<Box<[i64]>, Option<u32>>,
    /// Tells which heaps exist, up to the size that it comes with.
    shape: (u64, Arc<dyn Shape>),
}

impl<'a> Heaps<'a> {
    /// `None` unless a position of `rules` is one number, and perhaps a kind.
    pub(crate) fn new(rules: &'a dyn Ruleset) -> Result<Option<Self>> {
        let (kinds, dimension) = (rules.kinds().len(), rules.dimension());
        if dimension != 1 + usize::from(kinds > 0) {
            return Ok(None);
        }
        let whole = rules.shape(&Bounds::default())?;
        if whole.columns().len() != dimension || whole.label(dimension - 1, 0).is_some() {
            return Ok(None);
        }
        let shape = (16, rules.shape(&Bounds::up_to(16))?);
        Ok(Some(Self {
            rules,
            kinds: kinds.max(1),
            moves: HeapMoves::default(),
            listed: Vec::new(),
            ends: Vec::new(),
            numbers: HashMap::new(),
            shape,
        }))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.moves.bytes() + POSITION_BYTES * self.numbers.len() + 48 * self.listed.len()
    }

    /// Numbers the heaps of the next size. After a stop it must not be called again.
    pub(crate) fn add_size(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let size = self.ends.len() as u64;
        budget.afford(self.bytes())?;
        if size > self.shape.0 {
            self.shape = (2 * size, self.rules.shape(&Bounds::up_to(2 * size))?);
        }
        for kind in 0..self.kinds as i64 {
            let position = &[kind, size as i64][2 - self.rules.dimension()..];
            let number = match self.rules.heap_rules() {
                _ if self.shape.1.rank(position).is_none() => None,
                Some(HeapRules::Code(code)) if leaves_at_most_two(code) => {
                    Some(self.moves.push(octal_moves(code, size as u32, budget)?))
                }
                Some(rules) => {
                    let own_size = |heap: &[i64]| Some(heap[0] as u32);
                    let (moves, _) =
                        self.list(rules, position, OPTION_STEPS.0, own_size, budget)?;
                    Some(self.moves.push(moves))
                }
                None => Some(self.number(&self.rules.exactly(position)?, budget)?),
            };
            self.listed.push(number);
        }
        self.ends.push(self.moves.len());
        Ok(())
    }

    /// Numbers `root` after all that it leads to.
    fn number(&mut self, root: &[i64], budget: &mut Budget) -> Result<u32, Stop> {
        // A position is opened to push its unnumbered parts, and numbered when it is on top again.
        let mut stack: Vec<(Box<[i64]>, bool)> = vec![(root.into(), false)];
        let mut lookahead = Lookahead::default();
        while let Some((position, is_open)) = stack.pop() {
            match self.numbers.get(&position) {
                Some(Some(_)) => continue,
                Some(None) if !is_open => {
                    let path = stack.iter().filter(|entry| entry.1).map(|entry| &*entry.0);
                    return Err(cycle(path, &position, |it| spell(self.rules, it)).into());
                }
                _ => {}
            }
            let ahead = lookahead.check(self.rules, &position, stack.len() as u64, budget.settings);
            ahead.map_err(Stop::Endless)?;
            budget.spend(4 * OPTION_STEPS.1)?;
            budget.afford(self.bytes() + POSITION_BYTES * stack.len())?;
            let known = |part: &[i64]| self.numbers.get(part).copied().flatten();
            let (moves, unknown) =
                self.list(self.rules, &position, OPTION_STEPS.1, known, budget)?;
            let number = unknown.is_empty().then(|| self.moves.push(moves));
            self.numbers.insert(position.clone(), number);
            stack.extend(number.is_none().then_some((position, true)));
            stack.extend(unknown.chunks(root.len()).map(|part| (part.into(), false)));
        }
        Ok(self.numbers[root].expect("the root is numbered last"))
    }

    /// The moves from `position`, and those of their parts that have no `number`, end to end.
    fn list(
        &self,
        rules: &dyn Ruleset,
        position: &[i64],
        option_steps: usize,
        number: impl Fn(&[i64]) -> Option<u32>,
        budget: &mut Budget,
    ) -> Result<(Moves, Vec<i64>), Stop> {
        let (mut moves, mut unknown, mut parts) = (Moves::default(), Vec::new(), Vec::new());
        let mut spent = Ok(());
        let visited = rules.options(position, &mut |option| {
            parts.clear();
            for part in option.chunks(position.len()) {
                match number(part) {
                    Some(number) => parts.push(number),
                    None => unknown.extend_from_slice(part),
                }
            }
            moves.add(&parts);
            let bytes = self.bytes() + 2 * moves.bytes() + POSITION_BYTES * unknown.len();
            spent = budget.spend(option_steps + option.len()).and_then(|()| budget.afford(bytes));
            if spent.is_ok() { Ok(()) } else { Err(Halt::Enough) }
        });
        visited.or_else(Halt::into_result)?;
        spent.map(|()| (moves, unknown))
    }
}

fn leaves_at_most_two(code: &Code) -> bool {
    let is_free_or_unequal = |modifier| matches!(modifier, Modifier::None | Modifier::Distinct);
    code.most_heaps().is_some_and(|heaps| heaps <= 2)
        && code.all_digits().all(|digit| is_free_or_unequal(digit.modifier))
}

/// The moves from `heap` in a code that [`leaves_at_most_two`], with the splits kept as ranges.
fn octal_moves(code: &Code, heap: u32, budget: &mut Budget) -> Result<Moves, Stop> {
    let most_removed = code.largest_removal().unwrap_or(u64::MAX).min(heap.into()) as u32;
    budget.spend(OPTION_STEPS.0 * (1 + most_removed as usize) + code.all_digits().count())?;
    let mut moves = Moves::default();
    for removed in 0..=most_removed {
        let (digit, rest) = (code.digit(removed.into()), heap - removed);
        if digit.allows(rest.min(1).into()) {
            moves.add(&[rest][..rest.min(1) as usize]);
        }
        if digit.allows(2) && rest > 1 {
            moves.add_splits(rest, (rest - u32::from(digit.modifier == Modifier::Distinct)) / 2);
        }
    }
    Ok(moves)
}
