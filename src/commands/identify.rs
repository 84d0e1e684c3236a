//! `identify`: which games have some given nimbers.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::answer::Answer;
use super::prose::fact;
use super::{Command, Context, Source};
use crate::count::parse_count;
use crate::drivers::table;
use crate::error::Result;
use crate::export::facts::list;
use crate::game::Game;
use crate::identify::{Difference, Identification, NearestMiss, NimSequence, identify};
use crate::table::Bounds;

/// The text shows this many groups, and this many games of each. JSON and CSV have them all.
const SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Request {
    /// In the place of a notation, this may have a list of values or a line of the OEIS.
    #[arg(skip = "-".to_owned())]
    pub values: Source,
    /// The last index to use [default: all the values, or a screenful of a game's]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub to: Option<u64>,
    /// List at most N games
    #[arg(long, value_name = "N", default_value_t = Identification::DEFAULT_MATCHES)]
    pub max_matches: usize,
}

pub struct Report {
    sequence: NimSequence,
    found: Identification,
}

impl Command for Request {
    type Report = Report;

    fn run(self, context: &mut Context) -> Result<Report> {
        let sequence = self.sequence(context)?;
        let found = identify(&sequence, self.max_matches, &context.settings)?;
        if let Some(warning) = &found.warning {
            (context.warn)(warning);
        }
        Ok(Report { sequence, found })
    }
}

impl Request {
    fn sequence(&self, context: &mut Context) -> Result<NimSequence> {
        let game = match &self.values {
            Source::Notation(text) if is_list(text) => {
                let typed: NimSequence = text.parse()?;
                let wanted = (0..=self.to.unwrap_or(u64::MAX)).zip(typed.values());
                return Ok(NimSequence::new(wanted.map(|(_, &value)| value)));
            }
            Source::Notation(text) if is_oeis_line(text) => Game::from_values("the line", text)?,
            source => source.game(context)?,
        };
        let bounds = Bounds::default().with_to(self.to);
        NimSequence::from_table(&table(&game, &bounds, &context.settings)?)
    }
}

/// Whether `text` is meant as a list of values, and not as a file or a code such as `0.{2,3}`.
fn is_list(text: &str) -> bool {
    let first = text.trim_start_matches(['[', '{', '(', ' ', '-']).split([',', ';', ' ']).next();
    let begins_with_number = first.is_some_and(|first| {
        let digits = first.trim_end_matches([']', '}', ')']);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    });
    begins_with_number && !Path::new(text).is_file()
}

/// Whether `text` begins as a line of the OEIS does, with `%S` or with a number such as A002186.
fn is_oeis_line(text: &str) -> bool {
    let Some((first, _)) = text.split_once([' ', ',', ':']) else { return false };
    let is_number = first.strip_prefix('A').is_some_and(|digits| digits.parse::<u32>().is_ok());
    (is_number || first.starts_with('%')) && !Path::new(text).is_file()
}

/// A game, and the heap of it that has the value at index n.
fn shifted(game: &Game, shift: i64) -> String {
    match shift {
        0 => game.to_string(),
        1.. => format!("{game} at n+{shift}"),
        _ => format!("{game} at n{shift}"),
    }
}

impl Report {
    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        let Identification { matches, groups, .. } = &self.found;
        for (index, group) in groups.iter().enumerate().take(SHOWN) {
            let members: Vec<_> = matches.iter().filter(|found| found.group == index).collect();
            let names = members.iter().take(SHOWN).map(|found| shifted(&found.game, found.shift));
            writeln!(out)?;
            fact(out, &format!("group {}", index + 1), list(names, members.len() as u64))?;
            if members.len() > 1 {
                fact(out, "  agree", format_args!("up to n = {} at least", group.agree_to))?;
            }
            if let Some(Difference { index, expected, value, .. }) = group.differs {
                let place =
                    format_args!("at n = {index}, with {value} where group 1 has {expected}");
                fact(out, "  differs", place)?;
            }
        }
        if groups.len() > SHOWN {
            writeln!(out, "\nand {} more groups; --json lists them", groups.len() - SHOWN)?;
        }
        Ok(())
    }
}

impl Answer for Report {
    const COLUMNS: &[&str] = &["game", "shift", "canonical", "group"];

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (first, len) = (self.sequence.first(), self.sequence.values().len());
        fact(out, "values", format_args!("{len}, for n = {first} to {}", first + len as i64 - 1))?;
        if let Some(best) = self.found.matches.first() {
            fact(out, "simplest", shifted(&best.game, best.shift))?;
            fact(out, "rules", best.game.describe())?;
            return self.write_groups(out);
        }
        fact(out, "matches", "none of the games searched has these values")?;
        let Some(miss) = &self.found.nearest_miss else { return Ok(()) };
        let NearestMiss { game, shift, first, differences, compared, .. } = miss;
        fact(out, "nearest", shifted(game, *shift))?;
        let Difference { index, expected, value, .. } = first;
        let places = format_args!(
            "at {differences} of the first {compared} values; first at n = {index}, with {value} \
             where the list has {expected}"
        );
        fact(out, "  differs", places)
    }

    fn json(&self) -> impl Serialize {
        json!({
            "matches": self.rows().collect::<Value>(),
            "groups": self.found.groups,
            "fitting": self.found.fitting,
            "warning": self.found.warning,
            "nearest_miss": self.found.nearest_miss,
        })
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.found.matches.iter().map(|found| {
            json!({
                "game": found.game.to_string(),
                "shift": found.shift,
                "canonical": found.game.canonical(),
                "group": found.group,
            })
        })
    }
}
