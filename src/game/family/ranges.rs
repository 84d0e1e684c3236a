//! What a name of a family ranges over.

use std::slice;

use crate::error::{Error, Result};
use crate::expr::{Binding, Comparison, Expr, Kind, Members, Parser, Scope, Source, Span};

const FORM: &str = "write it as in a=1..30, a={1,2,5} or S=subsets(1..9)";

/// The most numbers whose subsets may be taken.
const LARGEST_GROUND: usize = 4096;

/// The most numbers in a set that is written out.
const LARGEST_SET: usize = 1 << 16;

/// Names that claims give a meaning of their own.
const RESERVED: [&str; 5] = ["g", "P", "period", "preperiod", "saltus"];

#[derive(Clone, Debug)]
pub(super) struct Range {
    pub(super) name: String,
    name_span: Span,
    source: Source,
    /// What follows the `=`.
    values_span: Span,
    takes: Takes,
    /// Conditions on this name and the outer ones, and whether a value at which one is false is left out.
    pub(super) conditions: Vec<Expr>,
    filters_values: bool,
}

#[derive(Clone, Debug)]
enum Takes {
    Numbers(Members),
    /// Every number from this one on.
    From(Expr),
    /// The subsets of these numbers, perhaps of one size.
    Subsets(Members, Option<Expr>),
    /// These sets, in the order written.
    Sets(Vec<Members>),
}

pub(super) type Values = Box<dyn Iterator<Item = Binding> + Send>;

impl Range {
    pub(super) fn parse(text: &str, earlier: &[Self]) -> Result<Self> {
        let source = Source::new("--for", text);
        let mut parser = Parser::new(&source)?;
        let (name, name_span) = parser.name().ok_or_else(|| parser.expected("a name", FORM))?;
        if RESERVED.contains(&name) || earlier.iter().any(|range| range.name == name) {
            let message = format!("`{name}` is taken");
            return Err(source.error(name_span, message, "choose another name"));
        }
        if !parser.take("in") {
            parser.expect("=", FORM)?;
        }
        let start = parser.here();
        let takes = if ["..", "…"].iter().any(|dots| text.trim_end().ends_with(dots)) {
            Takes::From(parser.open_range()?)
        } else if parser.sees(1, "(") && parser.take("subsets") {
            parser.take("(");
            let members = parser.members()?;
            let size = parser.take(",").then(|| parser.expression()).transpose()?;
            parser.expect(")", "write it as in subsets(1..9), or subsets(1..9, 3) for one size")?;
            Takes::Subsets(members, size)
        } else if parser.sees(1, "{") && parser.take("{") {
            let sets = sets(parser.members()?, &mut parser)?;
            parser.expect("}", "write it as in {{1}, {1, 4}}")?;
            Takes::Sets(sets)
        } else {
            let members = parser.listed_members()?;
            match parser.sees(0, ",") {
                true => Takes::Sets(sets(members, &mut parser)?),
                false => Takes::Numbers(members),
            }
        };
        let values_span = parser.since(start);
        parser.finish()?;
        let (name, source, conditions) = (name.to_owned(), source.clone(), Vec::new());
        Ok(Self { name, name_span, values_span, source, takes, conditions, filters_values: true })
    }

    /// This range, which keeps every value.
    pub(super) fn unfiltered(&self) -> Self {
        Self { filters_values: false, ..self.clone() }
    }

    /// Reads a list of numbers as one set, for a name that has to be a set.
    pub(super) fn take_as_set(&mut self) {
        if let Takes::Numbers(members) = &mut self.takes {
            self.takes = Takes::Sets(vec![std::mem::take(members)]);
        }
    }

    /// The first value, if there is no last.
    pub(super) fn open_from(&self) -> Option<&Expr> {
        if let Takes::From(first) = &self.takes { Some(first) } else { None }
    }

    /// Each stretch of the numbers that the name takes: its first, and the condition that the name
    /// lies in it. `None` if it takes sets.
    pub(super) fn stretches(&self, bindings: &[(String, Binding)]) -> Option<Vec<(Expr, Expr)>> {
        let stretch = |first: &Expr, last: Option<&Expr>| {
            let ends = [Some(Expr::name(&self.name)), last.map(|it| it.substitute(bindings))];
            let links = ends.into_iter().flatten().map(|end| (Comparison::AtMost, end)).collect();
            let first = first.substitute(bindings);
            (first.clone(), Kind::Compare(first.into(), links).into())
        };
        let of_member = |(first, last): &(Expr, Option<Expr>)| match first.as_set(bindings) {
            Some(set) => {
                set.iter().map(|&it| stretch(&Expr::number(it), Some(&Expr::number(it)))).collect()
            }
            None => vec![stretch(first, last.as_ref().or(Some(first)))],
        };
        match &self.takes {
            Takes::From(first) => Some(vec![stretch(first, None)]),
            Takes::Numbers(members) => Some(members.iter().flat_map(of_member).collect()),
            Takes::Subsets(..) | Takes::Sets(_) => None,
        }
    }

