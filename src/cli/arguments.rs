//! The commands as `--help` shows them. Their flags are the fields of their requests.

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::play;
use super::terminal::CommonFlags;
use crate::commands::{
    Source, guess, identify, learn, period, plot, quotient, report, solve, stats, sweep, table,
    verify,
};

/// Nimber tables, proved periods and pictures for impartial games
#[derive(clap::Parser)]
#[command(
    name = "nimbers",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nimbers report kayles                  who wins, what is proved, and what to run next
  nimbers period kayles                  find a period and prove it
  nimbers table 0.137 --to 100           the nimbers of heaps 0 to 100
  nimbers plot officers --to 1e5 -o officers.png
  nimbers games                          every game and notation

Counts may be written 1000000, 1_000_000, 1e6 or 2^20. Ranges include both ends."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: CommonFlags,
}

impl Cli {
    pub fn parser() -> clap::Command {
        // A negative number reaches the parser of its flag, whose message says what is wrong.
        let with_negatives = |flag: clap::Arg| {
            let takes_values = flag.get_action().takes_values();
            flag.allow_negative_numbers(takes_values)
        };
        let program = Self::command().mut_args(with_negatives);
        program.mut_subcommands(|command| command.mut_args(with_negatives))
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// The value of every position
    #[command(after_help = "\
Examples:
  nimbers table kayles                             wrapped at the period
  nimbers table officers --to 1e6 -o officers.csv  also .json, .tex, .npy and .txt (a b-file)
  nimbers table 0.16 --from 1e18 --to 1e18         from the proved period
  nimbers table nim:3 --to 15,15,2                 a bound for each coordinate
  nimbers table dawson-kayles --misere             who wins: P or N
  nimbers table wythoff --remoteness               how many moves each game lasts
  nimbers table kayles --genus                     genera, such as 4^146
  nimbers table wythoff --where P                  only the losing positions
  nimbers table sub:1,b --for b=2..9 -o sub.csv    a family as one table")]
    Table(table::Request),

    /// Whether the nimbers have a period, and whether it is proved
    #[command(after_help = "\
Examples:
  nimbers period kayles
  nimbers period 0.354 --max 3e7 --json
  nimbers period sub:2,5,7 --outcomes
  nimbers period grid:30x31:1,2    of each row and column")]
    Period(period::Request),

    /// The largest value, records, losing positions, histogram and rare values
    #[command(after_help = "\
Examples:
  nimbers stats officers --to 1e5
  nimbers stats grundy --to 2^20 --json
  nimbers stats wythoff --to 1000 --where 'P and a <= b' --sum a+b
  nimbers stats 0.161 --to 1e6 -o histogram.csv")]
    Stats(stats::Request),

    /// Who wins a position, and with which moves
    #[command(
        override_usage = "nimbers solve [OPTIONS] GAME POSITION [+ GAME POSITION]...",
        after_help = "\
Examples:
  nimbers solve nim 1,3,5,7 --misere
  nimbers solve kayles 10 + nim 3,4 + grid:4x4:1,2 3,0 --explain
  nimbers solve cram:5x6 empty
  nimbers solve mock-turtles HTHH      also powers 20/2,9 and marking:7 2L,5R"
    )]
    Solve {
        /// A game and a position of it, or several of those joined by +
        #[arg(required = true, value_name = "GAME POSITION")]
        words: Vec<String>,
        #[command(flatten)]
        request: solve::Request,
    },

    /// A game against the program, which plays perfectly
    #[command(after_help = "\
Examples:
  nimbers play nim 1,3,5,7 --second
  nimbers play marking:7 empty
  printf '1,3,2\\nhint\\n' | nimbers play nim 1,3,5")]
    Play(play::Request),

    /// Whether a formula is right: a proof, a check or the first counterexample
    #[command(after_help = "\
Examples:
  nimbers verify kayles 'P == (n == 0)'
  nimbers verify nim:3 'g == a xor b xor c' --to 63
  nimbers verify sub:1..k 'g == n % (k + 1)' --for k=1..
  nimbers verify 0.161 'g == H(n)' --with H=0.36
  nimbers verify nim:2 'P == (a == b)' --certificate nim.mona

