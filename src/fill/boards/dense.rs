//! Answers a question about a dense graph of at most 64 vertices in Node-Kayles, by a search of its
//! own.
//!
//! Each move removes a large share of a dense graph, so play is short, few positions recur, and
//! they seldom fall apart while that would matter. Finding components and canonical forms then
//! costs ten times what it saves. This search numbers the vertices afresh, so that a position is
//! one word, and reads the nimbers of the smallest graphs from a table.

use std::sync::LazyLock;

use fearless_simd::Level;

use super::instructions::with_bit_instructions;
use crate::fill::couples::Fact;
use crate::rules::cells::Word;

/// The most vertices of a graph whose nimber is read from a table, and of one that is read sooner.
const SMALL: usize = 6;
const TINY: usize = 4;

/// A graph counts as dense if play on it is expected to last at most so many moves.
const LONGEST_PLAY: u32 = 8;

/// The logarithm of the most facts that one search keeps. They fit in the second cache.
const MOST_FACT_BITS: u32 = 14;

/// So many positions of this search take as long as one of the general search.
const POSITIONS_PER_UNIT: u64 = 16;

/// The nimber of each graph on [`SMALL`] vertices. Bit b(b − 1)/2 + a stands for the edge a < b.
static NIMBERS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let bit = |a: usize, b: usize| 1 << (a.max(b) * (a.max(b) - 1) / 2 + a.min(b));
    let others = |vertex: usize| (0..SMALL).filter(move |&other| other != vertex);
    let edges_at: [usize; SMALL] = std::array::from_fn(|a| others(a).map(|b| bit(a, b)).sum());
    let mut nimbers = vec![0u8; 1 << (SMALL * (SMALL - 1) / 2)];
    // A vertex that is gone is kept without its edges, as a Nim heap of 1 that is then taken off.
    for graph in 1..nimbers.len() {
        let (mut seen, mut lone) = (0u32, 0);
        let is_joined = |vertex: usize| graph & edges_at[vertex] != 0;
        (0..SMALL).for_each(|vertex| lone ^= u8::from(!is_joined(vertex)));
        for vertex in (0..SMALL).filter(|&vertex| is_joined(vertex)) {
            let gone =
                others(vertex).filter(|&other| graph & bit(vertex, other) != 0).chain([vertex]);
            let (left, heaps) =
                gone.fold((graph, lone), |(left, heaps), it| (left & !edges_at[it], heaps ^ 1));
            seen |= 1 << (nimbers[left] ^ heaps);
        }
        nimbers[graph] = seen.trailing_ones() as u8 ^ lone;
    }
    nimbers
});

/// The values that a position may still have, a bit for each. No play here lasts 64 moves.
type Possible = u64;

struct Search {
    /// For each vertex, those that remain when it is taken.
    spared: [u64; 64],
    /// Whether two vertices are joined. The number 64 stands for none, and is joined to nothing.
    joined: [[u8; 128]; 65],
    nimbers: &'static [u8],
    /// The last position that fell on each entry, with what is known of it.
    facts: Vec<(u64, Possible)>,
    shift: u32,
    positions: u64,
    vectors: Level,
}

/// Whether `set` is small and dense enough, where each vertex has these `neighbours`.
#[inline(always)]
pub(super) fn is_dense<W: Word>(set: W, neighbours: &[W]) -> bool {
    let size = set.len();
    if size > u64::BITS {
        return false;
    }
    let degrees: u32 = set.cells().map(|vertex| (neighbours[vertex as usize] & set).len()).sum();
    let spared = 1.0 - degrees as f32 / (size * (size - 1)).max(1) as f32;
    // Each move takes one vertex, and spares that share of the others.
    (0..LONGEST_PLAY).fold(size as f32, |left, _| (left - 1.0) * spared) < 0.5
}

