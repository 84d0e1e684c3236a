//! Graphs in the formats that other programs write, from files and from standard input.

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::{command, fails};

fn piped(line: &str, input: &str) -> Assert {
    assert_cmd::Command::from_std(command(line)).write_stdin(input).assert()
}

fn answer(line: &str, input: &str) -> Value {
    let done = piped(&format!("{line} --json --quiet"), input).success().stderr("");
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}

const NODE_KAYLES: &str = "solve node-kayles:- empty";

/// Every reachable position with its nimber, which tells graphs apart better than one nimber does.
fn nimbers(text: &str) -> Value {
    answer("stats node-kayles:-", text)["histogram"].clone()
}

#[test]
fn every_format_gives_the_same_tree() {
    let edges = [(0, 1), (1, 2), (2, 3), (2, 5), (3, 4), (4, 7), (5, 6)];
    let written = |edge: fn(u32, u32) -> String| edges.map(|(a, b)| edge(a, b) + "\n").concat();
    let clean = nimbers(&written(|a, b| format!("{a} {b}")));
    for text in [
        written(|a, b| format!("{a} {b} 1.5")),
        written(|a, b| format!("{a} {b} 1,5")),
        written(|a, b| format!("{a} {b} 4")),
        written(|a, b| format!("v{a},v{b},{}", a + b)),
        written(|a, b| format!("{a} {b} {{'weight': 2, 'color': 'dark red'}}")),
        written(|a, b| format!("({a}, 0) ({b}, 0) {{}}")),
        written(|a, b| format!("({a}, 0),({b}, 0)")),
        written(|a, b| format!("({a}, 'x') ({b}, 'x') 0.5")),
        "c a tree\np edge 8 7\n".to_owned() + &written(|a, b| format!("e {} {}", a + 1, b + 1)),
        "p edge 8 14\n".to_owned() + &written(|a, b| format!("e {a} {b}\ne {b} {a}")),
        "p tw 8 7\n".to_owned() + &written(|a, b| format!("{} {}", a + 1, b + 1)),
    ] {
        assert_eq!(nimbers(&text), clean, "{text}");
    }
    assert_eq!(answer("stats node-kayles:-:0", ">>sparse6<<:GaYmlr\n")["histogram"], clean);
    assert_eq!(answer(NODE_KAYLES, ":GaYmlr")["nimber"], 0);
}

#[test]
fn graph6_is_known_by_its_contents() {
    // Two of these hold a bar, which also separates the names of an edge.
    let (graphs, table) = ("C|\nD|c\nBg\n:CcJ\n", "index,nimber\n0,2\n1,2\n2,2\n3,0\n");
    piped("table node-kayles:- --format csv", graphs).stdout(table);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("graphs.txt"), graphs).unwrap();
    crate::run_in(folder.path(), "table node-kayles:graphs.txt --format csv").stdout(table);
    fails(piped("table node-kayles:-", "C|\nD|c\nD|"), 2, "line 3: this is not graph6");
    fails(piped("table graph:-", graphs), 2, "graph6");
}

#[test]
fn a_line_of_counts_is_refused_with_advice_for_each_reading() {
    // The vertex 3 has no edge, so that removing the counts would change the nimber.
    for (counts, as_part) in [("4 2", 0), ("4", 3)] {
        let edges = "0 1\n1 2\n";
        let text = format!("{counts}\n{edges}");
        fails(piped(NODE_KAYLES, &text), 2, "`p edge 4 2`");
        fails(piped(NODE_KAYLES, &text), 2, "`from to`");
        assert_eq!(answer(NODE_KAYLES, &format!("p edge 4 2\n{edges}"))["nimber"], 3);
        let nimber = answer(NODE_KAYLES, &format!("from to\n{text}"))["nimber"].clone();
        assert_eq!(nimber, as_part);
    }
    let moves = "1 1\n1 2\n2 3\n2 4\n3 1\n4 3\n4 5\n";
    fails(piped("table graph:-", &format!("5 7\n{moves}")), 2, "`p edge 5 7`");
    piped("table graph:- --format csv", &format!("p edge 5 7\n{moves}"))
        .stdout("position,outcome,nimber\n1,D,inf()\n2,D,inf()\n3,D,inf()\n4,N,inf(0)\n5,P,0\n");
}

