//! The moves that a page holds. It holds those of a position only with those of all its followers, so
//! a game that begins there can be played to its end.
//!
//! Positions are numbered: first those of the table by rank, and then the others that play reaches.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use crate::error::{ErrorKind, Result};
use crate::game::coordinates::Coordinates;
use crate::game::notation::{Notation, State};
use crate::game::{Class, Game};
use crate::rules::file::lists::{ListRules, sum_of};
use crate::rules::{Halt, Visit, Visited};
use crate::settings::Settings;
use crate::table::{Lists, Table};

/// The most integers of the positions whose moves are still to be listed.
const MOST_WAITING: usize = 1 << 22;

/// A listing may be stopped after so many options.
const CHECK_EVERY: u64 = 1 << 16;

/// What a listing may spend: the options that it visits, the integers that it writes, and the positions outside the table.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) options: u64,
    pub(super) integers: usize,
    pub(super) others: usize,
}

pub(super) struct Moves<'a> {
    game: &'a Game,
    table: &'a Table,
    settings: &'a Settings,
    /// Whether each of the table's first positions is held. The page has none of the later ones.
    is_held: Vec<bool>,
    /// Where differences of these numbers repeat more often than those of ranks, options are written by them.
    keys: Option<&'a [i64]>,
    /// Outcomes do not add, so with them a whole sum is one position.
    joins_sums: bool,
    /// The rules and the table's shape, if the positions are lists. Otherwise each has `width` coordinates.
    lists: Option<(&'a ListRules, &'a Lists)>,
    width: usize,
    others: HashMap<State, usize>,
    /// The name and the value of each position outside the table.
    pub(super) outside: Vec<(String, u64)>,
    /// Each position with the place of its options in `written`. Its followers come before it.
    held: Vec<(usize, Range<usize>)>,
    written: Vec<i64>,
    budget: Budget,
}

impl<'a> Moves<'a> {
    /// Lists the moves of the first `cells` positions in table order, as far as the `budget` goes.
    pub(super) fn list(
        (game, table): (&'a Game, &'a Table),
        cells: u64,
        keys: Option<&'a [i64]>,
        budget: Budget,
        settings: &'a Settings,
    ) -> Result<Self> {
        let (is_held, joins_sums) = (vec![false; cells as usize], table.holds_outcomes());
        let lists = game.list_rules().map(|rules| &**rules).zip(table.shape.lists());
        let (others, outside, held, written) = Default::default();
        let mut moves = Self {
            game,
            table,
            settings,
            is_held,
            keys,
            joins_sums,
            lists,
            width: game.rules.dimension(),
            others,
            outside,
            held,
            written,
            budget,
        };
        let as_sum = |position: State| match lists {
            Some((_, lists)) => sum_of([&lists.spelt_out(&position)[..]]),
            None => position,
        };
        let mut positions = table.iter_positions().take(cells as usize);
        match positions.try_for_each(|position| moves.hold(as_sum(position))) {
            // Some games have no moves to list, and others have moves only within a limit.
            Err(Halt::Failed(error)) if error.kind() == ErrorKind::Cancelled => Err(*error),
            _ => Ok(moves),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.held.len()
    }

    /// The options of the `count` positions that were held first, and how many of those are outside the
    /// table. Each position is the step from the number of the last, its [`Runs`], and a 0.
    pub(super) fn first(&self, count: usize) -> (Vec<i64>, usize) {
        let (mut stream, mut last) = (Vec::new(), 0);
        for (number, place) in self.held[..count].iter().sorted_by_key(|it| it.0) {
            stream.push((number - last) as i64);
            stream.extend(&self.written[place.clone()]);
            stream.push(0);
            last = *number;
        }
        (stream, self.held[..count].iter().filter(|it| it.0 >= self.is_held.len()).count())
    }

    /// The positions of a `sum`. A list begins with its length.
    fn parts<'s>(&self, mut sum: &'s [i64]) -> impl Iterator<Item = &'s [i64]> + use<'s> {
        let width = self.lists.is_none().then_some(self.width);
        std::iter::from_fn(move || sum.split_off(..width.unwrap_or(1 + *sum.first()? as usize)))
    }

    fn rank(&self, position: &[i64]) -> Option<usize> {
        let rank = match self.lists {
            Some((_, lists)) if position.len() == 1 + position[0] as usize => {
                self.table.shape.rank_of_list(lists, &position[1..])
            }
            None if position.len() == self.width => self.table.shape.rank(position),
            _ => None,
        };
        rank.map(|rank| rank as usize).filter(|&rank| rank < self.is_held.len())
    }

    /// The number of `position`, if it is held.
    fn number(&self, position: &[i64]) -> Option<usize> {
        match self.rank(position) {
            Some(rank) => self.is_held[rank].then_some(rank),
            None => self.others.get(position).copied(),
        }
    }

    fn value(&self, number: usize) -> u64 {
        match number.checked_sub(self.is_held.len()) {
            Some(other) => self.outside[other].1,
            None => self.table.values.get(number as u64),
        }
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        let of_part = |part: &[i64], visit: &mut Visit| match self.lists {
            Some((rules, _)) => rules.options(&part[1..], visit),
            None => self.game.rules.options(part, visit),
        };
        if !(self.joins_sums && self.game.rules.splits()) {
            return of_part(position, visit);
        }
        let (parts, cancels) = (self.parts(position).collect_vec(), cancels_pairs(self.game));
        (0..parts.len()).filter(|&at| at == 0 || parts[at] != parts[at - 1]).try_for_each(|at| {
            of_part(parts[at], &mut |left| {
                let others = parts[..at].iter().chain(&parts[at + 1..]).copied();
                let sum = others.chain(self.parts(left)).sorted().dedup_with_count();
                let times = |count| if cancels { count % 2 } else { count };
                visit(&sum.map(|(count, part)| part.repeat(times(count))).concat())
            })
        })
    }

