//! Values that a flag and a keyword spell alike.

use std::time::Duration;

use clap::ValueEnum;
use itertools::Itertools;

use crate::count::parse_count;
use crate::error::{Error, Result};

/// More is a slip of the keyboard, and starting them all would hang the machine.
const MOST_THREADS: u64 = 4096;

/// A format, or a kind of plot.
pub fn name<T: ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = values.map(|value| value.get_name().to_owned()).join(", ");
        Error::input(format_args!("there is no {text}; choose from {names}"))
    })
}

pub fn threads(text: &str) -> Result<usize> {
    match parse_count(text)? {
        count @ 1..=MOST_THREADS => Ok(count as usize),
        _ => Err(Error::input(format_args!("use 1 to {MOST_THREADS} threads"))),
    }
}

/// One count, or one for each coordinate.
pub fn bound(text: &str) -> Result<Vec<u64>> {
    if text.split(',').skip(1).any(|group| group.len() == 3 && group.starts_with('0')) {
        let number = text.replace(',', "_");
        return Err(Error::input(format_args!("commas separate coordinates; write {number}")));
    }
    text.split(',').map(parse_count).collect()
}

pub fn length(text: &str) -> Result<u64> {
    parse_count(text)
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| Error::input("write a number of seconds, such as 60 or 0.5"))
}

pub fn shard(text: &str) -> Result<(u64, u64)> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| parse_count(index).ok().zip(parse_count(count).ok()));
    numbers.ok_or_else(|| Error::input("write a shard as I/N, such as 0/8"))
}

pub fn width(text: &str) -> Result<u64> {
    match parse_count(text)? {
        0 => Err(Error::input("a width is at least 1")),
        width => Ok(width),
    }
}
