//! Tables from files that give values and no rules. They can be examined, but not extended or played.

use super::prelude::*;
use crate::game::has_no_moves;
use crate::table::{Listed, Marks, Subset};

/// Values without rules.
#[derive(Debug)]
pub(crate) struct Recorded {
    pub(crate) path: String,
    pub(crate) table: Arc<Table>,
}

impl Ruleset for Recorded {
    fn canonical(&self) -> String {
        self.path.clone()
    }

    fn describe(&self) -> String {
        format!("The {} values in {}. Their rules are unknown.", self.table.positions(), self.path)
    }

    fn dimension(&self) -> usize {
        self.table.columns().len()
    }

    fn options(&self, _: &[i64], _: &mut Visit) -> Visited {
        Err(has_no_moves(&self.path).into())
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        let whole = &self.table.shape;
        if !bounds.is_given() && bounds.length().is_none() {
            return Ok(whole.clone());
        }
        if let Some(lists) = whole.lists() {
            let (ranges, longest) =
                (bounds.clone().with_length(None).limits(whole.columns())?, bounds.length());
            let mut words = vec![0; whole.len().div_ceil(64) as usize];
            for rank in 0..whole.len() {
                let (position, count) = (lists.spelt_out(&whole.position(rank)), ranges.len() - 1);
                let is_within =
                    position.iter().enumerate().all(|(at, it)| ranges[at.min(count)].contains(it));
                let is_short = longest.is_none_or(|it| (position.len() - count) as u64 <= it);
                words[(rank / 64) as usize] |= u64::from(is_within && is_short) << (rank % 64);
            }
            return Ok(Subset::of(whole.clone(), Marks::new(words)));
        }
        let ranges = bounds.limits(whole.columns())?;
        let part: Option<Arc<dyn Shape>> = match whole.axes() {
            Some(axes) => {
                let clipped = axes.iter().zip(&ranges).map(|(axis, range)| {
                    let (first, last) =
                        (axis.first.max(*range.start()), axis.last().min(*range.end()));
                    (first <= last).then(|| Axis { first, len: last.abs_diff(first) + 1 })
                });
                let cuboid = clipped
                    .collect::<Option<_>>()
                    .and_then(|axes| Cuboid::new(whole.columns().to_vec(), axes));
                cuboid.map(|cuboid| Arc::new(cuboid) as _)
            }
            None => Some(Arc::new(Listed::within(&**whole, |position| {
                (0..).zip(position).zip(&ranges).all(|((column, coordinate), range)| {
                    range.contains(coordinate) || whole.label(column, *coordinate).is_some()
                })
            }))),
        };
        part.filter(|part| part.len() > 0).ok_or_else(|| {
            Error::input(format_args!("{} has no position within --from and --to", self.path))
        })
    }
}

impl Shortcuts for Recorded {
    fn class(&self) -> Class<'_> {
        Class::Recorded(&self.table)
    }
}
