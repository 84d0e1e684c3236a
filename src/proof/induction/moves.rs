//! The moves of a rule file as formulas, which follow the walk that lists its options.

use std::ops::Range;

use crate::automata::{Formula, Numeration, Predicate, Solver, Track};
use crate::expr::{Comparison, Program, Scope};
use crate::nimber::Convention;
use crate::proof::sentence::{Arithmetic, Decided, Term, Unproved};
use crate::rules::file::Restatement;
use crate::rules::file::options::{self, KindRules, Loop, Part};

/// The most terms that one loop of a `sum(…)` of positions may have.
const LONGEST_SUM: i128 = 8;

/// The most moves that lists and sums are unrolled into.
const MOST_MOVES: usize = 1 << 11;

/// A game, as far as induction needs to know it.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub(super) text: String,
    /// The coordinates, which follow the kind if there is one.
    pub(super) columns: Vec<String>,
    pub(super) kinds: Vec<KindRules>,
    pub(super) has_kinds: bool,
    pub(super) has_sums: bool,
    pub(super) constants: Vec<(String, i64)>,
    pub(super) convention: Convention,
    pub(super) restatement: Restatement,
}

impl Rules {
    /// How many of the coordinates, from the first on, are open parameters.
    pub(super) fn parameters(&self) -> usize {
        self.restatement.parameters.open.len()
    }

    /// The coordinates that are neither parameters nor a heap beside the game.
    pub(super) fn own_columns(&self) -> Range<usize> {
        self.parameters()..self.columns.len() - usize::from(self.restatement.heap.is_some())
    }

    /// The names of a formula about a position. Its variables are the coordinates and then the kind.
    pub(super) fn scope(&self) -> Scope {
        let kind = self.has_kinds.then(|| "kind".to_owned());
        let mut scope = Scope::of(self.columns.iter().cloned().chain(kind));
        let kinds = self.kinds.iter().map(|kind| kind.name.clone()).zip(0..);
        scope.constants = self.constants.iter().cloned().chain(kinds).collect();
        scope
    }

    /// Such as "kind=row, n=5".
    pub(super) fn in_words(&self, kind: usize, coordinates: &[i128]) -> String {
        let kind = self.has_kinds.then(|| format!("kind={}", self.kinds[kind].name));
        let each = self.columns.iter().zip(coordinates).map(|(name, at)| format!("{name}={at}"));
        kind.into_iter().chain(each).collect::<Vec<_>>().join(", ")
    }
}

/// A position that a move leaves.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) kind: usize,
    pub(super) tracks: Vec<Track>,
    /// How many equal parts it stands for. The number is odd, so the others cancel in pairs.
    pub(super) copies: u64,
}

/// The moves that leave parts of these kinds in one way.
#[derive(Clone, Debug)]
pub(super) struct Move {
    /// True of a position and the tracks of the parts exactly where this is a legal move.
    pub(super) guard: Formula,
    pub(super) parts: Vec<Place>,
}

impl Move {
    /// How many parts an option has, with those that cancel.
    pub(super) fn len(&self) -> u64 {
        self.parts.iter().fold(0, |len, part| len.saturating_add(part.copies))
    }
}

/// In every formula the first tracks are the position that is moved from. The next two are kept
/// for values.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    pub(super) arithmetic: Arithmetic,
    pub(super) position: Vec<Track>,
    /// These four are by kind. The domains lie within the region, if there is one.
    pub(super) domains: Vec<Predicate>,
    pub(super) whole_domains: Vec<Predicate>,
    pub(super) moves: Vec<Vec<Move>>,
    /// The positions at which the domain or some move has no value.
    pub(super) faults: Vec<Formula>,
}

impl Moves {
    pub(super) fn new(rules: &Rules, numeration: Numeration) -> Decided<Self> {
        let width = rules.columns.len();
        let position: Vec<_> = (0..width as Track).collect();
        let variables = position.iter().copied().map(Term::track).collect();
        let start = Branch { conditions: Vec::new(), variables, parts: Vec::new() };
        let arithmetic = Arithmetic::new(numeration, width + 2).with_parameters(rules.parameters());
        let mut walk = Walk { arithmetic, position, domains: Vec::new(), faults: Vec::new() };
        let (mut domains, mut faults) = (Vec::new(), Vec::new());
        for kind in &rules.kinds {
            let (whole, region) =
                kind.domain.split_at(kind.domain.len() - rules.restatement.region.len());
            let name = format!("{}({})", kind.name, rules.columns.join(", "));
            let exists = walk.passes(&start, whole)?;
            let whole =
                Predicate::new("position", &format!("{name} is a position."), width, exists);
            let exists = whole.of(&walk.position);
            let within = exists.and(&walk.passes(&start.with(exists.clone()), region)?);
            domains.push(match region {
                [] => whole.clone(),
                _ => Predicate::new("region", &format!("{name} is in the region."), width, within),
            });
            walk.domains.push(whole);
            faults.push(Formula::any(walk.faults.drain(..)));
        }
        let mut moves = Vec::new();
        for (index, kind) in rules.kinds.iter().enumerate() {
            let (start, mut found) = (start.with(domains[index].of(&walk.position)), Vec::new());
            for rule in &kind.moves {
                let passes = walk.passes(&start, &rule.conditions)?;
                walk.options(start.with(passes), rule, &rule.loops, &mut found)?;
            }
            faults[index] = faults[index].or(&Formula::any(walk.faults.drain(..)));
            moves.push(found);
        }
        let Walk { arithmetic, position, domains: whole_domains, .. } = walk;
        Ok(Self { arithmetic, position, domains, whole_domains, moves, faults })
    }

