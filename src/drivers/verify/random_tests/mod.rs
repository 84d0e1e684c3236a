//! Claims about whole families and about parts of games, against tables of far members and against MONA.
//!
//! The prover gets next to no table, so that it must find the counterexamples itself.
//! `scripts/check-prover` runs many more cases than the tests do by default.

mod cases;
mod list_cases;
mod lists;

use super::job::Job;
use super::open::in_general;
use super::{ClaimStatus, Verdict, of_member};
use crate::claim::{Counterexample, Statement, Tables, Value};
use crate::error::Result;
use crate::laws::Effort;
use crate::proof::random_tests::{Dice, Label, mona_finds_valid, seeds, tally};
use crate::{Bounds, Claim, Convention, Family, Settings, tabulate};
use cases::Triple;

/// One case in so many has a law searched for, which takes far longer than all the rest.
const SEARCHED: u64 = 100;

impl Triple {
    fn family(&self, ranges: &[String]) -> Result<Family> {
        let family = Family::from_rules("random.game", &self.rules, ranges)?;
        Ok(family.with_convention(Convention::misere_if(self.is_misere)))
    }

    fn claim(&self, filter: Option<&str>) -> Result<Claim> {
        let claim = filter.into_iter().try_fold(Claim::parse(&self.claim)?, Claim::only_where)?;
        match self.claim.contains('H') {
            true => claim.with_family("H", Family::parse("sub:1..p", ["p=1"])?),
            false => Ok(claim),
        }
    }

    /// The verdict on all members if a range has no end, and otherwise that on the first.
    fn verdict(
        &self,
        effort: Effort,
        certifies: bool,
        settings: &Settings,
    ) -> Result<Option<Verdict>> {
        let (claim, bounds) = (self.claim(self.filter.as_deref())?, Bounds::up_to(2));
        let family = self.family(&self.ranges)?;
        let family = if family.is_open() { family.restricted(&claim.conditions()) } else { family };
        let certifies = certifies && (!family.is_open() || family.subfamilies()?.len() == 1);
        let job = Job::new(&family, &claim, &bounds, certifies, settings)?;
        if !family.is_open() {
            return of_member(&job, &family.first()?, effort, settings).map(Some);
        }
        Ok(in_general(&job, (effort, certifies), settings)?.ok().and_then(|mut it| it.pop()))
    }

    /// The first counterexample at which `condition` holds in the table of one member, and how many
    /// positions read beyond that table.
    fn by_force(
        &self,
        [p, q]: [i64; 2],
        condition: &str,
        settings: &Settings,
    ) -> Result<(Option<Counterexample>, u64)> {
        let member = self.family(&[format!("p={p}"), format!("q={q}")])?.first()?;
        let claim = self
            .claim(Some(&format!("{condition} and ({})", self.filter.as_deref().unwrap_or("1"))))?;
        let table = |game| tabulate::table(game, &Bounds::up_to(self.last() as u64), settings);
        let (own, others) = (table(&member.game)?, claim.other_games(&member)?);
        let others = others.iter().map(table).collect::<Result<Vec<_>>>()?;
        let statement =
            Statement::new(&claim, &member, &own.shape, own.holds_outcomes(), settings)?;
        let checked =
            statement.check(Tables { own: &own, others: &others, periods: &[] }, settings)?;
        Ok((checked.counterexample, checked.skipped))
    }

    fn last(&self) -> i64 {
        if self.rules.contains("(a, b)") { 36 } else { 330 }
    }

