//! A search that turns its memo into statements about a board for its checkpoint, and back.

use itertools::Itertools;

use super::arena::AnyArena;
use crate::error::{Error, Result};
use crate::fill::couples::{Couples, Fact, Key, Memo, Options, WORK_LEVELS};
use crate::nimber::Convention;
use crate::rules::board::{Board, Layout, Play};
use crate::rules::cells::{Cells, Word};
use crate::settings::Settings;
use crate::settings::facts::{BoardMoves, FactList, SavedFact, Subject, VisitFact};

/// Facts that took fewer than 2 to this power positions are most of a memo, and quick to find again.
const LEAST_WORK: usize = 4;

/// A search of 2 to this power positions takes longer than a save of a small file.
const LONG_WORK: usize = 16;

/// A key that can be written as limbs of 64 bits.
pub(super) trait Limbs: Key + 'static {
    fn to_limbs(&self) -> impl Iterator<Item = u64>;

    /// The sum of these `sets` of free cells and so many Nim heaps of 1, as an arena splits it.
    /// Under normal play there is one set and no heap.
    fn position(sets: &[Cells], heaps: usize) -> Self;
}

impl<W: Word> Limbs for W {
    fn to_limbs(&self) -> impl Iterator<Item = u64> {
        self.limbs()
    }

    fn position(sets: &[Cells], _heaps: usize) -> Self {
        W::from_limbs(|index| sets[0].limb(index))
    }
}

impl Limbs for Box<[u64]> {
    fn to_limbs(&self) -> impl Iterator<Item = u64> {
        self.iter().copied()
    }

    fn position(sets: &[Cells], heaps: usize) -> Self {
        [heaps as u64].into_iter().chain(sets.iter().copied().flat_map(Cells::limbs)).collect()
    }
}

/// A search with any type of key.
pub(super) trait Questions {
    /// As [`Couples::ask`], about the position with these `free` cells.
    fn ask(&mut self, free: Cells, value: Option<u64>) -> Result<u64>;

    /// Keeps only the answer about `free`, and only if finding it again would take a while.
    fn close(&mut self, free: Cells) -> Result<()>;
}

struct SavedSearch<K: Limbs> {
    arena: AnyArena<K>,
    couples: Couples<K>,
    /// Its part in the checkpoint, if there is one.
    list: Option<FactList>,
}

/// A search in the `arena` of `board`, which begins with what the checkpoint says of that board.
pub(super) fn start<K: Limbs>(
    arena: AnyArena<K>,
    (board, convention): (&Board, Convention),
    threads: usize,
    settings: &Settings,
) -> Result<Box<dyn Questions>> {
    let couples = Couples::new(&*arena, threads, settings)?;
    let mut search = SavedSearch { arena, couples, list: None };
    if let Some(store) = settings.facts.clone() {
        let misere = convention.is_misere();
        let subject = Subject::Board { cells: board.cells, moves: stated_moves(board), misere };
        store.identify(fingerprint(board, convention), &subject);
        let list = FactList::new(store, subject);
        search.restore(&list, board, convention)?;
        search.list = Some(list);
    }
    Ok(Box::new(search))
}

impl<K: Limbs> SavedSearch<K> {
    /// Takes over as many of the saved facts as fit in the memo. Each position is split anew, so the
    /// file does not depend on which canonical forms the search uses.
    fn restore(&mut self, list: &FactList, board: &Board, convention: Convention) -> Result<()> {
        let mut counts = [0; WORK_LEVELS];
        list.read(&mut |saved| {
            counts[Fact::from_checkpoint(saved.known, saved.work).work()] += 1;
            Ok(())
        })?;
        let (mut quota, mut options) = (self.couples.make_room_for(counts), Options::default());
        let (all_cells, width) = (board.all_cells(), board.cells.div_ceil(64).next_power_of_two());
        list.read(&mut |saved| {
            let fact = Fact::from_checkpoint(saved.known, saved.work);
            if !quota.admits(fact) {
                return Ok(());
            }
            let sets = saved.position.chunks(width as usize).map(Cells::of_limbs).collect_vec();
            let is_sound = saved.position.len().is_multiple_of(width as usize)
                && (convention.is_misere() || sets.len() == 1)
                && sets.iter().all(|&set| all_cells.includes(set));
            if !is_sound {
                return Err(Error::input(
                    "the checkpoint is damaged: a position does not lie on its board; name another file",
                ));
            }
            let heaps = sets.iter().filter(|set| set.is_empty()).count();
            self.arena.split(&K::position(&sets, heaps), &mut options);
            if let Some(part) = options.take_only_part() {
                self.couples.recall(&*self.arena, part, fact);
            }
            Ok(())
        })
    }

