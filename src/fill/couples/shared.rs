//! What the threads of one search share, and the pauses in which its memo grows, forgets or is saved.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::memo::{Key, Memo};
use super::{Arena, MemoSaver};
use crate::error::{Error, Result};
use crate::settings::{Settings, size_in_words};

/// A thread reports after this many positions, so it fills no more slots than this unseen.
pub(super) const BATCH: u64 = 64;

/// Progress is shown, and a checkpoint considered, after this many positions.
const PROGRESS_STEP: u64 = 1 << 13;

/// A memo smaller than this grows fourfold, which saves copying and wastes little.
const SMALL_SLOTS: usize = 1 << 22;

/// The budget of a search: after forgetting this often it mostly repeats itself, and gives up.
const MOST_FORGETTINGS: u32 = 1000;

/// Threads avoid each other only this near the root. Deeper searches are too short to collide.
const MARKED_DEPTH: usize = 10;
const MARKS: usize = 1 << 10;

/// The memo and its counts, which last from one question to the next.
pub(super) struct Store<K> {
    pub(super) memo: RwLock<Memo<K>>,
    filled: AtomicUsize,
    pub(super) positions: AtomicU64,
    /// The memo is tended when it has this many entries.
    room: AtomicUsize,
    /// The slots that fit in the memory limit.
    most_slots: usize,
    /// The slots that threads may fill before they notice that the memo is full.
    slack: usize,
    /// The memory that keys hold outside themselves: those in the memo, those of the options that
    /// the threads are searching, and what both may take together.
    memo_key_bytes: AtomicU64,
    option_key_bytes: AtomicU64,
    most_key_bytes: u64,
}

impl<K: Key> Store<K> {
    pub(super) fn new(key_bytes: u64, threads: usize, settings: &Settings) -> Result<Self> {
        let (slack, bytes) = (2 * BATCH as usize * threads, Memo::<K>::SLOT_BYTES + key_bytes);
        let slots = 4 * slack;
        settings.require_memory(slots as u128 * u128::from(bytes), "the search")?;
        let most_slots = settings.memory / bytes;
        Ok(Self {
            memo: RwLock::new(Memo::new(slots)),
            filled: AtomicUsize::new(0),
            positions: AtomicU64::new(0),
            room: AtomicUsize::new(slots / 2),
            most_slots: usize::try_from(most_slots).unwrap_or(usize::MAX),
            slack,
            memo_key_bytes: AtomicU64::new(0),
            option_key_bytes: AtomicU64::new(0),
            // The allocator loses up to a third in the gaps that forgotten keys leave.
            most_key_bytes: most_slots * key_bytes / 3 * 2,
        })
    }

    pub(super) fn count_filled(&self, slots: usize, key_bytes: u64) {
        self.filled.fetch_add(slots, Relaxed);
        if key_bytes > 0 {
            self.memo_key_bytes.fetch_add(key_bytes, Relaxed);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.filled.load(Relaxed) >= self.room.load(Relaxed) || self.are_keys_too_large()
    }

    fn are_keys_too_large(&self) -> bool {
        self.memo_key_bytes.load(Relaxed) + self.option_key_bytes.load(Relaxed)
            > self.most_key_bytes
    }

    /// Grows the memo, or else forgets what was quickest to find. Tells whether it forgot.
    pub(super) fn make_room(&self, arena: &dyn Arena<K>) -> bool {
        let mut memo = self.memo.write().unwrap_or_else(PoisonError::into_inner);
        if !self.are_keys_too_large() && self.grow(&mut memo) {
            return false;
        }
        let kept = self.filled.load(Relaxed).min(self.room.load(Relaxed)) / 2;
        self.filled.store(memo.forget_all_but(kept), Relaxed);
        if self.most_key_bytes > 0 {
            let bytes = memo.facts().map(|(key, _)| arena.bytes_of(key)).sum();
            self.memo_key_bytes.store(bytes, Relaxed);
        }
        true
    }

    /// Grows the memo until it has room for so many `facts`, if it can. Gives how many it takes.
    pub(super) fn reserve(&self, facts: usize) -> usize {
        let mut memo = self.memo.write().unwrap_or_else(PoisonError::into_inner);
        while self.room.load(Relaxed) <= facts && self.grow(&mut memo) {}
        facts.min(self.room.load(Relaxed) - 1)
    }

    /// Tells whether there was memory for a larger memo.
    fn grow(&self, memo: &mut Memo<K>) -> bool {
        let slots = memo.slots();
        // The old table and the new one are in memory together, so the last step is taken early.
        let wanted = slots * if slots < SMALL_SLOTS { 4 } else { 2 };
        let most = self.most_slots - slots;
        let grown = if 3 * wanted > self.most_slots { most } else { wanted };
        if grown > slots {
            memo.grow(grown);
            let room = if grown == most { grown / 4 * 3 } else { grown / 2 };
            self.room.store(room.min(grown - 2 * self.slack), Relaxed);
        }
        grown > slots
    }
}

pub(super) struct Shared<'a, K> {
    pub(super) arena: &'a dyn Arena<K>,
    pub(super) is_over: AtomicBool,
    store: &'a Store<K>,
    settings: &'a Settings,
    saver: Option<&'a MemoSaver<'a, K>>,
    /// The count of positions at which progress is next shown.
    next_report: AtomicU64,
    /// How often the memo has forgotten. The thread that holds this lock tends the memo.
    forgettings: Mutex<u32>,
    /// The hashes of components that some thread is searching.
    marks: Vec<AtomicU64>,
}

