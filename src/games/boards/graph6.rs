//! Files in graph6 or sparse6, the formats of nauty, which have a line for each graph.

use std::ops::Range;

use super::graphs::{cell_count, has_loop};
use crate::error::{Error, Result};
use crate::games::graph::nauty::{Encoded, graph_on};

#[derive(Debug)]
pub(super) struct Graph6 {
    pub(super) path: String,
    text: String,
    lines: Vec<Range<usize>>,
    pub(super) most_vertices: u32,
}

impl Graph6 {
    /// What the place of a line takes, in a list that grows by doubling.
    pub(super) const BYTES_PER_LINE: usize = 2 * size_of::<Range<usize>>();

    pub(super) fn parse(path: &str, text: String) -> Result<Self> {
        let (mut lines, mut most_vertices, mut start) = (Vec::new(), 0, 0);
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            if let Some(graph) = graph_on(line) {
                let vertices =
                    vertices(graph).map_err(|error| error.within(format_args!("line {number}")))?;
                most_vertices = vertices.max(most_vertices);
                let end = start + line.trim_end().len();
                lines.push(end - graph.len()..end);
            }
            start += line.len();
        }
        if lines.is_empty() {
            return Err(Error::input("the file has no graph; `geng -q 5` writes some"));
        }
        Ok(Self { path: path.to_owned(), text, lines, most_vertices })
    }

    pub(super) fn len(&self) -> usize {
        self.lines.len()
    }

    /// The number of vertices of a graph, and its edges.
    pub(super) fn graph(&self, index: usize) -> (u32, Vec<(u32, u32)>) {
        let line = &self.text[self.lines[index].clone()];
        let graph = Encoded::new(line).expect("checked when it was read");
        (graph.vertices, graph.edges())
    }
}

/// The number of vertices, provided that the graph can be played on.
fn vertices(line: &str) -> Result<u32> {
    let graph = Encoded::new(line)?;
    cell_count(graph.vertices.into())?;
    graph.looped_vertex().map_or(Ok(graph.vertices), |vertex| Err(has_loop(vertex)))
}
