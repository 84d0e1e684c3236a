//! Which parameters of a rule file are sets.

use super::syntax::{Body, Line, Parameter, Preset, RuleText};
use crate::expr::{Expr, Kind};

impl RuleText {
    /// Whether the parameter `name` has a set as its default, or stands where only a set can.
    pub(crate) fn takes_set(&self, name: &str) -> bool {
        let is_set = |part: &Expr| matches!(&part.kind, Kind::Set(set) if set == name);
        let uses = |expr: &Expr| expr.contains(&is_set);
        let in_parameter = |parameter: &Parameter| match &parameter.default {
            Some(Preset::Set(_)) if parameter.name.text == name => true,
            Some(Preset::Set(members)) => {
                members.iter().any(|(first, last)| uses(first) || last.as_ref().is_some_and(uses))
            }
            Some(Preset::Number(expr)) => uses(expr),
            None => false,
        };
        let in_line = |line: &Line| match &line.body {
            Body::Domain(conditions) => conditions.iter().any(uses),
            Body::Move(rule) => rule.clone().exprs().into_iter().any(|it| uses(it)),
        };
        self.parameters.iter().any(in_parameter)
            || self.defs.iter().any(|def| uses(&def.body))
            || self.lines.iter().any(in_line)
    }
}