/// Tells other threads that a component is being searched, until it is dropped.
pub(super) struct Mark<'a>(&'a AtomicU64);

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// A total of bytes, and the part of it that is given back when this is dropped.
pub(super) struct Held<'a>(&'a AtomicU64, u64);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}

impl<'a, K: Key> Shared<'a, K> {
    pub(super) fn new(
        arena: &'a dyn Arena<K>,
        store: &'a Store<K>,
        saver: Option<&'a MemoSaver<'a, K>>,
        settings: &'a Settings,
    ) -> Self {
        Self {
            arena,
            is_over: AtomicBool::new(false),
            store,
            settings,
            saver,
            next_report: AtomicU64::new(store.positions.load(Relaxed) + PROGRESS_STEP),
            forgettings: Mutex::new(0),
            marks: Vec::new(),
        }
    }

    /// Prepares for several threads.
    pub(super) fn invite(&mut self) {
        self.marks.resize_with(MARKS, AtomicU64::default);
    }

    pub(super) fn memo(&self) -> RwLockReadGuard<'a, Memo<K>> {
        self.store.memo.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn mark(&self, hash: u64, depth: usize) -> Option<Mark<'_>> {
        let mark = &self.marks[hash as usize % MARKS];
        let is_mine =
            depth < MARKED_DEPTH && mark.compare_exchange(0, hash, Relaxed, Relaxed).is_ok();
        is_mine.then(|| Mark(mark))
    }

    pub(super) fn is_marked(&self, hash: u64, depth: usize) -> bool {
        depth < MARKED_DEPTH && self.marks[hash as usize % MARKS].load(Relaxed) == hash
    }

    pub(super) fn count(&self, positions: u64, (slots, key_bytes): (usize, u64)) {
        self.store.positions.fetch_add(positions, Relaxed);
        self.store.count_filled(slots, key_bytes);
    }

    /// Counts the memory that the keys of some options hold, until the result is dropped. Options
    /// cannot be forgotten, so this fails if they leave the memo too little.
    pub(super) fn hold(&self, bytes: u64) -> Result<Held<'a>> {
        let all = self.store.option_key_bytes.fetch_add(bytes, Relaxed) + bytes;
        let held = Held(&self.store.option_key_bytes, bytes);
        if all > self.store.most_key_bytes / 4 * 3 {
            return Err(Error::limit(format_args!(
                "the lines of play that the search follows do not fit in {} of memory; raise \
                 --memory, lower --threads or take a smaller position",
                size_in_words(self.settings.memory.into())
            )));
        }
        Ok(held)
    }

    fn is_report_due(&self) -> bool {
        self.store.positions.load(Relaxed) >= self.next_report.load(Relaxed)
    }

    pub(super) fn needs_tending(&self) -> bool {
        self.store.is_full() || self.is_report_due()
    }

    /// Every thread comes here, without its hold on the memo, soon after there is a need. The first
    /// does the work while the others wait.
    pub(super) fn tend(&self) -> Result<()> {
        let mut forgettings = self.forgettings.lock().unwrap_or_else(PoisonError::into_inner);
        if self.store.is_full() {
            *forgettings += u32::from(self.store.make_room(self.arena));
        }
        if *forgettings > MOST_FORGETTINGS {
            return Err(Error::limit(format_args!(
                "the search has filled its {} of memory {MOST_FORGETTINGS} times over; raise \
                 --memory or take a smaller position",
                size_in_words(self.settings.memory.into())
            )));
        }
        if self.is_report_due() {
            let positions = self.store.positions.load(Relaxed);
            self.settings.advance(positions)?;
            self.saver.map_or(Ok(()), |save| save(&self.memo()))?;
            self.next_report.store(positions + PROGRESS_STEP, Relaxed);
        }
        Ok(())
    }
}
