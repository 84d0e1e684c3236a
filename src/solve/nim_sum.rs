//! Normal play: a sum is lost exactly when the nimbers of its terms xor to 0 (Sprague–Grundy).

use std::fmt::Write;

use super::Tabulated;
use crate::error::Result;
use crate::game::notation::State;
use crate::game::strategy::{Evaluator, Method, Term, VisitMove, outcome_of};
use crate::game::{Game, Move};
use crate::nimber::Outcome;
use crate::rules::{Halt, Visited};
use crate::settings::Settings;

/// An explanation lists no more terms than this.
const MOST_TERMS: usize = 60;

pub(super) fn evaluator<'a>(game: &'a Game, settings: &'a Settings) -> Box<dyn Evaluator + 'a> {
    game.rules.evaluator(settings).unwrap_or_else(|| Box::new(Tabulated::new(game, settings)))
}

pub(crate) fn xor_of(terms: &[Term]) -> u64 {
    terms.iter().fold(0, |sum, term| sum ^ term.nimber)
}

pub(crate) struct NimSum<'a> {
    parts: Vec<(&'a Game, Box<dyn Evaluator + 'a>)>,
}

impl<'a> NimSum<'a> {
    pub(crate) fn new(games: &[&'a Game], settings: &'a Settings) -> Self {
        Self { parts: games.iter().map(|&game| (game, evaluator(game, settings))).collect() }
    }

    /// For games with these evaluators.
    pub(super) fn of(parts: Vec<(&'a Game, Box<dyn Evaluator + 'a>)>) -> Self {
        Self { parts }
    }

    /// For one game, whose `evaluator` may already know much.
    pub(crate) fn alone(game: &'a Game, evaluator: impl Evaluator + 'a) -> Self {
        Self { parts: vec![(game, Box::new(evaluator))] }
    }

    fn terms(&mut self, sum: &[State]) -> Result<Vec<Term>> {
        let mut all = Vec::new();
        for ((game, evaluator), state) in self.parts.iter_mut().zip(sum) {
            let named = |term: Term| match sum.len() {
                1 => term,
                _ => Term { label: format!("{game}: {}", term.label), ..term },
            };
            all.extend(evaluator.terms(state)?.into_iter().map(named));
        }
        Ok(all)
    }
}

impl Method for NimSum<'_> {
    fn outcome(&mut self, sum: &[State]) -> Result<Outcome> {
        Ok(outcome_of(xor_of(&self.terms(sum)?) != 0))
    }

    fn nimber(&mut self, sum: &[State]) -> Result<Option<u64>> {
        let mut total = 0;
        for ((_, evaluator), state) in self.parts.iter_mut().zip(sum) {
            let nimber = xor_of(&evaluator.terms(state)?);
            evaluator.confirm(state, nimber)?;
            total ^= nimber;
        }
        Ok(Some(total))
    }

    fn winning_moves(&mut self, sum: &[State], visit: &mut VisitMove) -> Visited {
        let change = xor_of(&self.terms(sum)?);
        // A part that gives up must not hide the moves in the others.
        let (mut listed, mut is_full) = (Ok(()), false);
        for (part, (_, evaluator)) in self.parts.iter_mut().enumerate() {
            let mut pass_on = |state: &[i64]| visit(part, state).inspect_err(|_| is_full = true);
            match evaluator.moves_changing(&sum[part], change, &mut pass_on) {
                Err(Halt::Enough) if !is_full => listed = Err(Halt::Enough),
                other => other?,
            }
        }
        listed
    }

    fn explain(&mut self, sum: &[State], winning: Option<&Move>) -> Result<String> {
        let terms = self.terms(sum)?;
        let mut text = String::new();
        for (game, evaluator) in &self.parts {
            let line = match sum.len() {
                1 => format!("{}\n", evaluator.source()),
                _ => format!("{game}: {}\n", evaluator.source()),
            };
            if !text.contains(&line) {
                text += &line;
            }
        }
        text += &format!("\n{}\n", columns(&terms, 0));
        let total = xor_of(&terms);
        if total == 0 {
            return Ok(text
                + "Every column has an even number of 1s. A move changes one term, and so makes \
                   some column odd: the player to move loses.\n");
        }
        let bits = (0..64).rev().map(|bit| 1u64 << bit).filter(|bit| total & bit != 0);
        let odd: Vec<_> = bits.map(|bit| bit.to_string()).collect();
        text += &format!(
            "The columns with an odd number of 1s are: {}. A winning move flips just those, by \
             changing one term from x to x xor {total}.\n",
            odd.join(", ")
        );
        if let Some(winning) = winning {
            let mut after = sum.to_vec();
            after[winning.part].clone_from(&winning.position.state);
            let widest = terms.iter().fold(0, |all, term| all | term.nimber);
            let table = columns(&self.terms(&after)?, widest);
            text += &format!("One such move: {}.\n\n{table}", winning.words);
        }
        Ok(text)
    }
}

/// The terms in binary, above their nim-sum, with at least as many columns as `widest` needs.
pub(crate) fn columns(terms: &[Term], widest: u64) -> String {
    let widest = terms.iter().fold(widest | 1, |all, term| all | term.nimber);
    let mut rows: Vec<_> =
        terms.iter().take(MOST_TERMS).map(|term| (term.label.clone(), term.nimber)).collect();
    if let Some(rest @ [_, ..]) = terms.get(MOST_TERMS..) {
        rows.push((format!("{} more terms", rest.len()), xor_of(rest)));
    }
    let labels = rows.iter().map(|row| row.0.chars().count()).fold("nim-sum".len(), usize::max);
    let (digits, bits) = (widest.to_string().len(), widest.ilog2() as usize + 1);
    let line = |text: &mut String, (label, nimber): &(String, u64)| {
        writeln!(text, "  {label:labels$}  {nimber:>digits$} = {nimber:0bits$b}")
            .expect("a string takes any text");
    };
    let mut text = String::new();
    rows.iter().for_each(|row| line(&mut text, row));
    text += &format!("  {}\n", "-".repeat(labels + digits + bits + 5));
    line(&mut text, &("nim-sum".to_owned(), xor_of(terms)));
    text
}
