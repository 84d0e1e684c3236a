//! What is known of each component, in one hash table that all threads read and write at once.
//!
//! Keys are stored whole, so a collision costs time and never gives a wrong value. While threads
//! share the table, entries are only added or refined. Growing and forgetting need `&mut`.

use std::cell::UnsafeCell;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::fill::prefetch::prefetch;
use crate::settings::facts::Known;

/// What a component can be in the search.
pub(crate) trait Key: Clone + Default + Eq + Hash + Send + Sync {}

impl<T: Clone + Default + Eq + Hash + Send + Sync> Key for T {}

/// A refutation is kept for the values below this.
pub(super) const REFUTABLE: u64 = 48;

/// The logarithm of the work that a fact took is below this.
pub(crate) const WORK_LEVELS: usize = 64;

/// A component's nimber, or else values that it does not have, and the work that this took.
///
/// The low 48 bits are the nimber or the set of refuted values. The next 6 hold the logarithm of
/// the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fact(u64);

impl Fact {
    const VALUES: u64 = (1 << REFUTABLE) - 1;
    const WORK: u64 = 63 << REFUTABLE;
    const EXACT: u64 = 1 << 54;
    /// A checkpoint has all that this fact says, so it need not be saved again.
    const SAVED: u64 = 1 << 55;

    pub(crate) fn from_checkpoint(known: Known, work: u16) -> Self {
        let fact = match known {
            Known::Value(nimber) if nimber <= Self::VALUES => Self::exactly(nimber),
            Known::Value(_) => Self::default(),
            Known::NoneOf(values) => Self::none_of(values),
        };
        Self(fact.0 | Self::SAVED).costing(1 << usize::from(work).min(WORK_LEVELS - 1))
    }

    pub(crate) fn is_from_checkpoint(self) -> bool {
        self.0 & Self::SAVED != 0
    }

    pub(crate) fn known(self) -> Known {
        self.nimber().map_or(Known::NoneOf(self.refuted()), Known::Value)
    }

    pub(crate) fn exactly(nimber: u64) -> Self {
        Self(Self::EXACT | nimber)
    }

    pub(crate) fn none_of(values: u64) -> Self {
        Self(values & Self::VALUES)
    }

    pub(super) fn costing(self, positions: u64) -> Self {
        Self(
            self.0 & !Self::WORK
                | u64::from(positions.max(1).ilog2()).max(self.work() as u64) << REFUTABLE,
        )
    }

    #[inline(always)]
    pub(super) fn nimber(self) -> Option<u64> {
        (self.0 & Self::EXACT != 0).then_some(self.0 & Self::VALUES)
    }

    /// The refuted values of a fact that gives no nimber, a bit for each.
    #[inline(always)]
    pub(super) fn refuted(self) -> u64 {
        self.0 & Self::VALUES
    }

    /// Whether the nimber is `value`, if that is known.
    #[inline(always)]
    pub(super) fn answer(self, value: u64) -> Option<bool> {
        match self.nimber() {
            Some(nimber) => Some(nimber == value),
            None => (value < REFUTABLE && self.0 >> value & 1 == 1).then_some(false),
        }
    }

    pub(crate) fn work(self) -> usize {
        ((self.0 & Self::WORK) >> REFUTABLE) as usize
    }

    pub(super) fn and(self, other: Self) -> Self {
        let values = match (self.nimber(), other.nimber()) {
            (Some(_), _) => self.0,
            (_, Some(_)) => other.0,
            _ => self.0 | other.0,
        };
        let work = (self.0 & Self::WORK).max(other.0 & Self::WORK);
        Self(values & (Self::EXACT | Self::VALUES) | work | self.0 & other.0 & Self::SAVED)
    }
}

/// Chooses the facts that took the most work, out of some that are met one by one.
pub(crate) struct Quota {
    /// For each level of work, how many facts there are and how many are kept.
    counts: [usize; WORK_LEVELS],
    kept: [usize; WORK_LEVELS],
    credit: [usize; WORK_LEVELS],
}

impl Quota {
    pub(super) fn new(counts: [usize; WORK_LEVELS], most: usize) -> Self {
        let (mut kept, mut room) = (counts, most);
        for count in kept.iter_mut().rev() {
            *count = room.min(*count);
            room -= *count;
        }
        Self { counts, kept, credit: [0; WORK_LEVELS] }
    }

    /// Facts come in the order of their hashes. Those of a level that is kept in part are therefore
    /// spread evenly, or they would clog one end of the table.
    pub(crate) fn admits(&mut self, fact: Fact) -> bool {
        let work = fact.work();
        self.credit[work] += self.kept[work];
        let is_kept = self.credit[work] >= self.counts[work];
        if is_kept {
            self.credit[work] -= self.counts[work];
        }
        is_kept
    }
}