/// A fact that says whether the nimber of `set` is `value`, and the positions that this counts as.
/// The set [`is_dense`].
#[inline(always)]
pub(super) fn ask<W: Word>(set: W, neighbours: &[W], value: u64, vectors: Level) -> (Fact, u64) {
    let (size, bits) = (set.len(), (set.len() / 3).clamp(1, MOST_FACT_BITS));
    let mut search = Search {
        spared: [0; 64],
        joined: [[0; 128]; 65],
        nimbers: &NIMBERS,
        facts: vec![(0, 1); 1 << bits],
        shift: u64::BITS - bits,
        positions: 0,
        vectors,
    };
    for (a, vertex) in set.cells().enumerate() {
        for (b, other) in set.cells().enumerate() {
            let is_joined = neighbours[vertex as usize].has(other);
            search.joined[a][b] = is_joined.into();
            search.spared[a] |= u64::from(!is_joined && a != b) << b;
        }
    }
    let all = u64::MAX >> (u64::BITS - size);
    let possible = search.ask(all, value as u32);
    let fact = match possible.is_power_of_two() {
        true => Fact::exactly(possible.trailing_zeros().into()),
        false => Fact::none_of(!possible),
    };
    (fact, 1 + search.positions / POSITIONS_PER_UNIT)
}

impl Search {
    /// The nimber of a `set` of at most `SIZE` vertices, which is even.
    #[inline(always)]
    fn nimber<const SIZE: usize>(&self, set: u64) -> u8 {
        let mut rest = set;
        let vertices: [usize; SIZE] = std::array::from_fn(|_| {
            let vertex = rest.trailing_zeros() as usize;
            rest = rest.without_first();
            vertex
        });
        let mut graph = 0;
        for b in 1..SIZE {
            let row = &self.joined[vertices[b]];
            let edges = (0..b).rev().fold(0, |edges, a| 2 * edges + usize::from(row[vertices[a]]));
            graph += edges << (b * (b - 1) / 2);
        }
        // Each vertex that the set lacks has counted as a Nim heap of 1.
        self.nimbers[graph] ^ (set.len() & 1) as u8
    }

    /// What is left possible once it is known whether the nimber of `set` is `value`.
    fn ask(&mut self, set: u64, value: u32) -> Possible {
        let entry = (set.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize;
        let known = if self.facts[entry].0 == set { self.facts[entry].1 } else { !0 };
        if known >> value & 1 == 0 || known == 1 << value {
            return known;
        }
        self.positions += 1;
        let possible = with_bit_instructions(
            self.vectors,
            #[inline(always)]
            || self.decide(set, known, value),
        );
        self.facts[entry] = (set, possible);
        possible
    }

    #[inline(always)]
    fn decide(&mut self, set: u64, mut possible: Possible, value: u32) -> Possible {
        // The moves by the size of what they leave. A large option is its size and then its vertex.
        let (mut sizes, mut tiny, mut small) = (0u64, 0, 0);
        let (mut large, mut count) = ([0u16; 64], 0);
        for vertex in set.cells() {
            let size = (set & self.spared[vertex as usize]).len() as usize;
            sizes |= 1 << size;
            tiny |= u64::from(size <= TINY) << vertex;
            small |= u64::from(size <= SMALL) << vertex;
            large[count % 64] = (size << 6) as u16 | vertex as u16;
            count += usize::from(size > SMALL);
        }
        // No vertex has the nimber 0, and one has the nimber 1.
        possible &= !(sizes & 0b11);
        let asked = 1 << value;
        let mut moves = tiny.cells();
        while possible & asked != 0
            && let Some(vertex) = moves.next()
        {
            possible &= !(1 << self.nimber::<TINY>(set & self.spared[vertex as usize]));
        }
        let mut moves = (small ^ tiny).cells();
        while possible & asked != 0
            && let Some(vertex) = moves.next()
        {
            possible &= !(1 << self.nimber::<SMALL>(set & self.spared[vertex as usize]));
        }
        // As in the general search: an option with the value itself, then one with each below it.
        let (large, mut sought) = (&mut large[..count], value);
        while possible & asked != 0 {
            for index in 0..count {
                if possible >> sought & 1 == 0 || possible & asked == 0 {
                    break;
                }
                if sought == value {
                    // Most questions end at one of the first options, so they are sorted as needed.
                    let least = (index..count).min_by_key(|&it| large[it]).unwrap_or(index);
                    large.swap(index, least);
                }
                let found = self.ask(set & self.spared[usize::from(large[index] % 64)], sought);
                possible &= if found.is_power_of_two() { !found } else { !0 };
            }
            let least = possible.trailing_zeros();
            if possible & asked != 0 && (least == sought || least == value) {
                return 1 << least;
            }
            sought = least;
        }
        possible
    }
}
