//! Families of games: a notation with names in it, and the values that the names range over.

mod odometer;
mod open;
mod ranges;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::sync::Arc;
use std::{fmt, iter};

use itertools::Itertools;

use super::Game;
use crate::error::{Error, Result};
use crate::expr::Binding;
use crate::nimber::{Convention, Measure};
use crate::rules::file::Parameters;
use crate::table::Bounds;
use odometer::Odometer;
pub(crate) use open::Subfamily;
use ranges::Range;

/// Games that differ in some numbers or sets. It displays as its notation.
///
/// ```
/// let family = nimbers::Family::parse("sub:a,b,a+b", ["a=1..2", "b=a+1..3"])?;
/// let games = family.members().map(|member| Ok(member?.game().to_string()));
/// assert_eq!(games.collect::<nimbers::Result<Vec<_>>>()?, ["sub:1..3", "sub:1,3,4", "sub:2,3,5"]);
/// # Ok::<(), nimbers::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Family {
    notation: String,
    pub(crate) template: Arc<dyn Template>,
    ranges: Vec<Range>,
    /// The ranges as they were written, less their spaces.
    spelling: Vec<String>,
    convention: Convention,
    only_outcomes: bool,
    measure: Option<Measure>,
}

/// What the members of a family are made from: a notation or a rule file with places left open.
pub(crate) trait Template: Any + fmt::Debug + Send + Sync {
    /// How many games there are for each setting of the names.
    fn variants(&self) -> u64 {
        1
    }

    /// Whether `name` stands for a set, so that `--for` gives it its numbers all at once.
    fn takes_set(&self, _name: &str) -> bool {
        false
    }

    /// `None` where an empty set leaves a list of the notation with nothing in it.
    fn make(&self, bindings: &[(String, Binding)], variant: u64) -> Result<Option<Game>>;

    /// The game whose first coordinates are the open `parameters`, or else the one game that all their
    /// values give. An error says why there is neither: one of the input if no open range suits the games.
    fn general(&self, parameters: &Parameters) -> Result<Game>;

    /// The name that counts the coordinates, as k does in `nim:k`, and the game of lists that has
    /// all members.
    fn as_lists(&self) -> Option<(String, Game)> {
        None
    }
}

impl dyn Template {
    /// The game, if no name enters it.
    pub(crate) fn only_game(&self) -> Option<&Game> {
        (self as &dyn Any).downcast_ref()
    }
}

/// One game, whatever the names' values are.
impl Template for Game {
    fn make(&self, _: &[(String, Binding)], _: u64) -> Result<Option<Game>> {
        Ok(Some(self.clone()))
    }

    fn general(&self, _: &Parameters) -> Result<Game> {
        Ok(self.clone())
    }
}

/// One game of a [`Family`]. It displays as the values of the names, such as `a=1, b=3`.
#[derive(Clone, Debug)]
pub struct Member {
    pub(crate) bindings: Vec<(String, Binding)>,
    pub(crate) game: Game,
}

/// The values of a family's names, and the number of one choice of its free digits.
#[derive(Clone)]
pub(crate) struct Recipe {
    bindings: Vec<(String, Binding)>,
    variant: u64,
}

impl Family {
    /// `read_template` makes the template from the trimmed notation and the names that range.
    pub(crate) fn new(
        notation: &str,
        ranges: impl IntoIterator<Item: AsRef<str>>,
        read_template: impl Fn(&str, &[&str]) -> Result<Arc<dyn Template>>,
    ) -> Result<Self> {
        let (mut parsed, mut spelling) = (Vec::new(), Vec::new());
        for text in ranges {
            spelling.push(text.as_ref().replace(char::is_whitespace, ""));
            parsed.push(Range::parse(text.as_ref(), &parsed)?);
        }
        let notation = notation.trim_start_matches('\u{feff}').trim();
        let names: Vec<_> = parsed.iter().map(|range| range.name.as_str()).collect();
        let template = read_template(notation, &names)?;
        parsed.iter_mut().filter(|it| template.takes_set(&it.name)).for_each(Range::take_as_set);
        let notation = template.only_game().map_or(notation, |game| &game.name).to_owned();
        let (convention, only_outcomes) = (Convention::Normal, false);
        let family = Self {
            notation,
            template,
            ranges: parsed,
            spelling,
            convention,
            only_outcomes,
            measure: None,
        };
        let first = family.members().next().unwrap_or_else(|| {
            Err(Error::input("the family has no members; a range a..b is empty when a > b"))
        })?;
        if !family.ranges.is_empty()
            && let Ok(shape) = first.game.rules.shape(&Bounds::default())
        {
            family.ranges.iter().try_for_each(|range| range.refuse_hiding(shape.columns()))?;
        }
        Ok(family)
    }

    /// Chooses misère play for every member.
    #[must_use]
    pub fn with_convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// As [`Game::with_outcomes`], for every member.
    #[must_use]
    pub fn with_outcomes(self, only_outcomes: bool) -> Self {
        Self { only_outcomes, ..self }
    }

    /// As [`Game::with_measure`], for every member.
    #[must_use]
    pub fn with_measure(self, measure: Measure) -> Self {
        Self { measure: Some(measure), ..self }
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.convention.is_misere()
    }

    /// As [`Game::with_player_to_move`].
    pub fn with_player_to_move(mut self, player: u8) -> Result<Self> {
        let first = self.first()?;
        let (before, game) = (first.game.to_move, first.game.with_player_to_move(player)?);
        // Only a game graph has players, and no name enters that.
        if game.to_move != before {
            self.template = Arc::new(game);
        }
        Ok(self)
    }

