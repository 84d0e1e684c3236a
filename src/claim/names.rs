//! What a claim's names mean for one game.

use super::{Claim, Text};
use crate::error::{Error, Result};
use crate::expr::{Expr, Kind, Program, Room, Scope, Vocabulary, limit_sieves};
use crate::game::Member;
use crate::pattern::Periodicity;
use crate::settings::Settings;
use crate::table::Shape;

pub(crate) const PERIOD_NAMES: [&str; 3] = ["period", "preperiod", "saltus"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Coordinate(usize),
    Nimber,
    Loses,
    /// A figure of the period, given by its index in [`PERIOD_NAMES`].
    Period(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    /// `G`, with every coordinate.
    Own,
    /// The kind with this code, and the coordinates after it.
    Kind(i64),
    Other(usize),
}

/// A claim with its names resolved.
pub(crate) struct Statement {
    /// As compiled: expanded, and with the kind filled in wherever `G` left it out.
    pub(crate) text: Text,
    pub(crate) filter_text: Option<Text>,
    /// The name that calls each other game, and that game's own name.
    pub(crate) others: Vec<(String, String)>,
    pub(crate) constants: Vec<(String, i64)>,
    pub(crate) scope: Scope,
    pub(crate) claim: Program,
    pub(crate) filter: Option<Program>,
    /// What each variable means, by its index in the scope, or `None` if neither program reads it.
    pub(crate) variables: Vec<Option<Variable>>,
    pub(crate) functions: Vec<Function>,
    pub(crate) has_kinds: bool,
}

impl Statement {
    /// `claim` as it reads for one `member` of a family, whose table has this `shape`.
    pub(crate) fn new(
        claim: &Claim,
        member: &Member,
        shape: &dyn Shape,
        holds_outcomes: bool,
        settings: &Settings,
    ) -> Result<Self> {
        limit_sieves(settings);
        let (mut claim, rules) = (claim.substitute(&member.bindings), &member.game.rules);
        // The family's names are substituted away, and listed only for the hint after a misspelling.
        let names = member.bindings.iter().map(|(name, _)| (name.clone(), 0));
        let constants: Vec<_> = rules.constants().into_iter().chain(names).collect();
        let definitions = rules.rule_file().map_or(&[][..], |file| &file.definitions);
        let (columns, kinds) = (shape.columns(), kind_names(shape));
        let has_kinds = !kinds.is_empty();

        let mut variables: Vec<_> =
            (0..).map(Variable::Coordinate).zip(columns.iter().map(String::as_str)).collect();
        variables.push((Variable::Loses, "P"));
        let mut functions = Vec::new();
        if !holds_outcomes {
            variables.push((Variable::Nimber, "g"));
            functions.push((Function::Own, ("G".to_owned(), columns.len())));
            let kind = |(code, name): (i64, &String)| {
                (Function::Kind(code), (name.clone(), columns.len() - 1))
            };
            functions.extend((0..).zip(&kinds).map(kind));
        }
        variables.extend((0..).map(Variable::Period).zip(PERIOD_NAMES));
        for (index, (name, game)) in claim.others.iter().enumerate() {
            let is_defined = definitions.iter().any(|definition| definition.name == *name);
            if is_defined || functions.iter().any(|(_, (taken, _))| taken == name) {
                return Err(Error::input(format_args!(
                    "`{name}` is taken; give {game} another name"
                )));
            }
            functions.push((Function::Other(index), (name.clone(), game.rules.dimension())));
        }

        let mut scope = Scope::of(variables.iter().map(|variable| variable.1));
        scope.constants = constants.iter().cloned().chain(kinds.iter().cloned().zip(0..)).collect();
        let (functions, names) = functions.into_iter().unzip();
        scope.functions = names;
        let coordinates = &columns[usize::from(has_kinds)..];
        let room = Some(&Room::new(settings.memory));
        let vocabulary = Vocabulary { coordinates, definitions, room };
        for text in [&mut claim.text].into_iter().chain(&mut claim.filter) {
            scope.expand(&mut text.expr, vocabulary, &text.source)?;
            if holds_outcomes {
                refuse_nimbers(text, &text.expr, columns, &kinds)?;
            } else if has_kinds {
                supply_kind(&mut text.expr, columns.len());
            }
        }
        let compile = |text: &Text| scope.compile(&text.expr, &text.source);
        let is_read = |name| claim.texts().any(|text| text.expr.mentions(name));
        Ok(Self {
            claim: compile(&claim.text)?,
            filter: claim.filter.as_ref().map(compile).transpose()?,
            variables: variables
                .iter()
                .map(|&(variable, name)| is_read(name).then_some(variable))
                .collect(),
            others: claim.others.iter().map(|it| (it.0.clone(), it.1.to_string())).collect(),
            constants,
            text: claim.text,
            filter_text: claim.filter,
            scope,
            functions,
            has_kinds,
        })
    }

    /// The claim, and its filter if it has one.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        [&self.text].into_iter().chain(&self.filter_text)
    }

    /// Whether the claim or its filter reads another position or another game.
    pub(crate) fn has_lookups(&self) -> bool {
        self.texts().any(|text| text.expr.contains(&|part| matches!(part.kind, Kind::Call(..))))
    }

    /// Whether the claim or its filter asks for more than who wins.
    pub(crate) fn reads_nimbers(&self) -> bool {
        self.variables.contains(&Some(Variable::Nimber)) || self.has_lookups()
    }
}

/// The value of [`Variable::Period`].
pub(crate) fn period_figure(pattern: Periodicity, index: usize) -> i64 {
    [pattern.period, pattern.preperiod, pattern.saltus][index] as i64
}

/// The names of the kinds, in the order of their codes. There are none unless the first column is a
/// kind.
fn kind_names(shape: &dyn Shape) -> Vec<String> {
    if shape.columns().first().is_none_or(|column| column != "kind") {
        return Vec::new();
    }
    (0..).map_while(|code| Some(shape.label(0, code)?.into_owned())).collect()
}

/// Reads `G(n)` as `G(kind, n)`.
fn supply_kind(expr: &mut Expr, dimension: usize) {
    expr.children_mut().into_iter().for_each(|child| supply_kind(child, dimension));
    if let Kind::Call(name, arguments) = &mut expr.kind
        && name == "G"
        && arguments.len() + 1 == dimension
    {
        arguments.insert(0, Expr::name("kind"));
    }
}

fn refuse_nimbers(text: &Text, expr: &Expr, columns: &[String], kinds: &[String]) -> Result<()> {
    let name = match &expr.kind {
        Kind::Name(name) if name == "g" && !columns.contains(name) => name,
        Kind::Call(name, _) if name == "G" || kinds.contains(name) => name,
        _ => {
            return expr
                .children()
                .into_iter()
                .try_for_each(|child| refuse_nimbers(text, child, columns, kinds));
        }
    };
    let message = format!(
        "`{name}` needs nimbers, and --outcomes, misère play and graphs have only outcomes"
    );
    Err(text.source.error(
        expr.span,
        message,
        "use `P`, which is true where the player to move loses",
    ))
}
