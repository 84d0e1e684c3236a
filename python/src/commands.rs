//! From a function's keywords to the request of its command.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use nimbers::commands::{
    Certificate, Command, Context, FormatName, Games, Render, execute, games, guess, identify,
    learn, parse, period, plot, quotient, report, solve, stats, sweep, table, verify,
};
use nimbers::{Settings, parse_count};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::{GivenGame, Keywords};
use crate::output::Output;

/// A result, and the warnings that came with it.
type Warned<T> = (T, Vec<String>);

/// Runs the command of this `name`.
#[pyfunction]
pub fn run(py: Python<'_>, name: &str, keywords: Bound<'_, PyDict>) -> PyResult<Warned<Output>> {
    let mut given = Keywords::new(keywords);
    match name {
        "table" => {
            let request = table::Request {
                positions: given.positions()?,
                genus: given.take("genus")?,
                checkpoint: given.checkpoint()?,
            };
            answer(py, request, given)
        }
        "period" => {
            let request = period::Request {
                games: given.games()?,
                max: given.count("max")?,
                outcomes: given.take("outcomes")?,
                counting: given.counting()?,
                checkpoint: given.checkpoint()?,
            };
            answer(py, request, given)
        }
        "stats" => {
            let request = stats::Request {
                positions: given.positions()?,
                sum: given.take("sum")?,
                checkpoint: given.checkpoint()?,
            };
            answer(py, request, given)
        }
        "solve" => {
            let Games { source, play } = given.games()?;
            let mut sum = vec![(source, vec![given.take("position")?])];
            for (game, position) in given.take::<Vec<(GivenGame, String)>>("more")? {
                sum.push((given.source(game), vec![position]));
            }
            let request = solve::Request {
                sum,
                play,
                compound: given.required("compound", parse::name)?,
                explain: given.take("explain")?,
                max_moves: given.required("max_moves", parse_count)?,
                checkpoint: given.checkpoint()?,
            };
            answer(py, request, given)
        }
        "verify" => {
            let others: Vec<(String, GivenGame)> = given.take("with_")?;
            let request = verify::Request {
                with: others.into_iter().map(|(name, game)| (name, given.source(game))).collect(),
                region: given.region()?,
                counting: given.counting()?,
                claim: given.take("claim")?,
                filter: given.take("where")?,
                budget: given.count("budget")?,
                certificate: Certificate { path: given.take("certificate")? },
            };
            answer(py, request, given)
        }
        "guess" => {
            let request = guess::Request { positions: given.positions()? };
            answer(py, request, given)
        }
        "learn" => {
            let request = learn::Request {
                games: given.games()?,
                outcomes: given.take("outcomes")?,
                base: given.optional("base", str::parse)?,
                to: given.count("to")?,
                certificate: Certificate { path: given.take("certificate")? },
            };
            answer(py, request, given)
        }
        "identify" => {
            let request = identify::Request {
                values: given.source(given.take("values")?),
                to: given.count("to")?,
                max_matches: given.required("max_matches", str::parse)?,
            };
            answer(py, request, given)
        }
        "quotient" => {
            let request = quotient::Request {
                games: given.games()?,
                to: given.count("to")?,
                budget: given.count("budget")?,
                checkpoint: given.checkpoint()?,
            };
            answer(py, request, given)
        }
        "plot" => {
            let request = plot::Request {
                positions: given.positions()?,
                kind: given.optional("kind", parse::name)?,
                width: given.optional("width", parse::width)?,
                title: given.take("title")?,
            };
            answer(py, request, given)
        }
        "report" => answer(py, report::Request { region: given.region()?, command: None }, given),
        "sweep" => {
            let request = sweep::Request {
                games: given.games()?,
                max: given.count("max")?,
                outcomes: given.take("outcomes")?,
                rare: given.take("rare")?,
                shard: given.optional("shard", parse::shard)?,
            };
            rows(py, given, |context, out| request.run(context, out))
        }
        "merge" => {
            let shards: Vec<PathBuf> = given.take("shards")?;
            rows(py, given, move |context, _| sweep::merge(&shards, context))
        }
        "games" => match (given.take("rules")?, given.take("for_")?) {
            (None, _) => answer(py, games::Request, given),
            (Some(game), ranges) => {
                answer(py, games::RulesRequest { source: given.source(game), ranges }, given)
            }
        },
        _ => Err(PyValueError::new_err(format!("there is no command {name}"))),
    }
}

fn answer<C: Command + Send + 'static>(
    py: Python<'_>,
    request: C,
    given: Keywords<'_>,
) -> PyResult<Warned<Output>> {
    let (job, formats) = (Job::new(given)?, request.formats());
    let resources = job.resources.clone();
    // Python prints nothing, and asks the report for a format when it wants one.
    let (report, warnings) = job.run(py, |context| execute(request, context, |_, _, _| Ok(())))?;
    Ok((Output::new(report, formats, resources), warnings))
}

/// The rows of a sweep, which `write` writes to the output file or else to its second argument.
fn rows(
    py: Python<'_>,
    given: Keywords<'_>,
    write: impl FnOnce(&mut Context, &mut Vec<u8>) -> nimbers::Result<()> + Send + 'static,
) -> PyResult<Warned<Output>> {
    let job = Job::new(given)?;
    let resources = job.resources.clone();
    let (csv, warnings) = job.run(py, |context| {
        let mut csv = Vec::new();
        write(context, &mut csv)?;
        Ok(context.output.as_ref().map_or(Ok(csv), fs::read)?)
    })?;
    Ok((Output::new(Csv(csv), &[FormatName::Csv], resources), warnings))
}

struct Csv(Vec<u8>);

impl Render for Csv {
    fn write(&self, _: FormatName, out: &mut dyn Write, _: &Settings) -> nimbers::Result<()> {
        Ok(out.write_all(&self.0)?)
    }
}
