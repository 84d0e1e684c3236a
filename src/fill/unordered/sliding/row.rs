//! One thread's share of the work: the rows of a block.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::store::Pending;
use super::{Engine, OffsetSlide, Parallels};
use crate::error::Result;
use crate::fill::unordered::worker::Worker;
use crate::nimber::Lengths;

/// The work between two reports, in positions and steps of loops.
const REPORT_EVERY: u64 = 1 << 18;

/// A long row is taken in pieces of this length, so that it reports its progress too.
const PIECE: i64 = 1 << 12;

/// An offset that leads from the row in hand into the region.
#[derive(Clone, Copy)]
struct Source {
    /// Its slide, among those that are not just a line.
    slide: usize,
    /// The first place of the row from which it does.
    from: i64,
    /// How much it lowers the rank in the box.
    back: i64,
}

pub(super) struct RowFiller<'j, 'a> {
    engine: &'j Engine<'j, 'a>,
    worker: Worker<'j, 'a>,
    /// What one more in each coordinate adds to the rank in the box, in the order of filling.
    strides: Vec<i64>,
    /// The position in hand, in the order of filling and in the table's.
    point: Vec<i64>,
    position: Vec<i64>,
    /// The rank of the first place of the row.
    row_rank: i64,
    sources: Vec<Source>,
    runs: Vec<Range<i64>>,
    /// For each direction, its line through the position, and how much the next place adds to that.
    lines: Vec<usize>,
    advances: Vec<usize>,
    /// The nimbers at the offsets of the slide without a direction, as bits.
    stepped: Vec<u64>,
    /// The same for lengths: their least key.
    least_stepped: u32,
    pending: Pending,
    /// Since the last report.
    work: u64,
    positions: u64,
}

impl<'j, 'a> RowFiller<'j, 'a> {
    pub(super) fn new(engine: &'j Engine<'j, 'a>) -> Self {
        let (axes, all) = (&engine.job.axes, &engine.plan.all);
        let stride = |&column: &usize| axes[column + 1..].iter().map(|it| it.len as i64).product();
        Self {
            engine,
            worker: Worker::new(engine.job),
            strides: engine.region.columns.iter().map(stride).collect(),
            point: vec![0; axes.len()],
            position: vec![0; axes.len()],
            row_rank: 0,
            sources: Vec::new(),
            runs: Vec::new(),
            lines: vec![0; all.len()],
            advances: all.iter().map(|parallels| parallels.along.is_none().into()).collect(),
            stepped: Vec::new(),
            least_stepped: Lengths::NO_OPTION,
            pending: Pending::default(),
            work: 0,
            positions: 0,
        }
    }

    /// Fills the positions whose coordinates, in the order of filling, lie in `block`.
    pub(super) fn fill_block(&mut self, block: &[Range<i64>]) -> Result<()> {
        let (places, outer) = block.split_last().expect("a coordinate");
        self.point.iter_mut().zip(outer).for_each(|(at, range)| *at = range.start);
        loop {
            self.fill_row(places.clone())?;
            let Some(at) = (0..outer.len()).rfind(|&at| self.point[at] + 1 < outer[at].end) else {
                return self.engine.store.iter().try_for_each(|store| self.pending.pack(store));
            };
            self.point[at] += 1;
            (at + 1..outer.len()).for_each(|later| self.point[later] = outer[later].start);
        }
    }

    fn fill_row(&mut self, places: Range<i64>) -> Result<()> {
        let Engine { job, region, plan, .. } = self.engine;
        let last = self.point.len() - 1;
        let outer = &self.point[..last];
        let end = places.end.min(region.row_len(outer));
        region.columns.iter().zip(outer).for_each(|(&column, &at)| self.position[column] = at);
        let rank = |vector: &[i64]| {
            let terms = vector.iter().zip(&self.strides);
            terms.fold(0i64, |sum, (&at, &stride)| sum.wrapping_add(at.wrapping_mul(stride)))
        };
        self.row_rank = rank(outer);
        self.sources.clear();
        for (slide, OffsetSlide { offsets, .. }) in plan.others.iter().enumerate() {
            let leading_in = offsets.iter().filter(|offset| region.has_row_before(outer, offset));
            self.sources.extend(leading_in.map(|it| Source {
                slide,
                from: it[last],
                back: rank(it),
            }));
        }
        let mut runs = std::mem::take(&mut self.runs);
        runs.clear();
        if plan.all.len() == plan.plain {
            let column = region.columns[last];
            job.rules.existing_along(&mut self.position, column, places.start..end, &mut runs)?;
        } else {
            // The lines of a slide with offsets gather nimbers where no position exists, too.
            runs.push(places.start..end);
        }
        for run in &runs {
            for start in run.clone().step_by(PIECE as usize) {
                self.fill_piece(start..run.end.min(start + PIECE))?;
            }
        }
        self.runs = runs;
        let existing = self.runs.iter().map(|run| (run.end - run.start).max(0)).sum::<i64>();
        self.charge(1, (places.end - places.start - existing) as u64)
    }

