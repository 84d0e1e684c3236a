//! Arguments that several commands share.

use nimbers::{Bounds, Family, Game, Position, parse_count};

use super::context::Context;
use super::failure::{Failure, Result};

#[derive(clap::Args)]
pub struct GameFlags {
    /// A name or a notation, such as kayles, 0.77 or sub:1,3,4; `nimbers games` lists them
    game: String,

    #[command(flatten)]
    play: PlayFlags,
}

/// The values of a game's names, and how it is played.
#[derive(clap::Args)]
pub struct PlayFlags {
    /// Let a name in GAME range over values, such as a=1..30 or 'S=subsets(1..9)'; repeat to nest
    #[arg(long = "for", value_name = "NAME=VALUES")]
    ranges: Vec<String>,

    /// The player who cannot move wins; gives outcomes, P or N, in place of nimbers
    #[arg(long, alias = "misère")]
    misere: bool,

    /// Who is to move in a game graph, 1 or 2
    #[arg(long, value_name = "PLAYER", default_value_t = 1)]
    to_move: u8,
}

impl PlayFlags {
    fn family(&self, notation: &str, context: &Context) -> Result<Family> {
        let family = context.family(notation, &self.ranges)?.with_misere(self.misere);
        let first = family.members().next().transpose()?;
        if let Some(warning) = first.and_then(|member| member.game().warning()) {
            context.warn(warning);
        }
        Ok(family.with_player_to_move(self.to_move)?)
    }

    fn game(&self, notation: &str, context: &Context) -> Result<Game> {
        self.family(notation, context)?.only_game()?.ok_or_else(|| {
            Failure::input(
                "this command takes one game, so give each --for one value and a code no `x`; \
                 table, stats, plot, verify, guess and sweep take a family",
            )
        })
    }

    /// The position that `words` spell, which a shell may have split at its spaces. For `-` it
    /// is read from standard input.
    pub fn position(&self, game: &str, words: &[String], context: &Context) -> Result<Position> {
        let game = self.game(game, context)?;
        if words.is_empty() {
            return Err(Failure::input(format_args!(
                "a position must follow {game}, as in nim 1,3,5 or coins HTHH"
            )));
        }
        if words == ["-"] {
            context.will_read("-")?;
            return Ok(Position::read(&game, "-", &context.settings)?);
        }
        Position::parse(&game, &words.join(" ")).map_err(|error| {
            let is_game = |word: &&String| match Game::file_in(word) {
                Some(path) => path.is_file(),
                None => word.parse::<u64>().is_err() && Game::parse(word).is_ok(),
            };
            match words[1..].iter().find(is_game) {
                Some(next) => Failure::input(format_args!("put + between spaces before {next}")),
                None => error.into(),
            }
        })
    }
}

impl GameFlags {
    pub fn family(&self, context: &Context) -> Result<Family> {
        self.play.family(&self.game, context)
    }

    pub fn game(&self, context: &Context) -> Result<Game> {
        self.play.game(&self.game, context)
    }
}

/// A game, and the part of it to tabulate.
#[derive(clap::Args)]
pub struct TableFlags {
    #[command(flatten)]
    game: GameFlags,

    /// The first value of every coordinate, or one for each, as in 0,0,2 [default: the least]
    #[arg(long, value_name = "N", value_parser = bound, allow_negative_numbers = true)]
    from: Option<Bound>,

    /// The last value, included; one or one for each [default: a screenful, or the whole board]
    #[arg(long, value_name = "N", value_parser = bound, allow_negative_numbers = true)]
    to: Option<Bound>,

    /// Find only who wins, P or N, which is often far quicker than the nimbers
    #[arg(long)]
    outcomes: bool,
}

/// One count, or one for each coordinate.
type Bound = Vec<u64>;

fn bound(text: &str) -> std::result::Result<Bound, String> {
    if text.split(',').skip(1).any(|group| group.len() == 3 && group.starts_with('0')) {
        return Err(format!("commas separate coordinates; write {}", text.replace(',', "_")));
    }
    text.split(',').map(|count| parse_count(count).map_err(|error| error.to_string())).collect()
}

impl TableFlags {
    /// GAME as it was typed.
    pub fn notation(&self) -> &str {
        &self.game.game
    }

    pub fn game(&self, context: &Context) -> Result<Game> {
        Ok(self.game.game(context)?.with_outcomes(self.outcomes))
    }

    pub fn family(&self, context: &Context) -> Result<Family> {
        Ok(self.game.family(context)?.with_outcomes(self.outcomes))
    }

    pub fn bounds(&self) -> Bounds {
        let [from, to] = [&self.from, &self.to].map(|bound| bound.iter().flatten().copied());
        Bounds::default().with_from(from).with_to(to)
    }
}
