//! Whether a claim is true of a game, or of each game of a family.

mod attempt;
mod case;
mod job;
mod lists;
mod open;
mod others;
#[cfg(test)]
mod random_tests;
mod scope;
#[cfg(test)]
mod tests;
mod verdict;

use rayon::prelude::*;

use crate::claim::{Claim, Statement, Tables, Value};
use crate::error::{Error, Result};

use crate::expr::WHOLE_LIST;
use crate::game::{Family, Member};
use crate::laws::Effort;
use crate::proof::Law;
use crate::prose::all_of;
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use case::Case;
use job::Job;
pub(super) use job::default_table;
use scope::Coverage;
pub use scope::Extent;
pub use verdict::{ClaimStatus, Verdict};

/// In a family of at most this many games, a law is sought for each. In a larger one that ends with the
/// first game that has none, since the family can no longer be proved.
const SMALL_FAMILY: usize = 24;

/// The fewest and the most members that are taken at a time. The batches do not depend on the number of
/// threads, because they decide which members get what effort.
const BATCH: (usize, usize) = (2, 128);

/// A default table has lists of this length at least. One for longer lists has smaller entries.
const USUAL_LENGTH: i64 = 3;

/// Checks `claim` on every position within `bounds`, and then tries to decide it for all positions.
///
/// The bounds limit the computing and not the claim, so a proof or a counterexample may reach
/// beyond them. A claim about a family is proved if it is proved for each member, and
/// [`Verdict::scope`] then names those members. Where a range has no end, its first members are
/// tabulated, and one proof must cover all. A claim that speaks of no position is an error.
///
/// ```
/// use nimbers::{Bounds, ClaimStatus, Game, Settings};
///
/// let (kayles, bounds, settings) = (Game::parse("kayles")?.into(), Bounds::default(), Settings::default());
/// let verdict = nimbers::verify(&kayles, &"P == (n == 0)".parse()?, &bounds, &settings)?;
/// assert_eq!(verdict.status, ClaimStatus::Proved);
/// let verdict = nimbers::verify(&kayles, &"n < 10**12 or g == 0".parse()?, &bounds, &settings)?;
/// assert_eq!(verdict.counterexample.unwrap().to_string(), "n=1000000000000");
///
/// let family = nimbers::Family::parse("sub:1..k", ["k=1.."])?;
/// let verdict = nimbers::verify(&family, &"g == n % (k + 1)".parse()?, &bounds, &settings)?;
/// assert_eq!(verdict.scope_in_words(), "all k from 1 on; all n");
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
    if family.only_game()?.is_none() && !family.is_open() {
        return Err(Error::limit(
            "a certificate is about one game or an open family; give each --for one value, or no end",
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
    if let Some((name, least, lists)) = family.as_lists() {
        let claim = claim.with_length_as(&name).and_where(&format!("len({WHOLE_LIST}) >= {least}"));
        let length = bounds.length().or((least > USUAL_LENGTH).then_some(least as u64));
        let bounds =
            if length > bounds.length() { bounds.with_default_span(1) } else { bounds.clone() };
        return Ok(decide(&lists, &claim, &bounds.with_length(length), certifies, settings)?
            .with_length_as(name, least));
    }
    // A member that the claim leaves out need not even be a game in which play ends.
    let family = if family.is_open() { &family.restricted(&claim.conditions()) } else { family };
    let mut templates = [&family.template].into_iter().chain(claim.others.iter().map(|it| &it.1));
    templates.try_for_each(|template| family.require_formulas(&**template))?;
    let first = family.first()?;
    // A mistake in the claim is reported before any table is filled.
    let shape = first.game.rules.shape(bounds)?;
    Statement::new(claim, &first, &shape, first.game.holds_outcomes(), settings)?;

    let job = Job::new(family, claim, bounds, certifies, settings)?;
    if family.is_open() {
        return open::of_open_family(job, settings);
    }
    let mut coverage = Coverage::new(family);
    let verdict = if family.only_game()?.is_some() {
        let verdict = of_member(&job, &first, Effort::Full, settings)?;
        coverage.add(&first, &verdict, bounds);
        verdict
    } else {
        of_family(&job, &mut coverage, settings)?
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
    let member = family.first()?;
    let periods = law.as_ref().map(|law| law.periodicities()).unwrap_or_default();
    let tables = Tables { own: table, others: &[], periods: &periods };
    let mut case = Case::check(&member, claim, bounds, tables, settings)?;
    match law {
        _ if !case.is_open() => {}
        Ok(law) => case.decide(law, &[], settings)?,
        Err(reason) => case.explain(reason),
    }
    let verdict = case.verdict;
    let mut coverage = Coverage::new(family);
    coverage.add(&member, &verdict, bounds);
    finish(verdict, coverage)
}

/// `verdict` with the scope of all the games that it covers.
fn finish(mut verdict: Verdict, coverage: Coverage) -> Result<Verdict> {
    if verdict.status == ClaimStatus::Holds && verdict.checked == 0 && verdict.theorem.is_none() {
        return Err(Error::input(match verdict.skipped {
            0 => {
                "the claim was checked on no position; loosen --where, or raise --to or any --length"
            }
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

fn of_family(job: &Job, coverage: &mut Coverage, settings: &Settings) -> Result<Verdict> {
    let (family, each) = (job.family, settings.shared_by(rayon::current_num_threads()));
    // Counting a huge family in full would delay the answer.
    let count = family.members().take(1 << 16).count();
    settings.progress.begin("games", count as u64);
    let (mut members, mut total, mut done) = (family.members(), None::<Verdict>, 0);
    let mut theorems = Vec::new();
    loop {
        let batch: Vec<_> = members.by_ref().take(done.clamp(BATCH.0, BATCH.1)).collect();
        if batch.is_empty() {
            return Ok(conclude(total.expect("a family has a member"), done, &theorems));
        }
        let all_proved = total.as_ref().is_none_or(|it| it.status == ClaimStatus::Proved);
        let may_be_proved = (all_proved || count <= SMALL_FAMILY) && !family.is_open();
        let effort = if may_be_proved { Effort::Brief } else { Effort::Member };
        let verdict = |member: Result<Member>| {
            let member = member?;
            match of_member(job, &member, effort, &each) {
                Ok(verdict) => Ok((member, verdict)),
                Err(error) => Err(error.within(format_args!("for {member}"))),
            }
        };
        for found in batch.into_par_iter().map(verdict).collect::<Vec<_>>() {
            let (member, verdict) = found?;
            coverage.add(&member, &verdict, job.bounds);
            theorems.extend(verdict.theorem.clone().filter(|it| !theorems.contains(it)));
            let merged = match total {
                Some(total) => merge(total, verdict),
                None => verdict,
            };
            if merged.status == ClaimStatus::False {
                return Ok(merged);
            }
            (total, done) = (Some(merged), done + 1);
        }
        settings.advance(done as u64)?;
    }
}

/// The verdict on one member, whose counterexample names that member.
fn of_member(job: &Job, member: &Member, effort: Effort, settings: &Settings) -> Result<Verdict> {
    let mut verdict = job.verdict(member, effort, settings)?;
    if let Some(counterexample) = &mut verdict.counterexample {
        let names = open::named(&member.bindings);
        let game = || ("game".to_owned(), Value::Name(member.game.to_string()));
        counterexample.position.splice(..0, names.chain(job.family.has_free_digits().then(game)));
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
        let is_in_table = next.theorem.is_none();
        counterexample.is_first &= match total.status {
            ClaimStatus::Proved => true,
            ClaimStatus::Holds => is_in_table && total.skipped == 0,
            _ => false,
        };
    }
    let weaker = if rank(next.status) > rank(total.status) { next } else { total };
    Verdict { checked, skipped, ..weaker }
}

/// The verdict on a family of so many `games`, whose proofs rest on these `theorems`.
fn conclude(total: Verdict, games: usize, theorems: &[String]) -> Verdict {
    if total.status != ClaimStatus::Proved {
        return total;
    }
    let argument = format!(
        "The claim is proved for all positions of each of these {games} games, and not beyond them. For the first: {}",
        total.argument
    );
    Verdict { theorem: Some(all_of(theorems)), argument, ..total }
}
