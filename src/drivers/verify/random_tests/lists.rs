//! Tables, laws and verdicts about lists, against plain recursion on longer lists and against MONA.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::list_cases::{Pair, rules};
use super::{ClaimStatus, Job, Verdict, in_general, of_member};
use crate::claim::Statement;
use crate::error::Result;
use crate::laws::formulas::{Evidence, Formulas};
use crate::laws::{self, Effort};
use crate::pattern::guess::Guesser;
use crate::proof::Target;
use crate::proof::random_tests::{Dice, Label, mona_finds_valid, seeds, tally};
use crate::rules::file::lists::parts_of;
use crate::{Bounds, Claim, Convention, Family, Game, Settings, tabulate};

/// Plain recursion gives up after so many options, or at this depth.
const MOST_OPTIONS: usize = 150_000;
const DEEPEST: usize = 120;

/// The nimbers of sums, or under misère play 0 for P and 1 for N, by the definition.
struct Naive<'a> {
    game: &'a Game,
    known: HashMap<Vec<Vec<i64>>, Option<u64>>,
    options: usize,
}

#[derive(Debug, PartialEq)]
enum Unknown {
    TooLarge,
    Cycle,
    Fault,
}

impl<'a> Naive<'a> {
    fn new(game: &'a Game) -> Self {
        Self { game, known: HashMap::new(), options: 0 }
    }

    fn options(&self, position: &[i64]) -> Result<BTreeSet<Vec<Vec<i64>>>, Unknown> {
        let mut options = BTreeSet::new();
        let listed = self.game.list_rules().unwrap().options(position, &mut |sum| {
            options.insert(parts_of(sum).map(<[i64]>::to_vec).collect());
            Ok(())
        });
        listed.map(|()| options).map_err(|_| Unknown::Fault)
    }

    fn value(&mut self, sum: &[Vec<i64>], depth: usize) -> Result<u64, Unknown> {
        if sum.len() > 1 && !self.game.is_misere() {
            return sum.chunks(1).try_fold(0, |xor, part| Ok(xor ^ self.value(part, depth)?));
        }
        let sum = sum.iter().cloned().sorted().collect_vec();
        if let Some(known) = self.known.get(&sum) {
            return known.ok_or(Unknown::Cycle);
        }
        if self.options > MOST_OPTIONS || depth > DEEPEST || sum.concat().len() > 40 {
            return Err(Unknown::TooLarge);
        }
        self.known.insert(sum.clone(), None);
        let mut values = BTreeSet::new();
        let listed = (0..sum.len()).try_for_each(|index| {
            for left in self.options(&sum[index])? {
                self.options += 1;
                values.insert(
                    self.value(&[&sum[..index], &left, &sum[index + 1..]].concat(), depth + 1)?,
                );
            }
            Ok(())
        });
        self.known.remove(&sum);
        listed?;
        let value = match self.game.is_misere() {
            true => u64::from(values.is_empty() || values.contains(&0)),
            false => (0..).find(|it| !values.contains(it)).unwrap(),
        };
        self.known.insert(sum, Some(value));
        Ok(value)
    }

    fn of(&mut self, position: &[i64]) -> Result<u64, Unknown> {
        self.value(&[position.to_vec()], 0)
    }
}

/// All short lists, and some that are long or have large entries.
fn positions(game: &Game, dice: &mut Dice) -> Vec<Vec<i64>> {
    let rules = game.list_rules().unwrap();
    let mut all = Vec::new();
    for (to, length) in [(3, 3), (1, 8), (8, 2), (2, 5)] {
        let shape = rules.shape(&Bounds::up_to(to).with_length(length)).unwrap();
        shape.for_each(&mut |position| all.push(shape.lists().unwrap().spelt_out(position)));
    }
    for _ in 0..30 {
        let (length, mut position) =
            (4 + dice.below(9), vec![dice.below(2) as i64; rules.numbers.len()]);
        position
            .extend((0..length).map(|_| (dice.below(9) * dice.below(2) * dice.below(2)) as i64));
        all.extend(rules.has(&position).unwrap_or(false).then(|| rules.sorted(position)));
    }
    all
}