#[test]
fn an_ordinary_edge_list_is_no_line_of_counts() {
    for (text, nimber) in [
        ("1 2\n2 3\n3 4\n", 0),
        ("5 4\n4 3\n3 2\n2 1\n", 3),
        ("4 5\n1 2\n2 3\n3 4\n", 3),
        ("3\n1 2\n2 3\n", 2),
        ("0 1\n", 1),
        ("2 1\n4 3\n", 0),
        ("2 3\n1 3\n1 2\n", 1),
        ("0 1\n1 0\n", 1),
        ("graph x {}\nx y {}\n", 2),
    ] {
        assert_eq!(answer(NODE_KAYLES, text)["nimber"], nimber, "{text}");
    }
}

#[test]
fn what_is_no_edge_list_is_named() {
    for (text, words) in [
        ("graph [\n  node [\n    id 0\n  ]\n]\n", "this is GML"),
        ("Creator \"igraph\"\ngraph\n[\nnode [ id 0 ]\nedge [ source 0 target 0 ]\n]", "GML"),
        ("graph G {\n  0 -- 1;\n}\n", "this is DOT"),
        ("// moves\nstrict digraph{a->b}", "this is DOT"),
        ("<?xml version='1.0'?>\n<graphml>\n</graphml>", "this is GraphML"),
        ("*Vertices 3\n*Edges\n1 2\n", "this is Pajek"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "Matrix Market"),
        ("[[0, 1], [1, 2]]", "this is JSON"),
        ("\nGraph 1, order 3.\n3 1\n0 1\n", "showg"),
        ("3 2\n0 1  1 2\n", "showg"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "adjacency matrix"),
        ("1\n0 2\n1\n", "list of neighbours"),
        ("3 2\n0 1\n1 0\n1 2\n2 1\n", "could be counts"),
        ("0 1 0\n1 0 1\n0 1 0\n", "adjacency matrix"),
        ("3\n0.0,2.5,0.0\n2.5,0.0,1.0\n0.0,1.0,0.0\n", "adjacency matrix"),
        (",a,b\na,0,1\nb,1,0\n", "adjacency matrix"),
        ("010\n101\n010\n", "adjacency matrix"),
        ("0 1\n0 0\n", "adjacency matrix"),
        ("0 1 2\n1\n2\n", "list of neighbours"),
        ("3\n0 1 2\n1\n2\n", "list of neighbours"),
        ("hub left right\nleft\nright end\n", "list of neighbours"),
        ("0\t1,2\n1\t0\n2\t0\n", "list of neighbours"),
        ("0 1\n1 {}\n1 0\n", "list of neighbours"),
        ("4 3\n2\n1 3\n2 4\n3\n", "list of neighbours"),
        ("1 2 3\n2 4 5\n3 6 7\n", "a weight or a neighbour"),
        ("source,target\n0,\"[1, 2]\"\n1,[]\n", "list of neighbours"),
        ("4 vertices\n0 1\n1 2\n", "a title, a count or an edge"),
        ("e 1 2\ne 2 3\n", "3 cells"),
        ("3 2\na b\nb c\n", "could be counts"),
        ("3\n2\n0 1\n1 2\n", "lines 1 and 2 could be counts"),
        ("1\n3 2\n1 2\n2 3\n", "lines 1 and 2 could be counts"),
        ("3 2\n0 1 7\n1 2 9\n", "could be counts"),
        ("p edge 3 2\ne 1 2\n", "counts 2 edges, and the file has 1"),
        ("p edge 3 1\ne 1 4\n", "counts 3 vertices"),
    ] {
        for line in [NODE_KAYLES, "table graph:-"] {
            let text = if line == NODE_KAYLES { text } else { &text.replace("\ne ", "\na ") };
            let done = piped(line, text);
            assert!(!String::from_utf8_lossy(&done.get_output().stderr).contains("note"));
            fails(done, 2, words);
        }
    }
    fails(piped("table graph:-", "p edge 2 1\ne 1 2\n"), 2, "no direction");
    fails(piped("table graph:-", "a b 1\na c 2\n"), 2, "`from to player`");
}

