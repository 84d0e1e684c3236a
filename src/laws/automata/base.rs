//! Numerations as users name them.

use std::fmt;
use std::str::FromStr;

use crate::automata::{LARGEST_BASE, LARGEST_METALLIC, Numeration};
use crate::error::{Error, Result};

/// A way to write numbers in digits: a base such as `2`, `fibonacci`, `pell`, `metallic:3`, `tribonacci`,
/// or `recurrence:3,2` for place values with U(i) = 3·U(i − 1) + 2·U(i − 2).
///
/// ```
/// let base: nimbers::Base = "Zeckendorf".parse()?;
/// assert_eq!(base.to_string(), "fibonacci");
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Base(pub(crate) Numeration);

impl FromStr for Base {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_lowercase();
        let number = |text: &str, range: std::ops::RangeInclusive<u32>| {
            text.trim().parse().ok().filter(|number| range.contains(number))
        };
        if let Some(factors) = name.strip_prefix("recurrence:") {
            let factors =
                factors.split(',').map(|it| it.trim().parse()).collect::<Result<Vec<_>, _>>();
            let factors =
                factors.map_err(|_| "give whole factors, as in recurrence:3,2".to_owned());
            let numeration = factors.and_then(|factors| Numeration::obeying(&factors));
            let refuse = |why| Error::input(format_args!("`{text}` is no base: {why}"));
            return numeration.map(Self).map_err(refuse);
        }
        let numeration = match (name.as_str(), name.strip_prefix("metallic:")) {
            ("fibonacci" | "zeckendorf", _) => Some(Numeration::Metallic(1)),
            ("tribonacci", _) => Some(Numeration::TRIBONACCI),
            ("pell", _) => Some(Numeration::Metallic(2)),
            (_, Some(a)) => number(a, 1..=LARGEST_METALLIC).map(Numeration::Metallic),
            (base, None) => number(base, 2..=LARGEST_BASE).map(Numeration::Base),
        };
        numeration.map(Self).ok_or_else(|| {
            Error::input(format_args!(
                "`{text}` is no base; give a number from 2 to {LARGEST_BASE}, fibonacci, pell, \
                 tribonacci, metallic:A with A from 1 to {LARGEST_METALLIC}, or recurrence:A,B,…"
            ))
        })
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
