//! Text for people: labelled facts, wrapped to a fixed width so that logs and terminals agree.

use std::fmt::Display;
use std::io::{self, Write};

use textwrap::{Options, WordSplitter};

use crate::export::facts::{Facts, TIE};

const LINE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 12;

/// Writes `label`, then `value` beside it on as many lines as it takes.
pub fn fact(out: &mut dyn Write, label: &str, value: impl Display) -> io::Result<()> {
    let (label, indent) = (format!("{label:LABEL_WIDTH$}"), " ".repeat(LABEL_WIDTH));
    let options = whole_words().initial_indent(&label).subsequent_indent(&indent);
    writeln!(out, "{}", textwrap::fill(&value.to_string(), options).replace(TIE, " "))
}

pub fn facts(out: &mut dyn Write, facts: Facts) -> io::Result<()> {
    facts.iter().try_for_each(|(label, value)| fact(out, label, value))
}

/// Writes `text`, and wraps its lines except those that are indented, which are tables.
pub fn paragraphs(out: &mut dyn Write, text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| match line.starts_with(' ') {
        true => writeln!(out, "{line}"),
        false => writeln!(out, "{}", textwrap::fill(line, whole_words())),
    })
}

fn whole_words<'a>() -> Options<'a> {
    Options::new(LINE_WIDTH).break_words(false).word_splitter(WordSplitter::NoHyphenation)
}
