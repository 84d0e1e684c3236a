//! The nimbers that one thread has needed lately, in front of the memo.
//!
//! The table holds every turned and flipped image of a component. So a look-up needs no canonical
//! form, which would take longer than finding the component did.

use crate::fill::couples::Recent;
use crate::rules::cells::Word;

/// The highest bits of an entry, which hold the nimber. A shape that reaches them is not kept.
const NIMBER_BITS: u32 = 4;

/// The table starts so small, since most searches are. More bytes would crowd the caches.
const FEWEST_ENTRIES: usize = 1 << 8;
const MOST_BYTES: usize = 2 << 20;

#[inline(always)]
fn place<W: Word>(recent: &Recent<W>, shape: W) -> usize {
    let mix =
        |hash: u64, limb: u64| (hash.rotate_left(29) ^ limb).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(shape.limbs().fold(0, mix)) * recent.entries.len() as u128) >> 64) as usize
}

/// The nimber of `shape`, which is not empty.
#[inline(always)]
pub(super) fn get<W: Word>(recent: &Recent<W>, shape: W) -> Option<u64> {
    let entry = *recent.entries.get(place(recent, shape))?;
    let nimber = entry.limb(W::LIMBS - 1) >> (64 - NIMBER_BITS);
    std::hint::select_unpredictable(
        entry << NIMBER_BITS >> NIMBER_BITS == shape,
        Some(nimber),
        None,
    )
}

#[inline(always)]
pub(super) fn put<W: Word>(recent: &mut Recent<W>, shape: W, nimber: u64) {
    let len = recent.entries.len();
    if recent.added >= len / 2 && size_of_val(&recent.entries[..]) < MOST_BYTES {
        let len = (4 * len).clamp(FEWEST_ENTRIES, MOST_BYTES / size_of::<W>());
        *recent = Recent { entries: vec![W::EMPTY; len], added: 0 };
    }
    if nimber >> NIMBER_BITS == 0 && shape.last() < W::BITS - NIMBER_BITS {
        let place = place(recent, shape);
        recent.entries[place] = shape | W::of_limbs(&[nimber]) << (W::BITS - NIMBER_BITS);
        recent.added += 1;
    }
}
