//! A rule file as a [`Ruleset`].

use std::sync::Arc;

use super::file::options::Part;
use super::file::{RuleFile, Scratch};
use super::heap::HeapRules;
use super::heap_kinds::HeapKind;
use super::plan::Plan;
use super::{Ruleset, Visit, Visited};
use crate::error::Result;
use crate::table::{Bounds, Shape, Subset};

impl Ruleset for RuleFile {
    fn canonical(&self) -> String {
        self.heap.as_ref().map_or_else(|| self.lines.join("; "), HeapRules::canonical)
    }

    fn describe(&self) -> String {
        let plainly = self.heap.as_ref().map_or(String::new(), |heap| heap.describe() + " ");
        format!("{plainly}The rules are written: {}.", self.lines.join("; "))
    }

    fn rule_text(&self) -> Option<String> {
        Some(self.lines.join("\n") + "\n")
    }

    fn dimension(&self) -> usize {
        usize::from(self.has_kinds()) + self.columns.len()
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.options_with(position, &mut Scratch::default(), visit)
    }

    fn splits(&self) -> bool {
        let mut moves = self.kinds.iter().flat_map(|kind| &kind.moves);
        moves.any(|rule| !matches!(rule.parts[..], [] | [Part::Position(_)]))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let axes = self.axes(bounds)?;
        if let Some(shape) = self.in_order(&axes) {
            return shape;
        }
        let cuboid = self.cuboid(axes)?;
        let existing = self.existing(&cuboid)?;
        let whole: Arc<dyn Shape> = Arc::new(cuboid.with_kinds(self.kinds()));
        Ok(match existing {
            Some(marks) => Subset::of(whole, marks),
            None => whole,
        })
    }

    fn plan(&self, bounds: &Bounds) -> Result<Option<Plan>> {
        self.plan_in_order(&self.axes(bounds)?).transpose()
    }

    fn kinds(&self) -> Vec<String> {
        self.kinds.iter().map(|kind| kind.name.clone()).filter(|name| !name.is_empty()).collect()
    }

    fn heap_rules(&self) -> Option<&HeapRules> {
        self.heap.as_ref()
    }

    fn heap_kinds(&self) -> Option<Vec<HeapKind>> {
        self.heap_kinds.clone()
    }

    fn rule_file(&self) -> Option<&RuleFile> {
        Some(self)
    }
}
