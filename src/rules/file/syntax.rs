//! The lines of a rule file, as written.

use crate::error::{Error, Result};
use crate::expr::{Expr, Kind, Members, Parser, Source, Span, limit_sieves};
use crate::settings::Settings;

pub(crate) const MOST_COORDINATES: usize = 16;

/// The most `for` clauses and sums around any place in a move.
const DEEPEST_NESTING: usize = 200;

const LINE: &str =
    "a line is a move such as `(n) -> (n - 1)`, `param`, `def`, `domain`, or a # comment";
const POSITION: &str = "write a position as (n - 1) or row(n), and the finished game as 0";

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub(super) name: Name,
    pub(super) default: Option<Preset>,
}

#[derive(Debug)]
pub(super) enum Preset {
    Number(Expr),
    Set(Members),
}

/// A line `def name(parameters) = body`.
#[derive(Debug)]
pub(super) struct Def {
    pub(super) name: Name,
    pub(super) parameters: Vec<Name>,
    pub(super) body: Expr,
    pub(super) span: Span,
}

/// A position with names for coordinates. Without kinds, the kind's name is empty.
#[derive(Clone, Debug)]
pub(super) struct Head {
    pub(super) kind: Name,
    pub(super) coordinates: Vec<Name>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) head: Head,
    pub(super) body: Body,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    /// The conditions for a position to exist.
    Domain(Vec<Expr>),
    Move(Comprehension),
}

/// A sum of terms, for each way through the clauses.
#[derive(Clone, Debug)]
pub(super) struct Comprehension {
    pub(super) terms: Vec<Term>,
    pub(super) clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Position { kind: Name, coordinates: Vec<Expr>, span: Span },
    Sum(Comprehension),
}

#[derive(Clone, Debug)]
pub(super) enum Clause {
    For { name: Name, members: Members, span: Span },
    If(Expr),
}

/// A rule file that has been read, before its parameters have values.
#[derive(Debug)]
pub(crate) struct RuleText {
    pub(super) source: Source,
    pub(super) parameters: Vec<Parameter>,
    pub(super) defs: Vec<Def>,
    pub(super) lines: Vec<Line>,
    /// The most bytes that the rules may take once their functions are written out.
    pub(super) memory: u64,
}

impl RuleText {
    pub(crate) fn parse(source: Source) -> Result<Self> {
        let (mut parameters, mut lines, mut start) = (Vec::new(), Vec::new(), 0);
        let mut defs = Vec::new();
        for text in source.text().split('\n') {
            let span = Span { start, end: start + text.find('#').unwrap_or(text.len()) };
            start += text.len() + 1;
            let mut reader = Reader { parser: Parser::within(&source, span)?, source: &source };
            if reader.parser.take("param") {
                parameters.push(reader.parameter()?);
            } else if reader.parser.sees(0, "def") && !reader.parser.sees(1, "(") {
                // Before a parenthesis, `def` is the name of a kind.
                defs.push(reader.def()?);
            } else if !reader.parser.at_end() {
                lines.push(reader.line()?);
            }
        }
        if !lines.iter().any(|line| matches!(line.body, Body::Move(_))) {
            let name = source.name();
            return Err(Error::input(format_args!("{name} has no moves; {LINE}")));
        }
        Ok(Self { source, parameters, defs, lines, memory: u64::MAX })
    }

    /// The error for a `name` that is given a second meaning.
    pub(super) fn in_use(&self, name: &Name) -> Error {
        let message = format!("`{}` is already in use", name.text);
        self.source.error(name.span, message, "choose another name")
    }

    /// Has the rules compiled and evaluated within the memory limit of `settings`.
    pub(crate) fn within(self, settings: &Settings) -> Self {
        limit_sieves(settings);
        Self { memory: settings.memory, ..self }
    }
}

struct Reader<'a> {
    parser: Parser<'a>,
    source: &'a Source,
}

