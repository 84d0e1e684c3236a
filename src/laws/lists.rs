//! Laws for games of lists: formulas in folds that are guessed from a table, and proved for every
//! length.

use super::formulas::{self, Formulas};
use crate::claim::{Claim, Statement};
use crate::error::Result;
use crate::game::Game;
use crate::pattern::guess::Guesser;
use crate::proof::{ListGoal, ListLaw, PROOF_STEPS, Target};
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::unless_too_large;

/// Tries to `prove` a claim that fits the nimbers of a small table of `game`, and then one that
/// fits its outcomes if those are the `target`. Ends with the first that gives something.
pub(crate) fn try_guesses<T>(
    game: &Game,
    target: Target,
    settings: &Settings,
    mut prove: impl FnMut(&Claim) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let splits = game.rules.splits();
    if splits && game.is_misere() {
        return Ok(None);
    }
    // The user has not asked for these positions, so it is no fault if some have no value.
    let evidence = formulas::brief_evidence(
        &game.clone().with_outcomes(game.only_outcomes && !splits),
        settings,
    );
    settings.check_cancelled()?;
    let Ok(evidence) = evidence else { return Ok(None) };
    let (mut formulas, mut tried) = (Formulas::new(&evidence), 0);
    for (own, will_do) in [
        (Target::Nimbers, !evidence.holds_outcomes),
        (Target::Outcomes, target == Target::Outcomes && !splits),
    ] {
        if will_do {
            formulas.guess(own, Guesser::linear(settings));
        }
        for claim in formulas.claims().into_iter().skip(tried) {
            tried += 1;
            if let Some(proved) =
                unless_too_large(prove(&Claim::parse(&claim.to_string())?))?.flatten()
            {
                return Ok(Some(proved));
            }
        }
    }
    Ok(None)
}

/// A law of `game` that gives at least the `target`.
pub(crate) fn law(game: &Game, target: Target, settings: &Settings) -> Result<Option<ListLaw>> {
    try_guesses(game, target, settings, |claim| proved(game, claim, settings))
}

/// The law of `game` that `claim` states, if that is proved.
pub(crate) fn proved(game: &Game, claim: &Claim, settings: &Settings) -> Result<Option<ListLaw>> {
    let rules = game.list_rules().expect("a game of lists");
    let shape = rules.shape(&Bounds::up_to(0).with_length(0))?;
    let claim = &Statement::new(claim, &game.clone().into(), &shape, game.is_misere(), settings)?;
    Ok(ListGoal { rules, convention: game.convention, candidate: claim, claim }
        .prove(PROOF_STEPS, settings)?
        .ok())
}
