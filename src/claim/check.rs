//! Checks a claim on every position of a table, on all threads.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::names::{Function, Statement, Variable, period_figure};
use super::witness::{Counterexample, Value, in_words};
use crate::error::{Error, Result};
use crate::expr::{BATCH, Column, Evaluator, Fault, Lookup, Program};
use crate::pattern::Periodicity;
use crate::settings::Settings;
use crate::table::{Marks, Table, load_coordinates};

/// Positions handed to a thread at a time.
const SHARE: u64 = 64 * BATCH as u64;

/// The most coordinates that a kind of position has, with its code.
const MOST_COORDINATES: usize = 1 + crate::rules::file::MOST_COORDINATES;

/// The values behind a claim's names.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub(crate) own: &'a Table,
    pub(crate) others: &'a [Table],
    /// The game's proved period, or one for each kind. Empty only if the claim needs none.
    pub(crate) periods: &'a [Periodicity],
}

/// The counts stop at the counterexample, which is the first in table order.
#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) checked: u64,
    pub(crate) skipped: u64,
    pub(crate) counterexample: Option<Counterexample>,
}

/// What a stretch of positions gave, up to the first at which the claim is not true.
#[derive(Default)]
struct Tally<'a> {
    checked: u64,
    skipped: u64,
    /// The rank at which the check stopped, with the fault if the claim could not be evaluated
    /// there.
    stop: Option<(u64, Option<(&'a Program, Fault)>)>,
}

impl Tally<'_> {
    fn then(self, later: Self) -> Self {
        if self.stop.is_some() {
            return self;
        }
        let (checked, skipped) = (self.checked + later.checked, self.skipped + later.skipped);
        Self { checked, skipped, stop: later.stop }
    }
}

impl Tables<'_> {
    pub(super) fn require_small_values(self) -> Result<()> {
        let too_large = |table: &Table| {
            table.values.width() == 64 && table.values.iter().any(|value| value > i64::MAX as u64)
        };
        if [self.own].into_iter().chain(self.others).any(too_large) {
            return Err(Error::limit("a claim cannot read nimbers of 2^63 or more; lower --to"));
        }
        Ok(())
    }
}

impl Statement {
    /// The ranks of the positions at which the claim is made and is true.
    pub(crate) fn select(&self, tables: Tables<'_>, settings: &Settings) -> Result<Marks> {
        tables.require_small_values()?;
        let (len, reader) = (tables.own.positions(), Reader { statement: self, tables });
        let mut words = vec![0; len.div_ceil(64) as usize];
        let done = AtomicU64::new(0);
        settings.progress.begin("positions", len);
        let mark = |worker: &mut Worker, (index, words): (usize, &mut [u64])| {
            let (start, lanes) = ((index * BATCH) as u64, &mut worker.lanes);
            let count = (len - start).min(BATCH as u64);
            lanes.load(&reader, start..start + count);
            let mut kept: Vec<_> = (0..count as usize).collect();
            for program in self.filter.iter().chain([&self.claim]) {
                let batch =
                    worker.evaluator.run(program, &lanes.columns(&reader), kept.len(), &reader);
                if let Some(fault) = batch.fault {
                    let rank = start + kept[batch.values.len()] as u64;
                    return reader.explain(rank, Some((program, fault))).map(drop);
                }
                let passes = |lane: &usize| {
                    batch.values[*lane] != 0 && batch.skipped.binary_search(lane).is_err()
                };
                let passed: Vec<_> = (0..kept.len()).filter(passes).collect();
                lanes.retain(&passed);
                kept = passed.into_iter().map(|lane| kept[lane]).collect();
            }
            kept.into_iter().for_each(|lane| words[lane / 64] |= 1 << (lane % 64));
            match start.is_multiple_of(SHARE) {
                true => settings.advance(done.fetch_add(SHARE, Relaxed)),
                false => settings.check_cancelled(),
            }
        };
        let batches = words.par_chunks_mut(BATCH / 64).enumerate();
        batches.map_init(Worker::default, mark).find_first(Result::is_err).transpose()?;
        Ok(Marks::new(words))
    }

