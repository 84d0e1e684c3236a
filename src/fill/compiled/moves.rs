//! Machine code for the loops of a move, and for the parts of its options. It meets conditions and
//! faults in the order in which the interpreter does.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::code::Emitter;
use super::expressions::Int;
use crate::expr::{Comparison, Node, Program};
use crate::rules::file::RuleFile;
use crate::rules::file::options::{Loop, MOST_STEPS, Move, Part};

/// A loop over no more constants than this is written out, so that each can be divided by quickly.
const LONGEST_UNROLLED: usize = 16;
/// Loops are written out only while that leaves at most so many copies of what is inside them.
const MOST_COPIES: usize = 64;
/// The most values of a loop that are listed beforehand.
const LONGEST_LIST: i64 = 1 << 22;

/// What the code does with options.
pub(super) trait Consumer {
    /// The value of the existing `position`. Where that is not at hand, the code goes to `unknown`.
    fn value(&self, code: &mut Emitter<'_>, position: &[Int], unknown: Block) -> Value;

    /// Takes in an option with the value `sum`, or else the finished game.
    fn option(&self, code: &mut Emitter<'_>, sum: Option<Value>);

    /// Deals with an option that has a part whose value is not at hand, given the index of its move
    /// and the values of its loops. The code then goes on to the next option.
    fn unknown(&self, code: &mut Emitter<'_>, _index: usize, _loop_values: &[Int]) {
        let unreached = code.create_block();
        code.jump_and_begin(code.give_up, unreached);
    }
}

/// Writes the code for the inside of a loop, given all variables.
type Body<'a> = &'a dyn Fn(&mut Emitter<'_>, &[Int]);

/// Writes the code that hands `consumer` every option that `moves` give from these `coordinates`.
pub(super) fn list_options(
    code: &mut Emitter<'_>,
    (rules, moves): (&RuleFile, &[&Move]),
    coordinates: &[Int],
    consumer: &impl Consumer,
) {
    for (index, rule) in moves.iter().enumerate() {
        nest(
            code,
            (&conjuncts(&rule.conditions), &rule.loops),
            coordinates,
            1,
            &|code, variables| {
                let (next, unknown, zero) = (code.create_block(), code.cold_block(), code.word(0));
                let sum = code.variable(zero);
                OptionSum { rules, consumer, sum, next, unknown }.add(code, &rule.parts, variables);
                let sum = (!rule.parts.is_empty()).then(|| code.use_var(sum));
                consumer.option(code, sum);
                code.jump_and_begin(next, unknown);
                consumer.unknown(code, index, &variables[coordinates.len()..]);
                code.enter(next);
                code.options += 1;
            },
        );
    }
}

/// How many options `moves` give at most, if all their loops are over constants.
pub(super) fn most_options(moves: &[&Move]) -> Option<usize> {
    let times = |count: usize, clause| count.checked_mul(constants(clause)?.len());
    moves
        .iter()
        .try_fold(0usize, |all, rule| all.checked_add(rule.loops.iter().try_fold(1, times)?))
}

/// Goes on only where the position of this `kind` lies in the domain, and otherwise to `outside`.
pub(super) fn require_domain(
    code: &mut Emitter<'_>,
    rules: &RuleFile,
    (kind, coordinates): (usize, &[Int]),
    outside: Block,
) {
    rules.kinds[kind].domain.iter().for_each(|it| code.test(&it.root, coordinates, true, outside));
}

/// The position with its kind in front, if the game has kinds.
pub(super) fn with_kind(
    code: &mut Emitter<'_>,
    rules: &RuleFile,
    (kind, coordinates): (usize, &[Int]),
) -> Vec<Int> {
    let kind = rules.has_kinds().then(|| code.number(kind as i64));
    kind.into_iter().chain(coordinates.iter().copied()).collect()
}

/// The xor of the values of one option's parts.
struct OptionSum<'a, C> {
    rules: &'a RuleFile,
    consumer: &'a C,
    sum: Variable,
    /// Where the code goes if a part does not exist, and if the value of one is not at hand.
    next: Block,
    unknown: Block,
}

impl<C: Consumer> OptionSum<'_, C> {
    fn add(&self, code: &mut Emitter<'_>, parts: &[Part], variables: &[Int]) {
        // Values are looked up late, since a later part may show that there is no such option.
        let mut positions = Vec::new();
        for part in parts {
            match part {
                Part::Position(place) => {
                    let coordinate = |program: &Program| {
                        let coordinate = code.int(&program.root, variables);
                        code.confine(coordinate, (0, i64::MAX), self.next)
                    };
                    let coordinates: Vec<_> = place.coordinates.iter().map(coordinate).collect();
                    require_domain(code, self.rules, (place.kind, &coordinates), self.next);
                    positions.push(with_kind(code, self.rules, (place.kind, &coordinates)));
                }
                Part::Sum(inner) if inner.repeats(variables.len()) => {
                    self.add_repeated(code, inner, variables)
                }
                Part::Sum(inner) => {
                    let clauses = (&conjuncts(&inner.conditions)[..], &inner.loops[..]);
                    nest(code, clauses, variables, LONGEST_UNROLLED, &|code, variables| {
                        self.add(code, &inner.parts, variables);
                        code.options += 1;
                    });
                }
            }
        }
        for position in positions {
            let value = self.consumer.value(code, &position, self.unknown);
            let before = code.use_var(self.sum);
            let sum = code.ins().bxor(before, value);
            code.def_var(self.sum, sum);
        }
    }

    /// Equal parts cancel in pairs, so one or two stand for all that a range of the loop gives.
    fn add_repeated(&self, code: &mut Emitter<'_>, sum: &Move, variables: &[Int]) {
        let (clause, done) = (&sum.loops[0], code.create_block());
        sum.conditions.iter().for_each(|it| code.test(&it.root, variables, true, done));
        for (first, last) in &clause.ranges {
            let [first, last] =
                [first, last.as_ref().unwrap_or(first)].map(|it| code.int(&it.root, variables));
            let after = code.create_block();
            code.require(first, Comparison::AtMost, last, after);
            let span = code.ins().isub(last.value, first.value);
            let (zero, further) = (code.number(0), code.ins().band_imm(span, 1));
            each_between(code, zero, Int { value: further, low: 0, high: 1 }, &|code, _| {
                let variables = [variables, &[first]].concat();
                nest(
                    code,
                    (&conjuncts(&clause.conditions), &[]),
                    &variables,
                    1,
                    &|code, variables| {
                        self.add(code, &sum.parts, variables);
                        code.options += 1;
                    },
                );
            });
            code.enter(after);
        }
        code.enter(done);
    }
}

/// What must all hold for `conditions` to, in the order of evaluation.
fn conjuncts(conditions: &[Program]) -> Vec<&Node> {
    let parts = conditions.iter().flat_map(|condition| match &condition.root {
        Node::Until(false, parts) => parts,
        node => std::slice::from_ref(node),
    });
    parts.collect()
}

/// The values of a loop, if they are constants and not too many.
fn constants(clause: &Loop) -> Option<Vec<i64>> {
    let mut values = Vec::new();
    for (first, last) in &clause.ranges {
        let (first, last) =
            (first.root.constant()?, last.as_ref().unwrap_or(first).root.constant()?);
        let is_short = last.saturating_sub(first) < LONGEST_UNROLLED.pow(3) as i64;
        (is_short && values.len() < LONGEST_LIST as usize && last < i64::MAX).then_some(())?;
        values.extend(first..=last);
    }
    Some(values)
}

/// Runs `body` wherever `conditions` hold, and then for each combination of the values of `loops`.
/// There are already so many `copies` of this code.
fn nest(
    code: &mut Emitter<'_>,
    (conditions, loops): (&[&Node], &[Loop]),
    variables: &[Int],
    copies: usize,
    body: Body<'_>,
) {
    if code.is_too_large() {
        return;
    }
    let after = code.create_block();
    conditions.iter().for_each(|condition| code.test(condition, variables, true, after));
    match loops.split_first() {
        None => body(code, variables),
        Some((outer, inner)) => {
            let rest = |code: &mut Emitter<'_>, value: Int, conditions: &[&Node], times: usize| {
                let variables = [variables, &[value]].concat();
                nest(code, (conditions, inner), &variables, copies.saturating_mul(times), body);
            };
            each_value(code, outer, variables, MOST_COPIES / copies.max(1), &rest);
        }
    }
    code.enter(after);
}

