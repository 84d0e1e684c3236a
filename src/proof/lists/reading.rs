//! Derives the summary from what a claim and the rules read of lists.
//!
//! Each expression is rewritten so that it reads summaries alone. Wherever the new one has a value,
//! the old one has the same. The new one may lack a value where the old one has one, and a proof
//! then fails.

use super::context::{Context, Names, PARAMETER, no_value, parameter};
use super::needs::{Need, constant, needs_of};
use super::places::{PlaceTerm, is_whole, linear};
use super::summary::{Join, Summary, Total, natural};
use crate::expr::{Binary, Comparison, Expr, Fold, FoldExpr, Kind, Unary, WHOLE_LIST};
use crate::proof::sentence::{Decided, Term, Unproved};

/// A length that matters up to a greater value, or by a greater modulus, gets a total of its own.
const SHORT: i64 = 6;

/// The most entries that are kept at each end, and the most totals.
const MOST_ENDS: usize = 4;
const MOST_TOTALS: usize = 12;

/// A fold that depends on a number beside the list is taken for each value of that number below
/// this.
const FEW_VALUES: i64 = 3;

/// Stands for a part of a summary until all parts are known. Its arguments are a handle and an
/// index.
const READ: &str = "#read";

#[derive(Clone, Copy)]
enum Read {
    Length,
    /// As [`Summary::entry`] takes it.
    Entry(bool, usize),
    Total(usize),
}

#[derive(Default)]
pub(super) struct Reader {
    pub(super) summary: Summary,
    reads: Vec<Read>,
    /// Whether the order of the entries does not matter, so that they are known only as a multiset.
    is_unordered: bool,
    /// The numbers beside the list, by the names of the expression in hand.
    numbers: Vec<String>,
}

fn undefinable<T>(what: &str) -> Decided<T> {
    Err(Unproved::NotDefinable(what.to_owned()))
}

/// `expr`, with the open parameters that it knows as `names` under their common names.
pub(super) fn with_parameters(expr: &Expr, names: &[String]) -> Expr {
    let mut expr = expr.clone();
    names
        .iter()
        .enumerate()
        .for_each(|(index, name)| expr.replace(name, &Expr::name(&parameter(index))));
    expr
}

/// Whether `expr` reads nothing but the parameters and the length of the list with this `handle`.
fn is_fixed(expr: &Expr, handle: &str) -> bool {
    match &expr.kind {
        Kind::Name(name) => name.starts_with(PARAMETER),
        _ => {
            expr.as_length() == Some(handle)
                || expr.children().into_iter().all(|it| is_fixed(it, handle))
        }
    }
}

/// The first of the largest parts of `expr` that have one value all through the `loops` around, and
/// may have another in another position.
fn outer_part<'a>(expr: &'a Expr, loops: &mut Vec<&'a str>, handle: &str) -> Option<&'a Expr> {
    if !loops.iter().any(|name| expr.mentions(name)) {
        return (!is_fixed(expr, handle)).then_some(expr);
    }
    if let Some((list, place)) = expr.as_entry() {
        return if list == handle { outer_part(place, loops, handle) } else { Some(expr) };
    }
    if let Kind::Fold(inner) = &expr.kind {
        if expr.reads_lists() {
            return Some(expr);
        }
        loops.push(&inner.name);
    }
    expr.children().into_iter().find_map(|child| outer_part(child, loops, handle))
}

/// `fold`, with `value` in the place of `part` in its conditions and its body.
fn with_part(fold: &FoldExpr, part: &Expr, value: &Expr) -> FoldExpr {
    fn replace(expr: &mut Expr, part: &Expr, value: &Expr) {
        match expr == part {
            true => expr.clone_from(value),
            false => expr.children_mut().into_iter().for_each(|child| replace(child, part, value)),
        }
    }
    let mut fold = fold.clone();
    fold.conditions.iter_mut().chain([&mut fold.body]).for_each(|it| replace(it, part, value));
    fold
}

