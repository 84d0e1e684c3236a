//! Tries the moves that do not slide, until one reaches a losing position.

use super::losing::Losing;
use super::{Layout, Place, Sieve};
use crate::error::Result;
use crate::fill::compiled::{Earlier, Exit, POSITION_STEPS, ProbeCode, Slots};
use crate::rules::Halt;
use crate::rules::file::Scratch;
use crate::table::Axis;

/// What one run of the sieve keeps for its probes.
#[derive(Default)]
pub(super) struct Prober<'a> {
    scratch: Scratch,
    /// The steps that the interpreter has taken.
    interpreted: u64,
    /// `None` until the moves are worth compiling.
    code: Option<Option<ProbeCode<'a>>>,
}

impl Layout {
    fn slots(&self) -> Slots<'static> {
        let mut axes = vec![Axis { first: 0, len: 0 }; self.region.columns.len()];
        for (&column, &size) in self.region.columns.iter().zip(&self.region.sizes) {
            axes[column].len = size as u64;
        }
        Slots::new(axes, &self.region.columns, 1)
    }
}

impl<'a> Prober<'a> {
    /// Whether a `position` that no slide covers is losing. It lies at `here`, and all before it
    /// are settled. `None` if an option is not. The steps of the loops are added to `work`.
    #[inline]
    pub(super) fn loses(
        &mut self,
        sieve: &Sieve<'a>,
        (position, here): (&[i64], Place),
        losing: &Losing,
        work: &mut u64,
    ) -> Result<Option<bool>> {
        let Sieve { rules, rest, layout, convention, .. } = sieve;
        let mut has_option = false;
        if !rest.is_empty() {
            let loses = |option: &[i64]| {
                let (row, place) = layout.place(|column| option[column]).filter(|&it| it < here)?;
                Some(losing.contains(row, place))
            };
            let earlier = match losing {
                Losing::Dense { bits, .. } if layout.is_box => Earlier::Bits(bits.words()),
                _ => Earlier::Asked(&loses),
            };
            if self.code.is_none() && self.interpreted >= sieve.compile_after {
                self.code =
                    Some(ProbeCode::new((rules, rest), layout.slots(), earlier, *convention));
            }
            let (mut exit, mut steps) = (Exit::GaveUp, 0);
            if let Some(Some(code)) = &self.code {
                (exit, steps, has_option) = code.probe(position, earlier);
            }
            if exit == Exit::GaveUp {
                (exit, steps, has_option) = self.interpret(sieve, position, loses)?;
            }
            *work += steps;
            if exit != Exit::Done {
                return Ok((exit == Exit::Wins).then_some(false));
            }
        }
        if !convention.is_misere() || has_option {
            return Ok(Some(true));
        }
        // Under misère play a position without a move is won.
        let walked = rules.options_with(position, &mut self.scratch, &mut |_| Err(Halt::Enough));
        walked.map(|()| false).or_else(|halt| halt.into_result().map(|()| true)).map(Some)
    }

    /// As [`ProbeCode::probe`], but it gives up only if no option that is settled wins.
    fn interpret(
        &mut self,
        sieve: &Sieve<'a>,
        position: &[i64],
        loses: impl Fn(&[i64]) -> Option<bool>,
    ) -> Result<(Exit, u64, bool)> {
        let (mut exit, mut options) = (Exit::Done, 0);
        let mut visit = |option: &[i64]| {
            options += 1;
            // The finished game is lost in normal play, and won under misère play.
            match if option.is_empty() {
                Some(!sieve.convention.is_misere())
            } else {
                loses(option)
            } {
                Some(true) => return Err(Halt::Enough),
                Some(false) => {}
                None => exit = Exit::GaveUp,
            }
            Ok(())
        };
        let moves = sieve.rest.iter().copied();
        let walked = sieve.rules.walk_moves(position, moves, &mut self.scratch, &mut visit);
        let (exit, steps) = match walked {
            Ok(steps) => (exit, steps),
            Err(halt) => halt.into_result().map(|()| (Exit::Wins, options))?,
        };
        self.interpreted += POSITION_STEPS + steps;
        Ok((exit, steps, options > 0))
    }
}
