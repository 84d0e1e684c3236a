//! The games and positions that a request is about, and the reading of them.

use std::sync::Arc;

use super::{Context, parse};
use crate::claim::Claim;
use crate::drivers::family_table;
use crate::error::{Error, Result};
use crate::export::{Export, Title};
use crate::game::family::Template;
use crate::game::{Family, Game, Position};
use crate::load::{rule_text, template};
use crate::nimber::{Convention, Measure};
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

impl From<String> for Source {
    fn from(notation: String) -> Self {
        Self::Notation(notation)
    }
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

    /// The games that go with the members of `family`, whose names they may use.
    pub(super) fn template(
        &self,
        family: &Family,
        context: &mut Context,
    ) -> Result<Arc<dyn Template>> {
        let names: Vec<_> = family.names().collect();
        match self {
            Self::Notation(notation) => {
                Game::file_in(notation).map_or(Ok(()), |path| context.will_read(path))?;
                template::parse(notation.trim(), &names, &context.settings)
            }
            Self::Rules { name, text } => template::of_rules(rule_text(name, text)?, &names),
            Self::Game(game) => Ok(Arc::new(game.clone())),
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

/// How games are played.
#[derive(Clone, clap::Args)]
pub struct Play {
    /// Let a name in GAME range over values, such as a=1..30, 'S=subsets(1..9)' or, in verify and
    /// guess, k=1..; repeat to nest
    #[arg(long = "for", value_name = "NAME=VALUES")]
    pub ranges: Vec<String>,
    /// The player who cannot move wins; gives outcomes, P or N, in place of nimbers
    #[arg(long, alias = "misère")]
    pub misere: bool,
    /// Who is to move in a game graph, 1 or 2
    #[arg(long, value_name = "PLAYER", default_value_t = 1)]
    pub to_move: u8,
}

/// A game or a family of them.
#[derive(Clone, clap::Args)]
pub struct Games {
    /// A name or a notation, such as kayles, 0.77 or sub:1,3,4; `nimbers games` lists them
    #[arg(value_name = "GAME")]
    pub source: Source,
    #[command(flatten)]
    pub play: Play,
}

impl Games {
    pub(super) fn family(&self, context: &mut Context) -> Result<Family> {
        let convention = Convention::misere_if(self.play.misere);
        let family = self.source.family(&self.play.ranges, context)?.with_convention(convention);
        let first = family.members().next().transpose()?;
        if let Some(warning) = first.and_then(|member| member.game().warning()) {
            (context.warn)(&warning);
        }
        family.with_player_to_move(self.play.to_move)
    }

    pub fn game(&self, context: &mut Context) -> Result<Game> {
        self.family(context)?.only_game()?.ok_or_else(|| {
            Error::input(
                "this command takes one game, so give each --for one value and a code no `x`; \
                 table, stats, plot, report, verify, guess and sweep take a family",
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

/// Numbers to find in the place of nimbers.
#[derive(Clone, Copy, clap::Args)]
pub struct Counting {
    /// Count the moves that a game lasts if the winner hurries and the loser delays
    #[arg(long)]
    pub remoteness: bool,
    /// Count them if the winner delays and the loser hurries
    #[arg(long)]
    pub suspense: bool,
}

impl Counting {
    /// `outcomes` is that flag of the command.
    pub(super) fn measure(self, outcomes: bool) -> Result<Option<Measure>> {
        match (self.remoteness, self.suspense, outcomes) {
            (false, false, _) => Ok(None),
            (true, false, false) => Ok(Some(Measure::Remoteness)),
            (false, true, false) => Ok(Some(Measure::Suspense)),
            _ => Err(Error::input(
                "--outcomes, --remoteness and --suspense each choose the values; keep one",
            )),
        }
    }
}

/// An alias, because clap would take a `Vec` for a flag that may be repeated.
type Bound = Vec<u64>;

/// Games, and the part of them to tabulate.
#[derive(clap::Args)]
pub struct Region {
    #[command(flatten)]
    pub games: Games,
    /// The first value of every coordinate, or one for each, as in 0,0,2 [default: the least]
    #[arg(long, value_name = "N", value_parser = parse::bound)]
    pub from: Option<Bound>,
    /// The last value, included; one or one for each [default: a screenful, or the whole board]
    #[arg(long, value_name = "N", value_parser = parse::bound)]
    pub to: Option<Bound>,
    /// The most entries of a list, in a game of lists; --from and --to then bound each entry
    /// [default: a few]
    #[arg(long, value_name = "N", value_parser = parse::length)]
    pub length: Option<u64>,
    /// Find only who wins, P or N, which is often far quicker than the nimbers
    #[arg(long)]
    pub outcomes: bool,
}

impl Region {
    /// The games, with the values that the flags ask for.
    pub(super) fn family(&self, counting: Counting, context: &mut Context) -> Result<Family> {
        let measure = counting.measure(self.outcomes)?;
        Ok(measure
            .into_iter()
            .fold(self.games.family(context)?, Family::with_measure)
            .with_outcomes(self.outcomes))
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [from, to] = [&self.from, &self.to].map(|bound| bound.clone().unwrap_or_default());
        Bounds::default().with_from(from).with_to(to).with_length(self.length)
    }
}

/// Some of the positions of a region.
#[derive(clap::Args)]
pub struct Positions {
    #[command(flatten)]
    pub region: Region,
    #[command(flatten)]
    pub counting: Counting,
    /// Keep only the positions where this is true, such as P or 'c == 2'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
}

impl Positions {
    /// Reads the games and the filter.
    pub(super) fn select(&self, context: &mut Context) -> Result<Selection> {
        let family = self.region.family(self.counting, context)?;
        let filter = self.filter.as_deref().map(Claim::parse_filter).transpose()?;
        let is_whole = filter.is_none() && family.names().next().is_none();
        let whole_game = family.only_game()?.filter(|_| is_whole);
        Ok(Selection { family, bounds: self.region.bounds(), filter, whole_game })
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
        match &self.whole_game {
            Some(game) => Export::new(table).with_game(game),
            None => {
                Export::new(table).titled(Title::of(self.name(), self.family.is_misere(), table))
            }
        }
    }
}
