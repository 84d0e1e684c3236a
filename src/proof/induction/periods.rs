//! Periods that no theorem on periods covers, proved by induction.
//!
//! An observed period is a candidate for the law like any other. And once any law is proved, the
//! statement that it repeats along a line of positions is one more sentence for the automata.

use super::{Describe, InductiveLaw};
use crate::automata::{Formula, Track};
use crate::error::Result;
use crate::pattern::Periodicity;
use crate::proof::period::Proof;
use crate::proof::sentence::{Arithmetic, Decided, KindValues};
use crate::proof::{ProvedPeriod, Target, Theorem};
use crate::settings::Settings;

/// The candidate that each kind of heap repeats, or each line of a game with two coordinates.
pub(crate) struct Periodic {
    /// For each kind or line, the pattern and the values from 0 to the end of its first period.
    pub(crate) lines: Vec<(Periodicity, Vec<u64>)>,
    /// Which of two coordinates numbers the lines.
    pub(crate) across: Option<usize>,
    pub(crate) target: Target,
}

impl Describe for Periodic {
    fn allows(&self, arithmetic: &mut Arithmetic, kind: usize, width: usize) -> Decided<Formula> {
        let (value, along) = (width as Track, Track::from(self.across == Some(0)));
        let on_line = |(pattern, early): &(Periodicity, Vec<u64>)| {
            let values = KindValues::of_pattern(arithmetic.numeration, 0, *pattern, early)?;
            Ok(match self.target {
                Target::Nimbers => values.value.of(&[along, value]),
                Target::Outcomes => {
                    !values.losing.of(&[along]).differs_from(&Formula::is(value, 0))
                }
            })
        };
        let Some(across) = self.across else { return on_line(&self.lines[kind]) };
        let each = (0..)
            .zip(&self.lines)
            .map(|(at, line)| Ok(Formula::is(across as Track, at).and(&on_line(line)?)));
        each.collect::<Decided<Vec<_>>>().map(Formula::any)
    }

    fn has_nimbers(&self) -> Option<bool> {
        Some(self.target == Target::Nimbers)
    }

    fn in_words(&self) -> String {
        let sequence = match self.lines[..] {
            _ if self.across.is_some() => "each line of the table",
            [_] => "the table",
            _ => "each kind's table",
        };
        format!("the periodic continuation of {sequence}")
    }
}

impl InductiveLaw {
    /// Proves that the values repeat by `pattern` along the line that begins at `start`, on which
    /// the coordinate in `column` grows. Every position of that line must exist.
    pub(crate) fn period_along(
        &self,
        (start, column): (&[i64], usize),
        pattern: Periodicity,
        target: Target,
        settings: &Settings,
    ) -> Result<Option<ProvedPeriod>> {
        if target == Target::Nimbers && !self.has_nimbers() || self.is_of_a_member() {
            return Ok(None);
        }
        let breaks = self.breaks(start, column, pattern, target);
        let is_broken = self.solver(settings).is_satisfiable(&breaks);
        settings.check_cancelled()?;
        if !matches!(is_broken, Ok(false)) {
            return Ok(None);
        }
        let Periodicity { preperiod, period, saltus } = pattern;
        let mut position = start.to_vec();
        let value = |at: u64| {
            position[column] = at as i64;
            let value = if position[column] < start[column] { 0 } else { self.value(&position)? };
            u64::try_from(if target == Target::Outcomes { value.min(1) } else { value }).ok()
        };
        let Some(values) = (0..preperiod + period).map(value).collect() else { return Ok(None) };
        let symbol = if target == Target::Nimbers { "G" } else { "outcome" };
        let rise = if saltus == 0 { String::new() } else { format!(" + {saltus}") };
        let argument = format!(
            "{} The same method shows that {symbol}(n + {period}) = {symbol}(n){rise} for all \
             n ≥ {preperiod}.",
            self.argument()
        );
        let proof = Proof { pattern, theorem: Theorem::Induction, argument };
        Ok(Some(proof.with_values(values, target).no_earlier_than(start[column].max(0) as u64)))
    }

    /// The formula for a position of the line that is missing, or at which the pattern fails.
    fn breaks(
        &self,
        start: &[i64],
        column: usize,
        pattern: Periodicity,
        target: Target,
    ) -> Formula {
        let values = self.values();
        let (code, coordinates) = start.split_at(values.has_kinds.into());
        let kind = &values.kinds[code.first().map_or(0, |&code| code as usize)];
        let here: Vec<_> = (0..values.width as Track).collect();
        let along = here[column - code.len()];
        let [later, value, later_value] = [0, 1, 2].map(|index| values.width as Track + index);
        let there: Vec<_> = here.iter().map(|&it| if it == along { later } else { it }).collect();

        let from = |least: i128| Formula::linear([(along, -1)], -least, false);
        let on_line = Formula::all(here.iter().zip(coordinates).map(|(&track, &at)| {
            if track == along { from(at.into()) } else { Formula::is(track, at.into()) }
        }));
        let exceeds = |high, low, by: u64| Formula::linear([(high, 1), (low, -1)], by.into(), true);
        let differs = match target {
            Target::Outcomes => kind.losing.of(&here).differs_from(&kind.losing.of(&there)),
            Target::Nimbers => Formula::all([
                kind.value.of(&[&here[..], &[value]].concat()),
                kind.value.of(&[&there[..], &[later_value]].concat()),
                !exceeds(later_value, value, pattern.saltus),
            ]),
        };
        let repeats = [from(pattern.preperiod.into()), exceeds(later, along, pattern.period)];
        let fails = Formula::all([on_line.clone()].into_iter().chain(repeats).chain([differs]));
        on_line.and(&!kind.domain.of(&here)).for_some_values().or(&fails.for_some_values())
    }
}
