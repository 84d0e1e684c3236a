//! An array of rows in JSON, read a row at a time.

use std::fmt;

use serde::de::{self, Deserializer, SeqAccess};
use serde_json::{Map, Value};

use super::layout::Layout;
use super::rows::Rows;
use crate::error::{Error, Result};
use crate::io::allowance::Allowance;
use crate::prose::all_of;
use crate::table::Table;

type Object = Map<String, Value>;

/// `text` without a Markdown fence or comments around it, if it begins like an array of objects.
pub(super) fn array_of_rows(text: &str) -> Option<&str> {
    let is_skipped = |line: &&str| {
        line.trim().is_empty() || ["```", "#", "//"].iter().any(|it| line.trim().starts_with(it))
    };
    let start = text.split_inclusive('\n').take_while(is_skipped).map(str::len).sum();
    let text = &text[start..];
    let end: usize = text.split_inclusive('\n').rev().take_while(is_skipped).map(str::len).sum();
    let opening = text.chars().filter(|sign| !sign.is_whitespace()).take(2);
    opening.eq("[{".chars()).then(|| &text[..text.len() - end])
}

pub(super) fn parse(text: &str, allowance: Allowance) -> Result<Table> {
    let mut keys = Vec::new();
    for_each_object(text, |object| {
        keys.extend(object.keys().cloned());
        Ok(false)
    })?;
    let layout = Layout::of(keys.iter().map(String::as_str)).unwrap_or_else(|| {
        Err(Error::input(format_args!(
            "the rows have the keys {}; they need a coordinate and a key `nimber` or `outcome`",
            all_of(keys.iter().map(|key| format!("`{key}`")))
        )))
    })?;
    Rows::read(layout, allowance, |visit| {
        for_each_object(text, |object| {
            let text =
                |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let cells: Vec<String> =
                keys.iter().map(|key| object.get(key).map(text).unwrap_or_default()).collect();
            visit(&|column| &cells[column]).map(|()| true)
        })
    })
}

/// Visits the objects for as long as `visit` returns true. An error gets the number of its row.
fn for_each_object(text: &str, mut visit: impl FnMut(&Object) -> Result<bool>) -> Result<()> {
    let (mut parser, mut stop) = (serde_json::Deserializer::from_str(text), None);
    let parsed = parser.deserialize_seq(Objects { visit: &mut visit, stop: &mut stop });
    stop.unwrap_or_else(|| {
        parsed.and_then(|()| parser.end()).map_err(|error| {
            Error::input(format_args!("the JSON is not an array of rows: {error}"))
        })
    })
}

struct Objects<'a> {
    visit: &'a mut dyn FnMut(&Object) -> Result<bool>,
    /// Set if `visit` ends the reading early.
    stop: &'a mut Option<Result<()>>,
}

impl<'de> de::Visitor<'de> for Objects<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut objects: A) -> std::result::Result<(), A::Error> {
        let mut row = 0u64;
        while self.stop.is_none()
            && let Some(object) = objects.next_element()?
        {
            row += 1;
            *self.stop = match (self.visit)(&object) {
                Ok(goes_on) => (!goes_on).then_some(Ok(())),
                Err(error) => Some(Err(error.within(format_args!("row {row}")))),
            };
        }
        Ok(())
    }
}