    /// Members that a proof covers: the first, those at which a rare condition holds, and some others.
    fn members(&self, dice: &mut Dice) -> Vec<[i64; 2]> {
        let least = |p: i64| match self.ranges[1].as_str() {
            "q=2*p.." => 2 * p,
            "q=1.." => 1,
            _ => p + 1,
        };
        let first: i64 = self.ranges[0][2..].split('.').next().unwrap().parse().unwrap();
        let [has_far_p, has_far_q] = [0, 1].map(|it| self.ranges[it].ends_with(".."));
        let mut outer = vec![first];
        if has_far_p {
            outer.extend([self.far, self.far + 1, 2, 3, 4, first + dice.below(90) as i64]);
        }
        outer.retain(|&p| p >= first);
        // The last of several proofs is for the last value of a range that ends.
        if self.ranges[0] == "p=1..3" && has_far_q {
            outer.extend([2, 3]);
        }
        let mut members: Vec<_> = outer.into_iter().map(|p| [p, least(p)]).collect();
        if has_far_q {
            members.iter_mut().skip(2).for_each(|it| it[1] += dice.below(40) as i64);
            members.push([first, least(first).max(first + self.far)]);
        }
        members
    }

    fn confirm_false(&self, found: &Counterexample, settings: &Settings) -> &'static str {
        let number = |value: &(String, Value)| if let Value::Number(it) = value.1 { it } else { 0 };
        let numbers: Vec<_> = found.position.iter().map(number).collect();
        if numbers[2..].iter().any(|&at| at > self.last().into())
            || numbers[..2].iter().any(|&it| it > 1000)
        {
            return "false beyond the table";
        }
        let condition = found.to_string().replace('=', " == ").replace(',', " and");
        match self.by_force([numbers[0] as i64, numbers[1] as i64], &condition, settings) {
            Ok((Some(there), _)) => {
                assert_eq!(there.loses, found.loses);
                assert!(found.nimber.is_none_or(|_| found.nimber == there.nimber));
                assert!(found.sides.iter().all(|side| there.sides.contains(side)));
            }
            Ok((None, skipped)) => assert_eq!(skipped, 1, "the claim is true at {found}"),
            Err(_) => return "false in a game that has no table",
        }
        "false"
    }
}

/// Which way a proof went.
fn method(argument: &str) -> &'static str {
    let ways = [
        ("as unknowns", "proved: a relation"),
        ("beside a Nim heap", "proved: small nimbers"),
        ("orders of the coordinates", "proved: sorted coordinates"),
        ("leaves the region", "proved: a region"),
        ("its quotient", "proved: a change of coordinates"),
    ];
    ways.iter().find(|way| argument.contains(way.0)).map_or("proved: otherwise", |way| way.1)
}

fn verdicts(seed: u64, with_mona: bool, settings: &Settings) -> Vec<&'static str> {
    let mut dice = Dice(seed);
    let triple = Triple::random(&mut dice);
    let _label = Label(format!("seed {seed}: {triple:#?}"));
    let effort = if seed % SEARCHED == SEARCHED - 1 { Effort::Brief } else { Effort::Glance };
    let verdict = match triple.verdict(effort, with_mona, settings) {
        Ok(Some(verdict)) => verdict,
        Ok(None) => return vec!["open"],
        Err(_) => return vec!["error"],
    };
    match (verdict.status, &verdict.counterexample) {
        (ClaimStatus::False, Some(found)) => return vec![triple.confirm_false(found, settings)],
        (ClaimStatus::Proved, _) => {}
        _ => return vec!["open"],
    }
    for member in triple.members(&mut dice) {
        match triple.by_force(member, "1", settings) {
            Ok((found, _)) => assert_eq!(found, None, "for {member:?}"),
            // A proof says nothing of the members and the positions that the claim leaves out.
            Err(error) => {
                assert!(triple.filter.is_some() || triple.claim.contains(" or "), "{error}")
            }
        }
    }
    let mut verdicts = vec!["proved", method(&verdict.argument)];
    if let Some(certificate) = verdict.certificate {
        assert!(mona_finds_valid(&certificate), "{certificate}");
        verdicts.push("valid for MONA");
    }
    verdicts
}

#[test]
fn no_verdict_on_a_family_contradicts_its_far_members() {
    let tally = tally(seeds(150), |seed, settings| verdicts(seed, false, settings));
    assert!(tally["proved"] >= 30 && tally["false"] >= 20);
}

#[test]
#[ignore = "needs MONA"]
fn mona_agrees_on_random_families() {
    let tally = tally(seeds(60), |seed, settings| verdicts(seed, true, settings));
    assert!(tally["valid for MONA"] >= 10);
}
