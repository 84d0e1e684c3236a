//! The checkpoint of a search for a misère quotient: the last one that was verified.

use std::sync::Arc;

use super::file::CheckpointFile;
use crate::error::{Error, Result};
use crate::fill::quotient::{Candidate, Element, LARGEST_ORDER, Monoid, Stop};
use crate::progress::Silent;
use crate::proof::QuotientProver;
use crate::settings::Settings;
use crate::store::archive::{self, damaged};
use crate::store::contents::{Contents, QuotientHeader};
use crate::table::Packed;

impl CheckpointFile {
    /// Gives `prover` what the file holds of the heaps up to `last`. The prover verifies it again.
    pub(crate) fn load_quotient(
        &self,
        prover: &mut QuotientProver,
        last: u64,
        settings: &Settings,
    ) -> Result<()> {
        let heaps = self.resume(|file| {
            let (heap, saved) = match self.read(file, settings)? {
                (Contents::Quotient(header), arrays) => (header.heap, candidate(arrays, settings)?),
                (other, _) => return Err(other.is_no("misère quotient")),
            };
            match prover.resume(saved, heap, last, settings) {
                Ok(()) => Ok(heap + 1),
                Err(Stop::Failed(error) | Stop::Endless(error)) => Err(error),
                Err(_) => Err(Error::limit("its heaps do not fit in memory; raise --memory")),
            }
        })?;
        self.set_heaps(heaps.unwrap_or(0));
        Ok(())
    }

    /// Saves if `urgent` or due.
    pub(crate) fn keep_quotient(
        &self,
        prover: &QuotientProver,
        urgent: bool,
        settings: &Settings,
    ) -> Result<()> {
        if !self.is_due(prover.sizes(), urgent) {
            return Ok(());
        }
        // A search that is cancelled must still be verified, to be saved.
        let uncancelled = settings.clone().with_progress(Arc::new(Silent));
        let Some(quotient) = prover.quotient(&uncancelled)? else { return Ok(()) };
        let Candidate { monoid, in_p, pretending } = &**quotient.monoid();
        let packed = |elements: &[Element]| elements.iter().map(|&it| u64::from(it)).collect();
        let in_p = in_p.iter().map(|&it| u64::from(it)).collect();
        let arrays: [&Packed; 3] = [&packed(&monoid.products), &in_p, &packed(pretending)];
        let header = QuotientHeader { rules: self.rules.clone(), heap: quotient.last_heap() };
        self.save_heaps(prover.sizes(), true, |out| {
            archive::write(out, &Contents::Quotient(header), &arrays)
        })
    }
}

fn candidate(arrays: Vec<Packed>, settings: &Settings) -> Result<Candidate> {
    let fits = |[products, in_p, pretending]: &[Packed; 3]| {
        in_p.len() <= LARGEST_ORDER as u64
            && products.len() == in_p.len() * in_p.len()
            && products.max().max(pretending.max()) < in_p.len()
    };
    let arrays = <[Packed; 3]>::try_from(arrays).ok().filter(fits);
    let [products, in_p, pretending] = arrays.ok_or_else(|| damaged("its parts disagree"))?;
    let order = in_p.len() as usize;
    settings.require_memory(Candidate::bytes_to_keep(order) as u128, "the saved quotient")?;
    let elements = |array: Packed| array.iter().map(|it| it as Element).collect();
    let monoid = Monoid { order, products: elements(products) };
    let in_p = in_p.iter().map(|it| it != 0).collect();
    Ok(Candidate { monoid, in_p, pretending: elements(pretending) })
}
