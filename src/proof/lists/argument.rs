//! A proof about lists written out, in sentences for people and as the heading of a certificate.

use super::Prover;
use super::context::parameter;
use super::termination::Measure;
use crate::expr::Expr;
use crate::prose::all_of;

pub(super) struct Argument {
    pub(super) words: String,
    pub(super) heading: String,
}

impl Argument {
    /// For a law that `has_nimbers` or else outcomes, whose scan closed after so many `steps`.
    pub(super) fn new(
        prover: &Prover,
        descent: &[Measure],
        has_nimbers: bool,
        steps: usize,
    ) -> Self {
        let (goal, summary) = (prover.goal, &prover.board.summaries.summary);
        let (parameters, candidate) = (&goal.claim.parameters, goal.candidate.as_written().0);
        let mut words = String::new();
        if !parameters.open.is_empty() {
            let (names, scope) = (all_of(&parameters.open), Expr::all(parameters.scope.clone()));
            words += &format!("Fix {names}, where `{scope}`. ");
        }
        let measures: Vec<_> =
            descent.iter().map(|measure| measure.in_words(&goal.rules.numbers)).collect();
        words += &match &measures[..] {
            [] => "Play ends, because every move finishes the game. ".to_owned(),
            [only] => format!("Play ends, because every move lowers {only}. "),
            several => format!(
                "Play ends, because every move lowers ({}) in dictionary order. ",
                several.join("; ")
            ),
        };
        let mut held = summary.in_words();
        for (index, name) in parameters.open.iter().enumerate().rev() {
            held = held.replace(&parameter(index), name);
        }
        words += &format!(
            "The law `{candidate}` and the rules read a list only through its summary, which holds {held}. The \
             summary of lists side by side follows from theirs, so a move is a formula in the entries that it \
             names and the summaries of the rest. "
        );
        let (repeats, wanted) = match (has_nimbers, goal.convention.is_misere()) {
            (true, _) => (
                "No move keeps the law's value.",
                "For each smaller value, some entry has a move to it",
            ),
            (_, false) => (
                "No move joins two of the law's P-positions.",
                "In any other position, some entry has a move to one",
            ),
            (_, true) => (
                "Each of the law's P-positions has a move, and none to another.",
                "In any other position that has a move, some entry has a move to one",
            ),
        };
        let plural = if steps == 1 { "" } else { "s" };
        words += &format!(
            "{repeats} {wanted}: read the list from the left, and go on only past entries that have no such \
             move. After {steps} step{plural} no new summaries turn up on the two sides, and with none of them is the \
             list used up. Finite automata that read binary digits decide all this, so the law holds for lists \
             of every length, by induction."
        );
        let (claim, filter) = goal.claim.as_written();
        if claim != candidate {
            words += " The claim follows from the law, for every summary.";
        }
        let filter = filter.map(|filter| format!(" where `{filter}`")).unwrap_or_default();
        let listing: String = goal.rules.text.iter().map(|line| format!("    {line}\n")).collect();
        let heading = format!(
            "A proof of the claim `{claim}`{filter}, by induction, for every list in {} play of the game\n{listing}{words}\n\
             A predicate reads any parameters first. A position is its numbers and then the fields of its summary.",
            goal.convention
        );
        Self { words, heading }
    }
}
