//! A learned automaton as text, as a picture, and as a graph for Graphviz.

mod letters;
mod svg;
#[cfg(test)]
mod tests;
mod walnut;

use std::fmt;
use std::io::Write;

use itertools::Itertools;

use crate::error::Result;
use crate::laws::automata::{Automaton, Meaning, State};
use crate::prose::all_of;
use letters::{label, words};
pub(super) use svg::diagram;

/// The most arrows in a diagram. With more, nobody could tell which label belongs to which.
const MOST_ARROWS: usize = 30;

impl Automaton {
    /// Writes a picture in SVG: a diagram, or a table if that would have too many arrows to be read.
    pub fn write_svg(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        let picture =
            if self.suits_a_diagram() { diagram(self, title) } else { svg::table(self, title) };
        Ok(writeln!(out, "{}", picture.0)?)
    }

    /// Writes a graph in the DOT language of Graphviz.
    pub fn write_dot(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        let quoted = |text: &str| {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        };
        let heading = format!("{title}\n{}", self.diagram_legend().replace(". ", ".\n"));
        writeln!(out, "digraph automaton {{\n  rankdir=LR;\n  labelloc=t;")?;
        writeln!(out, "  label={};\n  node [shape=circle];", quoted(&heading))?;
        for (index, (kind, state)) in self.starts.iter().enumerate() {
            writeln!(out, "  start{index} [shape=plaintext, label={}];", quoted(kind))?;
            writeln!(out, "  start{index} -> q{state};")?;
        }
        for (from, state) in self.states.iter().enumerate() {
            match (self.meaning, state.output) {
                (_, None) => writeln!(out, "  q{from};")?,
                (Meaning::Nimber, Some(nimber)) => {
                    writeln!(out, "  q{from} [label=\"q{from}\\ng={nimber}\"];")?
                }
                (_, Some(_)) => writeln!(out, "  q{from} [shape=doublecircle];")?,
            }
            for (to, letters) in &state.next {
                writeln!(
                    out,
                    "  q{from} -> q{to} [label={}];",
                    quoted(&label(self.reading, letters))
                )?;
            }
        }
        Ok(writeln!(out, "}}")?)
    }

    /// How many pairs of states a transition joins.
    fn arrows(&self) -> usize {
        self.states.iter().map(|state| state.next.len()).sum()
    }

    pub(super) fn suits_a_diagram(&self) -> bool {
        self.arrows() <= MOST_ARROWS
    }

    /// For each state, its name with what it gives, and where each letter leads.
    pub(super) fn rows(&self) -> Vec<[String; 2]> {
        let row = |(index, state): (usize, &State)| {
            let start = self.starts.iter().find(|start| start.1 == index);
            let start = start.map(|(kind, _)| format!("start {kind}").trim_end().to_owned());
            let gives = state.output.map(|output| match self.meaning {
                Meaning::Nimber => format!("g={output}"),
                _ => "accepts".to_owned(),
            });
            let arrow = |(to, letters): &(usize, Vec<usize>)| {
                format!("{} -> q{to}", words(self.reading, letters).join(", "))
            };
            let head = format!("q{index} {}", start.into_iter().chain(gives).format(", "));
            [head, state.next.iter().map(arrow).join("; ")]
        };
        self.states.iter().enumerate().map(row).collect()
    }

    /// How to read the transitions, in whole sentences.
    pub(super) fn legend(&self) -> String {
        let mut legend = self.describe();
        if self.tracks.len() > 1 {
            let names = all_of(&self.tracks);
            legend +=
                &format!(" A label gives the digits of {names} in that order; * is any digit.");
        }
        if self.meaning != Meaning::Nimber {
            legend += " Digits without an arrow are rejected.";
        }
        legend
    }

    /// The same for a diagram.
    fn diagram_legend(&self) -> String {
        let rings =
            if self.meaning == Meaning::Nimber { "" } else { " Accepting states have two rings." };
        self.legend() + rings
    }
}

/// A line for each state: what it gives, and where each letter leads.
impl fmt::Display for Automaton {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows();
        let width = rows.iter().map(|[head, _]| head.chars().count()).max().unwrap_or(0);
        rows.iter().try_for_each(|[head, arrows]| {
            writeln!(formatter, "{}", format!("{head:width$}  {arrows}").trim_end())
        })
    }
}
