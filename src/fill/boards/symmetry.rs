//! Canonical forms: one set of cells that stands for all its shifted, turned and flipped copies.
//!
//! A canonical form is always a real image of the set, never a hash of it. So two sets with one
//! form are the same game, and a missed symmetry only costs time.

use super::cuts::Cuts;
use crate::rules::board::Layout;
use crate::rules::cells::Word;

pub(super) enum Symmetry<W> {
    Rectangle(Rectangle<W>),
    Ring(Ring<W>),
    /// Each class of cells that can be swapped at will, as its first 0, 1, 2, … cells.
    Twins(Vec<Vec<W>>),
}

/// Flips of a rectangle within its own outline. Each undoes itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Flips {
    /// Bit 0: left to right. Bit 1: top to bottom. Bit 2: both, which is a half turn.
    which: u8,
    rows: u32,
    columns: u32,
    stride: u32,
}

impl Flips {
    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.which == 0
    }

    /// Each flip, as a map of cells.
    pub(super) fn maps(self) -> impl Iterator<Item = impl Fn(u32) -> u32> {
        (1..=3).filter(move |flip| self.which >> (flip - 1) & 1 == 1).map(move |flip| {
            move |cell: u32| {
                let (row, column) = (cell / self.stride, cell % self.stride);
                let row = if flip & 2 == 0 { row } else { self.rows - 1 - row };
                row * self.stride + if flip & 1 == 0 { column } else { self.columns - 1 - column }
            }
        })
    }
}

impl<W: Word> Symmetry<W> {
    /// `twins` gives the classes of cells that can be swapped, and is asked only without a layout.
    pub(super) fn new(layout: Layout, twins: impl FnOnce() -> Vec<Vec<u32>>) -> Self {
        match layout {
            Layout::Rectangle { rows, columns } => Self::Rectangle(Rectangle::new(rows, columns)),
            Layout::Ring { sectors, width } => Self::Ring(Ring::new(sectors, width)),
            Layout::Loose => {
                let prefixes = |class: &Vec<u32>| {
                    (0..=class.len()).map(|len| W::of(class[..len].iter().copied())).collect()
                };
                Self::Twins(twins().iter().map(prefixes).collect())
            }
        }
    }

    /// `set`, which is not empty, shifted as far up and left as the board allows.
    #[inline(always)]
    pub(super) fn in_corner(&self, set: W) -> W {
        if let Self::Rectangle(rectangle) = self { rectangle.in_corner(set).0 } else { set }
    }

    /// Visits some images of a canonical `form`, each [in the corner](Self::in_corner).
    #[inline(always)]
    pub(super) fn for_each_image(&self, form: W, mut visit: impl FnMut(W)) {
        let Self::Rectangle(rectangle) = self else { return visit(form) };
        let (_, rows, columns) = rectangle.in_corner(form);
        rectangle.flips(form, rows, columns).into_iter().for_each(&mut visit);
        if rows <= rectangle.stride {
            rectangle
                .flips(rectangle.transpose.apply(form), columns, rows)
                .into_iter()
                .for_each(visit);
        }
    }

    /// The canonical form of `set`, which is not empty, and flips that leave that form as it is.
    #[inline(always)]
    pub(super) fn canonical(&self, set: W) -> (W, Flips) {
        match self {
            Self::Rectangle(rectangle) => rectangle.canonical(set),
            Self::Ring(ring) => (ring.canonical(set), Flips::default()),
            Self::Twins(classes) => {
                let packed = classes.iter().fold(set, |set, prefixes| {
                    let class = prefixes[prefixes.len() - 1];
                    set & !class | prefixes[(set & class).len() as usize]
                });
                (packed, Flips::default())
            }
        }
    }
}

/// Rows of `stride` cells, with at least as many rows as columns.
pub(super) struct Rectangle<W> {
    stride: u32,
    row_of: Vec<u16>,
    /// Shifts that fold the rows within 64 bits onto the first, half of them at a time.
    halves: [u32; 6],
    /// The cells of as many whole rows as fit in 64 bits.
    piece: u32,
    mirror: CellMap<W>,
    /// For the top square only. A taller set is never turned on its side.
    transpose: CellMap<W>,
    pub(super) cuts: Cuts<W>,
}

impl<W: Word> Rectangle<W> {
    fn new(rows: u32, stride: u32) -> Self {
        debug_assert!(stride <= rows);
        Self {
            stride,
            cuts: Cuts::new(rows, stride),
            row_of: (0..rows * stride).map(|cell| (cell / stride) as u16).collect(),
            halves: [32, 16, 8, 4, 2, 1]
                .map(|rows| Some(rows * stride).filter(|&by| by < 64).unwrap_or(0)),
            piece: 64 / stride * stride,
            mirror: CellMap::new(rows * stride, |cell| cell + stride - 1 - 2 * (cell % stride)),
            transpose: CellMap::new(stride * stride, |cell| cell % stride * stride + cell / stride),
        }
    }

