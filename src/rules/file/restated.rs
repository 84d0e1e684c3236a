//! Games that are made from a rule file for the sake of a proof: all members of a family as one game,
//! the positions of a region alone, and the game beside a Nim heap.

use itertools::chain;

use super::{RuleFile, RuleText};
use crate::error::Result;
use crate::expr::{Binding, Expr};

/// The names of a family, some of which have no value and stand for all in their scope.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parameters {
    /// The names that have a value.
    pub(crate) bound: Vec<(String, Binding)>,
    /// The others.
    pub(crate) open: Vec<String>,
    /// Conditions on the open names. Each is evaluated only where those before it hold.
    pub(crate) scope: Vec<Expr>,
    /// The values of the open names in some small members, from which a law may be guessed.
    pub(crate) samples: Vec<Vec<i64>>,
}

impl Parameters {
    pub(crate) fn all_bound(bindings: &[(String, Binding)]) -> Self {
        Self { bound: bindings.to_vec(), ..Self::default() }
    }

    /// The value of every name, where the open ones have these `values`.
    pub(crate) fn bindings(&self, values: &[i64]) -> Vec<(String, Binding)> {
        let given = self.open.iter().cloned().zip(values.iter().copied().map(Binding::Number));
        chain(self.bound.iter().cloned(), given).collect()
    }
}

/// How a game differs from the file that it is made from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Restatement {
    /// The open ones are the first coordinates, which no move changes.
    pub(crate) parameters: Parameters,
    /// Conditions on the coordinates and the kind, which come last in the domain of each kind. The
    /// values are those of the whole game only if no move leads from where they hold to elsewhere.
    pub(crate) region: Vec<Expr>,
    /// The last coordinate is a Nim heap beside the game, of at most this size. Only who wins under
    /// normal play is right then, and no move may leave a sum.
    pub(crate) heap: Option<i64>,
}

impl Restatement {
    /// Whether the game is simply that of the file.
    pub(crate) fn is_plain(&self) -> bool {
        self.parameters.open.is_empty() && self.region.is_empty() && self.heap.is_none()
    }
}

impl RuleFile {
    /// The game of the same file, with this `change` to its restatement.
    pub(crate) fn restated(&self, change: impl FnOnce(&mut Restatement)) -> Result<Self> {
        let mut restatement = self.restatement.clone();
        change(&mut restatement);
        RuleText { memory: self.memory, ..RuleText::parse(self.source.clone())? }
            .restate(restatement)
    }

    /// The game in which the open parameters have these `values`.
    pub(crate) fn member(&self, values: &[i64]) -> Result<Self> {
        self.restated(|Restatement { parameters, region, .. }| {
            *parameters = Parameters::all_bound(&parameters.bindings(values));
            region.iter_mut().for_each(|it| *it = it.substitute(&parameters.bound));
        })
    }
}
