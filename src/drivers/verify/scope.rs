//! What a verdict covers. A scope names no value that was not checked.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Verdict;
use crate::expr::{Binding, Scope};
use crate::game::{Family, Game, Member};
use crate::table::{Bounds, Shape};

type ByName<T> = Vec<(String, T)>;

/// A list of more stretches of numbers than this is given as `--for` wrote it.
const LISTED_STRETCHES: usize = 12;

/// Follows a scope that has gaps where the claim asked for a position that was not there.
pub(super) const LESS_SKIPPED: &str = ", less the skipped positions";

/// The values of one variable that a [`Verdict`] covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Every value.
    All,
    /// Every value from this one on.
    From(i64),
    /// Every value from this one on, less the positions at which the claim asks for one that does
    /// not exist.
    Unskipped(i64),
    /// Every value from one that depends on another name, as in `b=a+1..`, which
    /// [`Verdict::listing`] gives.
    Onward,
    /// Values from the first to the last, both included.
    Range(i64, i64),
    /// Some values that make no one range: sets, boards, numbers with gaps between them, or numbers
    /// that depend on another name. [`Verdict::listing`] may say which.
    Listed,
}

/// What the members of a family that were checked so far have in common.
pub(super) struct Coverage<'a> {
    family: &'a Family,
    /// The numbers that each of the family's names has taken. Empty for a name of sets.
    numbers: Vec<BTreeSet<i64>>,
    coordinates: Vec<Coordinate>,
    /// What the tables of all members cover of a list, if that is the same.
    listings: Option<ByName<String>>,
    /// Whether every member's table holds all its positions within the widest of the ranges.
    has_every_position: bool,
    /// Whether a proof covers every value of the ranges that have no end.
    has_every_member: bool,
}

struct Coordinate {
    name: String,
    /// The least extent that includes the extent of each member.
    widest: Extent,
    /// The least of the last values of the members' ranges.
    shared_last: i64,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(family: &'a Family) -> Self {
        let numbers = family.names().map(|_| BTreeSet::new()).collect();
        let (has_every_position, has_every_member) = (true, false);
        Self {
            family,
            numbers,
            coordinates: Vec::new(),
            listings: None,
            has_every_position,
            has_every_member,
        }
    }

    /// Takes the `proofs` for all members in the place of the tables of the first.
    pub(super) fn extend_to_all<'b>(&mut self, proofs: impl Iterator<Item = &'b Verdict>) {
        (self.coordinates, self.has_every_member) = (Vec::new(), true);
        proofs.for_each(|proof| self.add_coordinates(&proof.scope));
    }

    /// Adds a `member`, whose coordinates were covered so far, with a table within `bounds`.
    pub(super) fn add(
        &mut self,
        member: &Member,
        Verdict { scope: coordinates, listings, .. }: &Verdict,
        bounds: &Bounds,
    ) {
        let same = self.listings.get_or_insert_with(|| listings.clone());
        same.retain(|listing| listings.contains(listing));
        for (numbers, (_, value)) in self.numbers.iter_mut().zip(&member.bindings) {
            if let Binding::Number(number) = value {
                numbers.insert(*number);
            }
        }
        self.add_coordinates(coordinates);
        // A given end is the same for every member, and a default end need not be.
        if self.has_every_position && bounds.end().is_none() {
            let largest = coordinates.iter().filter_map(|it| it.1.last()).max();
            self.has_every_position = largest.is_none_or(|it| ends_at(&member.game, bounds, it));
        }
    }

    fn add_coordinates(&mut self, coordinates: &[(String, Extent)]) {
        for &(ref name, extent) in coordinates {
            let last = extent.last().unwrap_or(i64::MAX);
            match self.coordinates.iter_mut().find(|known| known.name == *name) {
                Some(known) => {
                    known.widest = known.widest.joined(extent);
                    known.shared_last = known.shared_last.min(last);
                }
                None => {
                    let name = name.clone();
                    self.coordinates.push(Coordinate { name, widest: extent, shared_last: last });
                }
            }
        }
    }

    /// The extent of each name and coordinate, and the values of the names that are listed.
    pub(super) fn finish(self) -> (ByName<Extent>, ByName<String>) {
        let (mut scope, mut listings) = (Vec::new(), Vec::new());
        for (index, name) in self.family.names().enumerate() {
            let (extent, listing) = self.of_name(index);
            scope.push((name.to_owned(), extent));
            listings.extend(listing.map(|listing| (name.to_owned(), listing)));
        }
        if self.family.has_free_digits() {
            scope.push(("game".to_owned(), Extent::Listed));
        }
        for Coordinate { name, widest, shared_last } in self.coordinates {
            let extent = match widest {
                Extent::Range(first, _) if !self.has_every_position => {
                    Extent::Range(first, shared_last)
                }
                _ => widest,
            };
            if let Extent::Unskipped(first) = extent {
                listings.push((name.clone(), format!("{first}..{LESS_SKIPPED}")));
            }
            let own = self
                .listings
                .iter()
                .flatten()
                .filter(|it| it.0 == name && extent == Extent::Listed);
            listings.extend(own.cloned());
            scope.push((name, extent));
        }
        (scope, listings)
    }

    fn of_name(&self, index: usize) -> (Extent, Option<String>) {
        let (first, written) = (self.family.open_from(index), self.family.written_values(index));
        if self.has_every_member {
            let first = first.map(|first| Scope::default().constant(first));
            return match (first, self.family.constant_range(index)) {
                (Some(Some(first)), _) => (Extent::From(first), None),
                (Some(None), _) => (Extent::Onward, Some(written.to_owned())),
                (None, Some((first, last))) => (Extent::Range(first, last), None),
                (None, None) => (Extent::Listed, Some(written.to_owned())),
            };
        }
        let mut stretches: Vec<(i64, i64)> = Vec::new();
        for &number in &self.numbers[index] {
            match stretches.last_mut() {
                Some((_, last)) if *last + 1 == number => *last = number,
                _ => stretches.push((number, number)),
            }
        }
        let varies = |outer: usize| self.numbers[outer].len() != 1;
        let is_dependent =
            (0..index).any(|outer| varies(outer) && self.family.range_uses(index, outer));
        let listing = match stretches[..] {
            [(first, last)] if !is_dependent => return (Extent::Range(first, last), None),
            [_, ..] if !is_dependent && stretches.len() <= LISTED_STRETCHES => {
                let stretch = |&(first, last): &(i64, i64)| match first == last {
                    true => first.to_string(),
                    false => format!("{first}..{last}"),
                };
                format!("{{{}}}", stretches.iter().map(stretch).collect::<Vec<_>>().join(", "))
            }
            _ if first.is_some() => format!("the first {} of {written}", self.family.sampled()),
            _ => written.to_owned(),
        };
        (Extent::Listed, Some(listing))
    }
}

