//! The formats of reports, and the choice among them.

use std::path::Path;

use clap::ValueEnum;
use itertools::Itertools;

use crate::error::{Error, Result};

/// Every format of any command. Each of its spellings is an extension too.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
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
    Walnut,
    #[value(alias = "htm")]
    Html,
    #[value(alias = "game")]
    Rules,
}

impl FormatName {
    /// The `named` one of the `offered` formats, or else the one for the extension of `path`.
    pub(super) fn choose(
        offered: &[Self],
        named: Option<Self>,
        path: Option<&Path>,
    ) -> Result<Self> {
        let extension = path.and_then(Path::extension).map(|text| text.to_string_lossy());
        let (found, wanted) = match (named, extension) {
            (Some(named), _) => (offered.iter().find(|&&it| it == named), named.to_string()),
            (None, Some(extension)) => {
                let found = offered.iter().rfind(|format| format.has_extension(&extension));
                (found, format!("a .{extension} file"))
            }
            (None, None) => return Ok(offered[0]),
        };
        found.copied().ok_or_else(|| {
            let names = offered.iter().join(", ");
            Error::input(format!("this command cannot write {wanted}; --format takes {names}"))
        })
    }

    fn has_extension(self, extension: &str) -> bool {
        Self::from_str(extension, true) == Ok(self)
            || matches!(self, Self::Bfile | Self::Text) && extension.eq_ignore_ascii_case("txt")
    }
}
