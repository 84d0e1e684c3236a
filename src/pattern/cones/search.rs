//! Cutting the far part of a table into regions, in each of which the values repeat.
//!
//! ```text
//! find the periods of a window in the middle of the region, and extend them outwards
//! if they fit the whole region: it is tiled
//! otherwise the nearest cell that differs is on a seam, and a window there has one period less
//! cut along those periods, just before the seam, and go on with both sides
//! ```
//!
//! A seam that has been cut off from both sides is a region of lower dimension, which is tiled by its
//! own periods. In three coordinates it may have seams itself.

use super::lattice::{Lattice, Vector, dot, negated, plus};
use super::region::{Cell, Cube, Half, Region, distance, widened};
use super::tiling::Tiling;

/// The cells of the first window. A window that suggests false periods is made so many times larger.
const FIRST_WINDOW: usize = 64;
const GROWTH: usize = 3;

/// A period must be seen to hold at one in so many cells of a window.
const CONFIRMED_SHARE: usize = 3;

/// A tiling counts if it fits so many times the cells of the window that suggested it.
const PREDICTED: usize = 3;

/// The places in a region from which a tiling is sought.
const SEEDS: usize = 6;

/// The most cuts. Games of three vectors take up to about 8 in two coordinates, and 16 in three.
const MOST_CUTS: usize = 48;

/// The cells that a search may read: so many for each cell of the table, and besides.
const READS_PER_CELL: usize = 64;
const SPARE_READS: usize = 1 << 22;

/// A region, and what is known of its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Tiled(Tiling),
    /// The part within the half-space, and the rest.
    Cut(Half, Box<[Part; 2]>),
}

impl Part {
    /// The parts of `cube`, if a few fit all its far cells.
    pub(super) fn of(cube: &Cube) -> Option<Self> {
        let reads_left = READS_PER_CELL * cube.len() + SPARE_READS;
        let whole = Some(cube.whole()).filter(|whole| !whole.cells.is_empty())?;
        ConeSearch { cube, reads_left, cuts_left: MOST_CUTS }.part(whole)
    }

    /// Visits this part and all within it, each with the half-spaces that lead to it after `halves`.
    pub(super) fn walk<'a>(
        &'a self,
        halves: &mut Vec<Half>,
        visit: &mut impl FnMut(&'a Self, &[Half]),
    ) {
        visit(self, halves);
        let Self::Cut(half, sides) = self else { return };
        for (half, side) in [*half, half.opposite()].into_iter().zip(&**sides) {
            halves.push(half);
            side.walk(halves, visit);
            halves.pop();
        }
    }

    pub(super) fn value(&self, point: Vector) -> Option<u8> {
        match self {
            Self::Tiled(tiling) => tiling.value(point),
            Self::Cut(half, sides) => sides[usize::from(!half.has(point))].value(point),
        }
    }
}

/// What the windows around one cell show.
enum Sight {
    /// A tiling that fits this many of the nearest cells.
    Tiling(Tiling, usize),
    /// Fewer periods than the region has directions, in a window that reaches this far.
    Seam(Lattice, usize),
}

/// What to do with a region.
enum Step {
    Tile(Tiling),
    Cut(Half),
}

struct ConeSearch<'a> {
    cube: &'a Cube,
    reads_left: usize,
    cuts_left: usize,
}