impl Pair {
    fn family(&self, range: Option<&str>) -> Result<Family> {
        let family = Family::from_rules("random.game", &self.rules, range)?;
        Ok(family.with_convention(Convention::misere_if(self.is_misere)))
    }

    /// The claim, or one that fits a table that is too small to be trusted.
    fn claim(&self, settings: &Settings) -> Result<Claim> {
        let guessed = || {
            let member = self.family(None)?.first()?;
            let table = tabulate::table(&member.game, &Bounds::up_to(4).with_length(3), settings)?;
            let evidence = Evidence::of_table(&member, &table, settings);
            let mut formulas = Formulas::new(&evidence);
            for target in
                [Target::Nimbers, Target::Outcomes].into_iter().skip(self.is_misere.into())
            {
                formulas.guess(target, Guesser::linear(settings));
            }
            Ok(formulas
                .claims()
                .first()
                .map_or("P == (sum(heaps) % 2 == 0)".into(), ToString::to_string))
        };
        let text: Result<String> = self.claim.clone().map_or_else(guessed, Ok);
        self.filter.iter().try_fold(Claim::parse(&text?)?, |claim, it| claim.only_where(it))
    }

    fn is_open(&self) -> bool {
        self.rules.contains("1..m")
    }

    /// The prover gets next to no table, so that it must find the counterexamples itself.
    fn verdict(
        &self,
        claim: &Claim,
        (effort, certifies): (Effort, bool),
        settings: &Settings,
    ) -> Result<Option<Verdict>> {
        let (family, bounds) =
            (self.family(self.is_open().then_some("m=1.."))?, Bounds::up_to(0).with_length(0));
        let job = Job::new(&family, claim, &bounds, certifies, settings)?;
        match self.is_open() {
            true => Ok(in_general(&job, (effort, certifies), settings)?
                .ok()
                .and_then(|mut it| it.pop())),
            false => of_member(&job, &family.first()?, effort, settings).map(Some),
        }
    }

    fn stated(&self, claim: &Claim, parameter: &str, settings: &Settings) -> (Game, Statement) {
        let range = self.is_open().then(|| format!("m={parameter}"));
        let member = self.family(range.as_deref()).unwrap().first().unwrap();
        let shape = member.game.rules.shape(&Bounds::up_to(0)).unwrap();
        let statement = Statement::new(claim, &member, &shape, self.is_misere, settings).unwrap();
        (member.game, statement)
    }
}

/// The values and the moves that the law of `claim` gives must be the true ones.
fn check_law(
    game: &Game,
    claim: &Claim,
    naive: &mut Naive,
    positions: &[Vec<i64>],
    settings: &Settings,
) {
    let Some(law) = laws::lists::proved(game, claim, settings).unwrap() else { return };
    let told = |value: u64| if law.has_nimbers() { value } else { value.min(1) };
    for (index, position) in positions.iter().enumerate() {
        let Ok(value) = naive.of(position) else { continue };
        assert_eq!(law.value(position).unwrap(), told(value), "at {position:?}");
        if index % 97 == 20 {
            let (mut wanted, mut found) = (naive.options(position).unwrap(), BTreeSet::new());
            wanted.retain(|option| naive.value(option, 0) == Ok(0));
            let listed = law.options(position, 0, settings, &mut |sum| {
                found.insert(parts_of(sum).map(<[i64]>::to_vec).collect());
                Ok(())
            });
            assert!(
                listed.is_ok() && found == wanted,
                "from {position:?}: {found:?} and {wanted:?}"
            );
        }
    }
}

