//! Depth-first search for who wins, in a game whose moves never split a position.
//!
//! ```text
//! wins(position):
//!     if some option is known to be lost, return true
//!     for each option not known yet, smallest first: if not wins(option), return true
//!     return false
//! ```
//!
//! One losing option settles a position, so most options are never searched, where a nimber would
//! need them all. The recursion runs on a stack of our own, on the heap.

use std::collections::HashMap;

use super::endless::Lookahead;
use super::search::cycle;
use crate::error::Result;
use crate::rules::Halt;
use crate::rules::file::{RuleFile, Scratch};
use crate::settings::Settings;

/// What a remembered position costs besides its coordinates, with room for the map to double.
const ENTRY_BYTES: usize = 96;

/// Options visited between two looks at the memory, and two reports of progress.
const CHECK_EVERY: u64 = 1 << 14;

/// Decides positions of one game, and remembers all that it meets.
pub(crate) struct WinnerSearch<'a> {
    rules: &'a RuleFile,
    misere: bool,
    settings: &'a Settings,
    /// Whether the player to move wins. `None` for the positions on the path to the one in hand.
    known: HashMap<Box<[i64]>, Option<bool>>,
    scratch: Scratch,
    /// The options visited so far.
    visits: u64,
    lookahead: Lookahead,
    /// The positions on the path, end to end.
    path: Vec<i64>,
    /// The options that they have yet to try, end to end, and where those of each begin.
    untried: Vec<i64>,
    starts: Vec<usize>,
}

impl<'a> WinnerSearch<'a> {
    pub(crate) fn new(rules: &'a RuleFile, misere: bool, settings: &'a Settings) -> Self {
        let (known, lookahead, path, untried, starts) = Default::default();
        let scratch = Scratch::within(settings.memory);
        Self {
            rules,
            misere,
            settings,
            known,
            scratch,
            visits: 0,
            lookahead,
            path,
            untried,
            starts,
        }
    }

    /// Whether the player to move wins `position`. `None` if that takes over `budget` options more.
    pub(crate) fn wins(&mut self, position: &[i64], budget: u64) -> Result<Option<bool>> {
        if let Some(&wins) = self.known.get(position) {
            return Ok(wins);
        }
        let room = self.settings.memory / (ENTRY_BYTES + size_of_val(position)) as u64;
        self.settings.progress.begin("positions that the memory can hold", room);
        let wins = self.descend(position, self.visits.saturating_add(budget));
        self.path.chunks(position.len()).for_each(|open| _ = self.known.remove(open));
        (self.path, self.untried, self.starts) = Default::default();
        wins
    }

    fn descend(&mut self, root: &[i64], last_visit: u64) -> Result<Option<bool>> {
        let (width, mut option) = (root.len(), Vec::new());
        let mut is_won = self.open(root)?;
        while let Some(&start) = self.starts.last() {
            if is_won || self.untried.len() == start {
                let position = &self.path[self.path.len() - width..];
                *self.known.get_mut(position).expect("a position on the path") = Some(is_won);
                self.path.truncate(self.path.len() - width);
                self.untried.truncate(start);
                self.starts.pop();
                is_won = !is_won;
                continue;
            }
            if self.visits > last_visit {
                return Ok(None);
            }
            option.clear();
            option.extend(self.untried.drain(self.untried.len() - width..));
            is_won = match self.known.get(&option[..]) {
                Some(&Some(wins)) => !wins,
                Some(None) => return Err(cycle(self.rules, self.path.chunks(width), &option)),
                None => self.open(&option)?,
            };
        }
        Ok(self.known[root])
    }

    /// Puts `position` on the path with its options to try, and tells whether it is won at sight.
    fn open(&mut self, position: &[i64]) -> Result<bool> {
        self.lookahead.check(self.rules, position, self.visits, self.settings)?;
        let Self { rules, misere, settings, known, scratch, visits, path, untried, starts, .. } =
            self;
        known.insert(position.into(), None);
        path.extend_from_slice(position);
        starts.push(untried.len());
        let (mut has_option, mut unknown) = (false, Vec::new());
        let visited = rules.options_with(position, scratch, &mut |option| {
            (has_option, *visits) = (true, *visits + 1);
            // The finished game is lost in normal play, and won under misère play.
            let wins = if option.is_empty() { Some(&Some(*misere)) } else { known.get(option) };
            match wins {
                Some(Some(false)) => return Err(Halt::Enough),
                Some(Some(true)) => {}
                _ => unknown.extend_from_slice(option),
            }
            if visits.is_multiple_of(CHECK_EVERY) {
                let entries = known.len() * (ENTRY_BYTES + size_of_val(position));
                let lists = 16 * (path.len() + untried.len() + 2 * unknown.len());
                let what = format_args!("a search that has met {} positions", known.len());
                settings.require_memory((entries + lists) as u128, what)?;
                settings.advance(known.len() as u64)?;
            }
            Ok(())
        });
        if let Err(halt) = visited {
            return halt.into_result().map(|()| true);
        }
        // A small position is quick to decide, and as likely to be lost as any.
        let size = |option: &&[i64]| option.iter().map(|&it| i128::from(it)).sum::<i128>();
        let mut options: Vec<_> = unknown.chunks(position.len()).collect();
        options.sort_by_key(size);
        untried.extend(options.into_iter().rev().flatten());
        Ok(*misere && !has_option)
    }
}
