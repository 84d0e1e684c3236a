//! Hiding a track, which is `exists`: the subset construction.
//!
//! The hidden number may need more digits than all the others. So the others must be free to
//! have further leading zeros, beside which the hidden track reads anything.

use std::ops::Range;

use super::budget::{Budget, Reservation, Stop};
use super::dfa::Dfa;
use super::diagram::{BOTTOM, Diagram, LEAF, Link, MOST_ENTRIES, Map, node_at};
use super::relation::Order;

/// What a set of links takes in a map or a list, besides the links.
const SET_BYTES: usize = 96;

impl Dfa {
    /// Hides the `hidden` levels, and moves those below them up.
    pub(super) fn project(
        &self,
        hidden: Range<u32>,
        order: Order,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        budget.spend(self.size())?;
        let memory = budget.reserve(self.roots.len() * SET_BYTES)?;
        let (start, accepting) = match order {
            Order::HighFirst => (self.after_leading_zeros(&hidden), self.accepting.clone()),
            Order::LowFirst => (vec![LEAF], self.before_leading_zeros(&hidden)),
        };
        let mut subsets = Subsets {
            dfa: self,
            hidden,
            sinks: [self.sink(false), self.sink(true)],
            states: Vec::new(),
            diagram: Diagram::new(budget),
            memo: Map::default(),
            memory,
            budget,
        };
        subsets.union(start)?;
        let (mut roots, mut accepts) = (Vec::new(), Vec::new());
        while let Some(set) = subsets.states.get(roots.len()) {
            let states = set.iter().map(|leaf| (leaf - LEAF) as usize);
            accepts.push(states.clone().any(|state| accepting[state]));
            let transitions = states.map(|state| self.roots[state]).collect();
            roots.push(subsets.union(transitions)?);
        }
        let Subsets { diagram, budget, .. } = subsets;
        Self::new(diagram.nodes, roots, accepts).minimal(budget)
    }

    /// Visits where `link` leads when every level but the hidden ones reads 0.
    fn on_zeros(&self, link: Link, hidden: &Range<u32>, visit: &mut impl FnMut(usize)) {
        let node = node_at(&self.nodes, link);
        if node.level == BOTTOM {
            return visit((link - LEAF) as usize);
        }
        self.on_zeros(node.children[0], hidden, visit);
        if hidden.contains(&node.level) {
            self.on_zeros(node.children[1], hidden, visit);
        }
    }

    /// The leaves of the states that leading zeros can reach.
    fn after_leading_zeros(&self, hidden: &Range<u32>) -> Vec<Link> {
        let mut is_reached = vec![false; self.roots.len()];
        let mut pending = vec![0];
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut is_reached[state], true) {
                self.on_zeros(self.roots[state], hidden, &mut |next| pending.push(next));
            }
        }
        (LEAF..).zip(is_reached).filter_map(|(leaf, kept)| kept.then_some(leaf)).collect()
    }

    /// For each state, whether leading zeros, which are read last, can lead it to accept.
    fn before_leading_zeros(&self, hidden: &Range<u32>) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.roots.len()];
        for (state, &root) in self.roots.iter().enumerate() {
            self.on_zeros(root, hidden, &mut |next| sources[next].push(state));
        }
        let mut accepting = vec![false; self.roots.len()];
        let mut pending: Vec<_> = (0..self.roots.len()).filter(|&it| self.accepting[it]).collect();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut accepting[state], true) {
                pending.extend(&sources[state]);
            }
        }
        accepting
    }
}

struct Subsets<'a> {
    dfa: &'a Dfa,
    hidden: Range<u32>,
    /// The leaves of the states that accept nothing and everything.
    sinks: [Link; 2],
    /// The leaves of the old states that make up each new one.
    states: Vec<Vec<Link>>,
    diagram: Diagram,
    memo: Map<Vec<Link>, Link>,
    /// For the memo and the states.
    memory: Reservation,
    budget: &'a mut Budget,
}

impl Subsets<'_> {
    /// The diagram that leads each letter to the set of all states to which `links` lead it.
    fn union(&mut self, mut links: Vec<Link>) -> Result<Link, Stop> {
        let nodes = &self.dfa.nodes[..];
        let mut index = 0;
        while let Some(&link) = links.get(index) {
            let node = node_at(nodes, link);
            if link == self.sinks[1] {
                links = vec![link];
                break;
            } else if link == self.sinks[0] {
                links.swap_remove(index);
            } else if self.hidden.start <= node.level && node.level < self.hidden.end {
                links[index] = node.children[0];
                links.push(node.children[1]);
            } else {
                index += 1;
            }
        }
        self.budget.spend(1 + links.len() / 4)?;
        links.sort_unstable();
        links.dedup();
        if let Some(&link) = self.memo.get(&links) {
            return Ok(link);
        }
        if self.memo.len() > MOST_ENTRIES / 2 {
            return Err(Stop::TooComplex);
        }
        self.budget.spend(2)?;
        let level = links.iter().map(|&link| node_at(nodes, link).level).min().unwrap_or(BOTTOM);
        self.memory.grow(SET_BYTES + links.capacity() * size_of::<Link>())?;
        let link = if level == BOTTOM {
            self.memory.grow(SET_BYTES / 2 + size_of_val(&links[..]))?;
            self.states.push(links.clone());
            LEAF + self.states.len() as Link - 1
        } else {
            let side = |bit: usize| {
                let follow = |&link: &Link| {
                    let node = node_at(nodes, link);
                    if node.level == level { node.children[bit] } else { link }
                };
                links.iter().map(follow).collect()
            };
            let (low, high) = (self.union(side(0))?, self.union(side(1))?);
            let rise = if level < self.hidden.start { 0 } else { self.hidden.len() as u32 };
            self.diagram.branch(level - rise, low, high)?
        };
        self.memo.insert(links, link);
        Ok(link)
    }
}
