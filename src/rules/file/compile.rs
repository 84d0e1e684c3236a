//! Checks a rule file's names and kinds, and compiles its expressions.

use std::collections::{BTreeMap, HashSet};

use super::RuleFile;
use super::expand::Expansion;
use super::options::{Coordinate, KindRules, Loop, Move, Part, Place};
use super::syntax::{Body, Clause, Comprehension, Head, Line, Name, Preset, RuleText, Term};
use crate::error::Result;
use crate::expr::{Binding, Definition, Expr, Kind, Members, Program, Scope, Span, Unary};
use crate::prose::one_of;

/// The most numbers in a set that is a parameter.
const LARGEST_SET: usize = 1 << 16;

/// What claims and the columns of a table use.
const RESERVED: [&str; 6] = ["g", "P", "G", "kind", "nimber", "outcome"];

pub(super) struct Compiler<'a> {
    text: &'a RuleText,
    pub(super) parameters: Vec<(String, Binding)>,
    /// The names of the parameters so far, of which a generated file may have thousands.
    taken: HashSet<&'a str>,
    definitions: Vec<Definition>,
    /// The lines of the text, with its functions and named sets written out.
    expanded: Vec<Line>,
    /// The name and number of coordinates of each kind, in table order.
    kinds: Vec<(&'a str, usize)>,
    /// The head that names the table's columns: the first of those with the most coordinates.
    widest: &'a Head,
}

impl<'a> Compiler<'a> {
    /// `bindings` replace the defaults of the parameters that they name.
    pub(super) fn new(text: &'a RuleText, bindings: &[(String, Binding)]) -> Result<Self> {
        let mut kinds = BTreeMap::new();
        let mut widest = &text.lines[0].head;
        for head in text.lines.iter().map(|line| &line.head) {
            if head.kind.text.is_empty() != widest.kind.text.is_empty() {
                let message = "some positions have a kind and some have none";
                return Err(text.source.error(head.span, message, "name the kind on every line"));
            }
            kinds.entry(head.kind.text.as_str()).or_insert(head.coordinates.len());
            if head.coordinates.len() > widest.coordinates.len() {
                widest = head;
            }
        }
        let mut names = widest.coordinates.iter().chain(text.lines.iter().map(|it| &it.head.kind));
        let reserved = |name: &Name| {
            let message = format!("`{}` has a meaning of its own in tables and claims", name.text);
            text.source.error(name.span, message, "choose another name")
        };
        if let Some(name) = names.find(|name| RESERVED.contains(&name.text.as_str())) {
            return Err(reserved(name));
        }
        let kinds = kinds.into_iter().collect();
        let mut compiler = Self {
            text,
            parameters: Vec::new(),
            taken: HashSet::new(),
            definitions: Vec::new(),
            expanded: Vec::new(),
            kinds,
            widest,
        };
        for parameter in &text.parameters {
            compiler.require_fresh(&parameter.name, &[])?;
            let value = match bindings.iter().find(|binding| binding.0 == parameter.name.text) {
                Some((_, value)) => value.clone(),
                None => compiler.preset(&parameter.name, parameter.default.as_ref())?,
            };
            compiler.parameters.push((parameter.name.text.clone(), value));
            compiler.taken.insert(&parameter.name.text);
        }
        let mut expansion = Expansion::new(text, &compiler.parameters);
        for def in &text.defs {
            if RESERVED.contains(&def.name.text.as_str()) {
                return Err(reserved(&def.name));
            }
            expansion.define(def)?;
        }
        let lines = text.lines.iter().map(|line| expansion.line(line));
        compiler.expanded = lines.collect::<Result<_>>()?;
        compiler.definitions = expansion.definitions;
        Ok(compiler)
    }

    fn preset(&self, name: &Name, preset: Option<&Preset>) -> Result<Binding> {
        let (source, text) = (&self.text.source, &name.text);
        match preset {
            Some(Preset::Number(expr)) => {
                Scope::value(expr, &self.parameters, source).map(Binding::Number)
            }
            Some(Preset::Set(members)) => {
                let runs = Scope::runs(members, &self.parameters, source)?;
                let set: Vec<_> = runs.into_iter().flatten().take(LARGEST_SET + 1).collect();
                if set.len() > LARGEST_SET {
                    let message = format!("`{text}` has more than {LARGEST_SET} members");
                    return Err(source.error(name.span, message, "write a range in the move"));
                }
                Ok(Binding::Set(set))
            }
            None => {
                let hint = format!("write `param {text} = 2`, or add --for {text}=2");
                Err(source.error(name.span, format!("`{text}` has no value"), hint))
            }
        }
    }

