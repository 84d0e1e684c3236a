//! Turns the forms of a file's moves into the rules that kernels and theorems know, or else
//! names the line that stands in the way.

use std::collections::BTreeSet;

use super::RuleFile;
use super::forms::{Form, KindForms};
use crate::expr::Span;
use crate::rules::code::{Code, Digit, Modifier};
use crate::rules::heap::HeapRules;
use crate::rules::heap_kinds::{FullSplits, HeapKind};
use crate::rules::removals::NumberSet;

/// A line is quoted up to this many characters.
const QUOTED: usize = 80;

/// The most digits in a code.
const LONGEST_CODE: i64 = 1 << 16;

/// The heap game with exactly these moves, where an empty heap counts as none.
pub(super) fn heap_rules(kinds: &[KindForms]) -> Option<HeapRules> {
    let [KindForms { least: Some(0), forms: Some(forms), .. }] = kinds else { return None };
    if let Some(rules) = subtraction(forms) {
        return Some(rules);
    }
    let bounds = |form: &Form| [form.removed.first, form.removed.last.unwrap_or(0)];
    let sizes = |form: &Form| [form.sizes.first, form.sizes.last.unwrap_or(0)];
    // Every removal from this one on has the same digit.
    let settled = forms.iter().flat_map(|form| [bounds(form), sizes(form)]).flatten().max()? + 1;
    let spans = forms.iter().map(|form| form.removed.last.unwrap_or(settled) - form.removed.first);
    if settled > LONGEST_CODE || spans.sum::<i64>() > 64 * LONGEST_CODE {
        return None;
    }
    // The heap counts allowed outright, and those allowed for unequal heaps.
    let mut counts = vec![[0, 0]; settled as usize + 1];
    for form in forms {
        for removed in form.removed.first..=form.removed.last.unwrap_or(settled) {
            counts[removed as usize][usize::from(form.unequal)] |= heap_counts(form, removed)?;
        }
    }
    let digit = |[any, unequal]: [u64; 2]| {
        let is_restricted = unequal & !any & 0b100 != 0;
        let modifier = if is_restricted { Modifier::Distinct } else { Modifier::None };
        let digit = Digit { counts: any | unequal, at_least: None, modifier };
        (!is_restricted || any < 0b100).then(|| digit.normalised())
    };
    let mut digits = counts.into_iter().map(digit).collect::<Option<Vec<_>>>()?;
    // Such a move would leave the position as it is, or start from the empty heap.
    if digits[0].counts & 0b11 != 0 {
        return None;
    }
    let tail = digits.split_off(settled as usize);
    Some(HeapRules::Code(Code::new(digits, tail)))
}

/// The numbers of non-empty heaps that `form` may leave after this removal, as bits, provided that
/// it allows each in every way or in none.
fn heap_counts(form: &Form, removed: i64) -> Option<u64> {
    let is_plain =
        form.heaps.iter().all(|heap| heap.1 <= 1) && form.fixed.iter().all(|it| it.1 == 0);
    if !is_plain {
        return None;
    }
    let fewest = form.heaps.iter().map(|heap| heap.1).sum::<i64>().max(form.unequal.into());
    let mut bits = 0;
    for count in fewest..=form.heaps.len() as i64 {
        let smallest = removed + count + i64::from(form.unequal && count == 2);
        let is_never = form.sizes.last.is_some_and(|last| last < smallest)
            || (count == 0 && form.sizes.first > removed);
        if !is_never {
            if form.sizes.first > smallest || (count > 0 && form.sizes.last.is_some()) {
                return None;
            }
            bits |= 1 << count;
        }
    }
    Some(bits)
}

/// The rules, if every move just removes tokens whenever there are enough.
fn subtraction(forms: &[Form]) -> Option<HeapRules> {
    let (mut runs, mut open) = (Vec::new(), None);
    for Form { sizes, removed, heaps, fixed, .. } in forms {
        let is_plain = heaps[..] == [(0, 0)] && fixed.is_empty() && removed.first > 0;
        if !is_plain || sizes.first > removed.first || sizes.last.is_some() {
            return None;
        }
        let first = removed.first as u64;
        match removed.last {
            Some(last) => runs.push(first..=last as u64),
            None => open = Some(first.min(open.unwrap_or(first))),
        }
    }
    let Some(open) = open else {
        return (!runs.is_empty()).then(|| HeapRules::Subtraction(NumberSet::from_runs(runs)));
    };
    runs.push(open..=u64::MAX / 2);
    Some(HeapRules::AllBut(NumberSet::from_runs(runs).complement(open)))
}

pub(super) fn heap_kinds(kinds: &[KindForms]) -> Vec<HeapKind> {
    let kind = |kind: &KindForms| HeapKind {
        least: kind.least.map(|least| least as u64),
        splits: kind.least.and(kind.forms.as_deref()).and_then(full_splits),
    };
    kinds.iter().map(kind).collect()
}

fn full_splits(forms: &[Form]) -> Option<FullSplits> {
    let mut splits = FullSplits::default();
    for form in forms {
        let mut settle = |size: i64| splits.settled = splits.settled.max(size as u64);
        settle(form.sizes.first);
        form.fixed.iter().for_each(|heap| settle(heap.1 + 1));
        splits.leads_to.extend(form.heaps.iter().chain(&form.fixed).map(|heap| heap.0));
        match (form.sizes.last, form.removed.last) {
            (Some(last), _) => settle(last + 1),
            // The whole heap goes, which from some size on is always possible or never.
            (_, last) if form.heaps.is_empty() => {
                settle(last.map_or(form.removed.first, |it| it + 1))
            }
            (_, Some(most)) if !form.unequal => {
                let least = form.heaps.iter().map(|heap| heap.1).max()?;
                splits.largest_removal = splits.largest_removal.max(most as u64);
                splits.most_heaps = splits.most_heaps.max(form.heaps.len() as u64);
                splits.free_from = splits.free_from.max(least as u64);
            }
            _ => return None,
        }
    }
    Some(splits)
}

impl RuleFile {
    /// As [`Self::misfit`], for the first kind that has one.
    pub(crate) fn first_misfit(&self) -> Option<String> {
        self.misfit(self.forms.iter().position(|kind| kind.misfit.is_some())?)
    }

    /// A sentence on the line that keeps the period of `kind` from a proof. The line may belong to
    /// another kind that play can reach. `None` if the file has more than one coordinate.
    pub(crate) fn misfit(&self, kind: usize) -> Option<String> {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![kind]);
        while let Some(kind) = waiting.pop() {
            if let Some((line, misfit)) = self.forms.get(kind)?.misfit {
                let line = self.quote(line);
                return Some(format!("The Guy–Smith theorem does not cover {line}: {misfit}."));
            }
            let leads_to = &self.heap_kinds.as_ref()?[kind].splits.as_ref()?.leads_to;
            waiting.extend(leads_to.iter().filter(|&&next| seen.insert(next)));
        }
        None
    }

    /// The number and the text of the line at `span`.
    fn quote(&self, span: Span) -> String {
        let number =
            1 + self.source.slice(Span { start: 0, end: span.start }).matches('\n').count();
        let words = self.source.slice(span).split_whitespace().collect::<Vec<_>>().join(" ");
        let rest = if words.chars().count() > QUOTED { "…" } else { "" };
        format!("line {number} of {}, `{words:.QUOTED$}{rest}`", self.name())
    }
}
