use itertools::Itertools;

use super::*;
use crate::export::tests::{NAMES, named};

fn report(game: &str, bounds: &Bounds) -> Report {
    Report::new(&game.parse().unwrap(), bounds, &Settings::default()).unwrap()
}

fn html(report: &Report) -> String {
    let mut html = Vec::new();
    report.write(&mut html, &Settings::default()).unwrap();
    String::from_utf8(html).unwrap()
}

/// What stands between each `start` and the next tag.
fn texts<'a>(html: &'a str, start: &str) -> Vec<&'a str> {
    html.split(start)
        .skip(1)
        .map(|rest| rest.split(['<', '>']).nth(usize::from(!start.ends_with('>'))).unwrap())
        .collect()
}

#[test]
fn a_short_table_still_comes_with_its_proof() {
    let html = html(&report("kayles", &Bounds::up_to(20)));
    assert!(html.contains("<dd>proved (Guy–Smith)</dd>") && html.contains("G(70)=6"));
    let titles = texts(&html, "font-size=\"22\"");
    assert!(titles.len() == 5 && titles.iter().all_unique(), "{titles:?}");
    assert_eq!(titles[0], "Nimbers of kayles, wrapped in rows");
}

#[test]
fn a_long_table_is_cut_and_says_so() {
    let html = html(&report("sub:1,2", &Bounds::up_to(30_000)));
    assert!(html.contains("its first lines") && html.contains("<dd>30001</dd>"));
}

#[test]
fn a_page_has_only_sections_with_something_to_say() {
    let board = html(&report("cram:4x5", &Bounds::default()));
    assert_eq!(texts(&board, "<h2>"), ["Explore", "Who wins", "Statistics"]);
    assert!(board.contains("Nimber 2: the first player wins") && board.len() < 1_000_000);
    let nim = html(&report("nim:3", &Bounds::up_to(7)));
    assert_eq!(
        texts(&nim, "<h2>"),
        ["Explore", "Formulas", "Table", "Statistics", "More pictures"]
    );
}

#[test]
fn what_is_only_checked_is_never_called_proved() {
    let report = report("ruler", &Bounds::default());
    let summary = report.summary();
    assert!(summary.proved.is_empty() && summary.who_wins.contains("not proved)"));
    assert_eq!(summary.observed[0].claim.as_deref(), Some("g == lowbit(n)"));
}

#[test]
fn the_largest_nimber_of_a_turning_game_is_that_of_a_coin() {
    let report = report("grunt", &Bounds::default());
    let periods = report.survey.periods.unwrap();
    let table = crate::table(
        &"grunt".parse().unwrap(),
        &Bounds::up_to(periods.computed),
        &Settings::default(),
    );
    assert_eq!(periods.max.0, table.unwrap().values.max());
}

#[test]
fn names_stay_text_in_html() {
    let mut report = report("sub:1,2", &Bounds::up_to(3)).with_command("</script><b>");
    report.survey.stats = Some(crate::table_stats(&named(), &Settings::default()).unwrap());
    report.survey.table = Some(named());
    report.summary = Summary::new(&report.survey);
    let html = html(&report);
    assert!(
        !html.contains("<b>")
            && html.matches("</script>").count() == html.matches("<script").count()
    );
    assert!(html.contains("<dd>&lt;b&gt;&amp;&quot;</dd>"));
    assert!(html.contains(NAMES[1]) && html.contains(NAMES[2]));
}
