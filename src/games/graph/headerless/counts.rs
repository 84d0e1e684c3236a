//! Recognises first lines that count the vertices and edges, as programming contests write them.

use std::collections::HashSet;

use super::edge::{is_integer, may_have_weight};
use super::sample::{Sample, integers, names};
use crate::games::prelude::*;

/// The first rows of a sample, read as counts.
pub(super) struct Counts<'a> {
    sample: &'a Sample,
    /// How many rows they take.
    pub(super) rows: usize,
    vertices: u64,
    /// Whether the number of edges is given too.
    has_edges: bool,
    /// The vertices that the later rows name.
    names: HashSet<&'a str>,
}

impl<'a> Counts<'a> {
    fn new(sample: &'a Sample, rows: usize, vertices: u64, has_edges: bool) -> Self {
        Self { sample, rows, vertices, has_edges, names: names(&sample.rows[rows..]) }
    }

    /// `None` unless the first rows would be right as counts.
    pub(super) fn of(sample: &'a Sample) -> Option<Self> {
        let opening: Vec<_> = sample.rows.iter().take(2).map_while(integers).collect();
        let both = |rows: usize, vertices: u64, edges: u64| {
            let counts = Self::new(sample, rows, vertices, true);
            (counts.has_edge_count(edges) && counts.has_room()).then_some(counts)
        };
        match opening.iter().map(Vec::as_slice).collect::<Vec<_>>()[..] {
            // A sparse matrix has its rows and columns counted, and a contest may add a start.
            [&[vertices, columns, edges], ..] if vertices == columns => both(1, vertices, edges),
            [&[vertices, edges] | &[vertices, edges, _], ..] => both(1, vertices, edges),
            // Before the counts, a contest may give the number of its cases.
            [&[1], &[vertices, edges]] | [&[vertices], &[edges]] => {
                both(2, vertices, edges).or_else(|| Self::one_number(sample, opening[0][0]))
            }
            [&[count], ..] => Self::one_number(sample, count),
            _ => None,
        }
    }

    fn one_number(sample: &'a Sample, count: u64) -> Option<Self> {
        let counts = Self::new(sample, 1, count, false);
        // Where an edge has that vertex and no other is missing, every reading gives one graph.
        let is_named = counts.names.contains(sample.rows[0].cell(0));
        let of_vertices = counts.has_room() && !(is_named && counts.is_every_vertex_named());
        let of_edges = count == sample.edges && !is_named;
        (sample.edges > 0 && (of_vertices || of_edges)).then_some(counts)
    }

    /// The number of later rows that hold an edge.
    fn edges(&self) -> u64 {
        let own = self.sample.rows[..self.rows].iter().filter(|row| row.width() > 1);
        self.sample.edges - own.count() as u64
    }

    /// Whether so many edges follow, once each or in both directions.
    fn has_edge_count(&self, count: u64) -> bool {
        let later = self.sample.rows[self.rows..].iter();
        let pairs: HashSet<_> = later.map(|row| (row.cell(0), row.cell(1))).collect();
        let is_symmetric = pairs.iter().all(|&(from, to)| pairs.contains(&(to, from)));
        self.edges() == count || is_symmetric && self.edges() == count.saturating_mul(2)
    }

    fn is_every_vertex_named(&self) -> bool {
        self.names.len() as u64 == self.vertices
    }

    /// Whether the vertices are among those counted, if they are numbered from 0 or from 1.
    fn is_numbered(&self) -> bool {
        [0, 1].into_iter().any(|first| {
            let is_within = |number: u64| number >= first && number - first < self.vertices;
            self.names.iter().all(|name| name.parse().is_ok_and(is_within))
        })
    }

    /// Whether the later rows could be a graph with so many vertices.
    fn has_room(&self) -> bool {
        let has_words = !self.names.iter().any(|name| is_integer(name));
        // Two vertices with other numbers are only a second edge.
        let has_other_numbers =
            self.vertices > 2 && !self.names.contains(&*self.vertices.to_string());
        self.is_numbered()
            || has_words && self.names.len() as u64 <= self.vertices
            || has_other_numbers && self.is_every_vertex_named()
    }

    /// Says how to choose each reading. Merely removing a count of the vertices would lose those
    /// that have no edge.
    pub(super) fn refusal(&self) -> Error {
        let Self { sample, rows, vertices, has_edges, .. } = *self;
        let (lines, them) = match sample.lines[..rows] {
            [first, second] => (format!("lines {first} and {second}"), "them"),
            _ => (format!("line {}", sample.lines[0]), "it"),
        };
        let mut advice = Vec::new();
        if self.has_room() {
            let things = if has_edges { "the vertices and edges" } else { "the vertices" };
            let has_thirds = sample.rows[rows..].iter().any(may_have_weight);
            let weights = if has_thirds { ", above edges with weights" } else { "" };
            let replacement = match self.is_numbered() {
                true => format!("`p edge {vertices} {}`", self.edges()),
                false => "a line for each vertex that has no edge".to_owned(),
            };
            advice.push(format!(
                "For a count of {things}{weights}, replace {them} by {replacement}."
            ));
        }
        if !has_edges && vertices == self.edges() {
            advice.push("For a count of the edges, remove it.".to_owned());
        }
        Error::input(format_args!(
            "{lines} could be counts or a part of the graph. {} For a part of the graph, {}",
            advice.join(" "),
            sample.header_advice("")
        ))
    }
}

/// A warning if the first row is much like a line of counts, but its number of edges is wrong.
pub(crate) fn line_warning(sample: &Sample) -> Option<String> {
    if sample.edges <= 2 {
        return None;
    }
    let [vertices, edges] = integers(sample.rows.first()?)?[..] else { return None };
    let counts = Counts::new(sample, 1, vertices, true);
    let is_no_vertex = edges.saturating_sub(1) > vertices;
    let is_nearly_right =
        edges >= vertices.saturating_sub(1) && edges.abs_diff(counts.edges()) == 1;
    let counts_vertices = counts.is_every_vertex_named() && counts.is_numbered();
    (counts_vertices && (is_no_vertex || is_nearly_right)).then(|| {
        format!(
            "line {} is read as an edge, since as counts it would need {edges} edges below it; {} \
             to settle it",
            sample.lines[0],
            sample.header_advice("")
        )
    })
}
