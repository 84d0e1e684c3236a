//! Text for people: labelled facts, wrapped to a fixed width so that logs and terminals agree.

use std::fmt::Display;
use std::io::{self, Write};

const LINE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 12;

/// Writes `label`, then `value` beside it on as many lines as it takes.
pub fn fact(out: &mut dyn Write, label: &str, value: impl Display) -> io::Result<()> {
    wrap(out, format!("{label:LABEL_WIDTH$}"), value.to_string().split(' '))
}

/// A fact that lists `items`, and breaks its lines only between them.
pub fn listed_fact(out: &mut dyn Write, label: &str, items: &[String]) -> io::Result<()> {
    let Some((last, others)) = items.split_last() else { return fact(out, label, "none") };
    let others: Vec<_> = others.iter().map(|item| format!("{item},")).collect();
    wrap(out, format!("{label:LABEL_WIDTH$}"), others.iter().chain([last]).map(String::as_str))
}

/// Writes `text`, and wraps its lines except those that are indented, which are tables.
pub fn paragraphs(out: &mut dyn Write, text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| match line.starts_with(' ') {
        true => writeln!(out, "{line}"),
        false => wrap(out, String::new(), line.split(' ')),
    })
}

/// Continues `line` with `words`, and indents further lines as far.
fn wrap<'a>(
    out: &mut dyn Write,
    mut line: String,
    words: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    let indent = line.len().min(LABEL_WIDTH);
    for (index, word) in words.enumerate() {
        if index > 0 && line.chars().count() + 1 + word.chars().count() > LINE_WIDTH {
            writeln!(out, "{line}")?;
            line = " ".repeat(indent);
        } else if index > 0 {
            line.push(' ');
        }
        line += word;
    }
    writeln!(out, "{line}")
}

/// Joins `items`, which are some of `total`, and says how many are left out.
pub fn list(items: impl IntoIterator<Item = impl Display>, total: u64) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match total - items.len() as u64 {
        _ if total == 0 => "none".to_owned(),
        0 => items.join(", "),
        more => format!("{} and {more} more", items.join(", ")),
    }
}
