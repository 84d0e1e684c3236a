//! How an expression reads a list.
//!
//! Every value is a number, so a list is a variable that holds a *handle*, and two lookups give the
//! length and the entries of the list behind a handle. All that users write about lists is expanded
//! into loops over those.

use super::compile::Scope;
use super::fold::{Fold, FoldExpr};
use super::operators::{Binary, Comparison};
use super::program::Lookup;
use super::syntax::{Expr, Kind};

/// The name of a position's whole list.
pub(crate) const WHOLE_LIST: &str = "heaps";

/// The two lookups, with their numbers of arguments. No text can spell them.
const LIST_LOOKUPS: [(&str, usize); 2] = [("len#", 1), ("entry#", 2)];

const HANDLE: &str = "#list";

/// The variable that holds the handle of the list called `name`.
pub(crate) fn handle_of(name: &str) -> String {
    format!("{name}{HANDLE}")
}

/// The lookups where there is just one list, whatever its handle.
pub(crate) struct OneList<'a>(pub(crate) &'a [i64]);

impl Lookup for OneList<'_> {
    #[inline]
    fn get(&self, _: usize, arguments: &[i64]) -> Option<i64> {
        arguments.get(1).map_or(Some(self.0.len() as i64), |&place| {
            self.0.get((place as usize).wrapping_sub(1)).copied()
        })
    }
}

impl Scope {
    /// This scope, with the two lookups after its own functions.
    pub(crate) fn with_lists(mut self) -> Self {
        self.functions.extend(LIST_LOOKUPS.map(|(name, arguments)| (name.to_owned(), arguments)));
        self
    }
}

impl Expr {
    /// The length of the list with this `handle`.
    pub(crate) fn length_of(handle: &str) -> Self {
        Kind::Call(LIST_LOOKUPS[0].0.to_owned(), vec![Self::name(handle)]).into()
    }

    /// The entry at `place`, which counts from 1 and must lie within the list.
    pub(crate) fn entry_of(handle: &str, place: Self) -> Self {
        Kind::Call(LIST_LOOKUPS[1].0.to_owned(), vec![Self::name(handle), place]).into()
    }

    /// The handle, if this is one.
    pub(crate) fn as_handle(&self) -> Option<&str> {
        let Kind::Name(name) = &self.kind else { return None };
        name.ends_with(HANDLE).then_some(name)
    }

    /// The handle, if this is the length of a list.
    pub(crate) fn as_length(&self) -> Option<&str> {
        let Kind::Call(name, arguments) = &self.kind else { return None };
        (name == LIST_LOOKUPS[0].0).then(|| arguments[0].as_handle())?
    }

    /// The handle and the place, if this is an entry of a list. The place may lie outside it.
    pub(crate) fn as_entry(&self) -> Option<(&str, &Self)> {
        let Kind::Call(name, arguments) = &self.kind else { return None };
        let place = arguments.get(1).filter(|_| name == LIST_LOOKUPS[1].0)?;
        let place = if let Kind::Binary(Binary::Index, it, _) = &place.kind { it } else { place };
        Some((arguments[0].as_handle()?, place))
    }

    /// Whether it reads any list.
    pub(crate) fn reads_lists(&self) -> bool {
        self.contains(&|part| part.as_handle().is_some())
    }

    /// The same as a loop over a list, if it is a short form of one, such as `sum(heaps)`.
    pub(super) fn as_loop(&self, is_list: impl Fn(&Self) -> bool) -> Option<Self> {
        const NAME: &str = "x#";
        let entry = Self::name(NAME);
        let (operation, list, body) = match &self.kind {
            Kind::Call(name, arguments) if arguments.len() == 1 => {
                (Fold::ALL.into_iter().find(|it| it.spelling() == name)?, &arguments[0], entry)
            }
            Kind::Binary(operator @ (Binary::Max | Binary::Min), list, same)
                if matches!(list.kind, Kind::Set(_)) && list == same =>
            {
                (if *operator == Binary::Max { Fold::Max } else { Fold::Min }, &**list, entry)
            }
            Kind::In(sought, members) if members.len() == 1 => {
                (Fold::Any, &members[0], Self::compare(entry, Comparison::Equal, *sought.clone()))
            }
            _ => return None,
        };
        let (name, members) = (NAME.to_owned(), vec![(list.clone(), None)]);
        let fold = FoldExpr { operation, name, members, conditions: Vec::new(), body };
        is_list(list).then(|| Self::from(Kind::Fold(fold.into())).placed_at(self.span))
    }
}