fn verdicts(seed: u64, with_mona: bool, settings: &Settings) -> Vec<&'static str> {
    let (mut dice, settings) = (Dice(seed), &settings.clone().with_memory(1 << 26));
    let pair = Pair::random(&mut dice);
    let Ok(claim) = pair.claim(settings) else { return vec!["error"] };
    let _label = Label(format!("seed {seed}: {claim} in {pair:#?}"));
    let effort = if seed % 20 == 19 { Effort::Brief } else { Effort::Glance };
    let verdict = match pair.verdict(&claim, (effort, with_mona), settings) {
        Ok(Some(verdict)) if verdict.status != ClaimStatus::Holds => verdict,
        Ok(_) => return vec!["open"],
        Err(_) => return vec!["error"],
    };
    if let Some(found) = verdict.counterexample {
        let (game, statement) = pair.stated(&claim, &found.position[0].1.to_string(), settings);
        let values =
            found.position[pair.is_open().into()..].iter().map(|it| it.1.to_string()).join(",");
        let position = values.split(',').filter_map(|it| it.parse().ok()).collect_vec();
        assert!(game.list_rules().unwrap().has(&position).unwrap());
        let value = match Naive::new(&game).of(&position) {
            Err(Unknown::TooLarge) => return vec!["false beyond plain recursion"],
            value => value.unwrap(),
        };
        assert!(found.loses == (value == 0) && found.nimber.is_none_or(|it| it == value.into()));
        assert!(statement.refuted_by(&[], &position, (value, true)).is_some());
        return vec!["false"];
    }
    for parameter in if pair.is_open() { &["1", "2", "5"][..] } else { &[""] } {
        let (game, statement) = pair.stated(&claim, parameter, settings);
        let (mut naive, positions) = (Naive::new(&game), positions(&game, &mut dice));
        for position in &positions {
            match naive.of(position) {
                Ok(value) => assert_eq!(statement.refuted_by(&[], position, (value, true)), None),
                Err(unknown) => assert_eq!(unknown, Unknown::TooLarge, "at {position:?}"),
            }
        }
        if seed.is_multiple_of(3) {
            check_law(&game, &claim, &mut naive, &positions, settings);
        }
    }
    let Some(certificate) = verdict.certificate else { return vec!["proved"] };
    assert!(mona_finds_valid(&certificate), "{certificate}");
    vec!["proved", "valid for MONA"]
}

#[test]
fn no_verdict_on_lists_contradicts_longer_lists() {
    let tally = tally(seeds(120), |seed, settings| verdicts(seed, false, settings));
    assert!(tally["proved"] >= 25 && tally["false"] >= 20);
}

#[test]
#[ignore = "needs MONA"]
fn mona_agrees_on_random_lists() {
    let tally = tally(seeds(50), |seed, settings| verdicts(seed, true, settings));
    assert!(tally["valid for MONA"] >= 10);
}

#[test]
fn tables_of_lists_agree_with_plain_recursion() {
    let tally = tally(seeds(150), |seed, settings| {
        let mut dice = Dice(seed);
        let (text, convention) = (rules(&mut dice), Convention::misere_if(dice.below(3) == 0));
        let _label = Label(format!("seed {seed}, {convention} play: {text}"));
        let game = Game::from_rules("random.game", &text).unwrap().with_convention(convention);
        let (to, length) =
            if game.rules.splits() { (2, 3) } else { [(2, 4), (9, 2), (4, 3)][dice.below(3)] };
        let bounds = Bounds::up_to(to).with_from([dice.below(5) as u64 / 4]).with_length(length);
        let (shape, mut naive) = (game.rules.shape(&bounds).unwrap(), Naive::new(&game));
        let value = |rank| naive.of(&shape.lists().unwrap().spelt_out(&shape.position(rank)));
        let values: Result<Vec<_>, _> = (0..shape.len()).map(value).collect();
        if values == Err(Unknown::TooLarge) {
            return vec!["too large"];
        }
        let table = tabulate::table(&game, &bounds, settings);
        assert_eq!(table.ok().map(|it| it.values.iter().collect()), values.ok());
        vec!["compared"]
    });
    assert!(tally["compared"] >= 100);
}
