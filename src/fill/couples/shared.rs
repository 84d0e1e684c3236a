//! What the threads of one search share, and the pauses in which its memo grows, forgets or is saved.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use scopeguard::guard;

use super::memo::{Fact, Key, Memo, Quota, WORK_LEVELS, hash_of};
use super::{Arena, MemoSaver};
use crate::error::{Error, Result};
use crate::settings::{Settings, size_in_words};

/// A thread reports after this many positions, so it fills no more slots than this unseen.
pub(super) const BATCH: u64 = 64;

/// Progress is shown, and a checkpoint considered, after this many positions.
const PROGRESS_STEP: u64 = 1 << 13;

/// What a position costs, where the settings count steps.
const POSITION_STEPS: u64 = 128;

/// A memo smaller than this grows fourfold, which saves copying and wastes little.
const SMALL_SLOTS: usize = 1 << 22;

/// A memo that takes more bytes than this drops the facts that took one position each before it
/// grows. They are most of it, and those that have not been needed again by then seldom are.
const LARGE_BYTES: u64 = 768 << 20;

/// The budget of a search: after forgetting this often it mostly repeats itself, and gives up.
const MOST_FORGETTINGS: u32 = 1000;

/// Threads avoid each other only this near the root. Deeper searches are too short to collide.
const MARKED_DEPTH: usize = 10;
const MARKS: usize = 1 << 10;

/// A search, whose memo and counts last from one question to the next. Every call on it must give
/// the same arena.
pub(crate) struct Couples<K> {
    pub(super) threads: usize,
    pub(super) settings: Settings,
    memo: RwLock<Memo<K>>,
    filled: AtomicUsize,
    positions: AtomicU64,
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

impl<K: Key> Couples<K> {
    pub(crate) fn new(arena: &dyn Arena<K>, threads: usize, settings: &Settings) -> Result<Self> {
        let key_bytes = arena.key_bytes();
        let (slack, bytes) = (2 * BATCH as usize * threads, Memo::<K>::SLOT_BYTES + key_bytes);
        let slots = 4 * slack;
        settings.require_memory(slots as u128 * u128::from(bytes), "the search")?;
        let most_slots = settings.memory / bytes;
        Ok(Self {
            threads,
            settings: settings.clone(),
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

    pub(crate) fn memo(&mut self) -> &Memo<K> {
        self.memo.get_mut()
    }

    /// Takes over a fact that a [`MemoSaver`] was given.
    pub(crate) fn recall(&mut self, arena: &dyn Arena<K>, key: K, fact: Fact) {
        if self.is_full() {
            self.make_room(arena);
        }
        let (hash, bytes) = (hash_of(&key), arena.bytes_of(&key));
        if self.memo().add(key, hash, fact) {
            self.count_filled(1, bytes);
        }
    }

    fn count_filled(&self, slots: usize, key_bytes: u64) {
        self.filled.fetch_add(slots, Relaxed);
        if key_bytes > 0 {
            self.memo_key_bytes.fetch_add(key_bytes, Relaxed);
        }
    }

    fn is_full(&self) -> bool {
        self.filled.load(Relaxed) >= self.room.load(Relaxed) || self.are_keys_too_large()
    }

    fn are_keys_too_large(&self) -> bool {
        self.memo_key_bytes.load(Relaxed) + self.option_key_bytes.load(Relaxed)
            > self.most_key_bytes
    }

    /// Grows the memo, or else forgets what was quickest to find. Tells whether it forgot for want
    /// of memory.
    fn make_room(&self, arena: &dyn Arena<K>) -> bool {
        let mut memo = self.memo.write();
        let (room, has_room_for_keys) = (self.room.load(Relaxed), !self.are_keys_too_large());
        let is_large =
            has_room_for_keys && memo.slots() as u64 * Memo::<K>::SLOT_BYTES > LARGE_BYTES;
        let costly = is_large.then(|| memo.facts().filter(|(_, fact)| fact.work() > 0).count());
        let costly = costly.filter(|&count| count < room / 4 * 3);
        if has_room_for_keys && costly.is_none() && self.grow(&mut memo) {
            return false;
        }
        let kept = costly.unwrap_or(self.filled.load(Relaxed).min(room) / 2);
        self.filled.store(memo.forget_all_but(kept), Relaxed);
        if self.most_key_bytes > 0 {
            let bytes = memo.facts().map(|(key, _)| arena.bytes_of(key)).sum();
            self.memo_key_bytes.store(bytes, Relaxed);
        }
        costly.is_none()
    }

    /// Grows the memo for saved facts, of which `counts` has the number at each level of work, and
    /// says which of them fit. They come in the order of their hashes, so a memo that grew with them
    /// would hold them all in one cluster.
    pub(crate) fn make_room_for(&self, counts: [usize; WORK_LEVELS]) -> Quota {
        let facts = counts.iter().sum();
        while self.room.load(Relaxed) <= facts && self.grow(&mut self.memo.write()) {}
        Quota::new(counts, facts.min(self.room.load(Relaxed) - 1))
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
            let is_tight = grown == most || grown as u64 * Memo::<K>::SLOT_BYTES > LARGE_BYTES;
            let room = if is_tight { grown / 4 * 3 } else { grown / 2 };
            self.room.store(room.min(grown - 2 * self.slack), Relaxed);
        }
        grown > slots
    }
}

pub(super) struct Shared<'a, K> {
    pub(super) arena: &'a dyn Arena<K>,
    pub(super) is_over: AtomicBool,
    couples: &'a Couples<K>,
    saver: Option<&'a MemoSaver<'a, K>>,
    /// The count of positions at which progress is next shown.
    next_report: AtomicU64,
    /// How often the memo has forgotten. The thread that holds this lock tends the memo.
    forgettings: Mutex<u32>,
    /// The hashes of components that some thread is searching.
    marks: Vec<AtomicU64>,
}

impl<'a, K: Key> Shared<'a, K> {
    pub(super) fn new(
        arena: &'a dyn Arena<K>,
        couples: &'a Couples<K>,
        saver: Option<&'a MemoSaver<'a, K>>,
    ) -> Self {
        Self {
            arena,
            is_over: AtomicBool::new(false),
            couples,
            saver,
            next_report: AtomicU64::new(couples.positions.load(Relaxed) + PROGRESS_STEP),
            forgettings: Mutex::new(0),
            marks: Vec::new(),
        }
    }

