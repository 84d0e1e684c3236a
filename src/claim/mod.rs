//! Claims about a game: their names, and their check on a table. `proof` decides them for all positions.

mod check;
mod lists;
mod names;
mod parts;
mod sum;
mod witness;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::expr::{Binding, Expr, Kind, Source};
use crate::game::family::Template;
use crate::game::{Family, Game, Member};
pub(crate) use check::Tables;
pub(crate) use names::{Function, Statement, Variable, period_figure};
pub(crate) use witness::in_words;
pub use witness::{Counterexample, Value};

/// A statement about each position of a game, such as `g == n % 3`.
///
/// It may use the coordinates, `g`, `P`, `G(...)`, the kinds of position as functions, `rows` and
/// `cols` on a grid, a rule file's parameters and functions, and `period`, `preperiod` and `saltus`.
#[derive(Clone, Debug)]
pub struct Claim {
    text: Text,
    /// The claim is made only where this is true.
    filter: Option<Text>,
    /// Other games, by the names that call them.
    pub(crate) others: Vec<(String, Arc<dyn Template>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Text {
    source: Source,
    pub(crate) expr: Expr,
}

impl Text {
    fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(name, text);
        Ok(Self { expr: Expr::parse(&source)?, source })
    }
}

impl Claim {
    /// Reads a claim. Its names are looked up once it meets a game.
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { text: Text::parse("claim", text)?, filter: None, others: Vec::new() })
    }

    /// Reads a condition that chooses positions, which errors then call `--where`.
    pub fn parse_filter(text: &str) -> Result<Self> {
        Ok(Self { text: Text::parse("--where", text)?, ..Self::parse("1")? })
    }

    /// Reads the term of a sum, which errors then call `--sum`.
    pub(crate) fn parse_term(text: &str) -> Result<Self> {
        let Text { source, expr } = Text::parse("--sum", text)?;
        // In a branch, a constant part such as 2**100 is no error until it is evaluated.
        let expr = Expr::conditional(expr, Expr::number(1), Expr::number(0));
        Ok(Self { text: Text { source, expr }, ..Self::parse("1")? })
    }

    /// Restricts the claim to the positions where `condition` is true.
    pub fn only_where(self, condition: &str) -> Result<Self> {
        Ok(Self { filter: Some(Text::parse("--where", condition)?), ..self })
    }

    /// Lets the claim read the nimbers of another `game` as `name(...)`.
    pub fn with_game(self, name: &str, game: Game) -> Result<Self> {
        self.with_family(name, game.into())
    }

    /// As [`Self::with_game`], for the member of `family` in which each name has the value that it has
    /// in the game that the claim is about. Only the names of its ranges matter.
    pub fn with_family(self, name: &str, family: Family) -> Result<Self> {
        let first = family.first()?.game;
        if first.holds_outcomes() {
            return Err(has_only_outcomes(name, &first));
        }
        self.with_template(name, family.template)
    }

    pub(crate) fn with_template(mut self, name: &str, games: Arc<dyn Template>) -> Result<Self> {
        let call = Text::parse("", &format!("{name}()")).map(|text| text.expr.kind);
        if !matches!(call, Ok(Kind::Call(called, _)) if called == name) {
            return Err(Error::input(format_args!(
                "`{name}` cannot name a game; use a new word, such as H"
            )));
        }
        if games.variants() > 1 {
            return Err(Error::input(format_args!("{name} is one game, so its code has no `x`")));
        }
        self.others.push((name.to_owned(), games));
        Ok(self)
    }

    /// The other games that the claim reads, where it is about `member`.
    pub(crate) fn other_games(&self, member: &Member) -> Result<Vec<Game>> {
        let game = |(name, games): &(String, Arc<dyn Template>)| match games
            .make(&member.bindings, 0)?
        {
            None => Err(Error::input(format_args!("{name} has an empty set, and so is no game"))),
            Some(game) if game.holds_outcomes() => Err(has_only_outcomes(name, &game)),
            Some(game) => Ok(game),
        };
        self.others.iter().map(game).collect()
    }

    /// Whether the other games are the same for every member of a family.
    pub(crate) fn has_fixed_others(&self) -> bool {
        self.others.iter().all(|(_, games)| games.only_game().is_some())
    }

    /// Conditions such that the claim says nothing, and has no fault, wherever one is false.
    pub(crate) fn conditions(&self) -> Vec<Expr> {
        let stated =
            parts::stated(&self.text.expr, self.filter.as_ref().map(|filter| &filter.expr));
        stated.into_iter().take_while(parts::has_no_fault).collect()
    }

    /// Its text, without its filter.
    pub(crate) fn as_written(&self) -> &Expr {
        &self.text.expr
    }

    /// The conditions that `and` joins in its text: those about the position, and those about values.
    pub(crate) fn region_and_values(&self) -> (Vec<Expr>, Vec<Expr>) {
        let reads_value = |part: &Expr| match &part.kind {
            Kind::Name(name) => name == "g" || name == "P",
            kind => matches!(kind, Kind::Call(name, _) if name == "G"),
        };
        // A condition that may have a fault must stay behind those that guard it.
        let mut is_guarded = false;
        self.text.expr.conjuncts().into_iter().partition(|condition| {
            let is_value =
                condition.contains(&reads_value) || is_guarded && !parts::has_no_fault(condition);
            is_guarded |= is_value;
            !is_value
        })
    }

    /// This claim, made only where the text of `filter` is true.
    pub(crate) fn filtered_by(self, filter: Option<&Self>) -> Self {
        Self { filter: filter.map(|filter| filter.text.clone()), ..self }
    }

    /// This claim without its filter.
    pub(crate) fn everywhere(&self) -> Self {
        Self { filter: None, ..self.clone() }
    }

    pub(crate) fn has_filter(&self) -> bool {
        self.filter.is_some()
    }

    /// This claim as the filter of one that is always true.
    pub(crate) fn as_filter(&self) -> Self {
        let text = Text { source: Source::default(), expr: Expr::number(1) };
        Self { text, filter: Some(self.text.clone()), others: Vec::new() }
    }

    /// This claim, with the values of `bindings` in the place of a family's names.
    pub(crate) fn substitute(&self, bindings: &[(String, Binding)]) -> Self {
        let bind = |text: &Text| Text {
            expr: text.expr.substitute(bindings),
            source: text.source.clone(),
        };
        Self { text: bind(&self.text), filter: self.filter.as_ref().map(bind), ..self.clone() }
    }

    /// Whether the claim or its filter uses `period`, `preperiod` or `saltus`.
    pub(crate) fn needs_period(&self) -> bool {
        names::PERIOD_NAMES.iter().any(|name| self.mentions(name))
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.texts().any(|text| text.expr.mentions(name))
    }

    /// Whether it is plain to see that the claim is true of losing positions only, and reads no
    /// other position of its game.
    pub(crate) fn needs_only_losing(&self) -> bool {
        fn implies_losing(expr: &Expr) -> bool {
            match &expr.kind {
                Kind::Name(name) => name == "P",
                Kind::And(parts) => parts.iter().any(implies_losing),
                Kind::Or(parts) => parts.iter().all(implies_losing),
                _ => false,
            }
        }
        self.texts().any(|text| implies_losing(&text.expr)) && !self.reads_other_positions()
    }

    /// Whether it uses `G(…)`.
    pub(crate) fn reads_other_positions(&self) -> bool {
        let reads_table = |part: &Expr| matches!(&part.kind, Kind::Call(name, _) if name == "G");
        self.texts().any(|text| text.expr.contains(&reads_table))
    }

    fn texts(&self) -> impl Iterator<Item = &Text> {
        [&self.text].into_iter().chain(&self.filter)
    }
}

fn has_only_outcomes(name: &str, game: &Game) -> Error {
    Error::input(format_args!("{name} needs nimbers, and {game} has only outcomes"))
}

impl FromStr for Claim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text.source.text().trim())?;
        let filter = self.filter.as_ref().map(|filter| filter.source.text().trim());
        filter.map_or(Ok(()), |filter| write!(formatter, " where {filter}"))
    }
}
