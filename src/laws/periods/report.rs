//! What a search for a period found.

use crate::error::Result;
use crate::game::{Class, Game};
use crate::nimber::Nimber;
use crate::pattern::{ObservedPeriod, Periodicity, RareValues};
use crate::proof::{
    Finding, InductiveLaw, Law, PeriodProver, ProvedPeriod, Target, has_period_theorem,
};
use crate::rules::file::RuleFile;
use crate::settings::Settings;
use crate::table::Packed;

/// The most exceptions that are worth listing.
const LISTED_EXCEPTIONS: usize = 50;

/// How sure a period is.
#[derive(Clone, Debug)]
pub enum PeriodStatus {
    /// It holds for every heap.
    Proved(ProvedPeriod),
    /// It holds as far as the table was computed.
    Observed(ObservedPeriod),
    /// The table shows none.
    None,
}

impl PeriodStatus {
    /// `proved`, `observed` or `none`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Proved(_) => "proved",
            Self::Observed(_) => "observed",
            Self::None => "none",
        }
    }
}

/// What [`period`](crate::period()) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The period, if any, and how sure it is.
    pub status: PeriodStatus,
    /// The index at which the sequence begins.
    pub first: u64,
    /// What to add to every index in this report, the preperiod too. It is 0 unless the sequence
    /// comes from a file and begins below 0.
    pub origin: i64,
    /// The largest value computed.
    pub max: Nimber,
    /// The largest heap computed.
    pub computed: u64,
    /// The heaps whose values depart from the period continued backwards, each with its
    /// value. `None` if there is no period, there are more than 50, or they are no longer held.
    pub exceptions: Option<Vec<(u64, Nimber)>>,
    /// For a table with two coordinates, which has no one period: its rows or kinds, and then
    /// its columns if it is a rectangle.
    pub sequences: Vec<SequenceReport>,
    /// Why the period of a rule file is only observed, in whole sentences.
    pub no_proof: Option<String>,
    /// Of a whole table without a proved period, if they were asked for.
    pub(crate) rare: Option<RareValues>,
    pub(in crate::laws) law: Option<Law>,
}

/// One row, column or kind of a table with two coordinates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SequenceReport {
    /// The name of the coordinate that is held fixed.
    pub column: String,
    /// The value of that coordinate.
    pub coordinate: i64,
    /// The name that the value stands for, if it is a kind.
    pub label: Option<String>,
    /// The period along the other coordinate.
    pub report: PeriodReport,
}

impl PeriodReport {
    /// The preperiod, period and saltus, whether proved or observed.
    pub fn periodicity(&self) -> Option<Periodicity> {
        match &self.status {
            PeriodStatus::Proved(proved) => Some(proved.periodicity()),
            PeriodStatus::Observed(observed) => Some(observed.periodicity()),
            PeriodStatus::None => None,
        }
    }

    /// The law of all the game's values, if the periods amount to one or were proved from one.
    pub fn law(&self) -> Option<&Law> {
        self.law.as_ref()
    }

    pub(super) fn new(status: PeriodStatus, max: Nimber, computed: u64) -> Self {
        let (first, origin, exceptions, sequences, no_proof, rare, law) = Default::default();
        Self { status, first, origin, max, computed, exceptions, sequences, no_proof, rare, law }
    }

    /// With the exceptions among `values`, if those reach the end of the first period.
    pub(super) fn with_exceptions(mut self, values: &Packed) -> Self {
        let held = self.periodicity().filter(|it| it.preperiod + it.period <= values.len());
        self.exceptions = held.and_then(|it| it.exceptions(values, LISTED_EXCEPTIONS));
        self.exceptions.iter_mut().for_each(|list| list.retain(|&(heap, _)| heap >= self.first));
        self
    }

    /// The report on the sequence of a `prover` that has stopped growing.
    pub(super) fn of_search(prover: PeriodProver, target: Target) -> Result<Self> {
        let computed = prover.values().len() - 1;
        Ok(match prover.finish()? {
            Finding::Proved(proved) => Self::proved(&proved, computed),
            Finding::Open(values) => Self::unproved(&values, target == Target::Nimbers),
        })
    }

    pub(super) fn proved(proved: &ProvedPeriod, computed: u64) -> Self {
        let (status, values) = (PeriodStatus::Proved(proved.clone()), proved.values());
        Self { first: proved.first, ..Self::new(status, Nimber(values.max()), computed) }
            .with_exceptions(values)
    }

    pub(in crate::laws) fn unproved(values: &Packed, with_saltus: bool) -> Self {
        let observed = ObservedPeriod::find(values, with_saltus);
        let status = observed.map_or(PeriodStatus::None, PeriodStatus::Observed);
        Self::new(status, Nimber(values.max()), values.len() - 1).with_exceptions(values)
    }

    /// The report on a table that has no one period, but these `sequences`.
    pub(super) fn of_sequences(sequences: Vec<SequenceReport>, max: Nimber) -> Self {
        let computed = sequences.iter().map(|it| it.report.computed).max().unwrap_or(0);
        Self { sequences, ..Self::new(PeriodStatus::None, max, computed) }
    }

    /// The report on a game whose `kinds`, if it has any, each have one of these `periods`.
    pub(super) fn of_kinds(kinds: &[String], periods: Vec<ProvedPeriod>, computed: u64) -> Self {
        let sequence = |(coordinate, (kind, proved)): (i64, (&String, _))| SequenceReport {
            column: "kind".to_owned(),
            coordinate,
            label: Some(kind.clone()),
            report: Self::proved(proved, computed),
        };
        let sequences: Vec<_> = (0..).zip(kinds.iter().zip(&periods)).map(sequence).collect();
        match sequences.iter().map(|sequence| sequence.report.max).max() {
            None => Self::proved(&periods[0], computed),
            Some(max) => Self::of_sequences(sequences, max),
        }
    }

