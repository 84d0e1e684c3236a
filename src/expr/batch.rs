//! Evaluating many positions at once, so that walking the tree costs next to nothing.
//!
//! Each operation runs over all lanes in a tight loop, in branches not taken too. A loop that meets
//! trouble, such as an overflow, is run again exactly, and only then do we ask which lanes really
//! reached it.

use super::fold::FoldNode;
use super::operators::{Binary, Comparison, Unary, Undefined, nth};
use super::primes::with_divisors;
use super::program::{Fault, Lookup, Node, Program, Stop};
use super::source::Span;

/// A number of lanes whose buffers stay in the first-level cache.
pub(crate) const BATCH: usize = 512;

/// The values of one variable, or of a result, over a batch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Column<'a> {
    Same(i64),
    /// One value per lane.
    Lanes(&'a [i64]),
}

impl Column<'_> {
    #[inline(always)]
    pub(crate) fn get(self, lane: usize) -> i64 {
        match self {
            Self::Same(value) => value,
            Self::Lanes(values) => values[lane],
        }
    }
}

/// The result of a batch.
#[derive(Debug)]
pub(crate) struct Batch<'a> {
    /// The values of the lanes before any fault. A skipped lane's value means nothing.
    pub(crate) values: &'a [i64],
    /// The lanes, ascending and before any fault, in which a lookup left its table.
    pub(crate) skipped: &'a [usize],
    /// The first fault, which is in lane `values.len()`.
    pub(crate) fault: Option<Fault>,
}

/// The buffers of one thread, which serve any number of programs.
#[derive(Debug, Default)]
pub(crate) struct Evaluator {
    spare: Vec<Vec<i64>>,
    values: Vec<i64>,
    skipped: Vec<usize>,
    /// What first stopped each lane; empty while nothing has.
    stops: Vec<Option<Stop>>,
}

impl Evaluator {
    /// Evaluates `lanes` positions, best [`BATCH`], given a column per variable of the scope.
    pub(crate) fn run(
        &mut self,
        program: &Program,
        variables: &[Column<'_>],
        lanes: usize,
        tables: &impl Lookup,
    ) -> Batch<'_> {
        self.stops.clear();
        self.skipped.clear();
        let mut pass = Pass { evaluator: self, variables, lanes, tables };
        let result = pass.value(&program.root, None);
        let result = pass.owned(result);
        self.spare.push(std::mem::replace(&mut self.values, result));
        let (mut sound, mut fault) = (lanes, None);
        for (lane, stop) in self.stops.iter().enumerate() {
            match *stop {
                None => {}
                Some(Stop::Outside) => self.skipped.push(lane),
                Some(Stop::Fault(found)) => {
                    (sound, fault) = (lane, Some(found));
                    break;
                }
            }
        }
        Batch { values: &self.values[..sound], skipped: &self.skipped, fault }
    }
}

enum Value<'a> {
    Given(Column<'a>),
    Computed(Vec<i64>),
}

impl Value<'_> {
    fn column(&self) -> Column<'_> {
        match self {
            Self::Given(column) => *column,
            Self::Computed(values) => Column::Lanes(values),
        }
    }
}

/// A condition under which a lane reaches a node.
#[derive(Clone, Copy)]
struct Guard<'a> {
    condition: Column<'a>,
    wanted: bool,
    outer: Guards<'a>,
}

/// The innermost guard, if there is one.
type Guards<'a> = Option<&'a Guard<'a>>;

struct Pass<'a, T> {
    evaluator: &'a mut Evaluator,
    variables: &'a [Column<'a>],
    lanes: usize,
    tables: &'a T,
}

