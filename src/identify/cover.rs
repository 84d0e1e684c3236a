//! Finds the sets of moves that meet every need, by backtracking.
//!
//! Moves are numbers here, and a *need* is a list of moves of which a game must have at least one.
//!
//! ```text
//! search():
//!     if every need is met: the chosen moves are a cover, with or without any undecided move
//!     otherwise take the unmet need with the fewest undecided moves, and for each of them in turn:
//!         choose it, search(), and then rule it out
//! ```
//!
//! Ruling a move out after its turn makes the branches disjoint, so no cover is found twice.

use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Undecided,
    Chosen,
    RuledOut,
}

/// Some moves that meet every need, and others that may be added to them at will.
struct Cover {
    chosen: Vec<usize>,
    optional: Vec<usize>,
}

struct CoverSearch<'a> {
    choices: Vec<Choice>,
    found: VecDeque<Cover>,
    most: usize,
    steps: &'a mut usize,
}

/// Up to `most` subsets of `moves` that meet all the `needs`. `moves` must be ascending.
///
/// The search counts its work off `steps`, and gives up when none are left.
pub(super) fn covers(
    needs: &[&[usize]],
    moves: &[usize],
    most: usize,
    steps: &mut usize,
) -> Vec<Vec<usize>> {
    let mut choices = vec![Choice::RuledOut; moves.last().map_or(0, |last| last + 1)];
    moves.iter().for_each(|&index| choices[index] = Choice::Undecided);
    let mut search = CoverSearch { choices, found: VecDeque::new(), most, steps };
    search.branch(needs);
    // Breadth first, so that the covers with the fewest needless moves are the ones that are kept.
    let (mut queue, mut covers) = (search.found, Vec::new());
    while let Some(Cover { chosen, optional }) = queue.pop_front() {
        let room = most.saturating_sub(covers.len() + queue.len() + 1);
        for (place, &added) in optional.iter().enumerate().take(room) {
            let chosen = [&chosen[..], &[added]].concat();
            queue.push_back(Cover { chosen, optional: optional[place + 1..].to_vec() });
        }
        covers.push(chosen);
    }
    covers
}

impl CoverSearch<'_> {
    fn has(&self, index: usize, choice: Choice) -> bool {
        self.choices.get(index) == Some(&choice)
    }

    fn all_with(&self, choice: Choice) -> Vec<usize> {
        (0..self.choices.len()).filter(|&index| self.has(index, choice)).collect()
    }

    fn branch(&mut self, needs: &[&[usize]]) {
        if *self.steps == 0 || self.found.len() >= self.most {
            return;
        }
        let mut unmet = Vec::new();
        let mut hardest: Option<(usize, &[usize])> = None;
        for &need in needs {
            *self.steps = self.steps.saturating_sub(need.len() + 1);
            if need.iter().any(|&index| self.has(index, Choice::Chosen)) {
                continue;
            }
            let ways = need.iter().filter(|&&index| self.has(index, Choice::Undecided)).count();
            if ways == 0 {
                return;
            }
            if hardest.is_none_or(|(fewest, _)| ways < fewest) {
                hardest = Some((ways, need));
            }
            unmet.push(need);
        }
        let Some((_, need)) = hardest else {
            let (chosen, optional) =
                (self.all_with(Choice::Chosen), self.all_with(Choice::Undecided));
            return self.found.push_back(Cover { chosen, optional });
        };
        let mut ways = need.to_vec();
        ways.retain(|&index| self.has(index, Choice::Undecided));
        for &index in &ways {
            self.choices[index] = Choice::Chosen;
            self.branch(&unmet);
            self.choices[index] = Choice::RuledOut;
        }
        ways.iter().for_each(|&index| self.choices[index] = Choice::Undecided);
    }
}