fn as_expr(fold: FoldExpr) -> Expr {
    Kind::Fold(fold.into()).into()
}

impl Reader {
    pub(super) fn new(is_ordered: bool) -> Self {
        Self { is_unordered: !is_ordered, ..Self::default() }
    }

    /// Rewrites `expr`, in which the numbers beside the list have these names. If it
    /// `is_condition`, only its truth is kept. [`Self::resolve`] must follow once all expressions
    /// have been read.
    pub(super) fn read(
        &mut self,
        expr: &mut Expr,
        is_condition: bool,
        numbers: &[String],
        context: &mut Context,
    ) -> Decided<()> {
        self.numbers = numbers.to_vec();
        self.rewrite(expr, if is_condition { Need::TRUTH } else { Need::Exact }, context)?;
        let is_small = self.summary.ends <= MOST_ENDS && self.summary.totals.len() <= MOST_TOTALS;
        is_small.then_some(()).ok_or(Unproved::TooComplex)
    }

    /// Has `expr` read the fields of the summaries.
    pub(super) fn resolve(&self, expr: &mut Expr) {
        expr.for_each_mut(&mut |part| {
            if let Kind::Call(name, arguments) = &part.kind
                && let (READ, [list, Expr { kind: Kind::Number(index), .. }]) =
                    (name.as_str(), &arguments[..])
            {
                let list = list.as_handle().expect("a handle");
                *part = match self.reads[*index as usize] {
                    Read::Length => self.summary.length(list),
                    Read::Entry(from_start, others) => self.summary.entry(list, from_start, others),
                    Read::Total(index) => self.summary.total(list, index),
                };
            }
        });
    }

    fn placeholder(&mut self, handle: &str, read: Read) -> Expr {
        self.reads.push(read);
        Kind::Call(
            READ.to_owned(),
            vec![Expr::name(handle), Expr::number(self.reads.len() as i64 - 1)],
        )
        .into()
    }

    fn rewrite(&mut self, expr: &mut Expr, need: Need, context: &mut Context) -> Decided<()> {
        if !expr.reads_lists() {
            return Ok(());
        }
        if let Some(handle) = expr.as_length() {
            *expr = self.length(handle, need);
        } else if let Some((handle, place)) = expr.as_entry() {
            *expr = self.entry(handle, place)?;
        } else if let Kind::Fold(fold) = &expr.kind
            && let Some(handle) = list_of(fold)
        {
            *expr = self.fold(fold, &handle, need, context)?;
        } else {
            let needs = needs_of(expr, need);
            for (child, need) in expr.children_mut().into_iter().zip(needs) {
                self.rewrite(child, need, context)?;
            }
        }
        Ok(())
    }

    fn length(&mut self, handle: &str, need: Need) -> Expr {
        let summary = &mut self.summary;
        match need {
            Need::UpTo(most @ ..=SHORT) => summary.threshold = summary.threshold.max(most as usize),
            Need::Modulo(modulus @ ..=SHORT) => {
                summary.period = num_integer::lcm(summary.period, modulus as usize)
            }
            _ => {
                let (join, term) = (sum(need), PlaceTerm::of_entry(|_| Expr::number(1)));
                let index = summary.add(Total {
                    join,
                    term,
                    among: None,
                    words: qualified("its length", join),
                });
                return self.placeholder(handle, Read::Total(index));
            }
        }
        self.placeholder(handle, Read::Length)
    }

    fn entry(&mut self, handle: &str, place: &Expr) -> Decided<Expr> {
        let (from_start, others) = match linear(place, "").filter(|_| is_fixed(place, handle)) {
            _ if self.is_unordered => {
                return undefinable("a place in a list whose order does not matter");
            }
            Some([_, 0, place @ (1..)]) => (true, place as usize - 1),
            Some([_, 1, beyond @ ..=0]) => (false, -beyond as usize),
            _ => return undefinable("an entry that is not near an end of its list"),
        };
        self.summary.keep_ends(others + 1);
        let exists = Expr::compare(
            self.placeholder(handle, Read::Length),
            Comparison::Greater,
            Expr::number(others as i64),
        );
        Ok(Expr::conditional(
            self.placeholder(handle, Read::Entry(from_start, others)),
            exists,
            no_value(),
        ))
    }

