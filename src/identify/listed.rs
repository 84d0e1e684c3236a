//! The games that are tried one by one, because their rules are not deduced.

use itertools::iproduct;

use crate::games::catalogue;
use crate::prose::commas;
use crate::rules::removals::Sequence;

/// The games that have a name, of any sort.
pub(super) fn named() -> Vec<String> {
    let names = catalogue().iter().filter(|entry| entry.notation == entry.example);
    let mut games: Vec<String> = names.map(|entry| entry.example.to_owned()).collect();
    games.extend(Sequence::ALL.map(|sequence| format!("sub:{}", sequence.name())));
    games
}

/// Turning codes of one item, and those of two small counts.
pub(super) fn turning() -> Vec<String> {
    let mut games = Vec::new();
    let ranges = (1..=7).flat_map(|most| (1..=most).map(move |fewest| (fewest, Some(most))));
    for (fewest, most) in ranges.chain((1..=4).map(|fewest| (fewest, None))) {
        let count = most.map_or(format!("{fewest}+"), |most| format!("{fewest}-{most}"));
        // Up to two coins are always equally spaced, and three are symmetric only if they are.
        let spacings = &["", "C", "E", "S"][..most.unwrap_or(4).min(4)];
        for spacing in spacings {
            games.extend(["", "F"].map(|first| format!("turn:{count}{spacing}{first}")));
        }
        let windows = most.unwrap_or(fewest).max(2) + 1..=8;
        if most != Some(1) {
            games.extend(windows.map(|window| format!("turn:{count}C({window})")));
        }
    }
    let pairs =
        iproduct!(3..=6, 1..=4, ["", "C"]).filter(|(larger, smaller, _)| smaller + 1 < *larger);
    games.extend(
        pairs.map(|(larger, smaller, both)| format!("turn:{smaller}{both},{larger}{both}")),
    );
    games
}

/// Octal codes in which one digit repeats for ever, after at most one other.
pub(super) fn tails() -> Vec<String> {
    let codes = iproduct!([0, 4], 0..8, 1..8);
    codes.map(|(before, digit, repeated)| format!("{before}.{digit}[{repeated}]")).collect()
}

/// The octal codes of up to `digits` digits, the hexadecimal codes of up to two, and the
/// subtraction and all-but sets within 1..8.
pub(super) fn short(digits: usize) -> Vec<String> {
    let mut games = Vec::new();
    for code in 0..1u32 << (3 * digits) {
        games.extend([0, 4].map(|before| format!("{before}.{code:0digits$o}")));
    }
    games.extend((0..256).filter(|code| code & 0x88 != 0).map(|code| format!("0.{code:02X}")));
    for set in 1..256 {
        let members = commas((1..=8).filter(|member| set >> (member - 1) & 1 == 1));
        games.extend(["sub", "allbut"].map(|notation| format!("{notation}:{members}")));
    }
    games
}