    fn parts(&self, free: Cells) -> Vec<K> {
        let mut options = Options::default();
        self.arena.split(&K::position(&[free], 0), &mut options);
        options.iter().flat_map(|(_, parts)| parts).cloned().collect()
    }
}

impl<K: Limbs> Questions for SavedSearch<K> {
    fn ask(&mut self, free: Cells, value: Option<u64>) -> Result<u64> {
        let (arena, position) = (&*self.arena, K::position(&[free], 0));
        let Some(list) = &self.list else { return self.couples.ask(arena, &position, value, None) };
        let save = |memo: &Memo<K>| list.save_if_due(&|visit| visit_new_facts(memo.facts(), visit));
        let answer = self.couples.ask(arena, &position, value, Some(&save))?;
        // The answer is saved however little work it took.
        for part in self.parts(free) {
            self.couples.memo().raise_work(&part, LEAST_WORK);
        }
        save(self.couples.memo()).map(|()| answer)
    }

    fn close(&mut self, free: Cells) -> Result<()> {
        let Some(list) = self.list.take() else { return Ok(()) };
        let (parts, memo) = (self.parts(free), self.couples.memo());
        let answer = || parts.iter().map(|part| (part, memo.fact(part)));
        if answer().any(|(_, fact)| fact.work() >= LONG_WORK) {
            return list.save(&|visit| visit_new_facts(answer(), visit));
        }
        list.discard();
        Ok(())
    }
}

/// However a search ends, its checkpoint gets what it has found.
impl<K: Limbs> Drop for SavedSearch<K> {
    fn drop(&mut self) {
        if let Some(list) = &self.list {
            let memo = self.couples.memo();
            // The checkpoint reports a failure when the run ends.
            let _ = list.save(&|visit| visit_new_facts(memo.facts(), visit));
        }
    }
}

fn visit_new_facts<'a, K: Limbs>(
    facts: impl Iterator<Item = (&'a K, Fact)>,
    visit: &mut VisitFact<'_>,
) -> Result<()> {
    let mut position = Vec::new();
    let is_worth_saving = |fact: Fact| fact.work() >= LEAST_WORK && !fact.is_from_checkpoint();
    facts.filter(|&(_, fact)| is_worth_saving(fact)).try_for_each(|(key, fact)| {
        position.clear();
        position.extend(key.to_limbs());
        visit(SavedFact { position: &position, known: fact.known(), work: fact.work() as u16 })
    })
}

fn stated_moves(board: &Board) -> BoardMoves {
    let pairs = |edges: &[(u32, u32)]| {
        edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).sorted_unstable().collect()
    };
    match &board.play {
        Play::Vertices(edges) => BoardMoves::Vertices(pairs(edges)),
        Play::Edges(edges) => BoardMoves::Edges(pairs(edges)),
        Play::Pieces(pieces) => BoardMoves::Pieces {
            columns: board.rows_and_columns().1,
            shapes: pieces.iter().map(|piece| piece.0.clone()).sorted_unstable().collect(),
        },
    }
}

/// The number by which version 1 of the format named a board that is no wider than it is tall.
/// Old files depend on every word and constant here, so it shares nothing with the memo's hash.
fn fingerprint(board: &Board, convention: Convention) -> u64 {
    fn listed(pairs: &[(u32, u32)]) -> impl Iterator<Item = u32> {
        [pairs.len() as u32].into_iter().chain(pairs.iter().flat_map(|&(a, b)| [a, b]))
    }
    let mut words = vec![board.cells];
    match board.layout {
        Layout::Rectangle { rows, columns } => words.extend([0, rows, columns]),
        Layout::Ring { sectors, width } => words.extend([1, sectors, width]),
        Layout::Loose => words.push(2),
    }
    match &board.play {
        Play::Vertices(edges) => words.extend([0].into_iter().chain(listed(edges))),
        Play::Edges(edges) => words.extend([1].into_iter().chain(listed(edges))),
        Play::Pieces(pieces) => {
            words.extend([2, pieces.len() as u32]);
            words.extend(pieces.iter().flat_map(|piece| listed(&piece.0)));
        }
    }
    words.push(convention.is_misere().into());
    let fold = |state: u64, word: u32| {
        let product =
            u128::from(state ^ u64::from(word) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    words.into_iter().fold(0, fold).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
