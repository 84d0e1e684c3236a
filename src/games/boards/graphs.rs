//! The graphs that Node-Kayles and Arc-Kayles are played on, and the names of their vertices.

use std::fmt::Display;
use std::path::Path;

use super::graph6::Graph6;
use super::split_size;
use crate::games::by_size::Sizes;
use crate::games::graph::nauty::pairs;
use crate::games::graph::{EdgeList, Format, GraphFile};
use crate::games::prelude::*;
use crate::games::squares::square_name;
use crate::io::text::STANDARD_INPUT;
use crate::rules::board::{Layout, MOST_CELLS};
use crate::rules::removals::NumberSet;

/// A graph for each size, or the graphs of a file.
#[derive(Clone, Debug)]
pub(super) enum Graphs {
    /// The cells of a board.
    Squares(Step),
    /// The numbers from 1, joined at these distances.
    Distances(Vec<u32>),
    Cycle,
    Complete,
    Wheel,
    Petersen,
    Listed(Arc<EdgeList>),
    Graph6(Arc<Graph6>),
}

/// What joins two cells of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Side,
    King,
    Knight,
    Queen,
}

pub(super) struct Graph {
    pub(super) vertices: u32,
    pub(super) layout: Layout,
    pub(super) edges: Vec<(u32, u32)>,
}

/// Fails if so many `cells` or vertices are more than a board can have.
pub(super) fn cell_count(cells: u128) -> Result<u32> {
    u32::try_from(cells).ok().filter(|&cells| cells <= MOST_CELLS).ok_or_else(|| {
        Error::limit(format_args!(
            "a board has at most {MOST_CELLS} cells or vertices, and this one has {cells}; take a smaller one"
        ))
    })
}

pub(super) fn has_loop(vertex: impl Display) -> Error {
    Error::input(format_args!(
        "`{vertex}` has a loop, an edge to itself; remove it, or for a lone vertex write the name once"
    ))
}