    pub(crate) fn check(&self, tables: Tables<'_>, settings: &Settings) -> Result<Checked> {
        tables.require_small_values()?;
        let (len, reader) = (tables.own.positions(), Reader { statement: self, tables });
        let (earliest, done) = (AtomicU64::new(u64::MAX), AtomicU64::new(0));
        settings.progress.begin("positions", len);
        let share = |worker: &mut Worker, share: u64| {
            let (mut tally, end) = (Tally::default(), len.min((share + 1) * SHARE));
            if share > earliest.load(Relaxed) {
                return Ok(tally);
            }
            for start in (share * SHARE..end).step_by(BATCH) {
                tally = tally.then(worker.check(&reader, start..end.min(start + BATCH as u64)));
                if tally.stop.is_some() {
                    earliest.fetch_min(share, Relaxed);
                    break;
                }
            }
            settings.advance(len.min(done.fetch_add(SHARE, Relaxed) + SHARE)).map(|()| tally)
        };
        let shares = (0..len.div_ceil(SHARE)).into_par_iter().map_init(Worker::default, share);
        let tally = shares.try_reduce(Tally::default, |first, later| Ok(first.then(later)))?;
        let Tally { checked, skipped, stop } = tally;
        let Some((rank, fault)) = stop else {
            return Ok(Checked { checked, skipped, counterexample: None });
        };
        let found = reader.explain(rank, fault)?;
        let is_first = skipped == 0 || reader.skips_only_negatives(rank);
        Ok(Checked { checked, skipped, counterexample: Some(Counterexample { is_first, ..found }) })
    }
}

pub(super) struct Reader<'a> {
    pub(super) statement: &'a Statement,
    pub(super) tables: Tables<'a>,
}

impl Lookup for Reader<'_> {
    #[inline]
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        let read = |table: &Table, position: &[i64]| {
            Some(table.values.get(table.shape.rank(position)?) as i64)
        };
        match self.statement.functions[function] {
            Function::List => {
                let lists = self.tables.own.shape.lists()?;
                match arguments.get(1) {
                    None => Some(lists.length(arguments[0]) as i64),
                    Some(&place) => {
                        lists.list(arguments[0]).nth(usize::try_from(place).ok()?.checked_sub(1)?)
                    }
                }
            }
            Function::Own => read(self.tables.own, arguments),
            Function::Other(index) => read(&self.tables.others[index], arguments),
            Function::Kind(code) => {
                let mut position = [code; MOST_COORDINATES];
                position[1..=arguments.len()].copy_from_slice(arguments);
                read(self.tables.own, &position[..=arguments.len()])
            }
        }
    }
}

/// Notes whether a position outside the table was asked for that may be one of the game.
struct Watched<'a> {
    reader: &'a Reader<'a>,
    may_exist: Cell<bool>,
}

impl Lookup for Watched<'_> {
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        let value = self.reader.get(function, arguments);
        if value.is_none() && arguments.iter().all(|&it| it >= 0) {
            self.may_exist.set(true);
        }
        value
    }
}

impl Reader<'_> {
    /// Whether each position before the rank `end` that is skipped asks for a negative coordinate.
    /// The claim is not made there, whereas any other skipped position may be a counterexample.
    fn skips_only_negatives(&self, end: u64) -> bool {
        let watched = Watched { reader: self, may_exist: Cell::new(false) };
        let Worker { mut evaluator, mut lanes, .. } = Worker::default();
        (0..end).step_by(BATCH).all(|start| {
            let len = (end - start).min(BATCH as u64);
            lanes.load(self, start..start + len);
            self.statement.filter.iter().chain([&self.statement.claim]).all(|program| {
                let batch = evaluator.run(program, &lanes.columns(self), len as usize, &watched);
                batch.fault.is_none() && !watched.may_exist.get()
            })
        })
    }

    fn explain(&self, rank: u64, fault: Option<(&Program, Fault)>) -> Result<Counterexample> {
        let (table, mut lanes) = (self.tables.own, Lanes::default());
        lanes.load(self, rank..rank + 1);
        let mut position = vec![0; table.columns().len()];
        table.shape.unrank(rank, &mut position);
        let position = Value::of_position(&*table.shape, position.into_iter().map(i128::from));
        if let Some((program, fault)) = fault {
            return Err(program.error(fault, in_words(&position)));
        }
        let variables: Vec<_> = lanes.columns(self).iter().map(|column| column.get(0)).collect();
        let evaluate = |program: &Program| Some(program.evaluate(&variables, self).ok()??.into());
        let value = table.values.get(rank).into();
        Ok(self.statement.counterexample(position, value, true, &evaluate))
    }
}

/// The variables of a batch of positions.
#[derive(Default)]
pub(super) struct Lanes {
    values: Vec<u64>,
    coordinates: Vec<Vec<i64>>,
    /// The values of each variable, by its index in the scope. The list is empty for a coordinate
    /// and for a variable that is not read.
    derived: Vec<Vec<i64>>,
}

