//! Expressions as linear forms, and conditions as polyhedra. Whatever is not so gives `None`.
//!
//! `min`, `max`, `abs`, `if` and `or` split a setting into parts, in each of which they are linear.

use std::ops::RangeInclusive;

use super::polyhedron::{Linear, Polyhedron};
use crate::expr::{Binary, Comparison, Node, Unary};

/// The largest divisor that splits a setting by residue.
pub(super) const LARGEST_MODULUS: i64 = 16;

/// The most parts that a setting is split into.
const MOST_PARTS: usize = 1 << 12;

/// `dividend // divisor`, where the divisor is positive.
#[derive(Clone, Copy)]
struct Value {
    dividend: Linear,
    divisor: i64,
}

impl Value {
    fn whole(dividend: Linear) -> Self {
        Self { dividend, divisor: 1 }
    }

    fn form(self) -> Option<Linear> {
        (self.divisor == 1).then_some(self.dividend)
    }

    fn constant(self) -> Option<i64> {
        self.form()?.as_constant()
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (quotient, whole) = if self.divisor == 1 { (other, self) } else { (self, other) };
        let dividend = quotient.dividend.plus(quotient.divisor, &whole.form()?)?;
        Some(Self { dividend, ..quotient })
    }

    fn negated(self) -> Option<Self> {
        Some(Self { dividend: self.dividend.times(-1)?.shifted(self.divisor - 1)?, ..self })
    }

    fn divided(self, by: i64) -> Option<Self> {
        let divisor = self.divisor.checked_mul(by).filter(|_| by > 0)?;
        let Linear { factors, constant } = self.dividend;
        if factors.iter().any(|factor| factor % divisor != 0) {
            return Linear::number(divisor).map(|_| Self { divisor, ..self });
        }
        let factors = factors.map(|factor| factor / divisor);
        Some(Self::whole(Linear { factors, constant: constant.div_euclid(divisor) }))
    }

    /// A form that is at least 0 exactly where `self + gap <= other`.
    fn at_most(self, gap: i64, other: Self) -> Option<Linear> {
        let room = other.plus(self.negated()?)?;
        room.dividend.shifted(-gap * room.divisor)
    }
}

/// What the variables of a program stand for, in a part of the space.
#[derive(Clone)]
pub(crate) struct Setting {
    pub(crate) region: Polyhedron,
    values: Vec<Linear>,
    /// How many variables the space has. The coordinates come first.
    pub(super) variables: usize,
    coordinates: usize,
}

/// The results of `each` for all `items`, end to end.
pub(super) fn gather<A, B>(
    items: impl IntoIterator<Item = A>,
    mut each: impl FnMut(A) -> Option<Vec<B>>,
) -> Option<Vec<B>> {
    let mut all = Vec::new();
    for item in items {
        all.extend(each(item)?);
        if all.len() > MOST_PARTS {
            return None;
        }
    }
    Some(all)
}

impl Setting {
    /// The whole space of so many `coordinates`.
    pub(crate) fn new(coordinates: usize) -> Self {
        let values = (0..coordinates).map(Linear::variable).collect();
        Self { region: Polyhedron::default(), values, variables: coordinates, coordinates }
    }

    /// The part in which `form` is at least 0, if there is any.
    fn with(mut self, form: Linear) -> Vec<Self> {
        self.region = self.region.with(form);
        let has_points = form.as_constant().map_or_else(|| !self.region.is_empty(), |it| it >= 0);
        Vec::from_iter(has_points.then_some(self))
    }

    /// The setting inside a loop whose variable has this `value`.
    pub(super) fn binding(mut self, value: Linear) -> Self {
        self.values.push(value);
        self
    }

    /// The settings inside a loop that takes those of the `values` that are at most `last`.
    pub(super) fn unrolled(&self, values: RangeInclusive<i64>, last: &Node) -> Option<Vec<Self>> {
        let mut inside = Vec::new();
        for value in values {
            let (parts, number) =
                (self.at_most(&Node::Constant(value), 0, last)?, Linear::number(value)?);
            inside.extend(parts.into_iter().map(|part| part.binding(number)));
        }
        Some(inside)
    }

    /// The settings inside a loop from `first` to `last`, which gets a new variable.
    pub(super) fn between(&self, first: &Node, last: &Node) -> Option<Vec<Self>> {
        let mut inside = self.clone().binding(Linear::variable(self.variables));
        inside.variables += 1;
        let own = Node::Variable(self.values.len());
        gather(inside.at_most(first, 0, &own)?, |here| here.at_most(&own, 0, last))
    }

    /// The value of `node`, if it reads only variables that are constant here. Any operation will do.
    pub(super) fn constant(&self, node: &Node) -> Option<i64> {
        if !node.reads_only(&|index| self.values[index].as_constant().is_some()) {
            return None;
        }
        node.value_at(&Vec::from_iter(self.values.iter().map(|value| value.constant)))
    }

    /// A constant that `node` cannot exceed.
    pub(super) fn ceiling(&self, node: &Node) -> Option<i64> {
        match node {
            Node::Binary(Binary::Min, both, _) => {
                both.iter().filter_map(|it| self.ceiling(it)).min()
            }
            _ => self.constant(node),
        }
    }

