//! The arguments of a call, as `nimbers._call` prepares them, read into the parts of a request.

use std::fmt::Display;
use std::path::PathBuf;

use nimbers::commands::{self, Counting, Games, Play, Positions, Region, Saves, parse};
use nimbers::parse_count;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::InputError;
use crate::games::Source;

#[derive(FromPyObject)]
pub enum GivenGame {
    Notation(String),
    Held(Py<Source>),
}

pub struct Keywords<'py> {
    /// Those that have not been read yet.
    left: Bound<'py, PyDict>,
    /// The games among them that Python holds.
    held: Vec<Py<Source>>,
}

impl<'py> Keywords<'py> {
    pub fn new(keywords: Bound<'py, PyDict>) -> Self {
        Self { left: keywords, held: Vec::new() }
    }

    /// The games that Python holds. A keyword that no request took would be silently ignored, so
    /// it is an error.
    pub fn finish(self) -> PyResult<Vec<Py<Source>>> {
        if !self.left.is_empty() {
            let names = self.left.keys();
            return Err(PyRuntimeError::new_err(format!("nimbers has a bug, and ignores {names}")));
        }
        Ok(self.held)
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.left.call_method1("pop", (name,))?.extract().map_err(Into::into)
    }

    /// Reads a keyword's text as the program reads that of its flag.
    pub fn optional<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let text: Option<String> = self.take(name)?;
        text.map(|text| parse(&text).map_err(|error| invalid(name, error))).transpose()
    }

    pub fn required<T, E: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<T> {
        self.optional(name, parse)?.ok_or_else(|| invalid(name, "it cannot be None"))
    }

    pub fn count(&self, name: &str) -> PyResult<Option<u64>> {
        self.optional(name, parse_count)
    }

    pub fn source(&mut self, game: GivenGame) -> commands::Source {
        match game {
            GivenGame::Notation(notation) => commands::Source::Notation(notation),
            GivenGame::Held(held) => {
                let source = held.get().source.clone();
                self.held.push(held);
                source
            }
        }
    }

    pub fn games(&mut self) -> PyResult<Games> {
        let play = Play {
            ranges: self.take("for_")?,
            misere: self.take("misere")?,
            to_move: self.required("to_move", str::parse)?,
        };
        Ok(Games { source: self.source(self.take("game")?), play })
    }

    pub fn region(&mut self) -> PyResult<Region> {
        Ok(Region {
            from: self.optional("from_", parse::bound)?,
            to: self.optional("to", parse::bound)?,
            length: self.optional("length", parse::length)?,
            games: self.games()?,
            outcomes: self.take("outcomes")?,
        })
    }

    pub fn counting(&mut self) -> PyResult<Counting> {
        Ok(Counting { remoteness: self.take("remoteness")?, suspense: self.take("suspense")? })
    }

    pub fn positions(&mut self) -> PyResult<Positions> {
        Ok(Positions {
            region: self.region()?,
            counting: self.counting()?,
            filter: self.take("where")?,
        })
    }

    pub fn checkpoint(&self) -> PyResult<Option<Saves>> {
        let interval = self.required("checkpoint_every", parse::seconds)?;
        Ok(self.take::<Option<PathBuf>>("checkpoint")?.map(|path| Saves { path, interval }))
    }
}

/// Names the flag too, as the library's other messages do.
fn invalid(keyword: &str, cause: impl Display) -> PyErr {
    let flag = keyword.trim_end_matches('_').replace('_', "-");
    InputError::new_err(format!("invalid value for {keyword}= (--{flag}): {cause}"))
}
