//! Changes of coordinates, which give an automaton to a formula that has none as it stands.
//!
//! No automaton divides by a parameter m, or raises 2 to a power. But if a number is held as its
//! quotient and remainder by m, the division is there to read, and linear comparisons of such numbers
//! can still be written down. Likewise, if 2^i is held in the place of i. Either change maps the natural
//! numbers one to one onto what the new tracks may hold, so the new formula is equivalent to the old.

mod bounds;
mod equations;
mod powers;
mod quotients;
mod rewriter;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use itertools::Itertools;

use super::budget::Stop;
use super::diagram::Map;
use super::formula::Form;
use super::layout::{Change, Code, Layout, MOST_STAGES, Stage};
use super::{Formula, Track};
use rewriter::Rewriter;

/// Changes the coordinates of formulas. It remembers its work, so that the parts which formulas share
/// are still shared afterwards, and get one automaton.
#[derive(Clone, Default)]
pub(super) struct Recoder {
    rewriters: Map<Change, Rewriter>,
}

impl Recoder {
    /// A formula that has an automaton and the same solutions, and how its tracks hold them.
    pub(super) fn recoded(&mut self, formula: &Formula) -> Result<(Formula, Layout), Stop> {
        self.at_stage(formula, 0)
    }

    /// An equivalent formula that has an automaton, and whose free tracks mean what they did.
    pub(super) fn automatic(&mut self, formula: &Formula) -> Result<Formula, Stop> {
        self.in_place(formula, 0)
    }

    fn at_stage(&mut self, formula: &Formula, stage: u32) -> Result<(Formula, Layout), Stop> {
        if formula.is_automatic() {
            return Ok((formula.clone(), Layout::default()));
        }
        if formula.is_too_deep() || stage == MOST_STAGES {
            return Err(Stop::TooComplex);
        }
        // A quantifier over the parameters is lifted while the coordinates change.
        let mut body = formula;
        while let Form::Exists(_, inner) = body.form() {
            body = inner;
        }
        let is_open = |code: &Code| match code {
            Code::Quotients(modulus) => modulus.tracks().all(|it| body.free().contains(&it)),
            Code::Powers => true,
        };
        // Of two moduli the larger must go first, and the other order fails at once.
        let mut failure = None;
        for code in codes(body).into_iter().filter(is_open) {
            match self.change(body, code, stage) {
                Ok((changed, layout)) => {
                    return Ok((changed.only(&layout.holding(formula.free())), layout));
                }
                Err(stop) => failure = failure.or(Some(stop)),
            }
        }
        if let Some(stop) = failure {
            return Err(stop);
        }
        let parts = body.with_parts(|part| self.in_place(part, stage));
        let body = parts.unwrap_or(Err(quotients::OUT_OF_REACH))?;
        Ok((body.only(formula.free()), Layout::default()))
    }

    /// Changes to `code`, and then to every other code that is needed.
    fn change(
        &mut self,
        body: &Formula,
        code: Code,
        stage: u32,
    ) -> Result<(Formula, Layout), Stop> {
        let change = Change { code, stage: Stage(stage) };
        let rewriter = self.rewriters.entry(change.clone());
        let (changed, coded) =
            rewriter.or_insert_with(|| Rewriter::new(change.clone())).whole(body)?;
        let (changed, later) = self.at_stage(&changed, stage + 1)?;
        Ok((changed, later.after(change, coded)))
    }

    fn in_place(&mut self, formula: &Formula, stage: u32) -> Result<Formula, Stop> {
        let (changed, layout) = self.at_stage(formula, stage)?;
        let is_kept = formula.free().iter().all(|&track| !layout.changes(track));
        if is_kept { Ok(changed.only(formula.free())) } else { Err(quotients::OUT_OF_REACH) }
    }

    /// What the new tracks hold, for the reader of a certificate.
    pub(super) fn in_words(&self) -> String {
        let line = |Change { code, stage, .. }: &Change| match code {
            Code::Quotients(modulus) => quotients::in_words(modulus, *stage),
            Code::Powers => {
                "An exponent i is held as 2**i, and so is each number that is compared \
                             with one."
                    .to_owned()
            }
        };
        let used = self.rewriters.iter().filter(|(_, rewriter)| rewriter.has_succeeded);
        used.map(|(change, _)| line(change)).sorted().dedup().join("\n")
    }
}

/// The codes that `formula` needs, in the order in which it first does.
fn codes(formula: &Formula) -> Vec<Code> {
    let (mut codes, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![formula]);
    while let Some(part) = pending.pop() {
        match part.form() {
            _ if part.is_automatic() || !seen.insert(part.identity()) => {}
            Form::Division(modulus, _) => codes.push(Code::Quotients(modulus.clone())),
            Form::Power(_) => codes.push(Code::Powers),
            form => pending.extend(form.parts().iter().rev()),
        }
    }
    codes.into_iter().unique().collect()
}

/// The terms of a linear atom.
fn terms<'a>(
    formula: &'a Formula,
    coefficients: &'a [i128],
) -> impl Iterator<Item = (Track, i128)> + Clone + 'a {
    formula.free().iter().copied().zip(coefficients.iter().copied())
}
