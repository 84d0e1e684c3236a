//! Finds who wins the positions of a rule file without their nimbers, by sieving.
//!
//! A position is won if it has a move to a losing one. So each losing position, as it is found,
//! covers the lines along which others can slide to it, and only the rest need a look.
//!
//! ```text
//! for each row, and each position in it that no slide covers, found 64 at a time:
//!     try its other moves, until one reaches a losing position
//!     if none does, it is losing: keep it, and cover what slides to it
//! ```
//!
//! Where a move slides along the rows, a row has few losing positions, and they are kept in a list.
//! The memory is then that list and a bit for each line, and nothing for the positions of the box.

mod bits;
mod cover;
mod losing;
mod probe;
#[cfg(test)]
mod tests;

use super::compiled::WORTH_COMPILING;
use crate::error::{Error, ErrorKind, Result};
use crate::nimber::Convention;
use crate::rules::Ruleset;
use crate::rules::file::RuleFile;
use crate::rules::file::options::Move;
use crate::rules::file::slides::{Region, Slide};
use crate::settings::Settings;
use crate::table::Axis;
use bits::Bits;
use cover::Cover;
use losing::Losing;
use probe::Prober;

/// Moves that do not slide look up their options faster in bits than in a list, so bits are kept
/// for them up to this size.
const DENSE_BYTES: u128 = 1 << 28;

/// What a row or an open position costs besides its loops, and the work between two reports.
const OVERHEAD: u64 = 32;
const REPORT_EVERY: u64 = 1 << 20;

/// The number of a row, and a place in it.
type Place = (u64, u64);

/// Where the positions of the region lie.
#[derive(Debug)]
struct Layout {
    region: Region,
    /// Whether the region is the whole box of its sizes.
    is_box: bool,
    rows: u64,
    row_len: u64,
}

impl Layout {
    /// The place of the position whose `coordinate` in each column is given, if it has one.
    #[inline]
    fn place(&self, coordinate: impl Fn(usize) -> i64) -> Option<Place> {
        let Region { columns, sizes, .. } = &self.region;
        let mut each = columns.iter().zip(sizes);
        let is_inside = each.all(|(&column, &size)| (0..size).contains(&coordinate(column)))
            && (self.is_box || self.region.contains(|at| coordinate(columns[at])));
        is_inside.then(|| self.difference(coordinate))
    }

    /// What adding `step` to each column adds to a place, modulo 2^64.
    #[inline]
    fn difference(&self, step: impl Fn(usize) -> i64) -> Place {
        let (&last, outer) = self.region.columns.split_last().expect("a coordinate");
        let rows = outer.iter().zip(&self.region.sizes).fold(0i64, |rows, (&column, &size)| {
            rows.wrapping_mul(size).wrapping_add(step(column))
        });
        (rows as u64, step(last) as u64)
    }

    /// Moves the start of a row, in the order of filling and in the table's, to the next row.
    #[inline]
    fn next_row(&self, start: &mut [i64], position: &mut [i64]) {
        for at in (0..start.len() - 1).rev() {
            start[at] = if start[at] + 1 == self.region.sizes[at] { 0 } else { start[at] + 1 };
            position[self.region.columns[at]] = start[at];
            if start[at] > 0 {
                break;
            }
        }
    }

    fn row_column(&self) -> usize {
        self.region.columns[self.region.columns.len() - 1]
    }
}

/// A sieve that is ready to run.
pub(crate) struct Sieve<'a> {
    rules: &'a RuleFile,
    /// The moves that the slides do not account for.
    rest: Vec<&'a Move>,
    /// The box that was asked for.
    axes: Vec<Axis>,
    layout: Layout,
    cover: Cover,
    is_sparse: bool,
    /// All that it takes, besides the list of losing positions.
    bytes: u128,
    convention: Convention,
    /// The steps that are interpreted before the moves are compiled.
    compile_after: u64,
}

