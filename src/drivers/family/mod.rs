//! One table for a whole family, and for chosen positions.

mod chosen;
mod members;

use crate::claim::{Claim, Statement};
use crate::error::{Error, Result};
use crate::expr::Binding;
use crate::game::{Family, Game, Member};
use crate::settings::Settings;
use crate::table::{Bounds, Generalised, Key, Packed, Shape, Stacked, Table};
use chosen::Choice;
pub(super) use members::for_each_member;

/// The most members in one table.
const MOST_MEMBERS: usize = 1 << 22;

/// What a member's keys and shape take.
const MEMBER_BYTES: u128 = 400;

/// Members filled at a time, for each thread.
const MEMBERS_PER_THREAD: usize = 16;

/// The tables of a family's members as one, whose first columns are the family's names.
///
/// With a `filter` it keeps only the positions where that is true, which may be none.
///
/// ```
/// use nimbers::{Bounds, Family, Nimber, Settings};
///
/// let (family, losing) = (Family::parse("sub:1..k", ["k=2..3"])?, "P".parse()?);
/// let table = nimbers::family_table(&family, Some(&losing), &Bounds::up_to(8), &Settings::default())?;
/// assert_eq!(table.columns(), ["k", "n"]);
/// assert_eq!((table.positions(), table.nimber(&[3, 8])), (6, Some(Nimber(0))));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn family_table(
    family: &Family,
    filter: Option<&Claim>,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Table> {
    revalued_table(family, filter, bounds, None, settings)
}

/// Gives other values to the chosen positions of one game.
type Revalue<'a> = dyn Fn(&Game, &dyn Shape, &Settings) -> Result<Packed> + Sync + 'a;

/// As [`family_table`], with the values that `revalue` gives, if there is one.
pub(super) fn revalued_table(
    family: &Family,
    filter: Option<&Claim>,
    bounds: &Bounds,
    revalue: Option<&Revalue>,
    settings: &Settings,
) -> Result<Table> {
    if filter.is_some_and(Claim::needs_period) {
        return Err(Error::input("--where cannot use a period; `verify` and `period` can"));
    }
    family.require_an_end()?;
    let first = family.first()?;
    let holds_outcomes = first.game.holds_outcomes();
    // Only the columns are needed here, and a rule file's domain is costly to try on a large box.
    let sample = first.game.rules.rule_file().map(|_| Bounds::up_to(0));
    let shape = sample.and_then(|sample| first.game.rules.shape(&sample).ok());
    let shape = shape.map_or_else(|| first.game.rules.shape(bounds), Ok)?;
    if let Some(filter) = filter {
        // A mistake in it is reported before any table is filled.
        Statement::new(filter, &first, &shape, holds_outcomes, settings)?;
    }
    let mut job = Job { filter, bounds, revalue, others: None };
    if filter.is_none_or(Claim::has_fixed_others) {
        job.others = Some(job.other_tables(&first, settings)?);
    }
    let mut columns: Vec<_> = family.names().map(String::from).collect();
    columns.extend(family.has_free_digits().then(|| "game".to_owned()));
    if columns.is_empty() {
        return job.table(&first, settings);
    }

    let count = family.count_up_to(MOST_MEMBERS + 1)?;
    if count > MOST_MEMBERS {
        return Err(Error::limit("one table holds at most 2^22 games; narrow the ranges of --for"));
    }
    let require = |values: u128| {
        let what = format_args!("a table of {count} games");
        settings.require_memory(values + count as u128 * MEMBER_BYTES, what)
    };
    let mut least_bytes = 0;
    for member in family.members() {
        let member = member?;
        let own = member
            .game
            .rules
            .shape(bounds)
            .map_err(|it| it.within(format_args!("for {member}")))?;
        if own.columns() != shape.columns() {
            return Err(Error::input(format_args!(
                "{} and {} have different coordinates, so they make no one table; take them one at a time",
                first.game, member.game
            )));
        }
        least_bytes += if filter.is_none() { Packed::bytes_needed(own.len(), 1) } else { 0 };
        require(least_bytes)?;
    }

    let (mut layers, mut values) = (Vec::new(), Packed::default());
    let (mut generalised, mut lengths) = (None::<Generalised>, None);
    let fill = |member: &Member, settings: &Settings| job.table(member, settings);
    for_each_member(family, MEMBERS_PER_THREAD, settings, fill, |member, table| {
        let width = values.width().max(table.values.width());
        require(Packed::bytes_needed(values.len() + table.positions(), width))?;
        if let Some(own) = &table.generalised {
            generalised.get_or_insert_default().extend_from(own, 0..table.positions());
        }
        lengths = table.lengths;
        // A family often has one large member, as when --for only sets a parameter.
        match count {
            1 => values = table.values,
            _ => values.extend_from(&table.values, 0..table.positions()),
        }
        layers.push((keys(member, family.has_free_digits()), table.shape));
        Ok(())
    })?;
    let shape = Stacked::of(columns, layers);
    let mut table = Table::holding(shape, values, holds_outcomes);
    (table.generalised, table.lengths) = (generalised, lengths);
    Ok(table)
}

fn keys(member: &Member, names_game: bool) -> Vec<Key> {
    let keys = member.bindings.iter().map(|(_, value)| match value {
        &Binding::Number(number) => Key::Number(number),
        Binding::Set(_) => Key::Name(value.to_string()),
    });
    keys.chain(names_game.then(|| Key::Name(member.game.to_string()))).collect()
}

struct Job<'a> {
    filter: Option<&'a Claim>,
    bounds: &'a Bounds,
    revalue: Option<&'a Revalue<'a>>,
    /// Of the other games that the filter reads, if they are the same for all members.
    others: Option<Vec<Table>>,
}

impl Job<'_> {
    fn table(&self, member: &Member, settings: &Settings) -> Result<Table> {
        let Some(revalue) = self.revalue else { return self.chosen(member, settings) };
        let shape = match self.filter {
            Some(_) => self.chosen(member, settings)?.shape,
            None => member.game.rules.shape(&member.game.bounds(self.bounds))?,
        };
        let values = revalue(&member.game, &*shape, settings)?;
        Ok(Table::new(shape, values))
    }

    fn chosen(&self, member: &Member, settings: &Settings) -> Result<Table> {
        let Some(filter) = self.filter else {
            return super::table(&member.game, self.bounds, settings);
        };
        let others = match &self.others {
            Some(shared) => shared,
            None => &self.other_tables(member, settings)?,
        };
        Choice { member, filter, others }.table(self.bounds, settings)
    }

    fn other_tables(&self, member: &Member, settings: &Settings) -> Result<Vec<Table>> {
        let games = self.filter.map_or(Ok(Vec::new()), |filter| filter.other_games(member))?;
        let bounds = Bounds::default().with_to(self.bounds.end());
        games.iter().map(|game| super::table(game, &bounds, settings)).collect()
    }
}
