//! How often each value occurs, with the rare values apart from the common ones.

use super::drawing::{Drawing, Mark};
use super::frame::{Frame, Key, Side};
use super::palette::{self, Colour};
use super::scale::Bins;
use super::shading::outcome_keys;
use super::subject::{Subject, zero_in_words};
use crate::error::Result;
use crate::prose::grouped;
use crate::rules::heap::HeapRules;
use crate::table::RareMask;

const MOST_BARS: usize = 500;

/// The most pixels of a bar's width.
const BAR: i32 = 80;

/// The steps of a logarithmic axis from one power of ten to the next.
const DECADE: i128 = 1000;

/// A sparse space is looked for among values below this.
const MASKED_VALUES: u64 = 1 << 16;

/// The positions of one bar: zeros, rare values and common values.
type Counts = [u64; 3];

pub(super) fn draw(subject: &Subject) -> Result<Drawing> {
    let values = subject.shown_values()?;
    let bins = Bins::new(values.clone(), MOST_BARS);
    let (bars, rule) = count(subject, bins, (values.end - 1) as u64)?;

    let counts = || bars.iter().flatten().copied().filter(|&count| count > 0);
    let (fewest, most) = (counts().min().unwrap_or(1), counts().max().unwrap_or(1));
    let is_logarithmic = most / fewest > 30;
    let height = |count: u64| match is_logarithmic {
        true => ((count as f64).log10() * DECADE as f64) as i128,
        false => count.into(),
    };
    let up = match is_logarithmic {
        // The axis starts below 1, so that a value which occurs once has a bar.
        true => Side::new("positions (logarithmic)", -DECADE / 3..height(most) + 1)
            .with_ticks(DECADE, |step| grouped(10i128.pow((step / DECADE) as u32))),
        false => Side::new("positions", 0..height(most) + 1),
    };
    let mut detail = format!("Histogram of {} positions", grouped(subject.table.positions()));
    if bins.size > 1 {
        detail += &format!(", {} values to a bar", grouped(bins.size));
    }
    let heading =
        subject.heading(subject.title.between("How often each of the ", " occurs"), Some(detail));
    let mut frame = Frame::chart(heading, subject.value_side(values), up);
    let floor = frame.y.centre(frame.y.integers().start);
    for (index, counts) in bars.iter().enumerate() {
        let colours = match subject.table.holds_outcomes() {
            true => [palette::OUTCOMES[index]; 3],
            false => [palette::ZERO, palette::RARE, palette::COMMON],
        };
        let x = frame.x.span(bins.integers(index));
        let gap = (x.len() as i32 / 8).max((x.len() as i32 - BAR) / 2);
        let mut parts: Vec<(u64, Colour)> = counts.iter().copied().zip(colours).collect();
        // The shorter in front.
        parts.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        for (count, colour) in parts.into_iter().filter(|&(count, _)| count > 0) {
            let top = frame.y.centre(height(count));
            frame.add(Mark::fill(x.start + gap..x.end - gap, top..floor, colour));
        }
    }
    let total = |class: usize| grouped(bars.iter().map(|counts| counts[class]).sum::<u64>());
    if subject.table.holds_outcomes() {
        for ((key, words), counts) in outcome_keys().zip(&bars) {
            frame.explain(key, format!("{words}: {}", grouped(counts.iter().sum::<u64>())));
        }
    } else {
        frame.explain(
            Key::Fill(palette::ZERO),
            format!("{}: {}", zero_in_words(subject.table), total(0)),
        );
        frame.explain(Key::Fill(palette::RARE), format!("rare, {rule}: {}", total(1)));
        frame.explain(Key::Fill(palette::COMMON), format!("common: {}", total(2)));
    }
    Ok(frame.finish())
}

/// The bars, and in words what makes a value rare.
fn count(subject: &Subject, bins: Bins, largest: u64) -> Result<(Vec<Counts>, String)> {
    let mask = sparse_space(subject, largest)?;
    let mut bars = vec![Counts::default(); bins.count];
    subject.for_each(|n, value| {
        let is_rare = mask.is_some_and(|mask| mask.is_rare(n as u64, value));
        let class = if value == 0 { 0 } else { 2 - usize::from(is_rare) };
        bars[bins.index(value.into())][class] += 1;
    })?;
    if let Some(RareMask { bits, parity }) = mask {
        let n = subject.index_name();
        let parity = parity.map(|odd| format!(" + {n}{}", if odd { " + 1" } else { "" }));
        return Ok((bars, format!("popcount(G & {bits:#b}){} even", parity.unwrap_or_default())));
    }
    let used = bars.iter().filter(|counts| counts[2] > 0).count().max(1) as u64;
    let mean = bars.iter().map(|counts| counts[2]).sum::<u64>().div_ceil(used);
    for counts in bars.iter_mut().filter(|counts| counts[2] * 10 < mean) {
        counts.swap(1, 2);
    }
    Ok((bars, "under a tenth of the mean bar".to_owned()))
}

/// The mask of a sequence that has one: it must leave some values rare, but few.
fn sparse_space(subject: &Subject, largest: u64) -> Result<Option<RareMask>> {
    if !subject.is_sequence() || subject.table.holds_outcomes() || largest >= MASKED_VALUES {
        return Ok(None);
    }
    let parity = match subject.game.and_then(|game| game.rules.heap_rules()) {
        Some(HeapRules::Code(code)) if code.most_heaps() == Some(2) => code.splitting_parity(),
        Some(_) => return Ok(None),
        None => None,
    };
    let mut counts = vec![[0; 2]; largest as usize + 1];
    subject.for_each(|n, value| counts[value as usize][(n & 1) as usize] += 1)?;
    let (mask, rare) = RareMask::best(&counts, parity);
    Ok((1..=subject.table.positions() / 4).contains(&rare).then_some(mask))
}