/// Whether `slide` can move any distance along `column` alone.
fn runs_along(slide: &Slide, column: usize) -> bool {
    let is_along = |direction: &[i64]| {
        direction.iter().enumerate().all(|(at, &step)| (step != 0) == (at == column))
    };
    let stays = slide.offsets.iter().any(|offset| is_along(offset));
    stays && slide.directions.iter().any(|direction| is_along(direction))
}

impl<'a> Sieve<'a> {
    /// For the positions within `axes`. `None` if the rules have kinds or split, or if their slides
    /// follow no order.
    pub(crate) fn new(
        rules: &'a RuleFile,
        axes: &[Axis],
        convention: Convention,
        settings: &Settings,
    ) -> Option<Self> {
        let slides = rules.slides().filter(|_| !rules.splits())?;
        let has_ray = |column: &usize| slides.all.iter().any(|slide| runs_along(slide, *column));
        let mut preferred: Vec<_> = (0..axes.len()).collect();
        // Moves that do not slide are most likely to lead back in the table's own order.
        if let Some(column) = (0..axes.len()).rfind(has_ray).filter(|_| slides.rest.is_empty()) {
            preferred[column..].rotate_left(1);
        }
        let region = Region::new(&slides.all, axes, preferred)?;
        let (&row_len, outer) = region.sizes.split_last()?;
        let (rows, row_len) = (outer.iter().product::<i64>() as u64, row_len as u64);
        let (cover, cover_bytes) = Cover::new(&region)?;
        let layout = Layout { is_box: region.only_lowers(), region, rows, row_len };
        let dense_bytes = Bits::bytes_needed(rows * row_len);
        let has_room = dense_bytes <= DENSE_BYTES.min(u128::from(settings.memory) / 4);
        let is_sparse = has_ray(&layout.row_column())
            && u32::try_from(row_len).is_ok()
            && (slides.rest.is_empty() || !has_room);
        let bytes = cover_bytes + if is_sparse { 4 * u128::from(rows) } else { dense_bytes };
        // Where moves raise coordinates, a search may reach far less than the whole region.
        if !layout.is_box && bytes > u128::from(settings.memory) {
            return None;
        }
        let (rest, axes) = (slides.rest, axes.to_vec());
        Some(Self {
            rules,
            rest,
            axes,
            layout,
            cover,
            is_sparse,
            bytes,
            convention,
            compile_after: WORTH_COMPILING,
        })
    }

    /// Whether every move slides, so that no position's options are listed.
    pub(crate) fn only_slides(&self) -> bool {
        self.rest.is_empty()
    }

    /// Whether a move slides along the rows, which leaves each of them few losing positions.
    pub(crate) fn finds_few(&self) -> bool {
        self.layout.region.slides.iter().any(|slide| runs_along(slide, self.axes.len() - 1))
    }

    /// About how many steps the sieve takes at least.
    pub(crate) fn least_work(&self) -> u128 {
        let Layout { rows, row_len, .. } = self.layout;
        let row = match (self.only_slides(), self.is_sparse) {
            (true, true) => row_len.min(1 << 12) / 8,
            (true, false) => row_len,
            (false, _) => row_len * OVERHEAD / 4,
        };
        u128::from(rows) * u128::from(row + 4 * OVERHEAD)
    }

    /// Sieves, while the caller holds `reserved` bytes. `None` if some option is not settled before
    /// its position or the rules have a fault, which the general path deals with.
    pub(crate) fn run(mut self, reserved: u128, settings: &Settings) -> Result<Option<Sieved>> {
        self.bytes += reserved;
        self.require_memory(0, settings)?;
        let Layout { rows, row_len, .. } = self.layout;
        self.cover.allocate(row_len);
        let mut losing = if self.is_sparse {
            Losing::Sparse { places: Vec::new(), starts: Vec::with_capacity(rows as usize) }
        } else {
            Losing::Dense { bits: Bits::new(rows * row_len), row_len }
        };
        settings.progress.begin("positions", rows * row_len);
        let existing = match self.sieve_rows(&mut losing, settings) {
            Err(error) if error.kind() == ErrorKind::Input => None,
            counted => counted?,
        };
        let Self { layout, axes, .. } = self;
        Ok(existing.map(|existing| Sieved { layout, axes, losing, existing }))
    }

