//! One piece of work for each member of a family, on all threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Result;
use crate::game::{Family, Member};
use crate::settings::Settings;

/// A progress bar counts no further than this, since counting a huge family would delay the answer.
const COUNTED: usize = 1 << 22;

/// Does the `work` for each member with its share of the memory, and passes the results to `take` in
/// the family's order. Each thread holds the results of `at_once` members at most.
pub(in crate::drivers) fn for_each_member<T: Send>(
    family: &Family,
    at_once: usize,
    settings: &Settings,
    work: impl Fn(&Member, &Settings) -> Result<T> + Sync,
    mut take: impl FnMut(&Member, T) -> Result<()>,
) -> Result<()> {
    let count = family.recipes_up_to(COUNTED)?;
    let threads = rayon::current_num_threads().min(count);
    let (each, done) = (settings.shared_by(threads), AtomicU64::new(0));
    let work = |member: &Member| {
        settings.check_cancelled()?;
        let result = work(member, &each).map_err(|it| it.within(format_args!("for {member}")))?;
        settings.advance(done.fetch_add(1, Relaxed) + 1).map(|()| result)
    };
    settings.progress.begin("games", count as u64);
    let mut members = family.members().peekable();
    while members.peek().is_some() {
        let batch = members.by_ref().take(threads * at_once).collect::<Result<Vec<_>>>()?;
        let results: Vec<Result<T>> = batch.par_iter().with_max_len(1).map(work).collect();
        batch.iter().zip(results).try_for_each(|(member, result)| take(member, result?))?;
    }
    Ok(())
}
