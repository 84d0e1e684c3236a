//! Claims about games of lists, away from any table.

use super::names::{Function, Statement, Variable};
use super::witness::{Counterexample, Value};
use super::{Claim, Text};
use crate::expr::{Expr, Kind, Lookup, OneList, Program, Source, Span, WHOLE_LIST};
use crate::table::spell_list;

/// An expression of our own, which has no place in the user's text.
fn written(text: &str) -> Expr {
    let mut expr = Expr::parse(&Source::new("", text)).expect("an expression");
    expr.for_each_mut(&mut |part| part.span = Span::default());
    expr
}

/// Puts `value` in the place of `name`, except inside a loop that has a variable of that name.
fn replace_free(expr: &mut Expr, name: &str, value: &Expr) {
    match &mut expr.kind {
        Kind::Name(own) if own == name => *expr = value.clone().placed_at(expr.span),
        Kind::Fold(fold) if fold.name == name => {
            let ends =
                fold.members.iter_mut().flat_map(|(first, last)| [first].into_iter().chain(last));
            ends.for_each(|end| replace_free(end, name, value));
        }
        _ => expr.children_mut().into_iter().for_each(|part| replace_free(part, name, value)),
    }
}

impl Claim {
    /// This claim, made only where `condition` is true. That is evaluated before any filter.
    pub(crate) fn and_where(&self, condition: &str) -> Self {
        let (source, own) = self.filter.clone().map(|it| (it.source, it.expr)).unzip();
        let expr = Expr::all([written(condition)].into_iter().chain(own).collect());
        Self { filter: Some(Text { source: source.unwrap_or_default(), expr }), ..self.clone() }
    }

    /// This claim, in which `name` is the length of the list.
    pub(crate) fn with_length_as(&self, name: &str) -> Self {
        let (mut claim, length) = (self.clone(), written(&format!("len({WHOLE_LIST})")));
        for text in [&mut claim.text].into_iter().chain(&mut claim.filter) {
            replace_free(&mut text.expr, name, &length);
        }
        claim
    }
}

/// Reads one list, and no other game.
struct Entries<'a>(&'a Statement, OneList<'a>);

impl Lookup for Entries<'_> {
    fn get(&self, function: usize, arguments: &[i64]) -> Option<i64> {
        matches!(self.0.functions[function], Function::List)
            .then(|| self.1.get(function, arguments))?
    }
}

impl Statement {
    /// The counterexample that a `position` with these open `parameters` is, if it is one. Its
    /// nimber is `value` if that `is_exact`, and otherwise only its being 0 or not is known.
    pub(crate) fn refuted_by(
        &self,
        parameters: &[i64],
        position: &[i64],
        (value, is_exact): (u64, bool),
    ) -> Option<Counterexample> {
        let columns = self.shape.columns();
        let (numbers, list) = position.split_at(columns.len() - 1);
        let variable = |variable: &Option<Variable>| match *variable {
            None => Some(0),
            Some(Variable::Parameter(index)) => Some(parameters[index]),
            Some(Variable::Coordinate(index)) => Some(numbers.get(index).copied().unwrap_or(0)),
            Some(Variable::Nimber) => i64::try_from(value).ok().filter(|&it| is_exact || it == 0),
            Some(Variable::Loses) => Some((value == 0).into()),
            Some(Variable::Period(_)) => None,
        };
        let variables = self.variables.iter().map(variable).collect::<Option<Vec<_>>>()?;
        let evaluate = |program: &Program| {
            Some(i128::from(program.evaluate(&variables, &Entries(self, OneList(list))).ok()??))
        };
        let is_made = self
            .filter
            .iter()
            .chain([&self.in_scope])
            .all(|it| evaluate(it).is_some_and(|truth| truth != 0));
        (is_made && evaluate(&self.claim)? == 0).then_some(())?;
        let values = parameters.iter().chain(numbers).map(|&it| Value::Number(it.into()));
        let names = self.parameters.open.iter().chain(columns).cloned();
        let position = names.zip(values.chain([Value::Name(spell_list(list))])).collect();
        let found = self.counterexample(position, value.into(), is_exact || value == 0, &evaluate);
        Some(Counterexample { is_first: false, ..found })
    }
}
