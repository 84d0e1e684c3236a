//! The definition of a nimber, run as it stands: the oracle for every kernel.

use crate::game::Ruleset;
use crate::game::heap::HeapRules;
use crate::nimber::Mex;

/// The nimbers of heaps `0..len`.
pub(crate) fn table(rules: &HeapRules, len: u64) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    let mut mex = Mex::default();
    for heap in 0..len as i64 {
        let visited = rules.options(&[heap], &mut |heaps| {
            mex.insert(heaps.iter().fold(0, |sum, &part| sum ^ values[part as usize]));
            Ok(())
        });
        visited.unwrap();
        values.push(mex.take());
    }
    values
}
