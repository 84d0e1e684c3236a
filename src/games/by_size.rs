//! Games whose notation leaves out a size, which then is a coordinate. A position is an empty board.

use std::fmt::Debug;
use std::sync::OnceLock;

use super::prelude::*;
use crate::count::parse_count;
use crate::expr::Source;
use crate::game::Heaps;
use crate::laws::table;
use crate::rules::board::MOST_CELLS;
use crate::rules::file::RuleText;
use crate::rules::strip::WHOLE;

/// How far a strip's table goes by default, in normal and in misère play.
const DEFAULT_LENGTHS: (i64, i64) = (100, 20);

/// What chooses one board of a [`Series`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sizes {
    /// Rows and columns.
    Plane,
    /// One number from `least` on.
    Line { least: i64 },
    /// The place of a graph in a file.
    Index { count: i64 },
}

/// One game on boards of many sizes.
pub(super) trait Series: Debug + Send + Sync {
    /// The notation without a size.
    fn name(&self) -> String;

    /// The rules in whole sentences, without a size.
    fn rules(&self) -> String;

    fn sizes(&self) -> Sizes;

    /// The game on one board, and the state in which it starts.
    fn board(&self, size: &[i64]) -> Result<(Game, State)>;

    /// The largest size that a table shows by default, where `rows` are perhaps given.
    fn default_last(&self, rows: Option<i64>, convention: Convention) -> i64;

    /// The values of the empty boards whose sizes `size` gives for the ranks below `len`, the
    /// last being the largest. Under misère play they are outcomes.
    fn values(&self, len: u64, size: &SizeOf, game: &Game, settings: &Settings) -> Result<Packed>;

    /// The rule file of the strips with so many `rows`, if every move cuts them.
    fn strip(&self, _rows: i64) -> Option<String> {
        None
    }

    /// Whether the values come from searches, which a checkpoint can keep.
    fn is_searched(&self) -> bool {
        false
    }
}

pub(super) type SizeOf<'a> = dyn Fn(u64) -> Vec<i64> + Sync + 'a;

/// The notation of the board of this `size`, or of the boards that begin so.
pub(super) fn sized_name(series: &dyn Series, size: &[i64]) -> String {
    match size {
        [] => series.name(),
        _ => format!("{}:{}", series.name(), size.iter().join("x")),
    }
}

/// The numbers of `3x7`, `3,7` or `3`.
pub(super) fn read_size(text: &str) -> Result<Vec<i64>> {
    let number = |text: &str| i64::try_from(parse_count(text.trim()).ok()?).ok();
    let numbers = text.split(['x', 'X', '×', ',']).map(number).collect::<Option<Vec<_>>>();
    numbers.ok_or_else(|| Error::input(format_args!("`{text}` is not a size, such as 5 or 3x7")))
}

/// The game of `series` with as much of its size as `size` gives.
pub(super) fn game(series: impl Series + 'static, size: Option<&str>) -> Result<Game> {
    let (series, size) = (Arc::new(series), size.map_or(Ok(Vec::new()), read_size)?);
    let sizes = series.sizes();
    sizes.check(&size)?;
    let mut all = BySize { series, rows: None, length: None, heaps: OnceLock::new() };
    match (sizes, &size[..]) {
        (_, []) => {}
        (Sizes::Plane, &[rows]) => all.rows = Some(rows),
        (_, &[length]) => all.length = Some(length),
        (_, &[rows, columns, ..]) => {
            (all.rows, all.length) = (Some(rows.min(columns)), Some(rows.max(columns)));
        }
    }
    match all.length {
        Some(length) if all.long_strip(length).is_none() => Ok(all.series.board(&size)?.0),
        _ => Ok(Game::new(all)),
    }
}

impl Sizes {
    /// Refuses numbers that are not a size or the start of one.
    fn check(self, size: &[i64]) -> Result<()> {
        let fault = match (self, size) {
            (Self::Plane, [_, _, _, ..]) => "a size is rows and columns, as in 3x7",
            (Self::Plane, _) if size.contains(&0) => "a board has at least one row and one column",
            (Self::Line { .. } | Self::Index { .. }, [_, _, ..]) => "the size is one number",
            (Self::Line { least }, &[size]) if size < least => {
                &format!("the least size is {least}")
            }
            (Self::Index { count }, &[index]) if index >= count => {
                &format!("the file's graphs are numbered from 0 to {}", count - 1)
            }
            _ => return Ok(()),
        };
        Err(Error::input(fault))
    }
}

