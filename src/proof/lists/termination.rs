//! Why play on lists ends: some quantities of which every move lowers one and keeps those before
//! it.
//!
//! A move is compared by the entries that it names and those that it writes. The runs that it keeps
//! are the same on both sides, and a run that it writes twice defeats every comparison of lists.

use itertools::{Either, Itertools, chain};

use super::context::{Context, terms};
use super::moves::{Board, Left, Move};
use super::rules::Piece;
use crate::automata::{Formula, Track};
use crate::expr::Comparison;
use crate::proof::sentence::{Decided, Term, Unproved};

/// Each is well-founded.
#[derive(Clone, Copy, Debug)]
pub(super) enum Measure {
    /// The entries in descending order, compared in dictionary order.
    Multiset,
    /// The length, and then the entries in dictionary order from the left, or else from the right.
    Dictionary {
        from_left: bool,
    },
    Length,
    /// The sum of the entries, perhaps with the numbers beside them.
    Sum {
        with_numbers: bool,
    },
    Number(usize),
}

/// Where an option is sure to be lower, and where it is sure to be no higher.
struct Change {
    falls: Formula,
    never_rises: Formula,
}

impl Change {
    fn unknown() -> Self {
        Self { falls: Formula::constant(false), never_rises: Formula::constant(false) }
    }

    fn of_sums(new: &[Track], old: &[Track]) -> Self {
        let terms = || chain(new.iter().map(|&it| (it, 1)), old.iter().map(|&it| (it, -1)));
        Self {
            falls: Formula::linear(terms(), -1, false),
            never_rises: Formula::linear(terms(), 0, false),
        }
    }
}

impl Measure {
    fn change(
        self,
        rule: &Move,
        part: &Left,
        board: &Board,
        context: &mut Context,
    ) -> Decided<Change> {
        let old: Vec<_> =
            rule.slots.iter().zip(&rule.runs).filter(|it| !it.1).map(|it| it.0[0]).collect();
        let (kept, new): (Vec<usize>, Vec<Track>) =
            part.pieces.iter().partition_map(|piece| match *piece {
                Piece::Run(slot) => Either::Left(slot),
                Piece::Entry(track) => Either::Right(track),
            });
        // A summary tells that a run is not empty only if it counts lengths at all.
        let dropped = (0..rule.runs.len()).filter(|slot| rule.runs[*slot] && !kept.contains(slot));
        let dropped = dropped.filter(|_| board.summaries.summary.threshold > 0);
        let drops = Formula::any(dropped.map(|slot| !Formula::is(rule.slots[slot][0], 0)));
        let is_no_longer = Formula::constant(new.len() <= old.len());
        let is_shorter = Formula::constant(new.len() < old.len()).or(&is_no_longer.and(&drops));
        Ok(match self {
            Self::Number(index) => {
                Change::of_sums(&part.numbers[index..=index], &rule.numbers[index..=index])
            }
            _ if !kept.iter().all_unique() => Change::unknown(),
            Self::Length => Change { falls: is_shorter, never_rises: is_no_longer },
            Self::Sum { with_numbers: false } => Change::of_sums(&new, &old),
            Self::Sum { with_numbers: true } => Change::of_sums(
                &[new, part.numbers.clone()].concat(),
                &[old, rule.numbers.clone()].concat(),
            ),
            Self::Multiset => {
                let Change { falls, never_rises } =
                    of_multisets(&terms(&new), &terms(&old), context)?;
                Change { falls: falls.or(&never_rises.and(&drops)), never_rises }
            }
            Self::Dictionary { from_left } => {
                let is_in_place = |(slot, piece): (usize, &Piece<Track>)| match *piece {
                    Piece::Run(own) => own == slot,
                    Piece::Entry(_) => !rule.runs[slot],
                };
                if part.pieces.len() != rule.runs.len()
                    || !part.pieces.iter().enumerate().all(is_in_place)
                {
                    return Ok(Change { falls: is_shorter.clone(), never_rises: is_shorter });
                }
                let mut pairs: Vec<_> = new.into_iter().zip(old).collect();
                if from_left {
                    pairs.reverse();
                }
                let same = Change {
                    falls: Formula::constant(false),
                    never_rises: Formula::constant(true),
                };
                pairs.into_iter().fold(same, |later, (new, old)| {
                    let own = Change::of_sums(&[new], &[old]);
                    let unless_later = |later: Formula| own.falls.or(&own.never_rises.and(&later));
                    Change {
                        falls: unless_later(later.falls),
                        never_rises: unless_later(later.never_rises),
                    }
                })
            }
        })
    }

