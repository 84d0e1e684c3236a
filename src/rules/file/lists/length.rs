//! The lists of one length as an ordinary rule file, which has the kernels for moves that slide.

use itertools::{Itertools, chain};

use super::{Item, ListRules, Placement, Slot};
use crate::expr::{Expr, Kind};
use crate::rules::Halt;
use crate::rules::file::syntax::{Body, Comprehension, Head, Line, Name, Term, Written};
use crate::rules::file::{MOST_COORDINATES, RuleFile, RuleText};
use crate::table::Trend;

/// A pattern of many runs fits a list in so many ways that their lines would be slow to analyse.
const MOST_LINES: usize = 512;

impl ListRules {
    /// The game of the lists with `len` entries, if it has the same values as this one. So the
    /// order must matter, every option must be one list of that length, and no expression may read
    /// a whole run.
    pub(crate) fn of_length(&self, len: usize) -> Option<RuleFile> {
        (self.is_ordered && len > 0 && self.numbers.len() + len <= MOST_COORDINATES)
            .then_some(())?;
        // No text spells these names.
        let entries: Vec<_> = (1..=len).map(|place| format!("h({place})")).collect();
        let (position, mut lines) = (vec![0; self.numbers.len() + len], Vec::new());
        for line in &self.lines {
            let slots = &line.head.list.as_ref()?.slots;
            let add = |places: &Placement| {
                lines.push(placed(line, slots, places, &entries));
                if lines.len() > MOST_LINES { Err(Halt::Enough) } else { Ok(()) }
            };
            self.placements(slots, &position, &mut Vec::new(), add).ok()?;
        }
        let lines: Vec<_> = lines.into_iter().collect::<Option<_>>()?;
        lines.iter().any(|line| matches!(line.body, Body::Move(_))).then_some(())?;
        let (source, parameters, defs) = (self.source.clone(), Vec::new(), Vec::new());
        RuleText { source, parameters, defs, lines, is_loopy: false, memory: self.memory }
            .compile(&[])
            .ok()
    }

    /// Whether the lists of one length fill enough of their box for [`Self::of_length`] to pay.
    pub(crate) fn suits_rule_files(&self) -> bool {
        self.entries.least <= 1 && !matches!(self.entries.trend, Trend::Falling(_))
    }
}

/// `line` where its `slots` take these `places` of the `entries`.
fn placed(line: &Line, slots: &[Slot], places: &Placement, entries: &[String]) -> Option<Line> {
    let taken = |name: &str| {
        Some(&entries[places[slots.iter().position(|it| it.name.text == name)?].clone()])
    };
    let mut body = line.body.clone();
    if let Body::Move(Comprehension { terms, .. }) = &mut body {
        let [Term::Position(Written { coordinates, list, .. })] = &mut terms[..] else {
            return None;
        };
        for item in list.take()?.items {
            match item {
                Item::Entry(entry) => coordinates.push(entry),
                Item::Run(run) => {
                    coordinates.extend(taken(&run.text)?.iter().map(|it| Expr::name(it)))
                }
                Item::Loop(_) => return None,
            }
        }
        (coordinates.len() == line.head.coordinates.len() + entries.len()).then_some(())?;
    }
    let exprs = match &mut body {
        Body::Domain(conditions) => conditions.iter_mut().collect_vec(),
        Body::Move(written) => written.exprs(),
    };
    for expr in exprs {
        (!expr.reads_lists()).then_some(())?;
        expr.for_each_mut(&mut |part| {
            if let Kind::Name(name) = &mut part.kind
                && let Some([entry]) = taken(name)
            {
                name.clone_from(entry);
            }
        });
    }
    let named = entries.iter().map(|text| Name { text: text.clone(), ..Name::default() });
    let coordinates = chain(line.head.coordinates.iter().cloned(), named).collect();
    Some(Line { head: Head { coordinates, list: None, ..line.head.clone() }, body, ..line.clone() })
}
