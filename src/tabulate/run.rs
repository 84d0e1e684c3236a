//! Where the filling of a heap game starts from, and how it goes on when memory runs short.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::fill::{HeapFill, TableSaver, Window};
use crate::game::{Class, Game};
use crate::pattern::stats::Tally;
use crate::proof::window::Repeat;
use crate::proof::{Growing, ProvedPeriod, by_eighths, grow_until_proved};
use crate::rules::heap::HeapRules;
use crate::settings::Settings;
use crate::store::checkpoint::{CheckpointFile, Saved};
use crate::table::{Bounds, Packed, Shape};

/// A heap game, and the checkpoint that its values are kept in, if any.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) game: &'a Game,
    pub(crate) rules: &'a HeapRules,
    pub(crate) checkpoint: Option<&'a Arc<CheckpointFile>>,
}

/// What a run holds.
pub(crate) enum Stage<'a> {
    Whole(HeapFill),
    Windowed(Windowed<'a>),
}

/// Whether `len` values like those of `table` leave the kernels a quarter of the memory.
pub(crate) fn fits(table: &Packed, len: u64, settings: &Settings) -> bool {
    Packed::bytes_needed(len, table.width()) <= u128::from(settings.memory) * 3 / 4
}

impl<'a> Run<'a> {
    pub(crate) fn of(game: &'a Game) -> Result<Self> {
        let Class::Heaps(rules) = game.class() else {
            return Err(Error::input(format_args!("{game} is not a heap game")));
        };
        Ok(Self { game, rules, checkpoint: None })
    }

    /// The shape of the table within `bounds`, and its heaps.
    pub(crate) fn heaps(self, bounds: &Bounds) -> Result<(Arc<dyn Shape>, Range<u64>)> {
        let shape = self.game.rules.shape(&self.game.bounds(bounds))?;
        let axis = shape.axes().expect("heaps lie on one axis")[0];
        Ok((shape, axis.first as u64..axis.first as u64 + axis.len))
    }

    /// Takes up the checkpoint, or starts afresh. A whole table is cut to `len` heaps, so that
    /// the answer is the same as without it.
    pub(crate) fn resume(self, len: u64, settings: &Settings) -> Result<Stage<'a>> {
        let mut values =
            match self.checkpoint.map(|file| file.load(self.rules, settings)).transpose()? {
                Some(Saved::Window(window, tally)) => {
                    return Ok(Stage::Windowed(Windowed { window, tally, run: self }));
                }
                Some(Saved::Table(values)) => values,
                None => Packed::default(),
            };
        if let Some(saved) = self.saved_values().filter(|saved| saved.len() > values.len()) {
            values = saved.clone();
        }
        values.truncate(len);
        let saver = self.checkpoint.map(|file| file.clone() as Arc<dyn TableSaver>);
        Ok(Stage::Whole(HeapFill::resume(self.rules, values, saver)))
    }

    /// The nimbers from heap 0 on, if the game came from a file of them.
    pub(crate) fn saved_values(self) -> Option<&'a Packed> {
        let table = &self.game.saved.as_ref()?.table;
        (!table.holds_outcomes() && table.shape.rank(&[0]).is_some()).then_some(&table.values)
    }

    /// Whether a window could ever follow this game.
    pub(crate) fn may_window(self) -> bool {
        matches!(self.rules, HeapRules::Code(code) if Window::suits(code))
    }

    /// The window that replaces `table`, once that is as long as memory allows on the way to `end`
    /// heaps. The longer the whole table is kept, the more late rare heaps it can confirm.
    pub(crate) fn window_after(
        self,
        table: &Packed,
        end: u64,
        settings: &Settings,
    ) -> Option<Windowed<'a>> {
        let HeapRules::Code(code) = self.rules else { return None };
        if fits(table, end, settings) || fits(table, table.len() + table.len() / 2, settings) {
            return None;
        }
        let window = Box::new(Window::continuing(code, table)?);
        let mut tally = Tally::default();
        tally.catch_up(table, table.len());
        Some(Windowed { window, tally, run: self })
    }
}

/// A run in constant memory.
pub(crate) struct Windowed<'a> {
    pub(crate) window: Box<Window>,
    /// Of every heap so far.
    pub(crate) tally: Tally,
    run: Run<'a>,
}

impl Windowed<'_> {
    /// Grows to `end` heaps. Saves at the end, however it ends.
    pub(crate) fn grow_to(&mut self, end: u64, settings: &Settings) -> Result<()> {
        settings.progress.begin("heaps", end);
        let grown = by_eighths(self.window.len(), end).try_for_each(|len| self.grow(len, settings));
        self.keep(true).and(grown)
    }

    /// Grows towards `end` heaps, by the steps that a whole table takes, until the period is
    /// proved. Also gives any repeat that was seen. Saves at the end, however it ends.
    pub(crate) fn find_period(
        &mut self,
        end: u64,
        settings: &Settings,
    ) -> Result<(Option<ProvedPeriod>, Option<Repeat>)> {
        settings.progress.begin("heaps", end);
        let lengths = by_eighths(self.window.len(), end);
        let mut search = WindowSearch { windowed: self, repeat: None, proved: None };
        let grown = grow_until_proved(&mut search, lengths, settings, |_| Ok(false));
        search.windowed.keep(true).and(grown).map(|_| (search.proved, search.repeat))
    }

    fn grow(&mut self, len: u64, settings: &Settings) -> Result<()> {
        while self.window.len() < len {
            self.window.step(len, settings, |values| self.tally.add(values))?;
            self.keep(false)?;
            settings.advance(self.window.len())?;
        }
        Ok(())
    }

    fn keep(&self, urgent: bool) -> Result<()> {
        self.run
            .checkpoint
            .map_or(Ok(()), |file| file.keep_window(&self.window, &self.tally, urgent))
    }

    /// Passes the values of `heaps` to `visit` a block at a time, certifying any that are new.
    pub(crate) fn replay(
        &mut self,
        heaps: Range<u64>,
        settings: &Settings,
        mut visit: impl FnMut(&[u16]),
    ) -> Result<()> {
        self.grow_to(heaps.end, settings)?;
        self.window.replayer.for_each_block(heaps, |first, block| {
            visit(block);
            settings.advance(first)
        })
    }
}

/// The search for a period in constant memory.
struct WindowSearch<'a, 'b> {
    windowed: &'a mut Windowed<'b>,
    repeat: Option<Repeat>,
    proved: Option<ProvedPeriod>,
}

impl Growing for WindowSearch<'_, '_> {
    fn grow(&mut self, len: u64, settings: &Settings) -> Result<()> {
        self.windowed.grow(len, settings)
    }

    fn prove(&mut self, settings: &Settings) -> Result<bool> {
        let window = &self.windowed.window;
        if self.repeat.is_none() {
            self.repeat = Repeat::find(&window.replayer, settings)?;
        }
        self.proved = self.repeat.map_or(Ok(None), |repeat| repeat.prove(window, settings))?;
        Ok(self.proved.is_some())
    }
}
