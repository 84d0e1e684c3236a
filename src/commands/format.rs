//! The formats of reports, and the choice among them.

use std::path::Path;

use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};

/// Every format of any command. Each of its spellings is an extension too.
#[derive(
    Clone, Copy, PartialEq, Eq, Display, EnumMessage, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum FormatName {
    Text,
    Csv,
    Json,
    #[strum(to_string = "bfile", serialize = "b-file")]
    Bfile,
    #[strum(to_string = "latex", serialize = "tex")]
    Latex,
    Npy,
    Nimt,
    Png,
    Svg,
    #[strum(to_string = "dot", serialize = "gv")]
    Dot,
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    #[strum(to_string = "rules", serialize = "game")]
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
            let names = offered.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
            Error::input(format!("this command cannot write {wanted}; --format takes {names}"))
        })
    }

    fn has_extension(self, extension: &str) -> bool {
        extension.parse() == Ok(self)
            || matches!(self, Self::Bfile | Self::Text) && extension.eq_ignore_ascii_case("txt")
    }
}