impl ConeSearch<'_> {
    fn spend(&mut self, reads: usize) -> Option<()> {
        self.reads_left = self.reads_left.saturating_sub(reads);
        (self.reads_left > 0).then_some(())
    }

    fn part(&mut self, region: Region) -> Option<Part> {
        let cells = &region.cells;
        // Multiples of the golden ratio are spread evenly.
        let spread = (1..SEEDS).map(|seed| (seed as f64 * 0.618_034).fract() * cells.len() as f64);
        let mut seeds = [region.middle()].into_iter().chain(spread.map(|it| cells[it as usize]));
        match seeds.find_map(|seed| self.step(&region, seed))? {
            Step::Tile(tiling) => Some(Part::Tiled(tiling)),
            Step::Cut(half) => {
                self.cuts_left = self.cuts_left.checked_sub(1)?;
                let [within, rest] = region.split(half);
                Some(Part::Cut(half, Box::new([self.part(within)?, self.part(rest)?])))
            }
        }
    }

    /// What follows from the tiling nearest to `seed`.
    fn step(&mut self, region: &Region, seed: Cell) -> Option<Step> {
        self.spend(region.cells.len())?;
        let mut cells = region.around(seed);
        let Sight::Tiling(mut tiling, mut fitted) = self.look(region, &cells, 0)? else {
            return None;
        };
        while let Some(&misfit) = cells.get(fitted) {
            self.spend(region.cells.len())?;
            let centre = widened(cells[0]);
            cells = region.around(misfit);
            match self.look(region, &cells, fitted)? {
                // The misfit was no seam, but a detail of a larger tile.
                Sight::Tiling(larger, more) => (tiling, fitted) = (larger, more),
                Sight::Seam(periods, reach) => {
                    let near = cells.iter().take_while(|&&cell| distance(cell, misfit) <= reach);
                    let misfits = near.map(|&cell| widened(cell)).filter(|&point| {
                        tiling.value(point).is_some_and(|it| Some(it) != self.cube.get(point))
                    });
                    let normal = normal(region, &periods)?;
                    return cut(normal, centre, widened(misfit), misfits).map(Step::Cut);
                }
            }
        }
        Some(Step::Tile(tiling))
    }

    /// Widens a window around the first of `cells` until it shows a seam, or a tiling that fits more
    /// than `known` cells.
    fn look(&mut self, region: &Region, cells: &[Cell], known: usize) -> Option<Sight> {
        let mut len = FIRST_WINDOW.min(cells.len());
        loop {
            let periods = self.periods(region, cells, len)?;
            if periods.rank() < region.directions.rank() {
                let steps = periods.generators.iter().flatten().map(|entry| entry.unsigned_abs());
                let reach = distance(cells[0], cells[len - 1]) + steps.max().unwrap_or(0) as usize;
                return Some(Sight::Seam(periods, reach));
            }
            let mut next = GROWTH * len;
            if let Some((tiling, fitted)) = Tiling::fitted(periods, cells, self.cube) {
                self.spend(fitted)?;
                if fitted == cells.len() || fitted > (PREDICTED * len).max(2 * known) {
                    return Some(Sight::Tiling(tiling, fitted));
                }
                next = next.max(fitted + 1);
            }
            if len == cells.len() {
                return None;
            }
            len = next.min(cells.len());
        }
    }

    /// The shortest independent periods of the window of the first `len` of `cells`.
    fn periods(&mut self, region: &Region, cells: &[Cell], len: usize) -> Option<Lattice> {
        let (mut periods, centre) = (Lattice::of(Vec::new()), widened(cells[0]));
        let (cube, rank) = (self.cube, region.directions.rank());
        let own = cube.get(centre);
        let mut window: Vec<_> = cells[..len].iter().map(|&cell| widened(cell)).collect();
        for &cell in cells.iter().take_while(|_| rank > 0) {
            let shift = plus(widened(cell), -1, centre);
            if cube.get(widened(cell)) != own
                || !region.directions.spans(shift)
                || periods.spans(shift)
            {
                continue;
            }
            let mut confirmed = 0;
            let differs = window.iter().position(|&point| {
                let shifted = plus(point, 1, shift);
                let Some(value) = cube.get(shifted) else { return false };
                let is_same = Some(value) == cube.get(point);
                confirmed += usize::from(is_same);
                !is_same && region.has(cube, shifted)
            });
            self.spend(1 + differs.unwrap_or(len))?;
            match differs {
                // A cell that rules out one shift is likely to rule out many.
                Some(index) => window.swap(index, index / 8),
                None if CONFIRMED_SHARE * confirmed < len => {}
                None => {
                    periods = Lattice::of([&periods.generators[..], &[shift]].concat());
                    if periods.rank() == rank {
                        break;
                    }
                }
            }
        }
        Some(periods)
    }
}

/// A form that is constant along the `periods` of a seam, if they leave one direction of the region.
fn normal(region: &Region, periods: &Lattice) -> Option<Vector> {
    let rays = &region.directions.generators;
    let is_seam = periods.rank() + 1 == region.directions.rank() && periods.rank() > 0;
    periods.normals().find(|&form| is_seam && rays.iter().any(|&ray| dot(form, ray) != 0))
}

/// The half-space with this `normal` that begins at the first of the `misfits` of a tiling, on the way
/// from its `centre` to the nearest `misfit`.
fn cut(
    normal: Vector,
    centre: Vector,
    misfit: Vector,
    misfits: impl Iterator<Item = Vector>,
) -> Option<Half> {
    let form = if dot(normal, misfit) < dot(normal, centre) { negated(normal) } else { normal };
    let levels = misfits.map(|point| dot(form, point));
    let half = Half { form, least: levels.filter(|&level| level > dot(form, centre)).min()? };
    Some(if form == normal { half } else { half.opposite() })
}