impl<'a, T: Lookup> Pass<'a, T> {
    fn value(&mut self, node: &Node, guard: Guards<'_>) -> Value<'a> {
        match node {
            Node::Constant(value) => Value::Given(Column::Same(*value)),
            Node::Variable(index) => Value::Given(self.variables[*index]),
            Node::Unary(operator, operand, span) => {
                let a = self.value(operand, guard);
                let result = self.unary(*operator, a.column(), *span, guard);
                self.release([a]);
                result
            }
            Node::Binary(operator, operands, span) => {
                let (a, b) = (self.value(&operands[0], guard), self.value(&operands[1], guard));
                let result = self.binary(*operator, a.column(), b.column(), *span, guard);
                self.release([a, b]);
                result
            }
            Node::Compare(first, links) => self.chain(first, links, guard),
            Node::In(sought, constants, others) => {
                self.membership(sought, constants, others, guard)
            }
            Node::Until(ending, parts) => self.until(*ending, parts, guard),
            Node::If(parts) => self.choice(parts, guard),
            Node::Lookup(function, arguments) => self.lookup(*function, arguments, guard),
            Node::Fold(fold) => self.fold(fold, guard),
        }
    }

    fn buffer(&mut self) -> Vec<i64> {
        let mut buffer = self.evaluator.spare.pop().unwrap_or_default();
        buffer.resize(self.lanes, 0);
        buffer
    }

    fn release<'b>(&mut self, values: impl IntoIterator<Item = Value<'b>>) {
        for value in values {
            if let Value::Computed(buffer) = value {
                self.evaluator.spare.push(buffer);
            }
        }
    }

    fn owned(&mut self, value: Value<'_>) -> Vec<i64> {
        match value {
            Value::Computed(values) => values,
            Value::Given(column) => {
                let mut buffer = self.buffer();
                match column {
                    Column::Same(value) => buffer.fill(value),
                    Column::Lanes(values) => buffer.copy_from_slice(&values[..self.lanes]),
                }
                buffer
            }
        }
    }

    /// Stops `lane`, if it reaches the node under `guard` and has not stopped before.
    fn stop(&mut self, lane: usize, stop: Stop, guard: Guards<'_>) {
        if reaches(lane, guard) {
            self.evaluator.stops.resize(self.lanes, None);
            self.evaluator.stops[lane].get_or_insert(stop);
        }
    }

