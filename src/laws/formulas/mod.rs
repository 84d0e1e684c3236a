//! The source of laws that guesses short formulas from a table, and proves them by induction.

mod classes;
mod evidence;
pub(crate) mod list_reach;
pub(crate) mod reach;

use crate::claim::Claim;
use crate::error::Result;
use crate::game::Game;
use crate::pattern::guess::Guesser;
use crate::proof::{Induction, InductiveLaw, Target, Unproved};
use crate::settings::Settings;
use crate::table::Table;
use crate::tabulate;
pub(crate) use classes::{Formulas, Rules};
pub(crate) use evidence::{Evidence, proved_period};

/// The law of what the tables of `game` hold, if a quick search finds formulas for it.
pub(super) fn law(
    game: &Game,
    induction: &Induction,
    settings: &Settings,
) -> Result<Result<InductiveLaw, Unproved>> {
    let target = if game.holds_outcomes() { Target::Outcomes } else { Target::Nimbers };
    let guesser = Guesser::linear(settings);
    let evidence = brief_evidence(game, settings)?;
    let rules = Rules { induction, kinds: &game.rules.kinds(), bindings: &[] };
    let proof = Formulas::new(&evidence).guess_and_prove(target, guesser, rules)?;
    settings.check_cancelled()?;
    Ok(proof)
}

/// What a quick search is shown of `game`, or of its small members if it has open parameters.
pub(super) fn brief_evidence(game: &Game, settings: &Settings) -> Result<Evidence> {
    if let Some(parameters) = game.general_parameters() {
        return Evidence::of_general(game, parameters, settings);
    }
    let table = tabulate::table(game, &reach::brief(game, settings), settings)?;
    Ok(Evidence::of_table(&game.clone().into(), &table, settings))
}

/// Short claims that give `target` on all of `table`. With an `induction`, only if it proves them.
pub(super) fn descriptions(
    game: &Game,
    table: &Table,
    target: Target,
    induction: Option<&Induction>,
    settings: &Settings,
) -> Result<Vec<Claim>> {
    let evidence = Evidence::of_table(&game.clone().into(), table, settings);
    let (mut formulas, guesser) = (Formulas::new(&evidence), Guesser::linear(settings));
    match induction {
        None => formulas.guess(target, guesser),
        Some(induction) => {
            let rules = Rules { induction, kinds: &game.rules.kinds(), bindings: &[] };
            if formulas.guess_and_prove(target, guesser, rules)?.is_err() {
                return Ok(Vec::new());
            }
        }
    }
    settings.check_cancelled()?;
    formulas.claims().iter().map(|claim| Claim::parse(&claim.to_string())).collect()
}
