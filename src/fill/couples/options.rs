//! The options of the components that a thread is searching, on one stack.

use std::ops::Range;

use super::memo::{Fact, Key, Memo, hash_of};

#[derive(Clone, Default)]
pub(super) struct Part<K> {
    pub(super) key: K,
    pub(super) hash: u64,
    pub(super) size: u32,
}

/// An option: the sum of a Nim heap and some parts whose nimbers are not known yet.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub(super) heap: u64,
    start: u32,
    end: u32,
    /// What is known of the only part, if there is just one.
    pub(super) fact: Fact,
    /// A guess at how long the sum takes to search.
    pub(super) cost: i64,
}

impl Sum {
    /// The largest part is the last.
    pub(super) fn parts(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Room for a table that a game keeps for one thread, from one listing to the next.
#[derive(Default)]
pub(crate) struct Recent<K> {
    pub(crate) entries: Vec<K>,
    /// How often an entry has been written.
    pub(crate) added: usize,
}

/// Receives options, each as its parts and then [`Self::end_option`].
#[derive(Default)]
pub(crate) struct Options<K> {
    pub(super) parts: Vec<Part<K>>,
    pub(super) sums: Vec<Sum>,
    /// Room for a game to keep the parts that it will give later. Each sum of them is a Nim heap,
    /// and the end of its parts.
    pub(crate) waiting: Vec<K>,
    pub(crate) waiting_sums: Vec<(u64, usize)>,
    pub(crate) recent: Recent<K>,
    /// The heap and the first part of the option that is being received.
    heap: u64,
    start: usize,
}

impl<K: Key> Options<K> {
    #[inline(always)]
    pub(crate) fn add_heap(&mut self, nimber: u64) {
        self.heap ^= nimber;
    }

    /// `size` says which parts are quicker to search, and has no bearing on any value.
    #[inline(always)]
    pub(crate) fn add_part(&mut self, key: K, size: u32) {
        self.parts.push(Part { hash: hash_of(&key), key, size });
    }

    #[inline(always)]
    pub(crate) fn end_option(&mut self) {
        let (start, end) = (self.start as u32, self.parts.len() as u32);
        self.sums.push(Sum { heap: self.heap, start, end, fact: Fact::default(), cost: 0 });
        (self.heap, self.start) = (0, self.parts.len());
    }

    /// Each option as its heap and its parts.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, impl Iterator<Item = &K>)> {
        let parts = |sum: &Sum| self.parts[sum.parts()].iter().map(|part| &part.key);
        self.sums.iter().map(move |sum| (sum.heap, parts(sum)))
    }

    /// Takes the only option, and gives its part if that is all that it has.
    pub(crate) fn take_only_part(&mut self) -> Option<K> {
        let is_one_part = matches!((&self.sums[..], &self.parts[..]), ([Sum { heap: 0, .. }], [_]));
        let part = self.parts.pop().filter(|_| is_one_part);
        self.truncate((0, 0));
        part.map(|part| part.key)
    }

    pub(super) fn height(&self) -> (usize, usize) {
        (self.sums.len(), self.parts.len())
    }

    pub(super) fn truncate(&mut self, (sums, parts): (usize, usize)) {
        self.sums.truncate(sums);
        self.parts.truncate(parts);
        self.start = parts;
    }

    /// Looks up every part above `height`. A part with a known nimber joins its option's heap, and
    /// equal parts cancel. Returns the nimbers below 64 of the options that this settles.
    pub(super) fn look_up(&mut self, height: (usize, usize), memo: &Memo<K>) -> u64 {
        self.parts[height.1..].iter().for_each(|part| memo.prefetch(part.hash));
        let mut settled = 0;
        for sum in &mut self.sums[height.0..] {
            let parts = &mut self.parts[sum.parts()];
            let mut open = 0;
            for index in 0..parts.len() {
                let fact = memo.get(&parts[index].key, parts[index].hash);
                if let Some(nimber) = fact.nimber() {
                    sum.heap ^= nimber;
                } else if let Some(twin) = (0..open).find(|&it| parts[it].key == parts[index].key) {
                    open -= 1;
                    parts.swap(twin, open);
                    sum.fact = Fact::default();
                } else {
                    parts.swap(open, index);
                    open += 1;
                    sum.fact = if open == 1 { fact } else { Fact::default() };
                }
            }
            sum.end = sum.start + open as u32;
            if open > 1 {
                parts[..open].sort_unstable_by_key(|part| part.size);
            } else if open == 0 && sum.heap < 64 {
                settled |= 1 << sum.heap;
            }
        }
        settled
    }
}