    /// Applies `quick`, which gives a value and a number that is negative if that may be wrong.
    /// The result is `None` if any lane's may be.
    #[inline(always)]
    fn attempt(
        &mut self,
        a: Column<'_>,
        b: Column<'_>,
        quick: impl Fn(i64, i64) -> (i64, i64),
    ) -> Option<Value<'a>> {
        if let (Column::Same(a), Column::Same(b)) = (a, b) {
            let (value, doubt) = quick(a, b);
            return (doubt >= 0).then_some(Value::Given(Column::Same(value)));
        }
        let mut out = self.buffer();
        let mut doubts = 0;
        let mut set = |out: &mut i64, a, b| {
            let (value, doubt) = quick(a, b);
            (*out, doubts) = (value, doubts | doubt);
        };
        match (a, b) {
            (Column::Lanes(a), Column::Lanes(b)) => {
                out.iter_mut().zip(a).zip(b).for_each(|((out, &a), &b)| set(out, a, b));
            }
            (Column::Lanes(a), Column::Same(b)) => {
                out.iter_mut().zip(a).for_each(|(out, &a)| set(out, a, b));
            }
            (Column::Same(a), Column::Lanes(b)) => {
                out.iter_mut().zip(b).for_each(|(out, &b)| set(out, a, b));
            }
            (Column::Same(_), Column::Same(_)) => unreachable!("answered above"),
        }
        if doubts < 0 {
            self.evaluator.spare.push(out);
            return None;
        }
        Some(Value::Computed(out))
    }

    /// Applies an operation that always has a value.
    #[inline(always)]
    fn total(&mut self, a: Column<'_>, b: Column<'_>, f: impl Fn(i64, i64) -> i64) -> Value<'a> {
        self.attempt(a, b, |a, b| (f(a, b), 0)).expect("no lane is in doubt")
    }

    /// Evaluates lane by lane, and stops the lanes that have no value.
    #[inline(always)]
    fn exactly(
        &mut self,
        guard: Guards<'_>,
        mut value: impl FnMut(usize) -> Result<i64, Stop>,
    ) -> Value<'a> {
        let mut values = self.buffer();
        for (lane, out) in values.iter_mut().enumerate() {
            match value(lane) {
                Ok(value) => *out = value,
                Err(stop) => self.stop(lane, stop, guard),
            }
        }
        Value::Computed(values)
    }

    #[inline(never)]
    fn unary(&mut self, op: Unary, a: Column<'_>, at: Span, guard: Guards<'_>) -> Value<'a> {
        let quick = match (op, a) {
            (Unary::Not, _) => Some(self.compare(Comparison::Equal, a, Column::Same(0))),
            (_, Column::Same(_)) => self.attempt(a, a, |a, _| doubted(op.exact(a))),
            _ => None,
        };
        quick.unwrap_or_else(|| self.exactly(guard, |i| op.exact(a.get(i)).map_err(Stop::at(at))))
    }

    #[inline(never)]
    fn binary(
        &mut self,
        operator: Binary,
        a: Column<'_>,
        b: Column<'_>,
        span: Span,
        guard: Guards<'_>,
    ) -> Value<'a> {
        let quick = match (operator, b) {
            (Binary::Add, _) => self.attempt(a, b, |a, b| {
                let sum = a.wrapping_add(b);
                (sum, (a ^ sum) & (b ^ sum))
            }),
            (Binary::Subtract, _) => self.attempt(a, b, |a, b| {
                let difference = a.wrapping_sub(b);
                (difference, (a ^ b) & (a ^ difference))
            }),
            (Binary::Multiply, _) => {
                self.attempt(a, b, |a, b| doubted(Binary::Multiply.exact(a, b)))
            }
            (Binary::Xor, _) => Some(self.total(a, b, |a, b| a ^ b)),
            (Binary::BitAnd, _) => Some(self.total(a, b, |a, b| a & b)),
            (Binary::BitOr, _) => Some(self.total(a, b, |a, b| a | b)),
            (Binary::Min, _) => Some(self.total(a, b, i64::min)),
            (Binary::Max, _) => Some(self.total(a, b, i64::max)),
            (Binary::Divide | Binary::Modulo, Column::Same(divisor @ 2..=0xFFFF_FFFF)) => {
                // For 32-bit numbers, multiplying by the rounded-up reciprocal divides exactly.
                let reciprocal = u128::from(u64::MAX / divisor as u64 + 1);
                let quotient = |a: i64| ((reciprocal * u128::from(a as u32)) >> 64) as i64;
                let wide = |a: i64| a | 0xFFFF_FFFF_i64.wrapping_sub(a);
                match operator {
                    Binary::Divide => self.attempt(a, b, |a, _| (quotient(a), wide(a))),
                    _ => self.attempt(a, b, |a, b| (a.wrapping_sub(quotient(a) * b), wide(a))),
                }
            }
            (Binary::Divisor, _) if matches!(a, Column::Same(_)) => {
                with_divisors(a.get(0), |all| {
                    self.attempt(a, b, |_, place| doubted(nth(all, place)))
                })
            }
            _ => self.attempt(a, b, |a, b| doubted(operator.exact(a, b))),
        };
        let exact = |lane| operator.exact(a.get(lane), b.get(lane)).map_err(Stop::at(span));
        quick.unwrap_or_else(|| self.exactly(guard, exact))
    }

    #[inline(never)]
    fn compare(&mut self, comparison: Comparison, a: Column<'_>, b: Column<'_>) -> Value<'a> {
        match comparison {
            Comparison::Equal => self.total(a, b, |a, b| (a == b).into()),
            Comparison::Unequal => self.total(a, b, |a, b| (a != b).into()),
            Comparison::Less => self.total(a, b, |a, b| (a < b).into()),
            Comparison::AtMost => self.total(a, b, |a, b| (a <= b).into()),
            Comparison::Greater => self.compare(Comparison::Less, b, a),
            Comparison::AtLeast => self.compare(Comparison::AtMost, b, a),
        }
    }

    /// `a or b` if `ending`, and otherwise `a and b`, where `a` is 0 or 1.
    #[inline(never)]
    fn join(&mut self, ending: bool, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let joined = match ending {
            true => self.total(a.column(), b.column(), |a, b| a | i64::from(b != 0)),
            false => self.total(a.column(), b.column(), |a, b| a & i64::from(b != 0)),
        };
        self.release([a, b]);
        joined
    }

    #[inline(never)]
    fn chain(
        &mut self,
        first: &Node,
        links: &[(Comparison, Node)],
        outer: Guards<'_>,
    ) -> Value<'a> {
        let mut left = self.value(first, outer);
        let mut all = Value::Given(Column::Same(1));
        for (index, (comparison, next)) in links.iter().enumerate() {
            let guard = Guard { condition: all.column(), wanted: true, outer };
            let right = self.value(next, Some(&guard));
            let link = self.compare(*comparison, left.column(), right.column());
            all = if index == 0 { link } else { self.join(false, all, link) };
            self.release([std::mem::replace(&mut left, right)]);
        }
        self.release([left]);
        all
    }

    #[inline(never)]
    fn membership(
        &mut self,
        sought: &Node,
        constants: &[i64],
        others: &[Node],
        guard: Guards<'_>,
    ) -> Value<'a> {
        let sought = self.value(sought, guard);
        let listed = |value, _| constants.binary_search(&value).is_ok().into();
        let mut found = self.total(sought.column(), Column::Same(0), listed);
        for other in others {
            let other = self.value(other, guard);
            let equal = self.compare(Comparison::Equal, sought.column(), other.column());
            found = self.join(true, found, equal);
            self.release([other]);
        }
        self.release([sought]);
        found
    }

    #[inline(never)]
    fn until(&mut self, ending: bool, parts: &[Node], outer: Guards<'_>) -> Value<'a> {
        let mut truth = Value::Given(Column::Same((!ending).into()));
        for part in parts {
            if !occurs(!ending, truth.column()) {
                break;
            }
            let guard = Guard { condition: truth.column(), wanted: !ending, outer };
            let part = self.value(part, Some(&guard));
            truth = self.join(ending, truth, part);
        }
        truth
    }

    #[inline(never)]
    fn choice(&mut self, parts: &[Node; 3], outer: Guards<'_>) -> Value<'a> {
        let truth = self.value(&parts[0], outer);
        let condition = truth.column();
        let result = if !occurs(false, condition) {
            self.value(&parts[1], outer)
        } else if !occurs(true, condition) {
            self.value(&parts[2], outer)
        } else {
            let then = self.value(&parts[1], Some(&Guard { condition, wanted: true, outer }));
            let otherwise = self.value(&parts[2], Some(&Guard { condition, wanted: false, outer }));
            let (mut values, others) = (self.owned(then), otherwise.column());
            for (lane, value) in values.iter_mut().enumerate() {
                *value = if condition.get(lane) != 0 { *value } else { others.get(lane) };
            }
            self.release([otherwise]);
            Value::Computed(values)
        };
        self.release([truth]);
        result
    }

    /// A loop may be long, so it runs only in the lanes that reach it, and not after a fault.
    #[inline(never)]
    fn fold(&mut self, fold: &FoldNode, guard: Guards<'_>) -> Value<'a> {
        let (columns, tables, stops) = (self.variables, self.tables, self.evaluator.stops.clone());
        let (mut variables, mut has_failed) = (Vec::new(), false);
        self.exactly(guard, |lane| {
            let earlier = stops.get(lane).copied().flatten();
            has_failed |= matches!(earlier, Some(Stop::Fault(_)));
            if has_failed || earlier.is_some() || !reaches(lane, guard) {
                return Ok(0);
            }
            variables.clear();
            variables.extend(columns.iter().map(|column| column.get(lane)));
            fold.value::<i64>(&variables, tables)
                .inspect_err(|stop| has_failed = *stop != Stop::Outside)
        })
    }

    #[inline(never)]
    fn lookup(&mut self, function: usize, nodes: &[Node], guard: Guards<'_>) -> Value<'a> {
        let arguments: Vec<_> = nodes.iter().map(|node| self.value(node, guard)).collect();
        let (mut position, tables) = (vec![0; arguments.len()], self.tables);
        let result = self.exactly(guard, |lane| {
            for (coordinate, argument) in position.iter_mut().zip(&arguments) {
                *coordinate = argument.column().get(lane);
            }
            tables.get(function, &position).ok_or(Stop::Outside)
        });
        self.release(arguments);
        result
    }
}

fn reaches(lane: usize, guard: Guards<'_>) -> bool {
    let mut guards = std::iter::successors(guard, |guard| guard.outer);
    guards.all(|guard| (guard.condition.get(lane) != 0) == guard.wanted)
}

#[inline(always)]
fn doubted(result: Result<i64, Undefined>) -> (i64, i64) {
    result.map_or((0, -1), |value| (value, 0))
}

/// Whether some lane has this truth.
fn occurs(truth: bool, column: Column<'_>) -> bool {
    match column {
        Column::Same(value) => (value != 0) == truth,
        Column::Lanes(values) => values.iter().any(|&value| (value != 0) == truth),
    }
}
