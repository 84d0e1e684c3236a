//! The rules of a game of lists, rewritten so that they read summaries alone.

use super::context::Context;
use super::places::PlaceTerm;
use super::reading::{Reader, with_parameters};
use crate::expr::{Binary, Comparison, Expr, Fold, FoldExpr, Kind, Members, WHOLE_LIST, handle_of};
use crate::proof::sentence::{Decided, Unproved};
use crate::rules::file::lists::{Item, ListRules, Slot};
use crate::rules::file::syntax::{self, Body, Comprehension, Line, Term};

/// One line that is a move.
pub(super) struct Rule {
    /// Its names for the numbers beside the list.
    pub(super) numbers: Vec<String>,
    pub(super) slots: Vec<Slot>,
    pub(super) clauses: Vec<Clause>,
    pub(super) parts: Vec<Part>,
}

pub(super) enum Clause {
    If(Expr),
    For(String, Members),
}

/// A position that a move leaves.
pub(super) struct Part {
    pub(super) numbers: Vec<Expr>,
    pub(super) pieces: Vec<Piece<Expr>>,
}

/// A stretch of the list of an option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece<T> {
    /// The run of the slot with this index.
    Run(usize),
    Entry(T),
}

pub(super) struct Rules {
    /// What the domain says beyond its demands on the summary, with the names of the table.
    pub(super) domain: Expr,
    pub(super) moves: Vec<Rule>,
}

fn undefinable<T>(what: &str) -> Decided<T> {
    Err(Unproved::NotDefinable(what.to_owned()))
}

impl Rule {
    fn new(line: &Line, written: &Comprehension) -> Decided<Self> {
        let slots = line.head.list.as_ref().expect("a pattern").slots.clone();
        let clause = |clause: &syntax::Clause| match clause {
            syntax::Clause::If(condition) => Ok(Clause::If(condition.clone())),
            syntax::Clause::For { members, .. }
                if members.iter().any(|it| it.0.as_handle().is_some()) =>
            {
                undefinable("a move with a loop over a list")
            }
            syntax::Clause::For { name, members, .. } => {
                Ok(Clause::For(name.text.clone(), members.clone()))
            }
        };
        let of_slot = |(index, slot): (usize, &Slot)| match slot.is_run {
            true => Piece::Run(index),
            false => Piece::Entry(Expr::name(&slot.variable())),
        };
        let part = |term: &Term| {
            let Term::Position(position) = term else {
                return undefinable("a sum of any number of positions");
            };
            let mut pieces = Vec::new();
            for item in position.list.iter().flat_map(|list| &list.items) {
                match item {
                    Item::Entry(entry) => pieces.push(Piece::Entry(entry.clone())),
                    Item::Run(run) => {
                        let is_meant = |(_, slot): &(usize, &Slot)| {
                            run.text == WHOLE_LIST || slot.name.text == run.text
                        };
                        pieces.extend(slots.iter().enumerate().filter(is_meant).map(of_slot));
                    }
                    Item::Loop(_) => return undefinable("a list that a loop builds"),
                }
            }
            Ok(Part { numbers: position.coordinates.clone(), pieces })
        };
        Ok(Self {
            numbers: line.head.coordinates.iter().map(|name| name.text.clone()).collect(),
            clauses: written.clauses.iter().map(clause).collect::<Decided<_>>()?,
            parts: written.terms.iter().map(part).collect::<Decided<_>>()?,
            slots,
        })
    }

    /// Each expression, with whether it is a condition.
    fn exprs(&mut self) -> Vec<(&mut Expr, bool)> {
        let mut exprs = Vec::new();
        for clause in &mut self.clauses {
            match clause {
                Clause::If(condition) => exprs.push((condition, true)),
                Clause::For(_, members) => {
                    let ends = members
                        .iter_mut()
                        .flat_map(|(first, last)| [first].into_iter().chain(last));
                    exprs.extend(ends.map(|end| (end, false)));
                }
            }
        }
        for Part { numbers, pieces } in &mut self.parts {
            let entries = pieces
                .iter_mut()
                .filter_map(|it| if let Piece::Entry(entry) = it { Some(entry) } else { None });
            exprs.extend(numbers.iter_mut().chain(entries).map(|number| (number, false)));
        }
        exprs
    }
}

