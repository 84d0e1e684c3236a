//! Cutting text into words, numbers and signs.

use super::source::{Source, Span};
use crate::count::parse_count;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(i64),
    Name(&'a str),
    /// An operator, a bracket or a keyword, in its usual spelling.
    Sign(&'static str),
    End,
}

const KEYWORDS: [&str; 8] = ["and", "or", "not", "xor", "in", "if", "else", "for"];

/// Longer signs come before their beginnings.
#[rustfmt::skip]
const SIGNS: [&str; 26] = [
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "->", "..", "+", "-", "*", "%", "&", "|", "<",
    ">", "=", "(", ")", "{", "}", "[", "]", ",",
];

/// What typeset text and other languages have for our signs.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 15] = [
    ("..=", ".."), ("...", ".."), ("…", ".."), ("−>", "->"), ("–>", "->"), ("→", "->"), ("−", "-"),
    ("–", "-"), ("×", "*"), ("·", "*"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("⊕", "xor"), ("∈", "in"),
];

const REFUSED: [(&str, &str); 4] = [
    ("^", "write `xor` for the nim-sum or `**` for a power"),
    ("/", "write `//` to divide and round down"),
    ("&&", "write `and`"),
    ("||", "write `or`"),
];

/// The tokens in `span` of `source`, and then [`Token::End`].
pub(super) fn tokens(source: &Source, span: Span) -> Result<Vec<(Token<'_>, Span)>> {
    let mut tokens = Vec::new();
    let mut rest = source.slice(span);
    let mut end = span.start;
    loop {
        rest = rest.trim_start_matches(|sign: char| sign.is_whitespace() || sign == '\u{feff}');
        if rest.is_empty() {
            tokens.push((Token::End, Span { start: end, end }));
            return Ok(tokens);
        }
        let start = span.end - rest.len();
        let (token, length) = first_token(rest);
        end = start + length;
        let (span, text) = (Span { start, end }, &rest[..length]);
        let token = token.map_err(|hint| source.error(span, format!("cannot read `{text}`"), hint));
        tokens.push((token?, span));
        rest = &rest[length..];
    }
}

/// Each number that is written in `source`, which has no comments.
pub(crate) fn numbers_in(source: &Source) -> Result<Vec<(i64, Span)>> {
    let tokens = tokens(source, Span { start: 0, end: source.text().len() })?.into_iter();
    let number =
        |(token, span)| if let Token::Number(it) = token { Some((it, span)) } else { None };
    Ok(tokens.filter_map(number).collect())
}

/// The token that `text` starts with, or a hint, and its length.
fn first_token(text: &str) -> (Result<Token<'_>, &'static str>, usize) {
    let word_length = |text: &str| {
        text.find(|sign: char| !sign.is_alphanumeric() && sign != '_').unwrap_or(text.len())
    };
    let starts_with_digit = |text: &str| text.starts_with(|sign: char| sign.is_ascii_digit());
    let mut length = word_length(text);
    if starts_with_digit(text) {
        if let Some(decimals) = text[length..].strip_prefix('.').filter(|&d| starts_with_digit(d)) {
            length += 1 + word_length(decimals);
        }
        return (number(&text[..length]).map(Token::Number), length);
    }
    if length > 0 {
        let word = &text[..length];
        let keyword = KEYWORDS.into_iter().find(|&keyword| keyword == word);
        return (Ok(keyword.map_or(Token::Name(word), Token::Sign)), length);
    }
    let refused = REFUSED.iter().find(|entry| text.starts_with(entry.0) && !text.starts_with("//"));
    if let Some((sign, hint)) = refused {
        return (Err(hint), sign.len());
    }
    let mut spellings = SPELLINGS.into_iter().chain(SIGNS.map(|sign| (sign, sign)));
    match spellings.find(|(spelling, _)| text.starts_with(spelling)) {
        Some((spelling, sign)) => (Ok(Token::Sign(sign)), spelling.len()),
        None => {
            let sign = text.chars().next().unwrap_or(' ');
            let hint = match sign {
                '!' | '~' | '¬' => "write `not`, or `!=` for unequal",
                '?' | ':' => "a choice is written `A if C else B`, and a range `1..n`",
                '.' => "a range is written `1..n`",
                ';' => "separate with commas, and write one move per line",
                '"' | '\'' | '“' | '‘' => "write names without quotes",
                '\u{1b}' => "this starts a terminal's colour code; save the text without colours",
                _ => "remove this sign",
            };
            (Err(hint), sign.len_utf8())
        }
    }
}

fn number(text: &str) -> Result<i64, &'static str> {
    const TOO_LARGE: &str = "numbers end at 2**63 - 1";
    for (prefix, radix) in [("0x", 16), ("0b", 2)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            let value = i64::from_str_radix(&digits.replace('_', ""), radix);
            return value.map_err(|_| "write a whole number up to 2**63 - 1");
        }
    }
    let exponent = text.split_once(['e', 'E']).map(|(_, exponent)| exponent);
    let mut letters = text.chars().filter(|sign| sign.is_alphabetic());
    match parse_count(text) {
        Ok(count) => i64::try_from(count).map_err(|_| TOO_LARGE),
        Err(_) if text.contains('.') => Err("only whole numbers exist; use `//` or `isqrt`"),
        Err(_) if letters.nth(exponent.map_or(0, |rest| rest.len().min(1))).is_some() => {
            Err("write a product with `*`, as in 2*n")
        }
        Err(_) => Err(TOO_LARGE),
    }
}
