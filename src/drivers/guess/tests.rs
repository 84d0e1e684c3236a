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
