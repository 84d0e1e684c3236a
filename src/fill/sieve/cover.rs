//! Which positions of a row can slide to a losing position, and so are won.
//!
//! A line is covered from the point at which a losing position plus an offset lies on it. Where a
//! slide has several directions, a covered point of a line of the first covers its line of the
//! second, and so on. That takes one bit for each line, and a row reads them 64 at a time.

use super::bits::{Bits, low_bits};
use super::losing::Losing;
use crate::rules::file::slides::{LineNumbers, Region, Slide, Vector};

/// With less than this left of a row, reading on is quicker than looking for what to skip.
const SHORTEST_SKIP: i64 = 2048;

/// The lines of one direction that crosses the rows.
struct Lines {
    numbers: LineNumbers,
    covered: Bits,
    /// The number of the line through the first place of the row in hand.
    first: u64,
}

/// What one slide covers.
struct SlideCover {
    /// For each direction that crosses the rows.
    lines: Vec<Lines>,
    /// The step of the direction along a row, if there is one.
    along: Option<i64>,
    /// The offsets that lead to an earlier row, each with how many rows back that is.
    from_earlier: Vec<(Vector, u64)>,
    /// The steps of the offsets that stay in their row.
    from_same: Vec<i64>,
}

/// The covered places of the row in hand that no crossing line accounts for.
#[derive(Default)]
struct Row {
    len: i64,
    /// Every place from this one on is covered.
    end: i64,
    /// Each covers every `step`-th place from its start on. No two have the same step and residue.
    rays: Vec<Ray>,
    singles: Vec<u64>,
    /// The words of `singles` that are not zero.
    used: Vec<usize>,
}

struct Ray {
    start: i64,
    step: i64,
    /// The multiples of the step, as bits.
    pattern: u64,
}

impl Row {
    #[inline]
    fn cover(&mut self, place: i64) {
        let index = place as usize / 64;
        if self.singles[index] == 0 {
            self.used.push(index);
        }
        self.singles[index] |= 1 << (place % 64);
    }

    #[inline]
    fn cover_from(&mut self, start: i64, step: i64) {
        if step == 1 {
            self.end = self.end.min(start);
            return;
        }
        match self.rays.iter_mut().find(|ray| ray.step == step && (ray.start - start) % step == 0) {
            Some(ray) => ray.start = ray.start.min(start),
            None => {
                let pattern = (0..64).step_by(step as usize).fold(0, |bits, bit| bits | 1 << bit);
                self.rays.push(Ray { start, step, pattern });
            }
        }
        let starts = self.rays.iter().filter(|ray| ray.step == step).map(|ray| ray.start);
        if starts.clone().count() as i64 == step {
            self.end = self.end.min(starts.fold(0, i64::max));
        }
    }

    #[inline]
    fn word_at(&self, first: i64) -> u64 {
        let mut word = 0;
        if !self.used.is_empty() {
            let [low, high] = *self.singles[first as usize / 64..].first_chunk().expect("slack");
            word = ((u128::from(high) << 64 | u128::from(low)) >> (first % 64)) as u64;
        }
        for ray in &self.rays {
            let ahead = ray.start - first;
            let ahead = if ahead < 0 { ahead.rem_euclid(ray.step) } else { ahead };
            word |= if ahead < 64 { ray.pattern << ahead } else { 0 };
        }
        word
    }
}

impl SlideCover {
    /// `None` if it has several directions along a row, or too many lines to number.
    fn new(slide: &Slide, region: &Region, bytes: &mut u128) -> Option<Self> {
        let last = region.sizes.len() - 1;
        let stays = |vector: &&Vector| vector[..last].iter().all(|&step| step == 0);
        let (along, crossing): (Vec<_>, Vec<_>) = slide.directions.iter().partition(stays);
        if along.len() > 1 {
            return None;
        }
        let mut lines = Vec::new();
        for direction in crossing {
            let numbers = region.lines(direction)?;
            *bytes += Bits::bytes_needed(numbers.count());
            lines.push(Lines { numbers, covered: Bits::new(0), first: 0 });
        }
        let along = along.first().map(|direction| direction[last]);
        if slide.is_line() && along.is_none() {
            // A losing position can cover its own line at once, since it is behind by then.
            return Some(Self { lines, along, from_earlier: Vec::new(), from_same: vec![0] });
        }
        let (same, earlier): (Vec<_>, Vec<_>) = slide.offsets.iter().partition(stays);
        let rows_back = |offset: &Vector| {
            let outer = offset.iter().zip(&region.sizes).take(last);
            outer.fold(0i64, |rows, (&step, &size)| rows.wrapping_mul(size).wrapping_add(step))
        };
        let from_earlier =
            earlier.into_iter().map(|it| (it.clone(), rows_back(it) as u64)).collect();
        let from_same = same.iter().map(|offset| offset[last]).collect();
        Some(Self { lines, along, from_earlier, from_same })
    }
}

