//! The checkpoint of searches on boards: lists of facts, each about one subject.
//!
//! The facts stay on the disk. A save copies the other lists from the old file to the new one, and
//! takes its own straight from the search, so a checkpoint of any size needs two blocks of memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::file::CheckpointFile;
use crate::error::{Error, Result};
use crate::settings::facts::{FactStore, Facts, Known, SavedFact, Subject, VisitFact};
use crate::store::archive::{self, Array, Located, Values, Writer, damaged};
use crate::store::contents::{Contents, SearchHeader, Subjects};

/// The version of the format that brought this layout.
const VERSION: u32 = 2;

#[derive(Debug)]
pub(crate) struct SearchFile {
    file: CheckpointFile,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    lists: HashMap<Subject, Vec<List>>,
    is_version_1: bool,
    /// Whether `lists` has changed since the file was written.
    is_stale: bool,
    lists_begun: u64,
    /// Why the last save failed. A search saves as it is dropped, and cannot report that itself.
    failure: Option<Error>,
}

#[derive(Clone, Copy, Debug)]
struct List {
    words: Located,
    /// `None` for the list of an earlier run.
    number: Option<u64>,
}

/// A list that takes the place of the one with its number.
struct NewList<'a> {
    number: u64,
    subject: &'a Subject,
    words: u64,
    facts: &'a Facts<'a>,
}

impl SearchFile {
    pub(crate) fn new(file: CheckpointFile) -> Self {
        Self { file, state: Mutex::default() }
    }

    /// Checks the whole file, if there is one yet, and notes where its lists are.
    pub(crate) fn load(&self) -> Result<()> {
        *self.state() = self.file.resume(|file| State::of(file, &self.file))?.unwrap_or_default();
        Ok(())
    }

    /// Ends a run. It fails if the last save did.
    pub(crate) fn finish(&self) -> Result<()> {
        let mut state = self.state();
        match state.failure.take() {
            Some(failure) => Err(failure),
            None if state.is_stale => self.replace(&mut state, None),
            None => Ok(()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no save panics")
    }

    fn replace(&self, state: &mut State, new: Option<NewList<'_>>) -> Result<()> {
        let mut lists = HashMap::new();
        self.file.save(|out| self.write(out, state, new).map(|written| lists = written))?;
        (state.lists, state.is_version_1, state.is_stale) = (lists, false, false);
        Ok(())
    }

    /// Writes the old lists in their order and then the `new` one, and gives their new places.
    fn write(
        &self,
        out: &mut dyn Write,
        state: &State,
        new: Option<NewList<'_>>,
    ) -> Result<HashMap<Subject, Vec<List>>> {
        let mut old: Vec<(&Subject, &List)> = (state.lists.iter())
            .flat_map(|(subject, lists)| lists.iter().map(move |list| (subject, list)))
            .filter(|(_, list)| new.as_ref().is_none_or(|new| list.number != Some(new.number)))
            .collect();
        old.sort_unstable_by_key(|(_, list)| (list.words.offset, list.words.array.len));
        let (subjects, arrays) =
            (old.iter().map(|(subject, list)| (*subject, list.words.array.len)))
                .chain(new.iter().map(|new| (new.subject, new.words)))
                .map(|(subject, len)| (subject.clone(), Array { len, width: u64::BITS }))
                .unzip();
        let header =
            SearchHeader { rules: self.file.rules.clone(), subjects: Subjects::Lists(subjects) };
        let mut writer = Writer::begin(out, VERSION, &Contents::Search(header), arrays)?;
        let mut lists = HashMap::<_, Vec<_>>::new();
        let mut add = |subject: &Subject, number, facts: &Facts<'_>| -> Result<()> {
            let words = writer.words(|push| facts(&mut |fact| encode(fact, push)))?;
            lists.entry(subject.clone()).or_default().push(List { words, number });
            Ok(())
        };
        if !old.is_empty() {
            let file = self.file.open()?;
            for (subject, list) in old {
                add(subject, list.number, &|visit| state.read(&file, list, visit))?;
            }
        }
        if let Some(new) = new {
            add(new.subject, Some(new.number), new.facts)?;
        }
        Ok(lists)
    }
}

impl State {
    fn of(file: &File, checkpoint: &CheckpointFile) -> Result<Self> {
        let (contents, arrays, _) =
            archive::read_header(&mut BufReader::new(file), file.metadata()?.len())?;
        let SearchHeader { rules, subjects } = match contents {
            Contents::Search(header) => header,
            other => return Err(other.is_no("search on boards")),
        };
        if !is_same_game(&rules, &checkpoint.rules) {
            return Err(checkpoint.of_other_game(&rules));
        }
        let (subjects, is_version_1) = match subjects {
            Subjects::Lists(subjects) => (subjects, false),
            Subjects::Boards(boards) => {
                (boards.into_iter().map(Subject::Fingerprint).collect(), true)
            }
        };
        if subjects.len() != arrays.len() {
            return Err(damaged("its parts disagree"));
        }
        let mut state = Self { is_version_1, ..Self::default() };
        for (subject, words) in subjects.into_iter().zip(arrays) {
            let list = List { words, number: None };
            state.read(file, &list, &mut |_| Ok(()))?;
            state.lists.entry(subject).or_default().push(list);
        }
        Ok(state)
    }

