//! Rule files whose positions are lists of any length, perhaps beside some numbers.
//!
//! A position is its numbers and then its entries, which ascend if their order does not matter. A
//! *sum* of positions is laid end to end, each after its size.

mod compile;
mod length;
mod placed;
mod placements;
mod walk;

use std::sync::{Arc, OnceLock};

use itertools::{Itertools, chain};
use rayon::prelude::*;

pub(crate) use super::list_syntax::{Item, Slot};
use super::syntax::{Line, RuleText};
use super::{Declared, Parameters};
use crate::error::{Error, Result};
use crate::expr::{Source, WHOLE_LIST};
use crate::prose::commas;
use crate::table::{Bounds, Cuboid, Entries, Lists, Marks, Shape, Subset, spell_list};
use compile::Compiled;
pub(crate) use placements::Placement;
pub(crate) use walk::{ListScratch, ListSink};

/// The greatest entry and the greatest length of a table by default.
const DEFAULT_ENDS: (u64, u64) = (3, 3);

/// The most lists that are tried against a domain.
const MOST_TRIED: u64 = 1 << 32;

/// A rule file of lists, whose parameters have values or else are open.
#[derive(Debug)]
pub(crate) struct ListRules {
    source: Source,
    pub(crate) memory: u64,
    /// As [`RuleFile`](super::RuleFile) has them.
    pub(crate) text: Vec<String>,
    pub(crate) declared: Declared,
    /// With open ones, the rules serve only for proofs.
    pub(crate) parameters: Parameters,
    /// The variables by which the lines know the open parameters.
    pub(crate) open: Vec<String>,
    /// The names of the numbers beside the list.
    pub(crate) numbers: Vec<String>,
    pub(crate) is_ordered: bool,
    /// The lines, with their functions and named sets written out.
    pub(crate) lines: Vec<Line>,
    /// Every position has such entries.
    pub(crate) entries: Entries,
    /// The lines of the domain that say more than that.
    domain: Vec<Compiled>,
    moves: Vec<Compiled>,
    /// The same for each short length, once that has been needed.
    placed: [OnceLock<placed::Moves>; placed::LONGEST + 1],
    /// Whether an option can be a sum of two or more positions.
    pub(crate) splits: bool,
    /// Whether a list is the sum of its entries, because every move replaces one entry and reads no
    /// other.
    pub(crate) adds_entries: bool,
}

/// The positions of a `sum`.
pub(crate) fn parts_of(mut sum: &[i64]) -> impl Iterator<Item = &[i64]> {
    std::iter::from_fn(move || {
        let (&size, rest) = sum.split_first()?;
        let (part, later) = rest.split_at(size as usize);
        sum = later;
        Some(part)
    })
}

/// The sum of these positions.
pub(crate) fn sum_of<'a>(parts: impl IntoIterator<Item = &'a [i64]>) -> Vec<i64> {
    parts.into_iter().flat_map(|part| chain([part.len() as i64], part.iter().copied())).collect()
}

impl ListRules {
    pub(crate) fn name(&self) -> &str {
        self.source.name()
    }

    /// The game in which the open parameters have these `values`.
    pub(crate) fn member(&self, values: &[i64]) -> Result<Self> {
        let text = RuleText { memory: self.memory, ..RuleText::parse(self.source.clone())? };
        text.list_rules(&Parameters::all_bound(&self.parameters.bindings(values)))
    }

    /// Whether these numbers and then these entries, in any order that is allowed, are a position.
    pub(crate) fn has(&self, position: &[i64]) -> Result<bool> {
        let is_natural = position.len() >= self.numbers.len() && position.iter().all(|&it| it >= 0);
        Ok(is_natural
            && self.in_domain(&self.sorted(position.to_vec()), &mut ListScratch::default())?)
    }

    /// `position`, with its entries ascending if their order does not matter.
    pub(crate) fn sorted(&self, mut position: Vec<i64>) -> Vec<i64> {
        if !self.is_ordered {
            position[self.numbers.len()..].sort_unstable();
        }
        position
    }

    /// A position as `solve` takes it.
    pub(crate) fn spell(&self, position: &[i64]) -> String {
        match position.split_at(self.numbers.len()) {
            ([], list) => spell_list(list),
            (numbers, list) => format!("{},[{}]", commas(numbers), commas(list)),
        }
    }

    /// A position for a message, which shows only the start of a long list.
    pub(crate) fn in_words(&self, position: &[i64]) -> String {
        const SHOWN: usize = 24;
        let (numbers, list) = position.split_at(self.numbers.len());
        let numbers = self.numbers.iter().zip(numbers).map(|(name, at)| format!("{name}={at}"));
        let more = if list.len() > SHOWN { ",…" } else { "" };
        let list = format!("{WHOLE_LIST}={}{more}", spell_list(&list[..list.len().min(SHOWN)]));
        numbers.chain([list]).join(", ")
    }

    /// Whether [`Self::entries`] is all that the domain says.
    pub(crate) fn has_plain_domain(&self) -> bool {
        self.domain.is_empty()
    }

    /// The lists that a table within `bounds` is filled on. They have numbers and entries from the
    /// least on, and not all need be positions.
    pub(crate) fn region(&self, bounds: &Bounds) -> Result<Lists> {
        let columns = [&self.numbers[..], &[WHOLE_LIST.to_owned()]].concat();
        let mut axes: Vec<_> = bounds
            .clone()
            .with_length(None)
            .axes(&columns, DEFAULT_ENDS.0)?
            .iter()
            .map(|it| it.extended_to_zero())
            .collect();
        let greatest = axes.pop().expect("a column for the list").last().min(self.entries.greatest);
        let numbers = Cuboid::within_limit(self.numbers.clone(), axes)?;
        let length = bounds.length().unwrap_or(DEFAULT_ENDS.1);
        Lists::new(numbers, WHOLE_LIST, Entries { greatest, ..self.entries }, length)
    }

    /// The positions within `bounds`, as a part of their [region](Self::region).
    pub(crate) fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let (region, count) = (self.region(bounds)?, self.numbers.len());
        if self.has_plain_domain() && (0..=count).all(|column| bounds.start(column) == 0) {
            return Ok(Arc::new(region));
        }
        if region.len() > MOST_TRIED {
            return Err(Error::limit(format_args!(
                "the domain would be tried on {} lists, and the limit is 2^32; lower --to or --length",
                region.len()
            )));
        }
        let word = |scratch: &mut ListScratch, index: u64| {
            let mut word = 0;
            region.for_each_in(
                64 * index..region.len().min(64 * index + 64),
                |rank, position| {
                    let is_late =
                        |(at, &it): (usize, &i64)| it as u64 >= bounds.start(at.min(count));
                    let is_shown = position.iter().enumerate().all(is_late)
                        && self.in_domain(position, scratch)?;
                    word |= u64::from(is_shown) << (rank % 64);
                    Ok(())
                },
            )?;
            Ok(word)
        };
        let words =
            (0..region.len().div_ceil(64)).into_par_iter().map_init(ListScratch::default, word);
        let words = words.collect::<Vec<Result<u64>>>().into_iter().collect::<Result<_>>()?;
        Ok(Subset::of(Arc::new(region), Marks::new(words)))
    }
}