    pub(super) fn rules(&self) -> Result<RuleFile> {
        let named =
            |kind: &(&str, usize)| KindRules { name: kind.0.into(), ..KindRules::default() };
        let mut kinds: Vec<_> = self.kinds.iter().map(named).collect();
        for line in &self.expanded {
            let Head { kind, coordinates, span } = &line.head;
            let index = self.kind(kind, coordinates.len(), *span)?;
            let mut variables = Vec::new();
            for name in coordinates {
                self.require_fresh(name, &variables)?;
                variables.push(name.text.clone());
            }
            // No expression can spell these names.
            variables.extend((variables.len()..self.width()).map(|unused| unused.to_string()));
            match &line.body {
                Body::Move(written) => {
                    let rule = self.compile(written, variables)?;
                    kinds[index].moves.push(Move { span: line.span, ..rule });
                }
                Body::Domain(written) => {
                    for condition in written {
                        kinds[index].domain.push(self.program(condition, &variables)?);
                        kinds[index].domain_lines.push(line.span);
                    }
                }
            }
        }
        // A kind with fewer coordinates than the table has 0 for the rest.
        for (kind, own) in kinds.iter_mut().zip(&self.kinds) {
            let columns: Vec<_> = (0..self.width()).map(|column| column.to_string()).collect();
            for unused in &columns[own.1..] {
                let is_zero = Expr::unary(Unary::Not, Expr::name(unused));
                kind.domain.insert(0, self.program(&is_zero, &columns)?);
            }
        }
        let columns = self.widest.coordinates.iter().map(|name| name.text.clone()).collect();
        let source = self.text.source.clone();
        Ok(RuleFile {
            source,
            lines: self.lines(),
            definitions: self.definitions.clone(),
            columns,
            kinds,
            heap: None,
            heap_kinds: None,
            misfits: Vec::new(),
        })
    }

    /// The parameters with their values, then the other lines without comments.
    fn lines(&self) -> Vec<String> {
        let parameters =
            self.parameters.iter().map(|(name, value)| format!("param {name} = {value}"));
        let words = |span| self.text.source.slice(span).split_whitespace().collect::<Vec<_>>();
        let defs = self.text.defs.iter().map(|def| def.span);
        let spans = defs.chain(self.text.lines.iter().map(|line| line.span));
        parameters.chain(spans.map(|span| words(span).join(" "))).collect()
    }

    /// The number of coordinates, besides the kind.
    pub(super) fn width(&self) -> usize {
        self.widest.coordinates.len()
    }

    /// The index of a kind that is written with `given` coordinates.
    fn kind(&self, name: &Name, given: usize, span: Span) -> Result<usize> {
        let source = &self.text.source;
        let Ok(index) = self.kinds.binary_search_by_key(&name.text.as_str(), |kind| kind.0) else {
            let known: Vec<_> =
                self.kinds.iter().take(20).map(|kind| format!("{}(…)", kind.0)).collect();
            let (known, text) = (one_of(&known), &name.text);
            return Err(match text.as_str() {
                "" => source.error(span, "this position has no kind", format!("write {known}")),
                _ => source.error(
                    name.span,
                    format!("no move starts from the kind `{text}`"),
                    format!("write {known}, or declare it in a `domain` line"),
                ),
            });
        };
        match self.kinds[index].1 {
            wanted if wanted == given => Ok(index),
            wanted => {
                let message = "the number of coordinates changes";
                Err(source.error(span, message, format!("{given} here, and {wanted} at first")))
            }
        }
    }

    fn require_fresh(&self, name: &Name, variables: &[String]) -> Result<()> {
        if variables.contains(&name.text) || self.taken.contains(name.text.as_str()) {
            return Err(self.text.in_use(name));
        }
        Ok(())
    }

    fn program(&self, expr: &Expr, variables: &[String]) -> Result<Program> {
        Scope::of(variables).compile_with(expr, &self.parameters, &self.text.source)
    }

    fn compile(&self, written: &Comprehension, mut variables: Vec<String>) -> Result<Move> {
        let mut compiled = Move::default();
        for clause in &written.clauses {
            match clause {
                Clause::If(condition) => {
                    let program = self.program(condition, &variables)?;
                    let innermost = compiled.loops.last_mut().map(|last| &mut last.conditions);
                    innermost.unwrap_or(&mut compiled.conditions).push(program);
                }
                Clause::For { name, members, span } => {
                    self.require_fresh(name, &variables)?;
                    let program = |expr: &Expr| self.program(expr, &variables);
                    let ranges = self.spliced(members).into_iter().map(|(first, last)| {
                        Ok((program(&first)?, last.as_ref().map(program).transpose()?))
                    });
                    let ranges = ranges.collect::<Result<_>>()?;
                    compiled.loops.push(Loop { ranges, conditions: Vec::new(), span: *span });
                    variables.push(name.text.clone());
                }
            }
        }
        for term in &written.terms {
            compiled.parts.push(match term {
                Term::Sum(inner) => Part::Sum(self.compile(inner, variables.clone())?),
                Term::Position { kind, coordinates, span } => {
                    let kind = self.kind(kind, coordinates.len(), *span)?;
                    let zero = Expr::number(0);
                    let padded = coordinates.iter().chain(std::iter::repeat(&zero));
                    let coordinates = padded.take(self.width()).map(|expr| {
                        let varies = variables.last().is_some_and(|last| expr.mentions(last));
                        Ok(Coordinate { program: self.program(expr, &variables)?, varies })
                    });
                    Part::Position(Place { kind, coordinates: coordinates.collect::<Result<_>>()? })
                }
            });
        }
        Ok(compiled)
    }

    /// `members`, with the numbers of each parameter that is a set in the place of its name.
    fn spliced(&self, members: &[(Expr, Option<Expr>)]) -> Members {
        let splice =
            |member: &(Expr, Option<Expr>)| match (member.0.as_set(&self.parameters), &member.1) {
                (Some(set), None) => {
                    let number = |&value| Expr { kind: Kind::Number(value), span: member.0.span };
                    set.iter().map(|value| (number(value), None)).collect()
                }
                _ => vec![member.clone()],
            };
        members.iter().flat_map(splice).collect()
    }
}