    /// Prepares for several threads.
    pub(super) fn invite(&mut self) {
        self.marks.resize_with(MARKS, AtomicU64::default);
    }

    pub(super) fn memo(&self) -> RwLockReadGuard<'a, Memo<K>> {
        self.couples.memo.read()
    }

    /// Tells other threads that a component is being searched, until the result is dropped.
    pub(super) fn mark(&self, hash: u64, depth: usize) -> Option<impl Sized> {
        let mark = &self.marks[hash as usize % MARKS];
        let is_mine =
            depth < MARKED_DEPTH && mark.compare_exchange(0, hash, Relaxed, Relaxed).is_ok();
        is_mine.then(|| guard(mark, |mark| mark.store(0, Relaxed)))
    }

    pub(super) fn is_marked(&self, hash: u64, depth: usize) -> bool {
        depth < MARKED_DEPTH && self.marks[hash as usize % MARKS].load(Relaxed) == hash
    }

    pub(super) fn count(&self, positions: u64, (slots, key_bytes): (usize, u64)) {
        self.couples.positions.fetch_add(positions, Relaxed);
        self.couples.count_filled(slots, key_bytes);
    }

    /// Counts the memory that the keys of some options hold, until the result is dropped. Options
    /// cannot be forgotten, so this fails if they leave the memo too little.
    pub(super) fn hold(&self, bytes: u64) -> Result<impl Sized> {
        let all = self.couples.option_key_bytes.fetch_add(bytes, Relaxed) + bytes;
        let held =
            guard(&self.couples.option_key_bytes, move |all| _ = all.fetch_sub(bytes, Relaxed));
        if all > self.couples.most_key_bytes / 4 * 3 {
            return Err(Error::limit(format_args!(
                "the lines of play that the search follows do not fit in {} of memory; raise \
                 --memory, lower --threads or take a smaller position",
                size_in_words(self.couples.settings.memory.into())
            )));
        }
        Ok(held)
    }

    fn is_report_due(&self) -> bool {
        self.couples.positions.load(Relaxed) >= self.next_report.load(Relaxed)
    }

    pub(super) fn needs_tending(&self) -> bool {
        self.couples.is_full() || self.is_report_due()
    }

    /// Every thread comes here, without its hold on the memo, soon after there is a need. The first
    /// does the work while the others wait.
    pub(super) fn tend(&self) -> Result<()> {
        let mut forgettings = self.forgettings.lock();
        if self.couples.is_full() {
            *forgettings += u32::from(self.couples.make_room(self.arena));
        }
        if *forgettings > MOST_FORGETTINGS {
            return Err(Error::limit(format_args!(
                "the search has filled its {} of memory {MOST_FORGETTINGS} times over; raise \
                 --memory or take a smaller position",
                size_in_words(self.couples.settings.memory.into())
            )));
        }
        if self.is_report_due() {
            let positions = self.couples.positions.load(Relaxed);
            self.couples.settings.advance(positions)?;
            self.couples.settings.spend(PROGRESS_STEP * POSITION_STEPS)?;
            self.saver.map_or(Ok(()), |save| save(&self.memo()))?;
            self.next_report.store(positions + PROGRESS_STEP, Relaxed);
        }
        Ok(())
    }
}
