//! Flags that several commands share, and the parts of requests that they stand for.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

use crate::commands::{FormatName, Games, Region, Saves, Source, parse};
use crate::{Bounds, parse_size};

#[derive(clap::Args)]
#[command(next_help_heading = "Common options", next_display_order = 100)]
pub struct CommonFlags {
    /// Write to FILE, in the format of its extension; - is standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The format, whatever the extension
    #[arg(long, global = true, ignore_case = true, value_parser = choice::<FormatName>())]
    pub format: Option<FormatName>,
    /// Short for --format json
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to use; the results are the same [default: one per core]
    #[arg(long, global = true, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// Refuse a job that needs more, such as 512M or 2G [default: 3/4 of what the system allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,
    /// Show no progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

/// Reads a variant by any of its spellings. Its documentation is its help.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: Copy + EnumMessage + FromStr + Into<&'static str> + VariantArray + Send + Sync,
{
    let value = |&variant: &T| {
        let value = PossibleValue::new(variant.into()).aliases(variant.get_serializations());
        variant.get_documentation().into_iter().fold(value, PossibleValue::help)
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(value)).try_map(|name| parse::name(&name))
}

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
    pub fn games(&self, notation: &str) -> Games {
        let source = Source::Notation(notation.to_owned());
        Games { source, ranges: self.ranges.clone(), misere: self.misere, to_move: self.to_move }
    }
}

#[derive(clap::Args)]
pub struct GameFlags {
    /// A name or a notation, such as kayles, 0.77 or sub:1,3,4; `nimbers games` lists them
    game: String,
    #[command(flatten)]
    play: PlayFlags,
}

impl From<GameFlags> for Games {
    fn from(flags: GameFlags) -> Self {
        flags.play.games(&flags.game)
    }
}

/// An alias, because clap would take a `Vec` for a flag that may be repeated.
type Bound = Vec<u64>;

#[derive(clap::Args)]
pub struct RegionFlags {
    #[command(flatten)]
    games: GameFlags,
    /// The first value of every coordinate, or one for each, as in 0,0,2 [default: the least]
    #[arg(long, value_name = "N", value_parser = parse::bound)]
    from: Option<Bound>,
    /// The last value, included; one or one for each [default: a screenful, or the whole board]
    #[arg(long, value_name = "N", value_parser = parse::bound)]
    to: Option<Bound>,
    /// Find only who wins, P or N, which is often far quicker than the nimbers
    #[arg(long)]
    outcomes: bool,
}

impl From<RegionFlags> for Region {
    fn from(flags: RegionFlags) -> Self {
        let [from, to] = [flags.from, flags.to].map(Option::unwrap_or_default);
        let bounds = Bounds::default().with_from(from).with_to(to);
        Self { games: flags.games.into(), bounds, outcomes: flags.outcomes }
    }
}

#[derive(clap::Args)]
pub struct FilterFlag {
    /// Keep only the positions where this is true, such as P or 'c == 2'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    pub filter: Option<String>,
}

#[derive(clap::Args)]
pub struct CertificateFlag {
    /// Also write the proof as a program for MONA, which checks it independently
    #[arg(long = "certificate", value_name = "FILE.mona")]
    pub path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct CheckpointFlags {
    /// Keep the values in this .nimt file as the run goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Seconds between saves; a large table waits longer
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse::seconds)]
    #[arg(requires = "checkpoint")]
    checkpoint_every: Duration,
}

impl From<CheckpointFlags> for Option<Saves> {
    fn from(flags: CheckpointFlags) -> Self {
        Some(Saves { path: flags.checkpoint?, interval: flags.checkpoint_every })
    }
}
