//! A proof by induction written out: in sentences for people, and in formulas for MONA.

use std::ops::Range;

use super::law::{InductiveLaw, Proof};
use super::moves::{Moves, Rules};
use super::termination::{Descent, Measure, Quantity};
use crate::automata::{Formula, certificate};
use crate::expr::Expr;
use crate::nimber::Convention;
use crate::prose::all_of;
use crate::rules::file::Restatement;

/// A region whose conditions are longer has had its functions written out, and is not quoted.
const LONGEST_REGION: usize = 200;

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
        let method = match values.kinds.iter().all(|kind| kind.value.is_automatic()) {
            true => "",
            false => {
                " A number that meets a modulus is read as its quotient and its remainder, and an \
                 exponent i as 2^i."
            }
        };
        let member = rules.restatement.parameters.open.iter().zip(&self.1);
        let member = match all_of(member.map(|(name, value)| format!("{name} = {value}"))) {
            values if values.is_empty() => values,
            values => format!(
                "This is the game `{}` with {values}. ",
                rules.text.trim().replace('\n', "; ")
            ),
        };
        format!(
            "{member}{}{} {step} These conditions are first-order sentences about the coordinates, and \
             finite automata that read their digits in {} decide them for all positions.{method}",
            rules.reductions(),
            self.0.descent.in_words(rules),
            self.numeration().in_words()
        )
    }

    /// The sentences that make up the proof, each with its meaning.
    pub(crate) fn sentences(&self) -> Option<Vec<(String, Formula)>> {
        let Proof { rules, moves, descent, steps, .. } = &*self.0;
        let mut sentences = grounds(rules, moves, descent)?;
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
        let tracks = (0..).zip(&rules.columns).map(|(track, name)| format!("X{track} is {name}"));
        format!(
            "In {play} play, the {subject} of the game\n{}are given by {stated}.\n\
             {}In a predicate on positions, {}.",
            rules.listing(),
            rules.reductions(),
            all_of(tracks)
        )
    }

    /// The proof as a program for MONA, unless an automaton is too large to write out.
    pub(crate) fn certificate(&self) -> Option<String> {
        certificate(self.numeration(), &self.heading(), &self.sentences()?)
    }
}

/// The sentences by which every position has a value that its options decide.
pub(super) fn grounds(
    rules: &Rules,
    moves: &Moves,
    descent: &Descent,
) -> Option<Vec<(String, Formula)>> {
    let faults = Formula::any(moves.faults.iter().map(Formula::for_some_values));
    let has_value = "Every expression in the rules has a value wherever it is evaluated.";
    let mut sentences = vec![(has_value.to_owned(), !faults)];
    if !rules.restatement.region.is_empty() {
        let leaves = moves.leaves(&moves.domains, &moves.domains);
        sentences.push(("No move leaves the region.".to_owned(), !leaves));
    }
    sentences.push((descent.in_words(rules), !descent.violation(&mut moves.clone()).ok()?));
    Some(sentences)
}

impl Rules {
    /// The lines of the rule file, indented.
    pub(super) fn listing(&self) -> String {
        self.text.lines().map(|line| format!("    {line}\n")).collect()
    }

    /// How the game differs from its rule file, in sentences that each end in a space.
    fn reductions(&self) -> String {
        let (Restatement { parameters, region, heap }, mut words) =
            (&self.restatement, String::new());
        if !parameters.open.is_empty() {
            let (names, scope) = (all_of(&parameters.open), Expr::all(parameters.scope.clone()));
            let role = if parameters.open.len() == 1 { "a coordinate" } else { "coordinates" };
            words += &format!("Take {names}, where `{scope}`, for {role} that no move changes. ");
        }
        if !region.is_empty() {
            let region = match Expr::all(region.clone()).to_string() {
                text if text.len() <= LONGEST_REGION => format!("where `{text}`"),
                _ => "of some conditions of the claim".to_owned(),
            };
            words += &format!("No move leaves the region {region}, so only its positions matter. ");
        }
        if let (Some(largest), Some(name)) = (heap, self.columns.last()) {
            words += &format!(
                "The nimber is v exactly when the position is lost beside a Nim heap of v, so play \
                 the game beside `{name}`, a Nim heap of at most {largest}. "
            );
        }
        words
    }
}

impl Descent {
    /// Why play ends, as a sentence.
    pub(super) fn in_words(&self, rules: &Rules) -> String {
        let spell = |(measure, floor): &(Measure, i128)| measure.in_words(rules, *floor);
        let subject =
            if rules.has_sums { "every part of an option has" } else { "every option has" };
        match &self.0.iter().map(spell).collect::<Vec<_>>()[..] {
            [] => "Play ends, because every move finishes the game.".to_owned(),
            [only] => format!("Play ends, because {subject} a smaller value of {only}."),
            several => format!(
                "Play ends, because {subject} a smaller value of ({}) in dictionary order.",
                several.join("; ")
            ),
        }
    }
}

impl Measure {
    fn in_words(&self, rules: &Rules, floor: i128) -> String {
        let names = |columns: &Range<usize>| &rules.columns[columns.clone()];
        let mut text = match &self.quantity {
            Quantity::Largest(columns) => format!("max({})", names(columns).join(", ")),
            Quantity::Smallest(columns) => format!("min({})", names(columns).join(", ")),
            Quantity::Spread(columns) => {
                format!("the sum of the distances between {}", all_of(names(columns)))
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
