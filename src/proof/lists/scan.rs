//! The scan, which shows that every list of some sort has a move of some sort.
//!
//! Which entries have that move depends on the whole list. So read the list from left to right, and
//! go on only while the entries just read do not have it. A state is the summaries of what lies to
//! the left and to the right, the last few entries, and what never changes. If no such reading
//! reaches the end, every list has the move.
//!
//! Only moves whose entries stand in a row are looked at, and a state forgets what they do not
//! read. Both let more readings through, so they may lose a proof but never make a wrong one.

use itertools::{Itertools, chain};

use super::closure::{Levels, Step};
use super::context::{Context, Function, terms};
use super::moves::{Board, Move};
use super::states::{Backwards, Scanned, State};
use super::summaries::Fields;
use super::summary::RIGHT;
use crate::automata::{Formula, Track};
use crate::proof::sentence::{Decided, Term};

/// Moves that name more entries are left out.
const WIDEST: usize = 4;

/// The same in a list whose order does not matter, where each order of those entries is a move of
/// its own.
const WIDEST_UNORDERED: usize = 3;

/// What a scan looks for.
pub(super) struct Scan<'a> {
    pub(super) board: &'a Board,
    pub(super) is_ordered: bool,
    /// True of the numbers, the summary and the value of each list that is to have a move.
    pub(super) start: Function,
    /// For each line, true of its tracks where it has a move that suits the value.
    pub(super) offers: &'a [Function],
    /// If a list without any move is excused: for each line, true of its tracks where it has a
    /// move.
    pub(super) moves: Option<&'a [Function]>,
    pub(super) meaning: &'a str,
    /// Whether to pass over the entries that have the summary of the empty list, such as the zeros
    /// in a xor. Only lines with a run on both sides of each entry are looked at then, since their
    /// runs can hold those.
    pub(super) skips: bool,
}

/// What is known of a list once a reading has come to some place.
struct Place<'a> {
    /// `None` if there is plainly nothing.
    left: Option<&'a Fields>,
    entries: &'a [Track],
    right: Option<&'a Fields>,
}

/// The formulas for reading one `entry` that does not have the move.
struct Reading {
    entry: Track,
    /// Whether more entries follow, or none.
    goes_on: Formula,
    ends: Formula,
    /// For each field, that the new left side has the entry, and that the old right side had it.
    on_left: Vec<Formula>,
    on_right: Vec<Formula>,
    /// For each field, that the old right side had only the entry.
    at_end: Vec<Formula>,
}

impl Reading {
    /// The step from the state `from`, and the formula that the entry ends the list instead. Both
    /// forget all but the `needed` fields on the left and on the right.
    fn step(&self, [left, right]: &[Vec<usize>; 2], from: &State) -> (Step, Formula) {
        let kept = |formulas: &[Formula], fields: &[usize]| {
            Formula::all(fields.iter().filter_map(|&it| formulas.get(it).cloned()))
        };
        let formula = Formula::all([
            kept(&self.on_right, right),
            self.goes_on.clone(),
            kept(&self.on_left, left),
        ]);
        (
            Step { old: from.tracks(), entry: self.entry, formula },
            kept(&self.at_end, right).and(&self.ends),
        )
    }
}

fn width(rule: &Move) -> usize {
    rule.runs.iter().filter(|&&is_run| !is_run).count()
}

/// Whether `rule` has a run on both sides of each entry.
fn is_spaced(rule: &Move) -> bool {
    rule.runs.len() % 2 == 1
        && rule.runs.iter().enumerate().all(|(slot, &is_run)| is_run == (slot % 2 == 0))
}

