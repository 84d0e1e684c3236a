//! The library's errors as Python's exceptions.

use nimbers::ErrorKind;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pyo3::import_exception!(nimbers._errors, InputError);
pyo3::import_exception!(nimbers._errors, LimitError);

pub fn exception(error: nimbers::Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Io | ErrorKind::ClosedPipe => PyOSError::new_err(message),
        _ => LimitError::new_err(message),
    }
}
