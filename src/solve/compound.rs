//! The ways to play several games at once, from chapter 14 of Conway's *On Numbers and Games*.

use itertools::Itertools;

use super::terms::TermGraph;
use super::{Solution, shared_convention, solve};
use crate::error::{Error, Result};
use crate::fill::retrograde::Adjacency;
use crate::game::notation::find_move;
use crate::game::strategy::outcome_of;
use crate::game::{Class, Game, Move, Position};
use crate::nimber::{Lengths, Measure, Mex};
use crate::settings::Settings;

/// The steps of listing the moves of one part: some tens of seconds.
const MOST_STEPS: u64 = 1 << 28;

/// An explanation lists no more components than this.
const MOST_EXPLAINED: usize = 60;

/// In the place of a foreclosed nimber, for a position that no player moves to willingly.
const ILLEGAL: u32 = u32::MAX;

/// In which components a player moves, and when the game ends. A component has ended when it has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Compound {
    /// Move in one component, until all have ended: the usual sum.
    #[default]
    Disjunctive,
    /// Move in one component, until any has ended.
    Diminished,
    /// Move in every component, until any has ended.
    Conjunctive,
    /// Move in every component that has not ended, until all have.
    Continued,
    /// Move in one or more components, until all have ended.
    Selective,
    /// Move in one or more components, until any has ended.
    Shortened,
}

/// One term of a part, such as a heap.
struct Component<'a> {
    part: usize,
    term: usize,
    position: usize,
    moves: &'a Adjacency,
    /// The number that decides the compound, for each position of the part.
    values: &'a [u32],
    /// The remoteness under misère play, which the selective compound needs too.
    misere: &'a [u32],
}

impl Component<'_> {
    fn value(&self) -> u32 {
        self.values[self.position]
    }

    fn has_ended(&self) -> bool {
        self.ends_at(self.position)
    }

    fn ends_at(&self, position: usize) -> bool {
        self.moves.of(position).is_empty()
    }

    fn options(&self) -> impl Iterator<Item = usize> {
        self.moves.of(self.position).iter().map(|&option| option as usize).unique()
    }

    /// The option that the length in `lengths` comes from. `None` if the component has ended.
    fn best_option(&self, lengths: &[u32]) -> Option<usize> {
        self.options().find(|&option| lengths[option] + 1 == lengths[self.position])
    }
}

/// For some components, the option to move to.
type Plan = Vec<(usize, usize)>;

/// As [`solve`], for any `compound` of the `positions`. Each heap, token or term of a position is a component.
///
/// Where a player moves in several components at once, the [`Solution::moves`] together are one winning move.
///
/// ```
/// use nimbers::{Compound, Outcome, Position, Settings};
///
/// let heaps = Position::parse(&"sub:1,2".parse()?, "4,9")?;
/// let solution = nimbers::solve_compound(&[heaps], Compound::Conjunctive, 10, &Settings::default())?;
/// assert_eq!((solution.outcome, solution.moves[0].position.to_string()), (Outcome::N, "3,8".into()));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn solve_compound(
    positions: &[Position],
    compound: Compound,
    most_moves: usize,
    settings: &Settings,
) -> Result<Solution> {
    if compound == Compound::Disjunctive {
        return solve(positions, most_moves, settings);
    }
    let misere =
        shared_convention(&positions.iter().map(Position::game).collect_vec())?.is_misere();
    let graphs =
        positions.iter().map(|it| graph_of(it, compound, settings)).collect::<Result<Vec<_>>>()?;
    let of_part = |(graph, position): (&TermGraph, &Position)| {
        let needs_misere = compound == Compound::Selective && misere;
        let lasting = needs_misere
            .then(|| graph.moves().lengths(Lengths { measure: Measure::Remoteness, misere }));
        let all = values(graph.moves(), compound, misere)
            .and_then(|own| Ok((own, lasting.transpose()?.unwrap_or_default())));
        all.map_err(|_| {
            Error::input(format_args!(
                "play in {} can go round in a cycle, and the {compound} compound needs it to end; only the usual sum takes such a part",
                position.game()
            ))
        })
    };
    let values = graphs.iter().zip(positions).map(of_part).collect::<Result<Vec<_>>>()?;
    let mut components = Vec::new();
    for (part, (graph, (values, misere))) in graphs.iter().zip(&values).enumerate() {
        let (numbers, moves) =
            (graph.numbers(&positions[part].state).expect("its own terms"), graph.moves());
        // A part that is the finished game is a component that has ended.
        let numbers =
            if numbers.is_empty() { Vec::from_iter(graph.number(&Vec::new())) } else { numbers };
        components.extend(numbers.into_iter().enumerate().map(|(term, position)| Component {
            part,
            term,
            position,
            moves,
            values,
            misere,
        }));
    }
    let (wins, mut plans) = decide(&components, compound, misere);
    let truncated = plans.len() > most_moves;
    plans.truncate(most_moves);
    let mut moves = Vec::new();
    for plan in plans.iter().filter(|_| wins) {
        for (part, steps) in &plan.iter().chunk_by(|step| components[step.0].part) {
            let steps = steps
                .map(|&(component, option)| (components[component].term, option))
                .collect_vec();
            moves.push(move_in(&positions[part], part, &graphs[part], &steps)?);
        }
    }
    let explanation = explain(positions, &components, compound, misere);
    Ok(Solution {
        outcome: outcome_of(wins),
        nimber: None,
        generalised: None,
        moves,
        truncated: truncated && wins,
        explanation,
    })
}

