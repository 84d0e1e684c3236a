//! The depth-first search on lists. It knows a position by a number, which it gives to each that it
//! meets.

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexMap;
use parking_lot::Mutex;

use super::Cells;
use crate::error::{Error, Result};
use crate::fill::depth_first::{DepthFirst, ON_PATH, Positions, require_room};
use crate::fill::valuation::{Nimbers, Outcomes, Wanted};
use crate::nimber::Convention;
use crate::rules::file::lists::{ListRules, ListScratch, ListSink, parts_of};
use crate::rules::{Ruleset, Visit, Visited};
use crate::settings::{Settings, beyond_memory};
use crate::table::{Bounds, Shape};

/// What a numbered position takes besides its entries, with room for the map to double.
const POSITION_BYTES: usize = 112;

/// Play is taken not to end once a list is longer, by so many entries, than the first has entries
/// and tokens.
const MOST_GROWTH: u64 = 256;

/// Or once so many moves have added so many tokens, in a search of so many steps.
const LONGEST_RISE: (u64, u64) = (1 << 12, 1 << 22);

/// The positions met so far, each with its value if it has one. Their numbers are negative, so that
/// nothing takes one for the size of a heap.
#[derive(Debug, Default)]
struct Numbering {
    positions: IndexMap<Box<[i64]>, Option<u64>, foldhash::fast::RandomState>,
    bytes: usize,
}

impl Numbering {
    /// The number of `position`. A new one gets the value that is `known`.
    #[inline]
    fn number(&mut self, position: &[i64], known: impl FnOnce() -> Option<u64>) -> i64 {
        let index = self.positions.get_index_of(position).unwrap_or_else(|| {
            self.bytes += POSITION_BYTES + size_of_val(position);
            self.positions.insert_full(position.into(), known()).0
        });
        !(index as i64)
    }

    fn position(&self, number: i64) -> &[i64] {
        self.positions.get_index(!number as usize).expect("a number that was given").0
    }
}

/// How many entries and tokens a position has together.
fn size(position: &[i64]) -> u64 {
    position.iter().fold(0u64, |size, &entry| size.saturating_add(entry as u64 + 1))
}

fn may_never_end(rules: &ListRules, from: &[i64], to: &[i64]) -> Error {
    Error::limit(format_args!(
        "play from {} runs through ever larger positions, to {}, and may never end; bound the moves with \
         `if` or `domain`",
        rules.in_words(from),
        rules.in_words(to)
    ))
}

pub(crate) struct ListPositions<'a> {
    rules: &'a ListRules,
    settings: &'a Settings,
    table: Option<&'a Cells<'a>>,
    /// Whether the nimber of a list is the xor of those of its entries.
    adds_entries: bool,
    /// Whether a position outside that table has been valued.
    has_left_table: bool,
    numbering: RefCell<Numbering>,
    buffers: RefCell<Buffers>,
}

#[derive(Default)]
struct Buffers {
    position: Vec<i64>,
    walk: ListScratch,
    domain: ListScratch,
    numbers: Vec<i64>,
}

/// Passes on each option as the numbers of its parts.
struct Numbered<'a, 'b> {
    positions: &'a ListPositions<'a>,
    domain: &'a mut ListScratch,
    numbers: &'a mut Vec<i64>,
    visit: &'a mut Visit<'b>,
}

impl ListSink for Numbered<'_, '_> {
    #[inline]
    fn option(&mut self, sum: &[i64]) -> Visited {
        if !self.positions.rules.exists(sum, self.domain)? {
            return Ok(());
        }
        self.numbers.clear();
        for component in parts_of(sum).flat_map(|part| self.positions.components(part)) {
            self.numbers.push(self.positions.number(component)?);
        }
        (self.visit)(self.numbers)
    }
}

impl ListPositions<'_> {
    /// Positions whose sum has the value of `position`.
    #[inline]
    fn components<'p>(&self, position: &'p [i64]) -> impl Iterator<Item = &'p [i64]> + use<'p> {
        let size = if self.adds_entries { 1 } else { position.len().max(1) };
        position.chunks(size).chain(position.is_empty().then_some(position))
    }

    #[inline]
    fn number(&self, position: &[i64]) -> Result<i64> {
        let mut numbering = self.numbering.borrow_mut();
        let known = || self.table.and_then(|table| table.get(table.region.rank_of(position)?));
        let number = numbering.number(position, known);
        // A few options of a long list fill the memory, long before the search would look.
        if numbering.bytes as u64 > self.settings.memory {
            require_room(numbering.positions.len(), numbering.bytes as u128, self.settings)?;
        }
        Ok(number)
    }
}

