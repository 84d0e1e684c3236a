//! Checks the lines of a rule file of lists, and compiles their expressions.

use super::{Item, ListRules, Slot};
use crate::error::Result;
use crate::expr::{Binary, Comparison, Expr, Node, Program, Span, WHOLE_LIST, handle_of};
use crate::rules::file::compile::Compiler;
use crate::rules::file::list_syntax::{Form, WrittenList};
use crate::rules::file::syntax::{Body, Clause, Comprehension, Line, Name, Term, Written};
use crate::rules::file::trend::{Difference, offset};
use crate::rules::file::{Parameters, Restatement, RuleText};
use crate::table::{Entries, Trend};

/// One line. Its variables are those of its head, and then one for each loop around.
#[derive(Debug)]
pub(super) struct Compiled {
    pub(super) slots: Vec<Slot>,
    /// A line of the domain has only conditions.
    pub(super) body: Nest,
    /// Whether any expression or option needs the entries of a run.
    pub(super) reads_runs: bool,
    pub(super) span: Span,
}

/// What is made for each way through some clauses.
#[derive(Debug)]
pub(super) struct Nest {
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Output>,
}

#[derive(Debug)]
pub(super) enum Step {
    If(Value),
    /// A loop over single values, and ranges with their last.
    Ranges(Vec<(Value, Option<Value>)>),
    /// A loop over the list whose handle is this variable.
    Entries(usize),
}

#[derive(Debug)]
pub(super) enum Output {
    /// One position, with the outputs that make its numbers and entries.
    Position(Vec<Output>),
    Number(Value),
    /// The entries of the list whose handle is this variable.
    Run(usize),
    Nest(Nest),
}

/// An expression. The commonest sorts are evaluated without walking a tree.
#[derive(Debug)]
pub(super) struct Value {
    pub(super) program: Program,
    pub(super) quick: Quick,
}

/// A variable, if there is one, plus a constant.
pub(super) type Offset = (Option<usize>, i64);

#[derive(Clone, Copy, Debug)]
pub(super) enum Quick {
    Offset(Offset),
    Compare(Offset, Comparison, Offset),
    /// The second variable taken from the first.
    Difference(usize, usize),
    None,
}

impl From<Program> for Value {
    fn from(program: Program) -> Self {
        let quick = match &program.root {
            Node::Compare(left, links) if links.len() == 1 => offset(left)
                .zip(offset(&links[0].1))
                .map(|it| Quick::Compare(it.0, links[0].0, it.1)),
            Node::Binary(Binary::Subtract, operands, _) if offset(&program.root).is_none() => {
                match **operands {
                    [Node::Variable(whole), Node::Variable(taken)] => {
                        Some(Quick::Difference(whole, taken))
                    }
                    _ => None,
                }
            }
            node => offset(node).map(Quick::Offset),
        };
        Self { program, quick: quick.unwrap_or(Quick::None) }
    }
}

impl RuleText {
    /// The rules of a file that [has lists](Self::has_lists).
    pub(crate) fn list_rules(&self, parameters: &Parameters) -> Result<ListRules> {
        let restatement = Restatement { parameters: parameters.clone(), ..Restatement::default() };
        self.check_heads()?;
        Compiler::new(self, &restatement)?.list_rules()
    }

    fn check_heads(&self) -> Result<()> {
        for head in self.lines.iter().map(|line| &line.head) {
            self.check_form(
                &head.kind,
                head.coordinates.len(),
                head.list.as_ref().map(|it| it.form),
                head.span,
            )?;
            let slots = head.list.iter().flat_map(|pattern| &pattern.slots);
            let mut names =
                head.coordinates.iter().chain(slots.filter(|it| !it.is_run).map(|it| &it.name));
            if let Some(name) = names.find(|name| name.text == WHOLE_LIST) {
                return Err(self.in_use(name));
            }
        }
        let mut parameters = self.parameters.iter().map(|parameter| &parameter.name);
        parameters
            .find(|name| name.text == WHOLE_LIST)
            .map_or(Ok(()), |name| Err(self.in_use(name)))
    }

    /// Fails unless a position with this `kind`, so many `numbers` and a list of this `form` is
    /// like the first.
    fn check_form(
        &self,
        kind: &Name,
        numbers: usize,
        form: Option<Form>,
        span: Span,
    ) -> Result<()> {
        let first = self.lines.iter().map(|line| &line.head).find(|head| head.list.is_some());
        let first = first.expect("the file has lists");
        let (wanted, count) =
            (first.list.as_ref().expect("it has one").form, first.coordinates.len());
        let like_first = format!("write it like `{}`", self.source.slice(first.span));
        let (message, hint) = match form {
            _ if !kind.text.is_empty() => (
                "a position with a list has no kind",
                "tell the sorts apart by a number, as in (p, [*l, x, *r])",
            ),
            None => ("some positions have a list and some have none", &*like_first),
            Some(form) if form.is_ordered != wanted.is_ordered => (
                "some lists have brackets and some have braces",
                "write all in [] if their order matters, and else in {}",
            ),
            Some(form) if (form.after, numbers) != (wanted.after, count) => {
                ("the numbers beside the list change", &*like_first)
            }
            Some(_) => return Ok(()),
        };
        Err(self.source.error(span, message, hint))
    }
}

