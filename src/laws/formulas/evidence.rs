//! What a guess is shown of a game or a family: numbers and their names, and nothing of the rules.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::reach;
use crate::error::Result;
use crate::expr::{Binary, Binding, Expr, Kind};
use crate::fill::lists::ListSearch;
use crate::game::{Game, Member};
use crate::laws::{Effort, table_period};
use crate::nimber::Convention;
use crate::pattern::guess::{Guesser, ListSample, Sample, recurrences};
use crate::rules::file::Parameters;
use crate::settings::Settings;
use crate::table::Table;
use crate::tabulate;

/// Fewer coordinates make short formulas as they are.
const FEWEST_AS_A_LIST: usize = 3;

/// About so many positions of one table of coordinates are read as lists, with entries at least up
/// to this.
const MOST_AS_LISTS: u64 = 1 << 12;
const FEWEST_VALUES: f64 = 3.0;

/// A list of one entry is valued for the entries below this, each within so many steps.
const SINGLE_ENTRIES: i64 = 128;
const SINGLE_STEPS: u64 = 1 << 13;

#[derive(Default)]
pub(crate) struct Evidence {
    /// By kind of position, if there are kinds.
    pub(crate) samples: BTreeMap<Option<String>, Sample>,
    /// The positions as lists, if they are lists or their coordinates can be read as one.
    pub(crate) lists: Option<ListSample>,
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
    pub(crate) fn of_table(member: &Member, table: &Table, settings: &Settings) -> Self {
        let mut evidence = Self::with_columns(table.columns());
        evidence.add(member, table, settings);
        let recurrences =
            if table.shape.lists().is_some() { Vec::new() } else { recurrences(table) };
        Self { recurrences, ..evidence }.prepared(None)
    }

    /// Nothing yet of a family, whose `first` member has a table with these `columns`.
    pub(crate) fn of_family(first: &Member, columns: &[String]) -> Self {
        Self {
            periods: Some(Sample::new(&[], &parameters(first).0)),
            ..Self::with_columns(columns)
        }
    }

    /// The small members of a `game` whose first coordinates are open parameters.
    pub(super) fn of_general(game: &Game, given: &Parameters, settings: &Settings) -> Result<Self> {
        let member = |values: &Vec<i64>| {
            let bindings = given.bindings(values).split_off(given.bound.len());
            Ok(Member { bindings, game: game.member(values)? })
        };
        let members = given.samples.iter().map(member).collect::<Result<Vec<_>>>()?;
        let Some(last) = members.last() else { return Ok(Self::default()) };
        let bounds = reach::of_members(&last.game, members.len() as u64, settings);
        let study = |member: &Member| {
            let table = tabulate::table(&member.game, &bounds, settings)?;
            Ok((proved_period(&member.game, &table, settings)?, table))
        };
        let studied = members.par_iter().map(study).collect::<Result<Vec<_>>>()?;
        let mut evidence = Self::of_family(last, studied[0].1.columns());
        for (member, (period, table)) in members.iter().zip(&studied) {
            evidence.add_member(member, table, *period, settings);
        }
        Ok(evidence.with_period(settings))
    }

    pub(crate) fn add_member(
        &mut self,
        member: &Member,
        table: &Table,
        period: Option<u64>,
        settings: &Settings,
    ) {
        self.add(member, table, settings);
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

    /// Adds the positions as lists, if they are lists. So it does for the first table if that has
    /// enough coordinates, and for the later ones, which have the same.
    fn add_lists(&mut self, member: &Member, table: &Table, settings: &Settings) {
        let ((names, parameters), rules) = (parameters(member), member.game.list_rules());
        let is_a_row =
            table.columns().len() >= FEWEST_AS_A_LIST && table.columns() == self.coordinates;
        if rules.is_none() && !is_a_row {
            return;
        }
        let numbers = rules.map_or(&[][..], |rules| &rules.numbers);
        let sample = self
            .lists
            .get_or_insert_with(|| ListSample::new(&names, numbers, rules.map(|it| it.is_ordered)));
        // Ties and other special cases are common only among small entries.
        let largest = (MOST_AS_LISTS as f64)
            .powf(1.0 / table.columns().len() as f64)
            .max(FEWEST_VALUES) as i64;
        let positions = table.iter_positions().zip(table.values.iter());
        for (position, value) in
            positions.filter(|it| rules.is_some() || it.0.iter().all(|&it| it <= largest))
        {
            let position =
                table.shape.lists().map_or(position.clone(), |lists| lists.spelt_out(&position));
            sample.push(&parameters, &position, value as i64);
        }
        let Some(rules) = rules.filter(|_| numbers.is_empty()) else { return };
        let mut search = ListSearch::new(rules, Convention::Normal, settings);
        for entry in (0..SINGLE_ENTRIES).filter(|&entry| rules.has(&[entry]).unwrap_or(false)) {
            let Ok(Some(nimber)) = search.value_within(&[entry], SINGLE_STEPS) else { break };
            sample.push_single(&parameters, entry, nimber as i64);
        }
    }

    fn add(&mut self, member: &Member, table: &Table, settings: &Settings) {
        self.holds_outcomes = table.holds_outcomes();
        self.positions += table.positions();
        self.add_lists(member, table, settings);
        if table.shape.lists().is_some() {
            self.samples.entry(None).or_default();
            return;
        }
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
    }
}

/// The period of a member of a family that has this `table`, if it is soon proved.
pub(crate) fn proved_period(
    game: &Game,
    table: &Table,
    settings: &Settings,
) -> Result<Option<u64>> {
    if game.list_rules().is_some() {
        return Ok(None);
    }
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
