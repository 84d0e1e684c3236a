//! A heap game as a [`Ruleset`].

use std::sync::Arc;

use super::heap::HeapRules;
use super::{Ruleset, Visit, Visited, heap_options, heap_text};
use crate::error::Result;
use crate::prose::one_of;
use crate::table::{Bounds, Cuboid, Shape};

const DEFAULT_HEAPS: u64 = 100;

impl Ruleset for HeapRules {
    fn canonical(&self) -> String {
        match self {
            Self::Code(code) => code.to_string(),
            Self::Subtraction(set) => format!("sub:{set}"),
            Self::Sequence(sequence) => format!("sub:{}", sequence.name()),
            Self::AllBut(set) if set.runs().is_empty() => "nim".to_owned(),
            Self::AllBut(set) => format!("allbut:{set}"),
        }
    }

    fn describe(&self) -> String {
        let removal = match self {
            Self::Code(code) => return code.describe(),
            Self::Subtraction(set) if set.largest() == 1 => "1 token".to_owned(),
            Self::Subtraction(set) => format!("{} tokens", one_of(&set.listed(" to "))),
            Self::Sequence(sequence) => {
                let first: Vec<_> = sequence.up_to(120)[..5].iter().map(u64::to_string).collect();
                format!("{}, … tokens ({})", first.join(", "), sequence.name())
            }
            Self::AllBut(set) if set.runs().is_empty() => {
                "any positive number of tokens".to_owned()
            }
            Self::AllBut(set) => {
                format!("any positive number of tokens except {}", one_of(&set.listed(" to ")))
            }
        };
        format!("From one heap, remove {removal}.")
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        heap_options::visit(self, position[0] as u64, visit)
    }

    fn rule_text(&self) -> Option<String> {
        Some(heap_text::text(self))
    }

    fn rule_text_is_exact(&self) -> bool {
        heap_text::is_exact(self)
    }

    fn splits(&self) -> bool {
        matches!(self, Self::Code(code) if code.most_heaps().is_none_or(|heaps| heaps > 1))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let axes = bounds.axes(&["n"], DEFAULT_HEAPS)?;
        Ok(Arc::new(Cuboid::within_limit(vec!["n".to_owned()], axes)?))
    }

    fn heap_rules(&self) -> Option<&HeapRules> {
        Some(self)
    }
}
