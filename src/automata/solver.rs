//! Turning a formula into its automaton, within a budget.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::budget::{Budget, Reservation, Stop};
use super::dfa::Dfa;
use super::diagram::Map;
use super::formula::{Constraint, Form};
use super::layout::Layout;
use super::recoding::Recoder;
use super::relation::{Order, Reading, Relation, sorted};
use super::{DigitTable, Formula, Numeration, Track};
use crate::settings::{PROOF_STEPS, Settings};

/// The steps of the first try at a formula. Each further try has four times as many.
const FIRST_TRY: u64 = 1 << 17;

/// A solver gets one in so many bytes of the memory. The rest is for the table, and for the solver
/// of a law that is already proved.
const MEMORY_SHARE: u64 = 2;

/// A table reads from the high end, and one with more states may take far more from the low end.
const LARGEST_REVERSED: usize = 16;

/// A larger constant gets a track of its own when numbers are read from the high end.
const LARGEST_PLAIN_BOUND: u128 = 64;

/// Decides formulas in one numeration, and remembers the automaton of every part that it has met.
///
/// Carries are plain from the low end of a number, and comparisons and remainders from the high
/// end. Which matters more is hard to foresee, so in a base the two orders take turns with
/// growing allowances, and the one that last succeeded gets most.
pub(crate) struct Solver {
    /// The order that last succeeded comes first.
    compilers: Vec<Compiler>,
    recoder: Recoder,
    budget: Budget,
    steps: u64,
}

/// The same share of the budget in `settings` as `steps` are of the default one.
fn within_budget(steps: u64, settings: &Settings) -> u64 {
    let scaled = u128::from(steps) * u128::from(settings.proof_steps) / u128::from(PROOF_STEPS);
    scaled.try_into().unwrap_or(u64::MAX)
}

impl fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Solver after {} steps", self.spent())
    }
}

impl Solver {
    /// A solver that may take `steps` steps in all, unless `settings` have another budget.
    pub(crate) fn new(numeration: Numeration, steps: u64, settings: &Settings) -> Self {
        assert!(numeration.has_verified_adder(), "the adder of {numeration} does not add");
        Self::unverified(numeration, steps, settings)
    }

    pub(super) fn unverified(numeration: Numeration, steps: u64, settings: &Settings) -> Self {
        let orders: &[_] = match numeration {
            Numeration::Base(_) => &[Order::LowFirst, Order::HighFirst],
            _ => &[Order::HighFirst],
        };
        let compilers = orders.iter().map(|&order| Compiler::new(Reading { numeration, order }));
        let memory = Reservation::within(settings.memory / MEMORY_SHARE);
        let budget = Budget { spent: 0, limit: 0, progress: settings.progress.clone(), memory };
        let (compilers, recoder) = (compilers.collect(), Recoder::default());
        Self { compilers, recoder, budget, steps: within_budget(steps, settings) }
    }

    /// A solver that knows what this one knows, and shares its memory, with steps of its own.
    pub(crate) fn renewed(&self, steps: u64, settings: &Settings) -> Self {
        let (progress, memory) = (settings.progress.clone(), self.budget.memory.another());
        let budget = Budget { spent: 0, limit: 0, progress, memory };
        let (compilers, recoder) = (self.compilers.clone(), self.recoder.clone());
        Self { compilers, recoder, budget, steps: within_budget(steps, settings) }
    }

    /// Starts from the high end of the numbers, as suits formulas that are mostly tables.
    pub(crate) fn prefer_high_digits(&mut self) {
        self.compilers.sort_by_key(|compiler| compiler.reading.order != Order::HighFirst);
    }

    #[cfg(test)]
    pub(super) fn only(mut self, order: Order) -> Self {
        self.compilers.retain(|compiler| compiler.reading.order == order);
        self
    }

    pub(crate) fn spent(&self) -> u64 {
        self.budget.spent
    }

