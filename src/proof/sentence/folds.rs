//! The terms of `all`, `any`, `sum` and `xor` over a range.

use super::arithmetic::FEW_VALUES;
use super::translate::{Evaluation, Translator};
use super::{Arithmetic, Decided, Term, Unproved};
use crate::automata::{Bitwise, Formula, Numeration, Track};
use crate::expr::{Binary, Comparison, Fold, FoldNode, Node, Unary};

/// A sum or a nim-sum is written out if it never has more terms than this.
const MOST_TERMS: i128 = 16;

impl Arithmetic {
    /// The variable of a loop from `first` to `last`, which rises with the fresh `track`, and the
    /// condition that it is in its range.
    pub(crate) fn loop_variable(
        &mut self,
        track: Track,
        first: &Term,
        last: &Term,
    ) -> Decided<(Term, Formula)> {
        let (mut variable, mut has_begun) = (Term::track(track), Formula::constant(true));
        match first.bounds().0 {
            Some(0..) => has_begun = self.compare(first, Comparison::AtMost, &variable)?,
            _ => variable = self.plus(first, 1, &variable)?,
        }
        let in_range = has_begun.and(&self.compare(&variable, Comparison::AtMost, last)?);
        Ok((variable.within(first.bounds().0, last.bounds().1), in_range))
    }
}

impl Translator<'_> {
    pub(super) fn fold(&mut self, fold: &FoldNode) -> Decided<Term> {
        let (first, last) = (self.term(&fold.first)?, self.term(&fold.last)?);
        let further = self.arithmetic.plus(&last, -1, &first)?;
        match (fold.operation, further.bounds().1) {
            (Fold::All | Fold::Any, _) if self.ends_beyond_digits(fold, &last) => {
                let last = self.some_place_beyond(&last)?;
                self.quantified(fold, &first, &last)
            }
            (Fold::All | Fold::Any, _) => self.quantified(fold, &first, &last),
            (Fold::Max | Fold::Min, _) => {
                Err(Unproved::NotDefinable("`max` or `min` over this loop".to_owned()))
            }
            (_, Some(most @ ..MOST_TERMS)) => self.written_out(fold, &first, &further, most),
            _ => Err(Unproved::NotDefinable("a sum of any number of terms".to_owned())),
        }
    }

    /// Whether the loop of `fold` runs over binary places, up to a `last` that is a number and no place, as
    /// in `all(a >> i & 1 for i in 0..a)`. Automata cannot compare the two.
    fn ends_beyond_digits(&self, fold: &FoldNode, last: &Term) -> bool {
        let is_own = |node: &Node| matches!(*node, Node::Variable(slot) if slot == fold.slot);
        let is_place = |node: &Node| match node {
            Node::Variable(slot) => self.bound.iter().any(|bound| bound.0 == *slot),
            _ => matches!(node, Node::Unary(Unary::Bitlen, ..)),
        };
        let has_exponent = fold.body.contains(&|node| {
            use Binary::{Power, ShiftLeft, ShiftRight};
            matches!(node, Node::Binary(Power | ShiftLeft | ShiftRight, it, _) if it[1].contains(&is_own))
        });
        let is_natural = matches!(fold.first, Node::Constant(0..));
        let is_number = is_natural && last.count() > FEW_VALUES && !fold.last.contains(&is_place);
        has_exponent
            && is_number
            && self.names.allows_unknowns()
            && self.arithmetic.numeration == Numeration::BINARY
    }

    /// A term that may be `last`, of which it knows only that it is at least its own number of binary
    /// digits. The rest is a track that stays free.
    fn some_place_beyond(&mut self, last: &Term) -> Decided<Term> {
        let (digits, unknown) =
            (self.arithmetic.bitlen(last)?, Term::track(self.arithmetic.fresh()));
        let place = self.arithmetic.extreme(&digits, Comparison::AtLeast, &unknown)?;
        Ok(Term::choice(&self.arithmetic.is_negative(last)?, &Term::constant(-1), &place))
    }

    /// The range has `further` values after `first`, and at most `most`.
    fn written_out(
        &mut self,
        fold: &FoldNode,
        first: &Term,
        further: &Term,
        most: i128,
    ) -> Decided<Term> {
        let mut total = Term::constant(0);
        for offset in 0..=most {
            let is_there =
                self.arithmetic.compare(further, Comparison::AtLeast, &Term::constant(offset))?;
            self.bound.push((fold.slot, first.affine(1, offset)?));
            let term = self.guarded(&is_there, |this| this.term(&fold.body))?;
            self.bound.pop();
            let Some(term) = term else { break };
            let term = Term::choice(&is_there, &term, &Term::constant(0));
            total = match fold.operation {
                Fold::Sum => self.arithmetic.plus(&total, 1, &term)?,
                _ => self.arithmetic.bitwise(Bitwise::Xor, &total, &term)?,
            };
        }
        Ok(total)
    }

    /// The evaluator stops at the first value at which the body decides the answer or has no value,
    /// so a fault counts only if nothing stops the loop before it.
    fn quantified(&mut self, fold: &FoldNode, first: &Term, last: &Term) -> Decided<Term> {
        let (later, step) = (self.arithmetic.fresh(), self.arithmetic.fresh());
        let (variable, in_range) = self.arithmetic.loop_variable(step, first, last)?;
        self.bound.push((fold.slot, variable));
        let Evaluation { value, fault, outside } = self.apart(&fold.body)?;
        self.bound.pop();
        let decides = if fold.operation == Fold::Any { value } else { !value };
        let stops = in_range.and(&Formula::any([fault.clone(), outside.clone(), decides]));
        // An unknown nimber would need a track for each value of the loop.
        if stops.free().iter().any(|&track| track > step) {
            return Err(Unproved::NeedsNimbers);
        }
        let stopped =
            stops.and(&Formula::linear([(step, 1), (later, -1)], -1, false)).exists([step]);
        let stopped =
            stopped.and(&Formula::linear([(step, 1), (later, -1)], 0, true)).exists([later]);
        let at_first_stop =
            |event| Formula::all([in_range.clone(), event, !&stopped]).exists([step]);
        self.fault_where(at_first_stop(fault))?;
        self.outside_where(at_first_stop(outside))?;
        let is_decided = stops.exists([step]);
        Ok(Term::truth(&if fold.operation == Fold::Any { is_decided } else { !is_decided }))
    }
}
