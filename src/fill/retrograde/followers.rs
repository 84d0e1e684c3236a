//! Numbers all the positions that play reaches from a table or from some states, and lists their moves.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::numbering::Numbering;
use super::{Adjacency, NONE};
use crate::error::{Error, Result};
use crate::fill::compiled::{ListingCode, POSITION_STEPS, WORTH_COMPILING};
use crate::fill::endless;
use crate::rules::file::lists::{ListRules, parts_of, sum_of};
use crate::rules::file::{RuleFile, Scratch};
use crate::rules::{Halt, Ruleset, Visit, Visited};
use crate::settings::Settings;
use crate::table::Shape;

/// What a position and a move take, with the analysis that follows.
const POSITION_BYTES: u64 = 56;
const MOVE_BYTES: u64 = 12;

/// The positions that a thread takes at a time, and how many such stretches are listed together.
const STRETCH: usize = 1 << 12;
const STRETCHES: usize = 64;

/// The bytes between two looks at the memory and at a request to stop.
const CHECK_EVERY: u64 = 1 << 14;

/// The integers that compiled moves may write for one position.
const ROOM: usize = 1 << 14;

/// With so many positions outside the table, and again whenever they have grown eightfold, we look whether
/// play leaves every bound.
const FIRST_LOOK: usize = 1 << 8;

/// Where moves come from. No option is a sum.
#[derive(Clone, Copy)]
pub(crate) enum Moves<'a> {
    Rules(&'a dyn Ruleset),
    /// Each list begins with its length.
    Lists(&'a ListRules),
}

impl Moves<'_> {
    fn options(self, position: &[i64], scratch: &mut Scratch, visit: &mut Visit) -> Visited {
        match self {
            Self::Lists(rules) => rules.options(&position[1..], visit),
            Self::Rules(rules) => match rules.rule_file() {
                Some(file) => file.options_with(position, scratch, visit),
                None => rules.options(position, visit),
            },
        }
    }

    /// Fails if play from `position` runs through ever larger positions.
    pub(crate) fn require_bounded(self, position: &[i64], settings: &Settings) -> Result<()> {
        match self {
            Self::Lists(rules) => endless::refuse_growing_list(rules, position, settings),
            Self::Rules(rules) => rules
                .rule_file()
                .map_or(Ok(()), |file| endless::refuse_growth(file, position, settings)),
        }
    }
}

/// The positions of a table are numbered by rank. Then come the finished game, which is empty, and the others.
pub(crate) struct Followers {
    pub(crate) moves: Adjacency,
    in_table: usize,
    others: Numbering,
    bytes: AtomicU64,
    next_look: usize,
}

/// The moves of some consecutive positions.
#[derive(Default)]
struct Stretch {
    counts: Vec<u32>,
    /// `NONE` stands for the next of the options `outside`, each of which begins with its length.
    options: Vec<u32>,
    outside: Vec<i64>,
    unchecked: u64,
}

impl Followers {
    pub(crate) fn new() -> Self {
        let (moves, bytes) = Default::default();
        Self { moves, in_table: 0, others: Numbering::new(), bytes, next_look: FIRST_LOOK }
    }

    /// The number of a position outside the table, if play reaches it.
    pub(crate) fn number(&self, position: &[i64]) -> Option<usize> {
        Some(self.in_table + self.others.number(position)?)
    }

    /// Adds a position whose moves the next call of [`Self::close`] lists, unless it is already there.
    pub(crate) fn add(&mut self, position: &[i64]) -> usize {
        let (number, bytes) = self.others.add(position);
        *self.bytes.get_mut() += bytes;
        self.in_table + number
    }

    /// Lists the `moves` of all positions that have been added, and of all that those lead to. Now and then it
    /// asks to `look` at the latest.
    pub(crate) fn close(
        &mut self,
        moves: impl Fn(&[i64], &mut Visit) -> Visited,
        look: impl Fn(&[i64]) -> Result<()>,
        settings: &Settings,
    ) -> Result<()> {
        let (mut stretch, mut position) = (Stretch::default(), Vec::new());
        while self.moves.keys() < self.others.len() {
            self.others.position(self.moves.keys(), &mut position);
            let listed = |visit: &mut Visit| {
                if position.is_empty() { Ok(()) } else { moves(&position, visit) }
            };
            stretch.list(listed, |option| self.number(option), &self.bytes, settings)?;
            self.append(&mut stretch)?;
            self.look_if_due(&look)?;
        }
        Ok(())
    }

