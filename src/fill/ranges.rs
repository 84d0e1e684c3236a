//! The nimbers of heaps of several kinds, where a move may remove any number in a wide range.
//!
//! What a move leaves depends only on how many tokens remain. So the ways to share each remainder
//! are valued once, and not again for every removal that leads to it.
//!
//! ```text
//! for each heap n, and each form of move:
//!     for each way to share what the least removal leaves: latest[its value] = that remainder
//!     a value is reached if its latest remainder is at least what the largest removal leaves
//! G(n) = the least value that no form reaches
//! ```

use crate::error::Result;
use crate::rules::file::RuleFile;
use crate::rules::file::forms::{Form, KindForms};
use crate::settings::Settings;
use crate::table::{Axis, Packed};

/// With fewer removals in every range, compiled moves are as quick.
const NARROWEST_RANGE: i64 = 2;

/// A form is looked for only among so many before it, which keeps a long list of them quick.
const FORMS_PER_REMOVAL: usize = 8;

/// The values that the mex passes over at a time. It is a power of two, so xor keeps them together.
const BLOCK: usize = if cfg!(test) { 2 } else { 32 };

/// One form of move from one kind.
struct Window<'a> {
    form: &'a Form,
    /// For each value, one more than the largest remainder so far that can be shared to give it.
    latest: Vec<u32>,
}

/// `forms`, where those that differ only in adjacent removals are one. The reader of rule files
/// gives each removal of a short range a form of its own.
fn joined(forms: &[Form]) -> Vec<Form> {
    let mut joined: Vec<Form> = Vec::new();
    for mut form in forms.iter().cloned() {
        // Such a limit only repeats that there must be enough tokens.
        if form.sizes.first <= least_heap(&form) {
            form.sizes.first = 0;
        }
        let continues = |earlier: &&mut Form| {
            earlier.removed.last == Some(form.removed.first - 1)
                && **earlier == Form { removed: earlier.removed, ..form.clone() }
        };
        match joined.iter_mut().rev().take(FORMS_PER_REMOVAL).find(continues) {
            Some(earlier) => earlier.removed.last = form.removed.last,
            None => joined.push(form),
        }
    }
    joined
}

/// The least heap that has enough tokens for a move of this form.
fn least_heap(form: &Form) -> i64 {
    form.heaps.iter().fold(form.removed.first, |all, it| all.saturating_add(it.1))
}

/// The least size and the forms of each kind, if this kernel takes the rules and gains by it.
fn suitable(rules: &RuleFile) -> Option<Vec<(usize, Vec<Form>)>> {
    let of_kind = |kind: &KindForms| Some((kind.least? as usize, joined(kind.forms.as_ref()?)));
    let kinds: Vec<_> = rules.forms.iter().map(of_kind).collect::<Option<_>>()?;
    let forms = || kinds.iter().flat_map(|kind| &kind.1);
    // Heaps are valued in order of size, so each part must be smaller than the heap moved from.
    let only_shrinks = |form: &Form| {
        let least_heap = least_heap(form);
        form.heaps.len() <= 2
            && form.heaps.iter().all(|heap| heap.1 < least_heap)
            && form.fixed.iter().all(|heap| heap.1 < least_heap.max(form.sizes.first))
    };
    let is_wide = |form: &Form| {
        form.heaps.len() == 2
            && form.removed.last.is_none_or(|it| it - form.removed.first >= NARROWEST_RANGE)
    };
    (forms().all(only_shrinks) && forms().any(is_wide)).then_some(kinds)
}

/// About how many steps [`fill`] takes for the heaps below `len`, if it takes the rules.
pub(super) fn steps(rules: &RuleFile, len: u64) -> Option<u128> {
    let kinds = suitable(rules)?;
    let each = |form: &Form| match form.heaps.len() {
        2 => u128::from(len.saturating_sub(form.removed.first as u64)).pow(2) / 4,
        _ => len.into(),
    };
    Some(kinds.iter().flat_map(|kind| &kind.1).map(each).fold(0, u128::saturating_add))
}

impl Window<'_> {
    /// Notes the ways to share what the least removal leaves of `heap`.
    fn advance(&mut self, heap: usize, values: &[Vec<u32>], room: usize) {
        let Form { removed, heaps, unequal, .. } = self.form;
        self.latest.resize(room, 0);
        let Some(rest) = heap.checked_sub(removed.first as usize) else { return };
        let mut note = |value: u32| self.latest[value as usize] = rest as u32 + 1;
        match heaps[..] {
            [] if rest == 0 => note(0),
            [(kind, least)] if rest >= least as usize => note(values[kind][rest]),
            [(kind, least), (other_kind, other_least)] if rest as i64 >= least + other_least => {
                let (least, mut most) = (least as usize, rest - other_least as usize);
                // Two heaps that are alike need only be taken in one order.
                if heaps[0] == heaps[1] {
                    let Some(spare) = rest.checked_sub((*unequal).into()) else { return };
                    most = spare / 2;
                }
                let others = values[other_kind][rest - most..=rest - least].iter().rev();
                values[kind][least..=most].iter().zip(others).for_each(|(a, b)| note(a ^ b));
            }
            _ => {}
        }
    }

    /// If the form applies to `heap`: the xor of its heaps of fixed size, the table of latest
    /// remainders, and the entry that one must exceed.
    fn reach(&self, heap: usize, values: &[Vec<u32>]) -> Option<(u32, &[u32], u32)> {
        let (Form { sizes, removed, fixed, .. }, heap) = (self.form, heap as i64);
        (sizes.first <= heap && sizes.last.is_none_or(|last| heap <= last)).then_some(())?;
        let xor =
            |sum: u32, &(kind, size): &(usize, i64)| Some(sum ^ values[kind].get(size as usize)?);
        let least_rest = removed.last.map_or(0, |last| (heap - last).max(0));
        Some((fixed.iter().try_fold(0, xor)?, &self.latest, least_rest as u32))
    }
}

