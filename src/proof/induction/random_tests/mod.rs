//! The prover against brute force and against MONA, on random games and claims.
//!
//! `scripts/check-prover` runs many more cases than the tests do by default.

mod brute;
mod cases;

use std::collections::BTreeMap;
use std::ops::Range;
use std::process::Command;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Describe, Induction, InductiveLaw, PROOF_STEPS, Proof};
use crate::automata::{Numeration, Solver};
use crate::claim::{Claim, Counterexample, Statement, Tables, Value};
use crate::error::Result;
use crate::game::Game;
use crate::proof::Law;
use crate::proof::{Inducted, Proposal, Settled};
use crate::settings::Settings;
use crate::table::Table;
use brute::Brute;
pub(crate) use cases::Dice;

/// Nearly every case that can be decided takes far fewer.
const STEPS: u64 = 300_000;

/// One game, with its values by brute force.
struct Trial<'a> {
    game: Game,
    table: Table,
    last: i64,
    settings: &'a Settings,
    with_mona: bool,
    /// What became of each claim.
    verdicts: Vec<&'static str>,
}

/// A claim, its filter, and the least `a` about which it is made.
struct Asked(String, Option<String>, i64);

impl Trial<'_> {
    fn statement(&self, claim: &str, filter: Option<&str>) -> Result<Statement> {
        let claim = filter.into_iter().try_fold(Claim::parse(claim)?, Claim::only_where)?;
        let (shape, holds_outcomes) = (&self.table.shape, self.table.holds_outcomes());
        Statement::new(&claim, &self.game.clone().into(), shape, holds_outcomes, self.settings)
    }

    fn least(&self, asked: &Asked) -> Vec<i64> {
        self.table.columns().iter().map(|name| if name == "a" { asked.2 } else { 0 }).collect()
    }

    /// The first counterexample in the table at which `condition` holds, and how many positions
    /// read beyond the table.
    fn by_force(&self, asked: &Asked, condition: &str) -> Result<(Option<Counterexample>, u64)> {
        let filter =
            format!("{condition} and a >= {} and ({})", asked.2, asked.1.as_deref().unwrap_or("1"));
        let tables = Tables { own: &self.table, others: &[], periods: &[] };
        let checked = self.statement(&asked.0, Some(&filter))?.check(tables, self.settings)?;
        Ok((checked.counterexample, checked.skipped))
    }

    fn confirm_false(&mut self, asked: &Asked, found: &Counterexample) {
        let key = |found: &Counterexample| {
            let code = |(_, value): &(String, Value)| match value {
                Value::Number(number) => *number,
                Value::Name(kind) => (kind == "row").into(),
            };
            found.position.iter().map(code).collect::<Vec<_>>()
        };
        if found.is_first
            && let Ok((Some(first), _)) = self.by_force(asked, "1")
        {
            assert!(key(found) <= key(&first), "{first} comes before {found}");
        }
        if key(found).iter().any(|&at| at > self.last.into()) {
            return self.verdicts.push("false beyond the table");
        }
        match self
            .by_force(asked, &found.to_string().replace('=', " == ").replace(',', " and"))
            .unwrap()
        {
            (Some(there), _) => {
                assert_eq!(there.loses, found.loses);
                assert!(found.nimber.is_none_or(|_| found.nimber == there.nimber));
                assert!(found.sides.iter().all(|side| there.sides.contains(side)));
            }
            (None, skipped) => assert_eq!(skipped, 1, "the claim is true at {found}"),
        }
        self.verdicts.push("false");
    }

    fn confirm_error(&mut self, asked: &Asked, error: &crate::error::Error) {
        let message = error.to_string();
        let place =
            message.lines().next().and_then(|line| line.split_once(" at ")).expect("a position").1;
        let is_near = |pair: &str| {
            pair.split_once('=').unwrap().1.parse().ok().is_none_or(|at: i64| at <= self.last)
        };
        let there = self.by_force(asked, &place.replace('=', " == ").replace(',', " and"));
        assert!(there.is_err() || !place.split(", ").all(is_near), "no fault: {message}");
        self.verdicts.push("fault in the claim");
    }

    fn confirm_with_mona(&mut self, is_valid: bool, certificate: impl FnOnce() -> Option<String>) {
        if !self.with_mona {
            return;
        }
        let certificate = certificate().expect("a certificate");
        assert_eq!(mona_finds_valid(&certificate), is_valid, "{certificate}");
        self.verdicts.push(if is_valid { "valid for MONA" } else { "invalid for MONA" });
    }

    fn induct(&mut self, induction: &Induction, asked: &Asked) -> Option<InductiveLaw> {
        let statement = self.statement(&asked.0, asked.1.as_deref()).ok()?;
        let from = &self.least(asked);
        let proposal =
            Proposal { statement: &statement, from, symmetries: &[], known: None, others: &[] };
        match proposal.induct(induction, STEPS, self.settings) {
            Ok(Inducted::Law(law)) => return Some(law),
            Ok(Inducted::False(found, _)) => {
                self.confirm_false(asked, &found);
                self.confirm_with_mona(false, || {
                    induction
                        .supposed_certificate(&proposal.candidate(induction), Numeration::BINARY)
                });
            }
            Ok(Inducted::Open(_)) => self.verdicts.push("open"),
            Err(error) => self.confirm_error(asked, &error),
        }
        None
    }

    fn settle(&mut self, law: &Law, asked: &Asked) {
        let (statement, from) =
            (self.statement(&asked.0, asked.1.as_deref()).unwrap(), self.least(asked));
        match statement.settle(law, &[], &from, self.settings) {
            Ok(Settled::True(_) | Settled::Vacuous) => {
                assert_eq!(self.by_force(asked, "1").unwrap().0, None);
                self.verdicts.push("proved");
                self.confirm_with_mona(true, || statement.certificate(law, &[], &from));
            }
            Ok(Settled::False(found)) => {
                self.confirm_false(asked, &found);
                self.confirm_with_mona(false, || statement.certificate(law, &[], &from));
            }
            Ok(Settled::Open(_)) => self.verdicts.push("open"),
            Err(error) => self.confirm_error(asked, &error),
        }
    }

    /// The law's values everywhere in the table, and its moves from one position.
    fn confirm_law(&self, law: &InductiveLaw, brute: &mut Brute, dice: &mut Dice) {
        let shown = |value: u64| if law.has_nimbers() { value } else { value.min(1) };
        for (position, value) in self.table.iter_positions().zip(self.table.values.iter()) {
            assert_eq!(law.value(&position), Some(shown(value).into()), "at {position:?}");
        }
        let position =
            self.table.iter_positions().nth(dice.below(self.table.positions() as usize)).unwrap();
        let (wanted, listed) = (dice.below(2) as u64, brute.options(&position, 0).unwrap());
        let suited = listed.iter().filter(|option| shown(option.1) == wanted);
        let mut suited: Vec<_> = suited.map(|option| option.0.clone()).collect();
        suited.sort();
        suited.dedup();
        assert_eq!(law.options(&position, Some(wanted), 999, self.settings).unwrap().found, suited);
        assert!(
            suited.first().is_none_or(|it| law.has_option(&position, it, self.settings).unwrap())
        );
        assert!(!law.has_option(&position, &position, self.settings).unwrap());
    }
}