    /// The positions of `shape` and their followers, listed on all threads.
    pub(crate) fn of_table(
        moves: Moves<'_>,
        shape: &dyn Shape,
        settings: &Settings,
    ) -> Result<Self> {
        let len = shape.len();
        settings.require_memory(
            u128::from(len) * u128::from(POSITION_BYTES),
            format_args!("a table of {len} positions"),
        )?;
        let mut all = Self { in_table: len as usize, ..Self::new() };
        let file: Option<&RuleFile> =
            if let Moves::Rules(rules) = moves { rules.rule_file() } else { None };
        if file.is_some() {
            all.others = Numbering::around(shape, settings.memory / 4);
        }
        let code =
            file.filter(|_| len >= WORTH_COMPILING / POSITION_STEPS).and_then(ListingCode::new);
        settings.progress.begin("positions", len);
        while all.moves.keys() < all.in_table + all.others.len() {
            let (start, known) = (all.moves.keys(), all.in_table + all.others.len());
            let end = known.min(start + STRETCH * STRETCHES);
            let starts: Vec<_> = (start..end).step_by(STRETCH).collect();
            let list = |start: usize| {
                all.stretch(
                    (moves, code.as_ref()),
                    shape,
                    start..end.min(start + STRETCH),
                    settings,
                )
            };
            let stretches: Vec<Result<_>> = starts.into_par_iter().map(list).collect();
            stretches.into_iter().try_for_each(|stretch| all.append(&mut stretch?))?;
            // A game that only grows adds a position at a time, so it is looked at before it has many.
            all.look_if_due(|position| moves.require_bounded(position, settings))?;
            settings.advance(len.min(end as u64))?;
        }
        Ok(all)
    }

    fn stretch(
        &self,
        (moves, code): (Moves<'_>, Option<&ListingCode<'_>>),
        shape: &dyn Shape,
        numbers: Range<usize>,
        settings: &Settings,
    ) -> Result<Stretch> {
        let lists = shape.lists();
        let (mut stretch, mut scratch) = (Stretch::default(), Scratch::within(settings.memory));
        let code = code.filter(|_| numbers.len() > 1);
        let (mut ranked, mut room) =
            (vec![0; shape.columns().len()], vec![0; code.map_or(0, |_| ROOM)]);
        let number = |option: &[i64]| {
            let rank = match (option, lists) {
                ([], _) => None,
                ([_, list @ ..], Some(lists)) => shape.rank_of_list(lists, list),
                _ => shape.rank(option),
            };
            rank.map(|rank| rank as usize).or_else(|| self.number(option))
        };
        let mut other = Vec::new();
        for own in numbers.clone() {
            let spelt;
            let position = match own.checked_sub(self.in_table) {
                Some(number) => {
                    self.others.position(number, &mut other);
                    &other
                }
                None => {
                    match own == numbers.start {
                        true => shape.unrank(own as u64, &mut ranked),
                        false => shape.step(own as u64, true, &mut ranked),
                    }
                    spelt = lists.map(|lists| sum_of([&lists.spelt_out(&ranked)[..]]));
                    spelt.as_ref().unwrap_or(&ranked)
                }
            };
            let listed = |visit: &mut Visit| match code
                .filter(|_| !position.is_empty())
                .and_then(|code| code.options(position, &mut room))
            {
                Some(mut options) => options.try_for_each(visit),
                None if position.is_empty() => Ok(()),
                None => moves.options(position, &mut scratch, visit),
            };
            stretch.list(listed, number, &self.bytes, settings)?;
        }
        Ok(stretch)
    }

    /// Numbers the options of `stretch` that are new, and empties it.
    fn append(&mut self, stretch: &mut Stretch) -> Result<()> {
        let mut outside = parts_of(&stretch.outside);
        for option in stretch.options.iter_mut().filter(|option| **option == NONE) {
            *option = self.add(outside.next().expect("an option for each mark")) as u32;
        }
        drop(outside);
        if self.in_table + self.others.len() >= NONE as usize / 2
            || self.moves.len() + stretch.options.len() >= NONE as usize
        {
            return Err(Error::limit(
                "play reaches over 2^31 positions or 2^32 moves; lower the bound",
            ));
        }
        self.moves.extend(&stretch.counts, &stretch.options);
        stretch.counts.clear();
        stretch.options.clear();
        stretch.outside.clear();
        Ok(())
    }

    fn look_if_due(&mut self, look: impl Fn(&[i64]) -> Result<()>) -> Result<()> {
        if self.others.len() < self.next_look {
            return Ok(());
        }
        self.next_look = 8 * self.others.len();
        let mut latest = Vec::new();
        self.others.position(self.others.len() - 1, &mut latest);
        look(&latest)
    }
}

impl Stretch {
    /// Adds a position with the options that are `listed`, and counts the `bytes` that they take.
    #[inline]
    fn list(
        &mut self,
        listed: impl FnOnce(&mut Visit) -> Visited,
        number: impl Fn(&[i64]) -> Option<usize>,
        bytes: &AtomicU64,
        settings: &Settings,
    ) -> Result<()> {
        let before = self.options.len();
        self.unchecked += POSITION_BYTES;
        let visited = listed(&mut |option| {
            let known = number(option);
            self.options.push(known.map_or(NONE, |number| number as u32));
            if known.is_none() {
                self.outside.push(option.len() as i64);
                self.outside.extend_from_slice(option);
            }
            self.unchecked += MOVE_BYTES + known.map_or(size_of_val(option) as u64, |_| 0);
            if self.unchecked >= CHECK_EVERY {
                let added = std::mem::take(&mut self.unchecked);
                let all = bytes.fetch_add(added, Relaxed) + added;
                settings
                    .require_memory(all.into(), "a list of all the moves that play can reach")?;
                settings.spend(added / MOVE_BYTES)?;
            }
            Ok(())
        });
        self.counts.push((self.options.len() - before) as u32);
        visited.or_else(Halt::into_result)
    }
}
