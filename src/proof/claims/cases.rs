//! Divides all positions into pieces until a claim has one truth value on each.

use super::piece::{Exact, Obstacle, Piece, VARIABLES};

/// Cases tried after the budget is spent or a proof is lost. They may still hold a counterexample.
const RESERVE: u64 = 1 << 18;

/// A division this small is made even from the reserve.
const FEW_CASES: i128 = 1 << 10;

/// How many stretches are tried at the start of a piece that cannot be settled whole.
const PROBES: u32 = 32;

/// Bounds the stack. A claim needs a level for each threshold below another.
const DEEPEST: usize = 500;

/// A position's coordinates, which sort in table order.
pub(super) type Place = [i128; VARIABLES];

/// A claim as [`decide`] sees it.
pub(super) trait Question {
    /// Whether the claim is true on the whole piece or false on the whole piece.
    fn truth(&self, piece: &Piece) -> Exact<bool>;

    /// The piece's first position. Raising a variable must not make it earlier.
    fn place(&self, piece: &Piece) -> Option<Place>;
}

/// Why a piece was left unsettled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    NotPeriodic,
    TooManyCases,
    Overflow,
}

#[derive(Debug, Default)]
pub(super) struct Decision {
    /// The pieces on which the claim is true.
    pub(super) true_cases: u64,
    /// The earliest position at which the claim asks for one that does not exist.
    pub(super) skipped: Option<Place>,
    /// The earliest settled position at which the claim is false or has no value.
    pub(super) failure: Option<(Place, Piece)>,
    /// The earliest position that was not settled.
    pub(super) gap: Option<(Place, Gap)>,
}

/// Settles `whole`, trying about `budget` pieces at most.
pub(super) fn decide(question: &impl Question, whole: Piece, budget: u64) -> Decision {
    let mut division = Division { question, left: budget + RESERVE, decision: Decision::default() };
    division.settle(whole, 0);
    division.decision
}

struct Division<'a, Q> {
    question: &'a Q,
    left: u64,
    decision: Decision,
}

impl<Q: Question> Division<'_, Q> {
    fn settle(&mut self, mut piece: Piece, depth: usize) {
        let mut probes = 0;
        while let Some(place) = self.worth_trying(&piece) {
            if self.left == 0 || depth > DEEPEST {
                return self.leave(&piece, Gap::TooManyCases);
            }
            self.left -= 1;
            let (variable, at) = match self.question.truth(&piece) {
                Ok(true) => return self.decision.true_cases += 1,
                Ok(false) | Err(Obstacle::Undefined(_)) => {
                    return self.decision.failure = Some((place, piece.corner()));
                }
                Err(Obstacle::NotChosen) => return,
                Err(Obstacle::NoPosition) => {
                    let earliest = self.decision.skipped.map_or(place, |known| known.min(place));
                    return self.decision.skipped = Some(earliest);
                }
                Err(Obstacle::Overflow) => return self.leave(&piece, Gap::Overflow),
                Err(Obstacle::Threshold { variable, at }) => (variable, at),
                Err(Obstacle::Varies { variable, modulus, steady }) => {
                    let count = piece.count(variable);
                    let cases = modulus.into_iter().chain(count).min();
                    if let Some(cases) = cases.filter(|&cases| self.affords(cases)) {
                        return self.by_residue(&piece, variable, cases, depth);
                    }
                    if probes == PROBES {
                        let gap = cases.map_or(Gap::NotPeriodic, |_| Gap::TooManyCases);
                        return self.leave(&piece, gap);
                    }
                    probes += 1;
                    (variable, steady.min(count.map_or(steady, |count| count - 1)))
                }
            };
            self.settle(piece.before(variable, at), depth + 1);
            match piece.every(variable, at, 1) {
                Some(rest) => piece = rest,
                None => return self.leave(&piece, Gap::Overflow),
            }
        }
    }

    fn by_residue(&mut self, piece: &Piece, variable: usize, modulus: i128, depth: usize) {
        for residue in 0..modulus {
            let Some(class) = piece.every(variable, residue, modulus) else {
                return self.leave(piece, Gap::Overflow);
            };
            if self.worth_trying(&class).is_none() {
                return;
            }
            if !self.affords(modulus.min(FEW_CASES + 1)) {
                return self.leave(&class, Gap::TooManyCases);
            }
            self.settle(class, depth + 1);
        }
    }

    fn affords(&self, cases: i128) -> bool {
        cases <= FEW_CASES || cases <= self.left.saturating_sub(RESERVE).into()
    }

    /// The piece's first position, or `None` if an earlier counterexample makes the piece
    /// irrelevant.
    fn worth_trying(&mut self, piece: &Piece) -> Option<Place> {
        let Some(place) = self.question.place(piece) else {
            self.leave(piece, Gap::Overflow);
            return None;
        };
        self.decision.failure.is_none_or(|(known, _)| place < known).then_some(place)
    }

    fn leave(&mut self, piece: &Piece, gap: Gap) {
        let place = self.question.place(piece).unwrap_or([i128::MAX; VARIABLES]);
        if self.decision.gap.is_none_or(|(known, _)| place < known) {
            self.decision.gap = Some((place, gap));
        }
        self.left = self.left.min(2 * RESERVE);
    }
}
