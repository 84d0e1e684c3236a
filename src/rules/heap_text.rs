//! The moves of a heap game, written as the lines of a rule file.

use itertools::Itertools;

use super::code::{Code, Digit, Modifier};
use super::coordinate_names;
use super::heap::HeapRules;
use super::removals::{NumberSet, Sequence};
use super::written::{line, minus, or_no_move, sum_of};
use crate::table::set_bits;

pub(super) fn text(rules: &HeapRules) -> String {
    let removing = |clauses: &str| line("(n)", "(n - k)", &[clauses.to_owned()]);
    match rules {
        HeapRules::Subtraction(set) => removing(&format!("for k in {}", members(set))),
        HeapRules::AllBut(set) => {
            let mut listed = set.complement(0).listed("..");
            listed.push(format!("{}..n", set.largest() + 1));
            match &listed[..] {
                [range] => removing(&format!("for k in {range}")),
                _ => removing(&format!("for k in {{{}}}", listed.join(", "))),
            }
        }
        HeapRules::Sequence(Sequence::Squares) => {
            line("(n)", "(n - k*k)", &["for k in 1..isqrt(n)".to_owned()])
        }
        HeapRules::Sequence(Sequence::Primes) => removing("for k in 2..n if isprime(k)"),
        HeapRules::Sequence(listed) => {
            let list = listed.up_to(i64::MAX as u64).iter().join(", ");
            format!("# These are the {} below 2^63.\n", listed.name())
                + &removing(&format!("for k in {{{list}}}"))
        }
        HeapRules::Code(code) => code_text(code),
    }
}

/// Whether [`text`] has every move, however large the heap. A list of an infinite set has not.
pub(super) fn is_exact(rules: &HeapRules) -> bool {
    !matches!(rules, HeapRules::Sequence(Sequence::Fibonacci | Sequence::Factorials))
}

/// `set` as the SET of a `for` clause.
pub(crate) fn members(set: &NumberSet) -> String {
    format!("{{{}}}", set.listed("..").join(", "))
}

fn code_text(code: &Code) -> String {
    let mut text = String::new();
    for (removed, &digit) in code.digits.iter().enumerate() {
        text += &digit_text(digit, &minus("n", removed), &[]);
    }
    for (first, &digit) in (code.digits.len()..).zip(&code.tail) {
        let mut clauses = vec![format!("for k in {first}..n")];
        if let step @ 2.. = code.tail.len() {
            clauses.push(format!("if k % {step} == {}", first % step));
        }
        text += &digit_text(digit, "n - k", &clauses);
    }
    or_no_move(text)
}

/// The moves of one digit, which share `rest` tokens among heaps. The `outer` clauses come first.
fn digit_text(digit: Digit, rest: &str, outer: &[String]) -> String {
    if let Modifier::Mixed(_) = digit.modifier {
        return digit.parts().map(|part| digit_text(part, rest, outer)).collect();
    }
    let counts = set_bits(digit.counts);
    let mut moves: Vec<_> = counts.map(|count| heaps(count, digit.modifier, rest)).collect();
    if let Some(least) = digit.at_least {
        moves.extend((least as usize..2).map(|count| heaps(count, digit.modifier, rest)));
        moves.push(many_heaps(least.max(2), digit.modifier, rest));
    }
    moves.iter().map(|(option, clauses)| line("(n)", option, &[outer, clauses].concat())).collect()
}

/// The option and the clauses that share `rest` tokens among exactly `count` heaps.
fn heaps(count: usize, modifier: Modifier, rest: &str) -> (String, Vec<String>) {
    match (count, modifier) {
        (0, _) => ("0".to_owned(), vec![format!("if {rest} == 0")]),
        (1, _) => (format!("({rest})"), vec![format!("if {rest} > 0")]),
        (_, Modifier::AllEqual) => {
            let sizes = vec![divided(rest, count); count];
            (sum_of(&sizes), vec![format!("if {rest} > 0 and ({rest}) % {count} == 0")])
        }
        _ => {
            // The heaps ascend, so each takes at most its share of what the earlier ones leave.
            let mut sizes = coordinate_names(count - 1);
            let (mut least, mut left, mut clauses) = ("1".to_owned(), rest.to_owned(), Vec::new());
            let gap = usize::from(modifier == Modifier::Distinct);
            for (index, size) in sizes.iter().enumerate() {
                let most = divided(&minus(&left, gap), count - index);
                clauses.push(format!("for {size} in {least}..{most}"));
                least = if gap == 0 { size.clone() } else { format!("{size} + 1") };
                left = format!("{left} - {size}");
            }
            if modifier == Modifier::NotAllEqual {
                clauses.push(format!("if {} < {left}", sizes[0]));
            }
            sizes.push(left);
            (sum_of(&sizes), clauses)
        }
    }
}

/// The same for `least` heaps or more. A rule file has no loops of varying depth, so the bits of
/// one number `m` stand for the whole choice.
fn many_heaps(least: u32, modifier: Modifier, rest: &str) -> (String, Vec<String>) {
    let mut clauses = vec![format!("for r in {{{rest}}} if r >= {least}")];
    let option = match modifier {
        Modifier::AllEqual => {
            clauses.push(format!("for a in 1..r // {least} if r % a == 0"));
            "sum((a) for i in 1..r // a)"
        }
        _ => {
            // Bit i of m says that a heap starts at token i, and bit r marks the end.
            let size = |start: &str| format!("bitlen(lowbit(m >> ({start} + 1)))");
            let starts = "for i in 0..r - 1 if m >> i & 1";
            clauses
                .push(format!("for m in 2**r..2**(r + 1) - 1 if m & 1 and popcount(m) > {least}"));
            let (this, next) = (size("i"), size(&format!("i + {}", size("i"))));
            match modifier {
                Modifier::Distinct => {
                    clauses.push(format!("if all({this} > {next} {starts})"));
                }
                Modifier::NotAllEqual => {
                    clauses.push(format!("if any({this} != {} {starts})", size("0")));
                }
                _ => {}
            }
            return (format!("sum(({this}) {starts})"), clauses);
        }
    };
    (option.to_owned(), clauses)
}

fn divided(amount: &str, by: usize) -> String {
    if amount.contains(' ') { format!("({amount}) // {by}") } else { format!("{amount} // {by}") }
}