impl Reader<'_> {
    fn name(&mut self, hint: &str) -> Result<Name> {
        let (text, span) =
            self.parser.name().ok_or_else(|| self.parser.expected("a name", hint))?;
        Ok(Name { text: text.to_owned(), span })
    }

    fn parameter(&mut self) -> Result<Parameter> {
        const FORM: &str = "write it as in `param width = 2` or `param S = {1, 4}`";
        let name = self.name(FORM)?;
        if self.parser.at_end() {
            return Ok(Parameter { name, default: None });
        }
        self.parser.expect("=", FORM)?;
        let default = if self.parser.sees(0, "{") {
            Preset::Set(self.parser.members()?)
        } else {
            Preset::Number(self.parser.expression()?)
        };
        self.end(FORM)?;
        Ok(Parameter { name, default: Some(default) })
    }

    fn def(&mut self) -> Result<Def> {
        const FORM: &str = "write it as in `def gap(a, b) = abs(a - b)`";
        let start = self.parser.here();
        self.parser.take("def");
        let (name, mut parameters) = (self.name(FORM)?, Vec::new());
        if !self.parser.take("(") {
            let message = format!("`{}` needs its arguments; a constant is a `param`", name.text);
            return Err(self.source.error(name.span, message, FORM));
        }
        while !self.parser.take(")") {
            if !parameters.is_empty() {
                self.parser.expect(",", FORM)?;
            }
            parameters.push(self.name(FORM)?);
        }
        self.parser.expect("=", FORM)?;
        let body = self.parser.expression()?;
        self.end(FORM)?;
        Ok(Def { name, parameters, body, span: self.parser.since(start) })
    }

    fn end(&self, hint: &str) -> Result<()> {
        if self.parser.at_end() {
            return Ok(());
        }
        Err(self.parser.expected("the end of the line", hint))
    }

    fn line(&mut self) -> Result<Line> {
        let start = self.parser.here();
        let is_domain = self.parser.take("domain");
        let head = self.head()?;
        let body = if is_domain {
            let mut conditions = Vec::new();
            while self.parser.take("if") {
                conditions.push(self.parser.condition()?);
            }
            self.end("write it as in `domain (a, b) if a < b`")?;
            Body::Domain(conditions)
        } else {
            self.parser.expect("->", "a move is written as in `(n) -> (n - 1)`")?;
            let comprehension = self.comprehension(0)?;
            self.end(match comprehension.clauses.is_empty() {
                true => "join positions with `+`, add a `for` or `if`, or start a new line",
                false => "each clause starts with `for` or `if`; a set needs braces",
            })?;
            Body::Move(comprehension)
        };
        Ok(Line { head, body, span: self.parser.since(start) })
    }

    fn head(&mut self) -> Result<Head> {
        if !self.parser.sees(0, "(") && !self.parser.sees(1, "(") {
            return Err(self.parser.expected("a position in parentheses", LINE));
        }
        let (kind, coordinates, span) = self.position()?;
        let name = |coordinate: Expr| match coordinate.kind {
            Kind::Name(text) => Ok(Name { text, span: coordinate.span }),
            _ => {
                let hint = "write a name, and put the condition in an `if` after the move";
                Err(self.source.error(coordinate.span, "a coordinate here must be a name", hint))
            }
        };
        let coordinates = coordinates.into_iter().map(name).collect::<Result<_>>()?;
        Ok(Head { kind, coordinates, span })
    }

    fn position(&mut self) -> Result<(Name, Vec<Expr>, Span)> {
        let start = self.parser.here();
        let kind = match self.parser.sees(1, "(") && !self.parser.sees(0, "(") {
            true => self.name(POSITION)?,
            false => Name { text: String::new(), span: start },
        };
        if !self.parser.take("(") {
            return Err(self.parser.expected("a position", POSITION));
        }
        let coordinates = self.parser.list(")")?;
        let span = self.parser.since(start);
        if !(1..=MOST_COORDINATES).contains(&coordinates.len()) {
            let message = format!("a position has 1 to {MOST_COORDINATES} coordinates");
            let hint = format!("this has {}", coordinates.len());
            return Err(self.source.error(span, message, hint));
        }
        Ok((kind, coordinates, span))
    }

    fn comprehension(&mut self, depth: usize) -> Result<Comprehension> {
        let (mut terms, mut clauses, mut inner) = (Vec::new(), Vec::new(), depth);
        loop {
            if self.parser.sees(1, "(") && self.parser.take("sum") {
                self.parser.take("(");
                terms.push(Term::Sum(self.comprehension(self.deeper(depth)?)?));
                self.parser.expect(")", "write it as in sum((i) for i in 1..n - 1)")?;
            } else if !self.parser.take_zero() {
                let (kind, coordinates, span) = self.position()?;
                terms.push(Term::Position { kind, coordinates, span });
            }
            if !self.parser.take("+") {
                break;
            }
        }
        inner += terms.iter().map(Term::depth).max().unwrap_or(0);
        loop {
            let start = self.parser.here();
            if self.parser.take("if") {
                clauses.push(Clause::If(self.parser.condition()?));
            } else if self.parser.take("for") {
                const FORM: &str = "write it as in `for k in 1..n` or `for k in {1, 4}`";
                inner = self.deeper(inner)?;
                let name = self.name(FORM)?;
                if !self.parser.take("=") {
                    self.parser.expect("in", FORM)?;
                }
                let members = self.parser.members()?;
                clauses.push(Clause::For { name, members, span: self.parser.since(start) });
            } else {
                return Ok(Comprehension { terms, clauses });
            }
        }
    }

    fn deeper(&self, depth: usize) -> Result<usize> {
        if depth < DEEPEST_NESTING {
            return Ok(depth + 1);
        }
        let message = format!("the move is nested more than {DEEPEST_NESTING} deep");
        Err(self.source.error(self.parser.here(), message, "simplify it"))
    }
}

impl Term {
    /// The most `for` clauses and sums around a place inside.
    fn depth(&self) -> usize {
        let Self::Sum(Comprehension { terms, clauses }) = self else { return 0 };
        let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For { .. }));
        1 + loops.count() + terms.iter().map(Self::depth).max().unwrap_or(0)
    }
}
