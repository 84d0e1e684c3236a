//! Reads a file as a game graph, or as the graph that a game is played on.

use std::path::Path;

use super::builder::{Builder, plain_name};
use super::foreign::{self, OPENING_LINES};
use super::layout::{self, Layout};
use super::{Graph, dimacs, nauty};
use crate::games::prelude::*;
use crate::io::allowance::Allowance;
use crate::io::text;

/// A graph's file, whose format is known.
pub(crate) struct GraphFile<'a> {
    path: &'a str,
    pub(crate) text: String,
    pub(crate) format: Format,
    pub(crate) allowance: Allowance,
}

/// The vertices and edges of a graph that a game is played on.
#[derive(Debug)]
pub(crate) struct EdgeList {
    pub(crate) path: String,
    /// As numbers if every name is one, and else as text, in ascending order.
    pub(crate) names: Vec<String>,
    /// Indices of names, in the direction in which they were written. Loops are kept.
    pub(crate) edges: Vec<(u32, u32)>,
    /// Something in the file that is valid but may be a slip.
    pub(crate) warning: Option<String>,
}

impl<'a> GraphFile<'a> {
    pub(crate) fn read(path: &'a str, settings: &Settings) -> Result<Self> {
        if path.is_empty() {
            return Err(Error::input("name the file, as in graph:moves.csv"));
        }
        let mut allowance = Allowance::new(settings);
        let text = text::read_within(Path::new(path), &mut allowance)?;
        Ok(Self { path, format: Format::of(path, &text)?, text, allowance })
    }

    pub(crate) fn edge_list(&self) -> Result<EdgeList> {
        let graph = self.graph(false)?;
        let from = |from: usize| graph.moves[0].of(from).iter().map(move |&to| (from as u32, to));
        let edges = (0..graph.len()).flat_map(from).collect();
        let has_results = graph.endings.as_flattened().iter().any(Option::is_some);
        if has_results || graph.moves[0] != graph.moves[1] {
            return Err(Error::input(
                "an edge list has no players or results; remove those columns",
            ));
        }
        let (names, warning) = (graph.names().to_vec(), graph.warning());
        Ok(EdgeList { path: graph.path, names, edges, warning })
    }

