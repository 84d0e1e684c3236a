//! Whether a claim is true of a game, or of each game of a family.

mod case;
mod job;
mod scope;
mod study;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

use rayon::prelude::*;

use crate::claim::{Claim, Context, Statement, Value};
use crate::error::{Error, Result};
use crate::expr::Binding;
use crate::game::{Family, Member};
use crate::progress::Quiet;
use crate::proof::Law;
use crate::settings::Settings;
use crate::table::{Bounds, Shape, Table};
use job::Job;
use scope::Coverage;
pub use scope::Extent;
pub(super) use study::{Effort, Study};
pub use verdict::{ClaimStatus, Verdict};

/// In a family of at most this many games, each gets the whole budget for a proof by induction.
const SMALL_FAMILY: usize = 24;

/// Members of a family taken at a time, for each thread.
const MEMBERS_PER_THREAD: usize = 16;

/// Checks `claim` on every position within `bounds`, and then tries to decide it for all positions.
///
/// The bounds limit the computing and not the claim, so a proof or a counterexample may reach
/// beyond them. A claim about several games is at best [`ClaimStatus::Holds`], and
/// [`Verdict::scope`] says whether it was proved for each. A claim that speaks of no position is
/// an error.
///
/// ```
/// use nimbers::{Bounds, ClaimStatus, Game, Settings};
///
/// let (kayles, bounds, settings) = (Game::parse("kayles")?.into(), Bounds::default(), Settings::default());
/// let verdict = nimbers::verify(&kayles, &"P == (n == 0)".parse()?, &bounds, &settings)?;
/// assert_eq!(verdict.status, ClaimStatus::Proved);
/// let verdict = nimbers::verify(&kayles, &"n < 10**12 or g == 0".parse()?, &bounds, &settings)?;
/// assert_eq!(verdict.counterexample.unwrap().to_string(), "n=1000000000000");
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn verify(
    family: &Family,
    claim: &Claim,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Verdict> {
    decide(family, claim, bounds, false, settings)
}

/// As [`verify`], but a proof by induction goes before any other, and comes with its
/// [`Verdict::certificate`].
pub fn certify(
    family: &Family,
    claim: &Claim,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Verdict> {
    if family.only_game()?.is_none() {
        return Err(Error::limit(
            "a certificate proves a claim about one game; give each --for one value",
        ));
    }
    decide(family, claim, bounds, true, settings)
}

fn decide(
    family: &Family,
    claim: &Claim,
    bounds: &Bounds,
    certifies: bool,
    settings: &Settings,
) -> Result<Verdict> {
    if let Some(name) = family.names().find(|name| ["g", "P"].contains(name)) {
        return Err(Error::input(format_args!(
            "--for {name} hides a claim's `{name}`; choose another name"
        )));
    }
    let first = family.members().next().expect("a family has a member")?;
    // A mistake in the claim is reported before any table is filled.
    let holds_outcomes = first.game.holds_outcomes();
    statement(claim, &first, &*first.game.rules.shape(bounds)?, holds_outcomes, settings)?;

    let job = Job::new(family, &first.game, claim, bounds, certifies, settings)?;
    let mut coverage = Coverage::new(family);
    let verdict = if family.only_game()?.is_some() {
        let effort = Effort { needs_period: claim.needs_period(), ..Effort::ALONE };
        let verdict = of_member(&job, family, &first, effort, settings)?;
        coverage.add(&first, &verdict.scope, bounds);
        verdict
    } else {
        of_family(&job, family, &mut coverage, settings)?
    };
    finish(verdict, coverage)
}

/// The verdict on `claim` about the only game of `family`, from a table and a law that are already
/// known. `law` may instead be the reason why there is none. Nothing is filled or searched for.
pub(super) fn judge(
    family: &Family,
    claim: &Claim,
    bounds: &Bounds,
    table: &Table,
    law: Result<&Law, String>,
    settings: &Settings,
) -> Result<Verdict> {
    let member = family.members().next().expect("a family has a member")?;
    let verdict = job::judge(&member, claim, bounds, table, law, settings)?;
    let mut coverage = Coverage::new(family);
    coverage.add(&member, &verdict.scope, bounds);
    finish(verdict, coverage)
}

/// `verdict` with the scope of all the games that it covers.
fn finish(mut verdict: Verdict, coverage: Coverage) -> Result<Verdict> {
    if verdict.status == ClaimStatus::Holds && verdict.checked == 0 && verdict.theorem.is_none() {
        return Err(Error::input(match verdict.skipped {
            0 => "the claim was checked on no position; loosen --where or raise --to",
            _ => {
                "the claim was checked on no position, since it always asks for one outside the table; raise --to"
            }
        }));
    }
    (verdict.scope, verdict.listings) = match verdict.status {
        ClaimStatus::Undecided => Default::default(),
        _ => coverage.finish(),
    };
    Ok(verdict)
}

pub(super) fn statement(
    claim: &Claim,
    member: &Member,
    shape: &dyn Shape,
    holds_outcomes: bool,
    settings: &Settings,
) -> Result<Statement> {
    // The family's names are substituted away, and listed only for the hint after a misspelling.
    let names = member.bindings.iter().map(|(name, _)| (name.clone(), 0));
    let constants: Vec<_> = member.game.rules.constants().into_iter().chain(names).collect();
    Statement::new(
        &claim.substitute(&member.bindings).with_definitions(member.game.rules.definitions()),
        Context { shape, holds_outcomes, constants: &constants },
        settings,
    )
}

fn of_family(
    job: &Job,
    family: &Family,
    coverage: &mut Coverage,
    settings: &Settings,
) -> Result<Verdict> {
    let threads = rayon::current_num_threads();
    let each = settings
        .clone()
        .with_progress(Arc::new(Quiet(settings.progress.clone())))
        .with_memory(settings.memory / threads as u64);
    // Counting a huge family in full would delay the answer.
    let count = family.members().take(1 << 16).count();
    let effort = Effort {
        among_many: true,
        is_large_family: count > SMALL_FAMILY,
        needs_period: job.claim.needs_period(),
    };
    settings.progress.begin("games", count as u64);
    let (mut members, mut total, mut done) = (family.members(), None::<Verdict>, 0);
    loop {
        let batch: Vec<_> = members.by_ref().take(threads * MEMBERS_PER_THREAD).collect();
        if batch.is_empty() {
            return Ok(conclude(total.expect("a family has a member"), done));
        }
        let verdict = |member: Result<Member>| {
            let member = member?;
            match of_member(job, family, &member, effort, &each) {
                Ok(verdict) => Ok((member, verdict)),
                Err(error) => Err(error.within(format_args!("for {member}"))),
            }
        };
        for found in batch.into_par_iter().map(verdict).collect::<Vec<_>>() {
            let (member, verdict) = found?;
            coverage.add(&member, &verdict.scope, job.bounds);
            let merged = match total {
                Some(total) => merge(total, verdict),
                None => verdict,
            };
            if merged.status == ClaimStatus::False {
                return Ok(merged);
            }
            (total, done) = (Some(merged), done + 1);
        }
        settings.advance(done)?;
    }
}

/// The verdict on one member, whose counterexample names that member.
fn of_member(
    job: &Job,
    family: &Family,
    member: &Member,
    effort: Effort,
    settings: &Settings,
) -> Result<Verdict> {
    let mut verdict = job.verdict(member, effort, settings)?;
    if let Some(counterexample) = &mut verdict.counterexample {
        let names = member.bindings.iter().map(|(name, value)| match *value {
            Binding::Number(number) => (name.clone(), Value::Number(number.into())),
            Binding::Set(_) => (name.clone(), Value::Name(value.to_string())),
        });
        let game = || ("game".to_owned(), Value::Name(member.game.to_string()));
        counterexample.position.splice(..0, names.chain(family.has_free_digits().then(game)));
    }
    Ok(verdict)
}

/// The verdict on the members so far and one more. Only the last can be false.
fn merge(total: Verdict, mut next: Verdict) -> Verdict {
    let rank = |status| {
        [ClaimStatus::Proved, ClaimStatus::Holds, ClaimStatus::Undecided]
            .iter()
            .position(|&it| it == status)
            .unwrap_or(usize::MAX)
    };
    let (checked, skipped) = (total.checked + next.checked, total.skipped + next.skipped);
    if let Some(counterexample) = &mut next.counterexample {
        // Tables come before what lies beyond them, where an earlier game without a proof may fail.
        let is_in_table = next.rests_on.is_none();
        counterexample.is_first &= match total.status {
            ClaimStatus::Proved => true,
            ClaimStatus::Holds => is_in_table && total.skipped == 0,
            _ => false,
        };
    }
    let weaker = if rank(next.status) > rank(total.status) { next } else { total };
    Verdict { checked, skipped, ..weaker }
}

/// A proof for each member is no proof for the whole family that the ranges are a sample of.
fn conclude(total: Verdict, games: u64) -> Verdict {
    if total.status != ClaimStatus::Proved {
        return total;
    }
    let argument = format!(
        "The claim is proved for all positions of each of these {games} games, and not beyond them. For the first: {}",
        total.argument
    );
    Verdict { status: ClaimStatus::Holds, argument, ..total }
}
