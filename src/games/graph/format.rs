//! Tells the format of a graph's file from its contents, since standard input has no name.

use std::path::Path;

use serde::de::IgnoredAny;

use super::{dimacs, layout, nauty};
use crate::error::{Error, Result};

/// The lines that decide the format.
const OPENING_LINES: usize = 100;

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
        refuse_foreign(text)?;
        if extension == "tgf" {
            return Err(foreign(
                "TGF",
                "list each edge on a line, and each vertex without its label",
            ));
        }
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

/// `showg` gives each graph a title. With `-eq` it writes only the counts, and then several edges
/// to a line with two spaces between them.
fn is_showg(lines: &[String]) -> bool {
    let is_pair = |text: &str| text.split(' ').map(|it| it.parse::<u64>().is_ok()).eq([true; 2]);
    let has_edges = |line: &str| line.contains("  ") && line.split("  ").take(2).all(is_pair);
    lines.iter().any(|line| line.starts_with("graph ") && line.contains(", order "))
        || matches!(lines, [counts, edges, ..] if is_pair(counts) && has_edges(edges))
}

fn foreign(name: &str, advice: &str) -> Error {
    Error::input(format_args!("this is {name}, which is not read; {advice}"))
}

/// The error for a format from which the Python expression `graph` makes a graph of NetworkX.
/// An edge list alone would lose the vertices that have no edge.
pub(super) fn convertible(name: &str, graph: &str) -> Error {
    let program = format!(
        "import csv, networkx as nx; G = {graph}; \
         csv.writer(open('edges.csv', 'w')).writerows([('from', 'to'), *G.edges(), *((v, '') for v in G)])"
    );
    foreign(name, &format!("convert it to an edge list in Python:\n  {program}"))
}

fn refuse_foreign(text: &str) -> Result<()> {
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    // Only the beginning of a line matters, and one line may hold the whole file.
    let beginning = |line: &str| line.chars().take(200).collect::<String>().to_lowercase();
    let lines: Vec<String> = lines.take(OPENING_LINES).map(beginning).collect();
    let begins = |start: &str| lines.iter().any(|line| line.starts_with(start));
    let is_xml = |tag: &str| begins("<") && lines.iter().any(|line| line.contains(tag));
    let opens = |word: &str, bracket: &str| {
        lines.iter().enumerate().any(|(index, line)| {
            let Some(rest) = line.trim_start_matches("strict ").strip_prefix(word) else {
                return false;
            };
            // The word may also name a vertex, before NetworkX's `{}` or `{'weight': 1}`.
            let is_block = |inside: &str| !inside.starts_with(['}', '\'']);
            let is_name = |name: &str| name.is_empty() || name.starts_with(' ');
            match rest.split_once(bracket) {
                Some((name, inside)) => is_name(name) && is_block(inside),
                None => is_name(rest) && lines.get(index + 1).is_some_and(|next| next == bracket),
            }
        })
    };
    let is_json = || {
        text.trim_start().starts_with(['[', '{'])
            && serde_json::from_str::<IgnoredAny>(text).is_ok()
    };
    Err(if opens("graph", "{") || opens("digraph", "{") {
        convertible("DOT", "nx.nx_pydot.read_dot(FILE)")
    } else if opens("graph", "[") && lines.iter().any(|line| line.contains("node")) {
        convertible("GML", "nx.read_gml(FILE, label='id')")
    } else if is_xml("<graphml") {
        convertible("GraphML", "nx.read_graphml(FILE)")
    } else if is_xml("<gexf") {
        convertible("GEXF", "nx.read_gexf(FILE)")
    } else if ["*vertices", "*edges", "*arcs"].into_iter().any(begins) {
        convertible("Pajek", "nx.read_pajek(FILE)")
    } else if begins("leda.graph") {
        convertible("LEDA", "nx.read_leda(FILE)")
    } else if begins("%%matrixmarket") {
        let matrix = "__import__('scipy.io').io.mmread(FILE)";
        convertible("a Matrix Market file", &format!("nx.DiGraph({matrix})"))
    } else if is_showg(&lines) {
        foreign("a listing by nauty's `showg`", "give the graph6 file that it was made from")
    } else if begins("edge_data_section") {
        foreign("TSPLIB", "write a line `p edge VERTICES EDGES`, and below it only the edges")
    } else if begins("<?xml") {
        foreign("XML", "write each edge on its own line, as in `a,b`")
    } else if is_json() {
        foreign("JSON", "write each edge on its own line, as in `a,b`, and each lone vertex")
    } else {
        return Ok(());
    })
}
