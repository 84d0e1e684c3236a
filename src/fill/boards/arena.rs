//! A board as the search sees it: each option is a list of components in canonical form.

use fearless_simd::Level;

use super::symmetry::{Flips, Symmetry};
use crate::fill::couples::{Arena, Options, Question, UNIT};
use crate::nimber::Convention;
use crate::rules::board::Board;
use crate::rules::cells::Word;

pub(super) type AnyArena<K> = Box<dyn Arena<K> + Send>;

/// One sort of move, on sets of free cells.
pub(super) trait Moves<W>: Send + Sync {
    /// Visits the cells that each move needs, and those that it removes, for as long as `visit`
    /// says true. Tells whether it always did.
    fn moves(&self, set: W, visit: impl FnMut(W, W) -> bool) -> bool;

    /// Cuts `set` into components that together have the same game tree. If `removed` is given,
    /// `set` is what a move that removed those cells has left of one such component.
    /// `visit` gets each component, and whether it is the last.
    fn split(&self, set: W, removed: Option<W>, visit: impl FnMut(W, bool));

    /// In a component of no more cells, every move is the last, so it is a Nim heap of 1.
    fn most_cells_of_one_move(&self) -> u32;

    /// The classes of two or more cells that can be swapped at will.
    fn twins(&self) -> Vec<Vec<u32>> {
        Vec::new()
    }
}

pub(super) struct Components<W, M> {
    pub(super) moves: M,
    pub(super) symmetry: Symmetry<W>,
    /// Under misère play a component that the second player wins by copying still counts.
    convention: Convention,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    vectors: Level,
}

impl<W: Word, M: Moves<W>> Components<W, M> {
    pub(super) fn new(moves: M, board: &Board, convention: Convention, vectors: Level) -> Self {
        Self { symmetry: Symmetry::new(board.layout, || moves.twins()), moves, convention, vectors }
    }

    /// Whether the second player wins `set` by answering each move with its image under one of
    /// `flips`. That works if no move removes a cell that its own image needs.
    #[cold]
    pub(super) fn is_won_by_copying(&self, set: W, flips: Flips) -> bool {
        flips.maps().any(|flip| {
            let spares = |needed: W, removed: W| needed.cells().all(|it| !removed.has(flip(it)));
            self.moves.moves(set, spares)
        })
    }

    #[inline(always)]
    fn add(&self, component: W, options: &mut Options<W>) {
        let size = component.len();
        if size <= self.moves.most_cells_of_one_move() {
            return options.add_heap(1);
        }
        let (form, flips) = self.symmetry.canonical(component);
        if flips.is_empty() || self.convention.is_misere() || !self.is_won_by_copying(form, flips) {
            options.add_part(form, size);
        }
    }

    /// The options that fall apart come first, since they are the likeliest to be known.
    #[inline(always)]
    fn list_options(&self, part: W, options: &mut Options<W>, question: &mut Question<W>) {
        options.waiting.clear();
        let listed = self.moves.moves(
            part,
            #[inline(always)]
            |_, removed| {
                let (mut is_first, mut is_whole) = (true, false);
                self.moves.split(
                    part & !removed,
                    Some(removed),
                    #[inline(always)]
                    |component, is_last| {
                        is_whole = std::mem::take(&mut is_first) && is_last;
                        if is_whole {
                            options.waiting.push(component)
                        } else {
                            self.add(component, options)
                        }
                    },
                );
                is_whole || {
                    options.end_option();
                    !question.is_answered_by(options)
                }
            },
        );
        for index in 0..if listed { options.waiting.len() } else { 0 } {
            self.add(options.waiting[index], options);
            options.end_option();
        }
    }

    /// Runs `work` with the instructions that count and find bits, if the processor has them.
    #[inline(always)]
    fn with_bit_instructions<T>(&self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.vectors.as_avx2() {
            return fearless_simd::Simd::vectorize(avx2, work);
        }
        work()
    }
}

impl<W: Word, M: Moves<W>> Arena<W> for Components<W, M> {
    fn split(&self, &position: &W, options: &mut Options<W>) {
        self.moves.split(position, None, |component, _| self.add(component, options));
        options.end_option();
    }

    fn options(&self, &part: &W, options: &mut Options<W>, question: &mut Question<W>) {
        self.with_bit_instructions(
            #[inline(always)]
            || self.list_options(part, options, question),
        );
    }

    fn effort(&self, &part: &W, size: u32) -> i64 {
        let plain = UNIT * i64::from(size);
        let Symmetry::Rectangle(rectangle) = &self.symmetry else { return plain };
        plain
            + self.with_bit_instructions(
                #[inline(always)]
                || rectangle.cuts.difficulty(part, size),
            )
    }
}
