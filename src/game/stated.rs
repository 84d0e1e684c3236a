//! A game's moves as formulas: the rule file that `games --rules` prints and that proofs read.

use textwrap::{Options, WordSplitter};

use super::Game;
use crate::error::{Error, Result};
use crate::expr::Source;
use crate::rules::file::{Parameters, Restatement, RuleFile, RuleText};

/// The width to which the comment above the moves is wrapped.
const COMMENT_WIDTH: usize = 99;

/// The rule file of a game: the user's own, or one compiled from a built-in game's text.
pub(crate) enum Stated<'a> {
    Own(&'a RuleFile),
    Compiled(Box<RuleFile>),
}

impl std::ops::Deref for Stated<'_> {
    type Target = RuleFile;

    fn deref(&self) -> &RuleFile {
        match self {
            Self::Own(file) => file,
            Self::Compiled(file) => file,
        }
    }
}

impl Game {
    /// The game as the text of a rule file, which gives the same table.
    ///
    /// It fails for a game whose positions are not a fixed number of coordinates.
    ///
    /// ```
    /// let rules = nimbers::Game::parse("sub:1,4")?.to_rules()?;
    /// assert!(rules.ends_with("(n) -> (n - k)  for k in {1, 4}\n"));
    /// # Ok::<(), nimbers::Error>(())
    /// ```
    pub fn to_rules(&self) -> Result<String> {
        let text = self.rules.rule_text().ok_or_else(|| {
            Error::input(format_args!(
                "{self} has no rule file, because its moves are not formulas in a fixed number \
                 of coordinates; `table` and `solve` take it as it is"
            ))
        })?;
        if self.declared().is_some() {
            return Ok(text);
        }
        self.compile(&text).map_err(|error| {
            error.within(format_args!("{self} is beyond the limits of a rule file"))
        })?;
        let layout = Options::new(COMMENT_WIDTH).initial_indent("# ").subsequent_indent("# ");
        let layout = layout.break_words(false).word_splitter(WordSplitter::NoHyphenation);
        Ok(textwrap::fill(&format!("{self}: {}", self.describe()), layout) + "\n" + &text)
    }

    /// The moves as formulas in the game's own coordinates, if a proof may start from them.
    pub(crate) fn rule_file(&self) -> Option<Stated<'_>> {
        if let Some(file) = self.rules.rule_file() {
            return Some(Stated::Own(file));
        }
        let text = self.rules.rule_text().filter(|_| self.rules.rule_text_is_exact())?;
        self.compile(&text).ok().map(|file| Stated::Compiled(Box::new(file)))
    }

    pub(crate) fn of_file(rules: RuleFile) -> Self {
        Self { name: rules.name().into(), ..Self::new(rules) }
    }

    /// This game after a `change` to how its rule file is restated, if it has one that allows that.
    pub(crate) fn restated(&self, change: impl FnOnce(&mut Restatement)) -> Option<Self> {
        Some(self.played_alike(&Self::of_file(self.rule_file()?.restated(change).ok()?)))
    }

    /// How the game differs from its rule file, unless it does not.
    pub(crate) fn restatement(&self) -> Option<&Restatement> {
        Some(&self.rules.rule_file()?.restatement).filter(|it| !it.is_plain())
    }

    /// How many of the coordinates, from the first on, are open parameters.
    pub(crate) fn open_parameters(&self) -> usize {
        self.restatement().map_or(0, |it| it.parameters.open.len())
    }

    /// The names of its family, if some of them are open.
    pub(crate) fn general_parameters(&self) -> Option<&Parameters> {
        let of_file = self.restatement().map(|it| &it.parameters);
        self.list_rules().map(|it| &it.parameters).or(of_file).filter(|it| !it.open.is_empty())
    }

    /// The game in which the open parameters have these `values`.
    pub(crate) fn member(&self, values: &[i64]) -> Result<Self> {
        Ok(self.played_alike(&match (self.list_rules(), self.rules.rule_file()) {
            (Some(rules), _) => Self::of_lists(rules.member(values)?),
            (_, Some(file)) => Self::of_file(file.member(values)?),
            _ => self.clone(),
        }))
    }

    fn compile(&self, text: &str) -> Result<RuleFile> {
        RuleText::parse(Source::new(&self.name, text))?.compile(&[])
    }
}
