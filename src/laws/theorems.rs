//! The source of laws that needs no induction: a theorem on periods that covers the class of rules.

use super::{Effort, Found, Inquiry, own_target};
use crate::error::Result;
use crate::game::Class;
use crate::proof::{GridRows, Law, Target};

/// The law is of the game's own values, which give the outcomes too.
pub(super) fn law(inquiry: &mut Inquiry<'_>, _: Target, effort: Effort) -> Result<Found> {
    let (game, settings) = (inquiry.game, inquiry.settings);
    let law = match game.class() {
        Class::AllGrids(Some(steps)) if !game.is_misere() && effort > Effort::Glance => {
            GridRows::prove(steps, settings).map(Law::from)
        }
        _ if inquiry.has_theorem() => {
            inquiry.periods(own_target(game), effort)?.and_then(|it| it.as_law(game, None))
        }
        _ => None,
    };
    settings.check_cancelled()?;
    Ok(law.into())
}