    pub(super) fn in_words(self, numbers: &[String]) -> String {
        match self {
            Self::Multiset => "the multiset of entries".to_owned(),
            Self::Dictionary { from_left } => {
                format!(
                    "the list, by length and then in dictionary order from the {}",
                    if from_left { "left" } else { "right" }
                )
            }
            Self::Length => "the length".to_owned(),
            Self::Sum { with_numbers: false } => "the sum of the entries".to_owned(),
            Self::Sum { with_numbers: true } => "the sum of all numbers and entries".to_owned(),
            Self::Number(index) => numbers[index].clone(),
        }
    }
}

/// One multiset is below another if, at the greatest value from which on they differ in how many
/// entries they have, it has fewer.
fn of_multisets(new: &[Term], old: &[Term], context: &mut Context) -> Decided<Change> {
    let arithmetic = &mut context.arithmetic;
    let mut surplus = |least: &Term| {
        let mut signed = chain(new.iter().map(|it| (it, 1)), old.iter().map(|it| (it, -1)));
        signed.try_fold(Term::constant(0), |surplus, (entry, sign)| {
            let counts = arithmetic.compare(entry, Comparison::AtLeast, least)?;
            arithmetic.plus(&surplus, sign, &Term::truth(&counts))
        })
    };
    let [at_new, at_old] =
        [new, old].map(|side| side.iter().map(&mut surplus).collect::<Decided<Vec<_>>>());
    let fits = at_new?
        .iter()
        .map(|it| arithmetic.compare(it, Comparison::AtMost, &Term::constant(0)))
        .collect::<Decided<Vec<_>>>()?;
    let mut falls = Vec::new();
    for (least, surplus) in old.iter().zip(at_old?) {
        let mut conditions = vec![arithmetic.is_negative(&surplus)?];
        for (entry, fits) in new.iter().zip(&fits) {
            conditions.push(arithmetic.compare(entry, Comparison::AtMost, least)?.or(fits));
        }
        falls.push(Formula::all(conditions));
    }
    let falls = Formula::any(falls);
    Ok(Change { never_rises: falls.or(&Formula::all(fits)), falls })
}

/// The measures by which play ends, in dictionary order.
pub(super) fn descent(
    board: &Board,
    is_ordered: bool,
    context: &mut Context,
) -> Decided<Vec<Measure>> {
    let mut open = Vec::new();
    for rule in &board.moves {
        for way in &rule.ways {
            open.extend(
                way.parts.iter().map(|part| (rule, part, way.guard.and(&rule.is_position))),
            );
        }
    }
    let orders = [true, false]
        .map(|from_left| Measure::Dictionary { from_left })
        .into_iter()
        .filter(|_| is_ordered);
    let sums = [false, true].map(|with_numbers| Measure::Sum { with_numbers });
    let numbers = (0..board.here.numbers.len()).map(Measure::Number);
    let (mut unused, mut descent) = (
        chain!([Measure::Multiset], orders, [Measure::Length], sums, numbers).collect_vec(),
        Vec::new(),
    );
    let any = |moves: &mut dyn Iterator<Item = Formula>, context: &Context| {
        Formula::any(moves.map(|it| it.only(&context.parameters)))
    };
    'next: while !context.excludes(
        "Every move lowers one of those quantities.",
        &any(&mut open.iter().map(|it| it.2.clone()), context),
    )? {
        for (index, &measure) in unused.iter().enumerate() {
            let changes = open
                .iter()
                .map(|(rule, part, _)| measure.change(rule, part, board, context))
                .collect::<Decided<Vec<_>>>()?;
            let falls = any(
                &mut open.iter().zip(&changes).map(|(it, change)| change.falls.and(&it.2)),
                context,
            );
            let rises = any(
                &mut open
                    .iter()
                    .zip(&changes)
                    .map(|(it, change)| (!&change.never_rises).and(&it.2)),
                context,
            );
            let meaning = "No move raises the next quantity by which play ends, unless it lowers an earlier one.";
            if context.is_possible(&falls)? && context.excludes(meaning, &rises)? {
                open.iter_mut()
                    .zip(changes)
                    .for_each(|(it, change)| it.2 = (!change.falls).and(&it.2));
                descent.push(unused.remove(index));
                continue 'next;
            }
        }
        return Err(Unproved::NoEnd);
    }
    Ok(descent)
}
