//! Candidates for the law of a game.

use std::sync::Arc;

use super::moves::Rules;
use crate::automata::{DigitTable, Formula, Numeration, Track};
use crate::error::Result;
use crate::expr::{Expr, Program, Source};
use crate::proof::sentence::{Arithmetic, Decided, Term};

/// A longer formula would bury the argument that quotes it.
const LONGEST_QUOTED: usize = 2000;

/// Each list has an entry for each kind, or one for all. A table reads the coordinates.
#[derive(Clone, Debug)]
pub(crate) enum Candidate {
    Nimbers(Vec<Expr>),
    /// True exactly at the P-positions.
    Losing(Vec<Expr>),
    NimberTables(Vec<DigitTable>),
    /// The output is 0 exactly at the P-positions.
    OutcomeTables(Vec<DigitTable>),
    /// The output is not 0 exactly where one more track holds the nimber.
    NimberRelations(Vec<DigitTable>),
}

/// A statement about the value of every position.
pub(crate) trait Describe {
    /// The values that a position of this `kind` may have. Its `width` coordinates are the first
    /// tracks, and the next is the value: 0 for a P-position, and otherwise its nimber or, under
    /// misère play, any positive number. Any other track is taken to have a suitable value.
    fn allows(&self, arithmetic: &mut Arithmetic, kind: usize, width: usize) -> Decided<Formula>;

    /// Whether it fixes the nimbers, or else only the outcomes. `None` has the automata find out.
    fn has_nimbers(&self) -> Option<bool>;

    /// The numeration of its tables, if it has any.
    fn numeration(&self) -> Option<Numeration> {
        None
    }

    /// The statement as the subject of a sentence, such as "the formula g = n % 3".
    fn in_words(&self) -> String;
}

pub(super) struct Compiled<'a> {
    candidate: &'a Candidate,
    programs: Vec<Program>,
    kinds: Vec<String>,
}

impl Candidate {
    pub(super) fn compile(&self, rules: &Rules) -> Result<Compiled<'_>> {
        let kinds: Vec<_> = rules.kinds.iter().map(|kind| kind.name.clone()).collect();
        let scope = rules.scope();
        let count = self.formulas().len() + self.tables().len();
        assert!(count == 1 || count == kinds.len(), "one entry for each kind, or one for all");
        let programs = self.formulas().iter().map(|expr| scope.compile(expr, &Source::default()));
        Ok(Compiled { candidate: self, programs: programs.collect::<Result<_>>()?, kinds })
    }

    fn formulas(&self) -> &[Expr] {
        if let Self::Nimbers(formulas) | Self::Losing(formulas) = self { formulas } else { &[] }
    }

    fn tables(&self) -> &[DigitTable] {
        match self {
            Self::Nimbers(_) | Self::Losing(_) => &[],
            Self::NimberTables(it) | Self::OutcomeTables(it) | Self::NimberRelations(it) => it,
        }
    }
}

impl Describe for Compiled<'_> {
    fn allows(&self, arithmetic: &mut Arithmetic, kind: usize, width: usize) -> Decided<Formula> {
        let (tracks, value) = (Vec::from_iter(0..=width as Track), width as Track);
        let position = &tracks[..width];
        let mut names: Vec<_> = position.iter().copied().map(Term::track).collect();
        names.push(Term::constant(kind as i128));
        let program = || &self.programs[kind % self.programs.len()];
        let table = |tables: &[DigitTable]| Arc::new(tables[kind % tables.len()].clone());
        let loses_where = |losing: &Formula| !losing.differs_from(&Formula::is(value, 0));
        Ok(match self.candidate {
            Candidate::Nimbers(_) => {
                let nimber = arithmetic.evaluate(program(), &names)?;
                arithmetic.equal(&Term::track(value), &nimber.value)?.and(&!nimber.fault)
            }
            Candidate::Losing(_) => {
                let losing = arithmetic.test(program(), &names)?;
                loses_where(&losing.value).and(&!losing.fault)
            }
            Candidate::NimberTables(tables) => Formula::output(&table(tables), position, value),
            Candidate::OutcomeTables(tables) => {
                loses_where(&Formula::table(&table(tables), position, 0))
            }
            Candidate::NimberRelations(tables) => !Formula::table(&table(tables), &tracks, 0),
        })
    }

    fn has_nimbers(&self) -> Option<bool> {
        Some(!matches!(self.candidate, Candidate::Losing(_) | Candidate::OutcomeTables(_)))
    }

    fn numeration(&self) -> Option<Numeration> {
        self.candidate.tables().first().map(|table| table.numeration)
    }

    fn in_words(&self) -> String {
        let spell = |formula: &Expr| match self.candidate {
            _ if formula.to_string().len() > LONGEST_QUOTED => {
                format!("a formula of {} characters", formula.to_string().len())
            }
            Candidate::Nimbers(_) => format!("`g == ({formula})`"),
            _ => format!("`P == ({formula})`"),
        };
        match (self.candidate.formulas(), self.candidate.tables()) {
            ([], [_]) => "a learned automaton".to_owned(),
            ([], _) => "a learned automaton for each kind".to_owned(),
            ([formula], _) => spell(formula),
            (formulas, _) => {
                let each = formulas.iter().zip(&self.kinds);
                crate::prose::all_of(
                    each.map(|(formula, kind)| format!("{} for {kind}", spell(formula))),
                )
            }
        }
    }
}
