//! Decides a claim for all positions of a game whose values follow a proved law.

use super::cases::{Gap, Place, Question, decide};
use super::linear::{Names, truth, value};
use super::piece::{Exact, Linear, Obstacle, Piece};
use crate::claim::{Counterexample, Function, Statement, Variable, in_words, period_figure};
use crate::error::Result;
use crate::expr::Program;
use crate::pattern::Periodicity;
use crate::proof::law::Repeats;
use crate::proof::{GridRows, Law, ProvedPeriod};

/// The cases allowed for the claim's own thresholds and moduli: about a second.
const CLAIM_CASES: u64 = 1 << 22;

/// The further cases allowed for each heap up to the end of the first period.
const CASES_PER_HEAP: u64 = 4;

impl Repeats {
    fn value_on(&self, piece: &Piece, position: &[Linear]) -> Exact<Linear> {
        match self {
            Self::Heaps(proved) => heap_value(piece, proved, position[0]),
            Self::Kinds(kinds) => {
                let code = usize::try_from(piece.fixed(&position[0])?).ok();
                let proved = code.and_then(|code| kinds.get(code)).ok_or(Obstacle::NoPosition)?;
                heap_value(piece, proved, position[1])
            }
            Self::Grids(rows) => square_value(piece, rows, position[0], position[1], position[2]),
        }
    }
}

fn heap_value(piece: &Piece, proved: &ProvedPeriod, heap: Linear) -> Exact<Linear> {
    if piece.is_less(heap, Linear::constant(proved.first))? {
        return Err(Obstacle::NoPosition);
    }
    let Periodicity { preperiod, period, saltus } = proved.periodicity();
    let (early, turns) = piece.reduce(heap, preperiod, period)?;
    let early = proved.nimber(early).ok_or(Obstacle::Overflow)?;
    turns.times(saltus.into())?.plus(Linear::constant(early.0))
}

fn square_value(
    piece: &Piece,
    rows: &GridRows,
    cols: Linear,
    row: Linear,
    col: Linear,
) -> Exact<Linear> {
    let last = cols.minus(Linear::constant(1))?;
    let distance = last.minus(col)?;
    if piece.is_negative(row)? || piece.is_negative(col)? || piece.is_negative(distance)? {
        return Err(Obstacle::NoPosition);
    }
    // For each row from the top, the leftmost value of the row above, until one comes again.
    let mut above = vec![None];
    let cycle_start = loop {
        let leftmost = heap_value(piece, rows.below(above[above.len() - 1]), last)?;
        let leftmost = Some(piece.fixed(&leftmost)? as u64);
        match above.iter().position(|&earlier| earlier == leftmost) {
            Some(start) => break start,
            None => above.push(leftmost),
        }
    };
    let (row, _) = piece.reduce(row, cycle_start as u64, (above.len() - cycle_start) as u64)?;
    heap_value(piece, rows.below(above[row as usize]), distance)
}

/// What the laws say of a claim.
#[derive(Debug)]
pub(crate) enum Ruling {
    /// True in each of these cases, which cover every position that the claim speaks of.
    True {
        cases: u64,
        /// The first position at which the claim asks for one that does not exist.
        skipped: Option<Place>,
    },
    False(Counterexample),
    Open(Gap),
}

impl Statement {
    /// Decides the claim for all positions whose coordinates are at least `from`. `law` is that of
    /// its own game, and `others` are those of the other games.
    pub(crate) fn decide(&self, law: &Law, others: &[&Law], from: &[i64]) -> Result<Ruling> {
        let others: Option<Vec<_>> = others.iter().map(|other| other.repeats.as_ref()).collect();
        let (Some(law), Some(others)) = (&law.repeats, &others) else {
            return Ok(Ruling::Open(Gap::NotPeriodic));
        };
        let periods = [law].into_iter().chain(others.iter().copied()).flat_map(Repeats::periods);
        let heaps: u64 = periods.map(|it| it.pattern.preperiod + it.pattern.period).sum();
        let wholes = match law {
            Repeats::Heaps(proved) => vec![Piece::unbounded(&[from[0].max(proved.first as i64)])],
            Repeats::Kinds(kinds) => {
                let whole = |(code, proved): (i64, &ProvedPeriod)| {
                    Piece::unbounded(&[code, from[1].max(proved.first as i64)]).before(0, 1)
                };
                (0..).zip(kinds).map(whole).collect()
            }
            // The first variable is the distance to the right edge, which frees col from cols.
            Repeats::Grids(_) => vec![Piece::unbounded(&[0, from[1], from[2]])],
        };
        let trial = Trial { statement: self, law, others, from };
        let (mut cases, mut skipped, mut open) = (0, None, None);
        for whole in wholes {
            let decision = decide(&trial, whole, CLAIM_CASES + CASES_PER_HEAP * heaps);
            if let Some((place, corner)) = decision.failure {
                let is_first = open.is_none() && decision.gap.is_none_or(|(gap, _)| place < gap);
                let found = trial.explain(place, &corner)?;
                return Ok(found.map_or(Ruling::Open(Gap::Overflow), |found| {
                    Ruling::False(Counterexample { is_first, ..found })
                }));
            }
            cases += decision.true_cases;
            skipped = skipped.or(decision.skipped);
            open = open.or(decision.gap);
        }
        Ok(open.map_or(Ruling::True { cases, skipped }, |(_, gap)| Ruling::Open(gap)))
    }
}

