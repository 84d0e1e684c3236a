//! One rule file for all the games of a notation, such as `sub:a..b`, whose numbers are left open.

use std::slice::Iter;

use itertools::{Itertools, chain};

use super::catalogue::plain_name;
use super::{grid, lists};
use crate::expr::{Binary, Binding, Expr, Kind};
use crate::game::Game;
use crate::rules::file::Parameters;
use crate::rules::removals::NumberSet;
use crate::rules::written::unused_name;

/// Stands in a notation for a number or a range that is written with names.
pub(crate) const PLACE: &str = "\0";

type Place = (Expr, Option<Expr>);

/// The rule file of `notation`, which has a [`PLACE`] for each of `places`. `None` unless all its games
/// have the same coordinates, and moves that are formulas in the `parameters`.
pub(crate) fn general_rules(
    notation: &str,
    places: &[Place],
    parameters: &Parameters,
) -> Option<String> {
    let bound = parameters.bound.iter().map(|binding| binding.0.clone());
    let names: Vec<_> = chain(bound, parameters.open.iter().cloned()).collect();
    let mut reader = Reader { places: places.iter(), bound: &parameters.bound, empty: Vec::new() };
    let ((name, argument), step) = (notation.split_once(':')?, unused_name("s", &names));
    let (position, moves) = match plain_name(name).as_str() {
        "sub" => {
            let set = reader.set(argument)?.into_iter().map(spelt).join(", ");
            ("n", format!("(n) -> (n - {step})  for {step} in {{{set}}}\n"))
        }
        "allbut" => {
            let avoids = |stretch: Stretch| match stretch {
                (only, None) => format!("{step} != {only}"),
                _ => format!("{step} not in {}", spelt(stretch)),
            };
            let avoids = reader.set(argument)?.into_iter().map(avoids).join(" and ");
            ("n", format!("(n) -> (n - {step})  for {step} in 1..n if {avoids}\n"))
        }
        "grid" => {
            let (size, steps) = argument.split_once(':')?;
            let sides = match size.split_once(grid::TIMES) {
                _ if size.trim().eq_ignore_ascii_case("all") => None,
                sides => Some([reader.number(sides?.0)?, reader.number(sides?.1)?]),
            };
            let steps = match steps.trim().eq_ignore_ascii_case("any") {
                true => None,
                false => Some(reader.set(steps)?.into_iter().map(spelt).join(", ")),
            };
            grid::general_rules(sides, steps, &step, &names)
        }
        _ => return None,
    };
    let declared = names.iter().map(|name| format!("param {name}\n")).join("");
    // An empty set makes no game, so it gets no positions.
    let domain = match &reader.empty[..] {
        [] => String::new(),
        ranges => format!("domain ({position}) if {}\n", ranges.join(" or ")),
    };
    Some(declared + &domain + &moves)
}

/// The game of lists that has all the games of a notation with this `name`, whose argument is a
/// number of heaps.
pub(crate) fn any_number(name: &str) -> Option<Game> {
    [&lists::NIM, &lists::MARKERS]
        .into_iter()
        .find(|it| it.name == plain_name(name))
        .map(|it| it.game())
}

/// The first number, and the last if it is a range, as a rule file writes them.
type Stretch = (String, Option<String>);

fn spelt((first, last): Stretch) -> String {
    chain([first], last).join("..")
}

/// Reads the arguments from left to right.
struct Reader<'a> {
    places: Iter<'a, Place>,
    bound: &'a [(String, Binding)],
    /// If the set that was read may be empty, the conditions under which its ranges are not.
    empty: Vec<String>,
}

impl Reader<'_> {
    fn number(&mut self, text: &str) -> Option<String> {
        match &self.stretches(text)?[..] {
            [(only, None)] => Some(only.clone()),
            _ => None,
        }
    }

    fn set(&mut self, text: &str) -> Option<Vec<Stretch>> {
        let stretches = self.stretches(text)?;
        let has_member = |(first, last): &Stretch| Some(format!("{first} <= {}", last.as_ref()?));
        self.empty = stretches.iter().map(has_member).collect::<Option<_>>().unwrap_or_default();
        Some(stretches)
    }

    fn stretches(&mut self, text: &str) -> Option<Vec<Stretch>> {
        let (mut stretches, mut numbers) = (Vec::new(), Vec::new());
        for piece in text.split([',', '{', '}']).map(str::trim).filter(|it| !it.is_empty()) {
            if piece != PLACE {
                numbers.extend(NumberSet::parse(piece).ok()?.runs().iter().cloned());
                continue;
            }
            let (first, last) = self.places.next()?;
            match first.as_set(self.bound) {
                Some(set) => stretches.extend(set.iter().map(|it| (it.to_string(), None))),
                None => stretches.push((operand(first), last.as_ref().map(operand))),
            }
        }
        let constant = numbers.into_iter().map(|run| run.into_inner());
        let constant = constant
            .map(|(first, last)| (first.to_string(), (first < last).then(|| last.to_string())));
        Some(chain(constant, stretches).collect())
    }
}

/// `expr`, in parentheses unless it keeps its meaning beside a comparison.
fn operand(expr: &Expr) -> String {
    match expr.kind {
        Kind::Number(_) | Kind::Name(_) | Kind::Binary(Binary::Add | Binary::Multiply, ..) => {
            expr.to_string()
        }
        _ => format!("({expr})"),
    }
}