    /// The sentence that from some position at which `from` holds, a move leaves a part at which `to`
    /// does not. Each has a predicate for each kind.
    pub(super) fn leaves(&self, from: &[Predicate], to: &[Predicate]) -> Formula {
        let each = self.moves.iter().zip(from).flat_map(|(moves, from)| {
            let parts = moves.iter().flat_map(|rule| rule.parts.iter().map(move |it| (rule, it)));
            parts.map(|(rule, part)| {
                let is_outside = !to[part.kind].of(&part.tracks);
                Formula::all([from.of(&self.position), rule.guard.clone(), is_outside])
            })
        });
        Formula::any(each.map(|leaves| leaves.for_some_values()))
    }

    pub(super) fn require_no_fault(&self, rules: &Rules, solver: &mut Solver) -> Decided<()> {
        for (kind, fault) in self.faults.iter().enumerate() {
            if let Some(position) = solver.least(fault, &self.position)? {
                return Err(Unproved::RuleFault(rules.in_words(kind, &position)));
            }
        }
        Ok(())
    }
}

/// One way through the clauses so far.
#[derive(Clone)]
struct Branch {
    conditions: Vec<Formula>,
    /// The coordinates, and then the variable of each loop around.
    variables: Vec<Term>,
    parts: Vec<Place>,
}

impl Branch {
    fn with(&self, condition: Formula) -> Self {
        let mut branch = self.clone();
        branch.conditions.push(condition);
        branch
    }

    fn guard(&self) -> Formula {
        Formula::all(self.conditions.iter().cloned())
    }

    fn is_dead(&self) -> bool {
        self.conditions.iter().any(|condition| condition.truth() == Some(false))
    }
}

struct Walk {
    arithmetic: Arithmetic,
    position: Vec<Track>,
    domains: Vec<Predicate>,
    faults: Vec<Formula>,
}

impl Walk {
    fn note_fault(&mut self, branch: &Branch, fault: Formula) {
        self.faults.push(branch.guard().and(&fault).only(&self.position));
    }

    fn value(&mut self, branch: &Branch, program: &Program) -> Decided<Term> {
        let evaluation = self.arithmetic.evaluate(program, &branch.variables)?;
        self.note_fault(branch, evaluation.fault);
        Ok(evaluation.value)
    }

    /// Where all `conditions` hold. Each is evaluated only where those before it do.
    fn passes(&mut self, branch: &Branch, conditions: &[Program]) -> Decided<Formula> {
        let mut passed = Formula::constant(true);
        for condition in conditions {
            let reached = branch.with(passed.clone());
            if reached.is_dead() {
                break;
            }
            let evaluation = self.arithmetic.test(condition, &branch.variables)?;
            self.note_fault(&reached, evaluation.fault);
            passed = passed.and(&evaluation.value);
        }
        Ok(passed)
    }

    /// Adds a move for each way through `loops`. A listed value is put in the place of the loop's
    /// variable, and a range gets a track.
    fn options(
        &mut self,
        branch: Branch,
        rule: &options::Move,
        loops: &[Loop],
        found: &mut Vec<Move>,
    ) -> Decided<()> {
        self.arithmetic.spend(1 + branch.conditions.len())?;
        if branch.is_dead() {
            return Ok(());
        }
        let Some((outer, inner)) = loops.split_first() else {
            for branch in self.parts(branch, rule)? {
                let parts = branch.parts.iter().flat_map(|part| &part.tracks);
                let kept: Vec<_> = self.position.iter().chain(parts).copied().collect();
                found.push(Move { guard: branch.guard().only(&kept), parts: branch.parts });
            }
            return if found.len() > MOST_MOVES { Err(Unproved::TooComplex) } else { Ok(()) };
        };
        for (first, last) in &outer.ranges {
            let (mut branch, mut variable) = (branch.clone(), self.value(&branch, first)?);
            if let Some(last) = last {
                let (last, track) = (self.value(&branch, last)?, self.arithmetic.fresh());
                let in_range;
                (variable, in_range) = self.arithmetic.loop_variable(track, &variable, &last)?;
                branch.conditions.push(in_range);
            }
            branch.variables.push(variable);
            let passes = self.passes(&branch, &outer.conditions)?;
            self.options(branch.with(passes), rule, inner, found)?;
        }
        Ok(())
    }