impl Lanes {
    pub(super) fn load(&mut self, reader: &Reader<'_>, ranks: Range<u64>) {
        let (statement, Tables { own, periods, .. }) = (reader.statement, reader.tables);
        self.values.resize((ranks.end - ranks.start) as usize, 0);
        own.values.unpack(ranks.start, &mut self.values);
        load_coordinates(&*own.shape, ranks, &mut self.coordinates);
        self.derived.resize(statement.variables.len(), Vec::new());
        for (lanes, variable) in self.derived.iter_mut().zip(&statement.variables) {
            lanes.clear();
            match *variable {
                None | Some(Variable::Parameter(_) | Variable::Coordinate(_)) => {}
                Some(Variable::Nimber) => {
                    lanes.extend(self.values.iter().map(|&value| value as i64))
                }
                Some(Variable::Loses) => {
                    lanes.extend(self.values.iter().map(|&value| i64::from(value == 0)))
                }
                Some(Variable::Period(figure)) => {
                    lanes.extend(self.coordinates[0].iter().map(|&code| {
                        period_figure(
                            periods[if statement.has_kinds { code as usize } else { 0 }],
                            figure,
                        )
                    }))
                }
            }
        }
    }

    pub(super) fn columns(&self, reader: &Reader<'_>) -> Vec<Column<'_>> {
        let column = |(index, variable): (usize, &Option<Variable>)| match *variable {
            None => Column::Same(0),
            Some(Variable::Coordinate(column)) => Column::Lanes(&self.coordinates[column]),
            Some(_) => Column::Lanes(&self.derived[index]),
        };
        reader.statement.variables.iter().enumerate().map(column).collect()
    }

    /// Keeps the lanes in `kept`, which ascend.
    fn retain(&mut self, kept: &[usize]) {
        for lanes in
            self.coordinates.iter_mut().chain(&mut self.derived).filter(|lanes| !lanes.is_empty())
        {
            kept.iter().enumerate().for_each(|(to, &from)| lanes[to] = lanes[from]);
            lanes.truncate(kept.len());
        }
    }
}

/// One thread's buffers.
#[derive(Default)]
struct Worker {
    evaluator: Evaluator,
    lanes: Lanes,
    /// The lanes that passed the filter.
    kept: Vec<usize>,
}

impl Worker {
    fn check<'a>(&mut self, reader: &Reader<'a>, ranks: Range<u64>) -> Tally<'a> {
        let (statement, start, len) =
            (reader.statement, ranks.start, (ranks.end - ranks.start) as usize);
        self.lanes.load(reader, ranks);
        let Some(filter) = &statement.filter else {
            return self.check_loaded(reader, len, start);
        };
        let batch = self.evaluator.run(filter, &self.lanes.columns(reader), len, reader);
        let passes =
            |lane: &usize| batch.values[*lane] != 0 && batch.skipped.binary_search(lane).is_err();
        self.kept.clear();
        self.kept.extend((0..batch.values.len()).filter(passes));
        let mut stop =
            batch.fault.map(|fault| (start + batch.values.len() as u64, Some((filter, fault))));
        let mut unfiltered = batch.skipped.to_vec();
        self.lanes.retain(&self.kept);
        let tally = self.check_loaded(reader, self.kept.len(), 0);
        if let Some((index, fault)) = tally.stop {
            let lane = self.kept[index as usize];
            unfiltered.retain(|&skipped| skipped < lane);
            stop = Some((start + lane as u64, fault));
        }
        Tally { checked: tally.checked, skipped: tally.skipped + unfiltered.len() as u64, stop }
    }

    /// The first of the `len` lanes has the rank `start`.
    fn check_loaded<'a>(&mut self, reader: &Reader<'a>, len: usize, start: u64) -> Tally<'a> {
        if len == 0 {
            return Tally::default();
        }
        let claim = &reader.statement.claim;
        let batch = self.evaluator.run(claim, &self.lanes.columns(reader), len, reader);
        let fails =
            |lane: &usize| batch.values[*lane] == 0 && batch.skipped.binary_search(lane).is_err();
        let failure =
            batch.values.contains(&0).then(|| (0..batch.values.len()).find(fails)).flatten();
        let end = failure.map_or(batch.values.len(), |lane| lane + 1);
        let skipped = batch.skipped.partition_point(|&lane| lane < end);
        let stop = match failure {
            Some(lane) => Some((start + lane as u64, None)),
            None => batch.fault.map(|fault| (start + end as u64, Some((claim, fault)))),
        };
        Tally { checked: (end - skipped) as u64, skipped: skipped as u64, stop }
    }
}
