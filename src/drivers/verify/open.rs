//! The verdict on a family with a range that has no end: tables of its first members, and one proof for all.

use super::attempt::Attempt;
use super::case::Case;
use super::job::{Job, default_table};
use super::others::Others;
use super::scope::Coverage;
use super::{ClaimStatus, Verdict, finish, of_family};
use crate::claim::{Counterexample, Statement, Value};
use crate::error::{Error, Result};
use crate::expr::Binding;
use crate::fill::table_steps;
use crate::game::{Family, Game, Subfamily};
use crate::laws::{Effort, Inquiry};
use crate::prose::all_of;
use crate::settings::Settings;
use crate::table::{Bounds, Table};
use crate::tabulate;

/// A counterexample is replayed if the table up to it takes at most so many steps.
const REPLAY_STEPS: u128 = 1 << 27;

pub(super) fn of_open_family(mut job: Job, settings: &Settings) -> Result<Verdict> {
    let (family, certifies) = (job.family, std::mem::take(&mut job.certifies));
    let mut coverage = Coverage::new(family);
    job.proves = false;
    let seen = of_members(&job, &mut coverage, settings)?;
    if seen.status != ClaimStatus::Holds {
        return finish(seen, coverage);
    }
    let Verdict { checked, skipped, .. } = seen;
    let mut found = in_general(&job, (Effort::Full, certifies), settings)?;
    if found.is_err()
        && let Some(verdicts) = everywhere(&job, certifies, settings)?
    {
        found = Ok(verdicts);
    }
    let reason = match found {
        Ok(mut verdicts) => {
            let mut verdict = verdicts.pop().expect("a family has a subfamily");
            if verdict.status == ClaimStatus::Proved {
                coverage.extend_to_all(verdicts.iter().chain([&verdict]));
            }
            if verdict.status == ClaimStatus::Proved && !verdicts.is_empty() {
                let count = verdicts.len() + 1;
                verdict.argument = format!(
                    "There are {count} proofs, for the values of the ranges that end. The last: {}",
                    verdict.argument
                );
                verdict.certificate = None;
            }
            return finish(Verdict { checked, skipped, ..verdict }, coverage);
        }
        Err(reason) => reason,
    };
    // A law of one member may still show a counterexample beyond its table.
    (job.proves, coverage) = (true, Coverage::new(family));
    let mut verdict = of_members(&job, &mut coverage, settings)?;
    if verdict.status != ClaimStatus::False {
        let open = family.names().enumerate().filter(|it| family.open_from(it.0).is_some());
        let argument =
            format!("The claim is not proved for all {}. {reason}", all_of(open.map(|it| it.1)));
        verdict = Verdict { status: ClaimStatus::Holds, theorem: None, argument, ..verdict };
    }
    finish(verdict, coverage)
}

/// The verdict on the members that are listed.
fn of_members(job: &Job, coverage: &mut Coverage, settings: &Settings) -> Result<Verdict> {
    let mut verdict = of_family(job, coverage, settings)?;
    // An inner range without an end has members that come before the later ones of an outer range.
    let has_gaps =
        (1..job.family.names().count()).any(|index| job.family.open_from(index).is_some());
    verdict.counterexample.iter_mut().for_each(|found| found.is_first &= !has_gaps);
    Ok(verdict)
}

/// The proofs of the claim without its filter and its least coordinates, which automata may be unable to
/// express, if it is true without them.
fn everywhere(job: &Job, certifies: bool, settings: &Settings) -> Result<Option<Vec<Verdict>>> {
    let (claim, bounds) = (job.claim.everywhere(), job.bounds.clone().with_from([]));
    if !job.claim.has_filter() && bounds == *job.bounds {
        return Ok(None);
    }
    let proofs = || {
        let mut wider = Job::new(job.family, &claim, &bounds, false, settings)?;
        wider.proves = false;
        let seen = of_family(&wider, &mut Coverage::new(job.family), settings)?;
        let holds = seen.status == ClaimStatus::Holds;
        holds.then(|| in_general(&wider, (Effort::Full, certifies), settings)).transpose()
    };
    // A fault may lie just where the claim was not made.
    let proofs = proofs().ok().flatten().and_then(Result::ok);
    settings.check_cancelled()?;
    Ok(proofs.filter(|it| it.iter().all(|verdict| verdict.status == ClaimStatus::Proved)))
}

