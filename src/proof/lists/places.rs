//! A loop over a list as one term for each place, and how little of its place such a term needs to
//! know.

use super::context::{Context, Names, no_value, terms};
use crate::automata::Formula;
use crate::expr::{Binary, Comparison, Expr, FoldExpr, Kind, Scope, Unary};
use crate::proof::sentence::{Decided, Term, Unproved};

/// The most neighbours of an entry that a term may need, on one side.
const FARTHEST: usize = 3;

/// The longest period with which a term may depend on its place.
const LONGEST_PERIOD: usize = 6;

/// The variables of a term, besides the entries: its place from 1, and the length of the list.
const PLACE: &str = "#place";
const LENGTH: &str = "#length";

/// The variable for the entry that lies so far after the place.
fn neighbour(offset: i64) -> String {
    format!("#neighbour{offset}")
}

fn out_of_reach() -> Unproved {
    Unproved::NotDefinable(
        "a loop over a list that needs more of a place than its residue and its near neighbours"
            .to_owned(),
    )
}

/// How a term depends on the number of entries on one side of its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Side {
    /// It reads no further, and from so many entries on only their residue by the `period` matters.
    pub(super) reach: usize,
    pub(super) period: usize,
}

impl Side {
    pub(super) const NONE: Self = Self { reach: 0, period: 1 };
}

/// What one place of a list adds to a fold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PlaceTerm {
    expr: Expr,
    pub(super) before: Side,
    pub(super) after: Side,
}

/// α, β and c, if `place` is α·`index` + β·length + c.
pub(super) fn linear(place: &Expr, index: &str) -> Option<[i64; 3]> {
    let joined = |operator: Binary, a: [i64; 3], b: [i64; 3]| {
        let [x, y, z] =
            [0, 1, 2].map(|it| operator.exact(a[it], b[it]).ok().filter(|it| it.abs() < 1 << 20));
        Some([x?, y?, z?])
    };
    if let Some(constant) = Scope::default().constant(place) {
        return joined(Binary::Add, [0, 0, constant], [0; 3]);
    }
    match &place.kind {
        _ if place.as_length().is_some() => Some([0, 1, 0]),
        Kind::Name(name) if name == index => Some([1, 0, 0]),
        Kind::Unary(Unary::Negate, operand) => {
            joined(Binary::Subtract, [0; 3], linear(operand, index)?)
        }
        Kind::Binary(operator, a, b) => match (operator, linear(a, index)?, linear(b, index)?) {
            (Binary::Add | Binary::Subtract, a, b) => joined(*operator, a, b),
            (Binary::Multiply, [0, 0, factor], other)
            | (Binary::Multiply, other, [0, 0, factor]) => {
                joined(Binary::Multiply, [factor; 3], other)
            }
            _ => None,
        },
        _ => None,
    }
}

fn plus(expr: Expr, factor: i64, other: Expr) -> Expr {
    match factor {
        0 => expr,
        _ => Expr::binary(
            Binary::Add,
            expr,
            Expr::binary(Binary::Multiply, Expr::number(factor), other),
        ),
    }
}

fn between(first: Expr, middle: Expr, last: Expr) -> Expr {
    Kind::Compare(first.into(), vec![(Comparison::AtMost, middle), (Comparison::AtMost, last)])
        .into()
}

fn with_length_named(mut expr: Expr) -> Expr {
    expr.for_each_mut(&mut |part| {
        if part.as_length().is_some() {
            *part = Expr::name(LENGTH);
        }
    });
    expr
}

/// Whether `fold` runs over exactly the places of the list with this `handle`.
pub(super) fn is_whole(fold: &FoldExpr, handle: &str) -> bool {
    fold.members == [(Expr::number(1), Some(Expr::length_of(handle)))]
}

impl PlaceTerm {
    /// The term that is `value` of the entry alone.
    pub(super) fn of_entry(value: impl FnOnce(Expr) -> Expr) -> Self {
        Self { expr: value(Expr::name(&neighbour(0))), before: Side::NONE, after: Side::NONE }
    }