    /// The moves of a game if `is_directed`, and otherwise the edges of a graph.
    pub(crate) fn graph(&self, is_directed: bool) -> Result<Graph> {
        let mut builder = Builder::new(self.allowance);
        let (mut line_warning, mut needs_edges) = (None, false);
        match self.format {
            Format::Nauty => {
                return Err(Error::input(
                    "this is one of nauty's formats, such as graph6, and no list of moves; \
                     node-kayles:FILE and arc-kayles:FILE play on its graphs",
                ));
            }
            Format::Dimacs => dimacs::read(&self.text, is_directed, &mut builder)?,
            Format::Rows => {
                let layout = Layout::of(&self.text, is_directed)?;
                layout.for_each_row(|cells| builder.add(cells))?;
                if builder.has_respelt_numbers() {
                    builder = Builder::new(self.allowance);
                    layout.for_each_row(|[from, to, player, result]| {
                        builder.add([&plain_name(from), &plain_name(to), player, result])
                    })?;
                }
                layout.check_titles(|name| builder.has_position(name))?;
                (needs_edges, line_warning) = (!layout.has_header(), layout.line_warning);
            }
        }
        let graph =
            builder.finish(self.path, line_warning.map(|it| format!("{}: {it}", self.path)));
        if graph.len() == 0 {
            return Err(Error::input("the file has no move; write one on each line, as in `a,b`"));
        }
        if graph.moves.iter().all(|moves| moves.is_empty()) && needs_edges {
            return Err(Error::input(
                "no line has two names; write each edge as in `a,b` or `a b`. Only if the graph has \
                 no edge at all, put the header `from,to` above its vertices",
            ));
        }
        Ok(graph)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// A move or an edge on each line, with or without a header.
    Rows,
    Dimacs,
    /// graph6 or sparse6.
    Nauty,
}

impl Format {
    /// Goes by the contents, since standard input has no name. Fails for a format that is not read,
    /// and says how to convert it.
    fn of(path: &str, text: &str) -> Result<Self> {
        let extension = Path::new(path).extension().unwrap_or_default().to_ascii_lowercase();
        foreign::refuse(&extension, text)?;
        Ok(if layout::has_header(text) {
            Self::Rows
        } else if dimacs::has_problem_line(text) {
            Self::Dimacs
        } else if ["g6", "graph6", "s6", "sparse6"].iter().any(|it| extension == *it)
            || is_nauty(text)
        {
            Self::Nauty
        } else {
            Self::Rows
        })
    }
}

/// Half of the lines are enough, so that a damaged one is reported as such. A `|` in graph6 would
/// otherwise pass for the separator of an edge list.
fn is_nauty(text: &str) -> bool {
    let lines: Vec<_> = text.lines().filter_map(nauty::graph_on).take(OPENING_LINES).collect();
    // A line of digraph6 or of incremental sparse6 begins with a sign of its own.
    let is_graph = |line: &str| match line.strip_prefix(['&', ';']) {
        Some(rest) => !rest.is_empty() && rest.chars().all(|sign| ('?'..='~').contains(&sign)),
        None => nauty::Encoded::new(line).is_ok(),
    };
    let graphs = lines.iter().filter(|line| is_graph(line)).count();
    graphs > 0 && 2 * graphs >= lines.len() || nauty::HEADERS.iter().any(|it| text.starts_with(it))
}

#[cfg(test)]
pub(crate) fn parse(path: &str, text: &str) -> Result<Graph> {
    let (format, allowance) = (Format::of(path, text)?, Allowance::new(&Settings::default()));
    GraphFile { path, text: text.to_owned(), format, allowance }.graph(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(text: &str) -> String {
        format!("{:?}", parse("g.csv", text).unwrap())
    }

    #[test]
    fn untidy_files_read_like_the_clean_one() {
        let clean = contents("from,to,player,result\na,b c,,\nb c,a,2,\nb c,=d,1,\n=d,,,draw\n");
        for text in [
            "My game\n\nFrom;To;Player;Result\na;b c\n;;;\nb c;a;2.0\nb c;'=d;1\n=d;;;00",
            "result\tnote\tto\tplayer\tfrom\n\thi\tb c\t\ta\n\t\ta\t2\tb c\n\t\t=d\t1\tb c\n0\t\t\t\t=d",
            "from, to, player, result\n# moves, then ends\na, \"b c\"\nb c , a, 2\nb c,=d,1\n=d,,,Draw",
        ] {
            assert_eq!(contents(text), clean, "{text}");
        }
    }

    #[test]
    fn an_edge_list_needs_no_header_and_a_comment_is_never_one() {
        let clean = contents("from,to\n2,1\n3,2\n4,3\n9,");
        for text in [
            "2 1\n3 2\n4 3\n9",
            "# from to\n2 1\n3 2\n4 3\n9",
            "#from to\n2 1 # first\n  #more moves\n3  2\n# a \"quote\n4 3\n9\n#end of moves",
            "#to,from\n2,1\n3,2\n4,3\n9",
            "My graph\n\nx;y\n2;1\n3;2\n4;3;\n9;;",
            "A path and a point\n2\t1\n3\t2\n4\t3\n9",
            "2.0,1\n3,2.0\n4,3E+00\n9",
            "2 1 0.5\n,,\n3 2 1\n4 3\n9",
            "2 1 {}\n3 2 {}\n4 3 {}\n9",
            "| from | to |\n|---|---|\n| 2 | 1 |\n| 3 | 2 |\n| 4 | 3 |\n| 9 | |",
            "from,to\n2,1\n#moves, continued\n3,2\n4,3\n9",
        ] {
            let graph = Graph { line_warning: None, ..parse("g.csv", text).unwrap() };
            assert_eq!(format!("{graph:?}"), clean, "{text}");
        }
    }

    #[test]
    fn names_are_kept_whatever_they_look_like() {
        for (text, names) in [
            ("from,to\n#..,##.\n##.,###", &["###", "##.", "#.."][..]),
            ("(1,1) (0,1)\n(0,1) (0,0)\n(2,2)", &["(0,0)", "(0,1)", "(1,1)", "(2,2)"]),
            ("start,1\n1,2", &["1", "2", "start"]),
            ("u,v\nv,w", &["u", "v", "w"]),
            ("src,dst\na,b", &["a", "b"]),
            ("a,b", &["a", "b"]),
        ] {
            assert_eq!(parse("", text).unwrap().names(), names, "{text}");
        }
    }

    #[test]
    fn a_line_with_two_readings_draws_a_warning() {
        for (text, words) in [
            ("here,there\na,b\nb,c", "line 1 is read as a part of the graph"),
            ("Petersen\n1,2", "line 1 is read as a title"),
            ("1.5,2.5\n2,3", "line 1 is read as a title"),
            ("（0, 0） （1, 0）\n(0, 0) (0, 1)\n(0, 1) (1, 1)", "line 1 is read as a title"),
            ("3 2\n1 2\n2 3\n1 3", "line 1 is read as an edge"),
            ("from,to\n#1,end\na,end", "line 2 is read as a comment"),
        ] {
            assert!(parse("", text).unwrap().line_warning.unwrap().contains(words), "{text}");
        }
        assert_eq!(parse("", "# from to\n2 1\n4 3").unwrap().line_warning, None);
    }

    #[test]
    fn names_that_look_alike_stay_apart_with_a_warning() {
        let graph = parse("g.csv", "from,to\ngate,inn\nGATE.,inn").unwrap();
        assert_eq!(graph.len(), 3);
        assert!(graph.look_alikes().unwrap().contains("`GATE.` and `gate`"));
        assert!(parse("", "from,to\n1,2\n3,NA").unwrap().look_alikes().unwrap().contains("`NA`"));
        let tuples = parse("", "(0,0) (1, 0)\n(0, 0) (0, 1)").unwrap();
        assert!(tuples.look_alikes().unwrap().contains("`(0, 0)` and `(0,0)`"));
        assert_eq!(parse("", "from,to\nx..,x.o").unwrap().look_alikes(), None);
    }

    #[test]
    fn numbers_are_in_numerical_order() {
        assert_eq!(parse("", "from to\n10 9\n9  -1").unwrap().names(), ["-1", "9", "10"]);
    }

    #[test]
    fn mistakes_name_their_line_and_cause() {
        for (text, cause) in [
            ("a,b,1\nb,c,2", "line 1: this row has 3 cells"),
            ("# from to player\na b 1\nb c 2", "line 2: this row has 3 cells"),
            ("1,2\n2,3\n3;4", "line 3: `3;4` is one cell"),
            ("1-2\n2-3", "no line has two names"),
            ("a -> b\nb -> c", "line 1: `->` stands between"),
            ("1: 2 3\n2: 1\n3: 1", "list of neighbours"),
            ("(1, 2)\n(2, 3)", "in brackets"),
            ("form,to\na,b", "did you mean `from,to`"),
            ("a,b\nfrom,to\nb,c", "line 1: this looks like a move"),
            ("from,to\n", "no move"),
            ("from,to,palyer\na,b,1", "did you mean `player`"),
            ("from,to,player\n\n\na,b,3", "line 4: the player is `3`"),
            ("title\nfrom,to\na,b\n,c", "line 4: `from` is empty"),
            ("from,to\na,b,c", "line 2: `c` stands in a column"),
            ("from,to\na;b", "line 2: `a;b` is one cell"),
            ("from,to\na,\"b\nc,d\n", "quote"),
            ("from,to,result\na,b,1", "a move has no result"),
            ("from,to,result\na,,1\na,,2", "line 3: an earlier row"),
        ] {
            let message = parse("g.csv", text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