/// Covers `place`, and what follows from it along the `lines` and `along` the row.
#[inline]
fn cover(lines: &mut [Lines], along: Option<i64>, place: i64, row: &mut Row) {
    if !(0..row.len).contains(&place) {
        return;
    }
    lines.iter_mut().for_each(|lines| lines.covered.insert(lines.first + place as u64));
    match along {
        Some(step) => row.cover_from(place, step),
        None if lines.is_empty() => row.cover(place),
        None => {}
    }
}

/// What all slides cover. The rows must come in order.
pub(super) struct Cover {
    slides: Vec<SlideCover>,
    row: Row,
}

impl Cover {
    /// With the bytes that [`Self::allocate`] will take. `None` if some slide does not suit it.
    pub(super) fn new(region: &Region) -> Option<(Self, u128)> {
        let mut bytes = Bits::bytes_needed(*region.sizes.last()? as u64);
        let slides = region.slides.iter().map(|slide| SlideCover::new(slide, region, &mut bytes));
        Some((Self { slides: slides.collect::<Option<_>>()?, row: Row::default() }, bytes))
    }

    pub(super) fn allocate(&mut self, row_len: u64) {
        self.row.singles = vec![0; row_len as usize / 64 + 2];
        for lines in self.slides.iter_mut().flat_map(|slide| &mut slide.lines) {
            lines.covered = Bits::new(lines.numbers.count());
        }
    }

    /// Takes up the row with this `number`, which starts at the position `start` and has `len`
    /// places.
    #[inline]
    pub(super) fn begin_row(
        &mut self,
        region: &Region,
        losing: &Losing,
        (number, start, len): (u64, &[i64], i64),
    ) {
        let (row, last) = (&mut self.row, start.len() - 1);
        (row.len, row.end) = (len, len);
        row.rays.clear();
        row.used.drain(..).for_each(|index| row.singles[index] = 0);
        for SlideCover { lines, along, from_earlier, .. } in &mut self.slides {
            lines.iter_mut().for_each(|lines| lines.first = lines.numbers.through(start));
            for (offset, rows_back) in &*from_earlier {
                if region.has_row_before(&start[..last], offset) {
                    let covers = |place| cover(lines, *along, place + offset[last], row);
                    losing.for_each_in(number - rows_back, covers);
                }
            }
            for later in 1..lines.len() {
                let [.., from, to] = &mut lines[..=later] else { unreachable!("two at least") };
                for place in (0..len as u64).step_by(64) {
                    let word =
                        from.covered.word_at(from.first + place) & low_bits(len as u64 - place);
                    to.covered.insert_word(to.first + place, word);
                }
            }
            if let (Some(step), Some(lines)) = (*along, lines.last()) {
                lines.covered.for_each(lines.first, row.end as u64, |place| {
                    row.cover_from(place as i64, step);
                    (place as i64) < row.end
                });
            }
        }
    }

    /// The first place of the row from `place` up to `end` that is not covered.
    #[inline]
    pub(super) fn next_open(&self, mut place: i64, end: i64) -> Option<i64> {
        let end = end.min(self.row.end);
        let crossing = || self.slides.iter().filter_map(|slide| slide.lines.last());
        while place < end {
            let word = crossing().fold(self.row.word_at(place), |word, lines| {
                word | lines.covered.word_at(lines.first + place as u64)
            });
            place += i64::from(word.trailing_ones());
            if word != !0 {
                return Some(place).filter(|&place| place < end);
            }
            for lines in crossing() {
                if end - place < SHORTEST_SKIP {
                    break;
                }
                place =
                    (lines.covered.next_absent(lines.first + place as u64) - lines.first) as i64;
            }
        }
        None
    }

    /// Notes that `place` of the row is a losing position.
    #[inline]
    pub(super) fn add_losing(&mut self, place: i64) {
        for SlideCover { lines, along, from_same, .. } in &mut self.slides {
            from_same.iter().for_each(|step| cover(lines, *along, place + step, &mut self.row));
        }
    }
}
