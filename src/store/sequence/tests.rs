use proptest::prelude::*;

use crate::io::allowance::Allowance;
use crate::nimber::Convention;
use crate::{Bounds, Export, Format, Game, Settings, Table};

fn parse(text: &str) -> crate::Result<Table> {
    super::parse(text, Allowance::new(&Settings::default()))
}

fn exported(table: &Table, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    Export::new(table).write(format, &mut bytes, &Settings::default()).unwrap();
    bytes
}

fn as_csv(text: &str) -> String {
    let table = parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    String::from_utf8(exported(&table, Format::Csv)).unwrap()
}

#[test]
fn every_layout_gives_the_same_sequence() {
    for text in [
        "0,3,1",
        "[0, 3, 1]",
        "Kayles, first terms\n0, 3, 1, ...\n",
        "0 3 1",
        "A000001 ,0,3,1,\n",
        "# OEIS\nA000001: 0, 3, 1, ...",
        "%I A000001 M0410\n%S A000001 0,3,\n%T A000001 1\n%N A000001 2 heaps.\n%O A000001 0,2",
        "%S 0,3,1",
        "A000001 Values of 0.77\n0, 3, 1",
        "Kayles\nsg[0] = 0\nsg[1] = 3\nsg[2] = 1\n",
        "G(0)=0, G(1)=3,\nG(2)=1",
        "0: 0\n1: 3\n2: 1",
        "{0: 0, 1: 3, 2: 1}",
        "a(0) = 0\n0, 3, 1",
        "n,a\n0,0\n1,3\n2,1",
        "```json\n// rows\n[{\"n\":0,\"g\":0},{\"n\":1,\"g\":3},{\"n\":2,\"g\":1}]\n```\n",
        "0, 3E+00, 1",
        "nimber\n0\n3\n\n1\n",
        "# A000001\n0 0\n1 3\n2 1\n\n",
        "Exported 2024\n\nHeap size;Grundy value\n0;0\n1;3,0\n2;1\n;\n",
        "heap,result\n0,0\n1,\"3\"\n2,1.0",
        "NIMBER\tN\n1\t2\n3\t1\n0\t0",
        ",n,nimber,note\n0,0,0,x\n1,1,3,\n2,2,1,y",
        "# Table of n, a(n) for n = 0..2\n0 0\n1 3\n2 1\n#end of values",
        "0 0\n1 3\n# value so far\n2 1",
        "n,nimber\n0,0\n#so far, so good\n  # a,\"b\n1,3\n2,1\n#end,",
        "Table of n, a(n) for n = 0..2\n0 0\n1 3\n2 1",
        "Grundy values of Kayles\n0 0\n1 3\n2 1",
        "| n | G(n) |\n|--:|---|\n| 0 | 0 |\n| 1 | 3 |\n| 2 | 1 |",
        "n,outcome,nimber\n0,P,0\n1,N,3\n2,N,1",
        "n nimber moves\n0 0 0\n1 3 1 # a remark\n2 1 2",
        "[{\"n\":0,\"nimber\":0},{\"n\":1,\"nimber\":3},{\"n\":2,\"nimber\":1}]",
    ] {
        assert_eq!(as_csv(text), "n,nimber\n0,0\n1,3\n2,1\n", "{text:?}");
    }
    assert_eq!(as_csv("%S A000001 7,8\n%O A000001 1,1"), "n,nimber\n1,7\n2,8\n");
    assert_eq!(as_csv("-1 7\n0 8"), "n,nimber\n-1,7\n0,8\n");
    assert_eq!(as_csv("5, 1, 2,\n0, 4"), "n,nimber\n0,5\n1,1\n2,2\n3,0\n4,4\n");
}

#[test]
fn a_table_is_read_as_a_table() {
    for name in ["grundy_number", "Sprague-Grundy value", "nim value", "\"G(a,b)\"", "SG"] {
        let rows = "0,0,0\n0,1,1\n0,2,2\n2,0,2\n";
        assert_eq!(as_csv(&format!("a,b,{name}\n{rows}")), format!("a,b,nimber\n{rows}"));
    }
    assert_eq!(as_csv("position,outcome\n#1,P\n# end"), "position,outcome\n#1,P\n");
}

