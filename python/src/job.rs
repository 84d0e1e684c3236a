//! One run of a command: its context, its warnings and the exceptions of the games that it calls.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};

use nimbers::commands::{Context, FormatName, parse};
use nimbers::{Settings, parse_size};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::games::Source;
use crate::keywords::Keywords;
use crate::watch::{Manner, Resources, watched};

pub struct Job {
    pub resources: Resources,
    output: Option<PathBuf>,
    format: Option<FormatName>,
    games: Vec<Py<Source>>,
}

impl Job {
    /// Reads the keywords that every function has, which must be all that are left.
    pub fn new(given: Keywords<'_>) -> PyResult<Self> {
        let memory = given.optional("memory", parse_size)?;
        let resources = Resources {
            settings: memory.into_iter().fold(Settings::default(), Settings::with_memory),
            threads: given.optional("threads", parse::threads)?,
            quiet: given.take("quiet")?,
        };
        let output = given.take::<Option<PathBuf>>("output")?.filter(|it| it != Path::new("-"));
        let format = given.optional("format", parse::name)?;
        Ok(Self { resources, output, format, games: given.finish()? })
    }

    /// Gives the result of `work`, and its warnings.
    pub fn run<T: Send + 'static>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&mut Context) -> nimbers::Result<T> + Send + 'static,
    ) -> PyResult<(T, Vec<String>)> {
        let Self { resources, output, format, games } = self;
        let may_stop_at_once = Arc::new(AtomicBool::new(true));
        // A Python function may rely on its thread, as Sage's do, and Ctrl-C reaches no other.
        let manner = match games.iter().any(|game| game.get().calls_python()) {
            true => Manner::Here,
            false => Manner::Apart { may_leave: may_stop_at_once.clone() },
        };
        let (sender, warnings) = mpsc::channel();
        let warn = Box::new(move |warning: &str| drop(sender.send(warning.to_owned())));
        let ended = watched(py, &resources, manner, move |settings| {
            let (inputs, certificate) = Default::default();
            work(&mut Context {
                settings,
                output,
                format,
                warn,
                may_stop_at_once,
                inputs,
                certificate,
            })
        });
        // Every game gives up its exception, or a later call would raise it.
        let raised: Vec<_> = games.iter().filter_map(|it| it.get().take_exception()).collect();
        if let Some(error) = raised.into_iter().next() {
            return Err(error);
        }
        Ok((ended?.map_err(exception)?, warnings.try_iter().collect()))
    }
}
