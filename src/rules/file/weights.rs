//! A game in other coordinates, of which the first is a weighted sum of the game's own.

use super::RuleFile;
use super::options::{KindRules, Move, Part};
use crate::expr::{Binary, Comparison, Node, Program, Span};

/// A positive weight for each coordinate. The sum takes the place of a coordinate whose weight is
/// 1, so each position has new coordinates of its own.
#[derive(Clone, Debug)]
pub(crate) struct Weights {
    pub(crate) each: Vec<i64>,
    pub(crate) replaced: usize,
}

impl Weights {
    /// The columns that follow the sum.
    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.each.len()).filter(|&column| column != self.replaced)
    }

    /// The new coordinates of a position, or of a difference of two.
    pub(crate) fn apply(&self, position: &[i64]) -> impl Iterator<Item = i64> {
        let terms = self.each.iter().zip(position).map(|(weight, it)| it.saturating_mul(*weight));
        let others = self.others().map(|column| position[column]);
        std::iter::once(terms.fold(0, i64::saturating_add)).chain(others)
    }

    /// `start`, with the weighted terms of the other columns added or subtracted.
    fn combine(&self, start: Node, operator: Binary, coordinates: &[Node]) -> Node {
        let join = |operator, a, b| Node::Binary(operator, Box::new([a, b]), Span::default());
        self.others().fold(start, |sum, column| {
            let (weight, coordinate) = (self.each[column], coordinates[column].clone());
            let term = match weight {
                1 => coordinate,
                _ => join(Binary::Multiply, Node::Constant(weight), coordinate),
            };
            join(operator, sum, term)
        })
    }

    /// `rule` in the new coordinates, in terms of which the `old` ones are given.
    fn rewrite(&self, rule: &Move, old: &[Node]) -> Option<Move> {
        let mut rule = rule.clone();
        let substitute = |program: &mut Program| program.root.substitute(old);
        rule.conditions.iter_mut().for_each(substitute);
        for clause in &mut rule.loops {
            let ends =
                clause.ranges.iter_mut().flat_map(|(first, last)| [Some(first), last.as_mut()]);
            ends.flatten().chain(&mut clause.conditions).for_each(substitute);
        }
        // The replaced coordinate is no longer one whose sign the kernels check.
        let exists = |node: &Node| {
            Node::Compare(Box::new(node.clone()), vec![(Comparison::AtLeast, Node::Constant(0))])
        };
        for part in &mut rule.parts {
            let Part::Position(place) = part else { return None };
            place.coordinates.iter_mut().for_each(substitute);
            let roots = Vec::from_iter(place.coordinates.iter().map(|it| it.root.clone()));
            let mut sum = place.coordinates.remove(self.replaced);
            let innermost =
                rule.loops.last_mut().map_or(&mut rule.conditions, |it| &mut it.conditions);
            innermost.push(sum.with_root(exists(&sum.root)));
            rule.conditions.insert(0, sum.with_root(exists(&old[self.replaced])));
            sum.root = self.combine(sum.root, Binary::Add, &roots);
            place.coordinates.insert(0, sum);
        }
        Some(rule)
    }
}

impl RuleFile {
    /// The same game in the coordinates of these `weights`, for a file without kinds or a domain.
    /// Its errors name no true position, and the new coordinates that stand for none have no true
    /// value.
    pub(crate) fn weighted(&self, weights: &Weights) -> Option<Self> {
        let mut old = vec![Node::Variable(0); self.columns.len()];
        weights.others().zip(1..).for_each(|(column, new)| old[column] = Node::Variable(new));
        old[weights.replaced] = weights.combine(Node::Variable(0), Binary::Subtract, &old);
        let moves = self.kinds[0].moves.iter().map(|rule| weights.rewrite(rule, &old));
        let kinds =
            vec![KindRules { moves: moves.collect::<Option<_>>()?, ..KindRules::default() }];
        Some(Self { kinds, ..self.restated(|_| {}).ok()? })
    }
}
