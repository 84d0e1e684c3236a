//! Writing sentences for MONA, an independent decision procedure for the logic WS1S.
//!
//! There a variable is a finite set of places. A binary number is the set of its one-bits, and a
//! number with wider digits is one set for each bit of a digit.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;

use super::adder::laws_of_addition;
use super::formula::{Constraint, Form};
use super::layout::track_name;
use super::recoding::Recoder;
use super::relation::sorted;
use super::{Bitwise, DigitTable, Formula, Numeration, Solver, Track};
use crate::settings::Settings;

/// The most transitions of a table that are written out.
const MOST_TRANSITIONS: usize = 1 << 18;

/// MONA cannot read a comment line of some thousand characters.
const COMMENT_WIDTH: usize = 118;

const BINARY_ADDER: &str = "\
# X + Y = Z, where C holds the carries.
pred plus(var2 X, Y, Z) = ex2 C: 0 notin C & all1 p:
    (p + 1 in C <=> (p in X & p in Y) | (p in C & (p in X | p in Y)))
  & (p in Z <=> (p in X <=> (p in Y <=> p in C)));
";

/// A MONA program that is valid exactly if all `sentences` are true. Each comes with its meaning,
/// and `heading` says what the whole proves. `None` if a table is too large to write out.
pub(crate) fn certificate(
    numeration: Numeration,
    heading: &str,
    sentences: &[(String, Formula)],
) -> Option<String> {
    let width = (numeration.radix() - 1).ilog2() as usize + 1;
    let (uses, names, tables, multiples) = Default::default();
    let mut writer =
        Writer { numeration, width, text: String::new(), uses, names, tables, multiples };
    let mut recoder = Recoder::default();
    let recoded = |(meaning, sentence): &(String, Formula)| {
        Some((meaning.clone(), recoder.automatic(sentence).ok()?))
    };
    let mut sentences: Vec<_> = sentences.iter().map(recoded).collect::<Option<_>>()?;
    writer.text = comment(heading) + &comment(&recoder.in_words());
    writer.text += "# `mona -q FILE` checks it, and must print \"Formula is valid\".\nws1s;\n\n";
    if numeration == Numeration::BINARY {
        writer.text += "# A number is the set of the places of its binary ones.\n";
        writer.text += BINARY_ADDER;
    } else {
        writer.arithmetic()?;
        let laws = laws_of_addition(numeration).into_iter();
        sentences.splice(..0, laws.map(|(meaning, law)| (meaning.to_owned(), law)));
    }
    sentences.iter().for_each(|sentence| writer.count(&sentence.1));
    let mut conclusion = String::new();
    for (meaning, sentence) in &sentences {
        assert!(sentence.free().is_empty(), "a sentence has no free variable");
        conclusion += &format!("\n{}{};\n", comment(meaning), writer.formula(sentence)?);
    }
    Some(writer.text + &conclusion)
}

/// Users' text stays within comment lines, whatever it contains.
fn comment(text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        for piece in textwrap::wrap(&line.replace(char::is_control, " "), COMMENT_WIDTH) {
            let _ = writeln!(comment, "# {piece}");
        }
    }
    comment
}

struct Writer {
    numeration: Numeration,
    /// The sets that make one number.
    width: usize,
    /// The definitions so far.
    text: String,
    /// How often each formula is a part of others, by its identity.
    uses: HashMap<usize, usize>,
    /// The formulas that have a definition.
    names: HashMap<usize, String>,
    tables: HashMap<(usize, u64), String>,
    multiples: Vec<u128>,
}

impl Writer {
    fn count(&mut self, formula: &Formula) {
        let uses = self.uses.entry(formula.identity()).or_default();
        *uses += 1;
        if *uses == 1 {
            formula.form().parts().iter().for_each(|part| self.count(part));
        }
    }

    /// The sets of the number called `name`.
    fn sets(&self, name: &str) -> String {
        (0..self.width).map(|bit| self.set(name, bit)).join(", ")
    }

