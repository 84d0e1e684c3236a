//! The lines of a rule file, as written.

use super::list_syntax::{Item, Pattern, WrittenList};
use crate::error::{Error, Result};
use crate::expr::{Expr, Kind, Members, Parser, Source, Span, limit_sieves};
use crate::settings::Settings;

pub(crate) const MOST_COORDINATES: usize = 16;

/// The most `for` clauses and sums around any place in a move.
const DEEPEST_NESTING: usize = 200;

const LINE: &str =
    "a line is a move such as `(n) -> (n - 1)`, `param`, `def`, `domain`, `loopy`, or a # comment";
const POSITION: &str = "write a position as (n - 1) or row(n), and the finished game as 0";

#[derive(Clone, Debug, Default)]
pub(crate) struct Name {
    pub(crate) text: String,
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
pub(crate) struct Head {
    pub(crate) kind: Name,
    pub(crate) coordinates: Vec<Name>,
    pub(crate) list: Option<Pattern>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) head: Head,
    pub(crate) body: Body,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    /// The conditions for a position to exist.
    Domain(Vec<Expr>),
    Move(Comprehension),
}

/// A sum of terms, for each way through the clauses.
#[derive(Clone, Debug)]
pub(crate) struct Comprehension {
    pub(crate) terms: Vec<Term>,
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Debug)]
pub(crate) enum Term {
    Position(Written),
    Sum(Comprehension),
}

/// A position with expressions for coordinates.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub(super) kind: Name,
    pub(crate) coordinates: Vec<Expr>,
    pub(crate) list: Option<WrittenList>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Clause {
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
    /// Whether it has the line `loopy`, which allows cycles.
    pub(crate) is_loopy: bool,
    /// The most bytes that the rules may take once their functions are written out.
    pub(super) memory: u64,
}

