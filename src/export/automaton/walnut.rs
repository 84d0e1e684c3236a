//! A learned automaton in the text format of Walnut, the prover of Mousavi and Shallit.

use std::io::Write;

use itertools::Itertools;

use crate::automata::Numeration;
use crate::error::{Error, Result};
use crate::laws::automata::{Automaton, Meaning};

impl Automaton {
    /// Writes a file for Walnut's `Automata Library`, or for its `Word Automata Library` if the last
    /// state gives the nimber. It fails if the game has several kinds of position.
    pub fn write_walnut(&self, out: &mut dyn Write) -> Result<()> {
        if self.starts.len() > 1 {
            return Err(Error::input(
                "an automaton of Walnut has one start, and this has one for each kind of position; \
                 write a .json or .dot file",
            ));
        }
        let reading = self.reading;
        let alphabet = match reading.numeration {
            Numeration::Base(base) => format!("msd_{base}"),
            Numeration::Metallic(1) => "msd_fib".to_owned(),
            Numeration::Metallic(2) => "msd_pell".to_owned(),
            Numeration::TRIBONACCI => "msd_trib".to_owned(),
            _ => format!("{{{}}}", (0..reading.radix()).format(", ")),
        };
        writeln!(out, "{}", vec![alphabet; reading.tracks].join(" "))?;
        for (index, state) in self.states.iter().enumerate() {
            let output = match self.meaning {
                Meaning::Nimber => state.output.map_or(-1, i64::from),
                Meaning::Losing | Meaning::Relation => state.output.is_some().into(),
            };
            writeln!(out, "\n{index} {output}")?;
            let arrows =
                state.next.iter().flat_map(|(to, all)| all.iter().map(move |it| (*it, to)));
            for (letter, to) in arrows.sorted_unstable() {
                writeln!(out, "{} -> {to}", reading.digits(letter).format(" "))?;
            }
        }
        Ok(())
    }
}
