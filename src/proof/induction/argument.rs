//! A proof by induction written out: in sentences for people, and in formulas for MONA.

use super::law::{InductiveLaw, Proof};
use super::moves::Rules;
use super::termination::{Measure, Quantity};
use crate::automata::{Formula, certificate};
use crate::nimber::Convention;
use crate::prose::all_of;

impl InductiveLaw {
    /// The proof in whole sentences.
    pub(crate) fn argument(&self) -> String {
        let Proof { rules, values, stated, .. } = &*self.0;
        let step = match (values.has_nimbers, rules.convention) {
            (true, _) => format!(
                "Let F be the function given by {stated}{}. At every position, F is defined, no \
                 option has the same value of F, and every smaller value is that of some option. \
                 So F is the nimber, by induction.",
                if rules.has_sums {
                    ", and let F of a sum be the nim-sum of its parts"
                } else {
                    ""
                }
            ),
            (false, Convention::Normal) => format!(
                "Let S be the set of positions given by {stated}. No move leads from S into S, \
                 and from every other position some move leads into S or ends the game. So S is \
                 the set of P-positions, by induction."
            ),
            (false, Convention::Misere) => format!(
                "Let S be the set of positions given by {stated}. A position is in S exactly when \
                 it has a move and no move leads into S. So S is the set of P-positions of misère \
                 play, by induction."
            ),
        };
        format!(
            "{} {step} These conditions are first-order sentences about the coordinates, and \
             finite automata that read their digits in {} decide them for all positions.",
            self.ending(),
            self.numeration().in_words()
        )
    }

    /// Why play ends, as a sentence.
    fn ending(&self) -> String {
        let Proof { rules, descent, .. } = &*self.0;
        let spell = |(measure, floor): &(Measure, i128)| measure.in_words(rules, *floor);
        let subject =
            if rules.has_sums { "every part of an option has" } else { "every option has" };
        match &descent.0.iter().map(spell).collect::<Vec<_>>()[..] {
            [] => "Play ends, because every move finishes the game.".to_owned(),
            [only] => format!("Play ends, because {subject} a smaller value of {only}."),
            several => format!(
                "Play ends, because {subject} a smaller value of ({}) in dictionary order.",
                several.join("; ")
            ),
        }
    }

    /// The sentences that make up the proof, each with its meaning.
    pub(crate) fn sentences(&self) -> Option<Vec<(String, Formula)>> {
        let Proof { rules, moves, descent, steps, .. } = &*self.0;
        let faults = Formula::any(moves.faults.iter().map(Formula::for_some_values));
        let mut sentences = vec![
            (
                "Every expression in the rules has a value wherever it is evaluated.".to_owned(),
                !faults,
            ),
            (self.ending(), !descent.violation(&mut moves.clone()).ok()?),
        ];
        for (kind, step) in rules.kinds.iter().zip(steps) {
            let kind =
                if rules.has_kinds { format!("Kind {}: ", kind.name) } else { String::new() };
            let sentence = |(meaning, failure): &(&str, Formula)| {
                (format!("{kind}{meaning}"), !failure.for_some_values())
            };
            sentences.extend(step.failures.iter().map(sentence));
        }
        Some(sentences)
    }

    /// What [`Self::sentences`] prove, and of which game.
    pub(crate) fn heading(&self) -> String {
        let Proof { rules, values, stated, .. } = &*self.0;
        let subject = if values.has_nimbers { "nimbers" } else { "P-positions" };
        let play = rules.convention;
        let lines: String = rules.text.lines().map(|line| format!("    {line}\n")).collect();
        let tracks = (0..).zip(&rules.columns).map(|(track, name)| format!("X{track} is {name}"));
        format!(
            "In {play} play, the {subject} of the game\n{lines}are given by {stated}.\n\
             In a predicate on positions, {}.",
            all_of(tracks)
        )
    }

    /// The proof as a program for MONA, unless an automaton is too large to write out.
    pub(crate) fn certificate(&self) -> Option<String> {
        certificate(self.numeration(), &self.heading(), &self.sentences()?)
    }
}

impl Measure {
    fn in_words(&self, rules: &Rules, floor: i128) -> String {
        let columns = rules.columns.join(", ");
        let mut text = match &self.quantity {
            Quantity::Largest => format!("max({columns})"),
            Quantity::Smallest => format!("min({columns})"),
            Quantity::Spread => {
                format!("the sum of the distances between {}", all_of(&rules.columns))
            }
            Quantity::Weighted(weights) => {
                let mut terms: Vec<_> =
                    weights.iter().zip(&rules.columns).filter(|it| *it.0 != 0).collect();
                terms.sort_by_key(|term| *term.0 < 0);
                let term = |(&weight, name): (&i128, &String)| {
                    let factor = if weight.abs() == 1 {
                        String::new()
                    } else {
                        format!("{}*", weight.abs())
                    };
                    format!(" {} {factor}{name}", if weight < 0 { '-' } else { '+' })
                };
                let start = if floor == 0 { String::new() } else { (-floor).to_string() };
                let text = start + &terms.into_iter().map(term).collect::<String>();
                text.trim_start_matches(" + ").trim_start().to_owned()
            }
        };
        if self.amounts.iter().any(|&amount| amount != 0) {
            let amounts = self.amounts.iter().zip(&rules.kinds);
            let amounts =
                all_of(amounts.map(|(amount, kind)| format!("{amount} for {}", kind.name)));
            text += &format!(
                "{}the kind's number, which is {amounts}",
                if text.is_empty() { "" } else { " plus " }
            );
        }
        text
    }
}
