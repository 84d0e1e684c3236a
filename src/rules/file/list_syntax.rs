//! Lists as they are written: patterns before `->`, and the items of an option after it.

use super::syntax::{Body, Clause, Comprehension, Head, Line, Name, Reader, Term, Written};
use crate::error::Result;
use crate::expr::{Comparison, Expr, Kind, Span, WHOLE_LIST, handle_of};

/// The most names and numbers in a pattern. Finding where it fits recurses once for each.
const MOST_SLOTS: usize = 256;

/// A list in brackets, or in braces if its order does not matter.
#[derive(Clone, Debug)]
pub(crate) struct WrittenList {
    pub(crate) items: Vec<Item>,
    pub(super) form: Form,
}

/// What all the lists of a file must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Form {
    pub(super) is_ordered: bool,
    /// How many numbers are written before the list.
    pub(super) after: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Entry(Expr),
    /// `*name`.
    Run(Name),
    /// An entry for each way through some clauses. It is the one coordinate of the one term.
    Loop(Comprehension),
}

/// What a list must look like for a line to apply.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) slots: Vec<Slot>,
    pub(super) form: Form,
    /// The conditions that the numbers in it make. Each number has a slot with a name that no text
    /// spells.
    fixed: Vec<Expr>,
}

/// A name in a pattern, for one entry or for a run of any number of them.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) name: Name,
    pub(crate) is_run: bool,
}

impl Slot {
    /// The variable that holds the entry, or the handle of the run.
    pub(crate) fn variable(&self) -> String {
        if self.is_run { handle_of(&self.name.text) } else { self.name.text.clone() }
    }
}

impl Pattern {
    /// The names of the lists that a line may read.
    pub(super) fn lists(&self) -> Vec<String> {
        let runs = self.slots.iter().filter(|slot| slot.is_run).map(|slot| slot.name.text.clone());
        runs.chain([WHOLE_LIST.to_owned()]).collect()
    }
}

impl Head {
    /// The coordinates. After those, a pattern has a variable for each slot and one for the whole
    /// list.
    pub(crate) fn variables(&self) -> Vec<String> {
        let mut variables: Vec<_> = self.coordinates.iter().map(|it| it.text.clone()).collect();
        if let Some(pattern) = &self.list {
            variables
                .extend(pattern.slots.iter().map(Slot::variable).chain([handle_of(WHOLE_LIST)]));
        }
        variables
    }
}

impl Line {
    /// The same line, with the numbers of its pattern as conditions in its body.
    pub(super) fn with_fixed_entries(mut self) -> Self {
        let fixed =
            self.head.list.as_mut().map(|it| std::mem::take(&mut it.fixed)).unwrap_or_default();
        match &mut self.body {
            _ if fixed.is_empty() => {}
            Body::Move(written) => {
                drop(written.clauses.splice(..0, fixed.into_iter().map(Clause::If)))
            }
            Body::Domain(conditions) => {
                let fits = Expr::all(fixed);
                for condition in conditions {
                    *condition =
                        Expr::conditional(condition.clone(), fits.clone(), Expr::number(1));
                }
            }
        }
        self
    }
}

impl Reader<'_> {
    pub(super) fn sees_list(&self) -> bool {
        self.parser.sees(0, "[") || self.parser.sees(0, "{")
    }

    /// Reads a list that comes `after` so many numbers.
    pub(super) fn list(&mut self, after: usize, depth: usize) -> Result<WrittenList> {
        let is_ordered = self.parser.take("[") || !self.parser.take("{");
        let (close, mut items) = (if is_ordered { "]" } else { "}" }, Vec::new());
        while !self.parser.take(close) {
            if !self.parser.take("*") {
                items.push(self.entry(items.is_empty(), depth)?);
            } else if self.sees_list() {
                items.extend(self.list(0, self.deeper(depth)?)?.items);
            } else {
                items.push(Item::Run(self.name("write a run of entries as in *rest")?));
            }
            if !self.parser.take(",") {
                self.parser.expect(close, "close the list, or go on after a comma")?;
                break;
            }
        }
        Ok(WrittenList { items, form: Form { is_ordered, after } })
    }

    /// Reads one entry, or a loop if it `is_first`.
    fn entry(&mut self, is_first: bool, depth: usize) -> Result<Item> {
        let entry = self.parser.expression()?;
        if !self.parser.sees(0, "for") {
            return Ok(Item::Entry(entry));
        }
        if !is_first {
            let hint = "beside other entries, write it as in [x, *[y - 1 for y in r]]";
            return Err(self.source.error(self.parser.here(), "a loop makes a whole list", hint));
        }
        let (kind, span) = (Name::default(), entry.span);
        let term = Term::Position(Written { kind, coordinates: vec![entry], list: None, span });
        self.with_clauses(vec![term], self.deeper(depth)?).map(Item::Loop)
    }

    pub(super) fn pattern(&self, WrittenList { items, form }: WrittenList) -> Result<Pattern> {
        let (mut slots, mut fixed) = (Vec::<Slot>::new(), Vec::new());
        let refuse =
            |span: Span, message: &str, hint: &str| Err(self.source.error(span, message, hint));
        for item in items {
            let (name, is_run) = match item {
                Item::Run(name) => (name, true),
                Item::Entry(Expr { kind: Kind::Name(text), span }) => (Name { text, span }, false),
                Item::Entry(number @ Expr { kind: Kind::Number(0..), span }) => {
                    let text = format!("{number}#{}", slots.len());
                    fixed.push(Expr::compare(
                        Expr::name(&text).placed_at(span),
                        Comparison::Equal,
                        number,
                    ));
                    (Name { text, span }, false)
                }
                Item::Entry(Expr { span, .. }) => {
                    let hint = "write a name, and put the condition in an `if` after the move";
                    return refuse(
                        span,
                        "an entry of a pattern is a name or a natural number",
                        hint,
                    );
                }
                Item::Loop(mut inner) => {
                    return refuse(
                        inner.exprs()[0].span,
                        "a pattern has no loop",
                        "name a run, as in [*l, x, *r]",
                    );
                }
            };
            if slots.iter().any(|slot| slot.name.text == name.text) {
                let message = format!("`{}` stands twice in the pattern", name.text);
                return refuse(
                    name.span,
                    &message,
                    "for equal entries, write x, y and add `if x == y`",
                );
            }
            if is_run && !form.is_ordered && slots.iter().any(|slot| slot.is_run) {
                return refuse(
                    name.span,
                    "a pattern in braces has one run at most",
                    "write it as in {x, y, *rest}",
                );
            }
            if slots.len() == MOST_SLOTS {
                let message = format!("a pattern has at most {MOST_SLOTS} names and numbers");
                return refuse(name.span, &message, "name a run, as in [x, *r]");
            }
            slots.push(Slot { name, is_run });
        }
        Ok(Pattern { slots, form, fixed })
    }
}
