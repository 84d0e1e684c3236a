//! Whether the file that a sweep's games come from has changed since its rows were written.

use super::Sweep;
use crate::drivers::{PeriodSearch, PeriodStatus, period};
use crate::error::Result;
use crate::game::{Family, Game};
use crate::nimber::Convention;
use crate::settings::Settings;
use crate::store::sweep_file::Job;

/// A saved row is checked by computing its game again, up to this heap at most.
const CHECKED_HEAPS: u64 = 1 << 10;

/// The checksum of the file behind `family`, unless the canonical rules of its `first` game say
/// all that there is to say.
pub(super) fn file_crc32(family: &Family, first: &Game) -> Option<u32> {
    let mut hasher = crc32fast::Hasher::new();
    if let Some(table) = first.recorded() {
        table.values.iter().for_each(|value| hasher.update(&value.to_le_bytes()));
        return Some(hasher.finalize());
    }
    let file = first.rules.rule_file().filter(|_| family.names().next().is_some())?;
    // Comments, spaces and blank lines change no rule.
    let rules = file.text().lines().map(|line| line.split('#').next().unwrap_or_default());
    for line in rules.filter(|line| !line.trim().is_empty()) {
        line.split_whitespace().chain(["\n"]).for_each(|word| hasher.update(word.as_bytes()));
    }
    Some(hasher.finalize())
}

impl Sweep {
    /// This `shard` of the sweep that `job` describes, whose games are those of `family`.
    pub(super) fn of_job(family: Family, job: &Job, shard: (u64, u64)) -> Self {
        let Job { max, outcomes, rare, misere, .. } = *job;
        let convention = Convention::misere_if(misere);
        Self { family: family.with_convention(convention), max: Some(max), outcomes, rare, shard }
    }

    /// Whether the `lines` of a saved sweep agree with the first heaps of this sweep's games.
    pub(super) fn fits(&self, lines: &[Vec<u8>], settings: &Settings) -> Result<bool> {
        for (line, member) in lines.iter().skip(1).zip(self.members()) {
            if !self.row_fits(&String::from_utf8_lossy(line), member?.game(), settings)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn row_fits(&self, row: &str, game: &Game, settings: &Settings) -> Result<bool> {
        // Only the cells before `status` can hold a comma.
        let cells: Vec<_> = row.rsplit(',').skip(if self.rare { 2 } else { 0 }).take(6).collect();
        let [computed, max, saltus, length, preperiod, status] = cells[..] else {
            return Ok(false);
        };
        let (Ok(computed), Ok(max)) = (computed.parse::<u64>(), max.parse::<u64>()) else {
            return Ok(false);
        };
        let saved = [preperiod, length, saltus].map(|cell| cell.parse::<u64>().ok());
        let search = PeriodSearch::default().with_outcomes(self.outcomes);
        let report = period(game, &search.with_max(computed.min(CHECKED_HEAPS)), settings)?;
        let found = report.periodicity().map(|it| [it.preperiod, it.period, it.saltus].map(Some));
        let is_same_period = found.unwrap_or_default() == saved;
        Ok(match (&report.status, status) {
            (PeriodStatus::Proved(_), "proved") => is_same_period,
            // A later release may prove what an earlier one could not.
            (PeriodStatus::Proved(_), _) => report.max.0 >= max || is_same_period,
            _ if computed <= CHECKED_HEAPS => is_same_period && report.max.0 == max,
            _ => report.max.0 <= max,
        })
    }
}
