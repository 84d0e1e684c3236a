//! Lists the options of a rectangle of at most 64 cells eight at a time, each in a lane of a vector.
//!
//! Four questions in five end at an option whose components are all solved. The time for such a
//! question goes to finding components and canonical forms, which is the same arithmetic on bits for
//! every option. Vectors do that arithmetic without the branches that scalar code mispredicts.
//!
//! ```text
//! for each eight moves:
//!     cut what they leave into components, by flooding from its first cell and its last
//!     find the components' canonical forms, and look them up among the nimbers needed lately
//!     if they add up to the asked value for some option: stop
//! look the other components up in the memo, and give the search what is still open
//! ```

mod forms;
mod solved;

use std::cell::RefCell;

use fearless_simd::{Level, prelude::*, u64x8};

use super::arena::{AnyArena, Components, Moves};
use crate::fill::couples::{Arena, Options, Question};
use crate::nimber::Convention;
use crate::rules::board::{Board, Layout};
use crate::rules::cells::{Sets, Word};
use forms::Forms;
use solved::{KEPT, Solved};

const LANES: usize = 8;

/// Fills the lanes after the last option. No move leaves every cell.
const UNUSED: u64 = u64::MAX;

/// Moves whose components can be found with shifts alone.
pub(super) trait LaneMoves: Moves<u64> {
    /// Whether the shifts are few enough to be worth it.
    fn suits_lanes(&self) -> bool;

    /// Visits the cells that each move removes from `set`.
    fn removals(&self, set: u64, visit: impl FnMut(u64));

    /// The cells of `sets` that [`Moves::split`] keeps, and a function that adds to some of them
    /// those that are joined to them.
    fn joined<T: Sets<u64>>(&self, sets: T) -> (T, impl Fn(T) -> T);
}

/// One component of each of eight options.
struct Parts {
    /// Canonical forms, and 0 where the option has no such component or its nimber is known.
    open: [u64; LANES],
    /// A bit for each form that some flip may leave as it is.
    symmetric: u64,
}

/// Eight options.
struct Batch {
    /// The nim-sums of their solved components.
    heaps: [u64; LANES],
    /// Where their other components end in [`Listing::parts`].
    end: usize,
}

#[derive(Default)]
struct Listing {
    batches: Vec<Batch>,
    parts: Vec<Parts>,
}

thread_local! {
    /// Each thread keeps its listing, to save allocating one for every position.
    static LISTING: RefCell<Listing> = RefCell::default();
}

struct InLanes<S, M> {
    simd: S,
    scalar: Components<u64, M>,
    forms: Forms,
    solved: Solved,
}

/// The arena for `board`: in lanes where the board and the processor allow, and else in scalar code.
/// Narrower vectors than those of AVX2 have not been timed, and are not used.
pub(super) fn arena<M: LaneMoves + 'static>(
    moves: M,
    board: &Board,
    vectors: Level,
) -> AnyArena<u64> {
    let scalar = Components::new(moves, board, Convention::Normal, vectors);
    let is_rectangle = matches!(board.layout, Layout::Rectangle { .. }) && board.cells > 0;
    if is_rectangle && scalar.moves.suits_lanes() {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = vectors.as_avx512() {
            return Box::new(InLanes::new(simd, scalar, board));
        } else if let Some(simd) = vectors.as_avx2() {
            return Box::new(InLanes::new(simd, scalar, board));
        }
    }
    Box::new(scalar)
}

/// The components of the first and of the last cell of each of `sets`. The second is empty where
/// they are the same. Each step waits for the one before, so two floods take no longer than one.
#[inline(always)]
fn flood<S: Simd>(sets: u64x8<S>, step: &impl Fn(u64x8<S>) -> u64x8<S>) -> [u64x8<S>; 2] {
    let reversed = sets.reverse_bits();
    let mut first = step(sets & !(sets - 1));
    let mut last = step((reversed & !(reversed - 1)).reverse_bits());
    loop {
        let before = [step(step(first)), step(step(last))];
        (first, last) = (step(before[0]), step(before[1]));
        if ((first ^ before[0]) | (last ^ before[1])).simd_eq(0).all_true() {
            return [first, last & !first];
        }
    }
}

