//! Games that are made from a rule file for the sake of a proof: all members of a family as one game,
//! the positions of a region alone, and the game beside a Nim heap.

use itertools::{Itertools, chain};

use super::options::{KindRules, Loop, Move, Part, Place};
use super::{MOST_COORDINATES, RuleFile, RuleText};
use crate::error::{Error, Result};
use crate::expr::{Binary, Binding, Comparison, Expr, Scope, Source, Span};
use crate::rules::written::unused_name;

/// The variable of the Nim heap beside a game, and that of a smaller heap. No text can spell them.
pub(super) const HEAP: [&str; 2] = ["heap#", "smaller#"];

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

    /// The names of all coordinates, besides the kind, given the file's `own`.
    pub(super) fn columns<'a>(
        &'a self,
        own: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<Vec<String>> {
        let Restatement { parameters, heap, .. } = self;
        let mut columns: Vec<_> = chain(&parameters.open, own.clone()).cloned().collect();
        columns.extend(heap.map(|_| unused_name("heap", &columns)));
        if let Some(name) = parameters.open.iter().find(|name| own.clone().contains(name)) {
            return Err(Error::limit(format_args!("`{name}` is a coordinate too")));
        }
        if columns.len() > MOST_COORDINATES {
            return Err(Error::limit(format_args!(
                "the coordinates and the parameters are more than {MOST_COORDINATES} together"
            )));
        }
        Ok(columns)
    }

    /// Adds to the rules of the `kinds` all that no line of the file says.
    pub(super) fn complete(&self, kinds: &mut [KindRules], columns: &[String]) -> Result<()> {
        let codes: Vec<_> = kinds.iter().map(|kind| kind.name.clone()).zip(0..).collect();
        for (code, rules) in kinds.iter_mut().enumerate() {
            let constants = [&codes[..], &[("kind".to_owned(), code as i64)]].concat();
            let scope = Scope { constants, ..Scope::of(columns) };
            let programs = |conditions: &[Expr]| {
                conditions
                    .iter()
                    .map(|it| scope.compile(it, &Source::default()))
                    .collect::<Result<Vec<_>>>()
            };
            rules.domain.splice(..0, programs(&self.parameters.scope)?);
            if let (Some(largest), [others @ .., heap]) = (self.heap, columns) {
                let fits =
                    Expr::compare(Expr::name(heap), Comparison::AtMost, Expr::number(largest));
                rules.domain.extend(programs(&[fits])?);
                rules.moves.push(heap_move(code, others)?);
            }
            rules.domain.extend(programs(&self.region)?);
        }
        Ok(())
    }
}

/// The move in the Nim heap that follows the `others` coordinates of a position of this `kind`.
fn heap_move(kind: usize, others: &[String]) -> Result<Move> {
    let scope = Scope::of(chain(others.iter().map(String::as_str), HEAP));
    let program = |expr: &Expr| scope.compile(expr, &Source::default());
    let [heap, smaller] = HEAP.map(Expr::name);
    let last = Expr::binary(Binary::Subtract, heap, Expr::number(1));
    let ranges = vec![(program(&Expr::number(0))?, Some(program(&last)?))];
    let coordinates =
        chain(others.iter().map(|name| Expr::name(name)), [smaller]).map(|expr| program(&expr));
    Ok(Move {
        loops: vec![Loop { ranges, conditions: Vec::new(), span: Span::default() }],
        parts: vec![Part::Position(Place {
            kind,
            coordinates: coordinates.collect::<Result<_>>()?,
        })],
        ..Move::default()
    })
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
