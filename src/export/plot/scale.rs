//! Maps consecutive integers to pixels, ticks and bins.

use std::ops::Range;

/// The least side of a bin in pixels: one pixel alone is easy to miss.
const BIN_PIXELS: i32 = 2;

/// Integers along one side of a plot. Each owns an equal stretch of the pixels.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    first: i128,
    len: i128,
    /// Where the first integer begins and the last ends. An upward scale has `from > to`.
    from: i32,
    to: i32,
}

impl Scale {
    pub(super) fn new(integers: Range<i128>, from: i32, to: i32) -> Self {
        Self { first: integers.start, len: integers.end - integers.start, from, to }
    }

    pub(super) fn integers(&self) -> Range<i128> {
        self.first..self.first + self.len
    }

    pub(super) fn pixels(&self) -> i32 {
        (self.to - self.from).abs()
    }

    pub(super) fn centre(&self, integer: i128) -> i32 {
        self.pixel(2 * (integer - self.first) + 1)
    }

    /// The pixel of a number that need not be whole.
    pub(super) fn between(&self, number: f64) -> i32 {
        let share = (number + 0.5 - self.first as f64) / self.len as f64;
        self.from + (share * f64::from(self.to - self.from)).round() as i32
    }

    /// The pixels of those `integers` that are on the scale: at least enough to be seen.
    pub(super) fn span(&self, integers: Range<i128>) -> Range<i32> {
        let [start, end] = [integers.start, integers.end]
            .map(|integer| self.pixel(2 * (integer - self.first).clamp(0, self.len)));
        if self.from < self.to {
            start..end.max(start + BIN_PIXELS)
        } else {
            end.min(start - BIN_PIXELS)..start
        }
    }

    /// Round multiples of `unit`, at least `gap` pixels apart.
    pub(super) fn ticks(&self, gap: i32, unit: i128) -> impl Iterator<Item = i128> + use<> {
        let mut steps =
            (0..).flat_map(|power| [1, 2, 5].map(|lead| lead * unit * 10i128.pow(power)));
        let is_wide = |step: &i128| step * i128::from(self.pixels()) >= self.len * i128::from(gap);
        let step = steps.find(is_wide).expect("steps grow without bound");
        let (start, end) = (self.first + (-self.first).rem_euclid(step), self.first + self.len);
        (0..).map(move |index| start + index * step).take_while(move |&tick| tick < end)
    }

    /// Equal bins, as many as can be seen, for the integers from `first` on.
    pub(super) fn bins(&self, first: i128) -> Bins {
        Bins::new(first..self.first + self.len, (self.pixels() / BIN_PIXELS) as usize)
    }

    fn pixel(&self, half_steps: i128) -> i32 {
        self.from + (half_steps * i128::from(self.to - self.from) / (2 * self.len)) as i32
    }
}

/// Runs of `size` integers. Sizes are equal, since unequal ones would draw false stripes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bins {
    first: i128,
    pub(super) size: u64,
    pub(super) count: usize,
}

impl Bins {
    /// The smallest bins of which `most` cover the `integers`.
    pub(super) fn new(integers: Range<i128>, most: usize) -> Self {
        let len = (integers.end - integers.start) as u128;
        let size = len.div_ceil(most as u128).max(1);
        Self { first: integers.start, size: size as u64, count: len.div_ceil(size) as usize }
    }

    #[inline]
    pub(super) fn index(&self, integer: i128) -> usize {
        match u64::try_from(integer - self.first) {
            Ok(offset) => (offset / self.size) as usize,
            Err(_) => ((integer - self.first) / i128::from(self.size)) as usize,
        }
    }

    /// The integers of all bins, the last of which may reach beyond the data.
    pub(super) fn all(&self) -> Range<i128> {
        self.first..self.integers(self.count).start
    }

    pub(super) fn integers(&self, index: usize) -> Range<i128> {
        let start = self.first + index as i128 * i128::from(self.size);
        start..start + i128::from(self.size)
    }
}
