//! Loopy games, remoteness and compounds through the commands.

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::{answer, fails, folder_with, json, run_in, stdout};

const HALF: &str = include_str!("../../data/give-half.game");
const SHARES: &str = include_str!("../../data/fair-shares.game");

#[test]
fn a_cycle_is_a_draw_only_after_the_line_loopy() {
    let folder = folder_with(HALF);
    let solved = answer(folder.path(), "solve my.game 2,3", &[], 0);
    assert_eq!((&solved["winner"], &solved["nimber"]), (&json!("draw"), &json!("inf()")));
    let rows = answer(folder.path(), "table my.game --from 2,4 --to 2,4", &[], 0);
    assert_eq!(rows, json!([{"a": 2, "b": 4, "outcome": "N", "nimber": "inf(0)"}]));
    let plain = folder_with(&HALF.replace("loopy\n", ""));
    fails(run_in(plain.path(), "table my.game"), 2, "add the line `loopy`");
}

/// The ways to write `total` as a sum of heaps of at `most` this size.
fn partitions(total: u32, most: u32) -> Vec<Vec<u32>> {
    let with = |first: u32| {
        partitions(total - first, first).into_iter().map(move |rest| [vec![first], rest].concat())
    };
    if total == 0 { vec![Vec::new()] } else { (1..=most.min(total)).flat_map(with).collect() }
}

#[test]
fn fair_shares_has_its_first_draws_with_eleven_almonds() {
    let folder = folder_with(SHARES);
    let draws = |almonds: u32| {
        let is_drawn = |heaps: &Vec<u32>| {
            let heaps = heaps.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            answer(folder.path(), &format!("solve my.game {heaps}"), &[], 0)["winner"] == "draw"
        };
        partitions(almonds, almonds).into_iter().filter(is_drawn).count()
    };
    assert!(draws(10) == 0 && draws(11) > 0);
}

#[test]
fn saved_tables_keep_their_generalised_nimbers_and_their_measure() {
    let folder = folder_with(HALF);
    for game in
        ["my.game --to 9", "my.game --to 9 --where a<b", "wythoff --misere --suspense --to 9"]
    {
        run_in(folder.path(), &format!("table {game} -o t.nimt")).success();
        let table = |line: &str| answer(folder.path(), &format!("table {line}"), &[], 0);
        assert_eq!(table("t.nimt"), table(game));
        assert_eq!(table("t.nimt --to 5"), table(&game.replace("--to 9", "--to 5")));
    }
}

#[test]
fn a_listed_table_of_a_loopy_game_reads_back_as_its_outcomes() {
    let folder = folder_with(SHARES);
    let table = |line: &str| answer(folder.path(), &format!("table {line}"), &[], 0);
    for file in ["t.csv", "t.json"] {
        run_in(folder.path(), &format!("table my.game --to 6 --length 3 -o {file}")).success();
        assert_eq!(table(file), table("my.game --to 6 --length 3 --outcomes"));
    }
    for line in ["report my.game -o -", "guess my.game", "verify my.game P==P", "stats my.game"] {
        run_in(folder.path(), line).success();
    }
}

#[test]
fn play_that_leaves_every_bound_is_refused() {
    for rules in
        ["loopy\n(n) -> (n + 1)\n(n) -> (n - 1)", "loopy\n[*r] -> [1, *r]\n[x, *r] -> [*r]"]
    {
        for line in ["table my.game", "solve my.game 3", "solve my.game 3 --misere"] {
            fails(run_in(folder_with(rules).path(), line), 3, "may never end");
        }
    }
}

#[test]
fn nothing_is_proved_of_a_loopy_game_or_of_remoteness() {
    let folder = folder_with("loopy\nparam k = 2\n(n) -> (n - j) for j in 1..k");
    assert_eq!(answer(folder.path(), "verify my.game P==(n%3==0)", &[], 0)["status"], "holds");
    assert_eq!(
        answer(folder.path(), "verify my.game P==(n%(k+1)==0) --for k=1..", &[], 0)["status"],
        "holds"
    );
    assert_eq!(json("verify sub:1,2 g==2*(n//3)+(n%3>0) --remoteness")["status"], "holds");
    let period = json("period sub:1,2 --remoteness");
    assert_eq!(
        [&period["status"], &period["period"], &period["saltus"]],
        [&json!("observed"), &json!(3), &json!(2)]
    );
}

#[test]
fn the_losing_positions_of_remoteness_are_those_of_the_game() {
    for play in ["", "--misere"] {
        let losing = |values: &str| json(&format!("stats wythoff --to 30 {play} {values}"));
        let (outcomes, lengths) = (losing("--outcomes"), losing("--remoteness"));
        assert_eq!(
            [&lengths["zeros"], &lengths["first_zeros"]],
            [&outcomes["zeros"], &outcomes["first_zeros"]]
        );
        assert_eq!(losing("--suspense --where P")["positions"], outcomes["zeros"]);
    }
    fails(crate::command("table kayles --remoteness").assert(), 2, "can leave a sum");
    assert!(stdout("solve nim 1,2,3 --explain").contains("lasts 6 moves"));
}
