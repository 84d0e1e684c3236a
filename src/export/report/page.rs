//! The markup of the page. Text gets in only through [`Page::element`], which escapes it.

use std::fmt::Display;
use std::io::{Result, Write};

use crate::export::markup::escaped;

/// What an analysis found, or in words why it does not suit the game.
pub(super) type Finding<T> = std::result::Result<T, String>;

/// The policy makes the browser refuse anything from outside the file.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
"#;

pub(super) struct Page<'a> {
    pub(super) out: &'a mut dyn Write,
}

impl<'a> Page<'a> {
    pub(super) fn begin(out: &'a mut dyn Write, title: &str) -> Result<Self> {
        let mut page = Self { out };
        page.markup(HEAD)?;
        page.element("title", title)?;
        page.markup(concat!("<style>\n", include_str!("page.css"), "</style>\n</head>\n<body>\n"))?;
        page.element("h1", title)?;
        Ok(page)
    }

    pub(super) fn end(mut self) -> Result<()> {
        self.markup("</body>\n</html>\n")
    }

    /// Being static, `markup` cannot come from the user.
    pub(super) fn markup(&mut self, markup: &'static str) -> Result<()> {
        self.out.write_all(markup.as_bytes())
    }

    pub(super) fn element(&mut self, tag: &'static str, text: impl Display) -> Result<()> {
        writeln!(self.out, "<{tag}>{}</{tag}>", escaped(&text.to_string()))
    }

    pub(super) fn section(&mut self, heading: &str) -> Result<()> {
        self.element("h2", heading)
    }

    /// A section that `write` fills, or that says why there is nothing to fill it with.
    pub(super) fn finding<T>(
        &mut self,
        heading: &str,
        finding: &Finding<T>,
        write: impl FnOnce(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        self.section(heading)?;
        match finding {
            Ok(found) => write(self, found),
            Err(reason) => self.element("p", format_args!("Not available: {reason}.")),
        }
    }

    pub(super) fn facts(&mut self, facts: &[(&str, String)]) -> Result<()> {
        self.markup("<dl>\n")?;
        for (name, value) in facts {
            self.element("dt", name)?;
            self.element("dd", value)?;
        }
        self.markup("</dl>\n")
    }

    pub(super) fn table<const N: usize>(
        &mut self,
        header: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Result<()> {
        self.markup("<div class=\"scroll\"><table>\n<tr>")?;
        header.iter().try_for_each(|name| self.element("th", name))?;
        for row in rows {
            self.markup("</tr><tr>")?;
            row.iter().try_for_each(|cell| self.element("td", cell))?;
        }
        self.markup("</tr>\n</table></div>\n")
    }
}
