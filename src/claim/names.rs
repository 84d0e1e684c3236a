//! What a claim's names mean for one game.

use std::sync::Arc;

use itertools::{Itertools, chain};

use super::{Claim, Text};
use crate::error::{Error, Result};
use crate::expr::{
    Comparison, Expr, Kind, Program, Room, Scope, Source, Vocabulary, handle_of, limit_sieves,
};
use crate::game::{Game, Member};
use crate::pattern::Periodicity;
use crate::rules::file::Parameters;
use crate::settings::Settings;
use crate::table::{Shape, Table};

pub(crate) const PERIOD_NAMES: [&str; 3] = ["period", "preperiod", "saltus"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    /// An open parameter. A table is that of one game, so only a proof meets one.
    Parameter(usize),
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
    /// The length of a list, or with a second argument one of its entries.
    List,
}

impl Function {
    /// Which game it reads, counted from the claim's own, and the kind that goes before its arguments.
    pub(crate) fn target(self) -> (usize, Option<i64>) {
        match self {
            Self::Own | Self::List => (0, None),
            Self::Kind(code) => (0, Some(code)),
            Self::Other(index) => (index + 1, None),
        }
    }
}

/// A claim with its names resolved.
pub(crate) struct Statement {
    /// As the user wrote it, with the values of the names that have one.
    written: Claim,
    /// As compiled: expanded, and with the kind filled in wherever `G` left it out.
    pub(crate) text: Text,
    pub(crate) filter_text: Option<Text>,
    /// The name that calls each other game, and that game's own name.
    pub(crate) others: Vec<(String, String)>,
    pub(crate) constants: Vec<(String, i64)>,
    pub(crate) parameters: Parameters,
    /// True of the open parameters where they are in their scope.
    pub(crate) in_scope: Program,
    pub(crate) scope: Scope,
    pub(crate) claim: Program,
    pub(crate) filter: Option<Program>,
    /// What each variable means, by its index in the scope, or `None` if no program reads it.
    pub(crate) variables: Vec<Option<Variable>>,
    pub(crate) functions: Vec<Function>,
    /// It names the coordinates and their values.
    pub(crate) shape: Arc<dyn Shape>,
    pub(crate) has_kinds: bool,
    pub(crate) holds_outcomes: bool,
}

impl Statement {
    /// `claim` as it reads for one `member` of a family, whose table has this `shape`.
    pub(crate) fn new(
        claim: &Claim,
        member: &Member,
        shape: &Arc<dyn Shape>,
        holds_outcomes: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let games = [vec![member.game.clone()], claim.other_games(member)?].concat();
        let parameters = Parameters::all_bound(&member.bindings);
        Self::resolve(claim, parameters, &games, (shape, holds_outcomes), settings)
    }

    /// `claim` as it reads for all values of the open `parameters`. The `games` are the claim's own and
    /// then the others, each in general, and `table` is that of some member.
    pub(crate) fn general(
        claim: &Claim,
        parameters: &Parameters,
        games: &[Game],
        table: &Table,
        settings: &Settings,
    ) -> Result<Self> {
        let form = (&table.shape, table.holds_outcomes());
        Self::resolve(claim, parameters.clone(), games, form, settings)
    }

    /// Another `claim` about the same `game`, with the same open parameters.
    pub(crate) fn alike(&self, claim: &Claim, game: &Game, settings: &Settings) -> Result<Self> {
        let games = std::slice::from_ref(game);
        let claim = Claim { others: Vec::new(), ..claim.clone() };
        Self::resolve(
            &claim,
            self.parameters.clone(),
            games,
            (&self.shape, game.is_misere()),
            settings,
        )
    }

    pub(crate) fn written(&self) -> &Claim {
        &self.written
    }

