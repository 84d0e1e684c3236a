//! Proves the period of one sequence of values, which it computes from the rules itself.

use std::convert::Infallible;

use super::hypotheses::Hypotheses;
use super::period::Proof;
use super::{Growing, ProvedPeriod, Reach, by_eighths, grow_until_proved};
use crate::error::Result;
use crate::fill::{HeapFill, misere_heaps, work_per_heap};
use crate::game::LoneHeads;
use crate::nimber::{Convention, Mex};
use crate::pattern::copy_values;
use crate::pattern::stats::Tally;
use crate::rules::heap::HeapRules;
use crate::rules::removals::NumberSet;
use crate::settings::Settings;
use crate::table::Packed;

/// Squares of a grid's row filled between two checks for a stop.
const SQUARES_PER_CHECK: u64 = 1 << 10;

/// Which values a period or a law is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    Nimbers,
    /// 0 where the player to move loses, and 1 elsewhere.
    Outcomes,
}

/// How a search for a period ended.
pub(crate) enum Finding {
    Proved(ProvedPeriod),
    /// The values that proved nothing.
    Open(Packed),
}

/// A growing sequence of values, with the theorem that may prove its period.
pub(crate) struct PeriodProver<'a> {
    source: Source<'a>,
    /// The values so far. For [`Source::Heaps`], only such outcomes as the theorem has read.
    values: Packed,
    target: Target,
    theorem: Option<Hypotheses>,
    proof: Option<Proof>,
}