    /// What stands for `fold`, which runs over the list with this `handle`.
    fn fold(
        &mut self,
        fold: &FoldExpr,
        handle: &str,
        need: Need,
        context: &mut Context,
    ) -> Decided<Expr> {
        let ends = fold.members.iter().flat_map(|(first, last)| [first].into_iter().chain(last));
        if !ends.clone().all(|end| is_fixed(end, handle)) {
            return undefinable(
                "a loop over a part of a list that depends on more than its length",
            );
        }
        let outer = |expr| outer_part(expr, &mut vec![&fold.name], handle);
        let Some(part) = fold.conditions.iter().chain([&fold.body]).find_map(outer) else {
            return self.total(fold, handle, need, None, context);
        };
        let is_inner = |expr: &Expr| outer_part(expr, &mut vec![&fold.name], handle).is_none();
        let same = by_extreme(fold, is_inner).or_else(|| self.by_value(fold, part));
        if let Some(mut same) = same.filter(|_| !part.mentions(&fold.name)) {
            return self.rewrite(&mut same, need, context).map(|()| same);
        }
        match self.among_extremes(fold, handle, part, need, context)? {
            Some(total) => Ok(total),
            None => undefinable(
                "a loop over a list whose terms depend on the rest of the position in this way",
            ),
        }
    }

    /// A choice among copies of `fold`, one for each value of its outer `part`, if that has few.
    fn by_value(&self, fold: &FoldExpr, part: &Expr) -> Option<Expr> {
        let count = match &part.kind {
            Kind::Compare(..)
            | Kind::In(..)
            | Kind::And(_)
            | Kind::Or(_)
            | Kind::Unary(Unary::Not, _) => 2,
            Kind::Fold(inner) if matches!(inner.operation, Fold::All | Fold::Any) => 2,
            Kind::Binary(Binary::Modulo, _, modulus) => {
                constant(modulus).filter(|it| (1..=FEW_VALUES).contains(it))?
            }
            Kind::Name(name) if self.numbers.contains(name) => FEW_VALUES,
            _ => return None,
        };
        Some((0..count).map(Expr::number).fold(no_value(), |others, value| {
            let own = as_expr(with_part(fold, part, &value));
            Expr::conditional(own, Expr::compare(part.clone(), Comparison::Equal, value), others)
        }))
    }

    /// The total for `fold`, if its outer `part` is the greatest or the least entry and no other
    /// entries count.
    fn among_extremes(
        &mut self,
        fold: &FoldExpr,
        handle: &str,
        part: &Expr,
        need: Need,
        context: &mut Context,
    ) -> Decided<Option<Expr>> {
        let Kind::Fold(key) = &part.kind else { return Ok(None) };
        let entry_of = |fold: &FoldExpr| Expr::entry_of(handle, Expr::name(&fold.name));
        let is_own_entry = |expr: &Expr, of: &FoldExpr| expr.as_entry() == entry_of(of).as_entry();
        let is_plain =
            is_whole(key, handle) && key.conditions.is_empty() && is_own_entry(&key.body, key);
        if !(key.operation.is_extreme() && is_plain && is_whole(fold, handle)) {
            return Ok(None);
        }
        // Each mention of the extreme has a loop with a name of its own.
        let mut named = fold.clone();
        for expr in named.conditions.iter_mut().chain([&mut named.body]) {
            expr.for_each_mut(&mut |it| match &it.kind {
                _ if is_own_entry(it, fold) => *it = Expr::name("#own"),
                Kind::Fold(other) if as_expr(renamed(other, &key.name)) == *part => {
                    *it = Expr::name("#extreme")
                }
                _ => {}
            });
        }
        let names: Names = ["#own", "#extreme"]
            .map(|it| (it.to_owned(), Term::track(context.arithmetic.fresh())))
            .into();
        let Ok(term) = context.test(&added(&named, Join::Sum), &names) else { return Ok(None) };
        let falls_short =
            if key.operation == Fold::Max { Comparison::Less } else { Comparison::Greater };
        let is_other = context.arithmetic.compare(&names[0].1, falls_short, &names[1].1)?;
        if !context.excludes(
            "Only the extreme entries count in a fold.",
            &is_other.and(&term.value.or(&term.fault)),
        )? {
            return Ok(None);
        }
        let words = format!("`{}`", as_written(&as_expr(fold.clone())));
        let [own, extreme] = ["#own", "#extreme"].map(Expr::name);
        let named = with_part(&with_part(&named, &extreme, &own), &own, &entry_of(fold));
        let key = self.add(key, handle, Need::Exact, None, context)?;
        self.total(&named, handle, need, Some((key, words)), context).map(Some)
    }

