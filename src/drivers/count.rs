//! Statistics from a proved law, for more positions than can be listed.

use crate::claim::{Claim, Statement};
use crate::error::{Error, Result};
use crate::game::{Game, Member};
use crate::laws::{Effort, Found, Inquiry, own_target};
use crate::pattern::Counts;
use crate::proof::{Target, Unproved};
use crate::settings::Settings;
use crate::table::Bounds;

/// The box in which the positions of a law are compared with those of a table.
const COMPARED: u64 = 4;

/// The statistics of the positions within `bounds` at which `filter` is true, and the sum of `term` over
/// them. They are exact, and come from the automaton of a proved law, so the time hardly depends on the
/// bounds.
///
/// The term is a polynomial in the coordinates, in `g`, and in whatever else a proof can follow, such
/// as `a xor b`. It is past a limit if no law is found, or if the filter or the term reads another
/// position.
///
/// ```
/// use nimbers::{Bounds, Claim, Game, Settings};
///
/// let (nim, losing) = (Game::parse("nim:3")?, Claim::parse_filter("P")?);
/// let bounds = Bounds::up_to((1 << 40) - 1);
/// let counts = nimbers::count(&nim, Some(&losing), Some("a"), &bounds, &Settings::default())?;
/// assert_eq!(counts.positions.to_i128(), Some(1 << 80));
/// assert_eq!(counts.sum.unwrap().to_i128(), Some((1 << 119) - (1 << 79)));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn count(
    game: &Game,
    filter: Option<&Claim>,
    term: Option<&str>,
    bounds: &Bounds,
    settings: &Settings,
) -> Result<Counts> {
    count_within(&game.clone().into(), (filter, term), bounds, Effort::Full, settings)?
        .map_err(|reason| Error::limit(format_args!("nothing was counted. {reason}")))
}