    /// Counts work that was done outside the automata.
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.budget.limit = self.steps;
        self.budget.spend(steps)
    }

    pub(crate) fn relation(&mut self, formula: &Formula) -> Result<Relation, Stop> {
        let (formula, layout) = self.recoder.recoded(formula)?;
        Ok(Relation { layout: layout.clone(), ..self.compile(&formula, &layout)? })
    }

    fn compile(&mut self, formula: &Formula, layout: &Layout) -> Result<Relation, Stop> {
        if formula.is_too_deep() {
            return Err(Stop::TooComplex);
        }
        if formula.largest_table() > LARGEST_REVERSED {
            self.prefer_high_digits();
        }
        // Each change of coordinates makes the automata several times as large.
        let first_try = FIRST_TRY << (3 * layout.changes_made());
        let mut allowance = if self.compilers.len() == 1 { self.steps } else { first_try };
        // An order that meets a limit drops out, and another may still keep within it.
        let (mut orders, mut lacks_memory) = (Vec::from_iter(0..self.compilers.len()), false);
        loop {
            for index in orders.clone() {
                let share = allowance >> (2 * index);
                self.budget.limit = self.steps.min(self.budget.spent.saturating_add(share));
                match self.compilers[index].compile(formula, &mut self.budget) {
                    Err(Stop::OutOfSteps) if self.budget.spent < self.steps => {}
                    Err(limit @ (Stop::OutOfMemory | Stop::TooComplex)) if orders.len() > 1 => {
                        orders.retain(|&it| it != index);
                        lacks_memory = limit == Stop::OutOfMemory;
                    }
                    result => {
                        self.compilers.swap(0, index);
                        return result;
                    }
                }
            }
            if allowance >= self.steps {
                return Err(if lacks_memory { Stop::OutOfMemory } else { Stop::OutOfSteps });
            }
            allowance = allowance.saturating_mul(4);
        }
    }

    /// The table that gives 1 where `formula` holds. It may read only the first `tracks` tracks.
    pub(crate) fn table(&mut self, formula: &Formula, tracks: usize) -> Result<DigitTable, Stop> {
        self.budget.limit = self.steps;
        let mut compilers = self.compilers.iter_mut();
        let compiler = compilers.find(|it| it.reading.order == Order::HighFirst);
        let compiler = compiler.expect("every numeration is read from the high end");
        Ok(compiler.compile(formula, &mut self.budget)?.to_table(tracks))
    }

    pub(crate) fn is_satisfiable(&mut self, formula: &Formula) -> Result<bool, Stop> {
        Ok(!self.relation(formula)?.is_empty())
    }

    /// The values of `tracks` in the solution that comes first in their dictionary order. If the
    /// formula has a modulus, it is only the first of those with the same parameters.
    pub(crate) fn least(
        &mut self,
        formula: &Formula,
        tracks: &[Track],
    ) -> Result<Option<Vec<i128>>, Stop> {
        let (formula, layout) = self.recoder.recoded(formula)?;
        if self.compile(&formula, &layout)?.is_empty() {
            return Ok(None);
        }
        let held = layout.holding(tracks);
        let (mut rest, mut values) = (formula.only(&held), BTreeMap::new());
        for track in held {
            let least = self.compile(&rest.only(&[track]), &layout)?.least(track, &[]);
            let least = least.ok_or(Stop::TooLarge)?;
            rest = Formula::is(track, least).and(&rest).exists([track]);
            values.insert(track, least);
        }
        layout.decoded(values, tracks).map(Some).ok_or(Stop::TooLarge)
    }
}

/// The automata of one digit order. Each of them rejects digit strings that are not greedy.
#[derive(Clone)]
struct Compiler {
    reading: Reading,
    /// By identity. The formula is kept so that no other can take its address.
    known: Map<usize, (Formula, Relation)>,
    constraints: Map<Constraint, Relation>,
    /// By the table's address and the output.
    tables: Map<(usize, u64), (Arc<DigitTable>, Relation)>,
    /// For each number of tracks, the words in which all are greedy.
    greedy: Vec<Relation>,
}

impl Compiler {
    fn new(reading: Reading) -> Self {
        let (known, constraints, tables) = Default::default();
        let greedy = vec![Relation::new(reading, 0, Dfa::constant(true))];
        Self { reading, known, constraints, tables, greedy }
    }

    fn compile(&mut self, formula: &Formula, budget: &mut Budget) -> Result<Relation, Stop> {
        if let Some((_, relation)) = self.known.get(&formula.identity()) {
            return Ok(relation.clone());
        }
        // Even the least automaton takes some allocations.
        budget.spend(16)?;
        let relation = match formula.form() {
            Form::Not(inner) => {
                let inner = self.compile(inner, budget)?;
                budget.spend(inner.dfa.size() / 8)?;
                self.only_greedy(inner.complement(budget)?, budget)
            }
            Form::All(parts) => self.intersection(parts, budget),
            Form::Any(parts) => self.union(parts, budget),
            Form::Exists(hidden, body) => self.exists(hidden, body, budget),
            Form::Call(predicate, arguments) => {
                let argument = |formal| predicate.argument(arguments, formal);
                self.compile(&predicate.body, budget)?.renamed(argument, budget)
            }
            _ => self.atom(formula, budget),
        }?;
        self.known.insert(formula.identity(), (formula.clone(), relation.clone()));
        Ok(relation)
    }

    fn atom(&mut self, formula: &Formula, budget: &mut Budget) -> Result<Relation, Stop> {
        match formula.form() {
            Form::Linear(constraint) => {
                self.linear(constraint, budget)?.applied(formula.free(), budget)
            }
            Form::Bitwise(operator, tracks) => {
                assert_eq!(self.reading.numeration, Numeration::BINARY);
                self.reading.bitwise(*operator, budget)?.applied(tracks, budget)
            }
            Form::Table(table, tracks, output) => {
                assert_eq!(self.reading.numeration, table.numeration);
                let key = (Arc::as_ptr(table) as usize, *output);
                if !self.tables.contains_key(&key) {
                    let loose = self.reading.table(table, *output, budget)?;
                    let relation = self.only_greedy(loose, budget)?;
                    self.tables.insert(key, (table.clone(), relation));
                }
                self.tables[&key].1.applied(tracks, budget)
            }
            Form::Constant(truth) => Ok(self.constant(*truth)),
            _ => Err(Stop::Inexpressible("a power or a division by a parameter here")),
        }
    }

