//! A game's notation with places left open.

use std::sync::Arc;

use itertools::{Itertools, chain};

use crate::error::{Error, Result};
use crate::expr::{Binding, Expr, Members, Parser, Scope, Source, Span};
use crate::game::Game;
use crate::game::family::Template;
use crate::games::{Arguments, PLACE, any_number, arguments_of, general_rules, looks_like_code};
use crate::rules::file::{Parameters, Restatement, RuleText};
use crate::settings::Settings;

/// The most `x` digits in a code. With more, the codes could not be numbered in 64 bits.
const MOST_FREE_DIGITS: usize = 20;

/// A code, and the place and choices of each `x` in it.
#[derive(Debug)]
struct OpenCode(String, Vec<(usize, &'static [u8])>);

/// A notation, and the places in it that depend on the names.
#[derive(Debug)]
struct OpenNotation(Source, Vec<(Span, Members)>);

pub(crate) fn of_rules(text: RuleText, names: &[&str]) -> Result<Arc<dyn Template>> {
    let is_open = text.parameters().any(|parameter| names.contains(&parameter));
    Ok(if is_open { Arc::new(text) } else { Arc::new(text.game(&[])?) })
}

pub(crate) fn parse(text: &str, names: &[&str], settings: &Settings) -> Result<Arc<dyn Template>> {
    if let Some(rules) = RuleText::open(text, settings).transpose()? {
        return of_rules(rules, names);
    }
    let is_file = super::path::file_kind(text).is_some();
    if !is_file && let Some(arguments) = arguments_of(text) {
        let source = Source::new("game", text);
        let places = places(&source, names, arguments)?;
        if !places.is_empty() {
            return Ok(Arc::new(OpenNotation(source, places)));
        }
    }
    let point = text.find(['.', '·']).unwrap_or(0);
    // Before the point, the other octal digits are no moves.
    let choices = |place| if place < point { &b"04"[..] } else { b"01234567" };
    let free =
        text.match_indices(['x', 'X']).map(|(place, _)| (place, choices(place))).collect_vec();
    match Game::parse_with(text, settings) {
        Ok(game) => Ok(Arc::new(game)),
        Err(error) if is_file || free.is_empty() || !looks_like_code(text) => Err(error),
        Err(_) if free.len() > MOST_FREE_DIGITS => {
            Err(Error::limit(format_args!("a code may have at most {MOST_FREE_DIGITS} of `x`")))
        }
        Err(_) => Ok(Arc::new(OpenCode(text.to_owned(), free))),
    }
}

impl Template for RuleText {
    fn takes_set(&self, name: &str) -> bool {
        RuleText::takes_set(self, name)
    }

    fn make(&self, bindings: &[(String, Binding)], _: u64) -> Result<Option<Game>> {
        self.game(bindings).map(Some)
    }

    fn general(&self, parameters: &Parameters) -> Result<Game> {
        // No proof starts from a loopy game, so its parameters need not be open.
        if self.is_loopy {
            let firsts = parameters.samples.first().map_or(&[][..], Vec::as_slice);
            return self.game(&parameters.bindings(firsts));
        }
        if self.has_lists() {
            return self.list_rules(parameters).map(Game::of_lists);
        }
        if self.parameters().all(|name| parameters.open.iter().all(|open| open != name)) {
            return self.game(&parameters.bound);
        }
        let parameters = parameters.clone();
        self.restate(Restatement { parameters, ..Restatement::default() }).map(Game::of_file)
    }
}

impl Template for OpenCode {
    fn variants(&self) -> u64 {
        self.1.iter().map(|(_, choices)| choices.len() as u64).product()
    }

    fn make(&self, _: &[(String, Binding)], variant: u64) -> Result<Option<Game>> {
        let (mut text, mut rest) = (self.0.clone().into_bytes(), variant as usize);
        for &(place, choices) in self.1.iter().rev() {
            text[place] = choices[rest % choices.len()];
            rest /= choices.len();
        }
        Game::parse(&String::from_utf8_lossy(&text)).map(Some)
    }

    fn general(&self, _: &Parameters) -> Result<Game> {
        Err(Error::limit("the digits for `x` give many codes"))
    }
}

impl Template for OpenNotation {
    fn make(&self, bindings: &[(String, Binding)], _: u64) -> Result<Option<Game>> {
        let (Self(source, places), mut text) = (self, self.0.text().to_owned());
        for (span, members) in places.iter().rev() {
            let runs = Scope::runs(members, bindings, source)?.into_iter();
            let mut runs = runs.map(|run| match run.into_inner() {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first}..{last}"),
            });
            text.replace_range(span.start..span.end, &runs.join(","));
        }
        let is_empty = text.trim_end_matches([',', ' ', '{', '}']).ends_with(':');
        if is_empty { Ok(None) } else { Game::parse(&text).map(Some) }
    }

    fn general(&self, parameters: &Parameters) -> Result<Game> {
        let (Self(source, places), mut text) = (self, self.0.text().to_owned());
        let ends = places.iter().flat_map(|place| &place.1).flat_map(|it| chain([&it.0], &it.1));
        if !ends.cartesian_product(&parameters.open).any(|(end, name)| end.uses(name)) {
            let game = self.make(&parameters.bound, 0)?;
            return game.ok_or_else(|| Error::limit("the set is empty"));
        }
        places.iter().rev().for_each(|(span, _)| text.replace_range(span.start..span.end, PLACE));
        let places: Vec<_> = places.iter().map(|place| place.1[0].clone()).collect();
        let rules = general_rules(&text, &places, parameters)
            .ok_or_else(|| Error::input(format_args!(
                "no one rule file states the moves of all the games {}; give each range of --for an end",
                source.text()
            )))?;
        let game = RuleText::parse(Source::new(source.text(), &rules))
            .and_then(|it| it.general(parameters));
        game.map_err(|_| Error::limit("these names do not fit into one rule file"))
    }

    fn as_lists(&self) -> Option<(String, Game)> {
        let (notation, count) = self.0.text().split_once(':')?;
        let [(_, members)] = &self.1[..] else { return None };
        (*members == [(Expr::name(count.trim()), None)]).then_some(())?;
        Some((count.trim().to_owned(), any_number(notation)?))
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