fn graph_of<'a>(
    position: &'a Position,
    compound: Compound,
    settings: &Settings,
) -> Result<TermGraph<'a>> {
    let game: &Game = position.game();
    let has_terms = game.has_heaps() || game.has_lists() || game.rules.rule_file().is_some();
    if has_terms && game.rules.splits() {
        return Err(Error::input(format_args!(
            "a move in {game} can leave a sum, whose parts could be one component of the {compound} compound or several; \
             to make them one, state the game with lists"
        )));
    }
    if matches!(game.class(), Class::Graph { has_players: true }) && !game.has_cycles() {
        return Err(Error::input(format_args!(
            "a compound needs the same moves for both players and no stated results, which {game} lacks; solve it alone"
        )));
    }
    settings.within_steps(MOST_STEPS, |settings| TermGraph::new(game, &position.state, settings))?.ok_or_else(|| {
        Error::limit(format_args!("the {compound} compound lists every move that play can reach, and {game} has over 2^28 there; take a smaller position"))
    })
}

/// The number of each position that decides the `compound`, or else a position from which play may not end.
fn values(moves: &Adjacency, compound: Compound, misere: bool) -> Result<Vec<u32>, usize> {
    let lengths = |measure, misere| moves.lengths(Lengths { measure, misere });
    match compound {
        Compound::Continued => lengths(Measure::Suspense, misere),
        Compound::Selective => lengths(Measure::Remoteness, false),
        Compound::Conjunctive | Compound::Shortened => lengths(Measure::Remoteness, misere),
        Compound::Diminished | Compound::Disjunctive => {
            // The foreclosed nimbers. To end a component loses under misère play, and in normal play so does a
            // move that lets the opponent end one.
            let mut mex = Mex::default();
            moves.fold(|options, values| {
                let can_end = || options.iter().any(|&option| moves.of(option as usize).is_empty());
                if options.is_empty() || !misere && can_end() {
                    return ILLEGAL;
                }
                let legal = options
                    .iter()
                    .map(|&option| values[option as usize])
                    .filter(|&it| it != ILLEGAL);
                legal.for_each(|value| mex.insert(value.into()));
                mex.take() as u32
            })
        }
    }
}

/// Whether the player to move wins, and if so some winning moves.
fn decide(components: &[Component], compound: Compound, misere: bool) -> (bool, Vec<Plan>) {
    let ended = components.iter().filter(|it| it.has_ended()).count();
    let is_short =
        matches!(compound, Compound::Diminished | Compound::Conjunctive | Compound::Shortened);
    if ended == components.len() || is_short && ended > 0 {
        return (misere, Vec::new());
    }
    let wins = |moves: u32, misere: bool| (moves % 2 == 1) != misere;
    let lengths = || components.iter().map(Component::value);
    let best_in = |is_chosen: &dyn Fn(&Component) -> bool| -> Plan {
        let chosen = components.iter().enumerate().filter(|it| is_chosen(it.1));
        chosen.filter_map(|(index, it)| Some((index, it.best_option(it.values)?))).collect()
    };
    let plan = match compound {
        Compound::Conjunctive => {
            lengths().min().filter(|&it| wins(it, misere)).map(|_| best_in(&|_| true))
        }
        Compound::Continued => {
            lengths().max().filter(|&it| wins(it, misere)).map(|_| best_in(&|_| true))
        }
        Compound::Shortened => Some(best_in(&|it| wins(it.value(), misere))),
        Compound::Selective => {
            let plan = best_in(&|it| wins(it.value(), false));
            Some(if misere { with_misere_ending(components, plan) } else { plan })
        }
        Compound::Diminished | Compound::Disjunctive => {
            let plans = foreclosing_moves(components);
            return (!plans.is_empty(), plans);
        }
    };
    let plans = Vec::from_iter(plan.filter(|plan| !plan.is_empty()));
    (!plans.is_empty(), plans)
}

