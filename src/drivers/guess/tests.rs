use super::*;
use crate::nimber::Convention;

fn claims(notation: &str, ranges: &[&str], bounds: Bounds, convention: Convention) -> Vec<String> {
    let family = Family::parse(notation, ranges).unwrap().with_convention(convention);
    let report = guess(&family, &bounds, &Settings::default()).unwrap();
    report.guesses.iter().map(|guess| guess.claim.to_string()).collect()
}

fn assert_finds(found: Vec<String>, wanted: &[&str]) {
    for claim in wanted {
        assert!(found.iter().any(|found| found == claim), "{claim} is not among {found:#?}");
    }
}

#[test]
fn finds_the_classic_formulas() {
    let pairs = "P == (min(a, b) == (abs(a - b) + isqrt(5*(a - b)**2)) // 2)";
    let gaps = ["open(n) == n % 2", "end(n) == n", "same(n) == n % 2", "cross(n) == 1 - n % 2"];
    for (notation, last, wanted) in [
        ("nim:3", 15, &["g == a xor b xor c"][..]),
        ("markers:3", 30, &["g == a xor (c - b - 1)"]),
        ("marking", 100, &gaps),
        ("ruler", 100, &["g == lowbit(n)"]),
        ("data/ruler.game", 100, &["g == lowbit(n)"]),
        ("data/markers.game", 30, &["g == a xor (c - b - 1)"]),
        ("wythoff", 100, &[pairs]),
        ("kayles", 1000, &["P == (n == 0)", "n < 71 or G(n + 12) == g"]),
    ] {
        assert_finds(claims(notation, &[], Bounds::up_to(last), Convention::Normal), wanted);
    }
}

#[test]
fn finds_the_exception_of_misere_nim() {
    let rule = "P == (a xor b xor c == (1 if max(a, b, c) <= 1 else 0))";
    assert_eq!(claims("nim:3", &[], Bounds::up_to(15), Convention::Misere), [rule]);
}

#[test]
fn uses_the_names_of_a_family() {
    let found = claims("sub:a..b", &["a=1..8", "b=a..16"], Bounds::up_to(200), Convention::Normal);
    assert_finds(found, &["period == a + b", "g == n % (a + b) // a"]);
    let found =
        claims("grid:n,3*m+1:1,2", &["n=1..9", "m=1..9"], Bounds::default(), Convention::Normal);
    assert_finds(found, &["P == (col % 3 == 0 and row % 2 == 0)"]);
}

#[test]
fn proves_the_losing_squares_of_all_grids() {
    let family = Family::parse("grid:all:1,2", [""; 0]).unwrap();
    let report = guess(&family, &Bounds::up_to(15), &Settings::default()).unwrap();
    assert!(report.guesses[0].claim.to_string().starts_with("P == "));
    assert_eq!(report.guesses[0].verdict.status, ClaimStatus::Proved);
}

fn proved(rules: &str, filter: Option<&str>) -> Vec<String> {
    let game = Game::from_rules("test", rules).unwrap();
    let filter = filter.map(|filter| Claim::parse_filter(filter).unwrap());
    let search =
        filter.into_iter().fold(GuessSearch::from(&Bounds::default()), GuessSearch::with_filter);
    let guesses = guess(&game.into(), search, &Settings::default()).unwrap().guesses.into_iter();
    guesses
        .filter(|it| it.verdict.status == ClaimStatus::Proved)
        .map(|it| it.claim.to_string())
        .collect()
}

#[test]
fn writes_valuations_residues_and_sorted_coordinates() {
    let delete =
        "(x, y) -> (k, x - 1 - k) for k in 0..x - 1\n(x, y) -> (k, y - 1 - k) for k in 0..y - 1";
    assert_finds(proved(delete, None), &["g == v2((x | y) + 1)"]);
    let shadowed = proved(&format!("def v2(n) = n\n{delete}"), None);
    assert_finds(shadowed, &["g == bitlen(lowbit((x | y) + 1)) - 1"]);
    let lower = |name: &str| {
        format!("(a, b, c) -> ({}) for x in 0..{name} - 1\n", "a, b, c".replace(name, "x"))
    };
    let welter =
        "domain (a, b, c) if a != b != c != a\n".to_owned() + &["a", "b", "c"].map(lower).concat();
    let found = proved(&welter, None);
    assert!(found.iter().any(|claim| claim.starts_with("g == ")), "{found:?}");
    assert_finds(found, &["P == ((a + 1) xor (b + 1) xor (c + 1) == 0)"]);
    let share = |names| format!("({names}) -> (x - k, y + k, z) for k in 1..(x - y) // 2\n");
    let orders = ["x, y, z", "x, z, y", "y, x, z", "y, z, x", "z, x, y", "z, y, x"];
    let found = proved(&orders.map(share).concat(), None);
    assert!(found.iter().any(|claim| claim.starts_with("not x <= y <= z or P == ")), "{found:?}");
}

#[test]
fn says_where_a_value_lies() {
    let found = proved("(n) -> (n - k) for k in {1, 3, 4}", Some("g == 2 and n > 5"));
    assert_eq!(found, ["n <= 5 or (g == 2) == (n % 7 in {4, 6})"]);
}

#[test]
fn finds_a_period_that_is_linear_by_residue_or_after_exceptions() {
    let period =
        |notation, range| claims(notation, &[range], Bounds::up_to(200), Convention::Normal);
    assert_finds(period("sub:2,k", "k=3..30"), &["period == (4 if k % 4 == 2 else k + 2)"]);
    assert_finds(period("sub:a,2*a,3*a+1", "a=1..12"), &["period == (3 if a <= 2 else 4*a + 1)"]);
}

#[test]
fn proves_cones_that_agree_with_the_table_far_out() {
    let rules = "(x, y) -> (x - 5, y - 6)\n(x, y) -> (x - 1, y - 5)\n(x, y) -> (x - 4, y - 3)";
    let (game, settings) = (Game::from_rules("vectors", rules).unwrap(), Settings::default());
    let report = guess(&game.clone().into(), &Bounds::up_to(20), &settings).unwrap();
    assert!(
        report
            .guesses
            .iter()
            .all(|it| it.cones.is_some() && it.verdict.status == ClaimStatus::Proved)
    );
    let (law, table) = (
        report.law.unwrap(),
        crate::tabulate::table(&game, &Bounds::up_to(900), &settings).unwrap(),
    );
    assert!(table.iter_positions().step_by(97).all(|at| law.nimber(&at) == table.nimber(&at)));
}

#[test]
fn offers_nothing_for_officers() {
    assert_eq!(claims("officers", &[], Bounds::up_to(2000), Convention::Normal), [""; 0]);
}

#[test]
fn refuses_positions_that_have_only_names() {
    let family = Family::parse("marking:4", [""; 0]).unwrap();
    let error = guess(&family, &Bounds::default(), &Settings::default()).unwrap_err();
    assert!(error.to_string().contains("needs coordinates"), "{error}");
}