    /// Adds the total for `fold`, which has no outer part, and gives its index.
    fn add(
        &mut self,
        fold: &FoldExpr,
        handle: &str,
        need: Need,
        among: Option<(usize, String)>,
        context: &mut Context,
    ) -> Decided<usize> {
        let join = match fold.operation {
            Fold::Sum => sum(need),
            Fold::Xor => Join::Xor,
            Fold::All | Fold::Any => Join::SumUpTo(1),
            Fold::Max => Join::Max,
            Fold::Min => Join::MinPositive,
        };
        let term = PlaceTerm::of(fold, handle, added(fold, join), context)?;
        if !term.is_symmetric() && (self.is_unordered || among.is_some()) {
            return undefinable("a place in a list whose order does not matter");
        }
        let (among, words) = among.unzip();
        let words = words.unwrap_or_else(|| format!("`{}`", as_written(&as_expr(fold.clone()))));
        let words = if fold.operation == Fold::Sum { qualified(&words, join) } else { words };
        Ok(self.summary.add(Total { join, term, among, words }))
    }

    /// What stands for `fold`, which has no outer part.
    fn total(
        &mut self,
        fold: &FoldExpr,
        handle: &str,
        need: Need,
        among: Option<(usize, String)>,
        context: &mut Context,
    ) -> Decided<Expr> {
        let index = self.add(fold, handle, need, among, context)?;
        let total = self.placeholder(handle, Read::Total(index));
        Ok(match fold.operation {
            Fold::All => Expr::unary(Unary::Not, total),
            Fold::Min => Expr::conditional(
                Expr::binary(Binary::Subtract, total.clone(), Expr::number(1)),
                total,
                no_value(),
            ),
            _ => total,
        })
    }
}

fn sum(need: Need) -> Join {
    match need {
        Need::Exact => Join::Sum,
        Need::Modulo(modulus) => Join::SumModulo(modulus),
        Need::UpTo(most) => Join::SumUpTo(most.max(1)),
    }
}

fn qualified(words: &str, join: Join) -> String {
    match join {
        Join::SumModulo(modulus) => format!("{words} modulo {modulus}"),
        Join::SumUpTo(most) => format!("{words} up to {most}"),
        _ => words.to_owned(),
    }
}

fn renamed(fold: &FoldExpr, name: &str) -> FoldExpr {
    let [old, new] = [&fold.name, name].map(Expr::name);
    FoldExpr { name: name.to_owned(), ..with_part(fold, &old, &new) }
}

