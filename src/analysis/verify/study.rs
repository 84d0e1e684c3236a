//! What a claim needs of one game: a table, and the law behind it if one can be proved.

use crate::analysis::kinds::KindProofs;
use crate::analysis::search::{Reach, grow_until};
use crate::analysis::{PeriodSearch, PeriodStatus, period, table};
use crate::error::{ErrorKind, Result};
use crate::fill::HeapFill;
use crate::game::heap::HeapRules;
use crate::game::{Form, Game};
use crate::pattern::claim::Law;
use crate::pattern::proof::{GridRows, Theorem};
use crate::pattern::{ProvedPeriod, copy_values};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// The heaps checked by default in one game, unless they are slow to fill.
const HEAPS_ALONE: u64 = 10_000;

/// The heaps checked by default in each member of a family, so that one scope is true of all.
const HEAPS_AMONG_MANY: u64 = 1_000;

/// Under a second for a game with no period.
const BRIEF: Reach = Reach { len: 1 << 22, work: Some(300_000_000) };

/// Hundredths of a second.
const GLANCE: Reach = Reach { len: 1 << 18, work: Some(10_000_000) };

/// How much is computed where the bounds do not say.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) among_many: bool,
    /// Whether the claim means nothing without a period.
    pub(super) needs_period: bool,
}

impl Effort {
    pub(super) const ALONE: Self = Self { among_many: false, needs_period: false };

    fn search(self) -> Reach {
        match (self.among_many, self.needs_period) {
            (false, true) => Reach::QUICK,
            (true, false) => GLANCE,
            _ => BRIEF,
        }
    }
}

pub(super) struct Study {
    pub(super) table: Table,
    pub(super) law: Option<Law>,
}

impl Study {
    pub(super) fn new(
        game: &Game,
        bounds: &Bounds,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self> {
        if let Some(rules) = game.rules.heap_rules() {
            return Self::of_heaps(game, rules, bounds, effort, settings);
        }
        let table = table(game, bounds, settings)?;
        let law = if game.is_misere() { None } else { other_law(game, bounds, settings)? };
        Ok(Self { table, law })
    }

    fn of_heaps(
        game: &Game,
        rules: &HeapRules,
        bounds: &Bounds,
        effort: Effort,
        settings: &Settings,
    ) -> Result<Self> {
        if game.is_misere() && game.rules.splits() {
            return Ok(Self { table: table(game, bounds, settings)?, law: None });
        }
        let (theorem, end) = (theorem_for(game), bounds.end());
        let mut span = if effort.among_many { HEAPS_AMONG_MANY } else { HEAPS_ALONE };
        // A table from heap 0 to a given end is searched below, so a glance will do here.
        let mut reach =
            if end.is_some() && bounds.start(0) == 0 { GLANCE } else { effort.search() };
        if let Some(last) = end.or(theorem.is_none().then_some(span)) {
            reach.len = reach.len.min(last.saturating_add(1));
        }
        let may_shorten = end.is_none() && !effort.among_many;
        let mut proved = None;
        if let (true, Some(theorem)) = (game.is_misere(), theorem) {
            let early = Bounds::up_to(reach.len.min(GLANCE.len) - 1);
            proved = period_of(&table(game, &early, settings)?, theorem);
        } else if !game.is_misere() && (theorem.is_some() || may_shorten) {
            let mut fill = HeapFill::new(rules);
            let prove = |values: &Packed| theorem?.prove(values, "G");
            match grow_until(&mut fill, rules, reach, settings, prove) {
                Ok(Some(proof)) => proved = Some(proof.with_values(fill.into_values())),
                Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
                _ if may_shorten => span = span.min(fill.values().len().saturating_sub(1)),
                _ => {}
            }
        }
        let table = table(game, &bounds.with_default_span(span), settings)?;
        let from_start = theorem.filter(|_| bounds.start(0) == 0);
        let proved = proved.or_else(|| period_of(&table, from_start?));
        Ok(Self { table, law: proved.map(|proved| Law::Heaps(0, proved)) })
    }
}

/// The law of a game in normal play that is not a plain heap game.
fn other_law(game: &Game, bounds: &Bounds, settings: &Settings) -> Result<Option<Law>> {
    if let Some(steps) = game.rules.steps_on_all_grids() {
        return Ok(GridRows::prove(steps).map(Law::Grids));
    }
    if matches!(game.rules.form(), Form::Turning(rules) if rules.span().is_some()) {
        let search = bounds.end().into_iter().fold(PeriodSearch::default(), PeriodSearch::with_max);
        let report = period(game, &search, settings)?;
        let PeriodStatus::Proved(proved) = report.status else { return Ok(None) };
        return Ok(Some(Law::Heaps(report.first, proved)));
    }
    let proofs = KindProofs::search(game, |last| bounds.end().unwrap_or(last), settings)?;
    let kinds: Option<Vec<_>> = proofs.and_then(|proofs| proofs.periods.into_iter().collect());
    Ok(kinds.and_then(|mut kinds| match game.rules.dimension() {
        1 => kinds.pop().map(|(least, proved)| Law::Heaps(least, proved)),
        _ => Some(Law::Kinds(kinds)),
    }))
}

/// The theorem that could prove a period of the game's table.
pub(super) fn theorem_for(game: &Game) -> Option<Theorem> {
    let theorem = Theorem::covering(game.rules.heap_rules()?);
    theorem.filter(|theorem| !game.is_misere() || theorem.covers_outcomes())
}

/// `table` starts at heap 0.
fn period_of(table: &Table, theorem: Theorem) -> Option<ProvedPeriod> {
    let proof =
        theorem.prove(&table.values, if table.holds_outcomes() { "outcome" } else { "G" })?;
    let (pattern, mut first_period) = (proof.periodicity(), Packed::default());
    copy_values(&table.values, 0..pattern.preperiod + pattern.period, &mut first_period, |value| {
        value
    });
    Some(proof.with_values(first_period))
}

/// The figures of a game that a claim may name.
pub(in crate::analysis) fn constants(game: &Game) -> Vec<(String, i64)> {
    let Form::Grid(grid) = game.rules.form() else { return Vec::new() };
    vec![("rows".to_owned(), grid.rows as i64), ("cols".to_owned(), grid.cols as i64)]
}
