//! Short names for sets of letters, which label transitions.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::pattern::learn::Reading;

/// The characters in a line of a short label.
const LABEL_WIDTH: usize = 20;

/// A digit for each track, or `None` for any digit.
type Pattern = Vec<Option<usize>>;

/// Words that together cover exactly the ascending `letters`. A word has a digit for each track, or
/// `*` for any. With one track it is a digit or a range of digits.
pub(super) fn words(reading: Reading, letters: &[usize]) -> Vec<String> {
    if reading.tracks == 1 {
        let runs = letters.chunk_by(|low, high| low + 1 == *high);
        let word = |run: &[usize]| match run {
            [first, _, .., last] => vec![format!("{first}–{last}")],
            _ => run.iter().map(usize::to_string).collect(),
        };
        return runs.flat_map(word).collect();
    }
    let mut patterns: BTreeSet<Pattern> =
        letters.iter().map(|&letter| reading.digits(letter).map(Some).collect()).collect();
    for track in (0..reading.tracks).rev() {
        let with = |pattern: &Pattern, digit| {
            [&pattern[..track], &[digit], &pattern[track + 1..]].concat()
        };
        let widened = |pattern: &Pattern| {
            let is_free =
                (0..reading.radix()).all(|it| patterns.contains(&with(pattern, Some(it))));
            if is_free { with(pattern, None) } else { pattern.clone() }
        };
        patterns = patterns.iter().map(widened).collect();
    }
    let separator = if reading.radix() > 10 { "." } else { "" };
    let word = |pattern: &Pattern| {
        pattern
            .iter()
            .map(|digit| digit.map_or("*".to_owned(), |it| it.to_string()))
            .join(separator)
    };
    patterns.iter().map(word).collect()
}

/// The words of `letters` in lines. A long label gets long lines, so that it stays compact.
pub(super) fn label(reading: Reading, letters: &[usize]) -> String {
    let text = words(reading, letters).join(", ");
    textwrap::fill(&text, LABEL_WIDTH.max(2 * text.len().isqrt()))
}
