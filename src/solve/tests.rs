//! Sums of loopy games and all compounds, against a search of the whole compound.

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::fill::naive::by_rounds;

const NODES: usize = 6;

type Graph = Vec<Vec<usize>>;

fn graph(has_cycles: bool) -> impl Strategy<Value = Graph> {
    let options = prop::collection::vec((0..NODES, 0..4u8), 0..4);
    prop::collection::vec(options, NODES).prop_map(move |all| {
        let of = |(from, options): (usize, Vec<(usize, u8)>)| {
            let to = |(to, kind): (usize, u8)| {
                if has_cycles && kind == 0 { Some(to) } else { to.checked_rem(from) }
            };
            options.into_iter().filter_map(to).unique().collect()
        };
        all.into_iter().enumerate().map(of).collect()
    })
}

/// The graph as a rule file, as a game of lists, or as a file of moves, by `form`.
fn game_of(graph: &Graph, form: u8, is_loopy: bool, convention: Convention) -> Game {
    let edges =
        graph.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let loopy = if is_loopy { "loopy" } else { "" };
    let game = match form {
        0 => Game::from_rules(
            "a.game",
            &format!(
                "{loopy}\n(n) -> (0) if n == 9\n{}",
                edges.map(|(from, to)| format!("(n) -> ({to}) if n == {from}")).join("\n")
            ),
        ),
        1 => Game::from_rules(
            "b.game",
            &format!(
                "{loopy}\n[n, *r] -> [0, *r] if n == 9\n{}",
                edges.map(|(from, to)| format!("[n, *r] -> [{to}, *r] if n == {from}")).join("\n")
            ),
        ),
        _ => {
            let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
            let rows = edges
                .map(|(from, to)| format!("{from},{to}"))
                .chain((0..NODES).map(|it| format!("top,{it}")))
                .join("\n");
            std::fs::write(&file, format!("from,to\n{rows}\n")).unwrap();
            Game::parse(&format!("graph:{}", file.path().display()))
        }
    };
    game.unwrap().with_convention(convention)
}

/// The first two tokens are one position of the first game, and the third is one of the second.
fn sum_at(games: &[Game; 2], tokens: &[usize]) -> [Position; 2] {
    let joint = if games[0].has_lists() { "+" } else { "," };
    [(0, tokens[..2].iter().join(joint)), (1, tokens[2].to_string())]
        .map(|(part, text)| Position::parse(&games[part], &text).unwrap())
}

/// The tokens after some `moves` that are made together.
fn after(tokens: &[usize], moves: &[Move]) -> Vec<usize> {
    let mut tokens = tokens.to_vec();
    for made in moves {
        let text = made.position.to_string();
        let numbers = text
            .split(|it: char| !it.is_ascii_digit())
            .filter_map(|it| it.parse().ok())
            .collect_vec();
        tokens[[0..2, 2..3][made.part].clone()].copy_from_slice(&numbers);
    }
    tokens
}

fn all_tokens() -> Vec<Vec<usize>> {
    (0..3).map(|_| 0..NODES).multi_cartesian_product().collect()
}

fn number(tokens: &[usize]) -> usize {
    tokens.iter().fold(0, |number, token| number * NODES + token)
}

