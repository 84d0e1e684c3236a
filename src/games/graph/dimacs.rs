//! DIMACS: a line `p edge VERTICES EDGES`, and then `e u v` for each edge or `a u v` for each arc.
//!
//! The letter may be left out, as the PACE challenges do, and the vertices may be numbered from 0.
//! So any edge list with a first line of counts can be given this form by changing that line.

use std::collections::HashSet;

use super::builder::Builder;
use crate::error::{Error, Result};
use crate::io::text::for_each_line;

/// The line `p` is looked for in this many lines that are no comments.
const TITLE_LINES: usize = 100;

/// The first words of a line, up to any remark. No sound line has as many.
fn words(line: &str) -> Vec<&str> {
    let line = line.split(['#', '%']).next().unwrap_or_default();
    let words = line.split([' ', '\t', ',', ';', '|']).map(|word| word.trim_matches('"'));
    words.filter(|word| !word.is_empty()).take(6).collect()
}

/// Whether a line with these `words` is blank or a comment.
fn is_skipped(words: &[&str]) -> bool {
    words.first().is_none_or(|word| word.eq_ignore_ascii_case("c") || word.starts_with("```"))
}

/// The kind of problem, and the numbers of vertices and of edges.
fn problem<'a>(words: &[&'a str]) -> Option<(&'a str, u64, u64)> {
    match *words {
        ["p" | "P", kind, vertices, edges] if kind.starts_with(char::is_alphabetic) => {
            Some((kind, vertices.parse().ok()?, edges.parse().ok()?))
        }
        _ => None,
    }
}

pub(super) fn has_problem_line(text: &str) -> bool {
    let lines = text.lines().map(words).filter(|words| !is_skipped(words));
    lines.take(TITLE_LINES).any(|words| problem(&words).is_some())
}

/// The two ends of an edge, if the line states one. A third number is a weight.
fn edge(words: &[&str], is_directed: bool) -> Result<Option<[u64; 2]>> {
    let letter = words[0].to_ascii_lowercase();
    let numbers = match letter.as_str() {
        "e" if is_directed => {
            return Err(Error::input(
                "an edge `e` has no direction, and a move has one; write `a` if it leads from the \
                 first vertex to the second, or play node-kayles:FILE or arc-kayles:FILE",
            ));
        }
        "e" | "a" => &words[1..],
        // The weight of a vertex, and the geometry of a drawing.
        "n" | "d" | "v" | "x" => return Ok(None),
        _ => words,
    };
    match numbers.iter().take(2).map(|word| word.parse()).collect::<Vec<_>>()[..] {
        [Ok(from), Ok(to)] if numbers.len() <= 3 => Ok(Some([from, to])),
        _ => Err(Error::input(
            "this is no line of DIMACS; write an edge as in `e 1 2`, and begin a comment with `c`",
        )),
    }
}

pub(super) fn read(text: &str, is_directed: bool, builder: &mut Builder) -> Result<()> {
    let (mut counts, mut listed, mut different) = (None, 0, HashSet::new());
    let (mut least, mut greatest) = (1, 0);
    let mut read_line = |words: &[&str]| match (counts, problem(words)) {
        _ if is_skipped(words) => Ok(()),
        (None, Some(("cnf" | "wcnf" | "sat", ..))) => {
            Err(Error::input("this is a formula in DIMACS; a graph has a line `p edge`"))
        }
        (None, Some((_, vertices, edges))) => {
            counts = Some((vertices, edges));
            builder.require_room(vertices)
        }
        (Some(_), Some(_)) => Err(Error::input("a second graph begins here; keep one")),
        (None, None) if matches!(edge(words, false), Ok(Some(_))) => {
            Err(Error::input("this edge stands above the line `p`; put that line first"))
        }
        (None, None) => Ok(()),
        (Some((vertices, _)), None) => {
            let Some([from, to]) = edge(words, is_directed)? else { return Ok(()) };
            (least, greatest) = (least.min(from).min(to), greatest.max(from).max(to));
            if greatest.saturating_sub(least) >= vertices {
                return Err(Error::input(format_args!(
                    "the line `p` counts {vertices} vertices, and their numbers run from {least} to \
                     {greatest}; correct one or the other"
                )));
            }
            listed += 1;
            different.insert((from.min(to), from.max(to)));
            builder.add([&from.to_string(), &to.to_string(), "", ""])
        }
    };
    for_each_line(text, |line| read_line(&words(line)))?;
    let (vertices, edges) = counts.expect("the format was chosen for that line");
    // Some files list each edge in both directions, and count it once or twice.
    if edges != listed && edges != different.len() as u64 {
        return Err(Error::input(format_args!(
            "the line `p` counts {edges} edges, and the file has {listed}; if none is lost, \
             correct the count"
        )));
    }
    (least..least + vertices).try_for_each(|vertex| builder.add([&vertex.to_string(), "", "", ""]))
}
