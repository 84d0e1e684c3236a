//! Reading and writing take-and-break codes, such as `0.77`, `4!.0` and `0.{2+}[3]`.

use std::fmt;

use itertools::Itertools;

use super::code::{Code, Demands, Digit, MOST_HEAPS, Modifier};
use crate::error::{Error, Result};

/// Digits run from `0` to `V`.
const RADIX: u32 = 32;

const MODIFIERS: [(char, Modifier); 3] =
    [('!', Modifier::Distinct), ('?', Modifier::NotAllEqual), ('=', Modifier::AllEqual)];

impl Code {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let Some((before, after)) = text.split_once(['.', '·']) else {
            return Err(Error::input("a take-and-break code needs its point, as in 0.77 or 4.07"));
        };
        let (finite, tail) = split_tail(after)?;
        let mut digits = vec![digit_before_point(before)?];
        digits.extend(parse_digits(finite)?);
        if before.trim().is_empty() && after.trim().is_empty() {
            return Err(Error::input("a code needs digits, as in 0.77"));
        }
        Ok(Self::new(digits, tail))
    }
}

fn split_tail(text: &str) -> Result<(&str, Vec<Digit>)> {
    let Some((finite, rest)) = text.split_once('[') else {
        return Ok((text, Vec::new()));
    };
    let (tail, after) = rest.split_once(']').ok_or_else(|| Error::input("`[` needs its `]`"))?;
    if !after.trim().is_empty() {
        return Err(Error::input("`[…]` repeats for ever, so it must come last"));
    }
    match parse_digits(tail)? {
        tail if tail.is_empty() => Err(Error::input("`[]` needs digits to repeat, as in 0.[3]")),
        tail => Ok((finite, tail)),
    }
}

fn digit_before_point(text: &str) -> Result<Digit> {
    let mut digits = parse_digits(text)?;
    let digit = digits.pop().unwrap_or_default();
    let reason = if digits.iter().any(|&earlier| earlier != Digit::default()) {
        "a second digit before the point would add tokens, so play might never end"
    } else if digit.allows(1) {
        "removing nothing and leaving one heap changes nothing, so play would never end"
    } else if digit.allows(0) {
        "removing nothing cannot empty a heap"
    } else {
        return Ok(digit);
    };
    Err(Error::input(format_args!(
        "{reason}; before the point goes 0, or one digit that only splits, such as 4, 8 or C"
    )))
}

fn parse_digits(text: &str) -> Result<Vec<Digit>> {
    let mut digits = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let mut until = |close: char| {
            let unclosed = || Error::input(format_args!("`{first}` needs its `{close}`"));
            let (inside, after) = rest.split_once(close).ok_or_else(unclosed)?;
            rest = after;
            Ok::<_, Error>(inside)
        };
        let plain = |counts: u64| Digit { counts, ..Digit::default() };
        let mut digit = match first {
            '{' => parse_counts(until('}')?)?,
            '&' => plain(until(';')?.trim().parse().map_err(|_| {
                Error::input("between `&` and `;` goes a digit in decimal, below 2^64, as in &32;")
            })?),
            '*' => Digit { at_least: Some(0), ..Digit::default() },
            _ => plain(first.to_digit(RADIX).ok_or_else(|| not_a_digit(first))?.into()),
        };
        if let Some(&(_, modifier)) = MODIFIERS.iter().find(|(sign, _)| rest.starts_with(*sign)) {
            if digit.modifier != Modifier::None {
                return Err(Error::input("put modifiers inside a list or after it, not both"));
            }
            digit.modifier = modifier;
            rest = &rest[1..];
        }
        digits.push(digit.normalised());
        rest = rest.trim_start();
    }
    Ok(digits)
}

fn not_a_digit(found: char) -> Error {
    Error::input(match found {
        '!' | '?' | '=' => format!("`{found}` must follow a digit, and a digit takes one modifier"),
        '.' | '…' => {
            "a code has one point; digits that repeat go in brackets, as in 0.[3]".to_owned()
        }
        ',' => "a code is written with a point and no commas, as in 0.77".to_owned(),
        _ => format!("`{found}` is not a digit; digits are 0-9 and A-V, or lists such as {{2,3}}"),
    })
}

/// Reads the inside of `{0,2!,4+}`.
fn parse_counts(list: &str) -> Result<Digit> {
    let mut demands: Demands = [None; _];
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (count, modifier, is_open) = parse_item(item).ok_or_else(|| {
            Error::input(format_args!(
                "`{item}` is not a number of heaps from 0 to {MOST_HEAPS}; write {{2,3}}, {{2+}} \
                 or {{1,2!}}"
            ))
        })?;
        let end = if is_open { demands.len() } else { count + 1 };
        for (heaps, demand) in (count as u64..).zip(&mut demands[count..end]) {
            let either = demand.map_or(Some(modifier), |earlier| union(earlier, modifier, heaps));
            *demand = Some(either.ok_or_else(|| {
                Error::input(format_args!(
                    "the list has both `!` and `=` for {heaps} heaps; keep one"
                ))
            })?);
        }
    }
    Digit::of_demands(&demands).ok_or_else(|| {
        Error::input(format_args!(
            "in an open list, {MOST_HEAPS} needs the modifier of larger numbers"
        ))
    })
}