impl Compiler<'_> {
    fn list_rules(&self) -> Result<ListRules> {
        let is_ordered = self.widest.list.as_ref().expect("every head has a list").form.is_ordered;
        let trend = if is_ordered { Trend::Any } else { Trend::Rising(0) };
        let mut entries = Entries { least: 0, greatest: i64::MAX, trend };
        let (mut lines, mut domain, mut moves) = (self.expanded.clone(), Vec::new(), Vec::new());
        for line in &mut lines {
            let compiled = self.line(line)?;
            match &line.body {
                Body::Move(_) => moves.push(compiled),
                Body::Domain(_) => {
                    let first_slot = self.open.len() + line.head.coordinates.len();
                    domain.extend(
                        (!narrow(&mut entries, &compiled, first_slot, is_ordered))
                            .then_some(compiled),
                    );
                }
            }
        }
        let splits =
            moves.iter().any(|it| !matches!(it.body.outputs[..], [] | [Output::Position(_)]));
        let numbers: Vec<_> =
            self.widest.coordinates.iter().map(|name| name.text.clone()).collect();
        self.restatement.columns(numbers.iter())?;
        let is_free = numbers.is_empty() && domain.is_empty() && entries.trend == trend;
        let adds_entries = is_free && lines.iter().all(|line| replaces_one_entry(line, is_ordered));
        Ok(ListRules {
            adds_entries,
            source: self.text.source.clone(),
            memory: self.text.memory,
            text: self.lines(),
            declared: self.declared(),
            parameters: self.restatement.parameters.clone(),
            open: self.open.clone(),
            numbers,
            is_ordered,
            lines,
            entries,
            domain,
            moves,
            placed: std::array::from_fn(|_| Default::default()),
            splits,
        })
    }

    /// Compiles `line`, and puts the members of sets in the place of their names.
    fn line(&self, line: &mut Line) -> Result<Compiled> {
        let slots = line.head.list.as_ref().expect("every head has a list").slots.clone();
        let mut names = self.open.clone();
        for name in line.head.coordinates.iter().chain(slots.iter().map(|slot| &slot.name)) {
            self.require_fresh(name, &names)?;
            // A run may go by the name of the whole list if it is that.
            if name.text == WHOLE_LIST && slots.len() > 1 {
                return Err(self.text.in_use(name));
            }
            names.push(name.text.clone());
        }
        let variables = [self.open.clone(), line.head.variables()].concat();
        let (body, reads_runs) = match &mut line.body {
            Body::Move(written) => (self.nest(written, variables)?, true),
            Body::Domain(conditions) => {
                let step = |condition| Ok(Step::If(self.program(condition, &variables)?.into()));
                let steps = conditions.iter().map(step).collect::<Result<_>>()?;
                (Nest { steps, outputs: Vec::new() }, conditions.iter().any(Expr::reads_lists))
            }
        };
        Ok(Compiled { slots, body, reads_runs, span: line.span })
    }

    fn nest(&self, written: &mut Comprehension, variables: Vec<String>) -> Result<Nest> {
        self.nest_of(written, variables, Self::position)
    }

    fn nest_of(
        &self,
        written: &mut Comprehension,
        mut variables: Vec<String>,
        output: fn(&Self, &mut Written, &[String]) -> Result<Output>,
    ) -> Result<Nest> {
        let mut steps = Vec::new();
        for clause in &mut written.clauses {
            let value = |expr: &Expr| self.program(expr, &variables).map(Value::from);
            let (name, members) = match clause {
                Clause::If(condition) => {
                    steps.push(Step::If(value(condition)?));
                    continue;
                }
                Clause::For { name, members, .. } => (name, members),
            };
            self.require_fresh(name, &variables)?;
            if variables.contains(&handle_of(&name.text)) {
                return Err(self.text.in_use(name));
            }
            *members = self.spliced(members);
            let list = members.first().and_then(|member| member.0.as_handle());
            steps.push(
                match list.and_then(|handle| variables.iter().position(|it| it == handle)) {
                    Some(handle) => Step::Entries(handle),
                    None => {
                        let range = |(first, last): &(Expr, Option<Expr>)| {
                            Ok((value(first)?, last.as_ref().map(value).transpose()?))
                        };
                        Step::Ranges(members.iter().map(range).collect::<Result<_>>()?)
                    }
                },
            );
            variables.push(name.text.clone());
        }
        let outputs = written.terms.iter_mut().map(|term| match term {
            Term::Sum(inner) => self.nest(inner, variables.clone()).map(Output::Nest),
            Term::Position(position) => output(self, position, &variables),
        });
        Ok(Nest { steps, outputs: outputs.collect::<Result<_>>()? })
    }

    fn number(&self, expr: &Expr, variables: &[String]) -> Result<Output> {
        Ok(Output::Number(self.program(expr, variables)?.into()))
    }

    fn position(&self, written: &mut Written, variables: &[String]) -> Result<Output> {
        let Written { kind, coordinates, list, span } = written;
        self.text.check_form(
            kind,
            coordinates.len(),
            list.as_ref().map(|list| list.form),
            *span,
        )?;
        let WrittenList { items, .. } = list.as_mut().expect("it has been checked");
        let items = items.iter_mut().map(|item| match item {
            Item::Entry(entry) => self.number(entry, variables),
            Item::Loop(inner) => {
                let entry = |this: &Self, it: &mut Written, names: &[String]| {
                    this.number(&it.coordinates[0], names)
                };
                self.nest_of(inner, variables.to_vec(), entry).map(Output::Nest)
            }
            Item::Run(Name { text, span }) => {
                let handle = variables.iter().position(|it| *it == handle_of(text));
                handle.map(Output::Run).ok_or_else(|| {
                    let hint = match variables.contains(text) {
                        true => "it is one number, so leave out the `*`",
                        false => "name it in the pattern, as in [x, *r]",
                    };
                    self.text.source.error(*span, format!("`{text}` is no run of entries"), hint)
                })
            }
        });
        let numbers = coordinates.iter().map(|number| self.number(number, variables));
        numbers.chain(items).collect::<Result<_>>().map(Output::Position)
    }
}