#[derive(Debug)]
struct BySize {
    series: Arc<dyn Series>,
    /// The rows of a strip, if only its columns are left out.
    rows: Option<i64>,
    /// The one length, for a strip that is too long to be a board.
    length: Option<i64>,
    heaps: OnceLock<Option<Heaps>>,
}

impl BySize {
    fn columns(&self) -> Vec<String> {
        match (self.series.sizes(), self.rows) {
            (Sizes::Plane, None) => vec!["rows".to_owned(), "cols".to_owned()],
            (Sizes::Index { .. }, _) => vec!["index".to_owned()],
            _ => vec!["n".to_owned()],
        }
    }

    fn size(&self, position: &[i64]) -> Vec<i64> {
        self.rows.into_iter().chain(position.iter().copied()).collect()
    }

    fn axes(&self, bounds: &Bounds, convention: Convention) -> Result<Vec<Axis>> {
        let columns = self.columns();
        let default = match self.heaps() {
            Some(_) if convention.is_misere() => DEFAULT_LENGTHS.1,
            Some(_) => DEFAULT_LENGTHS.0,
            None => self.series.default_last(self.rows, convention),
        };
        let (least, most) = match (self.series.sizes(), self.length) {
            (_, Some(length)) => (length, length),
            (Sizes::Plane, _) => (1, i64::MAX),
            (Sizes::Line { least }, _) => (least, i64::MAX),
            (Sizes::Index { count }, _) => (0, count - 1),
        };
        let axis = |range: std::ops::RangeInclusive<i64>| {
            let first = least.max(*range.start());
            let last =
                most.min(if bounds.end().is_some() { *range.end() } else { default.max(first) });
            if first > last {
                let end = if most < i64::MAX { format!("to {most}") } else { "on".to_owned() };
                return Err(Error::input(format_args!(
                    "no board lies within the bounds; {} runs from {least} {end}",
                    columns[0]
                )));
            }
            Ok(Axis { first, len: (last - first) as u64 + 1 })
        };
        bounds.limits(&columns)?.into_iter().map(axis).collect()
    }

    /// The heap game and its state for a strip of this `length`, if that has too many cells.
    fn long_strip(&self, length: i64) -> Option<(Game, State)> {
        let is_too_long = length.saturating_mul(self.rows.unwrap_or(1)) > MOST_CELLS.into();
        let heaps = if is_too_long { self.heaps() } else { None };
        heaps.map(|heaps| (heaps.game.clone(), heaps.position(length)))
    }

    fn heaps(&self) -> Option<&Heaps> {
        let derive = || {
            let name = sized_name(&*self.series, self.rows.as_slice());
            let text = RuleText::parse(Source::new(&name, &self.rule_text()?)).ok()?;
            Some(Heaps::new(text.game(&[]).ok()?, WHOLE))
        };
        self.heaps.get_or_init(derive).as_ref()
    }

    fn is_no_board(&self) -> Error {
        Error::input(format_args!(
            "{} is boards of many sizes; take the game of a position, or give the size",
            self.canonical()
        ))
    }
}

impl Ruleset for BySize {
    fn canonical(&self) -> String {
        sized_name(&*self.series, &self.size(self.length.as_slice()))
    }

    fn describe(&self) -> String {
        let position = match (self.series.sizes(), self.rows) {
            (Sizes::Plane, None) => "an empty board of rows × cols cells".to_owned(),
            (Sizes::Plane, Some(rows)) => format!("an empty board of {rows} × n cells"),
            (Sizes::Line { .. }, _) => "the whole graph of size n".to_owned(),
            (Sizes::Index { .. }, _) => "the whole graph with that index, from 0".to_owned(),
        };
        format!("{} A position is {position}.", self.series.rules())
    }

    fn dimension(&self) -> usize {
        self.columns().len()
    }

    fn options(&self, _position: &[i64], _visit: &mut Visit) -> Visited {
        Err(self.is_no_board().into())
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        Ok(Arc::new(Cuboid::within_limit(self.columns(), self.axes(bounds, Convention::Normal)?)?))
    }

    fn rule_text(&self) -> Option<String> {
        let is_one_number = self.dimension() == 1;
        is_one_number.then(|| self.series.strip(self.rows.unwrap_or(1)))?
    }

    /// The text has kinds, and a heap of 0.
    fn rule_text_is_exact(&self) -> bool {
        false
    }
}