impl Positions for ListPositions<'_> {
    fn options(&self, number: &[i64], visit: &mut Visit) -> Visited {
        let Buffers { position, walk, domain, numbers } = &mut *self.buffers.borrow_mut();
        self.numbering.borrow().position(number[0]).clone_into(position);
        self.rules.walk(position, walk, &mut Numbered { positions: self, domain, numbers, visit })
    }

    #[inline]
    fn get(&self, number: &[i64]) -> Option<u64> {
        self.numbering.borrow().positions[!number[0] as usize]
    }

    fn open(&mut self, number: &[i64], path: &[i64], steps: u64) -> Result<()> {
        let numbering = self.numbering.get_mut();
        let [root, here] =
            [path.first().unwrap_or(&number[0]), &number[0]].map(|&it| numbering.position(it));
        let beyond = |growth: u64| size(root).saturating_add(growth);
        let is_late = path.len() as u64 > LONGEST_RISE.0 && steps > LONGEST_RISE.1;
        if here.len() > root.len() && here.len() as u64 > beyond(MOST_GROWTH)
            || is_late && size(here) > beyond(LONGEST_RISE.0)
        {
            return Err(may_never_end(self.rules, root, here));
        }
        numbering.positions[!number[0] as usize] = Some(ON_PATH);
        Ok(())
    }

    fn close(&mut self, number: &[i64], value: Option<u64>) {
        let numbering = self.numbering.get_mut();
        numbering.positions[!number[0] as usize] = value;
        if let Some((table, value)) = self.table.zip(value) {
            match table.region.rank_of(numbering.position(number[0])) {
                Some(rank) => table.set(rank, value),
                None => self.has_left_table = true,
            }
        }
    }

    fn len(&self) -> usize {
        self.numbering.borrow().positions.len()
    }

    fn bytes(&self) -> usize {
        self.numbering.borrow().bytes
    }

    fn spell(&self, number: &[i64]) -> String {
        self.rules.spell(self.numbering.borrow().position(number[0]))
    }
}

/// Values any position of a game of lists, and remembers all that it meets. Under misère play a
/// value is 1 if the player to move wins and 0 if not, and no move may leave a sum.
pub(crate) struct ListSearch<'a> {
    search: DepthFirst<'a, ListPositions<'a>>,
    wanted: Wanted,
}

impl<'a> ListSearch<'a> {
    pub(crate) fn new(
        rules: &'a ListRules,
        wanted: impl Into<Wanted>,
        settings: &'a Settings,
    ) -> Self {
        let wanted = wanted.into();
        assert!(wanted.is_nimbers() || !rules.splits, "only nimbers add");
        let (table, has_left_table, numbering, buffers) = Default::default();
        let adds_entries = rules.adds_entries && wanted.is_nimbers();
        let positions = ListPositions {
            adds_entries,
            rules,
            settings,
            table,
            has_left_table,
            numbering,
            buffers,
        };
        Self { search: DepthFirst::over(positions, settings), wanted }
    }

    /// This search, which reads values from a `table` and adds its own to it.
    pub(super) fn beside(mut self, table: &'a Cells<'a>) -> Self {
        self.search.positions.table = Some(table);
        self
    }

    /// Frees the memory of the search, if the table has all its values.
    pub(super) fn forget_the_table(&mut self) {
        if !self.search.positions.has_left_table {
            self.search.positions.numbering.take();
        }
    }

    pub(crate) fn value(&mut self, position: &[i64]) -> Result<u64> {
        Ok(self.value_within(position, u64::MAX)?.expect("no search takes 2^64 steps"))
    }

    /// As [`Self::value`], but `None` if that takes over `steps` more. What it has found is kept.
    pub(crate) fn value_within(&mut self, position: &[i64], steps: u64) -> Result<Option<u64>> {
        let (mut xor, components) = (0, self.search.positions.components(position));
        for component in components {
            let number = [self.search.positions.number(component)?];
            let value = match self.wanted {
                Wanted::Lengths(mut lengths) => {
                    self.search.value_within(&number, &mut lengths, steps)?
                }
                Wanted::Nimbers => self.search.value_within(&number, &mut Nimbers, steps)?,
                Wanted::MisereOutcomes => self.search.value_within(
                    &number,
                    &mut Outcomes { convention: Convention::Misere },
                    steps,
                )?,
            };
            let Some(value) = value else { return Ok(None) };
            xor ^= value;
        }
        Ok(Some(xor))
    }

    /// Each position that has been valued, with its value.
    pub(crate) fn valued(&mut self) -> impl Iterator<Item = (&[i64], u64)> {
        let positions = self.search.positions.numbering.get_mut().positions.iter();
        positions.filter_map(|(position, value)| Some((&**position, (*value)?)))
    }
}

/// A game of lists whose positions are one number each, as the searches over misère sums need them.
#[derive(Debug)]
pub(crate) struct NumberedLists {
    rules: Arc<ListRules>,
    numbering: Mutex<Numbering>,
}

impl NumberedLists {
    pub(crate) fn new(rules: Arc<ListRules>) -> Self {
        Self { rules, numbering: Mutex::default() }
    }

    pub(crate) fn number(&self, position: &[i64]) -> Result<i64> {
        let mut numbering = self.numbering.lock();
        let number = numbering.number(position, || None);
        if numbering.bytes as u64 > self.rules.memory {
            let what = format_args!("a search that has met {} lists", numbering.positions.len());
            return Err(beyond_memory(numbering.bytes as u128, self.rules.memory, what));
        }
        Ok(number)
    }
}

impl Ruleset for NumberedLists {
    fn canonical(&self) -> String {
        self.rules.text.join("; ")
    }

    fn describe(&self) -> String {
        format!("The rules are written: {}.", self.canonical())
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, number: &[i64], visit: &mut Visit) -> Visited {
        let position = self.numbering.lock().position(number[0]).to_vec();
        self.rules.options(&position, &mut |sum| {
            visit(&parts_of(sum).map(|part| self.number(part)).collect::<Result<Vec<_>>>()?)
        })
    }

    fn splits(&self) -> bool {
        self.rules.splits
    }

    fn shape(&self, _: &Bounds) -> Result<Arc<dyn Shape>> {
        Err(Error::input("lists that go by numbers have no table"))
    }
}
