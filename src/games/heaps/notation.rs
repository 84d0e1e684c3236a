//! Heaps side by side: `1,3,5,7`. An emptied heap stays as 0, so that the others keep their places.

use crate::games::prelude::*;
use crate::rules::heap::HeapRules;
use crate::rules::heap_options::permits;

pub(crate) struct Heaps<'a> {
    pub(crate) rules: &'a HeapRules,
    /// How many heaps there must be.
    pub(crate) count: Option<usize>,
}

/// `state` after a move that leaves `left` of the heap at `index`.
pub(crate) fn after(state: &[i64], index: usize, left: &[i64]) -> State {
    replaced(state, index, 1, if left.is_empty() { &[0] } else { left })
}

impl Heaps<'_> {
    /// Whether a move from `heap` can leave the ascending, non-empty heaps `left`.
    fn allows(&self, heap: i64, left: &[i64]) -> bool {
        let rest = left.iter().try_fold(heap, |rest, &part| (part <= rest).then(|| rest - part));
        let Some(taken) = rest.map(|taken| taken as u64) else { return false };
        match self.rules {
            HeapRules::Code(code) => {
                let digit = code.digit(taken);
                digit.allows(left.len() as u64) && permits(digit.modifier, left)
            }
            _ if left.len() > 1 || taken == 0 => false,
            HeapRules::Subtraction(set) => set.contains(taken),
            HeapRules::AllBut(set) => !set.contains(taken),
            HeapRules::Sequence(sequence) => sequence.up_to(taken).last() == Some(&taken),
        }
    }
}

impl Notation for Heaps<'_> {
    fn read(&self, text: &str) -> Result<State> {
        let heaps = read_numbers(text, "heap")?;
        require_count(&heaps, self.count.unwrap_or(heaps.len()), "heaps")?;
        Ok(heaps)
    }

    fn draw(&self, state: &[i64]) -> Option<String> {
        let line = |(index, &heap): (usize, &i64)| {
            format!("heap {:<2} {heap:>3}{}\n", index + 1, " o".repeat(heap as usize))
        };
        let fits = state.len() <= 20 && state.iter().all(|&heap| heap <= WIDEST_DRAWING);
        fits.then(|| state.iter().enumerate().map(line).collect())
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        (0..state.len()).try_for_each(|index| {
            self.rules.options(&state[index..=index], &mut |left| visit(&after(state, index, left)))
        })
    }

    fn terms(&self, state: &[i64]) -> Vec<State> {
        state.iter().map(|&heap| vec![heap]).collect()
    }

    fn with_term(&self, state: &[i64], index: usize, option: &[i64]) -> State {
        after(state, index, option)
    }

    fn words(&self, from: &[i64], to: &[i64]) -> String {
        let index = changes(from, to)[0];
        let left = &to[index..=index + to.len() - from.len()];
        let heap =
            if from.len() == 1 { "the heap".to_owned() } else { format!("heap {}", index + 1) };
        match from[index] - left.iter().sum::<i64>() {
            0 => format!("split {heap} into {}", all_of(left)),
            _ if left == [0] => format!("take all of {heap}"),
            taken => format!("take {taken} from {heap}, leaving {}", all_of(left)),
        }
    }

    fn prompt(&self) -> &'static str {
        "all the heaps that you leave"
    }

    /// The heaps may come in any order, with or without the empty ones.
    fn read_move(&self, from: &[i64], text: &str) -> Result<State> {
        let to = read_numbers(text, "heap")?;
        let mut left: Vec<_> = to.iter().copied().filter(|&heap| heap > 0).collect();
        left.sort_unstable();
        // Of equal heaps, the one that moved is the one whose place has changed.
        let mut indices: Vec<_> = (0..from.len()).filter(|&index| from[index] > 0).collect();
        let changed = changes(from, &to).first().copied();
        indices.sort_by_cached_key(|&index| u64::from(Some(index) == changed));
        indices
            .retain(|&index| left.binary_search(&from[index]).map(|at| left.remove(at)).is_err());
        match indices[..] {
            [index] if self.allows(from[index], &left) => Ok(after(from, index, &left)),
            _ => Err(no_move(self, from, &to)),
        }
    }
}
