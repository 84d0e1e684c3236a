//! Lists and hints, as messages and explanations word them.

/// Joins alternatives as in "1, 2 or 3".
pub(crate) fn one_of(items: &[String]) -> String {
    joined(items, "or")
}

/// Joins items as in "1, 2 and 3".
pub(crate) fn all_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    joined(&Vec::from_iter(items.into_iter().map(|item| item.to_string())), "and")
}

fn joined(items: &[String], word: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// Joins items as in "1,2,3".
pub(crate) fn commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

/// "did you mean …? " if one of `names` is close to `typed`, and otherwise nothing.
pub(crate) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let scored = names.map(|name| (strsim::jaro_winkler(&typed, name), name));
    let best = scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "))
}

/// `words` as the start of a sentence.
pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `word` as a POSIX shell needs it.
pub(crate) fn quoted(word: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || "-_.,:/=+%@".contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// A number with its thousands set apart once it has five digits.
pub(crate) fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.unsigned_abs().to_string();
    if text.len() > 4 {
        for place in (1..text.len() - 2).rev().step_by(3) {
            text.insert(place, ',');
        }
    }
    if number < 0 { format!("−{text}") } else { text }
}