/// Reads `3`, `3!`, `3+`, `3!+` or `3+!` as the count, its modifier, and whether it is open.
fn parse_item(item: &str) -> Option<(usize, Modifier, bool)> {
    let (count, signs) = item.split_at(item.find(['+', '!', '?', '=']).unwrap_or(item.len()));
    let count = count.trim().parse().ok().filter(|&count| count <= MOST_HEAPS as usize)?;
    let modifier = match signs.replacen('+', "", 1).trim() {
        "" => Modifier::None,
        sign => MODIFIERS.iter().find(|it| sign.chars().eq([it.0]))?.1,
    };
    Some((count, modifier, signs.contains('+')))
}

/// The modifier that permits what either permits of this many `heaps`, if there is one.
fn union(first: Modifier, second: Modifier, heaps: u64) -> Option<Modifier> {
    use Modifier::{AllEqual, Distinct, NotAllEqual};
    match (first, second) {
        _ if first == second => Some(first),
        (Distinct, NotAllEqual) | (NotAllEqual, Distinct) => Some(NotAllEqual),
        (Distinct, AllEqual) | (AllEqual, Distinct) if heaps > 2 => None,
        _ => Some(Modifier::None),
    }
}

fn sign(modifier: Modifier) -> String {
    MODIFIERS.iter().filter(|entry| entry.1 == modifier).map(|entry| entry.0).collect()
}

impl fmt::Display for Digit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Different modifiers go inside the list, and a shared one after it.
        let is_mixed = matches!(self.modifier, Modifier::Mixed(_));
        let items = self.parts().flat_map(|part| {
            let sign = if is_mixed { sign(part.modifier) } else { String::new() };
            part.listed().map(move |(count, is_open)| {
                (count, format!("{count}{sign}{}", if is_open { "+" } else { "" }))
            })
        });
        let single = u32::try_from(self.counts).ok().and_then(|bits| char::from_digit(bits, RADIX));
        match single.filter(|_| self.at_least.is_none() && !is_mixed) {
            Some(single) => write!(formatter, "{}", single.to_ascii_uppercase())?,
            None => write!(formatter, "{{{}}}", items.sorted().map(|item| item.1).format(","))?,
        }
        formatter.write_str(&sign(self.modifier))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |digits: &[Digit]| digits.iter().map(Digit::to_string).collect::<String>();
        write!(formatter, "{}.{}", self.digits[0], spell(&self.digits[1..]))?;
        match (self.digits.len(), self.tail.len()) {
            (1, 0) => write!(formatter, "0"),
            (_, 0) => Ok(()),
            _ => write!(formatter, "[{}]", spell(&self.tail)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::heap_options::permits;

    #[test]
    fn spellings_of_cgsuite_are_read() {
        for (text, canonical) in [
            ("0.*3", "0.{0+}3"),
            ("0.*!3", "0.{0+}!3"),
            ("0.{1,2!}", "0.6!"),
            ("0.&32;&7;", "0.{5}7"),
            ("&12;!.0", "C!.0"),
            ("0.{2!,3?+}", "0.{2+}?"),
            ("0.{2!,2=}", "0.4"),
            ("0.{3+?,2,1=}", "0.{1,2,3?+}"),
            ("0.{2!+,4+}", "0.{2!,3!,4+}"),
        ] {
            assert_eq!(Code::parse(text).unwrap().to_string(), canonical, "{text}");
        }
        for (text, cause) in [
            ("0.&32", "needs its `;`"),
            ("0.&x;", "in decimal"),
            ("0.{3!}?", "not both"),
            ("0.{3!,2=+}", "both `!` and `=` for 3"),
            ("0.{2!!}", "not a number of heaps"),
            ("*.0", "changes nothing"),
        ] {
            assert!(Code::parse(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn a_list_allows_what_some_item_does(list in r"([0-5][!?=]?\+?,){1,4}") {
            let Ok(digit) = parse_counts(&list) else { return Ok(()) };
            prop_assert_eq!(parse_digits(&digit.to_string()).unwrap(), [digit]);
            for count in 0..8 {
                let mut almost_equal = vec![1; count];
                almost_equal.last_mut().into_iter().for_each(|last| *last = 2);
                for heaps in [vec![1; count], almost_equal, (1..).take(count).collect()] {
                    let mut items = list.split_terminator(',').filter_map(parse_item);
                    let expected = items.any(|(least, modifier, is_open)| {
                        (least == count || is_open && least < count) && permits(modifier, &heaps)
                    });
                    let allows = |it: Digit| it.allows(count as u64) && permits(it.modifier, &heaps);
                    prop_assert_eq!([allows(digit), digit.parts().any(allows)], [expected; 2]);
                }
            }
        }
    }
}
