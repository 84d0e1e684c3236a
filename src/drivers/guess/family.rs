//! What a guess is shown of a whole family, or of chosen positions.

use crate::claim::Claim;
use crate::drivers::family::{family_table, for_each_member};
use crate::error::{Error, Result};
use crate::game::{Family, Member};
use crate::laws::formulas::{Evidence, proved_period};

use crate::settings::Settings;
use crate::table::Bounds;

/// The members of a family whose coordinates are compared before any table is filled.
const MOST_COMPARED: usize = 1 << 12;

/// Fails unless the members of `family` have coordinates, and all the same ones.
pub(super) fn require_coordinates(family: &Family, bounds: &Bounds) -> Result<()> {
    let first = family.first()?;
    let shape = first.game.rules.shape(bounds)?;
    if shape.columns()[0] != "kind"
        && shape.lists().is_none()
        && shape.len() > 0
        && shape.label(0, 0).is_some()
    {
        return Err(Error::input(format_args!(
            "a formula needs coordinates, and the positions of {family} have only names; \
             `table` and `stats` show their values"
        )));
    }
    for member in family.members().take(MOST_COMPARED) {
        let game = member?.game;
        if game.rules.dimension() != first.game.rules.dimension() {
            return Err(Error::input(format_args!(
                "{} and {game} have different coordinates, so no one formula fits both; take them \
                 one at a time",
                first.game
            )));
        }
    }
    Ok(())
}

/// The positions of each member within `bounds`, and of those only the ones that `filter` chooses.
pub(super) fn gather(
    family: &Family,
    filter: Option<&Claim>,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Evidence> {
    let first = family.first()?;
    let chosen = |member: &Member, settings: &Settings| {
        let filter = filter.map(|filter| filter.substitute(&member.bindings));
        family_table(&member.game.clone().into(), filter.as_ref(), bounds, settings)
    };
    if family.only_game()?.is_some() {
        return Ok(Evidence::of_table(&first, &chosen(&first, settings)?, settings));
    }
    let mut evidence = Evidence::of_family(&first, first.game.rules.shape(bounds)?.columns());
    let study = |member: &Member, settings: &Settings| {
        let table = chosen(member, settings)?;
        let period = filter.is_none().then(|| proved_period(&member.game, &table, settings));
        Ok((period.transpose()?.flatten(), table))
    };
    for_each_member(family, 1, settings, study, |member, (period, table)| {
        evidence.add_member(member, &table, period, settings);
        Ok(())
    })?;
    Ok(evidence.with_period(settings))
}
