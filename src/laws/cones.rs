//! The source of laws that finds cones and lattices in ever larger tables, and proves them by induction.

use super::budget::Learning;
use super::ladder::{Ladder, is_light};
use super::{Effort, Found, Inquiry};
use crate::error::Result;
use crate::game::Game;
use crate::pattern::cones::{Cones, Cube, MOST_COORDINATES};
use crate::proof::{Attempt, Candidate, Induction, Law, PROOF_STEPS, Target, Unproved};
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate::{table, unless_too_large};

/// The cells of each table. Seams of steep slope and long period show only in the last.
const CELLS: [u64; 4] = [10_000, 1 << 16, 600_000, 1 << 22];

/// A search for cones may have so many times the cells that one for an automaton may.
const CELLS_FACTOR: u64 = 3;

/// What a cell takes while it is searched: a byte, and three copies of its coordinates.
const CELL_BYTES: u128 = 20;

/// The tables beyond this size are filled only for a game with few moves: at most so many steps each.
const SMALL_TABLE: u64 = 1 << 16;
const CELL_STEPS: u64 = 64;

/// The steps for a law that only one table supports: some tenths of a second.
const DOUBTFUL_STEPS: u64 = PROOF_STEPS / 16;

/// A table with a larger nimber is taken to have no bound on them.
const LARGEST_NIMBER: u64 = 15;

/// A bounded coordinate has at most this many values.
const MOST_VALUES: u64 = 64;

pub(super) fn law(inquiry: &mut Inquiry<'_>, target: Target, effort: Effort) -> Result<Found> {
    let Some((game, induction, budget)) = inquiry.for_learning(target, effort)? else {
        return Ok(None.into());
    };
    Ok(proved(&game, &induction, budget, inquiry.settings)?.map(|found| found.0).into())
}

/// The cones of what the tables of `game` hold, if a brief search proves some.
pub(crate) fn briefly(game: &Game, settings: &Settings) -> Result<Option<Cones>> {
    let mut inquiry = Inquiry::new(game, settings);
    let found = law(&mut inquiry, super::own_target(game), Effort::Brief)?.law();
    Ok(found.as_ref().and_then(Law::cones).cloned())
}

/// A law with cones for what the tables of `game` hold, and the positions of the table that showed it.
pub(crate) fn proved(
    game: &Game,
    induction: &Induction,
    budget: Learning,
    settings: &Settings,
) -> Result<Option<(Law, u64)>> {
    let is_plain = game.rules.kinds().is_empty() && !induction.has_parameters();
    let is_provable = !(game.holds_outcomes() && induction.has_sums());
    if !(is_plain && is_provable && (2..=MOST_COORDINATES).contains(&game.rules.dimension())) {
        return Ok(None);
    }
    let ladder = Ladder::of(game);
    let directions = ladder.ends.iter().filter(|end| end.is_none()).count();
    if directions < 2 || ladder.ends.iter().flatten().any(|&end| end >= MOST_VALUES) {
        return Ok(None);
    }
    let coordinates = game.rules.shape(&Bounds::up_to(1))?.columns().to_vec();
    // The positions at which the prover has refuted a law, with their true values.
    let mut known: Vec<(Vec<i64>, u128)> = Vec::new();
    let mut unproved: Option<Cones> = None;
    for cells in CELLS.into_iter().filter(|&cells| cells <= CELLS_FACTOR * budget.cells) {
        let side = ((cells / ladder.cells(0)) as f64).powf(1.0 / directions as f64).round() as u64;
        let bounds = ladder.bounds(side - 1);
        let is_affordable = match cells <= SMALL_TABLE {
            true => ladder.is_within(side - 1, budget.steps / 8, settings)?,
            false => is_light(game, &*game.rules.shape(&bounds)?, cells * CELL_STEPS),
        };
        if !is_affordable || u128::from(cells) * CELL_BYTES > settings.memory.into() {
            break;
        }
        let Some(table) = unless_too_large(table(game, &bounds, settings))? else { break };
        let Some(cube) = cube(&table, &ladder.ends, side) else { break };
        // A law that has predicted a larger table is worth a long proof. So is one of the last table.
        let confirmed = unproved.take().filter(|cones| cones.fits(&cube));
        let is_trusted = confirmed.is_some() || Some(&cells) == CELLS.last();
        let found = confirmed.or_else(|| Cones::find(&cube, &coordinates, !game.holds_outcomes()));
        settings.check_cancelled()?;
        // A law that a counterexample already rules out needs a larger table, and no second proof.
        let fits =
            |cones: &Cones| known.iter().all(|(at, value)| u128::from(cones.value(at)) == *value);
        let Some(cones) = found.filter(fits) else { continue };
        let candidate = match cones.has_nimbers() {
            true => Candidate::Nimbers(vec![cones.formula()]),
            false => Candidate::Losing(vec![cones.formula()]),
        };
        let steps = if is_trusted { budget.proofs } else { DOUBTFUL_STEPS };
        match induction.prove(&candidate, steps, settings)? {
            Attempt::Proved(law) => {
                return Ok(Some((Law::from(law).with_cones(cones), table.positions())));
            }
            Attempt::Refuted(refutation) => {
                let position =
                    refutation.position.iter().map(|&it| i32::try_from(it).map(i64::from));
                let Ok(position) = position.collect() else { break };
                known.push((position, refutation.value));
            }
            Attempt::Open(Unproved::OutOfSteps) if !is_trusted => unproved = Some(cones),
            Attempt::Open(_) => break,
        }
    }
    Ok(None)
}

/// The values of `table`, unless they are too large.
fn cube(table: &Table, ends: &[Option<u64>], side: u64) -> Option<Cube> {
    let (mut cube, mut values, mut largest) = (Cube::new(ends, side), table.values.iter(), 0);
    table.shape.for_each(&mut |position| {
        let value = values.next().expect("a value for each position");
        largest = largest.max(value);
        cube.set(position, value as u8);
    });
    (largest <= LARGEST_NIMBER).then_some(cube)
}
