//! What speculation leaves to scalar code, because it is too uncommon to pay for vector code.
//!
//! A heap whose key is too high for the vector code is done again by the plain rule:
//!
//! ```text
//! for each term: seen[term.key xor key(n − term.distance)] = true
//! key(n) = the least key that was not seen
//! ```
//!
//! *Strays* are the common options that the planes cannot give, chiefly those of terms that reach
//! further back than the planes do. They are read from the packed table.

use std::cell::Cell;

use crate::fill::heap::pairs::sparse::space::{NO_KEY, Space, Term};
use crate::table::Packed;

/// Every key, and its xor with [`NO_KEY`], is below this.
const KEYS: usize = 1 << 12;

/// The common options that are no term within the planes' reach.
#[derive(Default)]
pub(super) struct Strays {
    /// See [`Space::crossings`].
    pub(super) crossings: Vec<(u64, u16)>,
    /// The terms beyond the planes' reach.
    pub(super) remote: Vec<Term>,
    /// For each of those, the keys that it gives the heaps from `first` on.
    keys: Vec<Vec<u16>>,
    first: u64,
}

impl Strays {
    /// Reads from `table` what the remote terms need for `count` heaps from `first` on.
    pub(super) fn fetch(&mut self, space: &Space, table: &Packed, first: u64, count: usize) {
        self.crossings.retain(|&(heap, _)| heap >= first);
        self.first = first;
        self.keys.resize_with(self.remote.len(), Vec::new);
        for (term, keys) in self.remote.iter().zip(&mut self.keys) {
            keys.resize(count, NO_KEY);
            space.read_keys(table, first as i64 - term.distance as i64, keys);
            keys.iter_mut().for_each(|key| *key ^= term.key);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.crossings.is_empty() && self.remote.is_empty()
    }

    /// Visits the options of `count` heaps from `first` on, as the heap's offset and the option's
    /// key, which may stand for none.
    pub(super) fn for_each(&self, first: u64, count: usize, mut visit: impl FnMut(usize, u16)) {
        let heaps = first..first + count as u64;
        for &(heap, key) in self.crossings.iter().filter(|(heap, _)| heaps.contains(heap)) {
            visit((heap - first) as usize, key);
        }
        for keys in &self.keys {
            let keys = keys.iter().skip((first - self.first) as usize).take(count);
            keys.enumerate().for_each(|(offset, &key)| visit(offset, key));
        }
    }
}

/// Finds one heap's key from every term in turn.
pub(super) struct Scalar {
    /// The distance and key of each term within the planes' reach.
    terms: Vec<(u32, u16)>,
    seen: Box<[u8; KEYS]>,
    /// A power of two above every key in use, and so above the xor of any two.
    ceiling: usize,
}

impl Scalar {
    /// For heaps whose keys are below `keys`.
    pub(super) fn new(keys: usize) -> Self {
        Self { terms: Vec::new(), seen: Box::new([0; KEYS]), ceiling: keys.next_power_of_two() }
    }

    pub(super) fn terms(&self) -> usize {
        self.terms.len()
    }

    /// Takes note of `term`. If it `is_remote`, [`Strays`] applies it and only its key matters here.
    pub(super) fn add(&mut self, term: Term, is_remote: bool) {
        self.ceiling = self.ceiling.max((usize::from(term.key) + 1).next_power_of_two());
        if !is_remote {
            self.terms.push((term.distance as u32, term.key));
        }
    }

    /// The key of `heap`, which follows `keys`.
    pub(super) fn key(&mut self, keys: &[Cell<u16>], strays: &Strays, heap: u64) -> usize {
        let seen = &mut *self.seen;
        seen[..self.ceiling + 8].fill(0);
        strays.for_each(heap, 1, |_, key| seen[usize::from(key) % KEYS] = 1);
        let option = |&(distance, key): &(u32, u16)| {
            usize::from(keys[keys.len() - distance as usize].get() ^ key) % KEYS
        };
        let (eights, rest) = self.terms.as_chunks::<8>();
        for eight in eights {
            // All loads come first: a load may have to wait for the address of every earlier store.
            let options: [usize; 8] = std::array::from_fn(|index| option(&eight[index]));
            options.into_iter().for_each(|key| seen[key] = 1);
        }
        rest.iter().for_each(|term| seen[option(term)] = 1);
        let full = seen.as_chunks::<8>().0.iter().take_while(|&&eight| eight == [1; 8]).count();
        8 * full + seen[8 * full..].iter().take_while(|&&seen| seen == 1).count()
    }
}
