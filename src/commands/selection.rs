//! The games and positions that a request is about, and the reading of them.

use super::Context;
use crate::claim::Claim;
use crate::drivers::family_table;
use crate::error::{Error, Result};
use crate::export::Export;
use crate::game::{Family, Game, Position};
use crate::nimber::Convention;
use crate::settings::Settings;
use crate::table::{Bounds, Table};

/// Where a game comes from.
#[derive(Clone)]
pub enum Source {
    /// A name, a notation or a path.
    Notation(String),
    /// The text of a rule file.
    Rules { name: String, text: String },
    /// A game that no text stands for.
    Game(Game),
}

impl Source {
    pub(super) fn family(&self, ranges: &[String], context: &mut Context) -> Result<Family> {
        match self {
            Self::Notation(notation) => {
                Game::file_in(notation).map_or(Ok(()), |path| context.will_read(path))?;
                Family::parse_with(notation, ranges, &context.settings)
            }
            Self::Rules { name, text } => Family::from_rules(name, text, ranges),
            Self::Game(game) => Family::of_game(game.clone(), ranges),
        }
    }

    /// A single game, in which an `x` is no wildcard.
    pub(super) fn game(&self, context: &mut Context) -> Result<Game> {
        match self {
            Self::Notation(notation) => {
                Game::file_in(notation).map_or(Ok(()), |path| context.will_read(path))?;
                Game::parse_with(notation, &context.settings)
            }
            Self::Rules { name, text } => Game::from_rules(name, text),
            Self::Game(game) => Ok(game.clone()),
        }
    }
}

/// A game or a family of them, and how it is played.
#[derive(Clone)]
pub struct Games {
    pub source: Source,
    pub ranges: Vec<String>,
    pub misere: bool,
    pub to_move: u8,
}

impl Games {
    pub(super) fn family(&self, context: &mut Context) -> Result<Family> {
        let convention = Convention::misere_if(self.misere);
        let family = self.source.family(&self.ranges, context)?.with_convention(convention);
        let first = family.members().next().transpose()?;
        if let Some(warning) = first.and_then(|member| member.game().warning()) {
            (context.warn)(&warning);
        }
        family.with_player_to_move(self.to_move)
    }

    pub fn game(&self, context: &mut Context) -> Result<Game> {
        self.family(context)?.only_game()?.ok_or_else(|| {
            Error::input(
                "this command takes one game, so give each --for one value and a code no `x`; \
                 table, stats, plot, verify, guess and sweep take a family",
            )
        })
    }

    /// The position that `words` spell, which a shell may have split at its spaces. For `-` it
    /// is read from standard input.
    pub(crate) fn position(&self, words: &[String], context: &mut Context) -> Result<Position> {
        let game = self.game(context)?;
        if words.is_empty() {
            return Err(Error::input(format_args!(
                "a position must follow {game}, as in nim 1,3,5 or coins HTHH"
            )));
        }
        if words == ["-"] {
            context.will_read("-".as_ref())?;
            return Position::read(&game, "-", &context.settings);
        }
        let is_game = |word: &&String| match Game::file_in(word) {
            Some(path) => path.is_file(),
            None => word.parse::<u64>().is_err() && Game::parse(word).is_ok(),
        };
        Position::parse(&game, &words.join(" ")).map_err(|error| {
            match words[1..].iter().find(is_game) {
                Some(next) => Error::input(format_args!("put + between spaces before {next}")),
                None => error,
            }
        })
    }
}

/// Games, and the part of them to tabulate.
pub struct Region {
    pub games: Games,
    pub bounds: Bounds,
    /// Whether only the winners are wanted, and not the nimbers.
    pub outcomes: bool,
}

impl Region {
    /// Reads the games, and the `filter` that keeps some of their positions.
    pub(super) fn select(self, filter: Option<&str>, context: &mut Context) -> Result<Selection> {
        let family = self.games.family(context)?.with_outcomes(self.outcomes);
        let filter = filter.map(Claim::parse_filter).transpose()?;
        let is_whole = filter.is_none() && family.names().next().is_none();
        let whole_game = family.only_game()?.filter(|_| is_whole);
        Ok(Selection { family, bounds: self.bounds, filter, whole_game })
    }
}

pub(super) struct Selection {
    pub family: Family,
    pub bounds: Bounds,
    pub filter: Option<Claim>,
    /// The game, if there is just one and no filter.
    pub whole_game: Option<Game>,
}

impl Selection {
    pub fn table(&self, settings: &Settings) -> Result<Table> {
        family_table(&self.family, self.filter.as_ref(), &self.bounds, settings)
    }

    pub fn game_to_resume(&self) -> Result<&Game> {
        self.whole_game.as_ref().ok_or_else(|| {
            Error::input("a checkpoint holds one whole game; drop it, or --for and --where")
        })
    }

    /// The game, as a heading names it.
    pub fn name(&self) -> String {
        let filter = self.filter.as_ref().map(|filter| format!(" where {filter}"));
        format!("{}{}", self.family, filter.unwrap_or_default())
    }

    pub fn export<'a>(&'a self, table: &'a Table) -> Export<'a> {
        let values = match (self.family.is_misere(), table.holds_outcomes()) {
            (true, _) => "Misère outcomes",
            (false, true) => "Outcomes",
            (false, false) => "Nimbers",
        };
        match &self.whole_game {
            Some(game) => Export::new(table).with_game(game),
            None => Export::new(table).with_title(format!("{values} of {}", self.name())),
        }
    }
}
