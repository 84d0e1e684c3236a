//! A proved law, which Python can ask about any position.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::Keywords;

#[pyclass(frozen, module = "nimbers._native")]
pub struct Law(pub nimbers::Law);

#[pymethods]
impl Law {
    /// The law of a game, if one is found, and the warnings.
    #[staticmethod]
    fn find(py: Python<'_>, keywords: Bound<'_, PyDict>) -> PyResult<(Option<Self>, Vec<String>)> {
        let mut given = Keywords::new(keywords);
        let (games, outcomes) = (given.games()?, given.take("outcomes")?);
        Job::new(given)?.run(py, move |context| {
            let game = games.game(context)?.with_outcomes(outcomes);
            Ok(nimbers::law(&game, &context.settings)?.map(Self))
        })
    }

    fn nimber(&self, position: Vec<i64>) -> Option<u64> {
        self.0.nimber(&position).map(|nimber| nimber.0)
    }

    fn outcome(&self, position: Vec<i64>) -> Option<String> {
        self.0.outcome(&position).map(|outcome| outcome.to_string())
    }

    fn has_nimbers(&self) -> bool {
        self.0.has_nimbers()
    }

    fn theorem(&self) -> String {
        self.0.theorem().to_string()
    }

    fn argument(&self) -> String {
        self.0.argument()
    }
}