/// As [`count`], with a law that takes at most this `effort`. Without counts there is a reason, in whole
/// sentences.
pub(crate) fn count_within(
    member: &Member,
    (filter, term): (Option<&Claim>, Option<&str>),
    bounds: &Bounds,
    effort: Effort,
    settings: &Settings,
) -> Result<Result<Counts, String>> {
    let game = &member.game;
    if game.has_lists() || game.saved.is_some() || bounds.end().is_none() {
        return Ok(Err(
            "Only the rules of a game with coordinates can be counted, and only up to a given end."
                .to_owned(),
        ));
    }
    let small = Bounds::up_to(COMPARED);
    let shape = game.rules.shape(&small)?;
    let claim = Claim::parse_term(term.unwrap_or("0"))?.filtered_by(filter);
    let own = Statement::new(&claim, member, &shape, game.holds_outcomes(), settings)?;
    if own.has_lookups() {
        return Ok(Err("A count by a law reads no other position, as G(...) does.".to_owned()));
    }
    let is_of_losing = filter.is_some_and(Claim::needs_only_losing) && !own.written().mentions("g");
    let target = if is_of_losing { Target::Outcomes } else { own_target(game) };
    let mut inquiry = Inquiry::new(game, settings);
    let mut found = inquiry.law(target, effort)?;
    if matches!(&found, Found::Proved(law) if law.periods().is_empty() && law.inductive().is_none())
    {
        found = inquiry.by_induction(target, effort)?;
    }
    let law = match found {
        Found::Proved(law) => law,
        Found::Open(reason) if target == Target::Nimbers && !game.rules.splits() => {
            return Ok(Err(format!(
                "{} Who wins may have a law; try --outcomes.",
                reason.in_words(game)
            )));
        }
        Found::Open(reason) => return Ok(Err(reason.in_words(game))),
    };
    let coordinates = &shape.columns()[own.has_kinds.into()..];
    let counts = own.count(&law, &game.bounds(bounds).axes(coordinates, 0)?, settings);
    // A few games give their bounds another meaning than a box.
    let all = Statement::new(&Claim::parse_term("0")?, member, &shape, true, settings)?;
    let all = all.count(&law, &small.axes(coordinates, 0)?, settings);
    settings.check_cancelled()?;
    Ok(match counts.and_then(|counts| Ok((counts, all?))) {
        Ok((_, all)) if all.positions.to_i128() != Some(shape.len().into()) => {
            Err(format!("The tables of {game} are no boxes, and only a box can be counted."))
        }
        Ok((counts, _)) => Ok(Counts { sum: counts.sum.filter(|_| term.is_some()), ..counts }),
        Err(Unproved::NotDefinable(what)) => {
            Err(format!("The game has a law, but automata cannot count with {what}."))
        }
        Err(reason) => Err(format!("The game has a law, but the count failed. {reason}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drivers::stats_with_sum;

    #[test]
    fn agrees_with_the_table() {
        let rules = |text| Game::from_rules("test", text).unwrap();
        let vectors =
            "(a, b) -> (a - 1, b - 2)\n(a, b) -> (a - 3, b - 4)\n(a, b) -> (a - 4, b - 6)";
        let games = [
            Game::parse("nim:2").unwrap(),
            Game::parse("wythoff").unwrap().with_outcomes(true),
            rules(vectors),
            rules(
                "domain (a, b) if a < b\n(a, b) -> (a - 1, b)\n(a, b) -> (a, b - k) for k in 1..b",
            ),
        ];
        let questions = [
            ("1", "a*b*b - 2**70"),
            ("P and a <= b", "a*(a + 1) // 2 + max(a, b)"),
            ("(a + b) % 3 == 1", "(b - 2*a)**3 if a > 7 else min(a - 9, b) * b"),
            ("b == 9", "1"),
        ];
        let windows = [Bounds::up_to(37), Bounds::default().with_from([3, 8]).with_to([20, 33])];
        let settings = Settings::default();
        for (game, (filter, term), bounds) in itertools::iproduct!(&games, questions, &windows) {
            let (filter, term) = (
                Claim::parse_filter(filter).unwrap(),
                match game.holds_outcomes() {
                    true => term.to_owned(),
                    false => format!("({term}) + g*a"),
                },
            );
            let counts = count(game, Some(&filter), Some(&term), bounds, &settings).unwrap();
            let (stats, sum) =
                stats_with_sum(&game.clone().into(), Some(&filter), &term, bounds, &settings)
                    .unwrap();
            let small = |count: &crate::Sum| count.to_i128().unwrap() as u64;
            let histogram: Vec<_> =
                counts.histogram.unwrap().iter().map(|it| (it.0, small(&it.1))).collect();
            assert_eq!(
                (
                    small(&counts.positions),
                    small(&counts.zeros),
                    counts.first_zeros,
                    histogram,
                    counts.sum
                ),
                (stats.positions, stats.zeros, stats.first_zeros, stats.histogram, Some(sum)),
                "{game} where {filter}: {term}"
            );
            assert_eq!(counts.records, Some(stats.records).filter(|_| !game.holds_outcomes()));
        }
    }

    #[test]
    fn finds_the_largest_of_many_nimbers_and_counts_by_a_period() {
        let (settings, bounds) = (Settings::default(), Bounds::up_to(700));
        let counts = count(&Game::parse("nim:2").unwrap(), None, None, &bounds, &settings).unwrap();
        let max = counts.max.unwrap();
        assert_eq!((max.position, max.nimber.0, counts.histogram), (vec![323, 700], 1023, None));
        let kayles = Game::parse("kayles").unwrap();
        let counts = count(&kayles, None, Some("g*n"), &bounds, &settings).unwrap();
        let listed = stats_with_sum(&kayles.into(), None, "g*n", &bounds, &settings).unwrap();
        assert_eq!((counts.sum, counts.records), (Some(listed.1), Some(listed.0.records)));
    }

    #[test]
    fn refuses_a_term_without_a_value() {
        let (nim, bounds) = (Game::parse("nim:2").unwrap(), Bounds::up_to(1 << 40));
        for term in ["7 // (a % 3)", "G(a, a)", "isqrt(a)"] {
            assert!(
                count(&nim, None, Some(term), &bounds, &Settings::default()).is_err(),
                "{term}"
            );
        }
    }
}
