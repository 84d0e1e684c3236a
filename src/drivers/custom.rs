//! The search for a game whose positions and moves are a program's own.

use crate::error::Result;
use crate::fill::couples::{Arena, Couples, Options, Question};
use crate::game::strategy::outcome_of;
use crate::nimber::{Nimber, Outcome};
use crate::settings::Settings;

/// What a position that owns memory is taken to hold there, unless its game says.
const USUAL_HEAP_BYTES: u64 = 64;

/// An impartial game in normal play, on any type of position. Play must always end.
///
/// The methods are called from several threads, and must give the same answer each time.
pub trait Rules: Sync {
    /// Equal positions are searched once, so it pays to give them in a canonical form.
    type Position: Clone + Eq + std::hash::Hash + Send + Sync;

    /// The positions that one move leads to.
    fn options(&self, position: &Self::Position) -> Vec<Self::Position>;

    /// The independent parts whose sum is `position`. By default it has one, itself.
    fn components(&self, position: Self::Position) -> Vec<Self::Position> {
        vec![position]
    }

    /// A measure such as the number of cells. Smaller components are searched first, which has no
    /// bearing on any value.
    fn size(&self, _component: &Self::Position) -> u32 {
        1
    }

    /// About how much memory a position owns outside itself, which counts towards the limit.
    fn heap_bytes(&self) -> u64 {
        if std::mem::needs_drop::<Self::Position>() { USUAL_HEAP_BYTES } else { 0 }
    }
}

/// Values the positions of some [`Rules`] on all threads, and remembers what it finds as far as
/// the memory limit allows.
///
/// A line of play that goes round in a cycle, or on for some 100,000 moves, is an error.
///
/// ```
/// use nimbers::{Nimber, Rules, Settings, Solver};
///
/// /// Take one pin or two neighbours from some rows of pins.
/// struct Kayles;
///
/// impl Rules for Kayles {
///     type Position = Vec<u32>;
///
///     fn options(&self, rows: &Vec<u32>) -> Vec<Vec<u32>> {
///         let mut options = Vec::new();
///         for (index, &pins) in rows.iter().enumerate() {
///             for rest in pins.saturating_sub(2)..pins {
///                 let split = |left| [&rows[..index], &[left, rest - left], &rows[index + 1..]].concat();
///                 options.extend((0..=rest / 2).map(split));
///             }
///         }
///         options
///     }
///
///     fn components(&self, rows: Vec<u32>) -> Vec<Vec<u32>> {
///         rows.into_iter().map(|pins| vec![pins]).collect()
///     }
/// }
///
/// let mut solver = Solver::new(Kayles, &Settings::default())?;
/// assert_eq!(solver.nimber(&vec![27])?, Nimber(8));
/// assert_eq!(solver.winning_options(&vec![3])?, [[1, 1]]);
/// # Ok::<(), nimbers::Error>(())
/// ```
pub struct Solver<R: Rules> {
    arena: Own<R>,
    couples: Couples<Option<R::Position>>,
    settings: Settings,
}

impl<R: Rules> Solver<R> {
    /// A solver with as many threads as the current rayon pool has.
    pub fn new(rules: R, settings: &Settings) -> Result<Self> {
        let arena = Own(rules);
        let couples = Couples::new(&arena, rayon::current_num_threads(), settings)?;
        Ok(Self { arena, couples, settings: settings.clone() })
    }

    /// The rules that it was given.
    pub fn rules(&self) -> &R {
        &self.arena.0
    }

    /// The nimber of `position`.
    pub fn nimber(&mut self, position: &R::Position) -> Result<Nimber> {
        self.ask(position, None).map(Nimber)
    }

    /// Who wins `position`, which is often far quicker to find than its nimber.
    pub fn outcome(&mut self, position: &R::Position) -> Result<Outcome> {
        Ok(outcome_of(self.ask(position, Some(0))? != 0))
    }

    /// The options of `position` that are lost for the player who must move from them.
    pub fn winning_options(&mut self, position: &R::Position) -> Result<Vec<R::Position>> {
        let mut winning = Vec::new();
        for option in self.rules().options(position) {
            if self.outcome(&option)? == Outcome::P {
                winning.push(option);
            }
        }
        Ok(winning)
    }

    fn ask(&mut self, position: &R::Position, value: Option<u64>) -> Result<u64> {
        self.settings.progress.begin("positions", u64::MAX);
        self.couples.ask(&self.arena, &Some(position.clone()), value, None)
    }
}

/// A key is always `Some`. The search needs a default for the vacant slots of its memo.
struct Own<R>(R);

impl<R: Rules> Own<R> {
    fn add(&self, position: R::Position, options: &mut Options<Option<R::Position>>) {
        for component in self.0.components(position) {
            let size = self.0.size(&component);
            options.add_part(Some(component), size);
        }
        options.end_option();
    }
}

impl<R: Rules> Arena<Option<R::Position>> for Own<R> {
    fn split(&self, position: &Option<R::Position>, options: &mut Options<Option<R::Position>>) {
        position.iter().for_each(|position| self.add(position.clone(), options));
    }

    fn options(
        &self,
        part: &Option<R::Position>,
        options: &mut Options<Option<R::Position>>,
        _question: &mut Question<Option<R::Position>>,
    ) {
        let all = part.iter().flat_map(|part| self.0.options(part));
        all.for_each(|option| self.add(option, options));
    }

    fn key_bytes(&self) -> u64 {
        self.0.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    /// A game on numbers, whose options a function gives.
    struct Numbers(fn(u32) -> Vec<u32>);

    impl Rules for Numbers {
        type Position = u32;

        fn options(&self, position: &u32) -> Vec<u32> {
            self.0(*position)
        }
    }

    fn nimber(options: fn(u32) -> Vec<u32>, position: u32) -> Result<Nimber> {
        Solver::new(Numbers(options), &Settings::default())?.nimber(&position)
    }

    #[test]
    fn nimbers_may_be_too_large_for_a_set_of_refuted_values() {
        for heap in [47, 48, 49, 64, 150] {
            assert_eq!(nimber(|heap| (0..heap).collect(), heap).unwrap(), Nimber(heap.into()));
        }
    }

    #[test]
    fn a_long_game_is_solved_and_an_endless_one_is_an_error() {
        assert_eq!(nimber(|n| Vec::from_iter(n.checked_sub(1)), 50_001).unwrap(), Nimber(1));
        let error = nimber(|n| vec![(n + 1) % 3], 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.to_string().contains("always ends"), "{error}");
    }
}
