//! Grows the table of a game with several kinds of heap until their periods are proved.

use super::PeriodReport;
use super::search::FIRST_LENGTH;
use crate::error::Result;
use crate::game::Game;
use crate::game::heap_kinds::{FullSplits, HeapKind};
use crate::pattern::ProvedPeriod;
use crate::pattern::proof::prove_kind;
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// By default a table ends where one move gives about 2 to this power options in all, or earlier.
const WORK_BITS: u64 = 24;

/// The default end where no move splits, and where the cost of some move is not known.
const LAST_HEAPS: (u64, u64) = (1 << 18, 1 << 8);

pub(super) struct KindProofs {
    pub(super) table: Table,
    /// For each kind that has one, its least heap and its period.
    pub(super) periods: Vec<Option<(u64, ProvedPeriod)>>,
}

impl KindProofs {
    /// `None` if the theorem covers no kind of `game`. Gives up after the heap that `last` makes of
    /// the default.
    pub(super) fn search(
        game: &Game,
        last: impl FnOnce(u64) -> u64,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let Some(kinds) = game.rules.heap_kinds().filter(|_| !game.is_misere()) else {
            return Ok(None);
        };
        let covered =
            (0..kinds.len()).filter(|&kind| FullSplits::reachable(&kinds, kind).is_some());
        let covered: Vec<_> = covered.collect();
        if covered.is_empty() {
            return Ok(None);
        }
        let last = last(kinds.iter().map(default_last).min().unwrap_or(0));
        let (mut periods, mut reached) = (vec![None; kinds.len()], last.min(FIRST_LENGTH));
        loop {
            let table = super::table(game, &Bounds::up_to(reached), settings)?;
            let sequence = |kind: usize| -> Packed {
                let value = |heap: u64| {
                    let position = &[kind as i64, heap as i64][2 - table.columns().len()..];
                    table.nimber(position).map_or(0, |nimber| nimber.0)
                };
                (0..=reached).map(value).collect()
            };
            let sequences: Vec<_> = (0..kinds.len()).map(sequence).collect();
            for &kind in &covered {
                let prove = || kinds[kind].least.zip(prove_kind(&kinds, &sequences, kind));
                periods[kind] = periods[kind].take().or_else(prove);
            }
            // The other kinds deserve as long a table as any unproved sequence gets.
            let is_long = covered.len() == kinds.len() || reached >= LAST_HEAPS.1;
            if reached == last || is_long && covered.iter().all(|&kind| periods[kind].is_some()) {
                return Ok(Some(Self { table, periods }));
            }
            reached = last.min(2 * reached);
        }
    }
}

/// The report on a kind with this least heap and proved period.
pub(super) fn report(period: &(u64, ProvedPeriod), outcomes: bool, computed: u64) -> PeriodReport {
    let (first, proved) = period.clone();
    let proved = if outcomes { proved.of_outcomes().no_earlier_than(first) } else { proved };
    let mut report = PeriodReport { first, ..PeriodReport::proved(proved, computed) };
    report.exceptions.iter_mut().for_each(|list| list.retain(|&(heap, _)| heap >= first));
    report
}

fn default_last(kind: &HeapKind) -> u64 {
    kind.splits.as_ref().map_or(LAST_HEAPS.1, |splits| {
        let options = (splits.largest_removal / 8).max(1);
        let bits = WORK_BITS.saturating_sub(options.ilog2().into()) / splits.most_heaps.max(1);
        LAST_HEAPS.0.min(1 << bits)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::game::rule_file::tests::heap_move;
    use crate::nimber::Mex;
    use crate::{PeriodSearch, PeriodStatus};

    /// The nimbers of each kind up to heap `last`, for moves that leave only smaller heaps.
    fn naive(game: &Game, kinds: usize, last: u64) -> Option<Vec<Vec<u64>>> {
        let (mut values, mut mex) = (vec![Vec::new(); kinds], Mex::default());
        let dimension = game.rules.dimension();
        for (heap, kind) in (0..=last).flat_map(|heap| (0..kinds).map(move |kind| (heap, kind))) {
            let position = &[kind as i64, heap as i64][2 - dimension..];
            let visited = game.rules.options(position, &mut |option| {
                let value = |part: &[i64]| {
                    let kind = if dimension == 2 { part[0] } else { 0 };
                    values[kind as usize].get(part[dimension - 1] as usize).copied()
                };
                let sum =
                    option.chunks(dimension).try_fold(0, |sum, part| Some(sum ^ value(part)?));
                sum.map(|sum| mex.insert(sum)).ok_or(crate::game::Halt::Enough)
            });
            visited.ok()?;
            values[kind].push(mex.take());
        }
        Some(values)
    }

    #[test]
    fn every_proved_period_holds_in_a_table_four_times_as_long() {
        let file = |kinds, domains: &'static [&'static str]| {
            let moves = prop::collection::vec(heap_move(kinds), 1..4);
            (prop::sample::select(domains), moves)
                .prop_map(|(domain, moves)| format!("{domain}\n{}", moves.join("\n")))
        };
        let two = &["domain p(n)\ndomain q(n)", "domain p(n) if n > 1\ndomain q(n)"];
        let files = prop_oneof![file(&[""], &["", "domain (n) if n > 0"]), file(&["p", "q"], two)];
        let (mut runner, mut proofs) = (TestRunner::new(crate::testing::seeded(1)), 0);
        for _ in 0..2000 {
            let rules = files.new_tree(&mut runner).unwrap().current();
            let game = Game::from_rules("test.game", &rules).unwrap();
            let search = PeriodSearch::default().with_max(60);
            let Ok(whole) = crate::period(&game, &search, &Settings::default()) else { continue };
            let mut reports: Vec<_> = whole.sequences.iter().map(|it| &it.report).collect();
            reports.extend(reports.is_empty().then_some(&whole));
            let mut values = None;
            for (kind, report) in reports.iter().enumerate() {
                let PeriodStatus::Proved(proved) = &report.status else { continue };
                let values = values.get_or_insert_with(|| naive(&game, reports.len(), 240));
                let Some(values) = values.as_ref().map(|all| &all[kind]) else { continue };
                for heap in report.first..=240 {
                    assert_eq!(proved.nimber(heap).unwrap().0, values[heap as usize], "{rules}");
                }
                let pattern = proved.periodicity();
                let (start, period) = (pattern.preperiod as usize, pattern.period as usize);
                let could_start_earlier = pattern.preperiod > report.first
                    && values[start - 1] + pattern.saltus == values[start - 1 + period];
                assert!(!could_start_earlier, "{rules}");
                proofs += 1;
            }
        }
        assert!(proofs > 800, "only {proofs} proofs");
    }
}