/// What one value of the loop of `fold` adds to a total with this `join`. `all` counts the
/// failures, and `min` has each value raised by 1, since 0 must change nothing.
fn added(fold: &FoldExpr, join: Join) -> Expr {
    let body = fold.body.clone();
    let value = match (fold.operation, join) {
        (Fold::All, _) => Expr::unary(Unary::Not, body),
        (Fold::Any, _) => Kind::And(vec![body]).into(),
        (Fold::Min, _) => Expr::binary(Binary::Add, natural(body), Expr::number(1)),
        (_, Join::SumModulo(modulus)) => Expr::binary(Binary::Modulo, body, Expr::number(modulus)),
        (_, Join::SumUpTo(most)) => Expr::binary(Binary::Min, natural(body), Expr::number(most)),
        _ => natural(body),
    };
    match &fold.conditions[..] {
        [] => value,
        conditions => Expr::conditional(value, Expr::all(conditions.to_vec()), Expr::number(0)),
    }
}

/// The handle of the list that `fold` runs over, if it runs over one.
fn list_of(fold: &FoldExpr) -> Option<String> {
    let (mut whole, mut handle) = (as_expr(fold.clone()), None);
    whole.for_each_mut(&mut |part| {
        let own = part.as_entry().filter(|entry| entry.1.mentions(&fold.name));
        handle = handle.take().or(own.map(|entry| entry.0.to_owned()));
    });
    let last = fold.members.first().and_then(|member| member.1.as_ref());
    handle.or(last.and_then(Expr::as_length).map(String::from))
}

/// `all(x <= bound for …)` and its like, as a comparison of the greatest or the least such x.
/// `is_inner` tells which expressions have no outer part.
fn by_extreme(fold: &FoldExpr, is_inner: impl Fn(&Expr) -> bool) -> Option<Expr> {
    let (Fold::All | Fold::Any, Kind::Compare(left, links)) = (fold.operation, &fold.body.kind)
    else {
        return None;
    };
    let [(comparison, right)] = &links[..] else { return None };
    let varies_on_left = left.mentions(&fold.name);
    let (varying, bound) = if varies_on_left { (&**left, right) } else { (right, &**left) };
    let is_order = comparison.holds(0, 1) != comparison.holds(1, 0);
    (is_order
        && !bound.mentions(&fold.name)
        && fold.conditions.iter().chain([varying]).all(is_inner))
    .then_some(())?;
    let favours_small = comparison.holds(0, 1) == varies_on_left;
    let operation =
        if favours_small == (fold.operation == Fold::All) { Fold::Max } else { Fold::Min };
    let extreme = as_expr(FoldExpr { operation, body: varying.clone(), ..fold.clone() });
    let compared = match varies_on_left {
        true => Expr::compare(extreme, *comparison, bound.clone()),
        false => Expr::compare(bound.clone(), *comparison, extreme),
    };
    let has_any = as_expr(FoldExpr { operation: Fold::Any, body: Expr::number(1), ..fold.clone() });
    Some(Expr::conditional(compared, has_any, Expr::number(fold.operation.neutral())))
}

/// `expr` about as a user would write it of the whole list.
fn as_written(expr: &Expr) -> String {
    let (mut expr, whole) = (expr.clone(), || Expr::name(WHOLE_LIST));
    expr.for_each_mut(&mut |part| {
        let call = |name: &str, argument: Expr| Kind::Call(name.to_owned(), vec![argument]).into();
        if part.as_length().is_some() {
            *part = call("len", whole());
        } else if let Some((_, place)) = part.as_entry() {
            *part = call("h", place.clone());
        } else if let Kind::Fold(fold) = &part.kind {
            let (own, last) = (call("h", Expr::name(&fold.name)), Some(call("len", whole())));
            if fold.members == [(Expr::number(1), last)]
                && fold.conditions.is_empty()
                && fold.body == own
            {
                *part = call(fold.operation.spelling(), whole());
            } else {
                *part = as_expr(renamed(
                    fold,
                    if fold.body.contains(&|it| matches!(it.kind, Kind::Fold(_))) {
                        "j"
                    } else {
                        "i"
                    },
                ));
            }
        }
    });
    expr.to_string()
}