    /// The reports on each of the sequences, or else this one.
    pub(in crate::laws) fn lines(&self) -> impl Iterator<Item = &Self> {
        let own = self.sequences.is_empty().then_some(self);
        own.into_iter().chain(self.sequences.iter().map(|sequence| &sequence.report))
    }

    /// Whether every sequence has a proved period.
    pub(crate) fn is_proved(&self) -> bool {
        self.lines().all(|line| matches!(line.status, PeriodStatus::Proved(_)))
    }

    /// The periods as the law of `game`, if they are proved and cover all its positions. The game may
    /// have an `inductive` law too.
    pub(in crate::laws) fn as_law(
        &self,
        game: &Game,
        inductive: Option<InductiveLaw>,
    ) -> Option<Law> {
        let proved = |line: &Self| match &line.status {
            PeriodStatus::Proved(proved) => Some(proved.clone()),
            _ => None,
        };
        let kinds = game.rules.kinds().len();
        let is_one_number = game.has_heaps() || matches!(game.class(), Class::Turning(_));
        (is_one_number && self.sequences.len() == kinds).then_some(())?;
        Some(Law::of_periods(
            self.lines().map(proved).collect::<Option<_>>()?,
            kinds > 0,
            inductive,
        ))
    }

    /// Proves each observed period of `target` that follows from `law`.
    pub(in crate::laws) fn prove_by(
        &mut self,
        law: &InductiveLaw,
        target: Target,
        settings: &Settings,
    ) -> Result<()> {
        let prove = |report: &mut Self, start: &[i64], column: usize| {
            if let PeriodStatus::Observed(observed) = &report.status
                && let Some(proved) =
                    law.period_along((start, column), observed.periodicity(), target, settings)?
            {
                (report.status, report.no_proof) = (PeriodStatus::Proved(proved), None);
            }
            Ok(())
        };
        // The sequences that fix the first coordinate come first.
        let Some(leading) = self.sequences.first().map(|it| it.column.clone()) else {
            return prove(self, &[self.first as i64], 0);
        };
        self.sequences.iter_mut().try_for_each(|sequence| {
            let (fixed, first) = (sequence.coordinate, sequence.report.first as i64);
            match sequence.column == leading {
                true => prove(&mut sequence.report, &[fixed, first], 1),
                false => prove(&mut sequence.report, &[first, fixed], 0),
            }
        })
    }

    /// Notes that the observed pattern is wrong at `position`, a heap after its kind if it has one.
    pub(in crate::laws) fn note_failure(&mut self, position: &[i128]) {
        let heap = position[position.len() - 1];
        let report = match self.sequences.get_mut(position[0] as usize) {
            Some(sequence) => &mut sequence.report,
            None => self,
        };
        report.no_proof = Some(format!(
            "Induction on the rules shows that this pattern fails at {heap}, beyond the table."
        ));
    }

    /// Says of each period that is only observed why that is, if `game` is a rule file.
    pub(in crate::laws) fn explained(mut self, game: &Game) -> Self {
        let Some(file) = game.rules.rule_file() else { return self };
        let explain = |report: &mut Self, kind: usize| {
            if let PeriodStatus::Observed(_) = report.status {
                report.no_proof = Some(why_unproved(game, file, kind));
            }
        };
        explain(&mut self, 0);
        for sequence in &mut self.sequences {
            explain(&mut sequence.report, sequence.coordinate as usize);
        }
        self
    }

    /// The report on one `kind` of heap, if the game has kinds.
    pub(crate) fn of_kind(mut self, kind: Option<usize>) -> Self {
        let index = self.sequences.iter().position(|it| Some(it.coordinate as usize) == kind);
        let mut report =
            index.map(|index| self.sequences.swap_remove(index).report).unwrap_or(self);
        report.law = match &report.status {
            PeriodStatus::Proved(proved) => {
                Some(Law::of_periods(vec![proved.clone()], false, None))
            }
            _ => None,
        };
        report
    }

    /// An unproved report, for a sequence whose first value has the index `first`.
    pub(super) fn starting_at(mut self, first: i64) -> Self {
        let (origin, first) = (first.min(0), first.max(0) as u64);
        if let PeriodStatus::Observed(observed) = &mut self.status {
            *observed = observed.starting_at(first);
        }
        self.exceptions.iter_mut().flatten().for_each(|(index, _)| *index += first);
        Self { first, origin, computed: self.computed + first, ..self }
    }
}

fn why_unproved(game: &Game, file: &RuleFile, kind: usize) -> String {
    const TOO_SHORT: &str =
        "A theorem covers these rules, and needs a longer table to prove a period; raise --max.";
    let convention = game.convention;
    if game.rules.heap_rules().is_some_and(|rules| has_period_theorem(rules, convention)) {
        TOO_SHORT.to_owned()
    } else if file.columns.len() > 1 {
        "The theorems on periods are about one heap, and these positions have two coordinates."
            .to_owned()
    } else if convention.is_misere() {
        "Under misère play a period is proved through the quotient; `quotient` says why this one \
         is not."
            .to_owned()
    } else {
        file.misfit(kind).unwrap_or_else(|| TOO_SHORT.to_owned())
    }
}
