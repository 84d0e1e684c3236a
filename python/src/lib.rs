//! The extension module of the Python package.
//!
//! A Python function's keywords become the same request that the program makes of its flags, so
//! Python gets the answers that the program gives.

mod commands;
mod errors;
mod games;
mod job;
mod keywords;
mod law;
mod output;
mod watch;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `nimbers` program, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| nimbers::cli::main(&arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{commands::run, games::Source, law::Law, main, output::Output};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
