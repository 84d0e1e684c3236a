//! Deterministic automata whose transitions are decision diagrams: products, minimisation and
//! the reordering of levels.

use super::budget::{Budget, Reservation, Stop};
use super::diagram::{BOTTOM, Diagram, LEAF, Link, Memo, Node, key, node_at};

/// A complete automaton that starts in state 0, and whose states and nodes are all reachable.
#[derive(Debug)]
pub(super) struct Dfa {
    pub(super) nodes: Vec<Node>,
    /// The transitions of each state.
    pub(super) roots: Vec<Link>,
    pub(super) accepting: Vec<bool>,
    /// An automaton that is about to be minimised has none, since its diagram's covers it.
    _memory: Option<Reservation>,
}

impl Dfa {
    pub(super) fn new(nodes: Vec<Node>, roots: Vec<Link>, accepting: Vec<bool>) -> Self {
        Self { nodes, roots, accepting, _memory: None }
    }

    pub(super) fn constant(truth: bool) -> Self {
        Self::new(Vec::new(), vec![LEAF], vec![truth])
    }

    /// This automaton, counted against the memory for as long as it lives.
    fn counted(mut self, budget: &Budget) -> Result<Self, Stop> {
        self.nodes.shrink_to_fit();
        Ok(Self { _memory: Some(budget.reserve(self.size() * size_of::<Node>())?), ..self })
    }

    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.roots.len()
    }

    /// The leaf of a state that is never left and has this answer. Without one, a link that no
    /// diagram has.
    pub(super) fn sink(&self, accepts: bool) -> Link {
        let states = (LEAF..).zip(self.roots.iter().zip(&self.accepting));
        let mut sinks = states.filter(|&(leaf, state)| state == (&leaf, &accepts));
        sinks.next().map_or(Link::MAX, |(leaf, _)| leaf)
    }

    pub(super) fn complement(&self, budget: &Budget) -> Result<Self, Stop> {
        let accepting = self.accepting.iter().map(|accepts| !accepts).collect();
        Self::new(self.nodes.clone(), self.roots.clone(), accepting).counted(budget)
    }

    /// Merges the states that accept the same words, by Moore's refinement: two states stay in
    /// one class while their diagrams are equal with classes in the place of states.
    pub(super) fn minimal(&self, budget: &mut Budget) -> Result<Self, Stop> {
        let mut classes: Vec<u32> =
            self.accepting.iter().map(|&accepts| (accepts != self.accepting[0]).into()).collect();
        let mut count = 1 + usize::from(classes.contains(&1));
        if count == 1 {
            return Ok(Self::constant(self.accepting[0]));
        }
        let (mut diagram, mut signatures) = (Diagram::new(budget), Memo::new(budget));
        let mut images = vec![0; self.nodes.len()];
        loop {
            budget.spend(self.size().div_ceil(4))?;
            diagram.clear();
            signatures.clear();
            let image = |images: &[Link], link: Link| match link {
                LEAF.. => LEAF + classes[(link - LEAF) as usize],
                _ => images[link as usize],
            };
            for (index, &Node { level, children: [low, high] }) in self.nodes.iter().enumerate() {
                images[index] = diagram.branch(level, image(&images, low), image(&images, high))?;
            }
            let (mut roots, mut accepting, mut refined) = (Vec::new(), Vec::new(), Vec::new());
            for (state, &root) in self.roots.iter().enumerate() {
                let (root, fresh) = (image(&images, root), roots.len() as u32);
                let class = signatures.get_or_insert(key(0, classes[state], root), fresh)?;
                if class == fresh {
                    roots.push(root);
                    accepting.push(self.accepting[state]);
                }
                refined.push(class);
            }
            // Classes are numbered as they first occur, so an unchanged partition keeps its numbers.
            if roots.len() == count {
                return Self::new(diagram.nodes, roots, accepting).counted(budget);
            }
            (classes, count) = (refined, roots.len());
        }
    }

    /// Runs two automata together: their union if `is_union`, and otherwise their intersection.
    /// Each comes with the ascending new levels of its own levels.
    pub(super) fn product(
        factors: [(&Self, &[u32]); 2],
        is_union: bool,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let [(first, _), (second, _)] = factors;
        let _copies = budget.reserve((first.size() + second.size()) * size_of::<Node>())?;
        let nodes = factors.map(|(dfa, levels)| {
            let moved = |node: &Node| Node { level: levels[node.level as usize], ..*node };
            dfa.nodes.iter().map(moved).collect::<Vec<_>>()
        });
        let mut product = Product {
            nodes: [&nodes[0], &nodes[1]],
            sinks: [first.sink(is_union), second.sink(is_union)],
            settled: None,
            pairs: Vec::new(),
            diagram: Diagram::new(budget),
            memo: Memo::new(budget),
            budget,
        };
        product.join(LEAF, LEAF)?;
        let (mut roots, mut accepting) = (Vec::new(), Vec::new());
        while let Some(&[a, b]) = product.pairs.get(roots.len()) {
            roots.push(product.join(first.roots[a], second.roots[b])?);
            let (a, b) = (first.accepting[a], second.accepting[b]);
            accepting.push(if is_union { a || b } else { a && b });
        }
        let Product { diagram, budget, .. } = product;
        Self::new(diagram.nodes, roots, accepting).minimal(budget)
    }

    /// The automaton that reads at `levels[l]` the bit that this one reads at level l. The new
    /// levels may be in any order, and may coincide.
    pub(super) fn reordered(&self, levels: &[u32], budget: &mut Budget) -> Result<Self, Stop> {
        let mut sorter = Sorter { diagram: Diagram::new(budget), memo: Memo::new(budget), budget };
        let mut images: Vec<Link> = Vec::with_capacity(self.nodes.len());
        let image = |images: &[Link], link| if link >= LEAF { link } else { images[link as usize] };
        for node in &self.nodes {
            let [low, high] = node.children.map(|child| image(&images, child));
            images.push(sorter.branch(levels[node.level as usize], low, high)?);
        }
        let roots = self.roots.iter().map(|&root| image(&images, root)).collect();
        let loose = Self::new(sorter.diagram.nodes, roots, self.accepting.clone());
        loose.reachable().minimal(budget)
    }

    /// Drops the states and nodes that no word reaches.
    fn reachable(&self) -> Self {
        let mut copy = Trimmer {
            nodes: &self.nodes,
            images: vec![None; self.size()],
            states: Vec::new(),
            kept: Vec::new(),
        };
        copy.image(LEAF);
        let mut roots = Vec::new();
        while let Some(&state) = copy.states.get(roots.len()) {
            roots.push(copy.image(self.roots[state]));
        }
        let accepting = copy.states.iter().map(|&state| self.accepting[state]).collect();
        Self::new(copy.kept, roots, accepting)
    }
}

