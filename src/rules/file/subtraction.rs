//! Recognises a subtraction game whose removals a rule file gives by an expression, and lists them.
//!
//! Every option must be the heap less a number that does not depend on the heap. The heap may bear
//! on a loop's end or on a condition, but only so that a larger heap allows no less. A removal is
//! then allowed from every heap that is large enough for it, provided that it is allowed from the
//! heap of just its own size. That is checked for each removal.

use rayon::prelude::*;

use super::RuleFile;
use super::options::{Loop, MOST_STEPS, Move, Part};
use crate::expr::{Binary, Comparison, Node, Program, Unary};

/// The index of the heap among the variables.
const HEAP: usize = 0;

/// The values of a loop that one thread takes at a time.
const CHUNK: i64 = 1 << 14;

fn reads_heap(node: &Node) -> bool {
    node.contains(&|node| matches!(node, Node::Variable(HEAP)))
}

/// Whether `node` is the heap plus something that does not depend on it.
fn is_shifted_heap(node: &Node) -> bool {
    match node {
        Node::Binary(operator @ (Binary::Add | Binary::Subtract), operands, _) => {
            let [a, b] = &**operands;
            (is_shifted_heap(a) && !reads_heap(b))
                || (*operator == Binary::Add && is_shifted_heap(b) && !reads_heap(a))
        }
        _ => matches!(node, Node::Variable(HEAP)),
    }
}

/// Reads the expressions of one move.
struct Monotony<'a>(&'a [Loop]);