    /// The branches in which every part of `rule` exists, each with those parts added.
    fn parts(&mut self, branch: Branch, rule: &options::Move) -> Decided<Vec<Branch>> {
        let mut branches = vec![branch];
        for part in &rule.parts {
            branches = self.each(branches, |walk, branch| match part {
                Part::Position(place) => Ok(vec![walk.place(branch, place)?]),
                Part::Sum(sum) => walk.terms(branch, sum, &sum.conditions, &sum.loops),
            })?;
        }
        Ok(branches)
    }

    fn each(
        &mut self,
        branches: Vec<Branch>,
        mut extend: impl FnMut(&mut Self, Branch) -> Decided<Vec<Branch>>,
    ) -> Decided<Vec<Branch>> {
        let mut extended = Vec::new();
        for branch in branches.into_iter().filter(|branch| !branch.is_dead()) {
            self.arithmetic.spend(1 + branch.conditions.len())?;
            extended.extend(extend(self, branch)?.into_iter().filter(|branch| !branch.is_dead()));
        }
        Ok(extended)
    }

    /// A track holds no negative number, so a part with a negative coordinate has no solution.
    fn place(&mut self, mut branch: Branch, place: &options::Place) -> Decided<Branch> {
        let mut tracks = Vec::new();
        for coordinate in &place.coordinates {
            let term = self.value(&branch, coordinate)?;
            let plain = term.as_track().filter(|&track| !self.arithmetic.is_defined(track));
            let track = plain.unwrap_or_else(|| self.arithmetic.fresh());
            branch.conditions.push(self.arithmetic.equal(&Term::track(track), &term)?);
            tracks.push(track);
        }
        branch.conditions.push(self.domains[place.kind].of(&tracks));
        branch.parts.push(Place { kind: place.kind, tracks, copies: 1 });
        Ok(branch)
    }

    /// Adds the terms of a `sum` that lie behind `conditions` and `loops`, with a branch for each
    /// choice of the terms that are there.
    fn terms(
        &mut self,
        branch: Branch,
        sum: &options::Move,
        conditions: &[Program],
        loops: &[Loop],
    ) -> Decided<Vec<Branch>> {
        let passes = self.passes(&branch, conditions)?;
        let mut branches = vec![branch.with(passes.clone())];
        match loops.split_first() {
            None => branches = self.each(branches, |walk, branch| walk.parts(branch, sum))?,
            Some((outer, inner)) => {
                for range in &outer.ranges {
                    let rest = (sum, &outer.conditions[..], inner);
                    branches = self.each(branches, |walk, branch| walk.run(branch, range, rest))?;
                }
            }
        }
        branches.push(branch.with(!passes));
        Ok(branches)
    }

    /// Adds the terms for each value of one `range` of a sum.
    fn run(
        &mut self,
        branch: Branch,
        (first, last): &(Program, Option<Program>),
        (sum, conditions, loops): (&options::Move, &[Program], &[Loop]),
    ) -> Decided<Vec<Branch>> {
        let first = self.value(&branch, first)?;
        let mut further = Term::constant(0);
        if let Some(last) = last {
            let last = self.value(&branch, last)?;
            further = self.arithmetic.plus(&last, -1, &first)?;
        }
        let mut copies = 1;
        if let (Some(least @ 2..), Some(most)) = further.bounds()
            && least == most
            && sum.repeats(branch.variables.len())
        {
            further = Term::constant(most % 2);
            copies += u64::try_from(most - most % 2).map_err(|_| Unproved::TooLarge)?;
        }
        let Some(most @ ..LONGEST_SUM) = further.bounds().1 else {
            return Err(Unproved::NotDefinable("a sum of any number of positions".to_owned()));
        };
        let (mut going, mut ended) = (vec![branch], Vec::new());
        for offset in 0..=most {
            let goes_on =
                self.arithmetic.compare(&further, Comparison::AtLeast, &Term::constant(offset))?;
            ended.extend(going.iter().map(|branch| branch.with(!&goes_on)));
            going = self.each(going, |walk, branch| {
                let mut branch = branch.with(goes_on.clone());
                branch.variables.push(first.affine(1, offset)?);
                let before = branch.parts.len();
                let mut branches = walk.terms(branch, sum, conditions, loops)?;
                let added = branches.iter_mut().flat_map(|branch| &mut branch.parts[before..]);
                added.filter(|_| offset == 0 && copies > 1).for_each(|part| part.copies = copies);
                Ok(branches)
            })?;
            going.iter_mut().for_each(|branch| drop(branch.variables.pop()));
        }
        ended.extend(going);
        Ok(ended)
    }
}
