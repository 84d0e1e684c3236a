//! A claim and the proofs of its laws, as one program for MONA.

use crate::automata::{Formula, certificate};
use crate::claim::Statement;
use crate::expr::Expr;
use crate::proof::Law;
use crate::prose::all_of;

impl Statement {
    /// `None` unless induction proved the game's `law` and those of the `others`.
    pub(crate) fn certificate(&self, law: &Law, others: &[&Law], from: &[i64]) -> Option<String> {
        let (own, claim) = (law.inductive()?, self.in_full(from));
        let numeration = own.numeration();
        let mut heading = self.heading(from);
        heading += &own.heading();
        let (mut sentences, mut values) = (own.sentences()?, vec![own.values().clone()]);
        for ((name, game), other) in self.others.iter().zip(others) {
            let proof = other.inductive()?;
            heading += &format!("\n{name}(...) is the nimber in {game}. {}", proof.heading());
            let named = |(meaning, sentence)| (format!("For {name}: {meaning}"), sentence);
            sentences.extend(proof.sentences()?.into_iter().map(named));
            values.push(other.values(numeration).ok()?);
        }
        let each = self.sentences(law, &values, numeration, from).ok()?;
        let fails = Formula::any(each.iter().map(|sentence| sentence.fails.for_some_values()));
        sentences.push((format!("No position refutes {claim}."), !fails));
        certificate(numeration, &heading, &sentences)
    }

    /// The first lines of a certificate.
    pub(super) fn heading(&self, from: &[i64]) -> String {
        let mut heading = format!("A proof of {}, by induction.\n", self.in_full(from));
        if self.has_lookups() {
            heading += "The claim is not made where it asks for a position that does not exist.\n";
        }
        heading
    }

    /// The claim with all that restricts it, and the values of the game's constants that it names.
    fn in_full(&self, from: &[i64]) -> String {
        let (claim, filter) = self.as_written();
        let mut words = format!("the claim `{claim}`");
        if let Some(filter) = filter {
            words += &format!(" where `{filter}`");
        }
        if self.open() > 0 {
            let (names, scope) =
                (all_of(&self.parameters.open), Expr::all(self.parameters.scope.clone()));
            words += &format!(", for all {names} with `{scope}`");
        }
        let starts = self.shape.columns().iter().zip(from).filter(|(_, from)| **from != 0);
        let starts = all_of(starts.map(|(name, from)| format!("{name} >= {from}")));
        if !starts.is_empty() {
            words += &format!(", for {starts}");
        }
        let is_named = |name: &str| self.texts().any(|text| text.expr.mentions(name));
        let constants = self.constants.iter().filter(|(name, _)| is_named(name));
        let constants = all_of(constants.map(|(name, value)| format!("{name} = {value}")));
        if !constants.is_empty() {
            words += &format!(", with {constants}");
        }
        words
    }
}
