//! Counts as people write them: `1000000`, `1_000_000`, `1e6`, `2.5e7`, `2^20`.

use crate::error::{Error, Result};

/// Why a text is no count.
enum Fault {
    Malformed,
    Fractional,
    TooLarge,
}

/// Reads a count exactly, with no floating point on the way.
///
/// ```
/// assert_eq!(nimbers::parse_count("2.5e7")?, 25_000_000);
/// assert_eq!(nimbers::parse_count("2^20")?, nimbers::parse_count("1_048_576")?);
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<u64> {
    let text = text.trim();
    count(text).map_err(|fault| {
        let cause = match fault {
            Fault::TooLarge => "is too large; counts end at 2^64 - 1",
            Fault::Fractional => "is not a whole number",
            Fault::Malformed if text.starts_with(['-', '−']) => "is negative; counts start at 0",
            Fault::Malformed => "is not a count; write it like 1000000, 1_000_000, 1e6 or 2^20",
        };
        Error::input(format_args!("`{text}` {cause}"))
    })
}

/// Reads a number of bytes, such as `128M`, `1.5GiB` or `2^30`. Every unit is a power of 1024.
pub fn parse_size(text: &str) -> Result<u64> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let shift = match &lower[number.len()..] {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        "t" | "tb" | "tib" => Some(40),
        _ => None,
    };
    let number = number.trim_end();
    let bytes = shift.and_then(|shift| {
        let whole = count(number).map(|whole| (whole.into(), 1));
        let (numerator, denominator) = whole.or_else(|_| fraction(number)).ok()?;
        u64::try_from(numerator.checked_mul(1 << shift)? / denominator).ok()
    });
    bytes.filter(|&bytes| bytes > 0).ok_or_else(|| {
        Error::input(format_args!("`{text}` is not a size; write it like 512M, 1.5G or 2^30"))
    })
}

fn count(text: &str) -> Result<u64, Fault> {
    let (numerator, denominator) = match text.split_once('^').or_else(|| text.split_once("**")) {
        Some((base, exponent)) => (power(digits(base)?, digits(exponent)?)?, 1),
        None => fraction(text)?,
    };
    if numerator % denominator != 0 {
        return Err(Fault::Fractional);
    }
    u64::try_from(numerator / denominator).map_err(|_| Fault::TooLarge)
}

/// The numerator and denominator of a decimal such as `2.5e7`.
fn fraction(text: &str) -> Result<(u128, u128), Fault> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = match mantissa.split_once('.') {
        // Half the world means a thousand by 1.000, so it is not read as one.
        Some((_, decimals)) if mantissa == text && decimals == "000" => {
            return Err(Fault::Malformed);
        }
        Some(parts) => parts,
        None => (mantissa, ""),
    };
    let numerator = digits(&format!("{whole}{decimals}"))?;
    let places = decimals.bytes().filter(u8::is_ascii_digit).count() as u128;
    let (up, down) = match exponent.strip_prefix('-') {
        Some(negative) => (0, digits(negative)?.saturating_add(places)),
        None => (digits(exponent)?, places),
    };
    let shared = up.min(down);
    let denominator = power(10, down - shared).map_err(|_| Fault::Fractional)?;
    Ok((numerator.checked_mul(power(10, up - shared)?).ok_or(Fault::TooLarge)?, denominator))
}

fn power(base: u128, exponent: u128) -> Result<u128, Fault> {
    let exponent = u32::try_from(exponent).ok();
    exponent.and_then(|exponent| base.checked_pow(exponent)).ok_or(Fault::TooLarge)
}

fn digits(text: &str) -> Result<u128, Fault> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let starts_well = text.starts_with(|first: char| first.is_ascii_digit());
    if !starts_well || !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') {
        return Err(Fault::Malformed);
    }
    text.replace('_', "").parse().map_err(|_| Fault::TooLarge)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use proptest::prelude::*;

    #[test]
    fn counts_are_exact() {
        for (text, count) in [
            ("0", 0),
            (" 1_000 ", 1000),
            ("1E6", 1_000_000),
            ("1e+06", 1_000_000),
            ("2.5e7", 25_000_000),
            ("1.000e3", 1000),
            ("1500e-2", 15),
            ("2**20", 1 << 20),
            ("1.000000000000000001e18", 1_000_000_000_000_000_001),
            ("18446744073709551615", u64::MAX),
        ] {
            assert_eq!(parse_count(text).unwrap(), count, "{text}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (texts, cause) in [
            (&["-1", "-1e3"][..], "negative"),
            (&["2.5", "1.25e1", "1e-99"], "not a whole number"),
            (&["2^64", "1e20", "9^99999999999"], "too large"),
            (&["", "e5", "1e", "ten", "1,000", "1.000", "2^3^4", "_"], "not a count"),
        ] {
            for text in texts {
                let message = parse_count(text).unwrap_err().to_string();
                assert!(message.contains(cause), "{message}");
            }
        }
    }

    #[test]
    fn sizes_have_binary_units() {
        for (text, bytes) in [("128M", 128 << 20), ("1.5 GiB", 3 << 29), ("2^10kb", 1 << 20)] {
            assert_eq!(parse_size(text).unwrap(), bytes);
        }
        for text in ["", "0", "G", "-1G", "3 parsecs", "1e9T"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn agrees_with_floating_point_where_that_is_exact(text in "[0-9.e+-]{0,7}") {
            if let Ok(count) = parse_count(&text) && let Ok(float) = text.parse::<f64>() {
                prop_assert_eq!(count as f64, float);
            }
        }
    }
}