impl Rules {
    /// Has `reader` note all that `rules` read. [`Self::resolve`] must follow.
    pub(super) fn read(
        rules: &ListRules,
        reader: &mut Reader,
        context: &mut Context,
    ) -> Decided<Self> {
        let (mut domain, mut moves) = (Vec::new(), Vec::new());
        for line in &rules.lines {
            match &line.body {
                Body::Domain(conditions) if conditions.is_empty() => {}
                Body::Domain(conditions) => {
                    let condition = with_parameters(&Expr::all(conditions.clone()), &rules.open);
                    domain.extend(on_the_whole(rules, line, condition, reader)?);
                }
                Body::Move(written) => {
                    let mut rule = Rule::new(line, written)?;
                    let numbers = rule.numbers.clone();
                    for (expr, is_condition) in rule.exprs() {
                        *expr = with_parameters(expr, &rules.open);
                        reader.read(expr, is_condition, &numbers, context)?;
                    }
                    moves.push(rule);
                }
            }
        }
        let mut domain = Expr::all(domain);
        reader.read(&mut domain, true, &rules.numbers, context)?;
        Ok(Self { domain, moves })
    }

    pub(super) fn resolve(&mut self, reader: &Reader) {
        reader.resolve(&mut self.domain);
        self.moves.iter_mut().flat_map(Rule::exprs).for_each(|(expr, _)| reader.resolve(expr));
    }
}

/// The `condition` of a `line` of the domain as one on the whole position. `None` if it speaks only
/// of some entries in a row, and so has become a demand of the summary.
fn on_the_whole(
    rules: &ListRules,
    line: &Line,
    mut condition: Expr,
    reader: &mut Reader,
) -> Decided<Option<Expr>> {
    const PLACE: &str = "#window";
    let (slots, whole) =
        (&line.head.list.as_ref().expect("a pattern").slots, handle_of(WHOLE_LIST));
    let runs: Vec<_> = (0..slots.len()).filter(|&it| slots[it].is_run).collect();
    let (width, length) = ((slots.len() - runs.len()) as i64, || Expr::length_of(&whole));
    let is_local = !condition.reads_lists()
        && line.head.coordinates.iter().all(|it| !condition.mentions(&it.text));
    let slides = match rules.is_ordered {
        true => width > 0 && runs == [0, slots.len() - 1],
        false => width == 1 && runs.len() == 1,
    };
    let reads_a_part =
        width > 0 && runs.iter().any(|&run| condition.mentions(&slots[run].variable()));
    if reads_a_part || !slides && (runs.len() > 1 || !rules.is_ordered && width > 0) {
        return undefinable("a domain with such a pattern");
    }
    let plus = |expr, added: i64| {
        if added == 0 { expr } else { Expr::binary(Binary::Add, expr, Expr::number(added)) }
    };
    let value = |name: &str| {
        if let Some(index) = line.head.coordinates.iter().position(|it| it.text == name) {
            return Some(Expr::name(&rules.numbers[index]));
        }
        let index = slots.iter().position(|slot| slot.variable() == name)?;
        let runs_before = runs.iter().filter(|&&run| run < index).count();
        let place = match (slots[index].is_run, slides, runs_before) {
            (true, ..) => return Some(Expr::name(&whole)),
            (_, true, _) => plus(Expr::name(PLACE), (index - runs_before) as i64),
            (_, _, 0) => Expr::number(index as i64 + 1),
            _ => plus(length(), index as i64 + 1 - slots.len() as i64),
        };
        Some(Expr::entry_of(&whole, place))
    };
    condition.for_each_mut(&mut |part| {
        if let Kind::Name(name) = &part.kind
            && let Some(value) = value(name)
        {
            *part = value;
        }
    });
    if !slides {
        let fits = if runs.is_empty() { Comparison::Equal } else { Comparison::AtLeast };
        let fits = Expr::compare(length(), fits, Expr::number(width));
        let is_always = width == 0 && !runs.is_empty();
        return Ok(Some(if is_always {
            condition
        } else {
            Expr::conditional(condition, fits, Expr::number(1))
        }));
    }
    let members = vec![(Expr::number(1), Some(plus(length(), 1 - width)))];
    let fold = FoldExpr {
        operation: Fold::All,
        name: PLACE.to_owned(),
        members,
        conditions: Vec::new(),
        body: condition,
    };
    if !is_local {
        return Ok(Some(Kind::Fold(fold.into()).into()));
    }
    reader.summary.keep_ends(width as usize - 1);
    reader.summary.demands.push(PlaceTerm::of_window(&fold, width as usize));
    Ok(None)
}