impl Shortcuts for BySize {
    fn notation<'a>(&'a self, _game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(self))
    }

    fn stands_for(&self, position: &[i64]) -> Result<Option<(Game, State)>> {
        match (position, self.heaps()) {
            ([OF_HEAPS, state @ ..], Some(heaps)) => Ok(Some((heaps.game.clone(), state.to_vec()))),
            _ => match self.long_strip(position[0]) {
                Some(strip) => Ok(Some(strip)),
                None => self.series.board(&self.size(position)).map(Some),
            },
        }
    }

    fn class(&self) -> Class<'_> {
        match self.heaps() {
            Some(heaps) => Class::Strips { heaps, has_every_length: self.length.is_none() },
            None => Class::Sizes { is_searched: self.series.is_searched() },
        }
    }

    fn misere_bounds(&self, bounds: &Bounds) -> Result<Bounds> {
        let axes = self.axes(bounds, Convention::Misere)?;
        Ok(bounds.clone().with_to(axes.iter().map(|axis| axis.last() as u64)))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        let axes = self.axes(bounds, game.convention)?;
        let shape = Arc::new(Cuboid::within_limit(self.columns(), axes.clone())?);
        let what = format_args!("a table of {} boards", shape.len());
        settings.require_memory(Packed::bytes_needed(shape.len(), 8), what)?;
        let size = |rank| self.size(&shape.position(rank));
        // A checkpoint keeps what searches find, so with one a strip is searched like any board.
        let is_kept = settings.facts.is_some();
        if is_kept && self.long_strip(axes[0].last()).is_some() {
            return Err(Error::input(format_args!(
                "a checkpoint keeps boards of up to {MOST_CELLS} cells; leave out --checkpoint, and \
                 longer strips are computed as heaps"
            )));
        }
        let Some(heaps) = self.heaps().filter(|_| !is_kept) else {
            let values = self.series.values(shape.len(), &size, game, settings)?;
            return Ok(Some(Table::holding(shape, values, game.is_misere())));
        };
        let lengths = axes[0].first..=axes[0].last();
        let bounds = Bounds::up_to(*lengths.end() as u64).with_from([*lengths.start() as u64]);
        let all = table(&heaps.game.clone().with_convention(game.convention), &bounds, settings)?;
        let rank = |length| all.shape.rank(&heaps.position(length)).expect("within the bounds");
        let values = match heaps.kind {
            None => all.values,
            Some(_) => lengths.map(|length| all.values.get(rank(length))).collect(),
        };
        Ok(Some(Table::holding(shape, values, game.is_misere())))
    }

    fn method<'a>(&'a self, _: &[&'a Game], _: &'a Settings) -> OwnMethod<'a> {
        Err(self.is_no_board())
    }
}

/// Begins a state that is a position of a strip's heap game, as no size does.
const OF_HEAPS: i64 = -1;

/// Reads a size. The position is then one of the board that it stands for, which has the moves.
impl Notation for &BySize {
    fn read(&self, text: &str) -> Result<State> {
        let (columns, sizes) = (self.columns(), self.series.sizes());
        let is_empty = text.eq_ignore_ascii_case("empty");
        match self.length {
            Some(length) if is_empty => return Ok(vec![length]),
            Some(_) => {
                return Err(Error::input("a strip that is too long for a board starts as `empty`"));
            }
            None if is_empty && sizes == (Sizes::Index { count: 1 }) => return Ok(vec![0]),
            None => {}
        }
        let size = read_size(text.trim_start_matches('(').trim_end_matches(')')).ok();
        if let Some(size) = size.filter(|size| size.len() == columns.len()) {
            return sizes.check(&self.size(&size)).map(|()| size);
        }
        match self.heaps().filter(|_| !is_empty).map(|heaps| heaps.game.notation().read(text)) {
            Some(Ok(state)) => Ok([vec![OF_HEAPS], state].concat()),
            _ => Err(Error::input(format_args!(
                "give the {} of an empty board; for any other position, put the size in the game, \
                 as in `{} empty`",
                columns.join(","),
                sized_name(&*self.series, &self.size(&vec![5; columns.len()]))
            ))),
        }
    }

    fn moves(&self, state: &[i64], visit: &mut Visit) -> Visited {
        self.options(state, visit)
    }

    fn words(&self, _from: &[i64], to: &[i64]) -> String {
        self.write(to)
    }

    fn read_move(&self, _from: &[i64], _text: &str) -> Result<State> {
        Err(self.is_no_board())
    }
}