    /// The parts in each of which `node` is a linear form, with that form.
    pub(super) fn linear(&self, node: &Node) -> Option<Vec<(Self, Linear)>> {
        self.value(node)?.into_iter().map(|(here, value)| Some((here, value.form()?))).collect()
    }

    fn value(&self, node: &Node) -> Option<Vec<(Self, Value)>> {
        let just = |value: Value| Some(vec![(self.clone(), value)]);
        if let Some(value) = self.constant(node) {
            return just(Value::whole(Linear::number(value)?));
        }
        match node {
            Node::Variable(index) => just(Value::whole(*self.values.get(*index)?)),
            Node::Unary(Unary::Not, ..) | Node::Compare(..) | Node::In(..) | Node::Until(..) => {
                gather([false, true], |truth| {
                    let value = Value::whole(Linear::number(truth.into())?);
                    Some(self.truth(node, truth)?.into_iter().map(|it| (it, value)).collect())
                })
            }
            Node::Unary(operator, operand, _) => {
                gather(self.value(operand)?, |(here, a)| match operator {
                    Unary::Negate => Some(vec![(here, a.negated()?)]),
                    Unary::Abs => here.binary(Binary::Max, a, a.negated()?),
                    _ => {
                        let value = Linear::number(operator.exact(a.constant()?).ok()?)?;
                        Some(vec![(here, Value::whole(value))])
                    }
                })
            }
            Node::Binary(operator, operands, _) => {
                let pairs = self.pairs(&operands[0], &operands[1])?;
                gather(pairs, |(here, a, b)| here.binary(*operator, a, b))
            }
            Node::If(parts) => {
                gather([(true, &parts[1]), (false, &parts[2])], |(truth, branch)| {
                    gather(self.truth(&parts[0], truth)?, |here| here.value(branch))
                })
            }
            _ => None,
        }
    }

    fn pairs(&self, left: &Node, right: &Node) -> Option<Vec<(Self, Value, Value)>> {
        gather(self.value(left)?, |(here, a)| {
            Some(here.value(right)?.into_iter().map(|(here, b)| (here, a, b)).collect())
        })
    }

    fn binary(self, operator: Binary, a: Value, b: Value) -> Option<Vec<(Self, Value)>> {
        let value = match (operator, a.constant(), b.constant()) {
            (_, Some(a), Some(b)) => Value::whole(Linear::number(operator.exact(a, b).ok()?)?),
            (Binary::Add, ..) => a.plus(b)?,
            (Binary::Subtract, ..) => a.plus(b.negated()?)?,
            (Binary::Multiply, Some(factor), _) => Value::whole(b.form()?.times(factor)?),
            (Binary::Multiply, _, Some(factor)) => Value::whole(a.form()?.times(factor)?),
            (Binary::ShiftLeft, _, Some(bits @ 0..28)) => Value::whole(a.form()?.times(1 << bits)?),
            (Binary::ShiftRight, _, Some(bits @ 0..28)) => a.divided(1 << bits)?,
            (Binary::Divide, _, Some(divisor)) => a.divided(divisor)?,
            (Binary::Modulo | Binary::BitAnd, _, Some(by)) => {
                let divisor = modulus(operator, by)?;
                Value::whole(a.form()?.plus(-divisor, &a.divided(divisor)?.form()?)?)
            }
            (Binary::Min | Binary::Max, ..) => {
                let ordered = |low: Value, high: Value, gap| {
                    let value = if operator == Binary::Min { low } else { high };
                    let parts = self.clone().with(low.at_most(gap, high)?).into_iter();
                    Some(parts.map(|here| (here, value)).collect::<Vec<_>>())
                };
                // Both cases keep the ties, so that neither has a gap at its edge.
                return match (ordered(a, b, 1)?.is_empty(), ordered(b, a, 1)?.is_empty()) {
                    (_, true) => ordered(a, b, 0),
                    (true, false) => ordered(b, a, 0),
                    (false, false) => Some([ordered(a, b, 0)?, ordered(b, a, 0)?].concat()),
                };
            }
            _ => return None,
        };
        Some(vec![(self, value)])
    }