    fn resolve(
        claim: &Claim,
        parameters: Parameters,
        games: &[Game],
        (shape, holds_outcomes): (&Arc<dyn Shape>, bool),
        settings: &Settings,
    ) -> Result<Self> {
        limit_sieves(settings);
        let (rules, columns, kinds) = (&games[0].rules, shape.columns(), shape.kind_names());
        let has_kinds = !kinds.is_empty();
        let (mut bindings, mut formulas) = (parameters.bound.clone(), Vec::new());
        let declared = games[0].declared();
        if let Some(file) = declared {
            let is_free = |name: &String| {
                !["g", "P", "kind"].iter().chain(&PERIOD_NAMES).any(|own| own == name)
                    && !kinds.contains(name)
            };
            bindings.extend(file.parameters.iter().filter(|it| is_free(&it.0)).cloned());
            formulas.extend(file.formulas.iter().filter(|it| is_free(&it.name)).cloned());
        }
        let written = claim.substitute(&bindings);
        // These names are substituted away, and listed only for the hint after a misspelling.
        let names = bindings.iter().map(|(name, _)| (name.clone(), 0)).unique();
        let constants: Vec<_> = rules.constants().into_iter().chain(names).collect();
        let definitions = declared.map_or(&[][..], |file| &file.definitions);

        let open = (0..).map(Variable::Parameter).zip(&parameters.open);
        // The coordinate of a list is its handle.
        let lists = &columns[columns.len() - usize::from(shape.lists().is_some())..];
        let named =
            |name: &String| if lists.contains(name) { handle_of(name) } else { name.clone() };
        let own: Vec<_> = columns.iter().map(named).collect();
        let variables = chain(open, (0..).map(Variable::Coordinate).zip(&own));
        let mut variables: Vec<_> = variables.map(|(it, name)| (it, name.as_str())).collect();
        variables.push((Variable::Loses, "P"));
        let mut functions = Vec::new();
        if !holds_outcomes {
            variables.push((Variable::Nimber, "g"));
            functions
                .extend(lists.is_empty().then(|| (Function::Own, ("G".to_owned(), columns.len()))));
            let kind = |(code, name): (i64, &String)| {
                (Function::Kind(code), (name.clone(), columns.len() - 1))
            };
            functions.extend((0..).zip(&kinds).map(kind));
        }
        variables.extend((0..).map(Variable::Period).zip(PERIOD_NAMES));
        let others = claim.others.iter().map(|other| &other.0).zip(&games[1..]);
        for (index, (name, game)) in others.clone().enumerate() {
            let is_defined = definitions.iter().any(|definition| definition.name == *name);
            if is_defined || functions.iter().any(|(_, (taken, _))| taken == name) {
                return Err(Error::input(format_args!(
                    "`{name}` is taken; give {game} another name"
                )));
            }
            if game.has_lists() {
                return Err(Error::input(format_args!(
                    "{name}(...) takes numbers, and the positions of {game} are lists; leave it out of --with"
                )));
            }
            let arguments = game.rules.dimension() - game.open_parameters();
            functions.push((Function::Other(index), (name.clone(), arguments)));
        }

        let mut scope = Scope::of(variables.iter().map(|variable| variable.1));
        scope.constants = constants.iter().cloned().chain(kinds.iter().cloned().zip(0..)).collect();
        let (mut functions, names): (Vec<_>, _) = functions.into_iter().unzip();
        scope.functions = names;
        if !lists.is_empty() {
            scope = scope.with_lists();
            functions.resize(scope.functions.len(), Function::List);
        }
        let coordinates = &columns[usize::from(has_kinds)..];
        let room = Some(&Room::new(settings.memory));
        let vocabulary = Vocabulary { coordinates, lists, formulas: &formulas, definitions, room };
        let mut claim = written.clone();
        for text in [&mut claim.text].into_iter().chain(&mut claim.filter) {
            scope.expand(&mut text.expr, vocabulary, &text.source)?;
            if let Some(lengths) = games[0].lengths().filter(|_| !holds_outcomes) {
                let parity = Expr::number(lengths.misere.into());
                text.expr
                    .replace("P", &Expr::compare(Expr::name("g") % 2, Comparison::Equal, parity));
            }
            if holds_outcomes {
                refuse_nimbers(text, &text.expr, columns, &kinds)?;
            } else if has_kinds {
                supply_kind(&mut text.expr, columns.len());
            }
        }
        let compile = |text: &Text| scope.compile(&text.expr, &text.source);
        let if_read = |&(variable, name): &(Variable, &str)| {
            let is_read = claim.texts().any(|text| text.expr.mentions(name));
            (is_read || matches!(variable, Variable::Parameter(_))).then_some(variable)
        };
        Ok(Self {
            claim: compile(&claim.text)?,
            filter: claim.filter.as_ref().map(compile).transpose()?,
            in_scope: scope.compile(&Expr::all(parameters.scope.clone()), &Source::default())?,
            variables: variables.iter().map(if_read).collect(),
            others: others.map(|(name, game)| (name.clone(), game.to_string())).collect(),
            constants,
            parameters,
            written,
            text: claim.text,
            filter_text: claim.filter,
            scope,
            functions,
            shape: shape.clone(),
            has_kinds,
            holds_outcomes,
        })
    }

    /// How many open parameters there are. They go before the position in a *point*.
    pub(crate) fn open(&self) -> usize {
        self.parameters.open.len()
    }

    /// The claim as it was written, and then its filter.
    pub(crate) fn as_written(&self) -> (&Expr, Option<&Expr>) {
        (&self.written.text.expr, self.written.filter.as_ref().map(|filter| &filter.expr))
    }

    /// The claim, and its filter if it has one.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        [&self.text].into_iter().chain(&self.filter_text)
    }

    /// Whether the claim or its filter reads another position or another game.
    pub(crate) fn has_lookups(&self) -> bool {
        self.texts().any(|text| text.expr.contains(&|part| matches!(part.kind, Kind::Call(..))))
    }
}

/// The value of [`Variable::Period`].
pub(crate) fn period_figure(pattern: Periodicity, index: usize) -> i64 {
    [pattern.period, pattern.preperiod, pattern.saltus][index] as i64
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