impl Scan<'_> {
    /// Scans all entries, and failing that lets the entries of a move lie apart.
    pub(super) fn run(self, context: &mut Context) -> Decided<Scanned> {
        let recorded = context.sentences.len();
        let scanned = self.once(context)?;
        let may_skip = self.moves.is_none()
            && self.board.moves.iter().any(|it| is_spaced(it) && width(it) > 1);
        if matches!(scanned, Scanned::Closed(_)) || !may_skip {
            return Ok(scanned);
        }
        context.sentences.truncate(recorded);
        Ok(match (Self { skips: true, ..self }).once(context)? {
            Scanned::Passed(_) => scanned,
            closed => closed,
        })
    }

    fn is_scanned(&self, rule: &Move) -> bool {
        width(rule) <= if self.is_ordered { WIDEST } else { WIDEST_UNORDERED }
            && (!self.skips || is_spaced(rule))
    }

    /// Whether the scan sees every move of `rule`.
    fn sees_all(&self, rule: &Move) -> bool {
        let inner = rule.runs.get(1..rule.runs.len().saturating_sub(1)).unwrap_or_default();
        self.is_scanned(rule)
            && if self.is_ordered {
                !inner.contains(&true)
            } else {
                width(rule) <= 1 || width(rule) == rule.runs.len()
            }
    }

    /// The contents of the slots of `rule`, for each way in which it fits with its entries last in
    /// `place`.
    fn fits(&self, rule: &Move, place: &Place, context: &mut Context) -> Decided<Vec<Vec<Term>>> {
        let summaries = &self.board.summaries;
        let Some(earlier) =
            place.entries.len().checked_sub(width(rule)).filter(|_| self.is_scanned(rule))
        else {
            return Ok(Vec::new());
        };
        let (earlier, window) = place.entries.split_at(earlier);
        let last = rule.runs.len().wrapping_sub(1);
        let (takes_left, takes_right) = match self.is_ordered {
            true => (
                rule.runs.first().and_then(|&it| it.then_some(0)),
                rule.runs.last().and_then(|&it| it.then_some(last)),
            ),
            false => [rule.runs.iter().position(|&is_run| is_run); 2].into(),
        };
        let has_left = place.left.is_some() || !earlier.is_empty();
        // A pattern that is one run fits in one way only, which is seen at the start.
        if has_left && (takes_left.is_none() || rule.runs == [true])
            || place.right.is_some() && takes_right.is_none()
        {
            return Ok(Vec::new());
        }
        let earlier = earlier
            .iter()
            .map(|&it| summaries.of_entry(it, context))
            .collect::<Decided<Vec<_>>>()?;
        let mut runs = Vec::new();
        for slot in rule.runs.iter().positions(|&is_run| is_run) {
            let left = chain(place.left, &earlier).filter(|_| takes_left == Some(slot));
            runs.push(
                summaries
                    .joined(
                        chain(left, place.right.filter(|_| takes_right == Some(slot))),
                        context,
                    )?
                    .terms,
            );
        }
        let filled = |window: Vec<Term>| {
            let (mut runs, mut window) =
                (runs.iter().cloned(), window.into_iter().map(|it| vec![it]));
            rule.runs
                .iter()
                .flat_map(|&is_run| if is_run { runs.next() } else { window.next() })
                .flatten()
                .collect()
        };
        let orders = terms(window).into_iter().permutations(window.len());
        Ok(orders.take(if self.is_ordered { 1 } else { usize::MAX }).map(filled).collect())
    }

    /// The formulas that no line offers its move at `place`, and the formula that some line may
    /// have a move there.
    fn at(
        &self,
        place: &Place,
        state: &State,
        context: &mut Context,
    ) -> Decided<(Formula, Formula)> {
        let fixed = terms(&[&[state.value], &state.numbers[..]].concat());
        let (mut lacks, mut moves) = (Vec::new(), Vec::new());
        for (index, rule) in self.board.moves.iter().enumerate() {
            let has_move = self.moves.map(|moves| &moves[index]);
            for slots in self.fits(rule, place, context)? {
                lacks.push(!context.holds(&self.offers[index], chain(&fixed, &slots))?);
                moves.extend(
                    has_move.map(|it| context.holds(it, chain(&fixed, &slots))).transpose()?,
                );
            }
            // Any entry may be the first that a move names which the scan cannot see.
            let is_too_short =
                place.left.is_none() && place.right.is_none() && place.entries.len() < width(rule);
            if let Some(has_move) = has_move.filter(|_| !self.sees_all(rule) && !is_too_short) {
                let own = terms(&[&context.arguments(1)?[..], &rule.tracks()].concat());
                let possible = rule.is_position.and(&context.holds(has_move, &own)?);
                let first =
                    rule.runs.iter().position(|&is_run| !is_run).map(|slot| rule.slots[slot][0]);
                let Some((first, &entry)) = first.zip(place.entries.last()) else {
                    moves.push(Formula::constant(first.is_none()));
                    continue;
                };
                let kept = [&context.parameters[..], &rule.numbers, &[first]].concat();
                let possible = context.function(
                    ("possible", "Some move names this entry first."),
                    own.len(),
                    &possible.only(&kept),
                );
                let slots = vec![Term::track(entry); own.len() - fixed.len()];
                moves.push(context.holds(&possible, chain(&fixed, &slots))?);
            }
        }
        Ok((Formula::all(lacks), Formula::any(moves)))
    }

    /// Says that `flag` is 1 where `condition` holds, and otherwise 0. It says nothing if no list
    /// is excused.
    fn flag(&self, flag: Track, condition: &Formula) -> Formula {
        match self.moves {
            Some(_) => {
                condition.and(&Formula::is(flag, 1)).or(&Formula::is(flag, 0).and(&!condition))
            }
            None => Formula::constant(true),
        }
    }

    /// Says that a list with no suitable move is a failure, given whether it `has_moved`.
    fn counts(&self, has_moved: Formula) -> Formula {
        if self.moves.is_some() { has_moved } else { Formula::constant(true) }
    }

    /// Reading one more entry when so many have been `read`. Beyond the `last` of a state, all
    /// numbers of entries are alike.
    fn reading(
        &self,
        read: usize,
        [old, new]: [&State; 2],
        context: &mut Context,
    ) -> Decided<Reading> {
        let (summaries, entry) = (&self.board.summaries, context.arithmetic.fresh());
        let entries = [&old.last[..read.min(old.last.len())], &[entry]].concat();
        let (left, right) =
            ((read > old.last.len()).then(|| summaries.on(&old.left)), summaries.on(&new.right));
        let single = summaries.of_entry(entry, context)?;
        // If the order does not matter, the entries may be read in ascending order, so that equal
        // ones meet.
        let in_order = match entries[..] {
            [.., earlier, entry] if !self.is_ordered => {
                Formula::linear([(earlier, 1), (entry, -1)], 0, false)
            }
            _ => Formula::constant(true),
        };
        let in_order = match self.skips {
            true => in_order.and(&!summaries.is_empty(&single, context)?),
            false => in_order,
        };
        let had_moved = Formula::is(old.has_moved, 1);
        let (lacks, moves) =
            self.at(&Place { left: left.as_ref(), entries: &entries, right: None }, old, context)?;
        let ends = Formula::all([
            single.is_met.clone(),
            in_order.clone(),
            lacks,
            self.counts(had_moved.or(&moves)),
        ]);

        let (lacks, moves) = self.at(
            &Place { left: left.as_ref(), entries: &entries, right: Some(&right) },
            old,
            context,
        )?;
        let rest = summaries.joined([&single, &right], context)?;
        let mut goes_on = vec![
            rest.is_met.clone(),
            in_order,
            lacks,
            self.flag(new.has_moved, &had_moved.or(&moves)),
        ];
        let (leaving, staying) = entries.split_at(entries.len().saturating_sub(new.last.len()));
        goes_on.extend(
            new.last
                .iter()
                .zip(staying)
                .map(|(&new, &old)| Formula::linear([(new, 1), (old, -1)], 0, true)),
        );
        let mut on_left = Vec::new();
        if let [leaving] = *leaving {
            let longer = summaries
                .joined(chain(&left, [&summaries.of_entry(leaving, context)?]), context)?;
            on_left = summaries.each_on(&longer, &new.left, context)?;
            // Where moves keep the length, a total that is for another number of entries after it
            // is never read.
            for (field, formula) in on_left
                .iter_mut()
                .enumerate()
                .filter(|_| self.board.moves.iter().all(Move::keeps_length))
            {
                let is_read = summaries.summary.is_read(field, RIGHT, new.last.len());
                *formula = formula.or(&!context.test(&is_read, &right.named(RIGHT))?.value);
            }
        }
        let [on_right, at_end] =
            [&rest, &single].map(|list| summaries.each_on(list, &old.right, context));
        Ok(Reading {
            entry,
            goes_on: Formula::all(goes_on),
            ends,
            on_left,
            on_right: on_right?,
            at_end: at_end?,
        })
    }

    fn once(&self, context: &mut Context) -> Decided<Scanned> {
        let (summaries, count) = (&self.board.summaries, self.board.here.numbers.len());
        let widest =
            self.board.moves.iter().filter(|it| self.is_scanned(it)).map(width).fold(1, usize::max);
        let mut tracks = context.arguments(count + 1 + widest + 2 * summaries.width())?.into_iter();
        let mut take = |count: usize| tracks.by_ref().take(count).collect::<Vec<_>>();
        let (value, numbers, has_moved, last) =
            (take(1)[0], take(count), take(1)[0], take(widest - 1));
        let (left, right) = tracks.tuples().unzip();
        let new = State { value, numbers, has_moved, left, last, right };
        let [left, right, last] =
            [summaries.width(), summaries.width(), widest - 1].map(|it| context.fresh(it));
        let old = State { has_moved: context.arithmetic.fresh(), left, last, right, ..new.clone() };
        let readings = (0..=widest)
            .map(|read| self.reading(read, [&old, &new], context))
            .collect::<Decided<Vec<_>>>()?;

        let (whole, position) =
            (summaries.on(&new.right), [&new.numbers[..], &new.right, &[value]].concat());
        let starts = context.holds(&self.start, &terms(&position))?;
        let (lacks, moves) =
            self.at(&Place { left: None, entries: &[], right: None }, &new, context)?;
        let is_empty = Formula::all([
            starts.clone(),
            summaries.is_on(&summaries.empty(), &new.right, context)?,
            lacks,
            self.counts(moves),
        ]);
        if !context
            .excludes(&format!("{} That is so for the empty list.", self.meaning), &is_empty)?
        {
            return Ok(Scanned::Passed(context.example(&is_empty, &new.numbers)));
        }
        let (lacks, moves) =
            self.at(&Place { left: None, entries: &[], right: Some(&whole) }, &new, context)?;
        let start = Formula::all([starts, lacks, self.flag(has_moved, &moves)]);

        let formulas = readings.iter().flat_map(|it| [&it.goes_on, &it.ends]).chain([&start]);
        let read: Vec<_> = formulas.flat_map(Formula::free).copied().collect();
        let usual = &readings[widest];
        let needed =
            [needed(&old.left, &read, &usual.on_left), needed(&new.right, &read, &usual.on_right)];
        let forgotten =
            (0..summaries.width()).filter(|it| !needed[1].contains(it)).map(|it| new.right[it]);
        let exists = self.board.existing.has(&new.right, context)?.exists(forgotten);
        let counters = |side: &[Track]| {
            Vec::from_iter(summaries.summary.counters().into_iter().map(|field| side[field]))
        };
        let meaning = format!("{} No scan reaches the end from these states.", self.meaning);
        let mut levels = Levels::new(
            ("scanned", "Some states of the scan."),
            new.tracks(),
            &start.and(&exists),
            context,
        );
        for read in 0.. {
            // The side that has been read is the one whose fields the sets must tie together, so it
            // should have few.
            if read == widest && needed[0].len() > needed[1].len() {
                let (step, ends) = self.reading(widest, [&new, &old], context)?.step(&needed, &old);
                let failing = Levels::new(
                    ("failing", "Some states from which a scan reaches the end."),
                    new.tracks(),
                    &ends,
                    context,
                );
                return Backwards { reached: levels, failing, step, ends, state: &new }.run(
                    &meaning,
                    &counters(&new.right),
                    context,
                );
            }
            let (step, ends) = readings[read.min(widest)].step(&needed, &old);
            let step = Step { formula: exists.and(&step.formula), ..step };
            let (ends, recorded) =
                (levels.has(&step.old, context)?.and(&ends), context.sentences.len());
            if !context.excludes(&meaning, &ends)? {
                return Ok(Scanned::Passed(traced(&levels, &step, &ends, count, context)));
            }
            if read < widest {
                levels.advance(&step, context)?;
            } else if levels.grow(&step, &counters(&new.left), context)? {
                // The next set includes this one.
                context.sentences.truncate(recorded);
            } else {
                return Ok(Scanned::Closed(read));
            }
        }
        unreachable!("the levels are limited")
    }
}

/// The fields of one side, which are on these `tracks`, that are `read`, and those from which their
/// `formulas` compute them.
fn needed(tracks: &[Track], read: &[Track], formulas: &[Formula]) -> Vec<usize> {
    let (mut read, mut needed) = (read.to_vec(), Vec::new());
    while let Some(field) =
        (0..tracks.len()).find(|it| !needed.contains(it) && read.contains(&tracks[*it]))
    {
        needed.push(field);
        read.extend(formulas[field].free());
    }
    needed
}

/// The parameters and the position of a reading that `ends` after the last of the `levels`.
fn traced(
    levels: &Levels,
    step: &Step,
    ends: &Formula,
    numbers: usize,
    context: &mut Context,
) -> Option<(Vec<i128>, Vec<i128>)> {
    let (parameters, mut state) =
        context.example(ends, &[&step.old[..], &[step.entry]].concat())?;
    let last = state.pop()?;
    let (start, entries) = levels.trace(&parameters, state, context)?;
    Some((parameters, [&start[1..=numbers], &entries, &[last]].concat()))
}
