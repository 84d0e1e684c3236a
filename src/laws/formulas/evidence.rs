//! What a guess is shown of a game or a family: numbers and their names, and nothing of the rules.

use std::collections::BTreeMap;

use crate::expr::{Binary, Binding, Expr, Kind};
use crate::game::Member;
use crate::pattern::guess::{Sample, recurrences};
use crate::table::Table;

#[derive(Default)]
pub(crate) struct Evidence {
    /// By kind of position, if there are kinds.
    pub(crate) samples: BTreeMap<Option<String>, Sample>,
    /// The columns after any kind.
    pub(crate) coordinates: Vec<String>,
    pub(crate) holds_outcomes: bool,
    pub(crate) positions: u64,
    /// The claims that `G` repeats, for a single game.
    pub(crate) recurrences: Vec<Expr>,
    /// A formula for the periods of a family's members, if all have a proved one.
    pub(crate) period: Option<Expr>,
}

impl Evidence {
    pub(crate) fn with_columns(columns: &[String]) -> Self {
        Self { coordinates: columns[(columns[0] == "kind").into()..].to_vec(), ..Self::default() }
    }

    /// The positions of one game's `table`.
    pub(crate) fn of_table(member: &Member, table: &Table) -> Self {
        let mut evidence = Self::with_columns(table.columns());
        evidence.add(member, table);
        Self { recurrences: recurrences(table), ..evidence }.prepared(None)
    }

    /// With only the variables that matter, and with the `period` of a family to build on.
    pub(crate) fn prepared(mut self, period: Option<Expr>) -> Self {
        for sample in self.samples.values_mut() {
            *sample = sample.without_redundant_variables();
            period.iter().for_each(|period| sample.suggest_period(period));
        }
        Self { period, ..self }
    }

    pub(crate) fn add(&mut self, member: &Member, table: &Table) {
        let (names, mut at) = parameters(member);
        let kinds = table.columns().len() - self.coordinates.len();
        let (mut position, mut rank) = (vec![0; table.columns().len()], 0);
        while rank < table.positions() {
            table.shape.unrank(rank, &mut position);
            let kind = position[..kinds].to_vec();
            let label = kind.first().and_then(|&code| table.label(0, code)).map(String::from);
            let sample =
                self.samples.entry(label).or_insert_with(|| Sample::new(&names, &self.coordinates));
            while rank < table.positions() && position[..kinds] == kind {
                at.truncate(names.len());
                at.extend(&position[kinds..]);
                sample.push(&at, table.values.get(rank) as i64);
                rank += 1;
                if rank < table.positions() {
                    table.shape.step(rank, true, &mut position);
                }
            }
        }
        self.holds_outcomes = table.holds_outcomes();
        self.positions += table.positions();
    }
}

/// The numbers that tell a member from the others, by the names that a claim has for them.
pub(crate) fn parameters(member: &Member) -> (Vec<String>, Vec<i64>) {
    let bound = member.bindings.iter().flat_map(|(name, binding)| match binding {
        Binding::Number(value) => vec![(name.clone(), *value)],
        Binding::Set(members) => {
            let set = || Expr::from(Kind::Set(name.clone()));
            let ends = [(Binary::Min, members.first()), (Binary::Max, members.last())];
            ends.map(|(end, value)| {
                (Expr::binary(end, set(), set()).to_string(), *value.unwrap_or(&0))
            })
            .into()
        }
    });
    bound.chain(member.game.rules.constants()).unzip()
}
