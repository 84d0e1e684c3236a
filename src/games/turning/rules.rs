//! Turning codes, and the moves that they allow.

use std::fmt;

use super::kernel;
use crate::count::parse_count;
use crate::game::LoneHeads;
use crate::games::prelude::*;
use crate::rules::cells::Word;

/// Few, because under some codes the values double with each coin.
const DEFAULT_COINS: u64 = 20;

/// The most coins that a code may name.
const LARGEST_COUNT: u64 = 1_000_000;

/// One item of a turning code, such as `1-3C`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub(crate) fewest: usize,
    pub(crate) most: Option<usize>,
    pub(crate) spacing: Spacing,
    /// `C(5)`: the coins lie within this many adjacent ones.
    pub(crate) window: Option<usize>,
    /// `F`: coin 1 is among them.
    pub(crate) first: bool,
}

/// Each is stricter than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spacing {
    #[default]
    Any,
    Symmetric,
    Equal,
    Consecutive,
}

impl Turn {
    fn parse(item: &str) -> Result<Self> {
        let (counts, mut letters) =
            item.split_at(item.find(char::is_alphabetic).unwrap_or(item.len()));
        let mut turn = Self::default();
        (turn.fewest, turn.most) = match (counts.strip_suffix('+'), counts.split_once('-')) {
            (Some(fewest), _) => (count(fewest)?, None),
            (_, Some((fewest, most))) => (count(fewest)?, Some(count(most)?)),
            _ => (count(counts)?, Some(count(counts)?)),
        };
        if turn.most.is_some_and(|most| most < turn.fewest) {
            return Err(Error::input(format_args!("{counts} runs backwards")));
        }
        while let Some(letter) = letters.chars().next() {
            letters = &letters[letter.len_utf8()..];
            match (letter, letters.strip_prefix('(').and_then(|rest| rest.split_once(')'))) {
                ('C', Some((window, rest))) => {
                    turn.window = Some(count(window)?.min(turn.window.unwrap_or(usize::MAX)));
                    letters = rest;
                }
                ('C', _) => turn.spacing = Spacing::Consecutive,
                ('E', _) => turn.spacing = turn.spacing.max(Spacing::Equal),
                ('S', _) => turn.spacing = turn.spacing.max(Spacing::Symmetric),
                ('F', _) => turn.first = true,
                _ => {
                    return Err(Error::input(format_args!(
                        "`{letter}` in `{item}` is no condition; use C, E, S, F or C(5)"
                    )));
                }
            }
        }
        Ok(turn)
    }

    pub(crate) fn allows_count(self, coins: usize) -> bool {
        coins >= self.fewest && self.most.is_none_or(|most| coins <= most)
    }

    /// The most coins from the leftmost turned to the rightmost, if there is a bound.
    pub(crate) fn span(self) -> Option<usize> {
        let packed = |&most: &usize| self.spacing == Spacing::Consecutive || most == 1;
        self.most.filter(packed).into_iter().chain(self.window).min()
    }

    /// The first coin that can turn with coin `last`.
    pub(crate) fn reach(self, last: usize) -> usize {
        self.span().map_or(1, |span| last.saturating_sub(span) + 1)
    }

    /// Whether the ascending `coins`, numbered from 1, may turn together.
    pub(crate) fn allows(self, coins: &[usize]) -> bool {
        let (Some(&left), Some(&right)) = (coins.first(), coins.last()) else { return false };
        let mut gaps = coins.windows(2).map(|pair| pair[1] - pair[0]);
        let spaced = match self.spacing {
            Spacing::Any => true,
            Spacing::Symmetric => gaps.clone().eq(gaps.rev()),
            Spacing::Equal => gaps.all(|gap| gap == coins[1] - left),
            Spacing::Consecutive => gaps.all(|gap| gap == 1),
        };
        spaced
            && self.allows_count(coins.len())
            && self.window.is_none_or(|window| right - left < window)
            && (left == 1 || !self.first)
    }

    /// Visits the ways to turn coins of which `right` is the rightmost.
    pub(crate) fn choices(
        self,
        right: usize,
        visit: &mut dyn FnMut(&Choice) -> Visited,
    ) -> Visited {
        let mut choice = Choice { fixed: Vec::new(), groups: Vec::new(), turn: self };
        let reach = self.reach(right);
        if self.spacing == Spacing::Any && !self.first {
            choice.fixed.push(right);
            choice.groups.extend((reach..right).map(|coin| [coin, coin]));
            return visit(&choice);
        }
        for left in (reach..=if self.first { 1 } else { right }).rev() {
            let (distance, inner) = (right - left, left + 1..right);
            if self.spacing >= Spacing::Equal && distance > 0 {
                let fewest = if self.spacing == Spacing::Equal { 1 } else { distance };
                let most = self.most.map_or(distance, |most| distance.min(most - 1));
                for gaps in (fewest..=most).filter(|gaps| distance % gaps == 0) {
                    choice.fixed.clear();
                    choice.fixed.extend((left..=right).step_by(distance / gaps));
                    visit(&choice)?;
                }
                continue;
            }
            choice.fixed = if distance == 0 { vec![right] } else { vec![left, right] };
            choice.groups.clear();
            match self.spacing {
                _ if self.most.is_some_and(|most| most <= 2) => {}
                Spacing::Any => choice.groups.extend(inner.map(|coin| [coin, coin])),
                _ => choice
                    .groups
                    .extend(inner.take(distance / 2).map(|coin| [coin, left + right - coin])),
            }
            visit(&choice)?;
        }
        Ok(())
    }