impl Graphs {
    /// The graphs that `text` names, and the size that follows.
    pub(super) fn read<'a>(text: &'a str, settings: &Settings) -> Result<(Self, Option<&'a str>)> {
        if let Some((path, index)) = path_and_index(text) {
            return match (Self::read_file(path, settings)?, index) {
                (Self::Listed(_), Some(index)) => {
                    Err(Error::input(format_args!("{path} holds one graph; leave out `:{index}`")))
                }
                read => Ok(read),
            };
        }
        let (name, size) = split_size(text);
        let name = name.to_lowercase();
        if name == "distance" {
            let (list, size) = split_size(size.unwrap_or_default());
            return Ok((Self::Distances(read_distances(list)?), size));
        }
        let squares = [Step::Side, Step::King, Step::Knight, Step::Queen].map(Self::Squares);
        let others =
            [Self::Distances(vec![1]), Self::Cycle, Self::Complete, Self::Wheel, Self::Petersen];
        let all: Vec<_> = others.into_iter().chain(squares).collect();
        let mut names: Vec<_> = all.iter().map(Self::name).collect();
        if let Some(index) = names.iter().position(|known| *known == name) {
            return Ok((all[index].clone(), size));
        }
        if Path::new(text).is_file() {
            return Err(Error::input(format_args!("for the file of that name, write ./{text}")));
        }
        let hint = suggestion(&name, names.iter().map(String::as_str).chain(["distance"]));
        names.extend(["distance:1,3", "FILE.csv", "FILE.txt", "FILE.g6"].map(String::from));
        Err(Error::input(format_args!("{hint}the graph is {}", one_of(&names))))
    }

    fn read_file(path: &str, settings: &Settings) -> Result<Self> {
        let mut file = GraphFile::read(path, settings)?;
        if file.format == Format::Nauty {
            file.allowance.spend((file.text.lines().count() * Graph6::BYTES_PER_LINE) as u64)?;
            return Ok(Self::Graph6(Arc::new(Graph6::parse(path, file.text)?)));
        }
        let mut list = file.edge_list()?;
        if let Some(&(vertex, _)) = list.edges.iter().find(|(from, to)| from == to) {
            return Err(has_loop(&list.names[vertex as usize]));
        }
        let edges = list.edges.iter().map(|&(from, to)| (from.min(to), from.max(to)));
        list.edges = edges.sorted_unstable().dedup().collect();
        Ok(Self::Listed(Arc::new(list)))
    }

    pub(super) fn name(&self) -> String {
        let name = match self {
            Self::Squares(Step::Side) => "grid",
            Self::Squares(Step::King) => "king",
            Self::Squares(Step::Knight) => "knight",
            Self::Squares(Step::Queen) => "queen",
            Self::Distances(distances) if distances[..] == [1] => "path",
            Self::Distances(distances) => &format!("distance:{}", commas(distances)),
            Self::Cycle => "cycle",
            Self::Complete => "complete",
            Self::Wheel => "wheel",
            Self::Petersen => "petersen",
            Self::Listed(file) => &file.path,
            Self::Graph6(file) => &file.path,
        };
        name.to_owned()
    }

    /// As a sentence.
    pub(super) fn describe(&self) -> String {
        let graph = match self {
            Self::Squares(Step::Side) => "the cells of a board, joined by a shared side",
            Self::Squares(_) => {
                &format!("the cells of a board, joined by one {}'s move", self.name())
            }
            Self::Distances(distances) if distances[..] == [1] => "a path",
            Self::Distances(distances) => {
                let distances: Vec<_> = distances.iter().map(u32::to_string).collect();
                &format!("the numbers from 1, joined where they differ by {}", one_of(&distances))
            }
            Self::Cycle => "a cycle",
            Self::Complete => "complete",
            Self::Wheel => "a cycle and a hub that is joined to all of it",
            Self::Petersen => "the generalised Petersen graph P(n, 2)",
            Self::Listed(_) | Self::Graph6(_) => &format!("from {}", self.name()),
        };
        format!("The graph is {graph}.")
    }

    pub(super) fn sizes(&self) -> Sizes {
        match self {
            Self::Squares(_) => Sizes::Plane,
            Self::Distances(_) | Self::Complete | Self::Listed(_) => Sizes::Line { least: 1 },
            Self::Cycle | Self::Wheel => Sizes::Line { least: 3 },
            Self::Petersen => Sizes::Line { least: 5 },
            Self::Graph6(file) => Sizes::Index { count: file.len() as i64 },
        }
    }

    /// Whether different vertices are joined, by the rows and the columns between them, if that
    /// alone decides it.
    fn joins(&self, rows: u32, columns: u32) -> bool {
        match self {
            Self::Squares(Step::Side) => rows + columns == 1,
            Self::Squares(Step::King) => rows.max(columns) == 1,
            Self::Squares(Step::Knight) => rows * columns == 2,
            Self::Squares(Step::Queen) => rows == 0 || columns == 0 || rows == columns,
            Self::Distances(distances) => distances.binary_search(&columns).is_ok(),
            _ => true,
        }
    }

    /// The neighbours of the cell in `row` and column 0 of a strip without ends, if they lie within
    /// a bounded distance.
    pub(super) fn strip_neighbours(&self, width: u32, row: u32) -> Option<Vec<(u32, i64)>> {
        let reach = match self {
            Self::Squares(step) if *step != Step::Queen => 2,
            Self::Distances(distances) => i64::from(*distances.last()?),
            _ => return None,
        };
        let near = (0..width).flat_map(|row| (-reach..=reach).map(move |column| (row, column)));
        let is_joined = |&(other, column): &(u32, i64)| {
            self.joins(row.abs_diff(other), column.unsigned_abs() as u32)
        };
        Some(near.filter(is_joined).collect())
    }

    pub(super) fn graph(&self, size: &[i64]) -> Result<Graph> {
        let count = match self {
            Self::Listed(file) => file.names.len() as u128,
            Self::Graph6(file) => {
                let (vertices, edges) = file.graph(size[0] as usize);
                return Ok(Graph { vertices, layout: Layout::Loose, edges });
            }
            Self::Wheel => size[0] as u128 + 1,
            Self::Petersen => size[0] as u128 * 2,
            _ => size.iter().map(|&side| side as u128).product(),
        };
        let vertices = cell_count(count)?;
        let n = size.last().map_or(vertices, |&n| n as u32);
        let is_joined = |&(a, b): &(u32, u32)| self.joins(b / n - a / n, (a % n).abs_diff(b % n));
        let by_distance = || pairs(vertices).filter(is_joined).collect();
        let (ring, rim) =
            (|width| Layout::Ring { sectors: n, width }, (0..n).map(|at| (at, (at + 1) % n)));
        let (layout, edges) = match self {
            Self::Squares(_) | Self::Distances(_) => {
                (Layout::Rectangle { rows: vertices / n, columns: n }, by_distance())
            }
            Self::Cycle => (ring(1), rim.collect()),
            Self::Wheel => (ring(1), rim.chain((0..n).map(|at| (at, n))).collect()),
            Self::Petersen => {
                let sector = |(at, next): (u32, u32)| {
                    [(2 * at, 2 * next), (2 * at, 2 * at + 1), (2 * at + 1, (at + 2) % n * 2 + 1)]
                };
                (ring(2), rim.flat_map(sector).collect())
            }
            Self::Listed(file) => (Layout::Loose, file.edges.clone()),
            Self::Complete | Self::Graph6(_) => (Layout::Loose, by_distance()),
        };
        Ok(Graph { vertices, layout, edges })
    }

    /// The name of a vertex of the graph of this `size`.
    pub(super) fn vertex_name(&self, size: &[i64], vertex: u32) -> String {
        match self {
            Self::Squares(_) => square_name(vertex / size[1] as u32, vertex % size[1] as u32),
            Self::Wheel if i64::from(vertex) == size[0] => "hub".to_owned(),
            Self::Petersen => format!("{}{}", ["u", "v"][vertex as usize % 2], vertex / 2 + 1),
            Self::Listed(file) => file.names[vertex as usize].clone(),
            Self::Graph6(_) => vertex.to_string(),
            _ => (vertex + 1).to_string(),
        }
    }
}

/// Reads `1,3` or `1..4`.
fn read_distances(list: &str) -> Result<Vec<u32>> {
    match NumberSet::parse(list) {
        Ok(set) if set.largest() < MOST_CELLS.into() => {
            Ok(set.runs().iter().cloned().flatten().map(|distance| distance as u32).collect())
        }
        _ => Err(Error::input(format_args!(
            "list distances from 1 to {}, as in distance:1,3",
            MOST_CELLS - 1
        ))),
    }
}

/// The parts of `FILE` or `FILE:INDEX`, if `text` is one of those.
pub(crate) fn path_and_index(text: &str) -> Option<(&str, Option<&str>)> {
    match text.rsplit_once(':') {
        Some((path, index)) if looks_like_path(path) && !Path::new(text).exists() => {
            Some((path, Some(index)))
        }
        _ => looks_like_path(text).then_some((text, None)),
    }
}

/// Whether `text` is `-`, or has a folder or an extension, which the `..` of a range is not.
fn looks_like_path(text: &str) -> bool {
    let plain = text.replace("//", "").replace("..", "");
    text == STANDARD_INPUT
        || plain.contains(['/', '\\'])
        || plain.split('.').skip(1).any(|it| it.starts_with(char::is_alphabetic))
}
