//! Numbers for the positions outside a table, in the order in which they are met.

use indexmap::IndexMap;

use crate::table::{Axis, Cuboid, Shape};

/// What a position takes besides its coordinates, if it is found by hashing.
const ENTRY_BYTES: u64 = 96;

/// Marks the place of a position that is found by hashing.
const FAR: u64 = 1 << 63;

/// A box around a table may be at most so many times as large.
const MOST_SPREAD: u64 = 8;

/// The finished game, which is empty, has the number 0.
pub(super) struct Numbering {
    /// A box in which most moves out of a table end, with the number of each position that has one, or else 0.
    /// Looking there is several times as quick as hashing.
    near: Option<(Cuboid, Vec<u32>)>,
    far: IndexMap<Box<[i64]>, u32, foldhash::fast::RandomState>,
    /// For each number, the rank in the box, or [`FAR`] and the index in the map.
    places: Vec<u64>,
}

impl Numbering {
    pub(super) fn new() -> Self {
        Self { near: None, far: IndexMap::from_iter([(Box::default(), 0)]), places: vec![FAR] }
    }

    /// With a box twice as long as `shape` in each coordinate, if that takes at most so many `bytes`.
    pub(super) fn around(shape: &dyn Shape, bytes: u64) -> Self {
        let near = || {
            let axes = shape
                .extent()?
                .1
                .into_iter()
                .map(|last| Some(Axis { first: 0, len: last.checked_mul(2)? + 1 }));
            let axes =
                axes.collect::<Option<Vec<_>>>().filter(|it| it.len() == shape.columns().len())?;
            let cuboid = Cuboid::new(shape.columns().to_vec(), axes)?;
            let fits = cuboid.len() <= (MOST_SPREAD * shape.len()).min(bytes / 4);
            // The system hands out only those pages of zeros that are written to.
            fits.then(|| (cuboid.clone(), vec![0; cuboid.len() as usize]))
        };
        Self { near: near(), ..Self::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    fn rank(&self, position: &[i64]) -> Option<usize> {
        Some(self.near.as_ref().filter(|_| !position.is_empty())?.0.rank(position)? as usize)
    }

    #[inline]
    pub(super) fn number(&self, position: &[i64]) -> Option<usize> {
        match self.rank(position).zip(self.near.as_ref()) {
            Some((rank, (_, numbers))) => Some(numbers[rank] as usize).filter(|&number| number > 0),
            None => self.far.get(position).map(|&number| number as usize),
        }
    }

    /// The number of `position`, which gets the next if it is new, and the bytes that this took.
    pub(super) fn add(&mut self, position: &[i64]) -> (usize, u64) {
        if let Some(number) = self.number(position) {
            return (number, 0);
        }
        let number = self.len();
        if let Some((rank, (_, numbers))) = self.rank(position).zip(self.near.as_mut()) {
            numbers[rank] = number as u32;
            self.places.push(rank as u64);
            return (number, size_of::<u64>() as u64);
        }
        self.places.push(FAR | self.far.insert_full(position.into(), number as u32).0 as u64);
        (number, ENTRY_BYTES + size_of_val(position) as u64)
    }

    /// Writes the position with this `number`.
    pub(super) fn position(&self, number: usize, position: &mut Vec<i64>) {
        match (self.places[number], &self.near) {
            (rank @ ..FAR, Some((cuboid, _))) => {
                position.resize(cuboid.columns().len(), 0);
                cuboid.unrank(rank, position);
            }
            (place, _) => self.far.get_index((place ^ FAR) as usize).expect("a place in the map").0
                [..]
                .clone_into(position),
        }
    }
}