/// The states of a slot. A filled slot has its fact in the other bits.
const VACANT: u64 = 0;
const CLAIMED: u64 = 1 << 62;
const FILLED: u64 = 1 << 63;

#[derive(Default)]
struct Slot<K> {
    state: AtomicU64,
    key: UnsafeCell<K>,
}

// SAFETY: through a shared reference, a key is written only by the one thread that has moved the
// state from `VACANT` to `CLAIMED`, and read only after that thread has released `FILLED`.
unsafe impl<K: Send + Sync> Sync for Slot<K> {}

impl<K> Slot<K> {
    /// The slot's state, and its key if it is filled.
    #[inline(always)]
    fn read(&self) -> (u64, Option<&K>) {
        let state = self.state.load(Acquire);
        // SAFETY: the key of a filled slot never changes while the slot is shared.
        (state, (state & FILLED != 0).then(|| unsafe { &*self.key.get() }))
    }
}

pub(crate) struct Memo<K> {
    slots: Vec<Slot<K>>,
}

impl<K: Key> Memo<K> {
    pub(super) const SLOT_BYTES: u64 = size_of::<Slot<K>>() as u64;

    pub(super) fn new(slots: usize) -> Self {
        Self { slots: std::iter::repeat_with(Slot::default).take(slots).collect() }
    }

    pub(super) fn slots(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    /// Starts to bring a key's slot into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.home(hash)]);
    }

    /// The caller keeps some slots vacant, here and in [`Self::add`].
    #[inline(always)]
    pub(super) fn get(&self, key: &K, hash: u64) -> Fact {
        let mut index = self.home(hash);
        loop {
            match self.slots[index].read() {
                (state, Some(stored)) if stored == key => return Fact(state ^ FILLED),
                (VACANT, _) => return Fact::default(),
                _ => index = self.after(index),
            }
        }
    }

    /// Adds `fact` to what is known of `key`, and tells whether that took a new slot.
    pub(super) fn add(&self, key: K, hash: u64, fact: Fact) -> bool {
        let mut index = self.home(hash);
        loop {
            let slot = &self.slots[index];
            match slot.read() {
                (_, Some(stored)) if *stored == key => {
                    let refine = |state| Some(FILLED | Fact(state).and(fact).0);
                    let _ = slot.state.fetch_update(Relaxed, Relaxed, refine);
                    return false;
                }
                (_, Some(_)) => index = self.after(index),
                _ if slot.state.compare_exchange(VACANT, CLAIMED, Acquire, Relaxed).is_ok() => {
                    // SAFETY: this thread has claimed the slot, and no other reads it until it is filled.
                    unsafe { *slot.key.get() = key };
                    slot.state.store(FILLED | fact.0, Release);
                    return true;
                }
                _ => std::thread::yield_now(),
            }
        }
    }

    pub(crate) fn fact(&self, key: &K) -> Fact {
        self.get(key, hash_of(key))
    }

    /// Makes a new fact about `key`, if there is one, count as at least this level of `work`.
    pub(crate) fn raise_work(&self, key: &K, work: usize) {
        let fact = self.fact(key);
        if fact != Fact::default() && !fact.is_from_checkpoint() {
            self.add(key.clone(), hash_of(key), Fact::default().costing(1 << work));
        }
    }

    pub(crate) fn facts(&self) -> impl Iterator<Item = (&K, Fact)> {
        let slots = self.slots.iter().map(Slot::read);
        slots.filter_map(|(state, key)| Some((key?, Fact(state ^ FILLED))))
    }

    fn put_back(&mut self, mut slot: Slot<K>) {
        let mut index = self.home(hash_of(slot.key.get_mut()));
        while *self.slots[index].state.get_mut() != VACANT {
            index = self.after(index);
        }
        self.slots[index] = slot;
    }

    pub(super) fn grow(&mut self, slots: usize) {
        for mut slot in std::mem::replace(self, Self::new(slots)).slots {
            if *slot.state.get_mut() != VACANT {
                self.put_back(slot);
            }
        }
    }

    /// Keeps the `most` facts that took the most work, and returns their number.
    pub(super) fn forget_all_but(&mut self, most: usize) -> usize {
        let mut counts = [0; WORK_LEVELS];
        self.facts().for_each(|(_, fact)| counts[fact.work()] += 1);
        let mut quota = Quota::new(counts, most);
        // From a vacant slot on, each entry is met after all those between it and its home.
        let mut index = self.slots.iter().position(|slot| slot.read().0 == VACANT).unwrap_or(0);
        for _ in 0..self.slots.len() {
            index = self.after(index);
            let mut slot = std::mem::take(&mut self.slots[index]);
            let state = *slot.state.get_mut();
            if state != VACANT && quota.admits(Fact(state)) {
                self.put_back(slot);
            }
        }
        quota.kept.iter().sum()
    }
}

#[inline(always)]
pub(super) fn hash_of(key: &impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(key)
}