    fn set(&self, name: &str, bit: usize) -> String {
        if self.width == 1 { name.to_owned() } else { format!("{name}_{bit}") }
    }

    fn tracks(&self, tracks: impl IntoIterator<Item = Track>) -> String {
        tracks.into_iter().map(|track| self.sets(&track_name(track))).join(", ")
    }

    fn literal(&self, number: u128) -> Option<String> {
        let digits = (number >> 120 == 0).then(|| self.numeration.digits(number))?;
        let set = |bit: usize| {
            let places = digits.iter().rev().positions(|digit| digit >> bit & 1 == 1).join(",");
            if places.is_empty() { "empty".to_owned() } else { format!("{{{places}}}") }
        };
        Some((0..self.width).map(set).join(", "))
    }

    /// Says that `body` holds for some number with these `sets`.
    fn for_some(&self, sets: &str, body: &str) -> String {
        match self.numeration {
            Numeration::BINARY => format!("(ex2 {sets}: {body})"),
            _ => format!("(ex2 {sets}: number({sets}) & {body})"),
        }
    }

    fn define(&mut self, meaning: &str, name: &str, parameters: &str, body: &str) {
        let parameters =
            if parameters.is_empty() { String::new() } else { format!("var2 {parameters}") };
        let _ = writeln!(self.text, "{}pred {name}({parameters}) = {body};", comment(meaning));
    }

    /// Defines `number` and `plus` by automata. The sentences that follow verify the adder.
    fn arithmetic(&mut self) -> Option<()> {
        let meaning = format!(
            "A number is written in {}, with one set for the places of each bit of a digit.",
            self.numeration.in_words()
        );
        self.run(&meaning, "number", &DigitTable::greedy(self.numeration))?;
        let mut solver = Solver::new(self.numeration, u64::MAX, &Settings::default());
        let adder = solver.table(&Formula::linear([(0, 1), (1, 1), (2, -1)], 0, true), 3).ok()?;
        self.run("X0 + X1 = X2, as the first sentences below verify.", "plus", &adder)
    }

    /// Defines `name` to say that `table` ends with an output other than 0. The sets Q hold the
    /// bits of its state once it has read the digits from each place up.
    fn run(&mut self, meaning: &str, name: &str, table: &DigitTable) -> Option<()> {
        if table.next.len() > MOST_TRANSITIONS {
            return None;
        }
        let bits = table.states().ilog2() as usize + 1;
        let test = |place: &str, set: String, bit: usize| {
            format!("{place} {} {set}", ["notin", "in"][bit % 2])
        };
        let state = |place, state: usize| {
            (0..bits).map(|bit| test(place, format!("Q{bit}"), state >> bit)).join(" & ")
        };
        let letter = |letter: usize| {
            let digits = self.numeration.letter_digits(table.tracks, letter).enumerate();
            let tests = digits.cartesian_product(0..self.width).map(|((track, digit), bit)| {
                test("p", self.set(&format!("X{track}"), bit), digit >> bit)
            });
            tests.format(" & ").to_string()
        };
        let rows: Vec<_> = table.next.chunks(table.letters()).collect();
        let is_dead =
            |it: usize| table.outputs[it] == 0 && rows[it].iter().all(|&to| to as usize == it);
        let mut steps = vec!["false".to_owned()];
        for (from, row) in rows.iter().enumerate().filter(|row| !is_dead(row.0)) {
            let live = row.iter().enumerate().filter(|(_, to)| !is_dead(**to as usize));
            let live = live.map(|(read, &to)| {
                format!("\n    | {} & {}", letter(read), state("p", to as usize))
            });
            steps.push(format!("{} & (false{})", state("p + 1", from), live.collect::<String>()));
        }
        let ends = (0..table.states()).filter(|&it| table.outputs[it] != 0);
        let ends: String = ends.map(|end| format!(" | {}", state("0", end))).collect();
        let sets = (0..bits).map(|bit| format!("Q{bit}")).join(", ");
        let body = format!("ex2 {sets}: (false{ends}) & all1 p: {}", steps.join("\n  | "));
        self.define(meaning, name, &self.tracks(0..table.tracks as Track), &body);
        Some(())
    }

