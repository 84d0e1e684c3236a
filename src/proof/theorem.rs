//! The names of the theorems.

/// A theorem that a proof rests on. It displays as its name. `docs/theorems.md` states each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
pub(crate) enum Theorem {
    #[strum(to_string = "finite subtraction")]
    FiniteSubtraction,
    #[strum(to_string = "all-but subtraction")]
    AllButSubtraction,
    #[strum(to_string = "Guy–Smith")]
    GuySmith,
    #[strum(to_string = "Guy–Smith for several kinds")]
    GuySmithForKinds,
    Austin,
    #[strum(to_string = "bounded turning")]
    BoundedTurning,
    #[strum(to_string = "sparse window")]
    SparseWindow,
    #[strum(to_string = "token grid")]
    TokenGrid,
    #[strum(to_string = "misère periodicity")]
    MiserePeriodicity,
    #[strum(to_string = "induction")]
    Induction,
    #[strum(to_string = "induction on lists")]
    ListInduction,
}