The exit code is 0 if the claim is proved or holds, 1 if it is false and 3 if it is undecided.")]
    Verify(verify::Request),

    /// Formulas that fit the nimbers and the losing positions, simplest first
    #[command(after_help = "\
Examples:
  nimbers guess wythoff
  nimbers guess nim:3 --misere
  nimbers guess wythoff --where 'a == 1'
  nimbers guess sub:a..b --for a=1..12 --for b=a..24

Without --to, the table is as large as a second or so allows. Formulas are proved by induction
where possible. If none is, guess tries `nimbers learn`.")]
    Guess(guess::Request),

    /// A finite automaton that reads a position's digits and gives its value, with a proof
    #[command(after_help = "\
Examples:
  nimbers learn wythoff --outcomes
  nimbers learn wythoff --misere -o wythoff.svg
  nimbers learn data/imark.game --base 2 -o imark.json

Files may be .json, .dot or .svg.")]
    Learn(learn::Request),

    /// Which games have these nimbers, simplest first
    #[command(after_help = "\
Examples:
  nimbers identify 0,1,2,3,1,4,3,2,1,4,2,6
  nimbers identify b002187.txt
  nimbers identify mine.game --to 200
  python3 mine.py | nimbers identify")]
    Identify {
        /// A list of nimbers, a file of values, or a game with one coordinate [default: standard input]
        #[arg(value_name = "VALUES")]
        words: Vec<String>,
        #[command(flatten)]
        request: identify::Request,
    },

    /// The misère quotient, heap by heap, and whether it is proved for all heaps
    #[command(after_help = "\
Examples:
  nimbers quotient kayles                    order 40, proved for all heaps
  nimbers quotient 0.07 --to 30 -o q30.tex   also .json and .csv
  nimbers quotient 0.26 --budget 1e11 --checkpoint 026.nimt
  nimbers quotient 0.xx                      a line for each game of a family")]
    Quotient(quotient::Request),

    /// A picture of the table, as PNG or SVG
    #[command(after_help = "\
Examples:
  nimbers plot kayles --to 200 -o kayles.svg
  nimbers plot kayles --kind wrap --width 12 -o stripes.png
  nimbers plot officers --to 1e6 --title Officers -o officers.png
  nimbers plot wythoff --kind outcomes -o wythoff.png
  nimbers plot nim:3 --from 0,0,5 --to 15,15,5 -o slice.png")]
    Plot(plot::Request),

    /// Who wins, what is proved and what to run next; with -o, a web page to explore
    #[command(after_help = "\
Examples:
  nimbers report kayles
  nimbers report sub:1,k --for k=2.. --json
  nimbers report kayles -o kayles.html
  nimbers report wythoff --to 60 -o wythoff.html

Without --to, the table reaches far enough to show its pattern.")]
    Report(report::Request),

    /// The period of every game of a family, as CSV
    #[command(after_help = "\
Examples:
  nimbers sweep 0.xx
  nimbers sweep 0.xxx --max 2^18 -o octal.csv      run it again to resume
  nimbers sweep sub:S,16 --for 'S=subsets(1..15)' --shard 3/8 -o part-3.csv")]
    Sweep {
        #[command(flatten)]
        request: sweep::Request,
        /// A sweep needs none: its -o file is its checkpoint
        #[arg(long, hide = true)]
        checkpoint: Option<String>,
    },

    /// Join the shards of a sweep
    #[command(after_help = "\
Examples:
  nimbers merge part-*.csv -o all.csv")]
    Merge {
        /// The CSV file of each shard, with its manifest beside it
        #[arg(required = true, value_name = "FILE")]
        shards: Vec<PathBuf>,
    },

    /// Every named game and notation, each with an example
    #[command(after_help = "\
Examples:
  nimbers games
  nimbers games --json
  nimbers games --rules kayles -o mine.game")]
    Games {
        /// Print this game as a rule file, to read or to change
        #[arg(long, value_name = "GAME")]
        rules: Option<Source>,
        /// Give a name in GAME its value, such as k=3
        #[arg(long = "for", value_name = "NAME=VALUE", requires = "rules")]
        ranges: Vec<String>,
    },

    /// A script that completes commands and flags in your shell
    #[command(after_help = "\
Examples:
  source <(nimbers completions bash)
  nimbers completions fish -o ~/.config/fish/completions/nimbers.fish")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}