pub(crate) fn mona_finds_valid(certificate: &str) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, certificate).unwrap();
    let output =
        Command::new("mona").arg("-q").arg(file.path()).output().expect("`mona` is installed");
    let said = String::from_utf8_lossy(&output.stdout);
    let is_valid = said.starts_with("Formula is valid");
    assert!(is_valid || said.starts_with("Formula is unsatisfiable"), "{said}\n{certificate}");
    is_valid
}

impl Induction {
    /// The certificate that `claim` would have if it were the law.
    pub(super) fn supposed_certificate(
        &self,
        claim: &dyn Describe,
        numeration: Numeration,
    ) -> Option<String> {
        let solver = Solver::new(numeration, PROOF_STEPS, &Settings::default());
        let descent = self.descent(&Settings::default()).ok()?.as_ref().ok()?;
        let proof = Proof::unchecked(&self.rules, descent, claim, numeration, solver);
        InductiveLaw(Arc::new(proof.ok()?), Vec::new()).certificate()
    }
}

/// Names the case if it panics.
pub(crate) struct Label(pub(crate) String);

impl Drop for Label {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

fn verdicts(seed: u64, with_mona: bool, settings: &Settings) -> Vec<&'static str> {
    let mut dice = Dice(seed);
    let rules = dice.rules();
    let game = Game::from_rules("random.game", &rules).unwrap();
    let convention = crate::Convention::misere_if(!game.rules.splits() && dice.below(4) == 0);
    let game = game.clone().with_convention(convention);
    let mut label = Label(format!("seed {seed}, misère: {}\n{rules}", game.is_misere()));
    let induction = Induction::of(&game).unwrap();
    let (mut brute, last) = (Brute::new(&game), if rules.contains("(a, b)") { 16 } else { 90 });
    let Some(table) = brute.table(last) else {
        assert!(
            induction.obstacle(settings).unwrap().is_some(),
            "a game with no values has no obstacle"
        );
        return vec!["game without values"];
    };
    let mut ask = |dice: &mut Dice, claim: String| {
        let asked = Asked(claim, dice.filter(), dice.below(12).saturating_sub(8) as i64);
        label.0 += &format!("claim {} where {:?} from {}\n", asked.0, asked.1, asked.2);
        asked
    };
    let claim = dice.law(&table, last);
    let (asked, mut trial) = (
        ask(&mut dice, claim),
        Trial { game: game.clone(), table, last, settings, with_mona, verdicts: Vec::new() },
    );
    if let Some(law) = trial.induct(&induction, &asked) {
        trial.confirm_law(&law, &mut brute, &mut dice);
        let law = Law::from(law);
        trial.settle(&law, &asked);
        for _ in 0..2 {
            let claim = dice.side_claim(&trial.table);
            trial.settle(&law, &ask(&mut dice, claim));
        }
    }
    trial.verdicts
}

