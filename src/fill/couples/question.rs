//! What a game may ask of the memo while it lists options, so that it can stop early.

use super::memo::{Key, Memo, REFUTABLE, hash_of};
use super::options::Options;

/// The question "is the nimber v?" about the component whose options are being listed.
pub(crate) struct Question<'a, K> {
    memo: Option<&'a Memo<K>>,
    /// The bit of v, or no bit if no single option can answer the question.
    asked: u64,
    /// The nimbers below 64 that options are known to have.
    found: u64,
    /// The options below this height of the stack have been looked up.
    height: (usize, usize),
}

impl<'a, K: Key> Question<'a, K> {
    pub(super) fn new(memo: &'a Memo<K>, value: u64, options: &Options<K>) -> Self {
        let asked = if value < REFUTABLE { 1 << value } else { 0 };
        Self { memo: Some(memo), asked, found: 0, height: options.height() }
    }

    /// For a caller that wants every option, and has no memo.
    pub(crate) fn none() -> Self {
        Self { memo: None, asked: 0, found: 0, height: (0, 0) }
    }

    /// Looks up the options given so far, and returns the nimbers below 64 that options have.
    pub(super) fn look_up(&mut self, options: &mut Options<K>) -> u64 {
        if let Some(memo) = self.memo {
            self.found |= options.look_up(self.height, memo);
            self.height = options.height();
        }
        self.found
    }
}

/// For a game that keeps its options to itself until it is clear that they are needed.
impl<K: Key> Question<'_, K> {
    #[inline(always)]
    pub(crate) fn has_memo(&self) -> bool {
        self.memo.is_some()
    }

    /// Starts to fetch what [`Self::nimber`] will read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, key: &K) {
        self.memo.inspect(|memo| memo.prefetch(hash_of(key)));
    }

    /// The nimber of a component, if the memo has it.
    #[inline(always)]
    pub(crate) fn nimber(&self, key: &K) -> Option<u64> {
        self.memo?.get(key, hash_of(key)).nimber()
    }

    /// Notes that options have these `nimbers`, a bit for each, and says whether v is among them.
    #[inline(always)]
    pub(crate) fn is_answered_by_nimbers(&mut self, nimbers: u64) -> bool {
        self.found |= nimbers;
        self.found & self.asked != 0
    }
}