    /// The names that the ranges bind, outermost first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ranges.iter().map(|range| range.name.as_str())
    }

    /// The values of the name with this `index`, as they were written.
    pub(crate) fn written_values(&self, index: usize) -> &str {
        self.ranges[index].written_values()
    }

    /// Whether the values of the name with this `index` are written in terms of an `outer` one.
    pub(crate) fn range_uses(&self, index: usize, outer: usize) -> bool {
        self.ranges[index].uses(&self.ranges[outer].name)
    }

    pub(crate) fn spelling(&self) -> &[String] {
        &self.spelling
    }

    /// The members, one at a time and always in the same order: lexicographic in the names'
    /// values, and then in the digits for `x`. An error ends the list. A range without an end gives only
    /// its first values.
    pub fn members(&self) -> impl Iterator<Item = Result<Member>> + Send + '_ {
        let made =
            self.recipes().filter_map(|recipe| recipe.and_then(|it| self.make(it)).transpose());
        made.take_while_inclusive(Result::is_ok)
    }

    /// What each member is made from, in order. Listing these is far quicker than making the games.
    pub(crate) fn recipes(&self) -> impl Iterator<Item = Result<Recipe>> + Send + '_ {
        let (mut odometer, variants) = (Odometer::default(), self.template.variants() as usize);
        let settings = iter::from_fn(move || match odometer.turn(&self.ranges) {
            Ok(false) => None,
            Ok(true) => {
                if self.is_open() && !matches!(self.template.make(&odometer.bindings, 0), Ok(None))
                {
                    odometer.count();
                }
                Some(Ok(odometer.bindings.clone()))
            }
            Err(error) => Some(Err(for_bindings(error, &odometer.bindings))),
        });
        let recipes = move |bindings| {
            let copies = iter::repeat_n(bindings, variants).zip(0..);
            copies.map(|(bindings, variant)| Recipe { bindings, variant })
        };
        settings.take_while_inclusive(Result::is_ok).map_ok(recipes).flatten_ok()
    }

    /// `None` if the recipe gives no game, as the empty set does.
    pub(crate) fn make(&self, Recipe { bindings, variant }: Recipe) -> Result<Option<Member>> {
        let game = self.template.make(&bindings, variant);
        let game = game.map_err(|error| for_bindings(error, &bindings))?;
        Ok(game.map(|game| Member { bindings, game: self.played(game) }))
    }

    fn played(&self, game: Game) -> Game {
        let game = game.with_convention(self.convention);
        self.measure.into_iter().fold(game, Game::with_measure).with_outcomes(self.only_outcomes)
    }

    /// The game, if the family has one member and no more.
    pub fn only_game(&self) -> Result<Option<Game>> {
        let mut members = self.members();
        let first = members.next().transpose()?;
        Ok(first.filter(|_| members.next().is_none() && !self.is_open()).map(|member| member.game))
    }

    pub(crate) fn first(&self) -> Result<Member> {
        self.members().next().expect("a family has a member")
    }

    /// How many members there are, or `most` if that is less.
    pub(crate) fn count_up_to(&self, most: usize) -> Result<usize> {
        if self.recipes_up_to(most + 1)? > most {
            return Ok(most);
        }
        self.members().try_fold(0, |count, member| member.map(|_| count + 1))
    }

    /// How many recipes there are, or `most` if there are more.
    pub(crate) fn recipes_up_to(&self, most: usize) -> Result<usize> {
        if self.is_open() {
            return Ok(self.recipes().take(most).count());
        }
        let (mut odometer, mut count) = (Odometer::default(), 0u64);
        while count <= most as u64 && odometer.turn(&self.ranges)? {
            count = count.saturating_add(self.template.variants());
        }
        Ok(count.min(most as u64) as usize)
    }

    /// Whether the members differ in the digits of a code, which no name records.
    pub(crate) fn has_free_digits(&self) -> bool {
        self.template.variants() > 1
    }

    /// Whether its table is that of one game, with no column to tell members apart.
    pub(crate) fn is_one_game(&self) -> bool {
        self.names().next().is_none() && !self.has_free_digits()
    }
}

impl From<Game> for Family {
    fn from(game: Game) -> Self {
        let (convention, only_outcomes) = (game.unmeasured().convention, game.only_outcomes);
        let (notation, ranges, spelling) = (game.to_string(), Vec::new(), Vec::new());
        Self {
            notation,
            template: Arc::new(game),
            ranges,
            spelling,
            convention,
            only_outcomes,
            measure: None,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.notation)
    }
}

impl From<Game> for Member {
    /// The only member of the family of one game.
    fn from(game: Game) -> Self {
        Self { bindings: Vec::new(), game }
    }
}

impl Member {
    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }
}

impl fmt::Display for Member {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.bindings[..] {
            [] => self.game.fmt(formatter),
            bindings => formatter.pad(&in_words(bindings)),
        }
    }
}

fn in_words(bindings: &[(String, Binding)]) -> String {
    bindings.iter().map(|(name, value)| format!("{name}={value}")).join(", ")
}

fn for_bindings(error: Error, bindings: &[(String, Binding)]) -> Error {
    match bindings {
        [] => error,
        _ => error.within(format_args!("for {}", in_words(bindings))),
    }
}
