//! Building formulas that read well, and saying how simple they are.

use std::ops::{Add, BitXor, Div, Mul, Rem, Sub};

use crate::expr::{Binary, Comparison, Expr, Kind, Unary};

/// The complexity of a variable, which sets the scale for all else.
pub(super) const VARIABLE: usize = 2;

pub(super) fn number_cost(value: i64) -> usize {
    match value.unsigned_abs() {
        ..=3 => 2,
        4 => 3,
        large => (large - 1).ilog2() as usize + 2,
    }
}

pub(super) fn binary_cost(operator: Binary) -> usize {
    match operator {
        Binary::BitAnd | Binary::BitOr | Binary::Min | Binary::Max => 2,
        Binary::Gcd | Binary::Nimmul | Binary::ShiftLeft | Binary::ShiftRight => 4,
        _ => 1,
    }
}

pub(super) fn unary_cost(operator: Unary) -> usize {
    use Unary::{Bigomega, Isqrt, Lpf, Primepi, Zecklow};
    if matches!(operator, Isqrt | Lpf | Bigomega | Primepi | Zecklow) { 3 } else { 2 }
}

/// Roughly the length of a formula, with rare operators and large numbers counting for more.
pub(crate) fn complexity(formula: &Expr) -> usize {
    let own = match &formula.kind {
        Kind::Number(value) => number_cost(*value),
        Kind::Name(_) | Kind::Set(_) | Kind::Call(..) | Kind::If { .. } => VARIABLE,
        Kind::Fold(_) => VARIABLE,
        Kind::Unary(operator, _) => unary_cost(*operator),
        Kind::Binary(operator, ..) => binary_cost(*operator),
        Kind::Compare(left, links) if links[0].1 == Expr::number(0) => return complexity(left),
        Kind::Compare(..) | Kind::In(..) | Kind::And(_) | Kind::Or(_) => 0,
    };
    own + formula.children().into_iter().map(complexity).sum::<usize>()
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::number(value)
    }
}

/// `left operator right`, without the parts that do nothing.
pub(super) fn apply(operator: Binary, left: Expr, right: Expr) -> Expr {
    use Binary::{Add, Divide, Multiply, Subtract, Xor};
    match (operator, &left.kind, &right.kind) {
        (Add | Subtract | Xor, _, Kind::Number(0)) | (Multiply | Divide, _, Kind::Number(1)) => {
            left
        }
        (Add | Xor, Kind::Number(0), _) | (Multiply, Kind::Number(1), _) => right,
        (Multiply, Kind::Number(0), _) => left,
        (Multiply, _, Kind::Number(0)) => right,
        (Add, _, &Kind::Number(negative @ ..0)) => Expr::binary(Subtract, left, (-negative).into()),
        (Subtract, _, &Kind::Number(negative @ ..0)) => Expr::binary(Add, left, (-negative).into()),
        (Add, ..) if left == right => Expr::binary(Multiply, 2.into(), left),
        (Add, Kind::Number(_), _) => Expr::binary(Add, right, left),
        (Multiply, _, Kind::Number(_)) => Expr::binary(Multiply, right, left),
        (Add, _, Kind::Binary(inner @ (Add | Subtract), first, second))
        | (Xor, _, Kind::Binary(inner @ Xor, first, second)) => {
            apply(*inner, apply(operator, left, (**first).clone()), (**second).clone())
        }
        _ => Expr::binary(operator, left, right),
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident,)*) => {$(
        impl<T: Into<Expr>> $name<T> for Expr {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                apply(Binary::$operator, self, right.into())
            }
        }
    )*};
}

operators! {
    Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Modulo,
    BitXor bitxor Xor,
}

/// `parts` joined by `operator`; 0 if there are none.
pub(super) fn fold(operator: Binary, parts: impl IntoIterator<Item = Expr>) -> Expr {
    parts.into_iter().reduce(|left, right| apply(operator, left, right)).unwrap_or(0.into())
}

pub(super) fn equal(left: Expr, right: impl Into<Expr>) -> Expr {
    Expr::compare(left, Comparison::Equal, right.into())
}

pub(super) fn at_most(left: Expr, right: impl Into<Expr>) -> Expr {
    Expr::compare(left, Comparison::AtMost, right.into())
}

pub(super) fn distance(left: Expr, right: Expr) -> Expr {
    Expr::unary(Unary::Abs, left - right)
}