    #[inline]
    fn charge(&mut self, work: u64, positions: u64) -> Result<()> {
        self.work += work;
        self.positions += positions;
        if self.work < REPORT_EVERY {
            return Ok(());
        }
        self.work = 0;
        let passed = std::mem::take(&mut self.positions);
        self.engine.job.settings.advance(self.engine.done.fetch_add(passed, Relaxed) + passed)
    }

    fn fill_piece(&mut self, places: Range<i64>) -> Result<()> {
        let Engine { plan, rest, .. } = self.engine;
        let is_regular =
            plan.all.iter().all(|parallels| parallels.along.is_none_or(|step| step == 1));
        let len = (places.end - places.start) as u64;
        self.find_lines(places.start);
        if is_regular && rest.is_none() && plan.others.is_empty() {
            self.fill_plain(places)?;
        } else {
            self.fill_any(places, is_regular)?;
        }
        if let Some(store) = self.engine.store.as_ref().filter(|_| self.pending.is_full()) {
            self.pending.pack(store)?;
        }
        self.charge(len, len)
    }

    fn find_lines(&mut self, place: i64) {
        *self.point.last_mut().expect("a coordinate") = place;
        let through = |it: &Parallels| it.first + it.numbers.through(&self.point) as usize;
        let all = self.engine.plan.all.iter();
        self.lines.iter_mut().zip(all).for_each(|(line, parallels)| *line = through(parallels));
    }

    /// Where the moves are plain lines and nothing else, and all the `places` exist.
    fn fill_plain(&mut self, places: Range<i64>) -> Result<()> {
        let Self { engine, lines, advances, pending, .. } = self;
        let stride = self.strides[self.strides.len() - 1];
        let (mut rank, mut slot) = (self.row_rank + places.start * stride, None);
        engine.sets.settle_along(
            (lines, advances),
            (places.end - places.start) as usize,
            #[inline(always)]
            |value| {
                let here =
                    slot.or_else(|| engine.job.memo.slot_at(rank as u64)).expect("it exists");
                engine.keep(pending, here, value);
                // Neighbours in the table's own order have consecutive slots.
                (rank, slot) = (rank + stride, (stride == 1).then_some(here + 1));
            },
        )
    }

    fn fill_any(&mut self, places: Range<i64>, is_regular: bool) -> Result<()> {
        let Engine { job, region, plan, sets, rest, .. } = self.engine;
        let last = self.point.len() - 1;
        for place in places {
            let rank = self.row_rank + place * self.strides[last];
            if !is_regular {
                self.find_lines(place);
            }
            self.add_offsets(place, rank);
            if let Some(slot) = job.memo.slot_at(rank as u64) {
                if let Some(rest) = rest {
                    self.position[region.columns[last]] = place;
                    let steps = self.worker.gather(&self.position, rest)?;
                    self.charge(steps.unwrap_or(0), 0)?;
                }
                let value = if let Some(lengths) = job.wanted.lengths() {
                    let least = self.least_stepped.min(self.worker.seen().least());
                    lengths.value(least.min(sets.least(&self.lines[..plan.read])))
                } else if rest.is_some() {
                    let seen = self.worker.seen();
                    sets.mex(&self.lines[..plan.read], &self.stepped, |value| !seen.has(value))
                } else {
                    sets.mex(&self.lines[..plan.read], &self.stepped, |_| true)
                };
                if !plan.all.is_empty() {
                    sets.require_room(value)?;
                    sets.insert(&self.lines[..plan.plain], value);
                }
                self.engine.keep(&mut self.pending, slot, value);
            }
            self.lines.iter_mut().zip(&self.advances).for_each(|(line, advance)| *line += advance);
        }
        Ok(())
    }

    /// Adds the nimbers at the offsets from `place`, which has this `rank`, to the lines through it.
    #[inline(always)]
    fn add_offsets(&mut self, place: i64, rank: i64) {
        let Engine { job, plan, sets, .. } = self.engine;
        self.stepped.iter_mut().for_each(|word| *word = 0);
        self.least_stepped = Lengths::NO_OPTION;
        for source in self.sources.iter().filter(|source| place >= source.from) {
            let slot = job.memo.slot_at((rank - source.back) as u64);
            let Some(value) = slot.and_then(|slot| job.memo.get(slot)) else { continue };
            if let Some(&parallels) = plan.others[source.slide].parallels.first() {
                sets.insert(&[self.lines[parallels]], value);
            } else if let Some(lengths) = job.wanted.lengths() {
                self.least_stepped = self.least_stepped.min(lengths.key(value));
            } else {
                let word = value as usize / 64;
                if word >= self.stepped.len() {
                    self.stepped.resize(word + 1, 0);
                }
                self.stepped[word] |= 1 << (value % 64);
            }
        }
        for pair in plan.others.iter().flat_map(|other| other.parallels.windows(2)) {
            sets.add_line(self.lines[pair[0]], self.lines[pair[1]]);
        }
    }
}