struct Product<'a> {
    nodes: [&'a [Node]; 2],
    /// The leaves that fix the answer, whatever the other automaton does.
    sinks: [Link; 2],
    /// The one state that stands for all pairs with such a leaf.
    settled: Option<Link>,
    pairs: Vec<[usize; 2]>,
    diagram: Diagram,
    memo: Memo,
    budget: &'a mut Budget,
}

impl Product<'_> {
    fn join(&mut self, a: Link, b: Link) -> Result<Link, Stop> {
        let is_settled = a == self.sinks[0] || b == self.sinks[1];
        if is_settled && let Some(settled) = self.settled {
            return Ok(settled);
        }
        if let Some(link) = self.memo.get(key(0, a, b)) {
            return Ok(link);
        }
        self.budget.spend(1)?;
        let (first, second) = (node_at(self.nodes[0], a), node_at(self.nodes[1], b));
        let level = if first.level < second.level { first.level } else { second.level };
        let link = if level == BOTTOM {
            let leaf = LEAF + self.pairs.len() as Link;
            self.pairs.push([(a - LEAF) as usize, (b - LEAF) as usize]);
            if is_settled {
                self.settled = Some(leaf);
            }
            leaf
        } else {
            let [a0, a1] = if first.level == level { first.children } else { [a; 2] };
            let [b0, b1] = if second.level == level { second.children } else { [b; 2] };
            let (low, high) = (self.join(a0, b0)?, self.join(a1, b1)?);
            self.diagram.branch(level, low, high)?
        };
        self.memo.get_or_insert(key(0, a, b), link)
    }
}

struct Sorter<'a> {
    diagram: Diagram,
    memo: Memo,
    budget: &'a mut Budget,
}

impl Sorter<'_> {
    /// As [`Diagram::branch`], where the children may test any level, this one included.
    fn branch(&mut self, level: u32, low: Link, high: Link) -> Result<Link, Stop> {
        if let Some(link) = self.memo.get(key(level, low, high)) {
            return Ok(link);
        }
        self.budget.spend(1)?;
        let (first, second) =
            (node_at(&self.diagram.nodes, low), node_at(&self.diagram.nodes, high));
        let top = level.min(first.level).min(second.level);
        let [low0, low1] = if first.level == top { first.children } else { [low; 2] };
        let [high0, high1] = if second.level == top { second.children } else { [high; 2] };
        let (zero, one) = match top == level {
            true => (low0, high1),
            false => (self.branch(level, low0, high0)?, self.branch(level, low1, high1)?),
        };
        let link = self.diagram.branch(top, zero, one)?;
        self.memo.get_or_insert(key(level, low, high), link)
    }
}

struct Trimmer<'a> {
    nodes: &'a [Node],
    /// The new link of each node, and then of each state.
    images: Vec<Option<Link>>,
    states: Vec<usize>,
    kept: Vec<Node>,
}

impl Trimmer<'_> {
    fn image(&mut self, link: Link) -> Link {
        let state = link.checked_sub(LEAF).map(|state| state as usize);
        let index = state.map_or(link as usize, |state| self.nodes.len() + state);
        if let Some(image) = self.images[index] {
            return image;
        }
        let image = if let Some(state) = state {
            self.states.push(state);
            LEAF + self.states.len() as Link - 1
        } else {
            let Node { level, children } = self.nodes[index];
            let children = children.map(|child| self.image(child));
            self.kept.push(Node { level, children });
            self.kept.len() as Link - 1
        };
        *self.images[index].insert(image)
    }
}