/// Whether `value` is one of the ascending `members`.
pub(super) fn among(value: Expr, members: &[i64]) -> Expr {
    match *members {
        [only] => equal(value, only),
        [first, _, _, .., last] if last - first + 1 == members.len() as i64 => {
            let links = vec![(Comparison::AtMost, value), (Comparison::AtMost, last.into())];
            Kind::Compare(Box::new(first.into()), links).into()
        }
        _ => Kind::In(value.into(), members.iter().map(|&member| member.into()).collect()).into(),
    }
}

/// Whether `value` modulo `modulus` is one of the ascending `residues`.
pub(super) fn residue_among(value: Expr, modulus: i64, residues: &[i64]) -> Expr {
    let (count, residue) = (residues.len() as i64, |value: Expr| value % modulus);
    let has = |residue: i64| residues.binary_search(&residue.rem_euclid(modulus)).is_ok();
    let starts: Vec<_> = residues.iter().copied().filter(|&residue| !has(residue - 1)).collect();
    match starts[..] {
        [] => i64::from(count > 0).into(),
        [start] if count > 1 && count + 1 == modulus => {
            not(equal(residue(value), (start - 1).rem_euclid(modulus)))
        }
        [start] if count > 2 => {
            let (value, comparison, bound) = match start {
                0 => (value, Comparison::Less, count),
                _ if start + count == modulus => (value, Comparison::AtLeast, start),
                _ if start + count < modulus => return among(residue(value), residues),
                _ => (value + (modulus - start), Comparison::Less, count),
            };
            Expr::compare(residue(value), comparison, bound.into())
        }
        _ => among(residue(value), residues),
    }
}

pub(super) fn not(condition: Expr) -> Expr {
    match condition.kind {
        Kind::Number(truth) => i64::from(truth == 0).into(),
        Kind::Compare(left, mut links) if links.len() == 1 => {
            let (comparison, right) = links.remove(0);
            let is_parity =
                matches!(&left.kind, Kind::Binary(Binary::Modulo, _, by) if **by == 2.into());
            match (comparison, &right.kind) {
                (Comparison::Equal, &Kind::Number(bit @ 0..=1)) if is_parity => {
                    equal(*left, 1 - bit)
                }
                _ => Expr::compare(*left, comparison.opposite(), right),
            }
        }
        Kind::Unary(Unary::Not, inner)
            if matches!(inner.kind, Kind::In(..) | Kind::Compare(..))
                || *inner == Expr::name("P") =>
        {
            *inner
        }
        Kind::And(parts) => Kind::Or(parts.into_iter().map(not).collect()).into(),
        Kind::Or(parts) => Kind::And(parts.into_iter().map(not).collect()).into(),
        _ => Expr::unary(Unary::Not, condition),
    }
}

pub(super) fn and(left: Expr, right: Expr) -> Expr {
    let parts = [left, right].into_iter().flat_map(|part| match part.kind {
        Kind::And(parts) => parts,
        Kind::Number(1) => Vec::new(),
        _ => vec![part],
    });
    Expr::all(parts.collect())
}

pub(super) fn or(left: Expr, right: Expr) -> Expr {
    let parts = [left, right].into_iter().flat_map(|part| match part.kind {
        Kind::Or(parts) => parts,
        Kind::Number(0) => Vec::new(),
        _ => vec![part],
    });
    Expr::any(parts.collect())
}

/// `then if condition else otherwise`. Between `truths` it uses `and` and `or` where it can.
pub(super) fn choice(truths: bool, then: Expr, condition: Expr, otherwise: Expr) -> Expr {
    match (&then.kind, &otherwise.kind) {
        _ if then == otherwise => then,
        (Kind::Number(0), _) if truths => and(not(condition), otherwise),
        (Kind::Number(_), _) if truths => or(condition, otherwise),
        (_, Kind::Number(0)) if truths => and(condition, then),
        (_, Kind::Number(_)) if truths => or(not(condition), then),
        (Kind::Compare(left, these), Kind::Compare(same, those))
            if left == same && these.len() + those.len() == 2 && these[0].0 == those[0].0 =>
        {
            let right = Expr::conditional(these[0].1.clone(), condition, those[0].1.clone());
            Expr::compare((**left).clone(), these[0].0, right)
        }
        _ => Expr::conditional(then, condition, otherwise),
    }
}
