//! `--certificate`, for the commands that prove by induction.

use std::path::PathBuf;

use nimbers::OutputFile;

use super::context::Context;
use super::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct CertificateFlag {
    /// Also write the proof as a program for MONA, which checks it independently
    #[arg(long, value_name = "FILE.mona")]
    certificate: Option<PathBuf>,
}

/// Where the certificate goes, if one was asked for.
pub struct Certificate<'a> {
    file: Option<OutputFile>,
    context: &'a Context,
}

impl CertificateFlag {
    /// Call this before the work: it fails if the certificate could not be written.
    pub fn check<'a>(&self, context: &'a Context) -> Result<Certificate<'a>> {
        if self.certificate.as_ref().is_some_and(|path| context.output.writes_to(path)) {
            return Err(Failure::input("--certificate and -o name the same file; change one"));
        }
        let check = |path: &PathBuf| {
            context.inputs.protect("--certificate", path)?;
            context.signals.deferred(|| Ok(OutputFile::check(path)?))
        };
        Ok(Certificate { file: self.certificate.as_ref().map(check).transpose()?, context })
    }
}

impl Certificate<'_> {
    pub fn is_wanted(&self) -> bool {
        self.file.is_some()
    }

    /// Writes the `program`, or fails with the `reason` why there is none.
    pub fn write(self, program: impl FnOnce() -> Option<String>, reason: &str) -> Result {
        let Some(file) = self.file else { return Ok(()) };
        let program = program()
            .ok_or_else(|| Failure::limit(format!("no certificate was written: {reason}")))?;
        self.context
            .signals
            .deferred(|| Ok(file.write(|out| Ok(out.write_all(program.as_bytes())?))?))
    }
}
