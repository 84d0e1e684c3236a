//! A learned automaton as text, as a picture, and as a graph for Graphviz.

mod letters;
mod svg;
#[cfg(test)]
mod tests;
mod walnut;

use std::fmt;
use std::io::Write;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::laws::automata::{Automaton, Meaning, State};
use crate::prose::all_of;
use letters::{label, words};
pub(super) use svg::draw;

/// The most arrows in a picture. With more, nobody could follow one.
const MOST_ARROWS: usize = 400;

impl Automaton {
    /// Writes a picture in SVG. It fails if the automaton is too large to be read that way.
    pub fn write_svg(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        if self.arrows() > MOST_ARROWS {
            return Err(Error::limit(format_args!(
                "the automaton has {} states and {} arrows, and a picture holds at most {MOST_ARROWS} \
                 arrows; write a .dot or .json file",
                self.states(),
                self.arrows()
            )));
        }
        Ok(writeln!(out, "{}", draw(self, title).0)?)
    }

    /// Writes a graph in the DOT language of Graphviz.
    pub fn write_dot(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        let quoted = |text: &str| {
            format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
        };
        let heading = format!("{title}\n{}", self.legend().replace(". ", ".\n"));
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
    pub(crate) fn arrows(&self) -> usize {
        self.states.iter().map(|state| state.next.len()).sum()
    }

    /// How to read a picture, in whole sentences.
    fn legend(&self) -> String {
        let mut legend = self.describe();
        if self.meaning != Meaning::Nimber {
            legend += " Accepting states have two rings.";
        }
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
}

/// A line for each state: what it gives, and where each letter leads.
impl fmt::Display for Automaton {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = |(index, state): (usize, &State)| {
            let start = self.starts.iter().find(|start| start.1 == index);
            let start = start.map(|(kind, _)| format!("start {kind}").trim_end().to_owned());
            let gives = state.output.map(|output| match self.meaning {
                Meaning::Nimber => format!("g={output}"),
                _ => "accepts".to_owned(),
            });
            format!("q{index} {}", start.into_iter().chain(gives).format(", "))
        };
        let heads: Vec<_> = self.states.iter().enumerate().map(head).collect();
        let width = heads.iter().map(|head| head.chars().count()).max().unwrap_or(0);
        for (head, state) in heads.iter().zip(&self.states) {
            let arrow = |(to, letters): &(usize, Vec<usize>)| {
                format!("{} -> q{to}", words(self.reading, letters).join(", "))
            };
            let arrows = state.next.iter().map(arrow).join("; ");
            writeln!(formatter, "{}", format!("{head:width$}  {arrows}").trim_end())?;
        }
        Ok(())
    }
}