    fn describe(self) -> String {
        let count = match (self.fewest, self.most) {
            (1, Some(1)) => "1 coin".to_owned(),
            (fewest, None) => format!("{fewest} or more coins"),
            (fewest, Some(most)) if most == fewest => format!("{fewest} coins"),
            (fewest, Some(most)) => format!("{fewest} to {most} coins"),
        };
        let spacing = match self.spacing {
            Spacing::Any => "",
            Spacing::Symmetric => " placed symmetrically",
            Spacing::Equal => " equally spaced",
            Spacing::Consecutive => " side by side",
        };
        let window =
            self.window.map_or(String::new(), |span| format!(" within {span} adjacent ones"));
        let first = if self.first { ", including the first" } else { "" };
        format!("{count}{spacing}{window}{first}")
    }
}

fn count(text: &str) -> Result<usize> {
    match parse_count(text) {
        Ok(count @ 1..=LARGEST_COUNT) => Ok(count as usize),
        Ok(0) => Err(Error::input("turning 0 coins is no move; the counts start at 1")),
        _ => Err(Error::input(
            "each item begins with a count of coins up to a million, as in 3, 1-3 or 2+",
        )),
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.most {
            None => write!(formatter, "{}+", self.fewest)?,
            Some(most) if most == self.fewest => write!(formatter, "{most}")?,
            Some(most) => write!(formatter, "{}-{most}", self.fewest)?,
        }
        formatter.write_str(["", "S", "E", "C"][self.spacing as usize])?;
        if let Some(window) = self.window {
            write!(formatter, "C({window})")?;
        }
        formatter.write_str(if self.first { "F" } else { "" })
    }
}

/// The moves that turn the `fixed` coins and any of the `groups` that make an allowed count.
pub(crate) struct Choice {
    pub(crate) fixed: Vec<usize>,
    /// Two coins that turn together, or one coin twice.
    pub(crate) groups: Vec<[usize; 2]>,
    pub(crate) turn: Turn,
}

/// The one or two coins of a group.
pub(crate) fn coins_of(group: &[usize; 2]) -> &[usize] {
    &group[..1 + usize::from(group[0] != group[1])]
}

impl Choice {
    /// Visits the coins of each move. A set of coins is dropped, with all that add to it from the
    /// first `groups` groups, unless it passes `may_succeed(coins, groups)`.
    pub(crate) fn each(
        &self,
        may_succeed: &dyn Fn(&[usize], usize) -> bool,
        visit: &mut dyn FnMut(&[usize]) -> Visited,
    ) -> Visited {
        self.extend(&mut self.fixed.clone(), self.groups.len(), may_succeed, visit)
    }

    fn extend(
        &self,
        coins: &mut Vec<usize>,
        groups: usize,
        may_succeed: &dyn Fn(&[usize], usize) -> bool,
        visit: &mut dyn FnMut(&[usize]) -> Visited,
    ) -> Visited {
        let count = coins.len();
        let group_size = if self.turn.spacing == Spacing::Any { 1 } else { 2 };
        if count + group_size * groups < self.turn.fewest || !may_succeed(coins, groups) {
            return Ok(());
        }
        if self.turn.allows_count(count) {
            visit(coins)?;
        }
        if self.turn.most.is_some_and(|most| count >= most) {
            return Ok(());
        }
        for group in (0..groups).rev() {
            coins.extend(coins_of(&self.groups[group]));
            self.extend(coins, group, may_succeed, visit)?;
            coins.truncate(count);
        }
        Ok(())
    }
}

/// A set of coins, with coin n as bit n - 1.
pub(crate) fn bits_of(coins: &[usize]) -> u64 {
    coins.iter().map(|coin| 1 << (coin - 1)).sum()
}

/// The ascending `heads` of a row as bits, if misère play can reach so long a row.
pub(crate) fn row_bits(heads: &[usize]) -> Result<u64> {
    match heads.last() {
        Some(last @ 63..) => Err(Error::limit(format_args!(
            "misère play visits all 2^{last} rows of {last} coins, which is out of reach"
        ))),
        _ => Ok(bits_of(heads)),
    }
}

