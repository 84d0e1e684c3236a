//! What a guess is shown of a game or a family: numbers and their names, and nothing of the rules.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::reach;
use crate::error::Result;
use crate::expr::{Binary, Binding, Expr, Kind};
use crate::game::{Game, Member};
use crate::laws::{Effort, table_period};
use crate::pattern::guess::{Guesser, Sample, recurrences};
use crate::settings::Settings;
use crate::table::Table;
use crate::tabulate;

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
    /// The parameters and the period of each member so far, unless one has none.
    periods: Option<Sample>,
}

impl Evidence {
    fn with_columns(columns: &[String]) -> Self {
        Self { coordinates: columns[(columns[0] == "kind").into()..].to_vec(), ..Self::default() }
    }

    /// The positions of one game's `table`.
    pub(crate) fn of_table(member: &Member, table: &Table) -> Self {
        let mut evidence = Self::with_columns(table.columns());
        evidence.add(member, table);
        Self { recurrences: recurrences(table), ..evidence }.prepared(None)
    }

    /// Nothing yet of a family, whose `first` member has a table with these `columns`.
    pub(crate) fn of_family(first: &Member, columns: &[String]) -> Self {
        Self {
            periods: Some(Sample::new(&[], &parameters(first).0)),
            ..Self::with_columns(columns)
        }
    }

    /// The small members of a `game` whose first coordinates are open parameters.
    pub(super) fn of_general(game: &Game, settings: &Settings) -> Result<Self> {
        let file = game.rules.rule_file().expect("only a rule file has open parameters");
        let given = &file.restatement.parameters;
        let member = |values: &Vec<i64>| {
            let bindings = given.bindings(values).split_off(given.bound.len());
            Ok(Member { bindings, game: game.played_alike(&Game::of_file(file.member(values)?)) })
        };
        let members = given.samples.iter().map(member).collect::<Result<Vec<_>>>()?;
        let Some(last) = members.last() else { return Ok(Self::default()) };
        let bounds = reach::of_members(&last.game, members.len() as u64);
        let study = |member: &Member| {
            let table = tabulate::table(&member.game, &bounds, settings)?;
            Ok((proved_period(&member.game, &table, settings)?, table))
        };
        let studied = members.par_iter().map(study).collect::<Result<Vec<_>>>()?;
        let mut evidence = Self::of_family(last, studied[0].1.columns());
        for (member, (period, table)) in members.iter().zip(&studied) {
            evidence.add_member(member, table, *period);
        }
        Ok(evidence.with_period(settings))
    }

    pub(crate) fn add_member(&mut self, member: &Member, table: &Table, period: Option<u64>) {
        self.add(member, table);
        match (&mut self.periods, period) {
            (Some(periods), Some(period)) => periods.push(&parameters(member).1, period as i64),
            (periods, _) => *periods = None,
        }
    }

    /// This family's evidence once it is whole, with a formula for the members' periods to build on.
    pub(crate) fn with_period(mut self, settings: &Settings) -> Self {
        // The period only suggests terms, so it need not be one that can be proved.
        let guesser = Guesser::thorough(settings);
        let period = self.periods.take().and_then(|periods| guesser.values(&periods));
        self.prepared(period)
    }

    /// With only the variables that matter.
    fn prepared(mut self, period: Option<Expr>) -> Self {
        for sample in self.samples.values_mut() {
            *sample = sample.without_redundant_variables();
            period.iter().for_each(|period| sample.suggest_period(period));
        }
        Self { period, ..self }
    }

    fn add(&mut self, member: &Member, table: &Table) {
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

/// The period of a member of a family that has this `table`, if it is soon proved.
pub(crate) fn proved_period(
    game: &Game,
    table: &Table,
    settings: &Settings,
) -> Result<Option<u64>> {
    let period = table_period(game, table, Effort::Member, settings)?;
    Ok(period.filter(|period| period.is_proved).map(|period| period.periodicity.period))
}

/// The numbers that tell a member from the others, by the names that a claim has for them.
fn parameters(member: &Member) -> (Vec<String>, Vec<i64>) {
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
