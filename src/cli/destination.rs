//! Where a result goes and in which format, settled before the work begins.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use nimbers::{ErrorKind, OutputFile, Settings, Table};

use super::context::Context;
use super::failure::{Failure, Result};
use super::host::Finished;

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write to FILE, in the format of its extension; - is standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format, whatever the extension
    #[arg(long, global = true, ignore_case = true)]
    format: Option<FormatName>,

    /// Short for --format json
    #[arg(long, global = true)]
    json: bool,
}

/// Every format of any command.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FormatName {
    Text,
    Csv,
    Json,
    #[value(alias = "b-file")]
    Bfile,
    #[value(alias = "tex")]
    Latex,
    Npy,
    Nimt,
    Png,
    Svg,
    #[value(alias = "gv")]
    Dot,
    #[value(alias = "htm")]
    Html,
    #[value(alias = "game")]
    Rules,
}

impl FormatName {
    pub fn name(self) -> String {
        self.to_possible_value().expect("no format is hidden").get_name().to_owned()
    }

    fn has_extension(self, extension: &str) -> bool {
        Self::from_str(extension, true) == Ok(self)
            || matches!(self, Self::Bfile | Self::Text) && extension.eq_ignore_ascii_case("txt")
    }

    fn is_binary(self) -> bool {
        matches!(self, Self::Npy | Self::Nimt | Self::Png)
    }
}

/// The formats that a command writes, each with the command's own name for it. The first is the
/// default, and of two with one extension the later gets it.
pub type Formats<F> = [(FormatName, F)];

impl OutputFlags {
    /// `None` for standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The file for a command that writes CSV alone, and writes it in its own way.
    pub fn csv_path(&self) -> Result<Option<&Path>> {
        self.choose(&[(FormatName::Csv, ())])?;
        Ok(self.path())
    }

    /// Whether `-o` names `other`, which need not exist yet.
    pub fn writes_to(&self, other: &Path) -> bool {
        self.path().is_some_and(|path| OutputFile::would_change(path, other))
    }

    /// Whether the user said anything about the output.
    pub fn is_given(&self) -> bool {
        self.output.is_some() || self.format.is_some() || self.json
    }

    fn choose<F: Copy>(&self, formats: &Formats<F>) -> Result<(FormatName, F)> {
        let named = match (self.format, self.json) {
            (None | Some(FormatName::Json), true) => Some(FormatName::Json),
            (Some(_), true) => {
                return Err(Failure::input("--json and --format disagree; drop one"));
            }
            (format, false) => format,
        };
        let extension = self.path().and_then(Path::extension).map(|text| text.to_string_lossy());
        let (found, request) = match (named, extension) {
            (Some(name), _) => (formats.iter().find(|format| format.0 == name), name.name()),
            (None, Some(extension)) => (
                formats.iter().rfind(|format| format.0.has_extension(&extension)),
                format!("a .{extension} file"),
            ),
            (None, None) => return Ok(formats[0]),
        };
        found.copied().ok_or_else(|| {
            let names: Vec<_> = formats.iter().map(|format| format.0.name()).collect();
            let names = names.join(", ");
            Failure::input(format!("this command cannot write {request}; --format takes {names}"))
        })
    }
}

pub struct Destination<'a, F> {
    pub format: F,
    /// Every format that a host may ask for later.
    formats: Vec<(FormatName, F)>,
    table: Option<Arc<Table>>,
    /// `None` for standard output.
    file: Option<OutputFile>,
    context: &'a Context,
}

impl<'a> Destination<'a, ()> {
    /// Like [`Destination::check`], for a result that has only one form.
    pub fn check_plain(context: &'a Context) -> Result<Self> {
        let check = |path| context.signals.deferred(|| Ok(OutputFile::check(path)?));
        let file = context.output.path().map(check).transpose()?;
        Ok(Self { format: (), formats: Vec::new(), table: None, file, context })
    }
}

impl<'a, F: Copy + Send + Sync + 'static> Destination<'a, F> {
    /// Call this before the work: it fails if the result could not be written.
    pub fn check(context: &'a Context, formats: &Formats<F>) -> Result<Self> {
        let (name, format) = context.output.choose(formats)?;
        let file = Destination::check_plain(context)?.file;
        if file.is_none()
            && context.host.is_none()
            && name.is_binary()
            && io::stdout().is_terminal()
        {
            let name = name.name();
            return Err(Failure::input(format!(
                "{name} is not for a terminal; add -o FILE.{name}"
            )));
        }
        Ok(Self { format, formats: formats.to_vec(), table: None, file, context })
    }

    /// Withdraws the formats that this result turns out not to have.
    pub fn leave_out(&mut self, is_missing: impl Fn(F) -> bool) {
        self.formats.retain(|format| !is_missing(format.1));
    }

    /// Says that the result is `table`, whose values a host can then read directly.
    pub fn with_table(self, table: Arc<Table>) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Writes the result in the chosen format. A host gets it in the place of standard output.
    pub fn deliver(
        self,
        write: impl Fn(F, &mut dyn Write, &Settings) -> nimbers::Result<()> + Send + Sync + 'static,
    ) -> Result {
        if self.file.is_some() || self.context.host.is_none() {
            self.write(|out| write(self.format, out, &self.context.settings))?;
        }
        let Self { formats, table, context, .. } = self;
        if let Some(host) = &context.host {
            let names = formats.iter().map(|format| format.0).collect();
            let write = move |name, out: &mut dyn Write, settings: &Settings| {
                let format = formats.iter().find(|format| format.0 == name);
                write(format.expect("a host asks for a listed format").1, out, settings)
            };
            host.keep(Finished { formats: names, write: Box::new(write), table });
        }
        Ok(())
    }

    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> nimbers::Result<()>) -> Result {
        match &self.file {
            Some(file) if file.is_atomic() => {
                self.context.signals.deferred(|| Ok(file.write(contents)?))
            }
            Some(file) => Ok(file.write(contents)?),
            None => {
                self.context.reporter.stop();
                let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                let written = contents(&mut out).and_then(|()| Ok(out.flush()?));
                written.map_err(|error| match error.kind() {
                    ErrorKind::Io => Failure::limit(format!("cannot write the output: {error}")),
                    _ => error.into(),
                })
            }
        }
    }
}