/// The least value that none of the results of [`Window::reach`] gives, or else `room`.
fn least_unreached(reaches: &[(u32, &[u32], u32)], room: usize) -> u32 {
    let is_reached = |value: u32| {
        reaches.iter().any(|&(fixed, latest, least)| latest[(value ^ fixed) as usize] > least)
    };
    let is_covered = |block: usize| {
        reaches.iter().any(|&(fixed, latest, least)| {
            let entries = &latest.as_chunks::<BLOCK>().0[block ^ (fixed as usize / BLOCK)];
            entries.iter().fold(true, |all, &entry| all & (entry > least))
        })
    };
    let open = (0..room / BLOCK).filter(|&block| !is_covered(block));
    let mut values = open.flat_map(|block| block * BLOCK..(block + 1) * BLOCK).map(|it| it as u32);
    values.find(|&value| !is_reached(value)).unwrap_or(room as u32)
}

/// The nimbers of the existing positions within `axes`, unless the rules do not suit this kernel.
pub(super) fn fill(rules: &RuleFile, axes: &[Axis], settings: &Settings) -> Result<Option<Packed>> {
    let sizes = axes[axes.len() - 1];
    let Some(kinds) = suitable(rules).filter(|_| sizes.last() < i32::MAX.into()) else {
        return Ok(None);
    };
    let len = sizes.extended_to_zero().len as usize;
    let new = |form| Window { form, latest: Vec::new() };
    let mut windows: Vec<Vec<_>> =
        kinds.iter().map(|kind| kind.1.iter().map(new).collect()).collect();
    let (forms, mut room) = (windows.iter().flatten().count(), BLOCK);
    let mut values = vec![Vec::new(); kinds.len()];
    settings.progress.begin("heaps", len as u64);
    for heap in 0..len {
        let bytes = 8 * (kinds.len() as u128 * len as u128 + (forms * room) as u128);
        settings.require_memory(bytes, format_args!("a table of {len} heaps"))?;
        windows.iter_mut().flatten().for_each(|window| window.advance(heap, &values, room));
        let mex = |windows: &Vec<Window>| {
            let reaches: Vec<_> = windows.iter().filter_map(|it| it.reach(heap, &values)).collect();
            least_unreached(&reaches, room)
        };
        for (kind, value) in Vec::from_iter(windows.iter().map(mex)).into_iter().enumerate() {
            room = room.max((value as usize + 1).next_power_of_two());
            values[kind].push(value);
        }
        settings.advance(heap as u64)?;
    }
    let mut table = Packed::default();
    for (values, &(least, _)) in values.iter().zip(&kinds) {
        table.extend_from_slice(&values[least.max(sizes.first as usize).min(len)..]);
    }
    Ok(Some(table))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fill::naive::Oracle;
    use crate::rules::Ruleset;
    use crate::rules::file::slides::tests::compiled;
    use crate::table::Bounds;

    const WIDE: [&str; 4] = [
        "p(n) -> p(a) + p(n - t - a) for t in 3..14 for a in 0..(n - t) // 2",
        "p(n) -> p(a) + q(n - t - a) for t in 1..n for a in 4..n - t",
        "q(n) -> q(a) + q(n - t - a) for t in 0..9 for a in 2..n - t if 2 * a < n - t",
        "p(n) -> q(a) + p(n - t - a) + q(3) if 9 <= n <= 30 for t in 2..20 for a in 0..n - t",
    ];
    const OTHERS: [&str; 5] = [
        "q(n) -> p(n - t) for t in 5..11",
        "q(n) -> q(n - 1) if n > 12",
        "p(n) -> 0 if 2 <= n <= 4",
        "p(n) -> q(4) + q(5) if n > 7",
        "q(n) -> p(a) + p(n - 2 - a) for a in 1..n - 3",
    ];

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn wide_ranges_follow_the_definition(
            wide in prop::sample::subsequence(&WIDE, 1..3),
            others in prop::sample::subsequence(&OTHERS, 0..4),
            from in 0..5u64,
        ) {
            let moves = [wide, others].concat().join("\n");
            let rules = compiled(&format!("domain p(n)\ndomain q(n) if n >= 2\n{moves}"));
            let bounds = Bounds::up_to(45).with_from([from]);
            let table = fill(&rules, &rules.axes(&bounds).unwrap(), &Settings::default()).unwrap();
            let (mut oracle, mut expected) = (Oracle::new(&rules), Vec::new());
            rules.shape(&bounds).unwrap().for_each(&mut |it| expected.push(oracle.nimber(it)));
            prop_assert_eq!(table.map(|table| Vec::from_iter(table.iter())), Some(expected), "{}", moves);
        }
    }
}
