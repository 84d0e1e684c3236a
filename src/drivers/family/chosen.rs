//! The positions of one game that a filter chooses.

use std::sync::Arc;

use crate::claim::{Claim, Statement, Tables};
use crate::error::Result;
use crate::game::Member;
use crate::laws::{Effort, Inquiry, table};
use crate::settings::Settings;
use crate::table::{Axis, Bounds, Cuboid, Marks, Packed, Subset, Table};
use crate::tabulate::outcomes;

/// The heaps that are laid out from a period at a time. It is a multiple of 64.
const STRETCH: u64 = 1 << 18;

pub(super) struct Choice<'a> {
    pub(super) member: &'a Member,
    pub(super) filter: &'a Claim,
    /// The tables of the other games that the filter reads.
    pub(super) others: &'a [Table],
}

impl Choice<'_> {
    pub(super) fn table(&self, bounds: &Bounds, settings: &Settings) -> Result<Table> {
        let (game, filter) = (&self.member.game, self.filter.substitute(&self.member.bindings));
        if !filter.reads_other_positions()
            && let Some(table) = self.by_period(bounds, settings)?
        {
            return Ok(table);
        }
        let losing = match filter.needs_only_losing() {
            true => outcomes::losing(game, bounds, settings)?,
            false => None,
        };
        let mut table = losing.map_or_else(|| table(game, bounds, settings), Ok)?;
        let (len, width) = (table.positions(), table.values.width());
        require_room(len, Packed::bytes_needed(len, width), settings)?;
        let marks = self.marks(&table, settings)?;
        if marks.len() < len {
            require_room(len, Packed::bytes_needed(len + marks.len(), width), settings)?;
            table.values = marks.members().map(|rank| table.values.get(rank)).collect();
            table.keep_generalised(marks.members());
            table.shape = Subset::of(table.shape, marks);
        }
        Ok(table)
    }

    /// For a long table of a heap game whose period is soon proved, which need not be held whole.
    fn by_period(&self, bounds: &Bounds, settings: &Settings) -> Result<Option<Table>> {
        let game = &self.member.game;
        if game.rules.heap_rules().is_none() || game.holds_outcomes() || game.saved.is_some() {
            return Ok(None);
        }
        let shape = game.rules.shape(bounds)?;
        let (first, len) = match shape.axes() {
            Some([heaps]) if heaps.len > STRETCH => (heaps.first as u64, heaps.len),
            _ => return Ok(None),
        };
        require_room(len, 0, settings)?;
        let law = Inquiry::new(game, settings).by_periods(Effort::Glance)?.law();
        let proved = law.as_ref().and_then(|law| law.periods().first());
        let Some(proved) = proved.filter(|it| it.bound_before(first + len).is_some()) else {
            return Ok(None);
        };
        let quiet = settings.shared_by(1);
        let (mut words, mut chosen) = (vec![0; len.div_ceil(64) as usize], Packed::default());
        settings.progress.begin("heaps", len);
        for start in (0..len).step_by(STRETCH as usize) {
            let (heaps, mut values) =
                (first + start..first + len.min(start + STRETCH), Packed::default());
            proved.append(heaps.clone(), &mut values);
            let axis = Axis { first: heaps.start as i64, len: values.len() };
            let stretch = Cuboid::within_limit(shape.columns().to_vec(), vec![axis])?;
            let stretch = Table::new(Arc::new(stretch), values);
            for rank in self.marks(&stretch, &quiet)?.members() {
                words[((start + rank) / 64) as usize] |= 1 << (rank % 64);
                chosen.push(stretch.values.get(rank));
            }
            require_room(len, Packed::bytes_needed(chosen.len(), chosen.width()), settings)?;
            settings.advance(heaps.end - first)?;
        }
        let table = Table::new(Subset::of(shape, Marks::new(words)), chosen);
        Ok(Some(table.of_rules(Some(game.canonical()))))
    }

    fn marks(&self, table: &Table, settings: &Settings) -> Result<Marks> {
        let statement = Statement::new(
            self.filter,
            self.member,
            &table.shape,
            table.holds_outcomes(),
            settings,
        )?;
        statement.select(Tables { own: table, others: self.others, periods: &[] }, settings)
    }
}

/// Refuses a choice among `len` positions whose marks do not fit beside `bytes` of values.
fn require_room(len: u64, bytes: u128, settings: &Settings) -> Result<()> {
    let marks = Packed::bytes_needed(len, 2);
    settings.require_memory(marks + bytes, format_args!("choosing among {len} positions"))
}
