//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` random cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1901), failure_persistence: None, ..Config::default() }
}