    /// The parts in which `node` has the truth `wanted`.
    pub(crate) fn truth(&self, node: &Node, wanted: bool) -> Option<Vec<Self>> {
        if let Some(value) = self.constant(node) {
            return Some(Vec::from_iter(((value != 0) == wanted).then(|| self.clone())));
        }
        match node {
            Node::Unary(Unary::Not, operand, _) => self.truth(operand, !wanted),
            Node::Until(ending, parts) => {
                self.join(*ending != wanted, parts, |here, part| here.truth(part, wanted))
            }
            Node::Compare(first, links) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                let links: Vec<_> = lefts.zip(links).collect();
                self.join(wanted, &links, |here, (a, (sign, b))| here.compare(a, *sign, b, wanted))
            }
            Node::In(sought, constants, others) if others.is_empty() && !wanted => {
                // Taking the gaps one by one is linear in the number of members.
                gather(0..=constants.len(), |gap| {
                    let ends = [constants[..gap].last(), constants.get(gap)];
                    let [below, above] = ends.map(|end| end.map(|&end| Node::Constant(end)));
                    let lower = below.as_ref().map(|below| (below, &**sought));
                    let upper = above.as_ref().map(|above| (&**sought, above));
                    let pairs: Vec<_> = lower.into_iter().chain(upper).collect();
                    self.join(true, &pairs, |here, (low, high)| here.at_most(low, 1, high))
                })
            }
            Node::In(sought, constants, others) => {
                let constants = constants.iter().map(|&member| Node::Constant(member));
                let members: Vec<_> = constants.chain(others.iter().cloned()).collect();
                if members.len() > MOST_PARTS {
                    return None;
                }
                self.join(!wanted, &members, |here, member| {
                    here.compare(sought, Comparison::Equal, member, wanted)
                })
            }
            _ => self.compare(node, Comparison::Unequal, &Node::Constant(0), wanted),
        }
    }

    /// The parts in which `holds` finds `all` of the `items` true, or else some.
    fn join<T>(
        &self,
        all: bool,
        items: &[T],
        holds: impl Fn(&Self, &T) -> Option<Vec<Self>>,
    ) -> Option<Vec<Self>> {
        if !all {
            return gather(items, |item| holds(self, item));
        }
        let narrow = |parts: Vec<Self>, item| gather(parts, |here| holds(&here, item));
        items.iter().try_fold(vec![self.clone()], narrow)
    }

    fn compare(&self, a: &Node, sign: Comparison, b: &Node, wanted: bool) -> Option<Vec<Self>> {
        match [(0, 1), (0, 0), (1, 0)].map(|(a, b)| sign.holds(a, b) == wanted) {
            [true, equal, false] => self.at_most(a, (!equal).into(), b),
            [false, equal, true] => self.at_most(b, (!equal).into(), a),
            [_, equal, _] => self.join(equal, &[(a, b), (b, a)], |here, (low, high)| {
                here.at_most(low, (!equal).into(), high)
            }),
        }
    }

    /// The parts in which `low + gap <= high`.
    fn at_most(&self, low: &Node, gap: i64, high: &Node) -> Option<Vec<Self>> {
        match (low, high) {
            (_, Node::Binary(operator @ (Binary::Min | Binary::Max), highs, _)) => {
                let all = *operator == Binary::Min;
                self.join(all, &highs[..], |here, high| here.at_most(low, gap, high))
            }
            (Node::Binary(operator @ (Binary::Min | Binary::Max), lows, _), _) => {
                let all = *operator == Binary::Max;
                self.join(all, &lows[..], |here, low| here.at_most(low, gap, high))
            }
            _ => gather(self.pairs(low, high)?, |(here, a, b)| Some(here.with(a.at_most(gap, b)?))),
        }
    }

    /// Splits this setting until each remainder in `node` is constant, where a change of one of
    /// the loops' variables achieves that.
    pub(super) fn by_residue(self, node: &Node) -> Option<Vec<Self>> {
        let children: Vec<&Node> = match node {
            Node::Unary(_, operand, _) | Node::In(operand, ..) => vec![operand],
            Node::Binary(_, operands, _) => operands.iter().collect(),
            Node::Compare(first, links) => links.iter().map(|it| &it.1).chain([&**first]).collect(),
            Node::Until(_, parts) => parts.iter().collect(),
            _ => Vec::new(),
        };
        let parts = self.join(true, &children, |here, it| here.clone().by_residue(it))?;
        let Node::Binary(operator, operands, _) = node else { return Some(parts) };
        let divisor = match operands[1] {
            Node::Constant(by) => modulus(*operator, by).filter(|&it| it <= LARGEST_MODULUS),
            _ => None,
        };
        let Some(divisor) = divisor else { return Some(parts) };
        gather(gather(parts, |here| here.linear(&operands[0]))?, |(here, dividend)| {
            let Some(unit) =
                (here.coordinates..here.variables).rfind(|&it| dividend.factors[it].abs() == 1)
            else {
                return Some(vec![here]);
            };
            // The variable becomes the quotient: dividend = divisor * variable + residue.
            let (sign, variable) = (dividend.factors[unit], Linear::variable(unit));
            gather(0..divisor, |residue| {
                let change = variable.times(divisor)?.shifted(residue)?.plus(-1, &dividend)?;
                let mut values: Vec<_> = (0..unit).map(Linear::variable).collect();
                values.push(variable.plus(sign, &change)?);
                let region = here.region.substituted(&values)?;
                let values = here.values.iter().map(|value| value.substituted(&values));
                Some(vec![Self { region, values: values.collect::<Option<_>>()?, ..here }])
            })
        })
    }
}

/// The m for which `x operator by` is `x % m`.
fn modulus(operator: Binary, by: i64) -> Option<i64> {
    match operator {
        Binary::Modulo => Some(by).filter(|&by| by > 0),
        Binary::BitAnd => by.checked_add(1).filter(|&it| it > 0 && it.count_ones() == 1),
        _ => None,
    }
}
