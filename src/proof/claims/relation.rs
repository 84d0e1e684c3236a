//! Proves a relation between the nimbers of nearby positions, without a law for any of them.
//!
//! Suppose that the claim fails at a position, and at none that comes before it in the order by which play
//! ends. Take the nimbers of finitely many positions around it as unknowns. If the mex rule at those
//! positions, and the claim at the earlier ones, contradict the failure, then there is none.

use std::cell::RefCell;

use itertools::Itertools;

use super::sentence::Nimbers;
use super::settle::ProvedClaim;
use crate::automata::{Formula, Numeration, Solver, certificate};
use crate::claim::Statement;
use crate::error::Result;
use crate::proof::sentence::{Arithmetic, Decided, Term, Unproved};
use crate::proof::{Local, Spot, Theorem};
use crate::settings::Settings;

/// The most positions whose nimbers are unknowns, and the most moves from those that the claim reads.
const MOST_UNKNOWNS: usize = 160;
const DEEPEST: usize = 6;

type Sentences = Vec<(String, Formula)>;

/// The nimber of one position, as far as the claim can tell.
#[derive(Clone)]
struct Unknown {
    game: usize,
    spot: Spot,
    exists: Formula,
    /// For each small value, the proposition that no option has it.
    lacks: Vec<Formula>,
    nimber: Term,
}

struct Unknowns<'a> {
    /// The claim's own, and then the others.
    games: &'a [Local<'a>],
    /// For each game, how many values from 0 on get a proposition, and whether only one more is possible.
    values: Vec<(usize, bool)>,
    /// How many tracks hold the parameters and the position at which the claim is to fail.
    tracks: usize,
    all: RefCell<Vec<Unknown>>,
}

impl Unknowns<'_> {
    /// The nimber of `spot` and where it exists, with an unknown for each case of its coordinates.
    fn read(
        &self,
        arithmetic: &mut Arithmetic,
        game: usize,
        spot: &Spot,
    ) -> Decided<(Term, Formula)> {
        let cases = spot.coordinates.iter().map(Term::in_cases).multi_cartesian_product();
        let (mut nimber, mut exists) = (None, Vec::new());
        for cases in cases {
            let (guards, coordinates): (Vec<_>, _) = cases.into_iter().unzip();
            let (guard, own) =
                (Formula::all(guards), self.of(arithmetic, game, Spot { coordinates, ..*spot })?);
            nimber = Some(
                nimber.map_or(own.nimber.clone(), |it| Term::choice(&guard, &own.nimber, &it)),
            );
            exists.push(guard.and(&own.exists));
        }
        Ok((nimber.expect("a term has a case"), Formula::any(exists)))
    }

    fn of(&self, arithmetic: &mut Arithmetic, game: usize, spot: Spot) -> Decided<Unknown> {
        let total = spot.coordinates.iter().map(|it| arithmetic.total(it, self.tracks));
        let total = total.collect::<Option<_>>().map(|coordinates| Spot { coordinates, ..spot });
        let (is_total, spot) = (total.is_some(), total.unwrap_or(spot));
        let mut all = self.all.borrow_mut();
        let is_same = |known: &&Unknown| {
            let mut pairs = known.spot.coordinates.iter().zip(&spot.coordinates);
            (known.game, known.spot.kind) == (game, spot.kind) && pairs.all(|(a, b)| a.is_same(b))
        };
        if let Some(known) = all.iter().find(is_same).filter(|_| is_total) {
            return Ok(known.clone());
        }
        if all.len() == MOST_UNKNOWNS {
            return Err(Unproved::TooComplex);
        }
        arithmetic.spend(64)?;
        let (count, is_bounded) = self.values[game];
        let lacks: Vec<_> = (0..count).map(|_| Formula::proposition(arithmetic.fresh())).collect();
        let nimber =
            arithmetic.first_true(&lacks)?.within(None, is_bounded.then_some(count as i128));
        let exists = self.games[game].exists(arithmetic, &spot)?;
        let unknown = Unknown { game, spot, exists, lacks, nimber };
        // Other coordinates may have no meaning where they are not reached, so nothing is said of them.
        all.extend(is_total.then(|| unknown.clone()));
        Ok(unknown)
    }

    /// The mex rule at the position of `unknown`.
    fn mex_rule(&self, arithmetic: &mut Arithmetic, unknown: &Unknown) -> Decided<Formula> {
        let mut options = Vec::new();
        for (is_legal, option) in self.games[unknown.game].moves(arithmetic, &unknown.spot)? {
            let option =
                option.map(|spot| self.read(arithmetic, unknown.game, &spot)).transpose()?;
            options.push((is_legal, option.map_or(Term::constant(0), |it| it.0)));
        }
        let mut rule = Vec::new();
        for (value, lacks) in (0..).zip(&unknown.lacks) {
            let has = |(is_legal, nimber): &(Formula, Term)| {
                Ok(is_legal.and(&arithmetic.equal(nimber, &Term::constant(value))?))
            };
            rule.push(lacks.differs_from(&Formula::any(
                options.iter().map(has).collect::<Decided<Vec<_>>>()?,
            )));
        }
        Ok(Formula::all(rule).or(&!&unknown.exists))
    }
}