/// The rules of a turning game.
///
/// Position n is a row whose only head is coin n, and its options are sums of lone heads. That
/// holds under normal play only, where two heads on one coin cancel. Misère play needs whole rows,
/// which are the negated [`bits_of`] their heads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turning {
    pub(crate) turns: Vec<Turn>,
}

impl Turning {
    /// Reads a code such as `1-3` or `1,2C,4SF`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let code = text.trim().to_uppercase().replace("..", "-").replace('–', "-");
        let turns = code.trim_matches(['{', '}']).split([',', ';']).map(|item| {
            let is_digit = |sign: char| sign.is_ascii_digit();
            let mut pairs = item.split_whitespace().tuple_windows();
            if pairs.any(|(one, next)| one.ends_with(is_digit) && next.starts_with(is_digit)) {
                return Err(Error::input("put commas between the counts, as in turn:1,3"));
            }
            Turn::parse(&item.split_whitespace().join(""))
        });
        let turns = turns.process_results(|turns| turns.sorted().dedup().collect())?;
        Ok(Self { turns })
    }

    /// Visits the coins of each move whose rightmost coin is `right`, some perhaps twice.
    pub(crate) fn moves(
        &self,
        right: usize,
        visit: &mut dyn FnMut(&[usize]) -> Visited,
    ) -> Visited {
        let mut each = |choice: &Choice| choice.each(&|_, _| true, visit);
        self.turns.iter().try_for_each(|turn| turn.choices(right, &mut each))
    }
}

impl Ruleset for Turning {
    fn canonical(&self) -> String {
        format!("turn:{}", commas(&self.turns))
    }

    fn describe(&self) -> String {
        let turns: Vec<_> = self.turns.iter().map(|turn| turn.describe()).collect();
        format!("Turn {}. The rightmost must go from heads to tails.", turns.join("; or "))
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        if position[0] <= 0 {
            let row = position[0].unsigned_abs();
            return row.cells().try_for_each(|bit| {
                self.moves(bit as usize + 1, &mut |coins| {
                    visit(&[-((row ^ bits_of(coins)) as i64)])
                })
            });
        }
        let right = position[0] as usize;
        self.moves(right, &mut |coins| {
            let heads = coins.iter().filter(|&&coin| coin != right);
            visit(&heads.map(|&coin| coin as i64).collect::<Vec<_>>())
        })
    }

    fn rule_text(&self) -> Option<String> {
        Some(super::text::text(&self.turns))
    }

    /// A row is worth the sum of its heads, and is not that sum.
    fn exactly(&self, position: &[i64]) -> Result<Vec<i64>> {
        match position[0] {
            row @ ..=0 => Ok(vec![row]),
            coin => Ok(vec![-(row_bits(&[coin as usize])? as i64)]),
        }
    }

    fn splits(&self) -> bool {
        true
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        match bounds.axes(&["n"], DEFAULT_COINS)?[0] {
            Axis { first: 0, len: 1 } => Err(Error::input("coins are numbered from 1")),
            Axis { first: 0, len } => Ok(Arc::new(Cuboid::line(1, len - 1))),
            Axis { first, len } => Ok(Arc::new(Cuboid::line(first, len))),
        }
    }
}

impl LoneHeads for Turning {
    fn span(&self) -> Option<u64> {
        self.turns.iter().try_fold(0, |most, turn| Some((turn.span()? as u64).max(most)))
    }

    fn nimbers(&self, last: u64, settings: &Settings) -> Result<Vec<u64>> {
        kernel::nimbers(self, last, settings)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    pub(crate) const CODES: &str =
        r"([1-4]|[12]-[3-5]|[1-4]\+)[CES]?(C\([1-7]\))?F?(,[1-3][CES]?)?";

    #[test]
    fn mistakes_name_their_cause() {
        for (code, cause) in [
            ("0", "no move"),
            ("3-1", "backwards"),
            ("2X", "`X`"),
            ("", "count"),
            ("1 3", "commas"),
        ] {
            assert!(Turning::parse(code).unwrap_err().to_string().contains(cause), "{code}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn the_moves_are_the_sets_that_the_code_allows(code in CODES, right in 1..10usize) {
            let rules = Turning::parse(&code).unwrap();
            prop_assert_eq!(&Turning::parse(&rules.canonical()["turn:".len()..]).unwrap(), &rules);
            let mut listed = BTreeSet::new();
            let mut note = |coins: &[usize]| {
                listed.insert(bits_of(coins));
                Ok(())
            };
            rules.moves(right, &mut note).unwrap();
            let allowed = (1 << (right - 1)..1 << right).filter(|set| {
                let coins: Vec<_> = (1..=right).filter(|coin| set >> (coin - 1) & 1 == 1).collect();
                rules.turns.iter().any(|turn| turn.allows(&coins))
            });
            prop_assert_eq!(listed, allowed.collect());
        }
    }
}
