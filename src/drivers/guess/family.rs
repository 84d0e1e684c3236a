//! What a guess is shown of a whole family, or of chosen positions.

use crate::claim::Claim;
use crate::drivers::family::{family_table, for_each_member};
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::game::{Family, Member};
use crate::laws::formulas::{Evidence, proved_period};

use crate::settings::Settings;
use crate::table::{Bounds, Table};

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

/// The positions of each member within `bounds` that a `filter` chooses.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) family: &'a Family,
    pub(super) filter: Option<&'a Claim>,
    pub(super) bounds: &'a Bounds,
}

impl Subject<'_> {
    /// The chosen positions with their values.
    pub(super) fn values(self, settings: &Settings) -> Result<Evidence> {
        let has_periods = self.has_periods()?;
        let study = |member: &Member, settings: &Settings| {
            let table = self.table(member, settings)?;
            let period = has_periods.then(|| proved_period(&member.game, &table, settings));
            Ok((period.transpose()?.flatten(), table))
        };
        self.gather(study, settings)
    }

    /// If the filter reads values: the positions that the rest of it chooses, as if those that all of
    /// it chooses were the P-positions.
    pub(super) fn places(self, settings: &Settings) -> Result<Option<Evidence>> {
        let parts = self.filter.map(Claim::region_and_values);
        let Some((region, _)) = parts.filter(|(_, values)| !values.is_empty()) else {
            return Ok(None);
        };
        let region =
            (!region.is_empty()).then(|| Claim::parse_filter(&Expr::all(region).to_string()));
        let region = region.transpose()?;
        let around = Subject { filter: region.as_ref(), ..self };
        let has_periods = around.has_periods()?;
        let study = |member: &Member, settings: &Settings| {
            let (all, chosen) = (around.table(member, settings)?, self.table(member, settings)?);
            let others = all.iter_positions().map(|it| chosen.shape.rank(&it).is_none().into());
            let table = Table::of_outcomes(all.shape.clone(), others.collect());
            let period = has_periods.then(|| proved_period(&member.game, &all, settings));
            Ok((period.transpose()?.flatten(), table))
        };
        self.gather(study, settings).map(Some)
    }

    fn table(self, member: &Member, settings: &Settings) -> Result<Table> {
        let filter = self.filter.map(|filter| filter.substitute(&member.bindings));
        family_table(&member.game.clone().into(), filter.as_ref(), self.bounds, settings)
    }

    /// Whether there are several members, each with its whole table, whose periods can be compared.
    fn has_periods(self) -> Result<bool> {
        Ok(self.filter.is_none() && self.family.only_game()?.is_none())
    }

    /// What `study` gives of each member: its period, and a table.
    fn gather(
        self,
        study: impl Fn(&Member, &Settings) -> Result<(Option<u64>, Table)> + Sync,
        settings: &Settings,
    ) -> Result<Evidence> {
        let first = self.family.first()?;
        if self.family.only_game()?.is_some() {
            return Ok(Evidence::of_table(&first, &study(&first, settings)?.1, settings));
        }
        let mut evidence =
            Evidence::of_family(&first, first.game.rules.shape(self.bounds)?.columns());
        for_each_member(self.family, 1, settings, study, |member, (period, table)| {
            evidence.add_member(member, &table, period, settings);
            Ok(())
        })?;
        Ok(evidence.with_period(settings))
    }
}