/// How often each verdict came out on the games with these seeds. A wrong one panics.
pub(crate) fn tally(
    seeds: Range<u64>,
    verdicts: impl Fn(u64, &Settings) -> Vec<&'static str> + Sync,
) -> BTreeMap<&'static str, u64> {
    let (settings, mut tally) = (Settings::default(), BTreeMap::new());
    let all: Vec<_> = seeds.into_par_iter().flat_map_iter(|it| verdicts(it, &settings)).collect();
    all.into_iter().for_each(|verdict| *tally.entry(verdict).or_default() += 1);
    println!("{tally:#?}");
    tally
}

/// The seeds from 0 to `NIMBERS_GAMES`, if that is set.
pub(crate) fn seeds(by_default: u64) -> Range<u64> {
    0..std::env::var("NIMBERS_GAMES").map_or(by_default, |games| games.parse().expect("a number"))
}

#[test]
fn no_verdict_contradicts_brute_force() {
    let tally = tally(seeds(120), |seed, settings| verdicts(seed, false, settings));
    assert!(tally["proved"] >= 30 && tally["false"] >= 30);
}

#[test]
#[ignore = "needs MONA"]
fn mona_agrees_on_random_claims() {
    let tally = tally(seeds(100), |seed, settings| verdicts(seed, true, settings));
    assert!(tally["valid for MONA"] >= 30 && tally["invalid for MONA"] >= 30);
}
