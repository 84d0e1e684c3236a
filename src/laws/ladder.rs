//! Ever larger tables of one game, and what each would cost. The cost is counted from the rules and
//! never timed, so every run sees the same positions.

use std::cell::OnceCell;

use super::dearness::dearness;
use crate::error::Result;
use crate::fill::{Sieve, table_steps};
use crate::game::{Game, Stated};
use crate::rules::file::Scratch;
use crate::rules::{Halt, Visited};
use crate::settings::Settings;
use crate::table::{Bounds, Shape};

/// Positions whose options are counted to estimate the work of a table.
const SOUNDINGS: u64 = 16;

/// What a position costs besides its options, in steps.
const POSITION_STEPS: u64 = 8;

/// The combinations of coordinates that are looked at to see which coordinates are bounded, and the
/// longest and shortest side that this takes.
const PROBED: u64 = 1 << 18;
const PROBED_SIDES: [u64; 2] = [1 << 12, 8];

/// How far a strip that is a heap game is tabulated to find a pattern in it.
pub(crate) const STRIP_LENGTH: u64 = 2047;

/// The boxes of one game, which grow only in the coordinates that its domain leaves unbounded.
pub(crate) struct Ladder<'a> {
    game: &'a Game,
    stated: OnceCell<Option<Stated<'a>>>,
    /// For each coordinate after any kind, its last value if there seems to be one. A mistake here
    /// can cost a pattern, and never makes a proof.
    pub(crate) ends: Vec<Option<u64>>,
}

impl<'a> Ladder<'a> {
    pub(crate) fn of(game: &'a Game) -> Self {
        let columns = game.rules.dimension() - usize::from(!game.rules.kinds().is_empty());
        let side = (1 << (PROBED.ilog2() / columns.max(1) as u32)).min(PROBED_SIDES[0]);
        let lasts = |side: u64| {
            let shape = game.rules.shape(&Bounds::up_to(side - 1)).ok()?;
            let (_, lasts) = (shape.len() <= 64 * PROBED).then(|| shape.extent())??;
            Some(lasts).filter(|lasts| lasts.len() == columns)
        };
        let shorter = if side > 16 { side / 2 } else { side * 3 / 4 };
        let probes = (side >= PROBED_SIDES[1]).then(|| lasts(shorter).zip(lasts(side))).flatten();
        let ends = probes.map_or(vec![None; columns], |(near, far)| {
            near.into_iter().zip(far).map(|(near, far)| (near == far).then_some(far)).collect()
        });
        Self { game, stated: OnceCell::new(), ends }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.ends.iter().all(Option::is_some)
    }

    /// The last value of each coordinate, where an unbounded one runs `span` beyond its start in `from`.
    pub(crate) fn lasts(&self, from: &Bounds, span: u64) -> Vec<u64> {
        let last = |(column, end): (usize, &Option<u64>)| {
            let start = from.start(column);
            end.map_or(start.saturating_add(span), |end| end.max(start))
        };
        self.ends.iter().enumerate().map(last).collect()
    }

    /// The bounds of the box in which each unbounded coordinate runs from 0 to `span`.
    pub(crate) fn bounds(&self, span: u64) -> Bounds {
        match self.ends.iter().all(Option::is_none) {
            true => Bounds::up_to(span),
            false => Bounds::default().with_to(self.lasts(&Bounds::default(), span)),
        }
    }

    /// How many combinations of coordinates that box has, whether or not they are positions.
    pub(crate) fn cells(&self, span: u64) -> u64 {
        let sides = self.lasts(&Bounds::default(), span).into_iter().map(|it| it.saturating_add(1));
        sides.fold(self.game.rules.kinds().len().max(1) as u64, u64::saturating_mul)
    }

    /// Whether filling that box takes at most about `steps`.
    pub(crate) fn is_within(&self, span: u64, steps: u64, settings: &Settings) -> Result<bool> {
        let (game, bounds) = (self.game, self.bounds(span));
        let Some(file) = self.stated.get_or_init(|| game.rule_file()) else {
            return Ok(is_light(game, &*game.rules.shape(&bounds)?, steps));
        };
        let axes = file.axes(&bounds)?;
        let is_sieved = game.holds_outcomes() && game.rules.heap_rules().is_none();
        let sieve = is_sieved.then(|| Sieve::new(file, &axes, game.convention, settings)).flatten();
        let sieved = sieve.filter(Sieve::only_slides).map(|sieve| sieve.least_work());
        let corner = Vec::from_iter(axes.iter().map(|axis| axis.last()));
        let walked = || table_steps(file, &axes).saturating_mul(dearness(file, &corner).into());
        Ok(sieved.unwrap_or_else(walked) <= steps.into())
    }
}

/// Whether listing every option of `shape` takes at most about `steps`. A step is one integer of an
/// option, or one value of a rule file's loop, which may give no option.
pub(crate) fn is_light(game: &Game, shape: &dyn Shape, steps: u64) -> bool {
    /// The fractional part of the golden ratio, whose multiples fall evenly in every coordinate.
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    let Some(allowance) = (steps * SOUNDINGS).checked_div(shape.len()) else { return true };
    let mut position = vec![0; shape.columns().len()];
    shape.unrank(shape.len() - 1, &mut position);
    let mut meter =
        Meter(allowance / game.rules.rule_file().map_or(1, |it| dearness(it, &position)));
    (1..=SOUNDINGS).all(|sounding| {
        let share = u128::from(GOLDEN.wrapping_mul(sounding));
        shape.unrank(((share * u128::from(shape.len())) >> u64::BITS) as u64, &mut position);
        let before = meter.0;
        let looped = match game.rules.rule_file() {
            Some(file) => file.walk_moves(
                &position,
                file.moves(&position),
                &mut Scratch::for_estimates(),
                &mut |option| meter.option(option),
            ),
            None => game.rules.options(&position, &mut |option| meter.option(option)).map(|()| 0),
        };
        let listed = before - meter.0;
        looped
            .and_then(|looped| meter.spend(looped.saturating_sub(listed) + POSITION_STEPS))
            .is_ok()
    })
}

/// The steps that are left.
struct Meter(u64);

impl Meter {
    fn spend(&mut self, steps: u64) -> Visited {
        self.0 = self.0.checked_sub(steps).ok_or(Halt::Enough)?;
        Ok(())
    }
}

impl Meter {
    fn option(&mut self, parts: &[i64]) -> Visited {
        self.spend(parts.len().max(1) as u64)
    }
}