impl<S: Simd, M: LaneMoves> InLanes<S, M> {
    fn new(simd: S, scalar: Components<u64, M>, board: &Board) -> Self {
        let (rows, columns) = board.rows_and_columns();
        Self { simd, scalar, forms: Forms::new(rows, columns), solved: Solved::new(board.cells) }
    }

    /// Adds a batch of options to `list`, and returns the nimbers of those that are solved, a bit
    /// for each.
    #[inline(always)]
    fn cut(&self, options: u64x8<S>, list: &mut Listing) -> u64 {
        let (moves, zero) = (&self.scalar.moves, u64x8::splat(self.simd, 0));
        let mut is_open = options.simd_eq(UNUSED);
        let (mut rest, step) = moves.joined(is_open.select(zero, options));
        let (mut heaps, one_move) = (zero, u64::from(moves.most_cells_of_one_move()));
        while rest.simd_eq(0).any_false() {
            for components in flood(rest, &step) {
                rest ^= components;
                let is_part = components.count_ones().simd_gt(one_move);
                let (forms, symmetric) = self.forms.of(components);
                let nimbers = is_part.select(self.solved.get(forms), components.min(zero + 1));
                let is_solved = nimbers.simd_lt(KEPT);
                heaps ^= is_solved.select(nimbers, zero);
                is_open |= !is_solved;
                list.parts.push(Parts { open: is_solved.select(zero, forms).into(), symmetric });
            }
        }
        list.batches.push(Batch { heaps: heaps.into(), end: list.parts.len() });
        let bits = is_open.select(zero, (zero + 1) << heaps).to_array();
        bits.into_iter().fold(0, |all, bit| all | bit)
    }

    /// Hands the first `count` options of `list` to the search, less what the memo or the strategy
    /// of copying solves.
    #[inline(always)]
    fn give(
        &self,
        list: &Listing,
        count: usize,
        options: &mut Options<u64>,
        question: &Question<u64>,
    ) {
        for parts in &list.parts {
            let open = u64x8::from_slice(self.simd, &parts.open).simd_gt(0).to_bitmask();
            open.cells().for_each(|lane| question.prefetch(&parts.open[lane as usize]));
        }
        let mut start = 0;
        for (index, batch) in list.batches.iter().enumerate() {
            for lane in 0..LANES.min(count - index * LANES) {
                options.add_heap(batch.heaps[lane]);
                for parts in list.parts[start..batch.end].iter().filter(|it| it.open[lane] != 0) {
                    let (form, is_symmetric) = (parts.open[lane], parts.symmetric >> lane & 1 == 1);
                    let copied = || (is_symmetric && self.is_won_by_copying(form)).then_some(0);
                    match question.nimber(&form).or_else(copied) {
                        Some(nimber) => {
                            self.solved.put(form, nimber);
                            options.add_heap(nimber);
                        }
                        None => options.add_part(form, form.len()),
                    }
                }
                options.end_option();
            }
            start = batch.end;
        }
    }

    #[cold]
    fn is_won_by_copying(&self, form: u64) -> bool {
        let (form, flips) = self.scalar.symmetry.canonical(form);
        self.scalar.is_won_by_copying(form, flips)
    }

    #[inline(always)]
    fn list_options(
        &self,
        set: u64,
        list: &mut Listing,
        options: &mut Options<u64>,
        question: &mut Question<u64>,
    ) {
        list.batches.clear();
        list.parts.clear();
        options.waiting.clear();
        self.scalar.moves.removals(
            set,
            #[inline(always)]
            |removed| options.waiting.push(set & !removed),
        );
        let count = options.waiting.len();
        options.waiting.extend([UNUSED; LANES - 1]);
        for batch in options.waiting.chunks_exact(LANES) {
            if question.is_answered_by_nimbers(self.cut(u64x8::from_slice(self.simd, batch), list))
            {
                return;
            }
        }
        self.give(list, count, options, question);
    }
}

impl<S: Simd, M: LaneMoves> Arena<u64> for InLanes<S, M> {
    fn split(&self, position: &u64, options: &mut Options<u64>) {
        self.scalar.split(position, options);
    }

    fn options(&self, &part: &u64, options: &mut Options<u64>, question: &mut Question<u64>) {
        LISTING.with_borrow_mut(|list| {
            self.simd.vectorize(
                #[inline(always)]
                || self.list_options(part, list, options, question),
            );
        });
    }

    fn effort(&self, part: &u64, size: u32) -> i64 {
        self.scalar.effort(part, size)
    }
}