/// Whether `game` is a board with no coordinate beyond `largest`, which a longer table would show.
fn ends_at(game: &Game, bounds: &Bounds, largest: i64) -> bool {
    let positions = |last: i64| {
        let shape = game.rules.shape(&bounds.clone().with_to([u64::try_from(last).ok()?]));
        Some(shape.ok()?.len())
    };
    positions(largest).is_some_and(|len| positions(largest.saturating_add(1)) == Some(len))
}

impl Extent {
    fn last(self) -> Option<i64> {
        if let Self::Range(_, last) = self { Some(last) } else { None }
    }

    /// The extent for two members of a family. It is bounded if either is.
    fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Range(a, b), Self::Range(c, d)) => Self::Range(a.min(c), b.max(d)),
            (_, Self::Listed) => Self::Listed,
            (Self::All | Self::From(_), narrower)
            | (Self::Unskipped(_), narrower @ Self::Range(..))
            | (narrower, _) => narrower,
        }
    }
}

/// What a table covers of each coordinate.
pub(super) fn extents(shape: &dyn Shape) -> Vec<Extent> {
    const SHARE: u64 = 1 << 16;
    let dimension = shape.columns().len();
    let empty = || vec![(i64::MAX, i64::MIN); dimension];
    let scan = |share: u64| {
        let (mut ranges, mut position) = (empty(), vec![0; dimension]);
        shape.unrank(share * SHARE, &mut position);
        for rank in share * SHARE..shape.len().min((share + 1) * SHARE) {
            if rank > share * SHARE {
                shape.step(rank, true, &mut position);
            }
            for (range, &coordinate) in ranges.iter_mut().zip(&position) {
                *range = (range.0.min(coordinate), range.1.max(coordinate));
            }
        }
        ranges
    };
    let join = |a: Vec<(i64, i64)>, b| {
        a.into_iter().zip::<Vec<(i64, i64)>>(b).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).collect()
    };
    let ranges: Vec<_> = match shape.axes() {
        Some(axes) => axes.iter().map(|axis| (axis.first, axis.last())).collect(),
        None => (0..shape.len().div_ceil(SHARE)).into_par_iter().map(scan).reduce(empty, join),
    };
    let extent =
        |(column, (first, last)): (usize, (i64, i64))| match shape.columns()[column].as_str() {
            _ if first > last => Extent::Listed,
            _ if shape.label(column, first).is_none() => Extent::Range(first, last),
            "kind" => Extent::All,
            _ => Extent::Listed,
        };
    ranges.into_iter().enumerate().map(extent).collect()
}

/// The name of the list, and which lists a table of this `shape` within `bounds` covers, if it has
/// any.
pub(super) fn of_lists(shape: &dyn Shape, bounds: &Bounds) -> Option<(String, String)> {
    let (lists, last) = (shape.lists()?, shape.columns().len() - 1);
    let (longest, least, greatest) = (lists.longest(), bounds.start(last), lists.entries.greatest);
    Some((
        shape.columns()[last].clone(),
        format!("the lists of up to {longest} entries from {least} to {greatest}"),
    ))
}
