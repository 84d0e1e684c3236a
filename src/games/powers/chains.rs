//! The nimber of a chain b, b², …: the game on exponents in which a move erases an exponent and
//! its multiples.
//!
//! Join two exponents if one divides the other. A move stays within one connected *part*, so a set
//! of exponents is the sum of its parts.
//!
//! ```text
//! nimber(set):  cancel equal branches; return the xor of part(p) over the connected parts p
//! part(p):      if one exponent divides all of p:  1 + nimber(p without it)
//!               otherwise, remembered:             mex of nimber(p after each move)
//! ```
//!
//! - If one exponent divides all the others, erasing it ends the part, and that move stays available
//!   to the last. Such an extra move to 0 raises every nimber by one.
//! - The multiples of a prime from 11 on form a *branch*. No exponent below 121 lies in two
//!   branches or is a multiple of a branch's member without being in that branch. So branches can
//!   change places, and two equal ones cancel: a move in one is answered by the same move in the
//!   other.
//!
//! Threads all search the same chain, each in another order, and share one table of solved parts.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::Result;
use crate::rules::cells::Word;
use crate::settings::Settings;

/// The exponents that are in no branch, but for 1, which the search never sees.
const TRUNK: [u32; 34] = [
    2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 18, 20, 21, 24, 25, 27, 28, 30, 32, 35, 36, 40, 42,
    45, 48, 49, 50, 54, 56, 60, 63,
];
const BRANCHES: [u32; 7] = [11, 13, 17, 19, 23, 29, 31];

/// A set of exponents has a bit for each of the trunk, then for each branch in turn, so that
/// divisors come before multiples. The primes from 37 on stand alone and need none.
const BITS: usize = 55;

/// The first bit of each branch, and the end of the last.
const STARTS: [usize; 8] = {
    let (mut starts, mut branch) = ([TRUNK.len(); 8], 0);
    while branch < BRANCHES.len() {
        starts[branch + 1] = starts[branch] + 63 / BRANCHES[branch] as usize;
        branch += 1;
    }
    starts
};

const FIRST_SLOTS: usize = 1 << 10;

/// The parts that a thread solves between two progress reports.
const ROUND: u64 = 1 << 16;

fn exponents() -> impl Iterator<Item = u32> {
    let branch = |prime| (1..=63 / prime).map(move |factor| factor * prime);
    TRUNK.into_iter().chain(BRANCHES.into_iter().flat_map(branch))
}

/// Remembers every part that it has solved.
pub(crate) struct Chains {
    /// For the bit of each exponent, the bits of that exponent's multiples.
    multiples: [u64; BITS],
    /// An open hash table that threads share. A slot holds a part in its low bits, and the part's
    /// nimber in its high bits.
    slots: Vec<AtomicU64>,
    solved: u64,
}

impl Chains {
    pub(crate) fn new() -> Self {
        let mut multiples = [0; BITS];
        for (set, divisor) in multiples.iter_mut().zip(exponents()) {
            *set = select(|exponent| exponent % divisor == 0);
        }
        Self { multiples, slots: empty_slots(FIRST_SLOTS), solved: 0 }
    }

    /// The nimber of the exponents whose bits are set in `chain`, which holds their divisors too.
    pub(crate) fn nimber(&mut self, chain: u64, settings: &Settings) -> Result<u64> {
        if chain == 0 {
            return Ok(0);
        }
        let set = select(|exponent| chain >> exponent & 1 == 1);
        let lone_primes = u64::from(chain.count_ones() - 1 - set.count_ones());
        let mut threads = 1;
        loop {
            let room = (self.slots.len() as u64 / 4 * 3).saturating_sub(self.solved) / threads;
            if room < 64 {
                self.grow(chain.ilog2(), settings)?;
                continue;
            }
            let quota = room.min(ROUND);
            let search = |thread: usize| {
                let mut search =
                    ChainSearch { chains: self, thread: thread as u32, quota, solved: 0 };
                (search.sum(set), search.solved)
            };
            let results = match threads {
                1 => vec![search(0)],
                _ => rayon::broadcast(|context| search(context.index())),
            };
            self.solved += results.iter().map(|result| result.1).sum::<u64>();
            if let Some(rest) = results.iter().find_map(|result| result.0) {
                return Ok(1 + (rest ^ lone_primes & 1));
            }
            settings.check_cancelled()?;
            threads = rayon::current_num_threads() as u64;
        }
    }