    fn read(&self, file: &File, list: &List, visit: &mut VisitFact<'_>) -> Result<()> {
        let (mut words, mut position) = (Values::new(file, list.words)?, Vec::new());
        while let Some(head) = words.next()? {
            let mut next = || words.next()?.ok_or_else(|| damaged("a fact is cut short"));
            position.clear();
            for _ in 0..head as u32 {
                position.push(next()?);
            }
            let (known, work) = match (self.is_version_1, (head >> 32) as u16, next()?) {
                (true, _, bits) => fact_of_version_1(bits),
                (_, 0, value) => (Known::Value(value), (head >> 48) as u16),
                (_, 1, values) => (Known::NoneOf(values), (head >> 48) as u16),
                _ => return Err(damaged("a fact is of an unknown sort")),
            };
            visit(SavedFact { position: &position, known, work })?;
        }
        Ok(())
    }
}

/// The sizes of one game share a file: `cram`, `cram:6` and `cram:6x7`.
fn is_same_game(one: &str, other: &str) -> bool {
    fn without_size(rules: &str) -> &str {
        let is_size = |text: &str| text.chars().all(|sign| sign.is_ascii_digit() || sign == 'x');
        rules.rsplit_once(':').filter(|it| is_size(it.1)).map_or(rules, |it| it.0)
    }
    [without_size(one), one].contains(&without_size(other)) || without_size(one) == other
}

/// The words of a fact besides those of its position.
const FACT_WORDS: u64 = 2;

fn encode(fact: SavedFact<'_>, push: &mut dyn FnMut(u64) -> Result<()>) -> Result<()> {
    let (sort, number) = match fact.known {
        Known::Value(value) => (0, value),
        Known::NoneOf(values) => (1, values),
    };
    push(fact.position.len() as u64 | sort << 32 | u64::from(fact.work) << 48)?;
    fact.position.iter().try_for_each(|&word| push(word))?;
    push(number)
}

/// Version 1 had the number in 48 bits, then the work in 6, and then a 1 if the number is a value.
fn fact_of_version_1(bits: u64) -> (Known, u16) {
    let number = bits & ((1 << 48) - 1);
    let known = if bits >> 54 & 1 == 1 { Known::Value(number) } else { Known::NoneOf(number) };
    (known, (bits >> 48 & 63) as u16)
}

impl FactStore for SearchFile {
    fn identify(&self, fingerprint: u64, board: &Subject) {
        let mut state = self.state();
        if let Some(lists) = state.lists.remove(&Subject::Fingerprint(fingerprint)) {
            state.lists.entry(board.clone()).or_default().extend(lists);
            state.is_stale = true;
        }
    }

    fn read(&self, subject: &Subject, visit: &mut VisitFact<'_>) -> Result<()> {
        let state = self.state();
        let mut lists = state.lists.get(subject).into_iter().flatten();
        lists.try_for_each(|list| state.read(&self.file.open()?, list, visit))
    }

    fn new_list(&self) -> u64 {
        let mut state = self.state();
        state.lists_begun += 1;
        state.lists_begun
    }

    fn save(&self, number: u64, subject: &Subject, facts: &Facts<'_>) -> Result<()> {
        let (mut state, mut words) = (self.state(), 0);
        facts(&mut |fact| {
            words += FACT_WORDS + fact.position.len() as u64;
            Ok(())
        })?;
        if words == 0 && state.lists.contains_key(subject) {
            return Ok(());
        }
        let saved = self.replace(&mut state, Some(NewList { number, subject, words, facts }));
        if let Err(error) = &saved {
            state.failure = Some(Error::new(error.kind(), error));
        }
        saved
    }

    fn discard(&self, number: u64, subject: &Subject) {
        let State { lists, is_stale, .. } = &mut *self.state();
        if let Some(lists) = lists.get_mut(subject) {
            *is_stale |= lists.pop_if(|list| list.number == Some(number)).is_some();
        }
    }

    fn interval(&self) -> Duration {
        self.file.interval()
    }
}
