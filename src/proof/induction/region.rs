//! The search for a region that play never leaves. The prover for that region checks it again.

use super::moves::Moves;
use super::{Induction, PROOF_STEPS, in_a_numeration};
use crate::automata::{Formula, Predicate, Solver};
use crate::error::Result;
use crate::expr::{Expr, Source};
use crate::proof::sentence::{Decided, Term};
use crate::settings::Settings;

/// A condition, and its predicate for each kind.
type Condition = (Expr, Vec<Predicate>);

impl Induction {
    /// The least region that some of the `conditions` describe and that no move leaves, as few of them.
    /// There are none if that is the whole game.
    pub(crate) fn closed_region(
        &self,
        conditions: &[Expr],
        settings: &Settings,
    ) -> Result<Vec<Expr>> {
        if conditions.is_empty() {
            return Ok(Vec::new());
        }
        let region = in_a_numeration(None, |numeration| {
            let mut moves = Moves::new(&self.rules, numeration)?;
            let solver = &mut Solver::new(numeration, PROOF_STEPS / 8, settings);
            let stated = |it: &Expr| Some((it.clone(), self.predicates(it, &mut moves, solver)?));
            let mut kept: Vec<_> = conditions.iter().filter_map(stated).collect();
            // Leaving a condition out widens the region, so that moves may then break another.
            while let Some(broken) = first_broken(&kept, &moves, solver)? {
                kept.remove(broken);
            }
            for index in (0..kept.len()).rev() {
                let (own, others) = (kept.remove(index), all_of(&kept, &moves));
                let fails = others.iter().zip(&own.1).map(|(others, own)| {
                    others.of(&moves.position).and(&!own.of(&moves.position)).for_some_values()
                });
                if solver.is_satisfiable(&Formula::any(fails))? {
                    kept.insert(index, own);
                }
            }
            Ok(kept.into_iter().map(|condition| condition.0).collect())
        });
        settings.check_cancelled()?;
        Ok(region.unwrap_or_default())
    }

    /// `None` unless automata can express `condition`, and it has a value everywhere.
    fn predicates(
        &self,
        condition: &Expr,
        moves: &mut Moves,
        solver: &mut Solver,
    ) -> Option<Vec<Predicate>> {
        let program = self.rules.scope().compile(condition, &Source::default()).ok()?;
        let of_kind = |(kind, domain): (i128, &Predicate)| {
            let coordinates = moves.position.iter().copied().map(Term::track);
            let names = Vec::from_iter(coordinates.chain([Term::constant(kind)]));
            let test = moves.arithmetic.test(&program, &names).ok()?;
            let has_fault =
                solver.is_satisfiable(&domain.of(&moves.position).and(&test.fault)).ok()?;
            (!has_fault).then(|| Predicate::new("condition", "", moves.position.len(), test.value))
        };
        (0..).zip(&moves.domains).map(of_kind).collect()
    }
}

/// For each kind, the positions at which all `conditions` hold.
fn all_of(conditions: &[Condition], moves: &Moves) -> Vec<Predicate> {
    let of_kind = |(kind, domain): (usize, &Predicate)| {
        let each = [domain].into_iter().chain(conditions.iter().map(|it| &it.1[kind]));
        let all = Formula::all(each.map(|it| it.of(&moves.position)));
        Predicate::new("region", "", moves.position.len(), all)
    };
    moves.domains.iter().enumerate().map(of_kind).collect()
}

/// The first of `conditions` that some move breaks from where all hold.
fn first_broken(
    conditions: &[Condition],
    moves: &Moves,
    solver: &mut Solver,
) -> Decided<Option<usize>> {
    let region = all_of(conditions, moves);
    for (index, (_, condition)) in conditions.iter().enumerate() {
        if solver.is_satisfiable(&moves.leaves(&region, condition))? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
