//! Positions scattered far beyond any table. A law gives their values, so they can refute a claim
//! that automata cannot decide.

/// How many positions are tried of each kind: about a tenth of a second.
const PROBES: u64 = 1 << 14;

/// The most bits of a coordinate. Every function of the language is quick this far.
const MOST_BITS: u64 = 24;

/// The same points on every run, from small to large.
///
/// A formula that fits a table mostly fails where some coordinates are equal or close, and others
/// are of quite another size. So the coordinates of a point cluster around a few numbers. Two
/// points in three are sorted, since many domains hold no others.
pub(super) fn scattered(width: usize) -> impl Iterator<Item = Vec<i64>> {
    let mut dice = Dice(0);
    (0..PROBES).map(move |index| {
        let most_bits = 1 + index * MOST_BITS / PROBES;
        let centres: Vec<_> =
            (0..=dice.below(width as u64)).map(|_| dice.size(most_bits)).collect();
        let spread = [1, 2, 4][dice.below(3) as usize];
        let near_a_centre =
            |_| centres[dice.below(centres.len() as u64) as usize] + dice.below(spread);
        let mut point: Vec<_> = (0..width).map(near_a_centre).map(|it| it as i64).collect();
        match index % 3 {
            0 => point.sort_unstable(),
            1 => point.sort_unstable_by(|one, other| other.cmp(one)),
            _ => {}
        }
        point
    })
}

/// A linear congruential generator, with Knuth's constants.
struct Dice(u64);

impl Dice {
    /// Half of these numbers are below 16, and the others have any number of bits.
    fn size(&mut self, most_bits: u64) -> u64 {
        let bits = if self.below(2) == 0 { 4 } else { 1 + self.below(most_bits) };
        self.below(1 << bits)
    }

    fn below(&mut self, end: u64) -> u64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) % end
    }
}