    fn require_memory(&self, listed: u64, settings: &Settings) -> Result<()> {
        if listed > u64::from(u32::MAX / 2) {
            return Err(Error::limit("there are over 2^31 losing positions to list; lower --to"));
        }
        let what = format_args!("a sieve of {} positions", self.layout.rows * self.layout.row_len);
        settings.require_memory(self.bytes + 8 * u128::from(listed), what)
    }

    /// Returns how many positions exist in the box that was asked for.
    fn sieve_rows(&mut self, losing: &mut Losing, settings: &Settings) -> Result<Option<u64>> {
        let (width, column) = (self.axes.len(), self.layout.row_column());
        let (mut start, mut position) = (vec![0; width], vec![0; width]);
        let (mut runs, mut prober) = (Vec::new(), Prober::default());
        let (mut existing, mut work) = (0, 0);
        for row in 0..self.layout.rows {
            losing.begin_row();
            let len = self.layout.region.row_len(&start[..width - 1]);
            self.cover.begin_row(&self.layout.region, losing, (row, &start, len));
            self.rules.existing_along(&mut position, column, 0..len, &mut runs)?;
            let asked = self.axes[column];
            position[column] = asked.first;
            if is_within(&self.axes, &position) {
                let shared =
                    runs.iter().map(|it| it.end.min(asked.last() + 1) - it.start.max(asked.first));
                existing += shared.map(|count| count.max(0) as u64).sum::<u64>();
            }
            for run in &runs {
                let mut next = run.start;
                while let Some(place) = self.cover.next_open(next, run.end) {
                    (position[column], next) = (place, place + 1);
                    let here = (row, place as u64);
                    match prober.loses(self, (&position, here), losing, &mut work)? {
                        None => return Ok(None),
                        Some(false) => {}
                        Some(true) => {
                            losing.insert(row, here.1);
                            self.cover.add_losing(place);
                        }
                    }
                    self.charge(&mut work, here, losing, settings)?;
                }
            }
            self.charge(&mut work, (row + 1, 0), losing, settings)?;
            self.layout.next_row(&mut start, &mut position);
        }
        Ok(Some(existing))
    }

    #[inline]
    fn charge(
        &self,
        work: &mut u64,
        done: Place,
        losing: &Losing,
        settings: &Settings,
    ) -> Result<()> {
        *work += OVERHEAD;
        if *work < REPORT_EVERY {
            return Ok(());
        }
        *work = 0;
        self.require_memory(losing.listed(), settings)?;
        settings.advance(done.0 * self.layout.row_len + done.1)
    }
}

#[inline]
fn is_within(axes: &[Axis], position: &[i64]) -> bool {
    axes.iter().zip(position).all(|(axis, &coordinate)| axis.offset(coordinate).is_some())
}

/// The losing positions of a box.
#[derive(Debug)]
pub(crate) struct Sieved {
    layout: Layout,
    axes: Vec<Axis>,
    losing: Losing,
    /// How many positions the box has.
    pub(crate) existing: u64,
}

impl Sieved {
    /// Whether the player to move loses the existing `position`, if the sieve has passed over it.
    pub(crate) fn loses(&self, position: &[i64]) -> Option<bool> {
        let (row, place) = self.layout.place(|column| position[column])?;
        Some(self.losing.contains(row, place))
    }

    /// Whether [`Self::for_each`] keeps to table order.
    pub(crate) fn is_in_order(&self) -> bool {
        self.layout.region.columns.is_sorted()
    }

    /// Visits the losing positions of the box.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&[i64])) {
        let (mut start, mut position) = (vec![0; self.axes.len()], vec![0; self.axes.len()]);
        let column = self.layout.row_column();
        for row in 0..self.layout.rows {
            self.losing.for_each_in(row, |place| {
                position[column] = place;
                if is_within(&self.axes, &position) {
                    visit(&position);
                }
            });
            self.layout.next_row(&mut start, &mut position);
        }
    }
}
