//! The tables of a family's members, or of the kinds of a game, one after another.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Axis, Cuboid, Shape};

/// What tells a member from the others, in one column.
#[derive(Clone, Debug)]
pub(crate) enum Key {
    Number(i64),
    Name(String),
}

/// A position is its member's keys, and then its own coordinates.
#[derive(Debug)]
pub(crate) struct Stacked {
    columns: Vec<String>,
    /// In ascending order of their keys, in which a name is its index in `names`.
    members: Vec<Layer>,
    /// The names that the values of each key stand for. The list is empty for a key that is a
    /// number.
    names: Vec<Vec<String>>,
    /// Whether the last column holds names or lists, which only their own member can spell. The
    /// last coordinate of a position is then its rank.
    has_own_names: bool,
    len: u64,
}

#[derive(Debug)]
struct Layer {
    keys: Vec<i64>,
    shape: Arc<dyn Shape>,
    first_rank: u64,
}

impl Stacked {
    /// `members` come in table order and have the same columns. There is at least one.
    pub(crate) fn of(
        mut columns: Vec<String>,
        members: Vec<(Vec<Key>, Arc<dyn Shape>)>,
    ) -> Arc<dyn Shape> {
        let (mut names, mut layers, mut len) = (vec![Vec::new(); columns.len()], Vec::new(), 0);
        columns.extend_from_slice(members[0].1.columns());
        for (keys, shape) in members {
            let code = |(key, names): (Key, &mut Vec<String>)| match key {
                Key::Number(number) => number,
                Key::Name(name) => {
                    names.extend((names.last() != Some(&name)).then_some(name));
                    names.len() as i64 - 1
                }
            };
            let keys = keys.into_iter().zip(&mut names).map(code).collect();
            let first_rank = len;
            len += shape.len();
            layers.push(Layer { keys, shape, first_rank });
        }
        let first = &layers[0].shape;
        let has_own_names =
            first.lists().is_some() || first.columns().len() == 1 && first.label(0, 0).is_some();
        let stacked = Self { columns, members: layers, names, has_own_names, len };
        match stacked.as_cuboid() {
            Some(cuboid) => Arc::new(cuboid),
            None => Arc::new(stacked),
        }
    }

    /// A position is the index of its kind, and then a number `n` in that kind's own range.
    pub(crate) fn of_kinds(kinds: impl Iterator<Item = (String, Axis)>) -> Arc<dyn Shape> {
        let member = |(name, Axis { first, len })| {
            (vec![Key::Name(name)], Arc::new(Cuboid::line(first, len)) as Arc<dyn Shape>)
        };
        Self::of(vec!["kind".to_owned()], kinds.map(member).collect())
    }

    /// The same positions as a box, if the keys are numbers that fill one and so do the members.
    fn as_cuboid(&self) -> Option<Cuboid> {
        let (first, last) = (self.members.first()?, self.members.last()?);
        let own = first.shape.axes().filter(|_| first.shape.label(0, 0).is_none())?;
        let axis = |(&first, &last): (&i64, &i64)| {
            Some(Axis { first, len: u64::try_from(last.checked_sub(first)?).ok()? + 1 })
        };
        let keys: Vec<_> = first.keys.iter().zip(&last.keys).map(axis).collect::<Option<_>>()?;
        let fits = |member: &Layer| {
            member.shape.axes() == Some(own)
                && keys.iter().zip(&member.keys).all(|(axis, &key)| axis.offset(key).is_some())
        };
        if !self.names.iter().all(Vec::is_empty) || !self.members.iter().all(fits) {
            return None;
        }
        Cuboid::new(self.columns.clone(), [&keys, own].concat()).filter(|it| it.len() == self.len)
    }

    fn member_at(&self, rank: u64) -> &Layer {
        &self.members[self.members.partition_point(|member| member.first_rank <= rank) - 1]
    }
}

impl Shape for Stacked {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn len(&self) -> u64 {
        self.len
    }

    fn rank(&self, position: &[i64]) -> Option<u64> {
        let (keys, own) = position.split_at(self.names.len());
        let member =
            &self.members[self.members.binary_search_by(|it| it.keys[..].cmp(keys)).ok()?];
        let ranks = Axis { first: member.first_rank as i64, len: member.shape.len() };
        let rank = match own.split_last().filter(|_| self.has_own_names) {
            Some((&last, others)) => {
                ranks.offset(last).filter(|&it| member.shape.position(it).starts_with(others))
            }
            None => member.shape.rank(own),
        };
        Some(member.first_rank + rank?)
    }

    fn unrank(&self, rank: u64, position: &mut [i64]) {
        let (member, (keys, own)) = (self.member_at(rank), position.split_at_mut(self.names.len()));
        keys.copy_from_slice(&member.keys);
        member.shape.unrank(rank - member.first_rank, own);
        if self.has_own_names {
            own[own.len() - 1] = rank as i64;
        }
    }

    fn label(&self, column: usize, coordinate: i64) -> Option<Cow<'_, str>> {
        let Some(own) = column.checked_sub(self.names.len()) else {
            return self.names[column].get(coordinate as usize).map(Cow::from);
        };
        if !self.has_own_names || column + 1 < self.columns.len() {
            return self.members[0].shape.label(own, coordinate);
        }
        let rank = u64::try_from(coordinate).ok().filter(|&rank| rank < self.len)?;
        let member = self.member_at(rank);
        member.shape.label(own, member.shape.position(rank - member.first_rank)[own])
    }
}
