//! The names that every game is written with, so that its own imports show only what is particular
//! to it.

pub(super) use std::sync::Arc;

pub(super) use itertools::Itertools;

pub(super) use crate::error::{Error, Result};
pub(super) use crate::game::notation::{
    Notation, State, WIDEST_DRAWING, changes, no_move, read_if, read_numbers, replaced,
    require_count,
};
pub(super) use crate::game::strategy::{Evaluator, Judge, Method, Term, VisitMove};
pub(super) use crate::game::{Class, Game, Move, OwnMethod, OwnTable, Pieces, Shortcuts};
pub(super) use crate::nimber::{Convention, Outcome};
pub(super) use crate::prose::{all_of, commas, one_of, suggestion};
pub(super) use crate::rules::plan::Plan;
pub(super) use crate::rules::{Halt, Ruleset, Visit, Visited};
pub(super) use crate::settings::Settings;
pub(super) use crate::table::{Axis, Bounds, Cuboid, Packed, Shape, Table};