/// Adds to `entries` what a `line` of the domain says of every entry, or of every two neighbours.
/// Tells whether that is all it says. The variables of its slots begin at `first_slot`.
fn narrow(entries: &mut Entries, line: &Compiled, first_slot: usize, is_ordered: bool) -> bool {
    let runs: Vec<_> = line.slots.iter().map(|slot| slot.is_run).collect();
    let (entry, has_next) = match (is_ordered, &runs[..]) {
        (true, [true, false, true]) | (false, [true, false]) => (first_slot + 1, false),
        (true, [true, false, false, true]) => (first_slot + 1, true),
        (false, [false, true]) => (first_slot, false),
        _ => return false,
    };
    let mut adds = |difference: Difference| match (difference.low, difference.high, has_next) {
        (None, Some(high), false) if high == entry => {
            entries.least = entries.least.max(difference.gap);
            true
        }
        (Some(low), None, false) if low == entry => {
            entries.greatest = entries.greatest.min(difference.gap.saturating_neg());
            true
        }
        (_, _, true) if entries.trend == Trend::Any => {
            difference.trend(entry, entry + 1).map(|trend| entries.trend = trend).is_some()
        }
        _ => false,
    };
    let differences = line.body.steps.iter().flat_map(|step| match step {
        Step::If(condition) => Difference::of(&condition.program.root),
        _ => vec![None],
    });
    differences.filter(|difference| !difference.is_some_and(&mut adds)).count() == 0
}

/// Whether `line` is no move, or one that replaces any one entry by others that depend on it alone.
fn replaces_one_entry(line: &Line, is_ordered: bool) -> bool {
    let (Body::Move(written), Some(pattern)) = (&line.body, &line.head.list) else { return true };
    let [Term::Position(Written { list: Some(WrittenList { items, .. }), .. })] =
        &written.terms[..]
    else {
        return false;
    };
    let is = |item: &Item, slot: &Slot| {
        slot.is_run && matches!(item, Item::Run(run) if run.text == slot.name.text)
    };
    let runs = items.iter().filter(|item| !matches!(item, Item::Entry(_))).count();
    let keeps_the_rest = match (is_ordered, &pattern.slots[..], &items[..]) {
        (true, [left, own, right], [first, .., last]) => {
            !own.is_run && is(first, left) && is(last, right) && runs == 2
        }
        (false, [a, b], _) => {
            a.is_run != b.is_run && runs == 1 && items.iter().any(|it| is(it, a) || is(it, b))
        }
        _ => false,
    };
    keeps_the_rest && !written.clone().exprs().into_iter().any(|expr| expr.reads_lists())
}