    fn grow(&mut self, length: u32, settings: &Settings) -> Result<()> {
        let len = 2 * self.slots.len();
        let what = format_args!("the search of a chain of {length} powers");
        settings.require_memory(12 * len as u128, what)?;
        let old = std::mem::replace(&mut self.slots, empty_slots(len));
        for entry in old.into_iter().map(AtomicU64::into_inner).filter(|&entry| entry != 0) {
            self.insert(entry);
        }
        Ok(())
    }

    fn home(&self, part: u64) -> usize {
        let mixed = (part ^ part >> 27).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    fn get(&self, part: u64) -> Option<u64> {
        let mut slot = self.home(part);
        loop {
            match self.slots[slot].load(Relaxed) {
                0 => return None,
                entry if entry % (1 << BITS) == part => return Some(entry >> BITS),
                _ => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// Whether the entry is new.
    fn insert(&self, entry: u64) -> bool {
        let mut slot = self.home(entry % (1 << BITS));
        loop {
            match self.slots[slot].compare_exchange(0, entry, Relaxed, Relaxed) {
                Ok(_) => return true,
                Err(other) if other == entry => return false,
                Err(_) => slot = (slot + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// The part of `set` that holds its first member.
    fn first_part(&self, set: u64) -> u64 {
        let mut part = set & self.multiples[set.trailing_zeros() as usize];
        loop {
            // The first member not yet seen is minimal, and joins if their multiples meet.
            let (before, mut unseen) = (part, set & !part);
            while unseen != 0 {
                let above = set & self.multiples[unseen.trailing_zeros() as usize];
                part |= if above & part != 0 { above } else { 0 };
                unseen &= !above;
            }
            if part == set || part == before {
                return part;
            }
        }
    }
}

fn empty_slots(len: usize) -> Vec<AtomicU64> {
    std::iter::repeat_with(AtomicU64::default).take(len).collect()
}

fn select(test: impl Fn(u32) -> bool) -> u64 {
    exponents().enumerate().map(|(bit, exponent)| u64::from(test(exponent)) << bit).sum()
}

/// Cancels equal branches and sorts the others, longest first.
fn reduced(set: u64) -> u64 {
    let branch = |ends: &[usize]| (set % (1 << ends[1])) >> ends[0];
    let mut unpaired = STARTS.windows(2).fold(0u32, |seen, ends| seen ^ 1 << branch(ends)) & !1;
    let mut result = set % (1 << STARTS[0]);
    for start in STARTS {
        let Some(branch) = unpaired.checked_ilog2() else { break };
        unpaired ^= 1 << branch;
        result |= u64::from(branch) << start;
    }
    result
}

/// One thread's search. It gives up with `None` once it has solved its quota of parts.
struct ChainSearch<'a> {
    chains: &'a Chains,
    thread: u32,
    quota: u64,
    solved: u64,
}

impl ChainSearch<'_> {
    fn sum(&mut self, set: u64) -> Option<u64> {
        let (mut rest, mut nimber) = (reduced(set), 0);
        while rest != 0 {
            let part = self.chains.first_part(rest);
            rest ^= part;
            nimber ^= self.part(part)?;
        }
        Some(nimber)
    }

    fn part(&mut self, part: u64) -> Option<u64> {
        let Chains { multiples, .. } = self.chains;
        if part.is_power_of_two() {
            return Some(1);
        }
        if part & !multiples[part.trailing_zeros() as usize] == 0 {
            return Some(1 + self.sum(part & (part - 1))?);
        }
        if let Some(nimber) = self.chains.get(part) {
            return Some(nimber);
        }
        // Most options are solved parts as they stand. Looking all of them up in one tight loop
        // lets their cache misses overlap.
        let mut found = [0; BITS];
        for bit in part.cells() {
            found[bit as usize] = reduced(part & !multiples[bit as usize]);
        }
        let (mut seen, mut open) = (0u64, 0u64);
        let mut entries = [0; BITS];
        for bit in part.cells().map(|bit| bit as usize) {
            entries[bit] = self.chains.slots[self.chains.home(found[bit])].load(Relaxed);
        }
        for bit in part.cells().map(|bit| bit as usize) {
            if entries[bit] % (1 << BITS) == found[bit] {
                seen |= 1 << (entries[bit] >> BITS);
            } else {
                open |= 1 << bit;
            }
        }
        // Each thread starts at another move, so that they seldom solve the same part at once.
        let turn = self.thread * (7 + part.count_ones()) % 64;
        for bit in open.rotate_right(turn).cells() {
            seen |= 1 << self.sum(found[((bit + turn) % 64) as usize])?;
        }
        if self.solved == self.quota {
            return None;
        }
        let nimber = u64::from(seen.trailing_ones());
        self.solved += u64::from(self.chains.insert(part | nimber << BITS));
        Some(nimber)
    }
}
