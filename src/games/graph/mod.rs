//! A game given move by move. It may have cycles, draws, and moves that belong to one player.

mod builder;
mod dimacs;
mod file;
mod foreign;
mod headerless;
mod layout;

pub(super) mod nauty;
mod nimbers;
mod notation;
mod strategy;
mod turns;

use std::collections::HashMap;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;

use super::revalued::retrograde_table;
use crate::fill::retrograde::Adjacency;
use crate::game::Player;
use crate::games::prelude::*;
use crate::table::Names;
pub(crate) use file::{EdgeList, Format, GraphFile};
use turns::Turns;

/// A result that the file states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win(Player),
    Draw,
}

/// A position is the index of its name.
#[derive(Debug)]
pub(crate) struct Graph {
    pub(crate) path: String,
    pub(crate) names: Arc<Names>,
    /// For each player, where the moves from each position lead.
    moves: [Arc<Adjacency>; 2],
    /// How the game ends, if it does, for each position and each player to move.
    pub(crate) endings: Vec<[Option<Ending>; 2]>,
    /// A warning about a line of the file that could be read in another way.
    pub(crate) line_warning: Option<String>,
    nimbers: OnceLock<Result<Vec<u32>, nimbers::Obstacle>>,
}

impl Graph {
    pub(crate) fn len(&self) -> usize {
        self.names().len()
    }

    /// The name of each position.
    pub(crate) fn names(&self) -> &[String] {
        self.names.all()
    }

    /// A warning about the first two names that may be one name typed in two ways. They stay
    /// apart, because in many notations letter case tells the players' pieces apart. It also
    /// warns of a lone `NA` among numbers.
    pub(crate) fn look_alikes(&self) -> Option<String> {
        let path = &self.path;
        let words = self.names().iter().filter(|name| builder::whole_number(name).is_none());
        if let Ok(word) = words.exactly_one()
            && ["na", "n/a", "nan", "null", "none"].contains(&&*word.to_lowercase())
        {
            return Some(format!(
                "`{word}` in {path} is read as a name; if it stands for nothing, leave its cell empty"
            ));
        }
        let is_plain = |name: &String| {
            name.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'z' | b'_' | b'-'))
        };
        if self.names().iter().all(is_plain) {
            return None;
        }
        let mut seen =
            HashMap::with_capacity_and_hasher(self.len(), foldhash::fast::RandomState::default());
        self.names().iter().find_map(|name| {
            let earlier = seen.insert(without_typing_differences(name), name)?;
            Some(format!(
                "`{earlier}` and `{name}` in {path} are different positions; if they are one, spell \
                 them alike"
            ))
        })
    }

    /// The nimber of each position, or an error that says why the graph has none.
    fn nimbers(&self) -> Result<&[u32]> {
        self.nimbers_or("solve it alone")
    }

    fn nimbers_or(&self, advice: &str) -> Result<&[u32]> {
        self.nimbers.get_or_init(|| nimbers::of(self)).as_deref().map_err(|cause| {
            let name = self.canonical();
            Error::input(format_args!("{name} has no nimbers to add, because {cause}; {advice}"))
        })
    }

    /// Fails unless the graph can be a part of a sum.
    fn require_impartial(&self, advice: &str) -> Result<()> {
        if self.cyclic_graph().is_some() { Ok(()) } else { self.nimbers_or(advice).map(drop) }
    }

    /// The result, if the game is over when `player` is to move at `position`.
    pub(crate) fn ending(&self, position: usize, player: Player) -> Option<Ending> {
        self.endings[position][player as usize]
    }

    /// Where `player` can move. There is no move once the game has ended.
    #[inline]
    pub(crate) fn moves(
        &self,
        position: usize,
        player: Player,
    ) -> impl Iterator<Item = usize> + Clone {
        let goes_on = self.ending(position, player).is_none();
        let listed = if goes_on { self.moves[player as usize].of(position) } else { &[] };
        listed.iter().map(|&to| to as usize)
    }
}

/// `name` without what differs when one name is typed twice: a remark, a full stop, letter case,
/// the width of its characters, and the spaces in a tuple.
fn without_typing_differences(name: &str) -> String {
    let name = name.split_once(" # ").map_or(name, |(before_remark, _)| before_remark);
    let name = name.strip_suffix('.').unwrap_or(name);
    let plain = match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => name.nfkc().flat_map(char::to_lowercase).collect(),
    };
    if plain.starts_with('(') { plain.replace(' ', "") } else { plain }
}

impl Ruleset for Graph {
    fn canonical(&self) -> String {
        format!("graph:{}", self.path)
    }

    fn describe(&self) -> String {
        let path = &self.path;
        format!("The players take turns along the moves listed in {path}. Endless play is a draw.")
    }

    fn dimension(&self) -> usize {
        1
    }

    fn options(&self, position: &[i64], visit: &mut Visit) -> Visited {
        self.require_impartial("solve it alone")?;
        self.moves(position[0] as usize, Player::One).try_for_each(|next| visit(&[next as i64]))
    }

    fn shape(&self, bounds: &Bounds) -> Result<Arc<dyn Shape>> {
        if bounds.is_given() {
            return Err(Error::input("a game graph is solved whole; leave out --from and --to"));
        }
        Ok(self.names.clone())
    }
}

impl Shortcuts for Graph {
    fn notation<'a>(&'a self, game: &'a Game) -> Option<Box<dyn Notation + 'a>> {
        Some(Box::new(notation::Node { graph: self, to_move: game.to_move }))
    }

    fn method<'a>(&'a self, games: &[&'a Game], settings: &'a Settings) -> OwnMethod<'a> {
        let &[game] = games else { return self.nimbers().map(|_| None) };
        Ok(Some(Box::new(strategy::ByTokens::new(self, game, settings)?)))
    }

    fn own_table(&self, game: &Game, bounds: &Bounds, settings: &Settings) -> OwnTable {
        let shape = self.shape(bounds)?;
        if let (Ok(nimbers), false) = (self.nimbers(), game.is_misere()) {
            let mut table = Table::new(shape, nimbers.iter().map(|&it| u64::from(it)).collect());
            table.shows_outcomes = true;
            return Ok(Some(table));
        }
        if let Some(moves) = self.cyclic_graph() {
            return retrograde_table(game, shape, moves, settings).map(Some);
        }
        let solved = Turns::new(self, game.convention, settings)?;
        let outcomes =
            (0..self.len()).map(|position| solved.outcome(position, game.to_move) as u64);
        Ok(Some(Table::of_outcomes(shape, outcomes.collect())))
    }

    fn evaluator<'a>(&'a self, _settings: &'a Settings) -> Option<Box<dyn Evaluator + 'a>> {
        Some(Box::new(nimbers::Valued(self, self.nimbers().ok()?)))
    }

    /// A graph in a sum has the same moves for both players.
    fn pieces(&self) -> Option<Pieces<'_>> {
        Some(Pieces::new(self, |state| {
            Ok(notation::parts(state).0.iter().map(|&token| vec![token]).collect())
        }))
    }

    fn cyclic_graph(&self) -> Option<&Adjacency> {
        let found = self.nimbers.get_or_init(|| nimbers::of(self));
        matches!(found, Err(nimbers::Obstacle::Cycle(_))).then_some(&self.moves[0])
    }

    fn class(&self) -> Class<'_> {
        Class::Graph { has_players: self.nimbers().is_err() }
    }

    fn warning(&self) -> Option<String> {
        self.line_warning.clone().or_else(|| self.look_alikes())
    }
}