/// The selective compound under misère play is played by the `plan` of normal play, as long as that leaves two
/// components that have not ended. Otherwise one is kept, and left lost under misère play.
fn with_misere_ending(components: &[Component], mut plan: Plan) -> Plan {
    let after = |index: usize| {
        plan.iter().find(|step| step.0 == index).map_or(components[index].position, |step| step.1)
    };
    let going = (0..components.len()).filter(|&index| !components[index].has_ended()).collect_vec();
    let kept =
        match going.iter().filter(|&&index| !components[index].ends_at(after(index))).collect_vec()
            [..]
        {
            [] => going[0],
            [&only] => only,
            _ => return plan,
        };
    plan.retain(|step| step.0 != kept);
    let last = &components[kept];
    let is_won = last.misere[last.position].is_multiple_of(2);
    plan.extend(last.best_option(last.misere).filter(|_| is_won).map(|option| (kept, option)));
    plan.sort_unstable();
    plan
}

/// The winning moves of the diminished compound, none of whose components has ended.
fn foreclosing_moves(components: &[Component]) -> Vec<Plan> {
    let illegal = components.iter().filter(|it| it.value() == ILLEGAL).count();
    let total =
        components.iter().filter(|it| it.value() != ILLEGAL).fold(0, |all, it| all ^ it.value());
    let of_component = |(index, it): (usize, &Component)| {
        let is_illegal = it.value() == ILLEGAL;
        let others = if is_illegal { total } else { total ^ it.value() };
        // An illegal component can be ended at once, which only normal play allows to be so.
        let wins = |&option: &usize| {
            is_illegal && it.ends_at(option)
                || illegal == usize::from(is_illegal) && it.values[option] == others
        };
        it.options().filter(wins).map(|option| vec![(index, option)]).collect_vec()
    };
    components.iter().enumerate().flat_map(of_component).collect()
}

/// The move in `position` that takes each term of the `steps` to the option with that number.
fn move_in(
    position: &Position,
    part: usize,
    graph: &TermGraph,
    steps: &[(usize, usize)],
) -> Result<Move> {
    let notation = position.game().notation();
    let (terms, mut state, mut words) =
        (notation.terms(&position.state), position.state.clone(), Vec::new());
    // From the last, since a term that vanishes renumbers the later ones.
    for &(term, number) in steps.iter().rev() {
        let is_wanted =
            |option: &[i64]| graph.number(&notation.terms(option).concat()) == Some(number);
        let option = find_move(&*notation, &terms[term], is_wanted)?.expect("a listed option");
        let after = notation.with_term(&state, term, &option);
        words.push(notation.words(&state, &after));
        state = after;
    }
    Ok(Move { part, words: words.iter().rev().join("; "), position: position.with_state(state) })
}

fn explain(
    positions: &[Position],
    components: &[Component],
    compound: Compound,
    misere: bool,
) -> String {
    let parity = if misere { "even" } else { "odd" };
    let rule = match compound {
        Compound::Conjunctive => format!("The first component to end decides, so the winner hurries in each. The player to move wins if the least remoteness is {parity}."),
        Compound::Continued => format!("The last component to end decides, so the winner delays in each. The player to move wins if the greatest suspense is {parity}."),
        Compound::Shortened => format!("Unless the game is over, the player to move wins if some remoteness is {parity}, by moving in all such components."),
        Compound::Selective if misere => "While two components go on, the player to move wins if some remoteness of normal play is odd. One last component is played under the misère rule.".to_owned(),
        Compound::Selective => "The player to move wins if some remoteness is odd, by moving in all such components.".to_owned(),
        Compound::Diminished | Compound::Disjunctive => format!(
            "A component that has ended{} is illegal, and decides the game. The foreclosed nimbers ignore moves to such positions. Among legal components the player to move wins unless those xor to 0.",
            if misere { "" } else { ", or can be ended in one move," }
        ),
    };
    let line = |it: &Component| {
        let (game, state) = (positions[it.part].game(), &positions[it.part].state);
        let term = game.notation().terms(state).into_iter().nth(it.term).unwrap_or_default();
        let value =
            if it.value() == ILLEGAL { "illegal".to_owned() } else { it.value().to_string() };
        format!("  {game} {}: {value}\n", game.notation().write(&term))
    };
    format!("{rule}\n\n{}", components.iter().take(MOST_EXPLAINED).map(line).join(""))
}
