//! Recognises the formats of graphs that are not read, and says how to convert each.

use std::ffi::OsStr;

use serde::de::IgnoredAny;

use crate::error::{Error, Result};

/// The lines that decide the format.
pub(super) const OPENING_LINES: usize = 100;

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

pub(super) fn refuse(extension: &OsStr, text: &str) -> Result<()> {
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
    } else if extension == "tgf" {
        foreign("TGF", "list each edge on a line, and each vertex without its label")
    } else {
        return Ok(());
    })
}
