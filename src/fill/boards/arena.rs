//! A board as the search sees it: each option is a list of components in canonical form.

use fearless_simd::Level;

use super::dense;
use super::instructions::with_bit_instructions;
use super::recent;
use super::symmetry::{Flips, Symmetry};
use crate::fill::couples::{Arena, Fact, Options, Question, Recent, UNIT};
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
    fn split(&self, set: W, removed: Option<W>, visit: impl FnMut(W));

    /// In a component of no more cells, every move is the last, so it is a Nim heap of 1.
    fn most_cells_of_one_move(&self) -> u32;

    /// The classes of two or more cells that can be swapped at will.
    fn twins(&self) -> Vec<Vec<u32>> {
        Vec::new()
    }

    /// The neighbours of each vertex, if the game is Node-Kayles on a graph with many edges.
    fn dense_graph(&self) -> Option<&[W]> {
        None
    }
}

pub(super) struct Components<W, M> {
    pub(super) moves: M,
    pub(super) symmetry: Symmetry<W>,
    /// Under misère play a component that the second player wins by copying still counts.
    convention: Convention,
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

    /// The canonical form of `component`, and its nimber if that needs no search.
    #[inline(always)]
    fn form(&self, component: W) -> (W, Option<u64>) {
        let (form, flips) = self.symmetry.canonical(component);
        if form.len() <= self.moves.most_cells_of_one_move() {
            return (form, Some(1));
        }
        let may_copy = !flips.is_empty() && !self.convention.is_misere();
        (form, (may_copy && self.is_won_by_copying(form, flips)).then_some(0))
    }

    /// Cuts each option into components, and leaves those whose nimbers were not needed lately
    /// waiting. Stops, and gives `false`, at an option that answers the `question`.
    #[inline(always)]
    fn cut_options(&self, part: W, options: &mut Options<W>, question: &mut Question<W>) -> bool {
        let Options { waiting, waiting_sums, recent, .. } = options;
        waiting.clear();
        waiting_sums.clear();
        self.moves.moves(
            part,
            #[inline(always)]
            |_, removed| {
                let (mut heap, start) = (0, waiting.len());
                self.moves.split(
                    part & !removed,
                    Some(removed),
                    #[inline(always)]
                    |component| {
                        // No branch waits for the look-up, so the next flood runs meanwhile.
                        let nimber = recent::get(recent, self.symmetry.in_corner(component));
                        heap ^= nimber.unwrap_or(0);
                        waiting.push(component);
                        waiting.truncate(waiting.len() - usize::from(nimber.is_some()));
                    },
                );
                waiting_sums.push((heap, waiting.len()));
                !question.is_answered_by_nimbers(u64::from(waiting.len() == start) << heap)
            },
        )
    }

    /// Hands the waiting options to the search, less what the memo solves.
    #[inline(always)]
    fn give(&self, options: &mut Options<W>, question: &Question<W>) {
        let mut start = 0;
        for (heap, end) in &mut options.waiting_sums {
            for component in &mut options.waiting[std::mem::replace(&mut start, *end)..*end] {
                let (form, nimber) = self.form(*component);
                *component = if nimber.is_some() { W::EMPTY } else { form };
                match nimber {
                    Some(nimber) => {
                        *heap ^= self.remember(&mut options.recent, form, nimber, question)
                    }
                    None => question.prefetch(component),
                }
            }
        }
        start = 0;
        for index in 0..options.waiting_sums.len() {
            let (heap, end) = options.waiting_sums[index];
            options.add_heap(heap);
            for index in std::mem::replace(&mut start, end)..end {
                let Some(form) = Some(options.waiting[index]).filter(|it| !it.is_empty()) else {
                    continue;
                };
                match question.nimber(&form) {
                    Some(nimber) => {
                        let nimber = self.remember(&mut options.recent, form, nimber, question);
                        options.add_heap(nimber);
                    }
                    None => options.add_part(form, form.len()),
                }
            }
            options.end_option();
        }
    }

    /// Returns `nimber`, and keeps it for all images of `form` if a search is asking.
    #[inline(always)]
    fn remember(&self, table: &mut Recent<W>, form: W, nimber: u64, question: &Question<W>) -> u64 {
        if question.has_memo() {
            self.symmetry.for_each_image(form, |image| recent::put(table, image, nimber));
        }
        nimber
    }
}

impl<W: Word, M: Moves<W>> Arena<W> for Components<W, M> {
    fn split(&self, &position: &W, options: &mut Options<W>) {
        self.moves.split(position, None, |component| match self.form(component) {
            (_, Some(nimber)) => options.add_heap(nimber),
            (form, None) => options.add_part(form, form.len()),
        });
        options.end_option();
    }

    fn options(&self, &part: &W, options: &mut Options<W>, question: &mut Question<W>) {
        with_bit_instructions(
            self.vectors,
            #[inline(always)]
            || {
                if self.cut_options(part, options, question) {
                    self.give(options, question);
                }
            },
        );
    }

    fn answer(&self, &part: &W, value: u64) -> Option<(Fact, u64)> {
        let neighbours = self.moves.dense_graph()?;
        with_bit_instructions(
            self.vectors,
            #[inline(always)]
            || {
                dense::is_dense(part, neighbours)
                    .then(|| dense::ask(part, neighbours, value, self.vectors))
            },
        )
    }

    fn effort(&self, &part: &W, size: u32) -> i64 {
        let plain = UNIT * i64::from(size);
        let Symmetry::Rectangle(rectangle) = &self.symmetry else { return plain };
        plain
            + with_bit_instructions(
                self.vectors,
                #[inline(always)]
                || rectangle.cuts.difficulty(part, size),
            )
    }
}