    /// `set` shifted into the corner, and the rows and the columns that it spans.
    #[inline(always)]
    fn in_corner(&self, set: W) -> (W, u32, u32) {
        let stride = self.stride;
        let top = u32::from(self.row_of[set.first() as usize]);
        let rows = u32::from(self.row_of[set.last() as usize]) + 1 - top;
        // The rows are laid on each other, to see which columns are in use.
        let mut folded = set.limb(0);
        if W::LIMBS > 1 {
            let pieces = (0..self.row_of.len() as u32).step_by(self.piece as usize);
            folded = pieces.fold(0, |all, start| all | (set >> start).limb(0));
        }
        for by in self.halves {
            folded |= folded >> by;
        }
        let used = folded as u32 & ((1 << stride) - 1);
        let left = used.trailing_zeros();
        (set >> (top * stride + left), rows, 32 - used.leading_zeros() - left)
    }

    #[inline(always)]
    fn canonical(&self, set: W) -> (W, Flips) {
        let (set, rows, columns) = self.in_corner(set);
        if rows > columns {
            return self.least_flip(set, rows, columns);
        }
        let turned = self.least_flip(self.transpose.apply(set), columns, rows);
        if rows < columns {
            return turned;
        }
        std::cmp::min_by_key(turned, self.least_flip(set, rows, columns), |form| form.0)
    }

    /// `set` as it is, mirrored, upended and turned. It lies in the corner, and spans `rows` and
    /// `columns`.
    #[inline(always)]
    fn flips(&self, set: W, rows: u32, columns: u32) -> [W; 4] {
        let beyond = W::BITS - ((rows - 1) * self.stride + columns);
        let mirrored = self.mirror.apply(set) >> (self.stride - columns);
        [set, mirrored, mirrored.reversed() >> beyond, set.reversed() >> beyond]
    }

    #[inline(always)]
    fn least_flip(&self, set: W, rows: u32, columns: u32) -> (W, Flips) {
        let (stride, [_, mirrored, upended, turned]) =
            (self.stride, self.flips(set, rows, columns));
        let which = u8::from(mirrored == set)
            | u8::from(upended == set) << 1
            | u8::from(turned == set) << 2;
        (set.min(mirrored).min(upended.min(turned)), Flips { which, rows, columns, stride })
    }
}

/// Sectors of equal width around a circle. Any cells after them stay in place.
pub(super) struct Ring<W> {
    width: u32,
    len: u32,
    rim: W,
    /// The first cell of each sector.
    leaders: W,
    reflect: CellMap<W>,
}

impl<W: Word> Ring<W> {
    fn new(sectors: u32, width: u32) -> Self {
        let len = sectors * width;
        Self {
            width,
            len,
            rim: W::of(0..len),
            leaders: W::of((0..sectors).map(|sector| sector * width)),
            reflect: CellMap::new(len, |cell| (sectors - 1 - cell / width) * width + cell % width),
        }
    }

    #[inline(always)]
    fn turned(&self, set: W, by: u32) -> W {
        (set >> by | set << (self.len - by - 1) << 1) & self.rim
    }

    #[inline(always)]
    fn canonical(&self, set: W) -> W {
        let mut least = self.rim;
        for image in [set & self.rim, self.reflect.apply(set)] {
            // Few turns need a try: those that begin with a leader whose forerunner is gone.
            let starts = image & self.leaders & !self.turned(image, self.len - self.width);
            for start in (if starts.is_empty() { self.leaders } else { starts }).cells() {
                least = least.min(self.turned(image, start));
            }
        }
        least | set & !self.rim
    }
}

/// A map from cells to cells, applied to a set a byte at a time.
struct CellMap<W>(Vec<[W; 256]>);

impl<W: Word> CellMap<W> {
    /// The map that sends each of the first `cells` to its `image`.
    fn new(cells: u32, image: impl Fn(u32) -> u32) -> Self {
        let table = |byte: u32| {
            let mut images = [W::EMPTY; 256];
            for bits in 1..256usize {
                let cell = 8 * byte + bits.trailing_zeros();
                let lowest = if cell < cells { W::cell(image(cell)) } else { W::EMPTY };
                images[bits] = images[bits & (bits - 1)] | lowest;
            }
            images
        };
        Self((0..cells.div_ceil(8)).map(table).collect())
    }

    #[inline(always)]
    fn apply(&self, set: W) -> W {
        let mut image = W::EMPTY;
        for (byte, images) in self.0.iter().enumerate().take(8 * W::LIMBS) {
            image = image | images[usize::from((set.limb(byte / 8) >> (8 * (byte % 8))) as u8)];
        }
        image
    }
}