    /// Whether no condition is false, where this name and the outer ones have these `bindings`.
    pub(super) fn admits(&self, bindings: &[(String, Binding)]) -> bool {
        let truth = |condition| Scope::value(condition, bindings, &Source::default());
        let is_false = |condition| truth(condition).is_ok_and(|truth| truth == 0);
        !(self.filters_values && self.conditions.iter().any(is_false))
    }

    /// The error for a command that cannot take a range without an end.
    pub(super) fn needs_an_end(&self) -> Error {
        let message = "only `verify`, `guess` and `report` take a range without an end";
        let hint = format!("give it one, as in {}={}30", self.name, self.written_values());
        self.source.error(self.values_span, message, hint)
    }

    /// The values as they were written.
    pub(super) fn written_values(&self) -> &str {
        self.source.slice(self.values_span)
    }

    /// Whether the values are written in terms of `name`.
    pub(super) fn uses(&self, name: &str) -> bool {
        let (sets, size) = match &self.takes {
            Takes::Numbers(members) => (slice::from_ref(members), None),
            Takes::From(first) => (&[][..], Some(first)),
            Takes::Subsets(members, size) => (slice::from_ref(members), size.as_ref()),
            Takes::Sets(sets) => (&sets[..], None),
        };
        let members = sets.iter().flatten();
        let ends = members.flat_map(|(first, last)| [first].into_iter().chain(last));
        ends.chain(size).any(|expr| expr.uses(name))
    }

    pub(super) fn refuse_hiding(&self, coordinates: &[String]) -> Result<()> {
        if !coordinates.contains(&self.name) {
            return Ok(());
        }
        let message = format!("`{}` hides a coordinate of the game", self.name);
        let hint = format!("choose a name other than {}", coordinates.join(", "));
        Err(self.source.error(self.name_span, message, hint))
    }

    /// The values, ascending, when the outer names have these `bindings`.
    pub(super) fn values(&self, bindings: &[(String, Binding)]) -> Result<Values> {
        let numbers = |members| {
            Scope::runs(members, bindings, &self.source).map(|runs| runs.into_iter().flatten())
        };
        let (members, size) = match &self.takes {
            Takes::Numbers(members) => return Ok(Box::new(numbers(members)?.map(Binding::Number))),
            Takes::From(first) => {
                let first = Scope::value(first, bindings, &self.source)?;
                return Ok(Box::new((first..=i64::MAX).map(Binding::Number)));
            }
            Takes::Sets(sets) => {
                let sets = sets.iter().map(|members| self.set(numbers(members)?));
                return Ok(Box::new(sets.collect::<Result<Vec<_>>>()?.into_iter()));
            }
            Takes::Subsets(members, size) => (members, size),
        };
        let ground: Vec<_> = numbers(members)?.take(LARGEST_GROUND + 1).collect();
        if ground.len() > LARGEST_GROUND {
            let hint = format!("take subsets of at most {LARGEST_GROUND} numbers");
            return Err(self.source.error(self.name_span, "too many subsets", hint));
        }
        let size = size.as_ref().map(|size| Scope::value(size, bindings, &self.source));
        let size = size.transpose()?.map(|size| usize::try_from(size).unwrap_or(usize::MAX));
        Ok(Box::new(subsets(ground, size).map(Binding::Set)))
    }

    fn set(&self, members: impl Iterator<Item = i64>) -> Result<Binding> {
        let set: Vec<_> = members.take(LARGEST_SET + 1).collect();
        if set.len() > LARGEST_SET {
            let message = format!("`{}` has more than {LARGEST_SET} members", self.name);
            return Err(self.source.error(self.values_span, message, "give a smaller set"));
        }
        Ok(Binding::Set(set))
    }
}

/// The `first` set, and those that follow it after commas.
fn sets(first: Members, parser: &mut Parser) -> Result<Vec<Members>> {
    let mut sets = vec![first];
    while parser.take(",") {
        sets.push(parser.members()?);
    }
    Ok(sets)
}

/// The subsets of `ground`, of one size or of all, in dictionary order.
fn subsets(ground: Vec<i64>, size: Option<usize>) -> impl Iterator<Item = Vec<i64>> {
    let len = ground.len();
    let first = (size.unwrap_or(0) <= len).then(|| (0..size.unwrap_or(0)).collect::<Vec<_>>());
    let indices = std::iter::successors(first, move |chosen| {
        let mut chosen = chosen.clone();
        let following = chosen.last().map_or(0, |last| last + 1);
        if size.is_none() && following < len {
            chosen.push(following);
            return Some(chosen);
        }
        loop {
            let raised = chosen.pop()? + 1;
            let end = raised + size.map_or(1, |size| size - chosen.len());
            if end <= len {
                chosen.extend(raised..end);
                return Some(chosen);
            }
        }
    });
    indices.map(move |chosen| chosen.into_iter().map(|index| ground[index]).collect())
}