    /// The body of `fold`, which reads its own place and those after it, `width` in all, and
    /// nothing else. The term is meant only for places that have as many neighbours.
    pub(super) fn of_window(fold: &FoldExpr, width: usize) -> Self {
        let mut expr = fold.body.clone();
        expr.for_each_mut(&mut |part| {
            if let Some([_, _, offset]) = part.as_entry().and_then(|it| linear(it.1, &fold.name)) {
                *part = Expr::name(&neighbour(offset));
            }
        });
        Self { expr, before: Side::NONE, after: Side { reach: width - 1, period: 1 } }
    }

    /// The terms of `fold`, which reads only the list with this `handle` and the parameters. Each
    /// is `body` at the one value of the loop that belongs to its place, and 0 where none does.
    pub(super) fn of(
        fold: &FoldExpr,
        handle: &str,
        body: Expr,
        context: &mut Context,
    ) -> Decided<Self> {
        let [(first, Some(last))] = &fold.members[..] else { return Err(out_of_reach()) };
        let (mut body, mut places) = (body, Vec::new());
        body.for_each_mut(&mut |part| {
            places.extend(part.as_entry().map(|it| linear(it.1, &fold.name)))
        });
        let mut places: Vec<_> =
            places.into_iter().collect::<Option<_>>().ok_or_else(out_of_reach)?;
        if places.is_empty() {
            places.extend([0, 1].map(|shift| [1, 0, shift]));
        }
        let [step, lengths, _] = places[0];
        if step == 0 || places.iter().any(|place| place[..2] != [step, lengths]) {
            return Err(out_of_reach());
        }
        let [first, last] = [first, last].map(|end| with_length_named(end.clone()));
        let is_plain = is_whole(fold, handle) && places.contains(&[1, 0, 0]);
        let mut anchor = is_plain.then_some(0);
        for &[_, _, shift] in &places {
            if anchor.is_none() && stays_inside([step, lengths, shift], &first, &last, context)? {
                anchor = Some(shift);
            }
        }
        let anchor = anchor.ok_or_else(out_of_reach)?;
        let mut offsets = vec![0];
        body.for_each_mut(&mut |part| {
            let Some([_, _, shift]) = part.as_entry().and_then(|it| linear(it.1, &fold.name))
            else {
                return;
            };
            let (offset, entry) = (shift - anchor, Expr::name(&neighbour(shift - anchor)));
            let exists = between(
                Expr::number(1 - offset),
                Expr::name(PLACE),
                plus(Expr::name(LENGTH), -offset, Expr::number(1)),
            );
            *part = if offset == 0 { entry } else { Expr::conditional(entry, exists, no_value()) };
            offsets.push(offset);
        });
        let scaled =
            plus(plus(Expr::name(PLACE), -lengths, Expr::name(LENGTH)), -anchor, Expr::number(1));
        let by_step = |operator| Expr::binary(operator, scaled.clone(), Expr::number(step));
        let index = if step == 1 { scaled.clone() } else { by_step(Binary::Divide) };
        let mut expr = with_length_named(body);
        expr.replace(&fold.name, &index);
        if !is_plain {
            let is_taken =
                vec![Expr::unary(Unary::Not, by_step(Binary::Modulo)), between(first, index, last)];
            expr = Expr::conditional(expr, Expr::all(is_taken), Expr::number(0));
        }
        let reach =
            |sign: i64| offsets.iter().map(|offset| sign * offset).max().unwrap_or(0) as usize;
        let [before, after] = [-1, 1].map(|sign| Side { reach: reach(sign), period: 1 });
        let mut term = Self { expr, before, after };
        if term.expr.mentions(PLACE) || term.expr.mentions(LENGTH) {
            (term.before, term.after) = (term.side(true, context)?, term.side(false, context)?);
        }
        Ok(term)
    }

