//! One graph in graph6 or sparse6, the formats of nauty, which put six bits in a character.
//!
//! Both begin with the number of vertices. In graph6 a bit follows for each pair of vertices, in
//! the order 0–1, 0–2, 1–2, 0–3 and so on. A line of sparse6 has a colon first, and lists the edges.

use crate::error::{Error, Result};

pub(super) const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

/// The character that stands for six bits of 0. The others follow it, up to `~`.
const ZERO: u8 = b'?';

/// The graph on a line, as a part of that line, unless the line is blank or a remark.
pub(crate) fn graph_on(line: &str) -> Option<&str> {
    let line = line.trim();
    let bare = HEADERS.iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line).trim_start();
    // nauty's programs report on lines such as `>A geng -d0D4 n=5`, and no graph begins with `#`.
    let is_report = matches!(bare.as_bytes(), [b'>', b'A'..=b'Z', b' ', ..]);
    (!bare.is_empty() && !bare.starts_with('#') && !is_report).then_some(bare)
}

/// A line whose characters and length are sound.
pub(crate) struct Encoded<'a> {
    pub(crate) vertices: u32,
    is_sparse: bool,
    /// The characters after the number of vertices.
    signs: &'a [u8],
}

impl<'a> Encoded<'a> {
    pub(crate) fn new(line: &'a str) -> Result<Self> {
        if line.starts_with('&') {
            return Err(Error::input(
                "this is digraph6, which is not read; `underlyingg` converts it to graph6, without \
                 the directions",
            ));
        }
        if line.starts_with(';') {
            return Err(Error::input("this is incremental sparse6; `copyg -s` converts it"));
        }
        let (is_sparse, line) = line.strip_prefix(':').map_or((false, line), |rest| (true, rest));
        let format = if is_sparse { "sparse6" } else { "graph6" };
        let damaged = |how: &str| Err(Error::input(format_args!("this is not {format}: {how}")));
        if let Some(sign) = line.chars().find(|sign| !('?'..='~').contains(sign)) {
            return damaged(&format!("it holds {sign:?}, and only `?` to `~` can occur"));
        }
        let parts = match line.as_bytes() {
            [b'~', rest @ ..] => rest.split_at_checked(3),
            whole => whole.split_at_checked(1),
        };
        let Some((count, signs)) = parts else {
            return damaged("it ends within the number of vertices");
        };
        let vertices = number(bits(count));
        let pairs = u64::from(vertices) * u64::from(vertices.saturating_sub(1)) / 2;
        let (needed, found) = (pairs.div_ceil(6), signs.len() as u64);
        if !is_sparse && found != needed {
            return damaged(&format!(
                "{vertices} vertices need {needed} more characters, and it has {found}"
            ));
        }
        if !is_sparse && bits(signs).skip(pairs as usize).any(|bit| bit) {
            return damaged("its last character has bits beyond the last pair of vertices");
        }
        Ok(Self { vertices, is_sparse, signs })
    }

    /// Each edge once, with its smaller end first.
    pub(crate) fn edges(&self) -> Vec<(u32, u32)> {
        if self.is_sparse {
            let mut edges = self.listed_edges();
            edges.sort_unstable_by_key(|&(earlier, later)| (later, earlier));
            edges.dedup();
            return edges;
        }
        pairs(self.vertices)
            .zip(bits(self.signs))
            .filter_map(|(pair, bit)| bit.then_some(pair))
            .collect()
    }

    /// A vertex that is joined to itself, which only sparse6 can say.
    pub(crate) fn looped_vertex(&self) -> Option<u32> {
        let edges = if self.is_sparse { self.listed_edges() } else { Vec::new() };
        edges.into_iter().find(|(from, to)| from == to).map(|edge| edge.0)
    }

    /// Each item of sparse6 is a bit that advances the current vertex, and then another vertex. If
    /// that is larger it becomes the current one, and otherwise the two are joined. The padding
    /// either is too short for an item or leads beyond the last vertex.
    fn listed_edges(&self) -> Vec<(u32, u32)> {
        let width = self.vertices.next_power_of_two().ilog2() as usize;
        let (mut edges, mut current, mut stream) = (Vec::new(), 0, bits(self.signs));
        for _ in 0..6 * self.signs.len() / (1 + width) {
            current += number(stream.by_ref().take(1));
            let other = number(stream.by_ref().take(width));
            if current >= self.vertices {
                break;
            } else if other > current {
                current = other;
            } else {
                edges.push((other, current));
            }
        }
        edges
    }
}

/// Each two of so many `vertices`, in the order of graph6.
pub(crate) fn pairs(vertices: u32) -> impl Iterator<Item = (u32, u32)> {
    (1..vertices).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

fn bits(signs: &[u8]) -> impl Iterator<Item = bool> {
    signs.iter().flat_map(|sign| (0..6).rev().map(move |bit| (sign - ZERO) >> bit & 1 == 1))
}

fn number(bits: impl Iterator<Item = bool>) -> u32 {
    bits.fold(0, |number, bit| 2 * number + u32::from(bit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse6_lists_the_edges_and_its_padding_is_none() {
        for (line, vertices, edges) in [
            // The example of McKay's description of the format.
            (":Fa@x^", 7, &[(0, 1), (0, 2), (1, 2), (5, 6)][..]),
            // A triangle beside a lone vertex, where padding of all ones would be a loop.
            (":CcJ", 4, &[(0, 1), (0, 2), (1, 2)]),
            (":An", 2, &[(0, 1)]),
            (":@", 1, &[]),
            (":?", 0, &[]),
        ] {
            let graph = Encoded::new(line).unwrap();
            assert_eq!((graph.vertices, &graph.edges()[..]), (vertices, edges), "{line}");
        }
    }
}
