//! The verdict on one game: first its table, then a proof, and failing that a larger table.

use std::sync::OnceLock;

use super::attempt::Attempt;
use super::case::Case;
use super::others::Others;
use super::{ClaimStatus, Verdict};
use crate::claim::{Claim, Tables};
use crate::error::Result;
use crate::game::{Class, Family, Game, Member};
use crate::laws::formulas::{list_reach, reach};
use crate::laws::{self, Effort, Found, Inquiry, Reason, own_target};
use crate::proof::Law;
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::unless_too_large;

/// The heaps checked by default in one game, unless they are slow to fill.
const HEAPS_ALONE: u64 = 10_000;

/// The heaps checked by default in each member of a family, so that one scope is true of all.
const HEAPS_AMONG_MANY: u64 = 1_000;

/// One in so many of the lists that `guess` would look at are checked by default: in one game, and
/// in each member of a family.
const LISTS_SHARE: (u64, u64) = (4, 32);

/// The table on which a claim about `game` is checked, which `is_alone` or one of a family.
pub(in crate::drivers) fn default_table(
    game: &Game,
    bounds: &Bounds,
    is_alone: bool,
    settings: &Settings,
) -> Result<Table> {
    if game.has_lists() {
        let shares = if is_alone { LISTS_SHARE.0 } else { LISTS_SHARE.1 };
        return laws::table(game, &list_reach::bounds(game, bounds, shares, settings), settings);
    }
    let span = match game.class() {
        _ if bounds.end().is_some() || game.is_misere() && game.rules.splits() => None,
        Class::Heaps(_) if !is_alone => Some(HEAPS_AMONG_MANY),
        Class::Heaps(_) if game.is_misere() => Some(HEAPS_ALONE),
        Class::Heaps(rules) => Some(reach::last_heap(rules, HEAPS_ALONE, settings)?),
        _ => None,
    };
    laws::table(game, &span.map_or(bounds.clone(), |it| bounds.with_default_span(it)), settings)
}

/// What all the games of one call share.
pub(super) struct Job<'a> {
    pub(super) family: &'a Family,
    pub(super) claim: &'a Claim,
    pub(super) bounds: &'a Bounds,
    /// Whether a proof is sought for each member, and whether it should come with a certificate.
    pub(super) proves: bool,
    pub(super) certifies: bool,
    is_alone: bool,
    /// The other games that the claim reads, if they are the same for all members.
    others: Option<Others>,
    /// The bounds within which `guess` would look, once some game has needed them.
    reach: OnceLock<Bounds>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        family: &'a Family,
        claim: &'a Claim,
        bounds: &'a Bounds,
        certifies: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let (is_alone, (others, reach)) = (family.only_game()?.is_some(), Default::default());
        let mut job =
            Self { family, claim, bounds, proves: true, certifies, is_alone, others, reach };
        if claim.has_fixed_others() {
            job.others = Some(job.others(&family.first()?, Effort::Full, settings)?);
        }
        Ok(job)
    }

    fn others(&self, member: &Member, effort: Effort, settings: &Settings) -> Result<Others> {
        Others::new(self.claim.other_games(member)?, effort).tabulated(
            &member.game,
            self.bounds,
            settings,
        )
    }

    /// The verdict on one member, whose scope has the coordinates alone.
    pub(super) fn verdict(
        &self,
        member: &Member,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Verdict> {
        let game = &member.game;
        let others = match &self.others {
            Some(shared) => shared,
            None => &self.others(member, effort, settings)?,
        };
        let table = default_table(game, self.bounds, self.is_alone, settings)?;
        let mut inquiry = Inquiry::new(game, settings).having_seen(&table, self.bounds);
        let periodic = self.claim.needs_period().then(|| inquiry.law(own_target(game), effort));
        let (periodic, reason) = match periodic.transpose()? {
            Some(Found::Proved(law)) => (Some(law), Reason::OutOfSteps),
            Some(Found::Open(reason)) => (None, reason),
            None => (None, Reason::OutOfSteps),
        };
        let periods = periodic.as_ref().map(Law::periodicities).unwrap_or_default();
        let tables = Tables { own: &table, others: &others.tables, periods: &periods };
        let mut case = Case::check(member, self.claim, self.bounds, tables, settings)?;
        if case.verdict.status == ClaimStatus::Undecided {
            case.explain(format!("The claim speaks of a period. {}", reason.in_words(game)));
        }
        if !self.proves || !case.needs_a_law() {
            return Ok(case.verdict);
        }
        let attempt = Attempt { game, others, effort, certifies: self.certifies, settings };
        attempt.decide(&mut case, inquiry, periodic)?;
        let wider = if case.is_open() { self.wider_table(game, &table, settings)? } else { None };
        let Some(wider) = wider else { return Ok(case.verdict) };
        let tables = Tables { own: &wider, others: &[], periods: &periods };
        let mut further = Case::check(member, self.claim, self.bounds, tables, settings)?;
        if further.is_open() {
            further.explain(case.verdict.argument);
        }
        Ok(further.verdict)
    }

    /// The table that `guess` would look at, if the bounds give no end and it is larger than `table`.
    /// A claim without a proof is worth that much checking. The tables of other games stay as they are,
    /// so a claim that reads them gets none.
    fn wider_table(
        &self,
        game: &Game,
        table: &Table,
        settings: &Settings,
    ) -> Result<Option<Table>> {
        if self.bounds.end().is_some() || !self.claim.others.is_empty() {
            return Ok(None);
        }
        // The search runs on the thread pool, so it must not hold the lock.
        let known = self.reach.get().cloned();
        let bounds = known.map_or_else(|| reach::bounds(self.family, self.bounds, settings), Ok)?;
        let bounds = self.reach.get_or_init(|| bounds);
        if game.rules.shape(&game.bounds(bounds))?.len() <= table.positions() {
            return Ok(None);
        }
        unless_too_large(laws::table(game, bounds, settings))
    }
}