/// A proof for each subfamily, up to a counterexample that ends the list. Or else why one has neither.
pub(super) fn in_general(
    job: &Job,
    (effort, certifies): (Effort, bool),
    settings: &Settings,
) -> Result<Result<Vec<Verdict>, String>> {
    let subfamilies = match job.family.subfamilies() {
        Ok(subfamilies) => subfamilies,
        Err(error) => return Ok(Err(no_general_game(&error))),
    };
    if certifies && subfamilies.len() > 1 {
        return Err(Error::limit(
            "a certificate holds one proof; give each --for one value, or no end",
        ));
    }
    // The least members often have symmetries that the others lack.
    let last = job.family.members().last().expect("a family has a member")?;
    let table = default_table(&last.game, job.bounds, false, settings)?;
    let mut verdicts = Vec::new();
    for subfamily in &subfamilies {
        let verdict = of_subfamily(job, subfamily, &table, (effort, certifies), settings)?;
        let Some(mut verdict) = verdict else { continue };
        if let Some(found) = &mut verdict.counterexample {
            let Some(game) = name_member(job.family, subfamily, found) else {
                return Ok(Err(format!("It fails at {found}, which is no game of the family.")));
            };
            if replays(&game, found, job.family.names().count(), settings)? {
                verdict.argument += " The table of that game confirms its value.";
            }
        }
        match verdict.status {
            ClaimStatus::Proved => verdicts.push(verdict),
            ClaimStatus::False => return Ok(Ok(vec![verdict])),
            _ => return Ok(Err(verdict.argument)),
        }
    }
    Ok(Some(verdicts).filter(|it| !it.is_empty()).ok_or("It speaks of no position.".to_owned()))
}

fn no_general_game(error: &Error) -> String {
    let cause = error.to_string();
    let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
    format!("A proof needs the rules as formulas in the parameters, and {cause}.")
}

/// `None` if the claim speaks of none of its positions. `table` is that of some member.
fn of_subfamily(
    job: &Job,
    Subfamily { parameters, has_negatives }: &Subfamily,
    table: &Table,
    (effort, certifies): (Effort, bool),
    settings: &Settings,
) -> Result<Option<Verdict>> {
    let others = job.claim.others.iter().map(|(_, games)| games.general(parameters));
    let games =
        [job.family.general(parameters)].into_iter().chain(others).collect::<Result<Vec<_>>>();
    let statement = games.and_then(|games| {
        Ok((Statement::general(job.claim, parameters, &games, table, settings)?, games))
    });
    let (statement, mut games) = match statement {
        Ok(stated) => stated,
        Err(error) => return Ok(Some(Verdict::unproved(no_general_game(&error)))),
    };
    match statement.covers_scope(has_negatives, settings)? {
        Ok(true) => {}
        Ok(false) => {
            let reason =
                "A proof covers parameters from 0 on, and a range begins below 0 or has no value.";
            return Ok(Some(Verdict::unproved(reason.to_owned())));
        }
        Err(reason) => return Ok(Some(Verdict::unproved(reason.to_string()))),
    }
    let others = &Others::new(games.split_off(1), effort);
    let (game, mut case) = (&games[0], Case::new(statement, table, job.bounds));
    let attempt = Attempt { game, others, effort, certifies, settings };
    attempt.decide(&mut case, Inquiry::new(game, settings), None)?;
    Ok(Some(case.verdict).filter(|_| !case.is_vacuous))
}

/// Has `found`, which begins with the open parameters, begin with all the family's names. Returns the
/// game that they make.
fn name_member(family: &Family, subfamily: &Subfamily, found: &mut Counterexample) -> Option<Game> {
    let open = subfamily.parameters.open.len();
    let values = numbers(&found.position[..open])?;
    let member = family.member_at(subfamily.parameters.bindings(&values)).ok()??;
    found.position.splice(..open, named(&member.bindings));
    found.is_first = false;
    Some(member.game)
}

/// A family's names, as a counterexample gives them.
pub(super) fn named(bindings: &[(String, Binding)]) -> impl Iterator<Item = (String, Value)> {
    bindings.iter().map(|(name, value)| match *value {
        Binding::Number(number) => (name.clone(), Value::Number(number.into())),
        Binding::Set(_) => (name.clone(), Value::Name(value.to_string())),
    })
}

/// The values that are numbers, unless one is too large.
fn numbers(values: &[(String, Value)]) -> Option<Vec<i64>> {
    let numbers =
        values.iter().filter_map(|it| if let Value::Number(it) = it.1 { Some(it) } else { None });
    numbers.map(|number| number.try_into().ok()).collect()
}

/// Whether the position of `found`, which follows so many `names`, is small enough for a table of `game`.
/// That must then show the same value.
fn replays(game: &Game, found: &Counterexample, names: usize, settings: &Settings) -> Result<bool> {
    let position = &found.position[names..];
    let Some((coordinates, file)) = numbers(position).zip(game.rule_file()) else {
        return Ok(false);
    };
    let bounds = Bounds::default().with_to(coordinates.iter().map(|&it| it as u64));
    let is_small = file.axes(&bounds).is_ok_and(|axes| table_steps(&file, &axes) <= REPLAY_STEPS);
    let table =
        is_small.then(|| tabulate::unless_too_large(tabulate::table(game, &bounds, settings)));
    let Some(table) = table.transpose()?.flatten() else { return Ok(false) };
    let kind =
        game.rules.kinds().iter().position(|kind| position[0].1 == Value::Name(kind.clone()));
    let at: Vec<_> = kind.map(|code| code as i64).into_iter().chain(coordinates).collect();
    let value = table.values.get(table.shape.rank(&at).expect("a counterexample is a position"));
    let agrees = found.loses == (value == 0) && found.nimber.is_none_or(|it| it == value.into());
    assert!(agrees, "the proof and the table agree at {found}");
    Ok(true)
}