struct Trial<'a> {
    statement: &'a Statement,
    law: &'a Repeats,
    others: &'a [&'a Repeats],
    from: &'a [i64],
}

impl Trial<'_> {
    fn on<'a>(&'a self, piece: &'a Piece) -> Exact<OnPiece<'a>> {
        let mut position = [0, 1, 2].map(|variable| piece.variable(variable));
        if let Repeats::Grids(_) = self.law {
            position[0] = position[0].plus(position[2])?.plus(Linear::constant(1))?;
        }
        Ok(OnPiece { trial: self, piece, position })
    }

    /// `None` if the position's own value is too large to state.
    fn explain(&self, place: Place, corner: &Piece) -> Result<Option<Counterexample>> {
        let Ok(names) = self.on(corner) else { return Ok(None) };
        let position = self.statement.named(&place);
        for program in self.statement.filter.iter().chain([&self.statement.claim]) {
            if let Err(Obstacle::Undefined(fault)) = value(&program.root, &names) {
                return Err(program.error(fault, in_words(&position)));
            }
        }
        let evaluate = |program: &Program| value(&program.root, &names).ok()?.as_constant();
        Ok(self.law.value_on(corner, &names.position).ok().map(|own| {
            self.statement.counterexample(position, own.at_corner() as u128, true, &evaluate)
        }))
    }
}

impl Question for Trial<'_> {
    fn truth(&self, piece: &Piece) -> Exact<bool> {
        let names = self.on(piece)?;
        let too_narrow = matches!(self.law, Repeats::Grids(_))
            && piece.is_less(names.position[0], Linear::constant(self.from[0]))?;
        let passes = |filter: &Program| truth(&filter.root, &names);
        if too_narrow || !self.statement.filter.as_ref().map_or(Ok(true), passes)? {
            return Err(Obstacle::NotChosen);
        }
        truth(&self.statement.claim.root, &names)
    }

    fn place(&self, piece: &Piece) -> Option<Place> {
        Some(self.on(piece).ok()?.position.map(|coordinate| coordinate.at_corner()))
    }
}

struct OnPiece<'a> {
    trial: &'a Trial<'a>,
    piece: &'a Piece,
    /// The coordinates, and zeros after them.
    position: [Linear; 3],
}

impl Names for OnPiece<'_> {
    fn piece(&self) -> &Piece {
        self.piece
    }

    fn variable(&self, index: usize) -> Exact<Linear> {
        let Trial { statement, law, .. } = self.trial;
        let nimber = || law.value_on(self.piece, &self.position);
        match statement.variables[index].expect("a variable that the claim reads") {
            Variable::Parameter(_) => Err(Obstacle::Overflow),
            Variable::Coordinate(column) => Ok(self.position[column]),
            Variable::Nimber => nimber(),
            Variable::Loses => Ok(Linear::constant(self.piece.is_zero(nimber()?)?)),
            Variable::Period(figure) => {
                let kind = if statement.has_kinds { self.position[0].at_corner() } else { 0 };
                Ok(Linear::constant(period_figure(
                    law.periods()[kind as usize].periodicity(),
                    figure,
                )))
            }
        }
    }

    fn call(&self, function: usize, arguments: &[Linear]) -> Exact<Linear> {
        let Trial { statement, law, others, .. } = self.trial;
        match statement.functions[function] {
            Function::Own => law.value_on(self.piece, arguments),
            Function::Kind(code) => {
                law.value_on(self.piece, &[Linear::constant(code), arguments[0]])
            }
            Function::Other(index) => others[index].value_on(self.piece, arguments),
            Function::List => unreachable!("a game of lists has no period"),
        }
    }
}