    /// The name of the predicate Y = `factor`·X, for a factor from 2 on.
    fn times(&mut self, factor: u128) -> String {
        let name = format!("times{factor}");
        if !self.multiples.contains(&factor) {
            let [x, y, t] = ["X", "Y", "T"].map(|name| self.sets(name));
            let (smaller, addend) =
                if factor.is_multiple_of(2) { (factor / 2, &t) } else { (factor - 1, &x) };
            let body = match smaller {
                1 => format!("plus({x}, {x}, {y})"),
                _ => {
                    let smaller = self.times(smaller);
                    self.for_some(&t, &format!("{smaller}({x}, {t}) & plus({t}, {addend}, {y})"))
                }
            };
            self.define("", &name, &format!("{x}, {y}"), &body);
            self.multiples.push(factor);
        }
        name
    }

    /// Builds both sides as sums of natural numbers, with a slack on the left of an inequality.
    fn linear(&mut self, constraint: &Constraint, tracks: &[Track]) -> Option<String> {
        let (mut steps, mut sides) = (Vec::new(), [Vec::new(), Vec::new()]);
        let fresh = |writer: &Self, steps: &Vec<_>| writer.sets(&format!("T{}", steps.len()));
        for (&coefficient, &track) in constraint.coefficients.iter().zip(tracks) {
            let mut term = self.tracks([track]);
            if coefficient.abs() > 1 {
                let (times, product) =
                    (self.times(coefficient.unsigned_abs()), fresh(self, &steps));
                steps.push((product.clone(), format!("{times}({term}, {product})")));
                term = product;
            }
            sides[usize::from(coefficient < 0)].push(term);
        }
        if constraint.bound != 0 {
            sides[usize::from(constraint.bound > 0)]
                .push(self.literal(constraint.bound.unsigned_abs())?);
        }
        let zero = self.literal(0)?;
        // The last addition of the longer side of an equation is the equation itself.
        if constraint.is_equality && sides[0].len() < sides[1].len() {
            sides.reverse();
        }
        let last = match constraint.is_equality {
            true if sides[0].len() > 1 => sides[0].pop(),
            true => Some(zero.clone()),
            false => None,
        };
        let [left, right] = sides.map(|side| {
            let add = |sum: String, term: String| {
                let next = fresh(self, &steps);
                steps.push((next.clone(), format!("plus({sum}, {term}, {next})")));
                next
            };
            side.into_iter().reduce(add).unwrap_or(zero.clone())
        });
        let slack = self.sets("D");
        let core = match last {
            Some(last) => format!("plus({left}, {last}, {right})"),
            None => self.for_some(&slack, &format!("plus({left}, {slack}, {right})")),
        };
        let wrap =
            |body, (sets, step): &(String, _)| self.for_some(sets, &format!("{step} & {body}"));
        Some(steps.iter().rev().fold(core, wrap))
    }

    /// A part that occurs more than once is written once, as a predicate.
    fn formula(&mut self, formula: &Formula) -> Option<String> {
        let is_compound = matches!(formula.form(), Form::All(_) | Form::Any(_) | Form::Exists(..));
        if !is_compound || self.uses[&formula.identity()] == 1 {
            return self.spelt_out(formula);
        }
        let free = self.tracks(formula.free().iter().copied());
        if !self.names.contains_key(&formula.identity()) {
            let body = self.spelt_out(formula)?;
            let name = format!("part{}", self.names.len());
            self.define("", &name, &free, &body);
            self.names.insert(formula.identity(), name);
        }
        Some(format!("{}({free})", self.names[&formula.identity()]))
    }

    fn joined(&mut self, parts: &[Formula], sign: &str) -> Option<String> {
        let parts = parts.iter().map(|part| self.formula(part));
        Some(format!("({})", parts.collect::<Option<Vec<_>>>()?.join(sign)))
    }

