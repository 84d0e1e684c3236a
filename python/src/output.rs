//! A command's result, which Python can ask for in any of the command's formats.

use std::io::{self, Write};
use std::sync::Arc;

use nimbers::{Settings, Table};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::cli::failure::Failure;
use crate::cli::host::Finished;
use crate::job::{Manner, Threads, exception, watched};

#[pyclass(frozen, module = "nimbers._native")]
pub struct Output {
    finished: Arc<Finished>,
    settings: Settings,
    threads: Threads,
}

impl Output {
    pub fn new(finished: Finished, settings: Settings, threads: Threads) -> Self {
        Self { finished: Arc::new(finished), settings, threads }
    }

    fn table(&self) -> PyResult<&Table> {
        self.finished.table.as_deref().ok_or_else(|| PyTypeError::new_err("this is no table"))
    }

    fn bytes(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        let finished = self.finished.clone();
        let Some(&format) = finished.formats.iter().find(|it| it.name() == format) else {
            let names = self.formats().join(", ");
            return Err(exception(Failure::input(format!(
                "there is no {format}; choose from {names}"
            ))));
        };
        // Only a table or a picture takes long enough to be worth threads of its own.
        let is_long = finished.table.is_some() || ["png", "svg"].contains(&&*format.name());
        let manner = if is_long { Manner::Apart { waits: false } } else { Manner::Here };
        let write = move |settings: Settings| {
            let mut out = Bounded { bytes: Vec::new(), limit: settings.memory(), is_full: false };
            match (finished.write)(format, &mut out, &settings) {
                Err(_) if out.is_full => Err(beyond_memory()),
                written => Ok(written.map(|()| out.bytes)?),
            }
        };
        watched(py, &self.settings, self.threads, manner, write)?.map_err(exception)
    }
}

fn beyond_memory() -> Failure {
    Failure::limit(
        "the result does not fit in memory in this form; save it with output=, or raise memory=",
    )
}

#[pymethods]
impl Output {
    /// The names of the formats, with the command's default first.
    fn formats(&self) -> Vec<String> {
        self.finished.formats.iter().map(|format| format.name()).collect()
    }

    /// What the command writes in this format.
    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        self.bytes(py, format)
    }

    /// The same as an array, which is made without a copy.
    fn render_array<'py>(
        &self,
        py: Python<'py>,
        format: &str,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(self.bytes(py, format)?.into_pyarray(py))
    }

    /// Raises `LimitError` unless an array of so many bytes is within the job's memory limit.
    fn require_memory(&self, bytes: f64) -> PyResult<()> {
        if bytes <= self.settings.memory() as f64 {
            Ok(())
        } else {
            Err(exception(beyond_memory()))
        }
    }

    fn is_table(&self) -> bool {
        self.finished.table.is_some()
    }

    fn columns(&self) -> PyResult<Vec<String>> {
        Ok(self.table()?.columns().to_vec())
    }

    fn positions(&self) -> PyResult<u64> {
        Ok(self.table()?.positions())
    }

    fn holds_outcomes(&self) -> PyResult<bool> {
        Ok(self.table()?.holds_outcomes())
    }

    /// The first and last value of each coordinate, if the positions fill a box.
    fn ranges(&self) -> PyResult<Option<Vec<(i64, i64)>>> {
        Ok(self.table()?.ranges().map(|all| all.into_iter().map(|it| it.into_inner()).collect()))
    }

    /// The coordinates of all positions, end to end.
    fn coordinates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let table = self.table()?;
        Ok(py.detach(|| table.iter_positions().flatten().collect::<Vec<_>>()).into_pyarray(py))
    }

    fn label(&self, column: usize, coordinate: i64) -> PyResult<Option<String>> {
        Ok(self.table()?.label(column, coordinate).map(String::from))
    }

    /// The nimber, or the number of the outcome, if the table has this position.
    fn value(&self, position: Vec<i64>) -> PyResult<Option<u64>> {
        let table = self.table()?;
        let outcome = || table.outcome(&position).map(|outcome| outcome as u64);
        Ok(table.nimber(&position).map(|nimber| nimber.0).or_else(outcome))
    }
}

/// A buffer that refuses to grow beyond the memory limit.
struct Bounded {
    bytes: Vec<u8>,
    limit: u64,
    is_full: bool,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full = (self.bytes.len() + bytes.len()) as u64 > self.limit;
        if self.is_full { Err(io::ErrorKind::OutOfMemory.into()) } else { self.bytes.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
