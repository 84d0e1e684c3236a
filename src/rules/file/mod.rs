//! Games that users state in a file, one move per line.

mod affine;
mod compile;
mod expand;
pub(crate) mod forms;
mod heaps;
#[cfg(test)]
mod language_tests;
pub(crate) mod linear;
mod list_syntax;
pub(crate) mod lists;
mod misfit;
pub(crate) mod options;
mod restated;
mod set_parameters;
pub(crate) mod slides;
mod stretches;
mod subtraction;
pub(crate) mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod trend;
mod walk;
mod weights;

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::heap::HeapRules;
use super::heap_kinds::HeapKind;
use super::{Visit, Visited};
use crate::error::{Error, Result};
use crate::expr::{
    BATCH, Binding, Column, Definition, Evaluator, LARGEST_SOURCE, NoTables, Source, limit_sieves,
};
use crate::io::text;
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Cuboid, Marks, Shape, load_coordinates};
use compile::Compiler;
use forms::KindForms;
use options::KindRules;
pub(crate) use restated::{Parameters, Restatement};
pub(crate) use syntax::{MOST_COORDINATES, RuleText};
pub(crate) use walk::{EqualParts, Scratch};
pub(crate) use weights::Weights;

/// How far a table reaches by default, by the number of coordinates.
const DEFAULT_SPANS: [u64; MOST_COORDINATES] = [100, 15, 7, 5, 5, 5, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1];

/// The most combinations of coordinates that are tried against a domain. They take 1 GiB.
const MOST_CANDIDATES: u64 = 1 << 32;

/// What a file defines, which claims may use.
#[derive(Debug, Default)]
pub(crate) struct Declared {
    /// The parameters that have a value, and those that are formulas in open ones.
    pub(crate) parameters: Vec<(String, Binding)>,
    pub(crate) formulas: Vec<Definition>,
    pub(crate) definitions: Vec<Definition>,
}

/// A rule file whose parameters have values, or else are coordinates.
#[derive(Debug)]
pub(crate) struct RuleFile {
    source: Source,
    memory: u64,
    pub(crate) restatement: Restatement,
    pub(super) lines: Vec<String>,
    pub(crate) declared: Declared,
    /// The coordinates, which follow the kind if there is one.
    pub(crate) columns: Vec<String>,
    pub(crate) kinds: Vec<KindRules>,
    pub(super) heap: Option<HeapRules>,
    pub(super) heap_kinds: Option<Vec<HeapKind>>,
    /// What the moves of each kind do to a heap. Empty unless there is one coordinate.
    pub(crate) forms: Vec<KindForms>,
}

impl RuleText {
    /// Reads the file, if `notation` names a rule file.
    pub(crate) fn open(notation: &str, settings: &Settings) -> Option<Result<Self>> {
        let path = Path::new(notation);
        path.extension().filter(|extension| extension.eq_ignore_ascii_case("game"))?;
        let text = match std::fs::metadata(path) {
            Ok(file) if file.len() > LARGEST_SOURCE as u64 => Err(Error::input(format_args!(
                "the file has {} bytes, and the limit for rules is 1 MB; use `for` clauses",
                file.len()
            ))),
            _ => text::read(path),
        };
        let text = text.map_err(|error| error.within(notation));
        Some(text.and_then(|text| Ok(Self::parse(Source::new(notation, &text))?.within(settings))))
    }

    pub(crate) fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.text.as_str())
    }

    /// The rules, with `bindings` in the place of the defaults of the parameters that they name.
    pub(crate) fn compile(&self, bindings: &[(String, Binding)]) -> Result<RuleFile> {
        let parameters = Parameters::all_bound(bindings);
        self.restate(Restatement { parameters, ..Restatement::default() })
    }

    pub(crate) fn restate(&self, restatement: Restatement) -> Result<RuleFile> {
        if self.has_lists() {
            return Err(Error::limit(
                "the positions are lists, and not a fixed number of coordinates",
            ));
        }
        let mut rules = Compiler::new(self, &restatement)?.rules()?;
        if rules.columns.len() == 1 && restatement.is_plain() {
            let kinds = forms::analyse(&rules);
            rules.heap = heaps::heap_rules(&kinds).filter(|_| !rules.has_kinds());
            if let Some(set) =
                expand::Expansion::new(self, &rules.declared.parameters, &[]).subtraction_set()
            {
                rules.heap = Some(HeapRules::Sequence(set));
            }
            rules.heap_kinds = Some(heaps::heap_kinds(&kinds));
            rules.forms = kinds;
        }
        Ok(rules)
    }
}

impl RuleFile {
    /// The name of the file.
    pub(crate) fn name(&self) -> &str {
        self.source.name()
    }

    /// The file as it was written, whatever values its parameters were given.
    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    #[inline]
    pub(crate) fn has_kinds(&self) -> bool {
        !self.kinds[0].name.is_empty()
    }

