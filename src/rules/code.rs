//! Take-and-break codes: digit j says how many heaps may remain after removing j tokens.

use itertools::Itertools;

use crate::table::set_bits;

/// What a digit demands of the heaps that a move leaves, if it leaves two or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Modifier {
    #[default]
    None,
    /// `!`: no two heaps are equal.
    Distinct,
    /// `?`: the heaps are not all equal.
    NotAllEqual,
    /// `=`: the heaps are all equal.
    AllEqual,
    /// Different demands for different numbers of heaps, as in `{2,3!}`. Two bits for each number
    /// give its place in [`Modifier::PLAIN`], and the last two serve all larger numbers too.
    Mixed([u64; 2]),
}

/// The largest number of heaps that a digit can tell from larger ones.
pub(crate) const MOST_HEAPS: u32 = 63;

impl Modifier {
    const PLAIN: [Self; 4] = [Self::None, Self::Distinct, Self::NotAllEqual, Self::AllEqual];

    /// What is demanded of a move that leaves this many `heaps`. It is never [`Self::Mixed`].
    pub(crate) fn at(self, heaps: u64) -> Self {
        let Self::Mixed([low, high]) = self else { return self };
        let bit = heaps.min(MOST_HEAPS.into());
        Self::PLAIN[(low >> bit & 1 | (high >> bit & 1) << 1) as usize]
    }

    /// The one spelling of this demand on this many `heaps`.
    pub(super) fn for_count(self, heaps: u64) -> Self {
        match (heaps, self) {
            (0 | 1, _) => Self::None,
            (2, Self::NotAllEqual) => Self::Distinct,
            _ => self,
        }
    }
}

/// For each number of heaps, what is demanded of them if that many may be left. The last entry
/// is for all numbers above [`MOST_HEAPS`].
pub(super) type Demands = [Option<Modifier>; MOST_HEAPS as usize + 2];

/// The moves that remove one number of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digit {
    /// Bit i allows leaving exactly i non-empty heaps.
    pub(crate) counts: u64,
    /// Allows leaving this many heaps or more.
    pub(crate) at_least: Option<u32>,
    pub(crate) modifier: Modifier,
}

/// A take-and-break game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    /// Digit 0, which removes nothing, comes first.
    pub(crate) digits: Vec<Digit>,
    /// Repeats for ever after `digits`. Empty for a finite code.
    pub(crate) tail: Vec<Digit>,
}

impl Digit {
    /// `None` if the numbers above [`MOST_HEAPS`] are allowed, but not as that number is.
    pub(super) fn of_demands(demands: &Demands) -> Option<Self> {
        let (&beyond, listed) = demands.split_last()?;
        if beyond.is_some() && beyond != listed[MOST_HEAPS as usize] {
            return None;
        }
        let allowed = || (0u64..).zip(listed).filter_map(|(heaps, &it)| Some((heaps, it?)));
        let bits = |test: &dyn Fn(Modifier) -> bool| -> u64 {
            allowed().map(|(heaps, it)| u64::from(test(it.for_count(heaps))) << heaps).sum()
        };
        let is_shared = |shared: &Modifier| {
            allowed().all(|(heaps, own)| own.for_count(heaps) == shared.for_count(heaps))
        };
        let modifier = Modifier::PLAIN.into_iter().find(is_shared).unwrap_or_else(|| {
            let [_, first, second, third] = Modifier::PLAIN;
            Modifier::Mixed([first, second].map(|own| bits(&|it| it == own || it == third)))
        });
        let at_least = beyond.map(|_| MOST_HEAPS);
        Some(Self { counts: bits(&|_| true), at_least, modifier }.normalised())
    }