impl Nimbers for Unknowns<'_> {
    fn at(
        &self,
        arithmetic: &mut Arithmetic,
        game: usize,
        position: &[Term],
    ) -> Decided<(Term, Formula)> {
        let (code, coordinates) = position.split_at(self.games[game].has_kinds().into());
        let kind =
            code.first().map_or(Some(0), Term::as_constant).and_then(|it| usize::try_from(it).ok());
        let kind =
            kind.filter(|&kind| kind < self.games[game].kinds()).ok_or(Unproved::NotWhole)?;
        let (nimber, exists) =
            self.read(arithmetic, game, &Spot { kind, coordinates: coordinates.to_vec() })?;
        Ok((nimber, !exists))
    }
}

/// The proof for the positions of one kind.
struct Related {
    sentences: Sentences,
    unknowns: usize,
    speaks: bool,
    skipped: Option<Vec<i128>>,
}

impl Statement {
    /// A proof of the claim for all positions whose coordinates are at least `from`, and its certificate
    /// if the caller `certifies`. The `games` are its own and then the others.
    pub(crate) fn relate(
        &self,
        games: &[Local<'_>],
        from: &[i64],
        (steps, certifies): (u64, bool),
        settings: &Settings,
    ) -> Result<Decided<(ProvedClaim, Option<String>)>> {
        let solver = &mut Solver::new(Numeration::BINARY, steps, settings);
        let kinds = (0..games[0].kinds()).map(|kind| self.relate_kind(games, kind, from, solver));
        let kinds = kinds.collect::<Decided<Vec<_>>>();
        settings.check_cancelled()?;
        Ok(kinds.and_then(|kinds| {
            if !kinds.iter().any(|kind| kind.speaks) {
                return Err(Unproved::NotWhole);
            }
            let others = self.others.iter().zip(&games[1..]);
            let others = others.map(|((name, _), game)| format!("For {name}: {} ", game.ending()));
            let argument = format!(
                "{} {}Suppose that the claim fails at a position, and at none with a smaller value. Take \
                 the nimbers of {} positions around it as unknowns. The mex rule at these positions, and \
                 the claim at those with a smaller value, contradict the failure. Finite automata that \
                 read digits in base 2 decide that for all positions{}. So the claim is true, by induction.",
                games[0].ending(),
                others.collect::<String>(),
                kinds.iter().map(|kind| kind.unknowns).max().unwrap_or(0),
                if self.open() > 0 { " and parameters" } else { "" },
            );
            let certificate = certifies.then(|| self.relation_certificate(games, &kinds, &argument, from));
            let skipped = kinds.iter().find_map(|kind| kind.skipped.as_deref());
            Ok((ProvedClaim::new(self, (Theorem::Induction, argument), skipped), certificate.flatten()))
        }))
    }

    fn relate_kind(
        &self,
        games: &[Local<'_>],
        kind: usize,
        from: &[i64],
        solver: &mut Solver,
    ) -> Decided<Related> {
        let (arithmetic, position) =
            (&mut self.arithmetic(Numeration::BINARY), self.position(kind));
        let values = (0..games.len()).map(|game| self.values_to_tell(&games[game], game));
        let (values, tracks) = (values.collect::<Decided<_>>()?, self.tracks().len());
        let unknowns = Unknowns { games, values, tracks, all: RefCell::default() };
        let sentence = self.at(arithmetic, &unknowns, &position)?.sentence(arithmetic, from)?;
        let here = unknowns.all.borrow()[0].clone();
        let given = here.exists.and(&self.is_in_scope(arithmetic)?);
        let mut facts = vec![("The claim fails at position 0.".to_owned(), sentence.fails)];
        // The unknowns before these have their mex rule, and the claim as a hypothesis.
        let (mut ruled, mut assumed) = (0, 1);
        for _ in 0..DEEPEST {
            let unruled = unknowns.all.borrow()[ruled..].to_vec();
            for unknown in unruled {
                facts.push((
                    format!("The mex rule at position {ruled}."),
                    unknowns.mex_rule(arithmetic, &unknown)?,
                ));
                ruled += 1;
            }
            let reached = unknowns.all.borrow()[assumed..].to_vec();
            for Unknown { game, spot, .. } in reached {
                if game == 0 || self.is_like(&games[game], &spot) {
                    let is_earlier = games[0].precedes(arithmetic, &spot, &here.spot)?;
                    if solver.is_satisfiable(&given.and(&is_earlier))? {
                        let code = self.has_kinds.then(|| Term::constant(spot.kind as i128));
                        let there = Vec::from_iter(code.into_iter().chain(spot.coordinates));
                        let fails = self
                            .at(arithmetic, &unknowns, &there)?
                            .sentence(arithmetic, from)?
                            .fails;
                        let meaning =
                            format!("The claim holds at position {assumed}, if that is earlier.");
                        facts.push((meaning, !is_earlier.and(&fails)));
                    }
                }
                assumed += 1;
            }
            if let Some(sentences) = solver.refutation(&given, &facts)? {
                let skipped = solver.least(&sentence.skips, &self.tracks())?;
                let (speaks, unknowns) = (solver.is_satisfiable(&sentence.speaks)?, assumed);
                return Ok(Related {
                    sentences,
                    unknowns,
                    speaks,
                    skipped: skipped.map(|it| self.point(kind, it)),
                });
            }
        }
        Err(Unproved::TooComplex)
    }

    /// Whether `spot`, a position of the `other` game, can be read as one of the claim's own.
    fn is_like(&self, other: &Local<'_>, spot: &Spot) -> bool {
        !self.has_kinds && !other.has_kinds() && spot.coordinates.len() == self.width()
    }

    /// See [`Unknowns::values`]. No nimber exceeds the number of options.
    fn values_to_tell(&self, game: &Local<'_>, index: usize) -> Decided<(usize, bool)> {
        let options = game.most_options()?;
        let told = self.level(index).map(|level| level as usize + 1).filter(|&it| it < options);
        Ok(told.map_or((options, true), |told| (told, false)))
    }

    fn relation_certificate(
        &self,
        games: &[Local<'_>],
        kinds: &[Related],
        argument: &str,
        from: &[i64],
    ) -> Option<String> {
        let (mut heading, mut sentences) = (self.heading(from), Vec::new());
        let names = ["G"].into_iter().chain(self.others.iter().map(|other| other.0.as_str()));
        for (name, game) in names.zip(games) {
            let (rules, grounds) = game.grounds()?;
            heading += &format!("{name}(...) is the nimber in the game\n{rules}");
            sentences.extend(grounds.into_iter().map(|it| (format!("For {name}: {}", it.0), it.1)));
        }
        sentences.extend(kinds.iter().flat_map(|kind| kind.sentences.iter().cloned()));
        certificate(Numeration::BINARY, &(heading + argument), &sentences)
    }
}