    /// The index of a position's kind, and its coordinates.
    #[inline]
    pub(crate) fn split<'a>(&self, position: &'a [i64]) -> (usize, &'a [i64]) {
        if self.has_kinds() { (position[0] as usize, &position[1..]) } else { (0, position) }
    }

    /// A position as the file would write it.
    pub(crate) fn spell(&self, position: &[i64]) -> String {
        let (kind, coordinates) = self.split(position);
        format!("{}({})", self.kinds[kind].name, coordinates.iter().format(", "))
    }

    fn in_words(&self, position: &[i64]) -> String {
        let (kind, coordinates) = self.split(position);
        let kind = self.has_kinds().then(|| format!("kind={}", self.kinds[kind].name));
        let each = self.columns.iter().zip(coordinates).map(|(name, at)| format!("{name}={at}"));
        kind.into_iter().chain(each).join(", ")
    }

    #[inline]
    pub(crate) fn in_domain(&self, position: &[i64]) -> Result<bool> {
        let (kind, coordinates) = self.split(position);
        for condition in &self.kinds[kind].domain {
            let truth = condition.evaluate(coordinates, &NoTables);
            if truth.map_err(|fault| condition.error(fault, self.in_words(position)))? == Some(0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits the options of `position`, with buffers that may have a memory limit.
    pub(crate) fn options_with(
        &self,
        position: &[i64],
        scratch: &mut Scratch,
        visit: &mut Visit,
    ) -> Visited {
        self.walk_moves(position, self.moves(position), scratch, visit).map(drop)
    }

    /// The range of each column, the kind included.
    pub(crate) fn axes(&self, bounds: &Bounds) -> Result<Vec<Axis>> {
        let kinds = self.has_kinds().then_some(Axis { first: 0, len: self.kinds.len() as u64 });
        let axes = bounds.axes(&self.columns, DEFAULT_SPANS[self.columns.len() - 1])?;
        Ok(kinds.into_iter().chain(axes).collect())
    }

    pub(crate) fn cuboid(&self, axes: Vec<Axis>) -> Result<Cuboid> {
        let kind = self.has_kinds().then(|| "kind".to_owned());
        Cuboid::within_limit(kind.into_iter().chain(self.columns.clone()).collect(), axes)
    }

    /// Refuses `bounds` at once if finding which positions exist would take too much memory.
    pub(crate) fn require_room(&self, bounds: &Bounds, settings: &Settings) -> Result<()> {
        limit_sieves(settings);
        let axes = self.axes(bounds)?;
        if self.kinds.iter().all(|kind| kind.domain.is_empty()) || self.in_order(&axes).is_some() {
            return Ok(());
        }
        let len = self.cuboid(axes)?.len();
        let what = format_args!("trying the domain on {len} positions");
        settings.require_memory(u128::from(len / 4), what)
    }

    /// Which positions of `cuboid` exist, unless the file leaves none out.
    pub(crate) fn existing(&self, cuboid: &Cuboid) -> Result<Option<Marks>> {
        if self.kinds.iter().all(|kind| kind.domain.is_empty()) {
            return Ok(None);
        }
        let len = cuboid.len();
        if len > MOST_CANDIDATES {
            return Err(Error::limit(format_args!(
                "the domain would be tried on {len} positions, and the limit is 2^32; lower --to"
            )));
        }
        let mut words = vec![0; len.div_ceil(64) as usize];
        let batches = words.par_chunks_mut(BATCH / 64).enumerate();
        let start = || (Evaluator::default(), Vec::new());
        let marked = batches.map_init(start, |(evaluator, columns), (index, words)| {
            let first = (index * BATCH) as u64;
            let ranks = first..len.min(first + BATCH as u64);
            if self.mark_stretches(cuboid, ranks.clone(), words).is_some() {
                return Ok(());
            }
            load_coordinates(cuboid, ranks, columns);
            self.mark(evaluator, columns, words)
        });
        marked.find_first(Result::is_err).transpose()?;
        Ok(Some(Marks::new(words)))
    }

    /// Sets a bit of `words` for each position in `columns` that exists.
    fn mark(
        &self,
        evaluator: &mut Evaluator,
        columns: &[Vec<i64>],
        words: &mut [u64],
    ) -> Result<()> {
        let (lanes, skipped) = (columns[0].len(), usize::from(self.has_kinds()));
        let kind = |lane: usize| if self.has_kinds() { columns[0][lane] as usize } else { 0 };
        let variables: Vec<_> = columns[skipped..].iter().map(|it| Column::Lanes(it)).collect();
        let mut exists = [true; BATCH];
        let mut is_sound = kind(0) == kind(lanes - 1);
        for condition in &self.kinds[kind(0)].domain {
            let batch = evaluator.run(condition, &variables, lanes, &NoTables);
            exists.iter_mut().zip(batch.values).for_each(|(exists, &truth)| *exists &= truth != 0);
            is_sound &= batch.fault.is_none();
        }
        for lane in 0..lanes {
            let plainly = || self.in_domain(&Vec::from_iter(columns.iter().map(|it| it[lane])));
            let exists = if is_sound { exists[lane] } else { plainly()? };
            words[lane / 64] |= u64::from(exists) << (lane % 64);
        }
        Ok(())
    }
}
