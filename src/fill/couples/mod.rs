//! The search for games that fall into components, by questions of the form "is the nimber v?".
//!
//! The mex rule needs the nimber of every option. A question needs far less: one option with the
//! nimber v shows that the position's nimber is not v, and the other options are never searched.
//! Lemoine and Viennot call a position with such a value a *couple*.
//!
//! ```text
//! is(component, v):
//!     look the options up in the memo; the nimbers found there are refuted
//!     if v is refuted, or some option has the nimber v: store the refuted values; return false
//!     for u in 0..v, unless u is refuted:
//!         if no option has the nimber u: store "the nimber is u"; return false
//!     store "the nimber is v"; return true
//!
//! an option has the nimber u if is(its largest component, u xor the nimbers of its others)
//! ```
//!
//! Most questions end at an option that falls into small components of known nimbers. So a game may
//! have such options looked up as it finds them, and never list the others.
//!
//! All threads search from the root and share the memo. A thread puts off an option that another is
//! searching, and leaves a question as soon as another has answered it. The memo holds only true
//! statements, so neither the order of the threads nor what is forgotten can change an answer.

mod memo;
mod options;
mod question;
mod shared;
mod worker;

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, Result};
pub(crate) use memo::{Fact, Key, Memo, WORK_LEVELS};
pub(crate) use options::{Options, Recent};
pub(crate) use question::Question;
pub(crate) use shared::Couples;
use shared::Shared;
use worker::{Reach, Stop, Worker};

/// Most questions are small, so each is first tried on the caller's thread and stack.
const ALONE: Reach = Reach { depth: 100, positions: 1 << 10, has_company: false };

/// The stack of a searching thread. Only the pages in use take memory.
const STACK_BYTES: usize = 256 << 20;

/// What one move of a line of play takes of the stack at most, apart from copies of its key.
const FRAME_BYTES: usize = 2560;

/// The threads of all searches. Searches that run side by side, as for a family, share the cores.
static SEARCHING: AtomicUsize = AtomicUsize::new(0);

/// The effort of one unit of size, such as a cell.
pub(crate) const UNIT: i64 = 100;

/// A game whose positions and components are both of the type `K`.
pub(crate) trait Arena<K>: Sync {
    /// Gives the components of `position`, as one option.
    fn split(&self, position: &K, options: &mut Options<K>);

    /// Gives the options of a component. It may stop as soon as `question` is answered.
    fn options(&self, part: &K, options: &mut Options<K>, question: &mut Question<K>);

    /// A fact that says whether the nimber of `part` is `value`, if the game has a quicker way to
    /// one than this search. With it comes the number of positions that would take as long.
    fn answer(&self, _part: &K, _value: u64) -> Option<(Fact, u64)> {
        None
    }

    /// A guess at how long a component takes to search, where each unit of size counts [`UNIT`].
    /// It has no bearing on any value.
    fn effort(&self, _part: &K, size: u32) -> i64 {
        UNIT * i64::from(size)
    }

    /// About how much memory a key holds outside itself.
    fn key_bytes(&self) -> u64 {
        0
    }

    /// The memory that this key holds outside itself.
    fn bytes_of(&self, _key: &K) -> u64 {
        self.key_bytes()
    }
}

/// Is shown the memo now and then while a search runs, so that it can save what is there.
pub(crate) type MemoSaver<'a, K> = dyn Fn(&Memo<K>) -> Result<()> + Sync + 'a;

impl<K: Key> Couples<K> {
    /// The nimber of `position`. If `value` is given, any other number may stand for "not that".
    pub(crate) fn ask(
        &mut self,
        arena: &dyn Arena<K>,
        position: &K,
        value: Option<u64>,
        saver: Option<&MemoSaver<K>>,
    ) -> Result<u64> {
        let mut shared = Shared::new(arena, self, saver);
        self.settings.check_cancelled()?;
        shared.tend()?;
        match Worker::new(&shared, ALONE).run(position, value) {
            Ok(answer) => Ok(answer),
            Err(Stop::Failed(error)) => Err(*error),
            Err(_) => {
                shared.invite();
                together(&shared, self.threads, position, value)
            }
        }
    }
}

/// The threads are not those of the rayon pool, because they need deep stacks and wait for each other.
fn together<'a, K: Key>(
    shared: &'a Shared<'a, K>,
    threads: usize,
    position: &K,
    value: Option<u64>,
) -> Result<u64> {
    let threads = threads.saturating_sub(SEARCHING.load(Relaxed)).max(1);
    let depth = STACK_BYTES / (FRAME_BYTES + 8 * size_of::<K>());
    let reach = Reach { depth, positions: u64::MAX, has_company: threads > 1 };
    let search = || {
        SEARCHING.fetch_add(1, Relaxed);
        // The search ends for all threads when one of them ends, even by a panic in a game's own code.
        scopeguard::defer! {
            shared.is_over.store(true, Relaxed);
            SEARCHING.fetch_sub(1, Relaxed);
        }
        Worker::new(shared, reach).run(position, value)
    };
    std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search);
        let workers = (0..threads).map(spawn).collect::<Result<Vec<_>, _>>();
        let workers = workers.map_err(|error| {
            shared.is_over.store(true, Relaxed);
            Error::limit(format_args!(
                "cannot start the threads of the search, which reserve {} MiB each: {error}; lower \
                 --threads or raise the limit (see `ulimit -v`)",
                STACK_BYTES >> 20
            ))
        })?;
        let mut answer = None;
        for worker in workers {
            match worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(found) => answer = Some(Ok(found)),
                Err(Stop::Failed(error)) => answer = answer.or(Some(Err(*error))),
                Err(_) => {}
            }
        }
        answer.expect("the first thread to end has an answer or an error")
    })
}
