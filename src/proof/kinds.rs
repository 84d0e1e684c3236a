//! Guy–Smith for several kinds of heap at once.

use super::guy_smith::check_kinds;
use super::period::{Proof, equality_in_words, least_pattern};
use super::{FIRST_LENGTH, Growing, ProvedPeriod, Target, Theorem, doubling, grow_until_proved};
use crate::error::Result;
use crate::fill;
use crate::nimber::Convention;
use crate::rules::Ruleset;
use crate::rules::heap_kinds::{FullSplits, HeapKind};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Table};

/// The default table ends no later than where one rule has given about 2 to this power options,
/// over all the heaps.
const WORK_BITS: u64 = 24;

/// The default end where no move splits, and where the cost of some move is not known.
const LAST_HEAPS: (u64, u64) = (1 << 18, 1 << 8);

/// The growing table of a game with one or several kinds of heap, under normal play.
pub(crate) struct KindProver<'a> {
    rules: &'a dyn Ruleset,
    kinds: Vec<HeapKind>,
    /// The kinds whose moves the theorem covers.
    covered: Vec<usize>,
    /// With its last heap. `None` until it first grows.
    table: Option<(Table, u64)>,
    /// By kind.
    periods: Vec<Option<ProvedPeriod>>,
}

impl<'a> KindProver<'a> {
    /// Grows the table until the periods are proved, or up to heap `last`, which has a default.
    /// `None` if the theorem covers no kind of these `rules`.
    pub(crate) fn search(
        rules: &'a dyn Ruleset,
        last: Option<u64>,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let kinds = rules.heap_kinds().unwrap_or_default();
        let is_covered = |&kind: &usize| FullSplits::reachable(&kinds, kind).is_some();
        let covered: Vec<_> = (0..kinds.len()).filter(is_covered).collect();
        if covered.is_empty() {
            return Ok(None);
        }
        let last = last.or(kinds.iter().map(default_last).min()).unwrap_or(0);
        // A kind that the theorem does not cover is examined all the way to the last heap.
        let first = if covered.len() == kinds.len() { FIRST_LENGTH } else { last };
        let mut prover =
            Self { rules, periods: vec![None; kinds.len()], kinds, covered, table: None };
        grow_until_proved(&mut prover, doubling(first, last), settings, |_| Ok(false))?;
        Ok(Some(prover))
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table.as_ref().expect("a search fills a table").0
    }

    /// The period of `kind`, if that is proved.
    pub(crate) fn period(&self, kind: usize) -> Option<&ProvedPeriod> {
        self.periods.get(kind)?.as_ref()
    }

    /// Whether the theorem could prove a period for every kind of these `rules`.
    pub(crate) fn covers_every_kind(rules: &dyn Ruleset) -> bool {
        rules.heap_kinds().is_some_and(|kinds| kinds.iter().all(|kind| kind.splits.is_some()))
    }
}

impl Growing for KindProver<'_> {
    fn grow(&mut self, last: u64, settings: &Settings) -> Result<()> {
        self.table = Some((
            fill::table(self.rules, &Bounds::up_to(last), Convention::Normal, settings)?,
            last,
        ));
        Ok(())
    }

    fn prove(&mut self, settings: &Settings) -> Result<bool> {
        let (Some((table, last)), kinds) = (&self.table, &self.kinds) else { return Ok(false) };
        let sequence = |kind: usize| -> Packed {
            let value = |heap: u64| {
                let position = &[kind as i64, heap as i64][2 - table.columns().len()..];
                table.nimber(position).map_or(0, |nimber| nimber.0)
            };
            (0..=*last).map(value).collect()
        };
        let sequences: Vec<_> = (0..kinds.len()).map(sequence).collect();
        settings.progress.begin("kinds", self.covered.len() as u64);
        for (done, &kind) in (0..).zip(&self.covered) {
            settings.advance(done)?;
            let prove = || prove_kind(kinds, &sequences, kind);
            self.periods[kind] = self.periods[kind].take().or_else(prove);
        }
        Ok(self.periods.iter().all(Option::is_some))
    }
}

fn default_last(kind: &HeapKind) -> u64 {
    kind.splits.as_ref().map_or(LAST_HEAPS.1, |splits| {
        let options = (splits.largest_removal / 8).max(1);
        let bits = WORK_BITS.saturating_sub(options.ilog2().into()) / splits.most_heaps.max(1);
        LAST_HEAPS.0.min(1 << bits)
    })
}

/// Proves the period of one kind from the `sequences` of all, which are equally long and start at
/// heap 0. They hold 0 for the heaps too small to exist.
fn prove_kind(kinds: &[HeapKind], sequences: &[Packed], kind: usize) -> Option<ProvedPeriod> {
    let len = sequences[kind].len();
    let bounds = FullSplits::reachable(kinds, kind).filter(|it| it.can_fit(len))?;
    let FullSplits { leads_to, largest_removal: k, most_heaps: t, .. } = &bounds;
    let of_size = |heap| Vec::from_iter(leads_to.iter().map(|&kind| sequences[kind].get(heap)));
    let (shared, range) = check_kinds((0..len).map(of_size), &bounds)?;
    let (pattern, values) =
        least_pattern(range.start, shared.period, |heap| sequences[kind].get(heap));
    let checked = equality_in_words(Target::Nimbers, shared, range);
    let subject = match leads_to.len() {
        1 => String::new(),
        count => format!(" That is so for each of the {count} kinds that play can reach."),
    };
    let argument = format!(
        "{checked}{subject} From any larger heap, a move removes at most {k} and shares the rest in \
         every way among at most {t}, of which the largest can grow or shrink by {} without changing \
         its value. Heaps that far apart thus have options of the same values, for ever.",
        shared.period
    );
    let proved = Proof { pattern, theorem: Theorem::GuySmithForKinds, argument }
        .with_values(values, Target::Nimbers);
    Some(proved.no_earlier_than(kinds[kind].least?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::game::Game;
    use crate::nimber::Mex;
    use crate::rules::file::tests::heap_file;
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
                sum.map(|sum| mex.insert(sum)).ok_or(crate::rules::Halt::Enough)
            });
            visited.ok()?;
            values[kind].push(mex.take());
        }
        Some(values)
    }

    #[test]
    fn every_proved_period_holds_in_a_table_four_times_as_long() {
        let files = heap_file();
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