#[test]
fn a_wrapped_list_is_one_sequence() {
    for text in ["0, 1, 2,\n3, 1, 4,\n3, 2, 1", "0 1 2 3 1 4 3 2\n1", "0 1 2 3 1\n4 3 2 1"] {
        assert_eq!(as_csv(text), as_csv("0 1 2 3 1 4 3 2 1"), "{text:?}");
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, words) in [
        ("# b-file\n1 0\n2 1\n4 0", "line 4: the index jumps from 2 to 4"),
        ("n,nimber\n1,0\n\n2,1\n2,1", "line 5: index 2 is repeated"),
        ("n,nimber\n0,0\n1,1.5", "line 3: `1.5` is not an integer"),
        ("n;nimber\n0;1.000", "line 2: `1.000` is not an integer"),
        ("n,nimber\n0,\n", "line 2: a value is missing"),
        ("0 x\n1 1\n2 0", "line 1: `x` is not an integer"),
        ("0, 1,, 2", "line 1: a value is missing"),
        ("0, 1, -2", "line 1: `-2` is out of range"),
        ("0 0\n1 1\n2 1 1", "line 3: `1` follows"),
        ("0,0,1\n0,1,2\n1,0,2\n1,1,0", "add a header"),
        ("a,b,nimber\n0,0,1\n0,0,2", "line 3: this position is repeated"),
        ("a,b,nimber\nn/a,0,1\n0,1,2", "line 3: column `a` has a number"),
        ("a,b,nimber\nNaN,0,1\n0,1,2", "the text `NaN` in its first row"),
        ("a,b,foo\n0,0,0\n0,1,1\n2,0,2", "line 1: the columns are `a`, `b` and `foo`"),
        ("a,b,foo\n0,0,0", "the columns are"),
        ("# n nimber moves\n0 0 0\n1 1 1\n2 0 2", "line 2: these rows have 3 columns"),
        ("5,0,1,\n0,1,2,\n2,0,2,", "3 columns"),
        ("0,0,0\n0,1\n0,2,2\n2,0,2", "3 columns"),
        ("n,grundy,sg\n0,0,1", "`grundy` and `sg` could each"),
        ("0 0\n1 1\nn value\n2 0", "line 1: this row stands above the header"),
        ("0,P\nn,outcome\n1,N", "line 1: this row stands above the header"),
        ("[{\"n\":0,\"nimber\":0},{\"n\":2,\"nimber\":0}]", "row 2: the index jumps"),
        ("[{\"n\":0,\"nimber\":0}] 1", "trailing characters"),
        ("n,nimber\n#DIV/0!,0\n1,1", "line 2: `#DIV/0!` is not an integer"),
        ("#N/A\n1\n2", "line 1: `#N/A` is not an integer"),
        ("0, 1, #REF!, 2", "`#REF!` is not an integer"),
        ("nothing here", "no numbers"),
        ("n=0 g=0", "among other text, as in line 1"),
        ("n\n0\n1\n2", "line 1: the column `n` is named as a coordinate"),
        (",Heap size\n0,0\n1,1", "the column `Heap size`"),
        ("a,b\n0,0\n1,2", "the column `b`"),
        ("A000001 ,0,1,2,\nA000002 ,0,1,3,", "line 2: a second sequence"),
        ("A000001 ,0,1,2,\n3,4", "line 2: these numbers stand apart"),
        ("A000001 ,0,1,2,,4", "line 1: a value is missing"),
        ("g[0] = 0\nmex[1] = 1", "line 2: `mex[1] = 1` is not written as"),
        ("g[0] = 0\ng[2] = 1", "line 2: the index jumps"),
    ] {
        let message = parse(text).expect_err(text).to_string();
        assert!(message.contains(words), "{text:?}: {message}");
    }
}

#[test]
fn a_sweeps_columns_are_found_by_name() {
    let periods = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let table = super::read_periods(file.path(), &Settings::default());
        table.map(|table| table.values.iter().collect::<Vec<_>>())
    };
    let text = "a,b,game,period,status,preperiod,saltus,max,computed,note\n\
                1,2,x,3,proved,0,0,2,9,hm\n1,3,y,2,observed,0,0,1,9,\n";
    assert_eq!(periods(text).unwrap(), [3, 0]);
    let message = periods(&text.replace("proved", "prooved")).unwrap_err().to_string();
    assert!(message.contains("line 2: the status is `prooved`"), "{message}");
}

#[test]
fn our_exports_read_back() {
    let games = [
        ("kayles", Convention::Normal),
        ("kayles", Convention::Misere),
        ("wythoff", Convention::Normal),
        ("markers:3", Convention::Normal),
        ("marking", Convention::Normal),
        ("marking:4", Convention::Normal),
        ("graph:data/crossroads.csv", Convention::Normal),
    ];
    for (notation, convention) in games {
        let game = Game::parse(notation).unwrap().with_convention(convention);
        let table = crate::table(&game, &Bounds::default(), &Settings::default()).unwrap();
        let csv = String::from_utf8(exported(&table, Format::Csv)).unwrap();
        assert_eq!(as_csv(&csv), csv);
        assert_eq!(as_csv(std::str::from_utf8(&exported(&table, Format::Json)).unwrap()), csv);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn any_text_is_read_or_refused(text in r#"(n,nimber\n|a,b,g\n|\[\{)?([0-9]{1,2}|-9223372036854775808|9223372036854775807|[-,; \n\n"\#.xé\]}]){0,24}"#) {
        if let Ok(table) = parse(&text) {
            let csv = String::from_utf8(exported(&table, Format::Csv)).unwrap();
            prop_assert_eq!(parse(&csv).map(|again| again.positions()).ok(), Some(table.positions()));
        }
    }
}