/// Writes the inside of a loop, given its value, the conditions that are left to test, and how many
/// copies of it the loop makes.
type Inside<'a> = &'a dyn Fn(&mut Emitter<'_>, Int, &[&Node], usize);

fn each_value(
    code: &mut Emitter<'_>,
    clause: &Loop,
    variables: &[Int],
    most_copies: usize,
    inside: Inside<'_>,
) {
    let conditions = conjuncts(&clause.conditions);
    match constants(clause) {
        Some(values) if values.len() <= LONGEST_UNROLLED.min(most_copies) => {
            for &value in &values {
                let value = code.number(value);
                inside(code, value, &conditions, values.len());
            }
            return;
        }
        Some(values) if clause.ranges.len() > 1 => {
            let count = code.word(values.len() as i64 - 1);
            charge(code, count);
            let last = code.number(values.iter().copied().fold(0, i64::max));
            return each_listed(code, values, last, &|code, value| {
                inside(code, value, &conditions, 1)
            });
        }
        _ => {}
    }
    let copies = clause.ranges.len();
    for (first, last) in &clause.ranges {
        let first = code.int(&first.root, variables);
        let Some(last) = last else {
            inside(code, first, &conditions, copies);
            continue;
        };
        let (last, after) = (code.int(&last.root, variables), code.create_block());
        code.require(first, Comparison::AtMost, last, after);
        let span = code.ins().isub(last.value, first.value);
        if last.high.saturating_sub(first.low) >= MOST_STEPS as i64 {
            let is_long = code.ins().icmp_imm(IntCC::UnsignedGreaterThan, span, MOST_STEPS as i64);
            code.leave_if(is_long, code.give_up);
        }
        charge(code, span);
        match passing_values(&conditions, variables.len(), first, last) {
            Some((values, left)) => {
                each_listed(code, values, last, &|code, value| inside(code, value, left, copies));
            }
            None => {
                each_between(code, first, last, &|code, it| inside(code, it, &conditions, copies))
            }
        }
        code.enter(after);
    }
}

/// Counts one step more than `span`. Past the limit for one position, the interpreter decides.
fn charge(code: &mut Emitter<'_>, span: Value) {
    let counter = code.steps;
    let (before, count) = (code.use_var(counter), code.ins().iadd_imm(span, 1));
    let steps = code.ins().iadd(before, count);
    code.def_var(counter, steps);
    code.counts_steps = true;
    let is_over = code.ins().icmp_imm(IntCC::UnsignedGreaterThan, steps, MOST_STEPS as i64);
    code.leave_if(is_over, code.give_up);
}

/// Where a loop starts at a constant, and its first `conditions` read nothing but its `variable`,
/// they pass the same values for every position. Returns those, and the other conditions.
fn passing_values<'a, 'n>(
    conditions: &'a [&'n Node],
    variable: usize,
    first: Int,
    last: Int,
) -> Option<(Vec<i64>, &'a [&'n Node])> {
    let first = first.constant()?;
    let is_fixed = |condition: &&&Node| condition.reads_only(&|index| index == variable);
    let (fixed, left) = conditions.split_at(conditions.iter().take_while(is_fixed).count());
    if fixed.is_empty() || last.high.saturating_sub(first) >= LONGEST_LIST || last.high == i64::MAX
    {
        return None;
    }
    let (mut variables, mut values) = (vec![0; variable + 1], Vec::new());
    'values: for value in first..=last.high {
        variables[variable] = value;
        for condition in fixed {
            if condition.value_at(&variables)? == 0 {
                continue 'values;
            }
        }
        values.push(value);
    }
    Some((values, left))
}