const HEAP_OF_THREE: &str = "from,to\n1,0\n2,0\n2,1\n3,0\n3,1\n3,2\n";

#[test]
fn tokens_on_a_graph_are_a_sum() {
    for play in ["", "--misere"] {
        for tokens in ["0,2", "1,1", "1,2,3", "2,2,3", "1,1,1"] {
            let [graph, nim] = ["graph:-", "nim"].map(|game| {
                let found = answer(&format!("solve {game} {tokens} {play}"), HEAP_OF_THREE);
                let moves = found["moves"].as_array().unwrap().iter();
                let left: Value = moves.map(|it| it["position"].clone()).collect();
                json!([found["winner"], found["nimber"], left])
            });
            assert_eq!(graph, nim, "{tokens} {play}");
        }
    }
    assert_eq!(answer("solve graph:- 1,2 + nim 3", HEAP_OF_THREE)["winner"], "second");
    // A name comes before a list of tokens.
    let named = "from;to\n1,2;1\n1;2\n";
    assert_eq!(answer("solve graph:- 1,2", named)["nimber"], 0);
    assert_eq!(answer("solve graph:- 1,2+1", named)["moves"][0]["position"], "1+1");
    assert_eq!(answer("solve graph:- a,b", "from,to\na,b\nb,a\n")["winner"], "draw");
    fails(piped("solve graph:- a,b", "from,to,player\na,b,1\n"), 2, "one token at a time");
    fails(piped("solve graph:- 0,7", HEAP_OF_THREE), 2, "there is no `7`");
}

#[test]
fn a_graph_without_cycles_gives_nimbers_in_every_form() {
    assert_eq!(answer("stats graph:-", HEAP_OF_THREE)["max"], 3);
    let done = piped("table graph:- --format npy", HEAP_OF_THREE).success();
    assert!(done.get_output().stdout.ends_with(b"\n\x00\x01\x02\x03"));
}

#[test]
fn a_position_comes_from_standard_input() {
    let heaps: String = (1..=200_000).map(|heap| format!("{heap}\r\n")).collect();
    assert_eq!(answer("solve nim - --max-moves 1", &heaps)["nimber"], 200_000);
    let text = piped("solve nim -", &heaps).success().get_output().stdout.len();
    assert!(text < 2 * heaps.len(), "the heaps are not repeated after each move");
    assert_eq!(answer("solve nim - + nim 1", "\u{feff}3, 4,\n5\n")["nimber"], 3);
    assert_eq!(answer("solve cram:2x2 -", "xx\n..\n")["nimber"], 1);
    fails(piped("solve nim -", "3\n1 2 3\n"), 2, "may count the numbers");
    fails(piped("solve nim -", ""), 2, "empty");
    fails(piped("solve graph:- -", HEAP_OF_THREE), 2, "only once");
    fails(piped("play nim -", "1,2\n"), 2, "reads your moves");
    let done = piped("solve nim -", &(heaps + "x"));
    assert!(done.get_output().stderr.len() < 500);
    fails(done, 2, "heap 200001");
}

#[test]
fn a_saved_table_does_not_read_standard_input_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("t.nimt").display().to_string();
    piped(&format!("table node-kayles:- -o {file}"), "Bg\n").success();
    fails(piped(&format!("solve {file} 0"), "Bw\n"), 2, "no rules");
}
