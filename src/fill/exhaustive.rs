//! Chooses the kernel for a table that no period shortens, where each position is valued from its
//! moves.

use std::sync::Arc;

use super::{MisereSums, PositionSearch, Wanted, layered, misere_heaps, reach, unordered};
use crate::error::Result;
use crate::expr::Source;
use crate::nimber::{Convention, Lengths};
use crate::rules::Ruleset;
use crate::rules::file::{RuleFile, RuleText};
use crate::settings::Settings;
use crate::table::{Bounds, Packed, Shape, Table};

/// How far a search over sums goes by default, for heaps and for other games. Its cost grows like
/// the number of partitions.
const MISERE_SPANS: (u64, u64) = (30, 16);

/// Searched positions between two progress reports, where each takes little time.
const REPORT_EVERY: u64 = 1 << 10;

/// The nimbers within `bounds`, or under misère play the outcomes.
pub(crate) fn table(
    rules: &dyn Ruleset,
    bounds: &Bounds,
    convention: Convention,
    settings: &Settings,
) -> Result<Table> {
    if let Some(file) = rules.rule_file() {
        file.require_room(bounds, settings)?;
    }
    if convention.is_misere() && rules.splits() {
        let ends = (&bounds.with_default_span(misere_span(rules)), bounds.end().is_some());
        return reach::within_default_steps(rules, 1, ends, settings, |bounds, settings| {
            searched_sums(rules, rules.shape(bounds)?, settings)
        });
    }
    let shape = rules.shape(bounds)?;
    let misere_heap_rules = rules.heap_rules().filter(|_| convention.is_misere());
    let values = if let (Some(rules), Some([axis])) = (misere_heap_rules, shape.axes()) {
        let outcomes = misere_heaps(rules, axis.extended_to_zero().len, settings)?;
        part(&*shape, outcomes, |position| Some(position[0] as u64), settings)?
    } else if let Some(plan) = rules.plan(bounds)? {
        let filled = plan.shape.clone();
        let values = layered::fill(rules, plan, convention.into(), settings)?;
        part(&*shape, values, |position| filled.rank(position), settings)?
    } else if let Some(file) = rules.rule_file()
        && (convention.is_misere() || !file.is_thin(&file.axes(bounds)?))
    {
        unordered::fill(file, bounds, convention.into(), settings)?
    } else if let Some(text) = rules.rule_text().filter(|_| !rules.kinds().is_empty()) {
        // The kernel for rule files reads the splits of each kind at a fixed stride.
        let file = RuleText::parse(Source::new(&rules.canonical(), &text))?.compile(&[])?;
        let (_, lasts) = shape.extent().expect("no heap is negative");
        unordered::fill(&file, &bounds.clone().with_to(lasts), convention.into(), settings)?
    } else if convention.is_misere() {
        return searched_sums(rules, shape, settings);
    } else {
        let mut search = PositionSearch::new(rules, settings);
        each_position(&*shape, REPORT_EVERY, settings, |position| search.nimber(position))?
    };
    Ok(Table::holding(shape, values, convention.is_misere()))
}

/// The remoteness or the suspense within `bounds`, for `rules` that never split, if they have a plan or are
/// stated in a `file`.
pub(crate) fn lengths(
    (rules, file): (&dyn Ruleset, Option<&RuleFile>),
    bounds: &Bounds,
    lengths: Lengths,
    settings: &Settings,
) -> Result<Option<Packed>> {
    let (shape, wanted) = (rules.shape(bounds)?, Wanted::Lengths(lengths));
    // A plan without lines visits every option, which moves that all slide need not.
    let slides = || file.and_then(RuleFile::slides).is_some_and(|it| it.rest.is_empty());
    if let Some(plan) = rules.plan(bounds)?.filter(|plan| plan.lines.is_some() || !slides()) {
        let filled = plan.shape.clone();
        let values = layered::fill(rules, plan, wanted, settings)?;
        return part(&*shape, values, |position| filled.rank(position), settings).map(Some);
    }
    let Some((file, (firsts, lasts))) = file.zip(shape.extent()) else { return Ok(None) };
    // A built-in game and its text have default bounds of their own.
    let bounds = Bounds::default().with_from(firsts).with_to(lasts);
    file.require_room(&bounds, settings)?;
    let (filled, values) =
        (file.shape(&bounds)?, unordered::fill(file, &bounds, wanted, settings)?);
    part(&*shape, values, |position| filled.rank(position), settings).map(Some)
}

/// How far a misère table of a game that splits goes by default.
pub(crate) fn misere_span(rules: &dyn Ruleset) -> u64 {
    if rules.heap_rules().is_some() { MISERE_SPANS.0 } else { MISERE_SPANS.1 }
}

fn searched_sums(rules: &dyn Ruleset, shape: Arc<dyn Shape>, settings: &Settings) -> Result<Table> {
    reach::require_table_reach(rules, &*shape, settings, |_, _| Ok(()))?;
    let (mut search, mut sums) = (PositionSearch::new(rules, settings), MisereSums::new(settings));
    let outcomes = each_position(&*shape, 1, settings, |position| {
        let tree = sums.tree(&mut search, position)?;
        Ok(sums.outcome(&[tree])? as u64)
    })?;
    Ok(Table::of_outcomes(shape, outcomes))
}

/// The values of `shape`, out of the `values` of a table that includes it and ranks by `rank`.
pub(crate) fn part(
    shape: &dyn Shape,
    values: Packed,
    rank: impl Fn(&[i64]) -> Option<u64>,
    settings: &Settings,
) -> Result<Packed> {
    if shape.len() == values.len() {
        return Ok(values);
    }
    let bytes = Packed::bytes_needed(values.len() + shape.len(), values.width());
    settings.require_memory(bytes, format_args!("a table of {} positions", values.len()))?;
    each_position(shape, REPORT_EVERY, settings, |position| {
        Ok(values.get(rank(position).expect("the filled table includes the one asked for")))
    })
}

/// The `value` of each position of `shape`, in table order.
pub(crate) fn each_position(
    shape: &dyn Shape,
    report_every: u64,
    settings: &Settings,
    mut value: impl FnMut(&[i64]) -> Result<u64>,
) -> Result<Packed> {
    let len = shape.len();
    let what = format_args!("a table of {len} positions");
    settings.require_memory(Packed::bytes_needed(len, 1), what)?;
    settings.progress.begin("positions", len);
    let (mut values, mut position) = (Packed::default(), vec![0; shape.columns().len()]);
    for rank in 0..len {
        shape.unrank(rank, &mut position);
        values.push(value(&position)?);
        if values.len().is_multiple_of(report_every) {
            settings.advance(values.len())?;
        }
    }
    Ok(values)
}
