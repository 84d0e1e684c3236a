//! Text files, however an editor or a spreadsheet encoded them.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::UnicodeNormalization;

use super::allowance::Allowance;
use crate::error::{Error, Result};
use crate::settings::Settings;

/// The path that stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";

/// The [`tidy`] text of a file or of [`STANDARD_INPUT`]. A file that is not there is bad input.
pub(crate) fn read(path: &Path) -> Result<String> {
    read_within(path, &mut Allowance::new(&Settings::default()))
}

/// As [`read`], with the text counted against `allowance`.
pub(crate) fn read_within(path: &Path, allowance: &mut Allowance) -> Result<String> {
    // A pipe has no size, so its bytes are counted once they are read.
    let (file, size): (Box<dyn Read>, _) = if path.as_os_str() == STANDARD_INPUT {
        (Box::new(std::io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        (Box::new(file), size)
    };
    let most = allowance.left().saturating_add(1);
    allowance.spend(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(most).read_to_end(&mut bytes).map_err(unreadable)?;
    allowance.spend((bytes.len() as u64).saturating_sub(size))?;
    if !bytes.is_ascii() || bytes.contains(&b'\r') {
        // Decoding and tidying each make a copy, which is gone when they are done.
        allowance.require(2 * bytes.len() as u64)?;
    }
    tidy(decode(bytes))
}

/// Visits each line of `text`. An error gets the number of its line.
pub(crate) fn for_each_line<'a>(
    text: &'a str,
    mut visit: impl FnMut(&'a str) -> Result<()>,
) -> Result<()> {
    text.lines().zip(1..).try_for_each(|(line, number)| {
        visit(line).map_err(|error| error.within(format_args!("line {number}")))
    })
}

/// Why a file could not be read.
pub(crate) fn unreadable(error: std::io::Error) -> Error {
    match error.kind() {
        std::io::ErrorKind::NotFound => Error::input("there is no such file"),
        std::io::ErrorKind::IsADirectory => Error::input("that is a folder; name a file in it"),
        _ => Error::from(error).within("cannot read the file"),
    }
}

fn decode(bytes: Vec<u8>) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A Western domain makes Windows-1252 the guess where a few accents are all there is to go by.
    match detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(&bytes).0 {
        Cow::Owned(text) => text,
        Cow::Borrowed(_) => String::from_utf8(bytes).expect("borrowed text is UTF-8"),
    }
}

/// `text` with `\n` for every line end, accents composed, and no invisible characters.
pub(crate) fn tidy(mut text: String) -> Result<String> {
    if text.contains('\0') {
        return Err(Error::input(
            "the file is not text; save it as UTF-8, or as CSV if it is a workbook",
        ));
    }
    // Files that were joined have a byte-order mark in the middle, and DOS ended files with ^Z.
    if !text.is_ascii() || text.contains('\u{1a}') {
        text.retain(|sign| !matches!(sign, '\u{feff}' | '\u{200b}' | '\u{1a}'));
    }
    if text.contains('\r') {
        // Python's csv module doubles the carriage return on Windows.
        for line_end in ["\r\r\n", "\r\n", "\r"] {
            text = text.replace(line_end, "\n");
        }
    }
    Ok(if text.is_ascii() { text } else { text.nfc().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(bytes: impl Into<Vec<u8>>) -> Result<String> {
        tidy(decode(bytes.into()))
    }

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in [
            "\u{feff}a–é\r\nb".as_bytes().to_vec(),
            b"a\x96\xe9\rb".to_vec(),
            utf16("\u{feff}a–é\r\nb", u16::to_le_bytes),
            utf16("\u{feff}a–e\u{301}\r\r\nb", u16::to_be_bytes),
        ] {
            assert_eq!(text(bytes).unwrap(), "a–é\nb");
        }
        assert_eq!(text(utf16("\u{feff}0 1\r\n", u16::to_le_bytes)).unwrap(), "0 1\n");
    }

    #[test]
    fn short_western_files_keep_their_signs() {
        for line in [
            "from,to\ncafé,Zürich\n",
            "from,to\nå,ø\nø,æ\n",
            "from;to\nseñor;São João\n",
            "0;1\u{a0}200\n",
            "0, 1, 2, …\n",
            "“a”,“b”\n",
            "(n) -> (n – 2×k) # règle\n",
            "from,to\nþór,Straße\n",
        ] {
            assert_eq!(text(encoding_rs::WINDOWS_1252.encode(line).0).unwrap(), line);
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        let [greek, ascii] = ["α,β\n", "0 1\n"].map(|unmarked| utf16(unmarked, u16::to_le_bytes));
        for bytes in [&b"PK\x03\x04\x14\0"[..], b"0 1 2\0\0\0\0 3", b"0 1\0 2", &greek, &ascii] {
            assert!(text(bytes).unwrap_err().to_string().contains("save it as UTF-8"));
        }
    }
}