    fn constant(&self, truth: bool) -> Relation {
        Relation::new(self.reading, 0, Dfa::constant(truth))
    }

    fn linear(&mut self, constraint: &Constraint, budget: &mut Budget) -> Result<Relation, Stop> {
        if let Some(relation) = self.constraints.get(constraint) {
            return Ok(relation.clone());
        }
        let Constraint { ref coefficients, bound, is_equality } = *constraint;
        if bound.unsigned_abs() >> 120 != 0 {
            return Err(Stop::TooLarge);
        }
        let relation = if self.reading.order == Order::LowFirst
            || bound.unsigned_abs() <= LARGEST_PLAIN_BOUND
        {
            let loose = self.reading.linear(coefficients, bound, is_equality, budget)?;
            self.only_greedy(loose, budget)?
        } else if is_equality && *coefficients == [1] {
            self.reading.number(bound.unsigned_abs(), budget)?
        } else {
            let own = coefficients.len() as Track;
            let terms = (0..).zip(coefficients.iter().copied()).chain([(own, -bound.signum())]);
            let apart = Formula::is(own, bound.abs()).and(&Formula::linear(terms, 0, is_equality));
            self.compile(&apart.exists([own]), budget)?
        };
        self.constraints.insert(constraint.clone(), relation.clone());
        Ok(relation)
    }

    fn only_greedy(&mut self, relation: Relation, budget: &mut Budget) -> Result<Relation, Stop> {
        if let Numeration::Base(_) = self.reading.numeration {
            return Ok(relation);
        }
        while self.greedy.len() <= relation.tracks.len() {
            let last = self.greedy.len() - 1;
            let one =
                self.reading.table(&DigitTable::greedy(self.reading.numeration), 1, budget)?;
            let one = one.applied(&[last as Track], budget)?;
            self.greedy.push(self.greedy[last].product(&one, false, budget)?);
        }
        let greedy = self.greedy[relation.tracks.len()].applied(&relation.tracks, budget)?;
        relation.product(&greedy, false, budget)
    }

    fn intersection(&mut self, parts: &[Formula], budget: &mut Budget) -> Result<Relation, Stop> {
        let mut whole = self.compile(&parts[0], budget)?;
        for part in &parts[1..] {
            if whole.is_empty() {
                break;
            }
            whole = whole.product(&self.compile(part, budget)?, false, budget)?;
        }
        Ok(whole)
    }

    fn union(&mut self, parts: &[Formula], budget: &mut Budget) -> Result<Relation, Stop> {
        if let [only] = parts {
            return self.compile(only, budget);
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (self.union(left, budget)?, self.union(right, budget)?);
        let whole = left.product(&right, true, budget)?;
        if left.tracks == right.tracks { Ok(whole) } else { self.only_greedy(whole, budget) }
    }

    /// Hides each track as soon as the conjuncts that read it have been multiplied, starting with
    /// the track whose conjuncts read the fewest others.
    fn exists(
        &mut self,
        hidden: &[Track],
        body: &Formula,
        budget: &mut Budget,
    ) -> Result<Relation, Stop> {
        let (mut pending, mut factors) = (vec![body], Vec::new());
        while let Some(part) = pending.pop() {
            budget.spend(1)?;
            match part.form() {
                Form::All(parts) if !self.known.contains_key(&part.identity()) => {
                    pending.extend(parts.iter().rev());
                }
                _ => factors.push(self.compile(part, budget)?),
            }
            if factors.last().is_some_and(Relation::is_empty) {
                return Ok(self.constant(false));
            }
        }
        loop {
            let readers =
                |track: Track| factors.iter().filter(move |it| it.tracks.contains(&track));
            let cluster = |&track: &Track| {
                let tracks = sorted(readers(track).flat_map(|it| &it.tracks).copied());
                let size: usize = readers(track).map(|it| it.dfa.size()).sum();
                (size > 0).then_some((tracks.len(), size, track, tracks))
            };
            let Some((_, _, track, tracks)) = hidden.iter().filter_map(cluster).min() else {
                return self.multiplied(factors, budget);
            };
            // Conjuncts that read no further track can only narrow the product.
            let (within, others) = factors
                .into_iter()
                .partition(|it| it.tracks.iter().all(|own| tracks.contains(own)));
            factors = others;
            factors.insert(0, self.multiplied(within, budget)?.without(track, budget)?);
        }
    }

    fn multiplied(&self, factors: Vec<Relation>, budget: &mut Budget) -> Result<Relation, Stop> {
        let mut factors = factors.into_iter();
        let first = factors.next().expect("a conjunction has a part");
        factors.try_fold(first, |whole, factor| whole.product(&factor, false, budget))
    }
}
