//! How much of a number an expression needs, so that a summary keeps no more of a sum or a length
//! than that.

use crate::expr::{Binary, Expr, Kind, Scope, Unary};

/// How much of a number matters to what is around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Exact,
    Modulo(i64),
    /// All values from this one on are alike.
    UpTo(i64),
}

impl Need {
    pub(super) const TRUTH: Self = Self::UpTo(1);
}

pub(super) fn constant(expr: &Expr) -> Option<i64> {
    Scope::default().constant(expr).filter(|it| it.unsigned_abs() >> 62 == 0)
}

/// How much of each of its children matters, where that of `expr` is `need`.
pub(super) fn needs_of(expr: &Expr, need: Need) -> Vec<Need> {
    let children = expr.children();
    // Beside constants alone, all values above the greatest of them compare alike.
    let above = |others: &mut dyn Iterator<Item = usize>| {
        let greatest = others
            .filter_map(|it| children.get(it))
            .try_fold(0, |most, it| Some(constant(it)?.max(most)));
        greatest.map_or(Need::Exact, |greatest| Need::UpTo(greatest + 1))
    };
    let of = |index: usize| match (&expr.kind, need) {
        (Kind::And(_) | Kind::Or(_) | Kind::Unary(Unary::Not, _), _) => Need::TRUTH,
        (Kind::If { .. }, _) => {
            if index == 0 {
                Need::TRUTH
            } else {
                need
            }
        }
        (Kind::Compare(..), _) => above(&mut [index.wrapping_sub(1), index + 1].into_iter()),
        (Kind::In(..), _) if index == 0 => above(&mut (1..children.len())),
        (Kind::Binary(Binary::Min, ..), _) => above(&mut [1 - index].into_iter()),
        (Kind::Binary(Binary::Modulo, _, modulus), _) if index == 0 => {
            constant(modulus).filter(|&it| it > 1).map_or(Need::Exact, Need::Modulo)
        }
        (Kind::Binary(Binary::BitAnd, ..), _) if constant(children[1 - index]) == Some(1) => {
            Need::Modulo(2)
        }
        (
            Kind::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, ..)
            | Kind::Unary(Unary::Negate, _),
            Need::Modulo(_),
        ) => need,
        (Kind::Binary(Binary::Xor, ..), Need::Modulo(modulus)) if modulus.count_ones() == 1 => need,
        _ => Need::Exact,
    };
    (0..children.len()).map(of).collect()
}
