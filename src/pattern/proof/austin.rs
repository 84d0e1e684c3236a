use super::Proof;
use crate::game::code::Code;
use crate::table::Packed;
#[derive(Clone, Copy, Debug)]
pub(super) struct Splits;
impl Splits {
    pub(super) fn of(_: &Code) -> Option<Self> {
        None
    }
    pub(super) fn prove(self, _: &Packed) -> Option<Proof> {
        None
    }
}