    /// The least that the term needs to know of the entries `before` its place, or else after it.
    fn side(&self, before: bool, context: &mut Context) -> Decided<Side> {
        let least = if before { self.before } else { self.after }.reach;
        (self.before.reach.max(self.after.reach) <= FARTHEST)
            .then_some(())
            .ok_or_else(out_of_reach)?;
        let offsets = -(self.before.reach as i64)..=self.after.reach as i64;
        let entries: Names =
            offsets.map(|it| (neighbour(it), Term::track(context.arithmetic.fresh()))).collect();
        let [own, other] = &terms(&context.fresh(2))[..] else { unreachable!("two tracks") };
        let at = |added: usize, context: &mut Context| {
            let own = own.affine(1, added as i128)?;
            let place = if before { &own } else { other }.affine(1, 1)?;
            let length = context.arithmetic.plus(&own, 1, other)?.affine(1, 1)?;
            context.evaluate(
                &self.expr,
                &[&entries[..], &[(PLACE.into(), place), (LENGTH.into(), length)]].concat(),
            )
        };
        let near = at(0, context)?;
        for period in 1..=LONGEST_PERIOD {
            let far = at(period, context)?;
            let differs = (!&near.fault).and(&!context.arithmetic.equal(&near.value, &far.value)?);
            let differs = near.fault.differs_from(&far.fault).or(&differs);
            for reach in least..=FARTHEST {
                let is_inside = context.arithmetic.compare(
                    own,
                    Comparison::AtLeast,
                    &Term::constant(reach as i128),
                )?;
                let side = if before { "before" } else { "after" };
                let meaning = format!(
                    "With {reach} or more entries {side} its place, a term of a fold is the same with {period} more."
                );
                if context.excludes(&meaning, &is_inside.and(&differs))? {
                    return Ok(Side { reach, period });
                }
            }
        }
        Err(out_of_reach())
    }

    /// How many neighbours it needs on both sides together.
    pub(super) fn reach(&self) -> usize {
        self.before.reach + self.after.reach
    }

    /// Whether it depends on its own entry alone.
    pub(super) fn is_symmetric(&self) -> bool {
        self.before == Side::NONE && self.after == Side::NONE
    }

    /// The term at a place with so many entries `before` and `after` it. `entry` gives the one at
    /// an offset.
    pub(super) fn at(&self, before: usize, after: usize, entry: impl Fn(i64) -> Expr) -> Expr {
        let mut expr = self.expr.clone();
        expr.replace(PLACE, &Expr::number(before as i64 + 1));
        expr.replace(LENGTH, &Expr::number((before + after) as i64 + 1));
        for offset in -(self.before.reach as i64)..=self.after.reach as i64 {
            let exists = (-(before as i64)..=after as i64).contains(&offset);
            expr.replace(&neighbour(offset), &if exists { entry(offset) } else { Expr::number(0) });
        }
        expr
    }
}

/// Whether a loop from `first` to `last` always has ends, and gives `place` only values within the
/// list.
fn stays_inside(
    [step, lengths, shift]: [i64; 3],
    first: &Expr,
    last: &Expr,
    context: &mut Context,
) -> Decided<bool> {
    let (length, track) = (Term::track(context.arithmetic.fresh()), context.arithmetic.fresh());
    let names = vec![(LENGTH.to_owned(), length.clone())];
    let (first, last) = (context.evaluate(first, &names)?, context.evaluate(last, &names)?);
    let arithmetic = &mut context.arithmetic;
    let (index, in_range) = arithmetic.loop_variable(track, &first.value, &last.value)?;
    let place =
        arithmetic.plus(&index.affine(step.into(), shift.into())?, lengths.into(), &length)?;
    let is_early = arithmetic.compare(&place, Comparison::Less, &Term::constant(1))?;
    let strays =
        in_range.and(&is_early.or(&arithmetic.compare(&place, Comparison::Greater, &length)?));
    context.excludes(
        "Each value of a loop belongs to a place of the list.",
        &Formula::any([first.fault, last.fault, strays]),
    )
}