    /// Holds `root` after all its followers.
    fn hold(&mut self, root: State) -> Visited {
        let (mut integers, mut waiting) = (root.len(), vec![root]);
        while let Some(position) = waiting.pop() {
            integers -= position.len();
            if self.number(&position).is_some() {
                continue;
            }
            let missing = self.hold_alone(&position)?;
            if !missing.is_empty() {
                integers += position.len() + missing.iter().map(Vec::len).sum::<usize>();
                waiting.push(position);
                waiting.extend(missing.into_iter().rev());
            }
            let is_full =
                self.written.len() > self.budget.integers || self.others.len() > self.budget.others;
            if is_full || integers > MOST_WAITING {
                return Err(Halt::Enough);
            }
        }
        Ok(())
    }

    /// Holds `position`, or else gives those parts of its options that must be held first.
    fn hold_alone(&mut self, position: &[i64]) -> Result<Vec<State>, Halt> {
        let rank = self.rank(position);
        // A negative coordinate is a game's own code for a position, which no reader could read.
        if rank.is_none() && position.iter().any(|&coordinate| coordinate < 0) {
            return Err(Halt::Enough);
        }
        let own = rank.unwrap_or(self.is_held.len() + self.outside.len());
        let key = |number: usize| self.keys.map_or(number as i64, |keys| keys[number]);
        let (mut runs, mut missing, mut values) = (Runs::default(), Vec::new(), Vec::new());
        let (mut left, mut numbers, mut offsets) = (self.budget.options, Vec::new(), Vec::new());
        let listed = self.options(position, &mut |option| {
            left = left
                .checked_sub(1)
                .filter(|_| missing.len() < MOST_WAITING / 8)
                .ok_or(Halt::Enough)?;
            if left.is_multiple_of(CHECK_EVERY) {
                self.settings.check_cancelled()?;
            }
            numbers.clear();
            let mut note = |part: &[i64]| match self.number(part) {
                Some(number) => numbers.push(number),
                None => missing.push(part.to_vec()),
            };
            match self.joins_sums {
                true if !option.is_empty() => note(option),
                _ => self.parts(option).for_each(note),
            }
            offsets.clear();
            offsets.extend(numbers.iter().map(|&number| key(number) - key(own)));
            runs.push(&offsets);
            if rank.is_none() {
                let ending = u64::from(numbers.is_empty() && self.game.is_misere());
                values.push(numbers.iter().fold(ending, |sum, &number| sum ^ self.value(number)));
            }
            Ok(())
        });
        self.budget.options = left;
        listed?;
        if !missing.is_empty() {
            return Ok(missing);
        }
        match rank {
            Some(rank) => self.is_held[rank] = true,
            None => {
                self.outside.push((self.name(position), self.value_from(values)));
                self.others.insert(position.to_vec(), own);
            }
        }
        let start = self.written.len();
        self.written.extend(runs.finish());
        self.held.push((own, start..self.written.len()));
        Ok(missing)
    }

    /// The value of a position whose options have these `values`.
    fn value_from(&self, values: Vec<u64>) -> u64 {
        let is_over = values.is_empty();
        let mex =
            values.into_iter().sorted().dedup().zip(0..).take_while(|it| it.0 == it.1).count();
        match self.table.holds_outcomes() {
            true => u64::from(mex > 0 || is_over && self.game.is_misere()),
            false => mex as u64,
        }
    }

    fn name(&self, position: &[i64]) -> String {
        let name = |part: &[i64]| match self.lists {
            Some((rules, _)) => rules.spell(&part[1..]),
            None => Coordinates(&*self.game.rules).write(part),
        };
        self.parts(position).map(name).join("+")
    }
}

/// Whether two equal parts of a sum are none, as a coin that is turned twice shows tails.
pub(super) fn cancels_pairs(game: &Game) -> bool {
    matches!(game.class(), Class::Turning(_))
}

/// Options as integers. One option is its number of parts plus 1, and then each part. Three or more whose
/// parts change by equal steps are that number negated, their count, the first option and the steps.
#[derive(Default)]
struct Runs {
    written: Vec<i64>,
    count: i64,
    first: Vec<i64>,
    steps: Vec<i64>,
}

impl Runs {
    fn push(&mut self, option: &[i64]) {
        let is_alike = self.count > 0 && option.len() == self.first.len();
        let changes = option.iter().zip(&self.first).map(|(part, first)| part - first);
        if is_alike && self.count == 1 {
            self.steps.clear();
            self.steps.extend(changes);
        } else if !(is_alike && changes.eq(self.steps.iter().map(|step| step * self.count))) {
            self.end_run();
            option.clone_into(&mut self.first);
        }
        self.count += 1;
    }

    fn end_run(&mut self) {
        let (count, head) = (std::mem::take(&mut self.count), self.first.len() as i64 + 1);
        if count > 2 {
            self.written.extend([-head, count].iter().chain(&self.first).chain(&self.steps));
            return;
        }
        for index in 0..count {
            let step = |at: usize| if index == 0 { 0 } else { self.steps[at] };
            self.written.push(head);
            self.written.extend(self.first.iter().enumerate().map(|(at, part)| part + step(at)));
        }
    }

    fn finish(mut self) -> Vec<i64> {
        self.end_run();
        self.written
    }
}
