//! Tells the format of a graph's file from its contents, since standard input has no name.

use std::path::Path;

use super::foreign::{self, OPENING_LINES};
use super::{dimacs, layout, nauty};
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A move or an edge on each line, with or without a header.
    Rows,
    Dimacs,
    /// graph6 or sparse6.
    Nauty,
}

impl Format {
    /// Fails for a format that is not read, and says how to convert it.
    pub(super) fn of(path: &str, text: &str) -> Result<Self> {
        let extension = Path::new(path).extension().unwrap_or_default().to_ascii_lowercase();
        foreign::refuse(&extension, text)?;
        Ok(if layout::has_header(text) {
            Self::Rows
        } else if dimacs::has_problem_line(text) {
            Self::Dimacs
        } else if ["g6", "graph6", "s6", "sparse6"].iter().any(|it| extension == *it)
            || is_nauty(text)
        {
            Self::Nauty
        } else {
            Self::Rows
        })
    }
}

/// Half of the lines are enough, so that a damaged one is reported as such. A `|` in graph6 would
/// otherwise pass for the separator of an edge list.
fn is_nauty(text: &str) -> bool {
    let lines: Vec<_> = text.lines().filter_map(nauty::graph_on).take(OPENING_LINES).collect();
    // A line of digraph6 or of incremental sparse6 begins with a sign of its own.
    let is_graph = |line: &str| match line.strip_prefix(['&', ';']) {
        Some(rest) => !rest.is_empty() && rest.chars().all(|sign| ('?'..='~').contains(&sign)),
        None => nauty::Encoded::new(line).is_ok(),
    };
    let graphs = lines.iter().filter(|line| is_graph(line)).count();
    graphs > 0 && 2 * graphs >= lines.len() || nauty::HEADERS.iter().any(|it| text.starts_with(it))
}