impl RuleText {
    pub(crate) fn parse(source: Source) -> Result<Self> {
        let (mut parameters, mut lines, mut start) = (Vec::new(), Vec::new(), 0);
        let (mut defs, mut is_loopy) = (Vec::new(), false);
        for text in source.text().split('\n') {
            let span = Span { start, end: start + text.find('#').unwrap_or(text.len()) };
            start += text.len() + 1;
            let mut reader = Reader { parser: Parser::within(&source, span)?, source: &source };
            if source.slice(span).trim().eq_ignore_ascii_case("loopy") {
                is_loopy = true;
            } else if reader.parser.take("param") {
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
        Ok(Self { source, parameters, defs, lines, is_loopy, memory: u64::MAX })
    }

    /// Whether its positions are lists, or numbers beside a list.
    pub(crate) fn has_lists(&self) -> bool {
        self.lines.iter().any(|line| line.head.list.is_some())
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

pub(super) struct Reader<'a> {
    pub(super) parser: Parser<'a>,
    pub(super) source: &'a Source,
}

impl Reader<'_> {
    pub(super) fn name(&mut self, hint: &str) -> Result<Name> {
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
        Ok(Line { head, body, span: self.parser.since(start) }.with_fixed_entries())
    }

    fn head(&mut self) -> Result<Head> {
        if !self.parser.sees(0, "(") && !self.parser.sees(1, "(") && !self.sees_list() {
            return Err(self.parser.expected("a position in parentheses", LINE));
        }
        let Written { kind, coordinates, list, span } = self.position(0)?;
        let name = |coordinate: Expr| match coordinate.kind {
            Kind::Name(text) => Ok(Name { text, span: coordinate.span }),
            _ => {
                let hint = "write a name, and put the condition in an `if` after the move";
                Err(self.source.error(coordinate.span, "a coordinate here must be a name", hint))
            }
        };
        let coordinates = coordinates.into_iter().map(name).collect::<Result<_>>()?;
        let list = list.map(|list| self.pattern(list)).transpose()?;
        Ok(Head { kind, coordinates, list, span })
    }

    fn position(&mut self, depth: usize) -> Result<Written> {
        let start = self.parser.here();
        if self.sees_list() {
            let (kind, list) =
                (Name { text: String::new(), span: start }, Some(self.list(0, depth)?));
            return Ok(Written {
                kind,
                coordinates: Vec::new(),
                list,
                span: self.parser.since(start),
            });
        }
        let kind = match self.parser.sees(1, "(") && !self.parser.sees(0, "(") {
            true => self.name(POSITION)?,
            false => Name { text: String::new(), span: start },
        };
        if !self.parser.take("(") {
            return Err(self.parser.expected("a position", POSITION));
        }
        let (mut coordinates, mut list) = (Vec::new(), None);
        while !self.parser.take(")") {
            match (self.sees_list(), &list) {
                (false, _) => coordinates.push(self.parser.expression()?),
                (true, None) => list = Some(self.list(coordinates.len(), depth)?),
                (true, Some(_)) => {
                    let hint = "for a sum of lists, write [*l] + [*r]";
                    return Err(self.source.error(
                        self.parser.here(),
                        "a position has one list at most",
                        hint,
                    ));
                }
            }
            if !self.parser.take(",") {
                self.parser.expect(")", "close the bracket, or go on after a comma")?;
                break;
            }
        }
        let span = self.parser.since(start);
        if !(1..=MOST_COORDINATES).contains(&(coordinates.len() + usize::from(list.is_some()))) {
            let message = format!("a position has 1 to {MOST_COORDINATES} coordinates");
            let hint = format!("this has {}", coordinates.len());
            return Err(self.source.error(span, message, hint));
        }
        Ok(Written { kind, coordinates, list, span })
    }

    fn comprehension(&mut self, depth: usize) -> Result<Comprehension> {
        let mut terms = Vec::new();
        loop {
            if self.parser.sees(1, "(") && self.parser.take("sum") {
                self.parser.take("(");
                terms.push(Term::Sum(self.comprehension(self.deeper(depth)?)?));
                self.parser.expect(")", "write it as in sum((i) for i in 1..n - 1)")?;
            } else if !self.parser.take_zero() {
                terms.push(Term::Position(self.position(depth)?));
            }
            if !self.parser.take("+") {
                break;
            }
        }
        self.with_clauses(terms, depth)
    }

    /// Reads the clauses that follow `terms`.
    pub(super) fn with_clauses(&mut self, terms: Vec<Term>, depth: usize) -> Result<Comprehension> {
        let mut clauses = Vec::new();
        let mut inner = depth + terms.iter().map(Term::depth).max().unwrap_or(0);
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

    pub(super) fn deeper(&self, depth: usize) -> Result<usize> {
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
        let depth = |Comprehension { terms, clauses }: &Comprehension| {
            let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For { .. }));
            1 + loops.count() + terms.iter().map(Self::depth).max().unwrap_or(0)
        };
        match self {
            Self::Sum(inner) => depth(inner),
            Self::Position(written) => {
                let items = written.list.iter().flat_map(|list| &list.items);
                let loops = items
                    .filter_map(|it| if let Item::Loop(inner) = it { Some(inner) } else { None });
                loops.map(depth).max().unwrap_or(0)
            }
        }
    }

    /// The expressions of a position that are evaluated once, and the loops inside the term.
    pub(super) fn parts(&mut self) -> (Vec<&mut Expr>, Vec<&mut Comprehension>) {
        let written = match self {
            Self::Sum(inner) => return (Vec::new(), vec![inner]),
            Self::Position(written) => written,
        };
        let (mut exprs, mut loops) = (Vec::from_iter(&mut written.coordinates), Vec::new());
        for item in written.list.iter_mut().flat_map(|list| &mut list.items) {
            match item {
                Item::Entry(entry) => exprs.push(entry),
                Item::Run(_) => {}
                Item::Loop(inner) => loops.push(inner),
            }
        }
        (exprs, loops)
    }
}
