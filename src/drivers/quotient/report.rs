//! The answer about a misère quotient.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::fill::quotient::{Element, Names};
use crate::game::Game;
use crate::proof::{Quotient, QuotientProver, Theorem};
use crate::tabulate::quotient::QuotientLimit;

/// Which heaps a quotient is known to serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum QuotientStatus {
    /// All heaps, by the periodicity theorem.
    Proved,
    /// The heaps up to [`QuotientReport::heap`].
    Partial,
}

/// A commutative monoid by generators and relations. It displays as `<a, b | a^2 = 1, b^3 = b>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Presentation {
    /// `a` to `z`, then `a1` to `z1`, and so on.
    pub generators: Vec<String>,
    /// Equations between words, such as `b^2c = b^3`.
    pub relations: Vec<String>,
}

/// The pretending function Φ on one kind of heap.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pretending {
    /// `None` in a game without kinds.
    pub kind: Option<String>,
    /// The class of each heap from 0 on, as a word. `None` where there is no such heap.
    pub classes: Vec<Option<String>>,
}

/// What [`quotient`](crate::quotient()) found. It serialises to the JSON of the `quotient` command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QuotientReport {
    /// The name of the game.
    pub game: String,
    /// Which heaps the quotient is known to serve.
    pub status: QuotientStatus,
    /// The last heap verified.
    pub heap: u64,
    /// The number of elements.
    pub order: usize,
    /// The number of elements in the P-portion.
    pub p_size: usize,
    /// The least heap from which the pretending function repeats, if that is proved.
    pub preperiod: Option<u64>,
    /// Its least period, if that is proved.
    pub period: Option<u64>,
    /// What kept a partial quotient from the last heap that was asked for, if anything did.
    pub limit: Option<QuotientLimit>,
    /// The monoid.
    pub presentation: Presentation,
    /// The classes of the positions that the player to move loses.
    pub p_portion: Vec<String>,
    /// For each kind of heap. In JSON it is one list, or an object with a list for each kind.
    #[serde(serialize_with = "by_kind")]
    pub pretending: Vec<Pretending>,
    /// The heap, the order and the size of the P-portion, wherever the order changes.
    pub growth: Vec<(u64, usize, usize)>,
    /// The name of the theorem behind a proof.
    pub theorem: Option<String>,
    /// The proof, or why there is none, in whole sentences.
    pub argument: String,
}

fn by_kind<S: Serializer>(kinds: &[Pretending], serializer: S) -> Result<S::Ok, S::Error> {
    match kinds {
        [Pretending { kind: None, classes }] => classes.serialize(serializer),
        _ => serializer.collect_map(kinds.iter().map(|it| (&it.kind, &it.classes))),
    }
}

impl QuotientReport {
    pub(super) fn new(
        game: &Game,
        kinds: Vec<String>,
        quotient: &Quotient,
        limit: Option<QuotientLimit>,
        prover: &QuotientProver,
    ) -> Self {
        let (monoid, heap) = (quotient.monoid(), quotient.last_heap());
        let names = Names::new(monoid);
        let in_p = monoid.in_p.iter().enumerate().filter(|element| *element.1);
        let p_portion: Vec<_> = in_p.map(|(element, _)| names.name(element as Element)).collect();
        let mut kinds: Vec<_> = kinds.into_iter().map(Some).collect();
        kinds.resize(kinds.len().max(1), None);
        let pretending = |(index, kind)| {
            let class = |heap| quotient.class_of(index, heap).map(|it| names.name(it));
            Pretending { kind, classes: (0..=heap).map(class).collect() }
        };
        let pattern = quotient.repeat().map(|repeat| repeat.pattern);
        Self {
            game: game.to_string(),
            status: if pattern.is_some() {
                QuotientStatus::Proved
            } else {
                QuotientStatus::Partial
            },
            heap,
            order: monoid.monoid.order,
            p_size: p_portion.len(),
            preperiod: pattern.map(|pattern| pattern.preperiod),
            period: pattern.map(|pattern| pattern.period),
            limit: limit.filter(|_| pattern.is_none()),
            presentation: Presentation {
                generators: names.generators(),
                relations: names.relations(),
            },
            p_portion,
            pretending: kinds.into_iter().enumerate().map(pretending).collect(),
            growth: quotient.growth().iter().map(|it| (it.heap, it.order, it.p_size)).collect(),
            theorem: pattern.map(|_| Theorem::MiserePeriodicity.to_string()),
            argument: quotient.argument().unwrap_or_else(|| unproved(heap, limit, prover)),
        }
    }

    /// The status for people, with the theorem behind a proof.
    pub fn status_in_words(&self) -> String {
        match &self.theorem {
            Some(theorem) => format!("proved for all heaps ({theorem})"),
            None => format!("partial: heaps up to {}", self.heap),
        }
    }

    /// How many heaps from 0 on show the whole pretending function: up to the end of its first
    /// period, or all that were verified.
    pub fn heaps_to_show(&self) -> u64 {
        self.preperiod.zip(self.period).map_or(self.heap + 1, |(start, period)| start + period)
    }
}

fn unproved(heap: u64, limit: Option<QuotientLimit>, prover: &QuotientProver) -> String {
    let verified = format!("The quotient is verified for all sums of heaps up to {heap}.");
    let ending = match limit {
        None if prover.has_theorem() => {
            return verified + " These heaps prove no period; a larger --to looks further.";
        }
        None => {
            return verified
                + " No theorem on periods covers these rules; a larger --to looks further.";
        }
        Some(QuotientLimit::Budget) => "The --budget ran out",
        Some(QuotientLimit::Memory) => "The --memory ran out",
        Some(QuotientLimit::Size) => "The search grew too large to hold",
    };
    let tried =
        prover.largest_tried().map(|order| format!(", after monoids of order up to {order}"));
    format!(
        "{verified} {ending} at heap {}{}. That does not show that the quotient there is infinite.",
        heap + 1,
        tried.unwrap_or_default()
    )
}

impl fmt::Display for Presentation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "<{} | {}>", self.generators.join(", "), self.relations.join(", "))
    }
}
