use std::io::{self, IsTerminal, Write};
use std::path::Path;

use nimbers::{Bounds, Difference, Game, Identification, NearestMiss, NimSequence, parse_count};
use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::answer::{Answer, answer};
use crate::cli::context::Context;
use crate::cli::failure::{Failure, Result};
use crate::cli::prose::{fact, list};

/// The text shows this many groups, and this many games of each. JSON and CSV have them all.
const SHOWN: usize = 5;

/// Which games have these nimbers, simplest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  nimbers identify 0,1,2,3,1,4,3,2,1,4,2,6
  nimbers identify b002187.txt
  nimbers identify mine.game --to 200
  python3 mine.py | nimbers identify")]
pub struct Arguments {
    /// A list of nimbers, a file of values, or a game with one coordinate [default: standard input]
    #[arg(value_name = "VALUES", allow_negative_numbers = true)]
    values: Vec<String>,

    /// The last index to use [default: all the values, or a screenful of a game's]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    to: Option<u64>,

    /// List at most N games
    #[arg(long, value_name = "N", default_value_t = Identification::DEFAULT_MATCHES)]
    max_matches: usize,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        answer(context, || {
            let sequence = self.sequence(context)?;
            let report = nimbers::identify(&sequence, self.max_matches, &context.settings)?;
            if let Some(warning) = &report.warning {
                context.warn(warning);
            }
            Ok(Found { sequence, report })
        })
    }

    fn sequence(&self, context: &Context) -> Result<NimSequence> {
        let text = self.values.join(" ");
        let game = match text.as_str() {
            "" if io::stdin().is_terminal() => {
                return Err(Failure::input("give the values, as in 0,1,2,3,1,4, or name a file"));
            }
            "" => context.game("-")?,
            _ if is_list(&text) => {
                let typed: NimSequence = text.parse()?;
                let wanted = (0..=self.to.unwrap_or(u64::MAX)).zip(typed.values());
                return Ok(NimSequence::new(wanted.map(|(_, &value)| value)));
            }
            _ if is_oeis_line(&text) => Game::from_values("the line", &text)?,
            name => context.game(name)?,
        };
        let table = nimbers::table(&game, &Bounds::default().with_to(self.to), &context.settings)?;
        Ok(NimSequence::from_table(&table)?)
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

struct Found {
    sequence: NimSequence,
    report: Identification,
}

/// A game, and the heap of it that has the value at index n.
fn shifted(game: &Game, shift: i64) -> String {
    match shift {
        0 => game.to_string(),
        1.. => format!("{game} at n+{shift}"),
        _ => format!("{game} at n{shift}"),
    }
}

fn difference_json(difference: Difference) -> Value {
    json!({"n": difference.index, "expected": difference.expected, "value": difference.value})
}

impl Found {
    fn write_groups(&self, out: &mut dyn Write) -> io::Result<()> {
        let Identification { matches, groups, .. } = &self.report;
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

impl Answer for Found {
    const COLUMNS: &[&str] = &["game", "shift", "canonical", "group"];

    fn text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (first, len) = (self.sequence.first(), self.sequence.values().len());
        fact(out, "values", format_args!("{len}, for n = {first} to {}", first + len as i64 - 1))?;
        if let Some(best) = self.report.matches.first() {
            fact(out, "simplest", shifted(&best.game, best.shift))?;
            fact(out, "rules", best.game.describe())?;
            return self.write_groups(out);
        }
        fact(out, "matches", "none of the games searched has these values")?;
        let Some(miss) = &self.report.nearest_miss else { return Ok(()) };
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
        let groups = self.report.groups.iter().map(|group| {
            json!({"agree_to": group.agree_to, "differs": group.differs.map(difference_json)})
        });
        let miss = self.report.nearest_miss.as_ref().map(|miss| {
            json!({
                "game": miss.game.to_string(),
                "shift": miss.shift,
                "first": difference_json(miss.first),
                "differences": miss.differences,
                "compared": miss.compared,
            })
        });
        json!({
            "matches": self.rows().collect::<Value>(),
            "groups": groups.collect::<Value>(),
            "fitting": self.report.fitting,
            "warning": self.report.warning,
            "nearest_miss": miss,
        })
    }

    fn rows(&self) -> impl Iterator<Item = Value> {
        self.report.matches.iter().map(|found| {
            json!({
                "game": found.game.to_string(),
                "shift": found.shift,
                "canonical": found.game.canonical(),
                "group": found.group,
            })
        })
    }
}
