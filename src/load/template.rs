//! A game's notation with places left open.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::expr::{Binding, Members, Parser, Scope, Source, Span};
use crate::game::Game;
use crate::game::family::{OpenNotation, Template};
use crate::games::{Arguments, arguments_of, looks_like_code};
use crate::rules::file::RuleText;
use crate::settings::Settings;

/// The most `x` digits in a code. With more, the codes could not be numbered in 64 bits.
const MOST_FREE_DIGITS: usize = 20;

#[derive(Debug)]
enum Open {
    File(RuleText),
    /// A code, and the place and choices of each `x` in it.
    Code(String, Vec<(usize, &'static [&'static str])>),
    /// A notation, and the places in it that depend on the names.
    Notation(Source, Vec<(Span, Members)>),
}

pub(super) fn of_rules(text: RuleText, names: &[&str]) -> Result<Template> {
    if text.parameters().any(|parameter| names.contains(&parameter)) {
        return Ok(Template::Open(Arc::new(Open::File(text))));
    }
    text.game(&[]).map(Template::Fixed)
}

pub(super) fn parse(notation: &str, names: &[&str], settings: &Settings) -> Result<Template> {
    let open = |open: Open| Ok(Template::Open(Arc::new(open)));
    if let Some(text) = RuleText::open(notation, settings).transpose()? {
        return of_rules(text, names);
    }
    if super::path::file_kind(notation).is_some() {
        return Game::parse_with(notation, settings).map(Template::Fixed);
    }
    if let Some(arguments) = arguments_of(notation) {
        let source = Source::new("game", notation);
        let places = places(&source, names, arguments)?;
        if !places.is_empty() {
            return open(Open::Notation(source, places));
        }
    }
    let error = match Game::parse_with(notation, settings) {
        Ok(game) => return Ok(Template::Fixed(game)),
        Err(error) => error,
    };
    let point = notation.find(['.', '·']).unwrap_or(0);
    // Before the point, the other octal digits are no moves.
    let choices = |place| match place < point {
        true => &["0", "4"][..],
        false => &["0", "1", "2", "3", "4", "5", "6", "7"][..],
    };
    let free = notation.match_indices(['x', 'X']).map(|(place, _)| (place, choices(place)));
    match free.collect::<Vec<_>>() {
        free if free.is_empty() || !looks_like_code(notation) => Err(error),
        free if free.len() > MOST_FREE_DIGITS => {
            Err(Error::limit(format_args!("a code may have at most {MOST_FREE_DIGITS} of `x`")))
        }
        free => open(Open::Code(notation.to_owned(), free)),
    }
}

impl OpenNotation for Open {
    fn variants(&self) -> u64 {
        match self {
            Self::Code(_, free) => free.iter().map(|(_, choices)| choices.len() as u64).product(),
            _ => 1,
        }
    }

    fn takes_set(&self, name: &str) -> bool {
        matches!(self, Self::File(text) if text.takes_set(name))
    }

    fn game(&self, bindings: &[(String, Binding)], variant: u64) -> Result<Option<Game>> {
        let text = match self {
            Self::File(text) => return text.game(bindings).map(Some),
            Self::Code(code, free) => {
                let (mut text, mut rest) = (code.clone(), variant as usize);
                for &(place, choices) in free.iter().rev() {
                    text.replace_range(place..=place, choices[rest % choices.len()]);
                    rest /= choices.len();
                }
                text
            }
            Self::Notation(source, places) => {
                let mut text = source.text().to_owned();
                for (span, members) in places.iter().rev() {
                    let runs = Scope::runs(members, bindings, source)?.into_iter();
                    let runs = runs.map(|run| match run.into_inner() {
                        (first, last) if first == last => first.to_string(),
                        (first, last) => format!("{first}..{last}"),
                    });
                    text.replace_range(span.start..span.end, &runs.collect::<Vec<_>>().join(","));
                }
                if text.trim_end_matches([',', ' ', '{', '}']).ends_with(':') {
                    return Ok(None);
                }
                text
            }
        };
        Game::parse(&text).map(Some)
    }
}

/// The arguments of a notation that mention a name.
fn places(source: &Source, names: &[&str], arguments: Arguments) -> Result<Vec<(Span, Members)>> {
    let text = source.text();
    let in_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let is_known = |word: &str| names.contains(&word) || word.parse::<u64>().is_ok();
    let (mut places, mut depth, mut section) = (Vec::new(), 0usize, 0);
    let mut start = text.find(':').map_or(0, |colon| colon + 1);
    let first = start;
    for (at, sign) in text.char_indices().chain([(text.len(), ':')]).filter(|it| it.0 >= first) {
        let (before, after) = (&text[..at], text.get(at + sign.len_utf8()..).unwrap_or_default());
        let left = before.trim_end().rsplit(|sign| !in_word(sign)).next().unwrap_or_default();
        let right = after.trim_start().split(|sign| !in_word(sign)).next().unwrap_or_default();
        let is_in_size = depth == 0
            && (arguments == Arguments::Board || (arguments == Arguments::Sized && section == 0));
        let separates = match (sign, arguments) {
            _ if at == text.len() => true,
            (_, Arguments::Words) => !in_word(sign),
            (',' | ':' | '{' | '}', _) => depth == 0,
            ('×', _) => is_in_size,
            // The `x` of `nx4` or `(n+1)x(m+1)`, as opposed to a letter of a name.
            ('x' | 'X', _) => {
                is_in_size
                    && (is_known(left) || before.trim_end().ends_with(')'))
                    && (is_known(right) || after.trim_start().starts_with('('))
                    && !is_known(&format!("{left}{sign}{right}"))
            }
            _ => false,
        };
        depth = (depth + usize::from(sign == '(')).saturating_sub(usize::from(sign == ')'));
        section += usize::from(sign == ':');
        if !separates {
            continue;
        }
        let span = Span { start, end: at };
        start = at + sign.len_utf8();
        let mut words = source.slice(span).split(|sign| !in_word(sign));
        // A slip such as `2a` gets the parser's hint.
        if words.any(|word| names.contains(&word.trim_start_matches(char::is_numeric))) {
            let mut parser = Parser::within(source, span)?;
            places.push((span, vec![parser.member()?]));
            parser.finish()?;
        }
    }
    Ok(places)
}
