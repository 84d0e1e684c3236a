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