enum Source<'a> {
    Heaps(HeapFill),
    MisereHeaps(&'a HeapRules),
    /// The length of this sequence is counted in coins, which start at 1.
    Coins(&'a dyn LoneHeads),
    /// A row of a grid from the right, below a row whose leftmost value is `above`.
    GridRow {
        steps: &'a NumberSet,
        above: Option<u64>,
        convention: Convention,
    },
}

impl<'a> PeriodProver<'a> {
    fn new(source: Source<'a>, target: Target, theorem: Option<Hypotheses>) -> Self {
        Self { source, values: Packed::default(), target, theorem, proof: None }
    }

    /// A prover for the nimbers of a heap game.
    pub(crate) fn heaps(rules: &HeapRules) -> Self {
        Self::continuing(HeapFill::new(rules), Target::Nimbers)
    }

    /// A prover for a heap game whose table `fill` may have taken up from a checkpoint.
    pub(crate) fn continuing(fill: HeapFill, target: Target) -> Self {
        let theorem = Hypotheses::covering(fill.rules());
        Self::new(Source::Heaps(fill), target, theorem)
    }

    /// A prover for the misère outcomes of a game that never splits. Past the largest removal every
    /// heap has the same moves, so the theorems that cover outcomes hold under misère play too.
    pub(crate) fn misere_heaps(rules: &'a HeapRules) -> Self {
        let theorem = Hypotheses::covering(rules).filter(|theorem| theorem.covers_outcomes());
        Self::new(Source::MisereHeaps(rules), Target::Outcomes, theorem)
    }

    /// A prover for the lone heads of a turning game.
    pub(crate) fn coins(game: &'a dyn LoneHeads, target: Target) -> Self {
        Self::new(Source::Coins(game), target, game.span().map(|span| Hypotheses::Turning { span }))
    }

    /// A prover for a row of a grid, read from the right. The row is a subtraction game in which
    /// the leftmost value of the row `above` is always on offer.
    pub(crate) fn grid_row(
        steps: &'a NumberSet,
        above: Option<u64>,
        convention: Convention,
    ) -> Self {
        let theorem = Hypotheses::Subtraction { largest_removal: steps.largest() };
        let target = if convention.is_misere() { Target::Outcomes } else { Target::Nimbers };
        Self::new(Source::GridRow { steps, above, convention }, target, Some(theorem))
    }

    /// Whether any length of table could prove a period.
    pub(crate) fn has_theorem(&self) -> bool {
        self.theorem.is_some()
    }

    /// The values so far: nimbers, except under misère play.
    pub(crate) fn values(&self) -> &Packed {
        match &self.source {
            Source::Heaps(fill) => fill.values(),
            _ => &self.values,
        }
    }

    /// Grows a table of heaps until its period is proved, `reach` is spent or `stop` says so. Says
    /// whether it was proved.
    pub(crate) fn search(
        &mut self,
        reach: Reach,
        settings: &Settings,
        mut stop: impl FnMut(&Packed) -> bool,
    ) -> Result<bool> {
        settings.progress.begin("heaps", reach.len);
        let (mut tally, lengths) = (Tally::default(), by_eighths(self.values().len(), reach.len));
        grow_until_proved(self, lengths, settings, |prover| {
            let values = prover.values();
            let count_rare = |parity| {
                tally.catch_up(values, values.len());
                tally.rare_values(0, parity).map_or(values.len(), |rare| rare.heaps)
            };
            let is_spent = |work| match &prover.source {
                Source::Heaps(fill) => {
                    let (len, width) = (values.len(), values.width());
                    work_per_heap(fill.rules(), len, width, count_rare) > work / len
                }
                _ => false,
            };
            Ok(stop(values) || reach.work.is_some_and(is_spent))
        })
    }

    /// What the theorem reads. It takes outcomes only where those alone settle the next outcome.
    fn examined(&self) -> Target {
        let reads_outcomes = self.theorem.is_some_and(Hypotheses::covers_outcomes);
        if reads_outcomes { self.target } else { Target::Nimbers }
    }

    /// Saves the table if it has a checkpoint, and gives up the period or else the values.
    pub(crate) fn finish(self) -> Result<Finding> {
        let examined = self.examined();
        let Self { source, values, target, proof, .. } = self;
        let first = u64::from(matches!(source, Source::Coins(_)));
        let values = match source {
            Source::Heaps(fill) => {
                let nimbers = fill.finish()?;
                if examined == Target::Outcomes && proof.is_some() { values } else { nimbers }
            }
            Source::Coins(_) if proof.is_some() => {
                [0].into_iter().chain(values.iter().skip(1)).collect()
            }
            _ => values,
        };
        Ok(match (proof, target) {
            (Some(proof), _) => {
                let proved = proof.with_values(values, examined).no_earlier_than(first);
                Finding::Proved(if examined == target { proved } else { proved.of_outcomes() })
            }
            (None, Target::Nimbers) => Finding::Open(values),
            (None, Target::Outcomes) => {
                let mut outcomes = values.iter().take(first as usize).collect();
                append_outcomes(&mut outcomes, &values);
                Finding::Open(outcomes)
            }
        })
    }

    /// As [`Self::finish`], for a caller that wants only a proved period.
    pub(crate) fn into_period(self) -> Result<Option<ProvedPeriod>> {
        Ok(match self.finish()? {
            Finding::Proved(proved) => Some(proved),
            Finding::Open(_) => None,
        })
    }
}

impl Growing for PeriodProver<'_> {
    fn grow(&mut self, len: u64, settings: &Settings) -> Result<()> {
        match &mut self.source {
            Source::Heaps(fill) => fill.grow(len, settings)?,
            Source::MisereHeaps(rules) => self.values = misere_heaps(rules, len, settings)?,
            Source::Coins(game) => {
                let mut values = game.nimbers(len, settings)?;
                // There is no coin 0. A value above all others keeps every pattern from reaching it.
                values[0] = values.iter().copied().max().unwrap_or(0) + 2;
                self.values = values.into_iter().collect();
            }
            &mut Source::GridRow { steps, above, convention } => {
                let (values, mut mex) = (&mut self.values, Mex::default());
                for distance in values.len()..len {
                    above.into_iter().for_each(|above| mex.insert(above));
                    let mut can_move = above.is_some();
                    let Ok(()) = steps.try_each_up_to::<Infallible>(distance, |step| {
                        mex.insert(values.get(distance - step));
                        can_move = true;
                        Ok(())
                    });
                    let value = mex.take();
                    values.push(if convention.is_misere() {
                        u64::from(value > 0 || !can_move)
                    } else {
                        value
                    });
                    if distance.is_multiple_of(SQUARES_PER_CHECK) {
                        settings.check_cancelled()?;
                    }
                }
            }
        }
        Ok(())
    }

    fn prove(&mut self, _settings: &Settings) -> Result<bool> {
        let (Some(theorem), examined) = (self.theorem, self.examined()) else { return Ok(false) };
        let values = match (&self.source, examined) {
            (Source::Heaps(fill), Target::Nimbers) => fill.values(),
            (Source::Heaps(fill), Target::Outcomes) => {
                append_outcomes(&mut self.values, fill.values());
                &self.values
            }
            _ => &self.values,
        };
        self.proof = theorem.prove(values, examined);
        Ok(self.proof.is_some())
    }
}

/// Brings `outcomes` up to the length of `values`.
fn append_outcomes(outcomes: &mut Packed, values: &Packed) {
    copy_values(values, outcomes.len()..values.len(), outcomes, |value| value.min(1));
}
