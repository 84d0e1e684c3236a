//! The games that Python holds, for which there is no notation.

use std::sync::{Arc, Mutex};

use nimbers::{Game, NumberedRules, commands};
use pyo3::intern;
use pyo3::prelude::*;

use crate::errors::exception;

/// The text of a rule file, or a game whose options come from a Python function.
#[pyclass(frozen, module = "nimbers._native")]
pub struct Source {
    pub source: commands::Source,
    raised: Raised,
}

/// The exception that stopped a job, until the call that started the job raises it again.
type Raised = Arc<Mutex<Option<PyErr>>>;

#[pymethods]
impl Source {
    /// With `check`, a mistake in the rules is raised at once.
    #[staticmethod]
    fn from_rules(name: String, text: String, check: bool) -> PyResult<Self> {
        if check {
            Game::from_rules(&name, &text).map_err(exception)?;
        }
        Ok(Self { source: commands::Source::Rules { name, text }, raised: Raised::default() })
    }

    /// `numbering` has the methods of [`NumberedRules`].
    #[staticmethod]
    fn from_options(name: &str, coordinates: Vec<String>, numbering: Py<PyAny>) -> PyResult<Self> {
        let raised = Raised::default();
        let rules = Numbering { object: numbering, raised: raised.clone() };
        let game = Game::from_options(name, &coordinates, rules).map_err(exception)?;
        Ok(Self { source: commands::Source::Game(game), raised })
    }
}

impl Source {
    pub fn calls_python(&self) -> bool {
        matches!(self.source, commands::Source::Game(_))
    }

    pub fn take_exception(&self) -> Option<PyErr> {
        self.raised.lock().ok()?.take()
    }
}

struct Numbering {
    object: Py<PyAny>,
    raised: Raised,
}

impl Numbering {
    fn ask<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Option<T> {
        let answer = Python::attach(|py| call(self.object.bind(py)));
        answer.map_err(|error| self.raised.lock().map(|mut it| *it = Some(error)).ok()).ok()
    }
}

impl NumberedRules for Numbering {
    fn options(&self, position: usize) -> Option<Vec<Vec<usize>>> {
        self.ask(|it| it.call_method1(intern!(it.py(), "options"), (position,))?.extract())
    }

    fn at(&self, coordinates: &[i64]) -> Option<usize> {
        self.ask(|it| it.call_method1(intern!(it.py(), "at"), (coordinates,))?.extract())
    }

    fn write(&self, position: usize) -> String {
        let text =
            self.ask(|it| it.call_method1(intern!(it.py(), "write"), (position,))?.extract());
        text.unwrap_or_default()
    }
}
