//! A command's report, which Python can ask for in any of the command's formats.

use std::any::Any;
use std::io::{self, Write};
use std::sync::Arc;

use nimbers::commands::{FormatName, Render, guess, learn, period, table};
use nimbers::{Settings, Table};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{InputError, LimitError, exception};
use crate::law::Law;
use crate::watch::{Manner, Resources, watched};

#[pyclass(frozen, module = "nimbers._native")]
pub struct Output {
    report: Arc<dyn Render>,
    formats: Vec<FormatName>,
    resources: Resources,
}

impl Output {
    pub fn new(report: impl Render, formats: &[FormatName], resources: Resources) -> Self {
        let formats = formats.iter().copied().filter(|&format| !report.lacks(format)).collect();
        Self { report: Arc::new(report), formats, resources }
    }

    fn report<R: Render>(&self) -> Option<&R> {
        (&*self.report as &dyn Any).downcast_ref()
    }

    fn table(&self) -> PyResult<&Table> {
        match self.report::<table::Report>().map(|report| &report.values) {
            Some(table::Values::Table(table)) => Ok(table),
            _ => Err(PyTypeError::new_err("this is no table")),
        }
    }
}

fn beyond_memory() -> PyErr {
    LimitError::new_err(
        "the result does not fit in memory in this form; save it with output=, or raise memory=",
    )
}

#[pymethods]
impl Output {
    /// The names of the formats, with the command's default first.
    fn formats(&self) -> Vec<String> {
        self.formats.iter().map(FormatName::to_string).collect()
    }

    /// What the command writes in this format.
    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        let Some(&format) = self.formats.iter().find(|it| it.to_string() == format) else {
            let names = self.formats().join(", ");
            return Err(InputError::new_err(format!("there is no {format}; choose from {names}")));
        };
        // Only a table or a picture takes long enough to be worth threads of its own.
        let is_long = self.table().is_ok() || matches!(format, FormatName::Png | FormatName::Svg);
        let manner =
            if is_long { Manner::Apart { may_leave: Arc::new(true.into()) } } else { Manner::Here };
        let report = self.report.clone();
        watched(py, &self.resources, manner, move |settings: Settings| {
            let mut out = Bounded { bytes: Vec::new(), limit: settings.memory(), is_full: false };
            match report.write(format, &mut out, &settings) {
                Err(_) if out.is_full => Err(beyond_memory()),
                written => written.map(|()| out.bytes).map_err(exception),
            }
        })?
    }

    /// The same as an array, which is made without a copy.
    fn render_array<'py>(
        &self,
        py: Python<'py>,
        format: &str,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(self.render(py, format)?.into_pyarray(py))
    }

    /// Raises `LimitError` unless an array of so many bytes is within the job's memory limit.
    fn require_memory(&self, bytes: f64) -> PyResult<()> {
        if bytes <= self.resources.settings.memory() as f64 { Ok(()) } else { Err(beyond_memory()) }
    }

    /// The law that the command proved, if it proved one.
    fn law(&self) -> Option<Law> {
        let of_period = self.report::<period::Report>().and_then(|it| it.found.law());
        let of_guess = self.report::<guess::Report>().and_then(|it| it.found.law.as_ref());
        let of_learn = self.report::<learn::Report>().and_then(|it| it.found.law.as_ref());
        of_period.or(of_guess).or(of_learn).cloned().map(Law)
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

    /// `remoteness` or `suspense`, if the values count moves.
    fn measure(&self) -> PyResult<Option<String>> {
        Ok(self.table()?.measure().map(|measure| format!("{measure:?}").to_lowercase()))
    }

    fn has_generalised_nimbers(&self) -> PyResult<bool> {
        let table = self.table()?;
        Ok(table.iter_positions().next().is_some_and(|it| table.generalised_nimber(&it).is_some()))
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

    /// The nimber, the count of moves or the number of the outcome, if the table has this position.
    fn value(&self, position: Vec<i64>) -> PyResult<Option<u64>> {
        let table = self.table()?;
        let outcome = || table.outcome(&position).map(|outcome| outcome as u64);
        Ok(table
            .nimber(&position)
            .map(|nimber| nimber.0)
            .or(table.length(&position))
            .or_else(outcome))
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
