//! Tells the path of a file from the notation of a game.
//!
//! The two overlap, because digits run up to `V` and `x` is a wildcard: `g.txt` and `c.out` are
//! spelt like codes. What looks like a path is only ever read as a file.

use std::path::Path;

use crate::games;
use crate::io::text::STANDARD_INPUT;

/// What the path of a table says about its contents.
#[derive(Clone, Copy)]
pub(super) enum FileKind {
    Nimt,
    Npy,
    Text,
    /// A file that is not read as a table.
    Other,
}

/// The file that the game `text` is read from.
pub(super) fn file_of(text: &str) -> Option<&str> {
    let is_rule_file =
        Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("game"));
    if is_rule_file || file_kind(text).is_some() { Some(text) } else { games::file_in(text) }
}

/// `None` if `text` is to be read as a game's name or notation.
pub(super) fn file_kind(text: &str) -> Option<FileKind> {
    if games::may_name_a_file(text) {
        return None;
    }
    let (stem, extension) = text.rsplit_once('.').unwrap_or((text, ""));
    match extension.to_ascii_lowercase().as_str() {
        _ if [STANDARD_INPUT, "/dev/stdin"].contains(&text) || text.starts_with("/dev/fd/") => {
            Some(FileKind::Text)
        }
        "nimt" => Some(FileKind::Nimt),
        "npy" => Some(FileKind::Npy),
        "csv" | "tsv" | "txt" | "dat" | "json" => Some(FileKind::Text),
        "tex" | "xlsx" | "xls" | "ods" => Some(FileKind::Other),
        _ if games::arguments_of(text).is_some() => None,
        _ => {
            // Codes are written in capitals or in hexadecimal digits, and mostly begin with 0 or 4.
            let is_word = extension.len() > 1
                && extension.bytes().all(|byte| byte.is_ascii_lowercase())
                && extension.contains(|letter| letter > 'f' && letter != 'x');
            let has_letters = extension.contains(|sign: char| sign.is_ascii_alphabetic());
            let is_path = text.contains(['/', '\\'])
                || is_word && stem.ends_with(char::is_alphabetic)
                || has_letters && Path::new(text).is_file();
            is_path.then_some(FileKind::Other)
        }
    }
}