/// Runs `body` for the `values` before the first that exceeds `last`, which is below `i64::MAX`.
fn each_listed(
    code: &mut Emitter<'_>,
    mut values: Vec<i64>,
    last: Int,
    body: &dyn Fn(&mut Emitter<'_>, Int),
) {
    let (Some(&low), Some(&high)) = (values.iter().min(), values.iter().max()) else { return };
    values.push(i64::MAX);
    let (start, top, after) = (code.keep(values), code.create_block(), code.create_block());
    let (cursor, first) = (code.variable(start), code.load(start, 0));
    let current = code.variable(first);
    let is_past = code.ins().icmp(IntCC::SignedGreaterThan, first, last.value);
    code.leave_if(is_past, after);
    code.enter(top);
    let value = code.use_var(current);
    body(code, Int { value, low, high });
    let address = code.use_var(cursor);
    let (next, address) = (code.load(address, 8), code.ins().iadd_imm(address, 8));
    code.def_var(cursor, address);
    code.def_var(current, next);
    let goes_on = code.ins().icmp(IntCC::SignedLessThanOrEqual, next, last.value);
    code.ins().brif(goes_on, top, &[], after, &[]);
    code.switch_to_block(after);
}

/// Runs `body` for each value from `first` to `last`, of which there is one at least.
fn each_between(
    code: &mut Emitter<'_>,
    first: Int,
    last: Int,
    body: &dyn Fn(&mut Emitter<'_>, Int),
) {
    let last = code.confine(last, (i64::MIN, i64::MAX - 1), code.give_up);
    let (current, top) = (code.variable(first.value), code.create_block());
    code.enter(top);
    let value = code.use_var(current);
    body(code, Int { value, low: first.low, high: last.high.max(first.low) });
    let next = code.ins().iadd_imm(value, 1);
    code.def_var(current, next);
    let goes_on = code.ins().icmp(IntCC::SignedLessThanOrEqual, next, last.value);
    code.leave_if(goes_on, top);
}