    /// Puts each quantifier around only the conjuncts that need it, which keeps MONA's automata
    /// small.
    fn exists(&mut self, hidden: &[Track], body: &Formula) -> Option<String> {
        let (mut pending, mut factors) = (vec![body], Vec::new());
        while let Some(part) = pending.pop() {
            match part.form() {
                Form::All(parts) if part.free().iter().any(|track| hidden.contains(track)) => {
                    pending.extend(parts.iter().rev());
                    // The parts are now used wherever the whole is.
                    let uses = self.uses[&part.identity()];
                    for inner in parts {
                        self.uses.entry(inner.identity()).and_modify(|own| *own = uses.max(*own));
                    }
                }
                _ => factors.push((part.free().to_vec(), self.formula(part)?)),
            }
        }
        let join = |factors: Vec<(Vec<Track>, String)>| {
            let (tracks, texts): (Vec<_>, Vec<_>) = factors.into_iter().unzip();
            (sorted(tracks.into_iter().flatten()), texts.join(" & "))
        };
        let mut hidden = hidden.to_vec();
        while !hidden.is_empty() {
            let readers = |track: &Track| {
                let readers = factors.iter().filter(|factor| factor.0.contains(track));
                sorted(readers.flat_map(|factor| &factor.0).copied())
            };
            let next = (0..hidden.len()).min_by_key(|&index| readers(&hidden[index]).len())?;
            let (read, track) = (readers(&hidden[next]), hidden.remove(next));
            let (within, others) =
                factors.into_iter().partition(|it| it.0.iter().all(|own| read.contains(own)));
            let (mut tracks, text) = join(within);
            tracks.retain(|&other| other != track);
            factors = others;
            factors.insert(0, (tracks, self.for_some(&self.tracks([track]), &text)));
        }
        Some(format!("({})", join(factors).1))
    }

    fn spelt_out(&mut self, formula: &Formula) -> Option<String> {
        Some(match formula.form() {
            Form::Constant(truth) => truth.to_string(),
            Form::Linear(constraint) => self.linear(constraint, formula.free())?,
            Form::Bitwise(operator, tracks) => {
                let [a, b, result] = tracks.map(track_name);
                match operator {
                    Bitwise::Xor => format!("({result} = ({a} \\ {b}) union ({b} \\ {a}))"),
                    Bitwise::And => format!("({result} = {a} inter {b})"),
                    Bitwise::Or => format!("({result} = {a} union {b})"),
                }
            }
            Form::Table(table, tracks, output) => {
                let key = (Arc::as_ptr(table) as usize, *output);
                if !self.tables.contains_key(&key) {
                    let name = format!("automaton{}", self.tables.len());
                    let meaning = "An automaton that reads the highest digits first accepts.";
                    self.run(meaning, &name, &table.recognising(*output))?;
                    self.tables.insert(key, name);
                }
                format!("{}({})", self.tables[&key], self.tracks(tracks.iter().copied()))
            }
            Form::Division(..) | Form::Power(_) => unreachable!("the sentences are recoded"),
            Form::Not(inner) => format!("~{}", self.formula(inner)?),
            Form::All(parts) => self.joined(parts, " & ")?,
            Form::Any(parts) => self.joined(parts, "\n  | ")?,
            Form::Exists(hidden, body) => self.exists(hidden, body)?,
            Form::Call(predicate, arguments) => {
                // A predicate has other parameters than its body has as a part, so another key.
                let key = Arc::as_ptr(&predicate.meaning).cast::<u8>() as usize;
                if !self.names.contains_key(&key) {
                    let body = self.spelt_out(&predicate.body)?;
                    let name = format!("{}{}", predicate.name, self.names.len());
                    let parameters = self.tracks(predicate.formals.iter().copied());
                    self.define(&predicate.meaning, &name, &parameters, &body);
                    self.names.insert(key, name);
                }
                format!("{}({})", self.names[&key], self.tracks(arguments.iter().copied()))
            }
        })
    }
}