    /// Digits that share out this digit's moves, none of them with [`Modifier::Mixed`].
    pub(crate) fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let is_mixed = matches!(self.modifier, Modifier::Mixed(_));
        let parts = Modifier::PLAIN.into_iter().take(if is_mixed { 4 } else { 0 });
        let parts = parts.filter_map(move |modifier| {
            let belongs = |heaps| self.allows(heaps) && self.modifier.at(heaps) == modifier;
            let counts = (0..64).map(|heaps| u64::from(belongs(heaps)) << heaps).sum();
            let at_least = belongs(64).then_some(MOST_HEAPS);
            (counts != 0).then(|| Self { counts, at_least, modifier }.normalised())
        });
        parts.chain((!is_mixed).then_some(self))
    }

    /// Whether a move may leave exactly `heaps` heaps.
    pub(crate) fn allows(self, heaps: u64) -> bool {
        heaps < 64 && self.counts >> heaps & 1 == 1
            || self.at_least.is_some_and(|least| heaps >= least.into())
    }

    /// The most heaps that a move leaves, or `None` if there is no bound.
    pub(crate) fn most_heaps(self) -> Option<u64> {
        self.at_least.is_none().then(|| self.counts.max(1).ilog2().into())
    }

    /// The one spelling of these moves.
    pub(crate) fn normalised(mut self) -> Self {
        if let Some(mut least) = self.at_least {
            while least > 0 && self.counts >> (least - 1) & 1 == 1 {
                least -= 1;
            }
            self.at_least = Some(least);
            self.counts &= (1 << least) - 1;
        }
        self.modifier = match (self.most_heaps(), self.modifier) {
            (Some(0 | 1), _) => Modifier::None,
            (Some(2), Modifier::NotAllEqual) => Modifier::Distinct,
            (_, modifier) => modifier,
        };
        self
    }

    /// Each number of heaps that is allowed, and whether all larger ones are too.
    pub(super) fn listed(self) -> impl Iterator<Item = (usize, bool)> {
        let open = self.at_least.map(|least| (least as usize, true));
        set_bits(self.counts).map(|count| (count, false)).chain(open)
    }

    /// What a move leaves, such as "0, 1 or 2 heaps".
    fn describe(self) -> String {
        let spell = |(count, is_open)| format!("{}{count}", if is_open { "at least " } else { "" });
        let counts = self.listed().map(spell).collect_vec();
        let condition = match self.modifier {
            Modifier::None => "",
            Modifier::Distinct => " (no two of them equal)",
            Modifier::NotAllEqual => " (if several, not all equal)",
            Modifier::AllEqual => " (all equal)",
            Modifier::Mixed(_) => return self.parts().map(Self::describe).join(", or "),
        };
        let noun = if self.most_heaps() == Some(1) { "heap" } else { "heaps" };
        match self.most_heaps() {
            Some(0) => "nothing".to_owned(),
            _ => format!("{} {noun}{condition}", crate::prose::one_of(&counts)),
        }
    }
}

impl Code {
    /// The shortest code with these digits.
    pub(crate) fn new(mut digits: Vec<Digit>, mut tail: Vec<Digit>) -> Self {
        let repeats_every = |len: &usize| tail.chunks(*len).all(|chunk| chunk == &tail[..*len]);
        tail.truncate((1..tail.len()).find(repeats_every).unwrap_or(tail.len()));
        if tail == [Digit::default()] {
            tail.clear();
        }
        while digits.len() > 1 && digits.last() == tail.last().or(Some(&Digit::default())) {
            digits.pop();
            let step = tail.len().min(1);
            tail.rotate_right(step);
        }
        Self { digits, tail }
    }

    /// The moves that remove `removed` tokens.
    pub(crate) fn digit(&self, removed: u64) -> Digit {
        match removed.checked_sub(self.digits.len() as u64) {
            None => self.digits[removed as usize],
            Some(_) if self.tail.is_empty() => Digit::default(),
            Some(beyond) => self.tail[(beyond % self.tail.len() as u64) as usize],
        }
    }

    /// The digits and one round of the tail.
    pub(crate) fn all_digits(&self) -> impl Iterator<Item = Digit> + Clone + '_ {
        self.digits.iter().chain(&self.tail).copied()
    }

    /// The most tokens that a move removes, or `None` if there is no bound.
    pub(crate) fn largest_removal(&self) -> Option<u64> {
        self.tail.is_empty().then(|| self.digits.len() as u64 - 1)
    }

    /// The most heaps that a move leaves, or `None` if there is no bound.
    pub(crate) fn most_heaps(&self) -> Option<u64> {
        self.all_digits().try_fold(0, |most, digit| Some(digit.most_heaps()?.max(most)))
    }

    /// Whether the moves that split remove an odd number of tokens, if they all agree.
    pub(crate) fn splitting_parity(&self) -> Option<bool> {
        let removals = 0..(self.digits.len() + 2 * self.tail.len()) as u64;
        let splits = |&removed: &u64| self.digit(removed).most_heaps().is_none_or(|most| most > 1);
        let mut parities = removals.filter(splits).map(|removed| removed % 2 == 1);
        parities.next().filter(|&first| parities.all(|parity| parity == first))
    }

    pub(crate) fn describe(&self) -> String {
        let moves = self.all_digits().enumerate().filter(|&(_, digit)| digit != Digit::default());
        let moves = moves.map(|(removed, digit)| {
            let step = self.tail.len();
            let removal = match removed {
                0 => "no tokens".to_owned(),
                _ if removed >= self.digits.len() => {
                    format!("{removed}, {}, {}, … tokens", removed + step, removed + 2 * step)
                }
                1 => "1 token".to_owned(),
                _ => format!("{removed} tokens"),
            };
            format!("remove {removal} and leave {}", digit.describe())
        });
        match moves.format("; or ").to_string() {
            moves if moves.is_empty() => "There are no moves.".to_owned(),
            moves => format!("From one heap, {moves}."),
        }
    }
}
