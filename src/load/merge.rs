//! Merging shards, which reads again the family that their manifests name.

use std::path::Path;

use crate::drivers::merge_with;
use crate::error::{Error, Result};
use crate::game::{Family, Game};
use crate::io::output::OutputFile;
use crate::io::text::STANDARD_INPUT;
use crate::settings::Settings;

/// Writes the whole sweep, with its manifest, to `output`.
///
/// Fails before it writes unless `shards` are all the shards of one sweep, each once, finished
/// and unchanged, and `output` is none of them. Their order does not matter.
pub fn merge(
    shards: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    settings: &Settings,
) -> Result<()> {
    let output = output.as_ref();
    if let Some(shard) = shards.iter().find(|it| OutputFile::would_change(output, it.as_ref())) {
        return Err(Error::input(format_args!(
            "the output would overwrite {}, which this command reads; name another file",
            shard.as_ref().display()
        )));
    }
    let read_family = |notation: &str, ranges: &[String]| match Game::file_in(notation) {
        Some(path) if path.as_os_str() == STANDARD_INPUT => {
            Err(Error::input("the sweep's standard input is gone"))
        }
        _ => Family::parse(notation, ranges),
    };
    merge_with(shards, output, read_family, settings)
}