/// The moves of the whole `compound`, from its definition.
fn whole(graphs: &[Graph; 2], compound: Compound) -> Graph {
    use Compound::{Conjunctive, Continued, Diminished, Disjunctive, Shortened};
    let options = |tokens: Vec<usize>| {
        let moves = |token: usize| &graphs[token / 2][tokens[token]];
        let going = (0..3).filter(|&token| !moves(token).is_empty()).count();
        if going < 3 && matches!(compound, Diminished | Conjunctive | Shortened) {
            return Vec::new();
        }
        let choices = (0..3)
            .map(|token| moves(token).iter().map(Some).chain([None]))
            .multi_cartesian_product();
        let is_allowed =
            |choice: &Vec<Option<&usize>>| match (choice.iter().flatten().count(), compound) {
                (0, _) => false,
                (moved, Disjunctive | Diminished) => moved == 1,
                (moved, Conjunctive | Continued) => moved == going,
                _ => true,
            };
        let made = |choice: Vec<Option<&usize>>| {
            number(&choice.iter().zip(&tokens).map(|(to, from)| *to.unwrap_or(from)).collect_vec())
        };
        choices.filter(is_allowed).map(made).collect()
    };
    all_tokens().into_iter().map(options).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]

    #[test]
    fn loopy_sums_have_the_right_winner_and_its_first_move_ends_the_game(
        one in graph(true),
        other in graph(true),
        ending in graph(false),
        forms in [0..3u8, 0..6u8],
        convention: Convention,
    ) {
        let (graphs, settings) = ([one, if forms[1] < 3 { other } else { ending }], Settings::default());
        let games = [game_of(&graphs[0], forms[0], true, convention), game_of(&graphs[1], forms[1] % 3, forms[1] < 3, convention)];
        let mut moves = whole(&graphs, Compound::Disjunctive);
        let expected = by_rounds(&moves, convention);
        for tokens in all_tokens() {
            let (sum, own) = (sum_at(&games, &tokens), number(&tokens));
            let solution = solve(&sum, 100, &settings).unwrap();
            prop_assert_eq!((solution.outcome, remoteness(&sum, &settings).unwrap()), (expected[own].0, expected[own].1.map(u64::from)));
            let listed = solution.moves.iter().map(|it| number(&after(&tokens, std::slice::from_ref(it)))).collect_vec();
            let winning = moves[own].iter().filter(|&&option| expected[option].0 == Outcome::P);
            prop_assert_eq!(listed.iter().sorted().dedup().collect_vec(), winning.sorted().dedup().collect_vec());
            if solution.outcome == Outcome::N {
                moves[own] = Vec::from_iter(listed.first().copied());
            }
        }
        // A winner who is left with only the first move still wins, so that move never goes round a cycle.
        let outcomes = |all: Vec<(Outcome, _)>| all.into_iter().map(|it| it.0).collect_vec();
        prop_assert_eq!(outcomes(by_rounds(&moves, convention)), outcomes(expected));
    }

    #[test]
    fn every_compound_has_the_right_winner_and_a_winning_move(graphs in [graph(false), graph(false)], forms in [0..3u8, 0..3u8], convention: Convention) {
        use Compound::{Conjunctive, Continued, Diminished, Selective, Shortened};
        let (games, settings) = ([0, 1].map(|it| game_of(&graphs[it], forms[it], false, convention)), Settings::default());
        for compound in [Diminished, Conjunctive, Continued, Selective, Shortened] {
            let moves = whole(&graphs, compound);
            let expected = by_rounds(&moves, convention);
            for tokens in all_tokens() {
                let (solution, own) = (solve_compound(&sum_at(&games, &tokens), compound, 100, &settings).unwrap(), number(&tokens));
                prop_assert_eq!(solution.outcome, expected[own].0, "{} at {:?}", compound, tokens);
                prop_assert_eq!(solution.moves.is_empty(), solution.outcome == Outcome::P || moves[own].is_empty());
                for made in solution.moves.chunks(if compound == Diminished { 1 } else { 2 }) {
                    let option = number(&after(&tokens, made));
                    prop_assert!(moves[own].contains(&option) && expected[option].0 == Outcome::P, "{} at {:?}", compound, tokens);
                }
            }
        }
    }

    #[test]
    fn the_opponent_wins_soonest_keeps_a_draw_and_loses_latest(graph in graph(true), form in 0..3u8, convention: Convention) {
        let (game, settings, expected) = (game_of(&graph, form, true, convention), Settings::default(), by_rounds(&graph, convention));
        let mut opponent = Opponent::new(&game, &settings).unwrap();
        for node in 0..NODES {
            let best = opponent.best_move(&Position::parse(&game, &node.to_string()).unwrap()).unwrap();
            let Some(best) = best else { continue };
            let option: usize = best.position.to_string().trim_matches(['[', ']']).parse().unwrap();
            prop_assert_eq!(expected[option].1.map(|it| it + 1), expected[node].1);
        }
    }
}