impl Monotony<'_> {
    /// Whether `node` does not depend on the heap, and is never negative.
    fn is_factor(&self, node: &Node) -> bool {
        match node {
            Node::Constant(number) => *number >= 0,
            Node::Variable(HEAP) => false,
            Node::Variable(index) => {
                self.0[index - 1].ranges.iter().all(|(first, _)| self.is_factor(&first.root))
            }
            Node::Binary(Binary::Add | Binary::Multiply | Binary::Power, operands, _) => {
                operands.iter().all(|operand| self.is_factor(operand))
            }
            _ => false,
        }
    }

    /// Whether `node` is a factor that never falls as the variable of a loop grows.
    fn grows(&self, node: &Node) -> bool {
        let may_fall = |node: &Node| match node {
            Node::Binary(Binary::Power, operands, _) => {
                !matches!(&**operands, [Node::Constant(1..), _] | [_, Node::Constant(_)])
            }
            _ => false,
        };
        self.is_factor(node) && !node.contains(&may_fall)
    }

    /// Whether `node` never falls as the heap grows.
    fn rises(&self, node: &Node) -> bool {
        match node {
            _ if !reads_heap(node) => true,
            Node::Variable(_) => true,
            Node::Unary(Unary::Isqrt | Unary::Bitlen | Unary::Primepi, a, _) => self.rises(a),
            Node::Binary(operator, operands, _) => {
                let [a, b] = &**operands;
                match operator {
                    Binary::Add | Binary::Min | Binary::Max => self.rises(a) && self.rises(b),
                    Binary::Subtract => self.rises(a) && !reads_heap(b),
                    Binary::Multiply if self.is_factor(a) => self.rises(b),
                    Binary::Multiply | Binary::Divide | Binary::ShiftRight => {
                        self.rises(a) && self.is_factor(b)
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// Whether `condition`, once it holds, holds for every larger heap.
    fn stays_true(&self, condition: &Node) -> bool {
        match condition {
            Node::Until(_, parts) => parts.iter().all(|part| self.stays_true(part)),
            Node::Compare(first, links) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                lefts.zip(links).all(|(left, (comparison, right))| match comparison {
                    Comparison::Less | Comparison::AtMost => !reads_heap(left) && self.rises(right),
                    Comparison::Greater | Comparison::AtLeast => {
                        self.rises(left) && !reads_heap(right)
                    }
                    _ => !reads_heap(left) && !reads_heap(right),
                })
            }
            _ => !reads_heap(condition),
        }
    }
}

/// A move that subtracts.
struct Subtraction<'a> {
    rule: &'a Move,
    option: &'a Node,
    /// The removal, if it never falls as the last loop goes on.
    growing: Option<&'a Node>,
    /// The conditions that read the heap.
    conditions: Vec<&'a Node>,
    /// The most steps that a loop may still take for one value of those around it.
    most_steps: i64,
}

impl<'a> Subtraction<'a> {
    fn of(rule: &'a Move) -> Option<Self> {
        let [Part::Position(place)] = &rule.parts[..] else { return None };
        let (option, monotony) = (&place.coordinates[0].root, Monotony(&rule.loops));
        let conditions =
            rule.conditions.iter().chain(rule.loops.iter().flat_map(|it| &it.conditions));
        let conditions: Vec<_> =
            conditions.map(|it| &it.root).filter(|it| reads_heap(it)).collect();
        let mut ranges = rule.loops.iter().flat_map(|clause| &clause.ranges);
        let is_monotone = conditions.iter().all(|condition| monotony.stays_true(condition))
            && ranges.all(|(first, last)| {
                !reads_heap(&first.root) && last.iter().all(|last| monotony.rises(&last.root))
            });
        let growing = match option {
            Node::Binary(Binary::Subtract, operands, _) => match &**operands {
                [Node::Variable(HEAP), removal] => Some(removal).filter(|it| monotony.grows(it)),
                _ => None,
            },
            _ => None,
        };
        let most_steps = MOST_STEPS as i64;
        (is_monotone && is_shifted_heap(option)).then_some(Self {
            rule,
            option,
            growing,
            conditions,
            most_steps,
        })
    }

    /// Adds the removals that pass `conditions` and `loops`, where `variables` begin with the
    /// largest heap. `ends` has the last value of each loop around, if that depends on the heap.
    fn list(
        &self,
        (conditions, loops): (&[Program], &'a [Loop]),
        variables: &mut [i64],
        ends: &[Option<&'a Node>],
        removals: &mut Vec<u64>,
    ) -> Option<()> {
        for condition in conditions {
            if condition.root.value_at(variables)? == 0 {
                return Some(());
            }
        }
        let Some((outer, inner)) = loops.split_first() else {
            return self.add(variables, ends, removals);
        };
        for (first, end) in &outer.ranges {
            let end = end.as_ref().map(|end| &end.root);
            let first = first.root.value_at(variables)?;
            let mut last = end.map_or(Some(first), |end| end.value_at(variables))?;
            if inner.is_empty() {
                last = self.end_of_use(variables, first, last);
            }
            let count =
                last.checked_sub(first)?.checked_add(1).filter(|&it| it <= self.most_steps)?;
            let ends = [ends, &[end.filter(|end| reads_heap(end))]].concat();
            let (conditions, most_steps) =
                (self.conditions.clone(), self.most_steps / count.max(1));
            let inside = Self { conditions, most_steps, ..*self };
            let chunk = |index: i64| {
                let (mut variables, mut found) = ([variables, &[0][..]].concat(), Vec::new());
                for offset in index * CHUNK..count.min((index + 1) * CHUNK) {
                    variables[ends.len()] = first + offset;
                    inside.list((&outer.conditions, inner), &mut variables, &ends, &mut found)?;
                }
                Some(found)
            };
            let chunks = (0..(count.max(0) + CHUNK - 1) / CHUNK).into_par_iter().map(chunk);
            removals.extend(chunks.collect::<Option<Vec<_>>>()?.into_iter().flatten());
        }
        Some(())
    }

    /// An end for the last loop, beyond which its removals exceed the heap. People write
    /// `k in 1..n` for the cubes, whose later values would take long and then overflow.
    fn end_of_use(&self, variables: &[i64], first: i64, last: i64) -> i64 {
        let is_too_large = |value: i64| {
            let removal = self.growing.and_then(|it| it.value_at(&[variables, &[value]].concat()));
            removal.is_some_and(|removal| removal > variables[HEAP])
        };
        let ends = (0..62).map(|bits| first.saturating_add(1 << bits));
        ends.take_while(|&end| end < last).find(|&end| is_too_large(end)).unwrap_or(last)
    }

    /// Adds the removal for these values of the loops. `None` if it is not positive, or is not
    /// allowed from the heap of its own size.
    fn add(
        &self,
        variables: &mut [i64],
        ends: &[Option<&Node>],
        removals: &mut Vec<u64>,
    ) -> Option<()> {
        let largest = variables[HEAP];
        let removal = largest.checked_sub(self.option.value_at(variables)?).filter(|&it| it > 0)?;
        if removal > largest {
            return Some(());
        }
        variables[HEAP] = removal;
        let holds = |condition: &&Node| condition.value_at(variables).is_some_and(|it| it != 0);
        let reaches = |(index, end): (usize, &Option<&Node>)| {
            end.is_none_or(|end| end.value_at(variables) >= Some(variables[index + 1]))
        };
        let is_allowed = self.conditions.iter().all(holds) && ends.iter().enumerate().all(reaches);
        variables[HEAP] = largest;
        is_allowed.then(|| removals.push(removal as u64))
    }
}

impl RuleFile {
    /// The ascending removals up to `last`, if the heaps up to there play a subtraction game and
    /// the rules have no fault at either end.
    pub(crate) fn removals(&self, last: i64) -> Option<Vec<u64>> {
        let is_one_heap = self.columns.len() == 1 && !self.has_kinds();
        (is_one_heap && self.kinds[0].domain.is_empty()).then_some(())?;
        let moves: Vec<_> =
            self.kinds[0].moves.iter().map(Subtraction::of).collect::<Option<_>>()?;
        let mut removals = Vec::new();
        // Most other games show themselves in a small heap, which is far quicker to try.
        for heap in [0, last.min(CHUNK / 16), last] {
            removals.clear();
            for it in &moves {
                it.list((&it.rule.conditions, &it.rule.loops), &mut [heap], &[], &mut removals)?;
            }
        }
        removals.sort_unstable();
        removals.dedup();
        Some(removals)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::Ruleset;
    use crate::rules::file::slides::tests::compiled;

    #[test]
    fn the_removals_are_the_options_of_every_heap() {
        for moves in [
            "(n - k**3) for k in 1..isqrt(n)",
            "(n - k*k*k) for k in 1..n if k*k*k <= n",
            "(n - (a**2 + 3**b)) for a in 0..n for b in 0..9",
            "(n - (1 + 300 * a**b)) for a in 0..2 for b in 0..7",
            "(n - k) if n > 0 for k in 2..n if bigomega(k) <= 2",
            "(n - p*q) for p in 2..n if isprime(p) for q in p..n // p if isprime(q)",
            "(-1 + n - 2**k) for k in 0..bitlen(n)\n(n) -> (n - f) for f in fibonacci",
        ] {
            let rules = compiled(&format!("(n) -> {moves}"));
            let removals = rules.removals(200).expect(moves);
            for heap in 0..=200 {
                let mut options = Vec::new();
                rules.list_options(&[heap], &mut options).unwrap();
                let mut taken: Vec<_> = options.iter().map(|left| (heap - left) as u64).collect();
                taken.sort_unstable();
                taken.dedup();
                assert_eq!(taken, removals[..removals.partition_point(|&it| it <= heap as u64)]);
            }
        }
    }

    #[test]
    fn a_loop_ends_before_its_removals_overflow() {
        let removals = compiled("(n) -> (n - k**3) for k in 1..n").removals(1 << 30).unwrap();
        assert!(removals.into_iter().eq((1..=1024u64).map(|root| root.pow(3))));
    }

    #[test]
    fn a_move_that_depends_on_the_heap_is_no_subtraction() {
        for moves in [
            "(n - k) for k in 1..n // 2",
            "(n - k*k) for k in 1..n if k*k < n",
            "(n - k) for k in 1..n if n % k == 0",
            "(n - k) for k in 1..n if n < 5000",
            "(n - k) for k in 1..n if k < 4000 or 2 * k <= n",
            "(n - k) for k in 1..n if n != 3000",
            "(n - k) for k in 1..5000 - n",
            "(n - k) for k in 0..n",
            "(2 * n - k) for k in n + 1..2 * n",
            "(n - k) for k in 1..isqrt(n - 1)",
        ] {
            assert_eq!(compiled(&format!("(n) -> {moves}")).removals(9000), None, "{moves}");
        }
    }
}
