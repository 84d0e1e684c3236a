//! Shared binary decision diagrams whose leaves are states.
//!
//! With ten tracks an alphabet has over a thousand letters, but a state seldom tells many of them
//! apart. So a state's transitions are a diagram that tests one bit of the letter at each level.

use std::collections::HashMap;

use super::budget::{Budget, Reservation, Stop};

/// The index of a node, or [`LEAF`] plus a state.
pub(super) type Link = u32;

pub(super) const LEAF: Link = 1 << 25;

/// The most nodes, states or remembered results of one operation. They take about 300 MB.
pub(super) const MOST_ENTRIES: usize = 1 << 23;

/// The level of a leaf, which is below all nodes. A level and two links fit 64 bits.
pub(super) const BOTTOM: u32 = (1 << 12) - 1;

/// A slot of a [`Memo`], with the nodes and states that its entries stand for.
const SLOT_BYTES: usize = 24;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) level: u32,
    /// Where the bit is 0, and where it is 1.
    pub(super) children: [Link; 2],
}

/// The node behind `link`. A leaf reads as a node at the bottom that leads to itself.
#[inline(always)]
pub(super) fn node_at(nodes: &[Node], link: Link) -> Node {
    if link >= LEAF { Node { level: BOTTOM, children: [link; 2] } } else { nodes[link as usize] }
}

#[inline(always)]
pub(super) fn key(level: u32, first: Link, second: Link) -> u64 {
    (level as u64) << 52 | (first as u64) << 26 | second as u64
}

/// Nodes without duplicates, each after its children.
pub(super) struct Diagram {
    pub(super) nodes: Vec<Node>,
    known: Memo,
}

impl Diagram {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { nodes: Vec::new(), known: Memo::new(budget) }
    }

    #[inline]
    pub(super) fn branch(&mut self, level: u32, low: Link, high: Link) -> Result<Link, Stop> {
        if low == high {
            return Ok(low);
        }
        let fresh = self.nodes.len() as Link;
        let link = self.known.get_or_insert(key(level, low, high), fresh)?;
        if link == fresh {
            self.nodes.push(Node { level, children: [low, high] });
        }
        Ok(link)
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.known.clear();
    }
}

/// A map from [`key`]s to links, by open addressing. Most of a proof's time is spent in it.
pub(super) struct Memo {
    /// A key plus one, or 0 where the slot is free.
    slots: Vec<(u64, Link)>,
    len: usize,
    memory: Reservation,
}

impl Memo {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { slots: vec![(0, 0); 32], len: 0, memory: budget.memory.another() }
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        let slots = &self.slots[..];
        let mask = slots.len() - 1;
        let mut at = ((key ^ key >> 29).wrapping_mul(GOLDEN) >> 36) as usize & mask;
        while slots[at].0 != 0 && slots[at].0 != key + 1 {
            at = (at + 1) & mask;
        }
        at
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Link> {
        let (found, link) = self.slots[self.slot(key)];
        if found == 0 { None } else { Some(link) }
    }

    #[inline]
    pub(super) fn get_or_insert(&mut self, key: u64, link: Link) -> Result<Link, Stop> {
        let at = self.slot(key);
        let slot = &mut self.slots[at];
        if slot.0 != 0 {
            return Ok(slot.1);
        }
        *slot = (key + 1, link);
        self.len += 1;
        if 2 * self.len > self.slots.len() {
            self.grow()?;
        }
        Ok(link)
    }

    fn grow(&mut self) -> Result<(), Stop> {
        if self.len > MOST_ENTRIES {
            return Err(Stop::TooComplex);
        }
        // The old slots stay reserved until they are copied.
        let mut memory = self.memory.another();
        memory.grow(2 * self.slots.len() * SLOT_BYTES)?;
        let larger = vec![(0, 0); 2 * self.slots.len()];
        for entry in std::mem::replace(&mut self.slots, larger) {
            if entry.0 != 0 {
                let at = self.slot(entry.0 - 1);
                self.slots[at] = entry;
            }
        }
        self.memory = memory;
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill((0, 0));
        self.len = 0;
    }
}

/// A map for longer keys. The keys are made here, so it needs no defence against chosen ones.
pub(super) type Map<K, V> = HashMap<K, V, foldhash::fast::FixedState>;
