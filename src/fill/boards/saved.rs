//! Turns the memo of a search into statements about a board for its checkpoint, and back.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::fill::couples::{Arena, Couples, Fact, Key, Memo, Options, WORK_LEVELS};
use crate::nimber::Convention;
use crate::rules::board::{Board, Layout, Play};
use crate::rules::cells::{Cells, Word};
use crate::settings::facts::{BoardMoves, FactList, FactStore, SavedFact, Subject, VisitFact};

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
        super::limbs(*self)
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
        [heaps as u64].into_iter().chain(sets.iter().copied().flat_map(super::limbs)).collect()
    }
}

/// The set with these limbs, and no others.
pub(super) fn set_of<W: Word>(limbs: &[u64]) -> W {
    W::from_limbs(|index| limbs.get(index).copied().unwrap_or(0))
}

/// A search's part in a checkpoint.
pub(super) struct Saved {
    list: FactList,
    all_cells: Cells,
    /// The words of a set of cells.
    width: usize,
    convention: Convention,
}

impl Saved {
    pub(super) fn new(store: Arc<dyn FactStore>, board: &Board, convention: Convention) -> Self {
        let misere = convention.is_misere();
        let subject = Subject::Board { cells: board.cells, moves: stated_moves(board), misere };
        store.identify(fingerprint(board, convention), &subject);
        let width = board.cells.div_ceil(64).next_power_of_two() as usize;
        Self {
            list: FactList::new(store, subject),
            all_cells: board.all_cells(),
            width,
            convention,
        }
    }

    /// Gives the search as many of the saved facts as fit in its memo. Each position is split anew,
    /// so the file does not depend on which canonical forms the search uses.
    pub(super) fn restore<K: Limbs, A: Arena<K>>(&self, couples: &mut Couples<K, A>) -> Result<()> {
        let mut counts = [0; WORK_LEVELS];
        self.list.read(&mut |saved| {
            counts[Fact::from_checkpoint(saved.known, saved.work).work()] += 1;
            Ok(())
        })?;
        let (mut quota, mut options) = (couples.make_room_for(counts), Options::default());
        self.list.read(&mut |saved| {
            let fact = Fact::from_checkpoint(saved.known, saved.work);
            if quota.admits(fact) {
                couples.arena().split(&self.position(saved.position)?, &mut options);
                if let Some(part) = options.take_only_part() {
                    couples.recall(part, fact);
                }
            }
            Ok(())
        })
    }

    fn position<K: Limbs>(&self, words: &[u64]) -> Result<K> {
        let sets: Vec<Cells> = words.chunks(self.width).map(set_of).collect();
        let is_sound = words.len().is_multiple_of(self.width)
            && (self.convention.is_misere() || sets.len() == 1)
            && sets.iter().all(|&set| self.all_cells.includes(set));
        if !is_sound {
            return Err(Error::input(
                "the checkpoint is damaged: a position does not lie on its board; name another file",
            ));
        }
        Ok(K::position(&sets, sets.iter().filter(|set| set.is_empty()).count()))
    }

    /// Has the answer about `position` saved, however little work it took.
    pub(super) fn keep_answer<K: Limbs, A: Arena<K>>(
        &self,
        position: &K,
        couples: &mut Couples<K, A>,
    ) -> Result<()> {
        for part in parts(position, couples) {
            couples.memo().raise_work(&part, LEAST_WORK);
        }
        self.save_if_due(couples.memo())
    }

    pub(super) fn save_if_due<K: Limbs>(&self, memo: &Memo<K>) -> Result<()> {
        self.list.save_if_due(&|visit| visit_new_facts(memo.facts(), visit))
    }

    pub(super) fn save<K: Limbs>(&self, memo: &Memo<K>) -> Result<()> {
        self.list.save(&|visit| visit_new_facts(memo.facts(), visit))
    }

    /// Keeps only the answer about `position`, and only if finding it again would take a while.
    pub(super) fn close<K: Limbs, A: Arena<K>>(
        self,
        position: &K,
        couples: &mut Couples<K, A>,
    ) -> Result<()> {
        let parts = parts(position, couples);
        let memo = couples.memo();
        let answer = || parts.iter().map(|part| (part, memo.fact(part)));
        if answer().any(|(_, fact)| fact.work() >= LONG_WORK) {
            return self.list.save(&|visit| visit_new_facts(answer(), visit));
        }
        self.list.discard();
        Ok(())
    }
}

fn parts<K: Limbs, A: Arena<K>>(position: &K, couples: &Couples<K, A>) -> Vec<K> {
    let mut options = Options::default();
    couples.arena().split(position, &mut options);
    options.iter().flat_map(|(_, parts)| parts).cloned().collect()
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
    fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items: Vec<_> = items.collect();
        items.sort_unstable();
        items
    }
    let pairs = |edges: &[(u32, u32)]| sorted(edges.iter().map(|&(a, b)| (a.min(b), a.max(b))));
    match &board.play {
        Play::Vertices(edges) => BoardMoves::Vertices(pairs(edges)),
        Play::Edges(edges) => BoardMoves::Edges(pairs(edges)),
        Play::Pieces(pieces) => BoardMoves::Pieces {
            columns: board.rows_and_columns().1,
            shapes: sorted(pieces.iter().map(|piece| piece.0.clone())),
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
