//! Which formulas fit a game, or a family of games.

mod family;
#[cfg(test)]
mod tests;

use super::verify::{ClaimStatus, Verdict, default_table, judge, verify};
use crate::claim::Claim;
use crate::error::{ErrorKind, Result};
use crate::expr::{Expr, Kind, Unary};
use crate::game::{Family, Game};
use crate::laws::automata::{self, LearnReport, LearnSearch, learned, prover};
use crate::laws::formulas::{Evidence, Formulas, Rules, reach};
use crate::laws::{Effort, Inquiry, Learning, cones};
use crate::pattern::Cones;
use crate::pattern::guess::{self, Guesser, complexity};
use crate::proof::{Induction, Law, Target};
use crate::settings::Settings;
use crate::table::Bounds;
use crate::tabulate::unless_too_large;
use family::{Subject, require_coordinates};

/// A recurrence says nothing new beside a claim of this complexity or less.
const READABLE: usize = 40;

/// The positions from which [`guess`] works. A reference to [`Bounds`] stands for all within them.
#[derive(Clone, Debug)]
pub struct GuessSearch {
    bounds: Bounds,
    filter: Option<Claim>,
    brief: Option<Brief>,
}

/// A search that is one of several. Its last resort gets half the steps for a proof.
#[derive(Clone, Debug)]
struct Brief {
    /// A periodic law of the one game, which need not be proved again.
    known: Option<Law>,
}

impl From<&Bounds> for GuessSearch {
    fn from(bounds: &Bounds) -> Self {
        Self { bounds: bounds.clone(), filter: None, brief: None }
    }
}

impl GuessSearch {
    /// Takes only the positions where `filter` is true. Each claim then begins with the opposite of
    /// the filter and `or`, so that it is true as it stands. A filter that reads the values, such as
    /// `g == 1`, also gets a claim that says where it is true.
    #[must_use]
    pub fn with_filter(self, filter: Claim) -> Self {
        Self { filter: Some(filter), ..self }
    }

    pub(super) fn briefly(self, known: Option<Law>) -> Self {
        Self { brief: Some(Brief { known }), ..self }
    }
}

/// What [`guess`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GuessReport {
    /// The claims that fit, simplest first. Empty if none does.
    pub guesses: Vec<Guess>,
    /// How many positions were tabulated.
    pub positions: u64,
    /// What [`learn`](crate::learn) found, if it was tried because no formula settled the game.
    pub learned: Option<LearnReport>,
    /// The law of a single game against which the claims were decided, if one was proved.
    pub law: Option<Law>,
    /// The proved cones of who wins and of the nimbers, even where a shorter claim says the same.
    pub(crate) cones: Vec<Cones>,
}

/// A claim that fits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guess {
    /// It displays as text that [`Claim::parse`] reads.
    pub claim: Claim,
    /// What [`verify`] says of it: [`ClaimStatus::Proved`] or [`ClaimStatus::Holds`].
    pub verdict: Verdict,
    /// The claim region by region, if it was found in that form.
    pub cones: Option<Cones>,
}

/// Proposes formulas for the nimbers, for the losing positions and for a family's periods.
///
/// Each is fitted on the smaller positions of the `search`, and must then pass [`verify`] on all of
/// them. Where the bounds give no end, the table is as large as a second or so allows. For a single
/// game the formulas are proved by induction where possible, and failing that an automaton is learned.
///
/// ```
/// use nimbers::{Bounds, Claim, Game, GuessSearch, Settings};
///
/// let (nim, bounds, settings) = (Game::parse("nim:3")?.into(), Bounds::up_to(15), Settings::default());
/// let report = nimbers::guess(&nim, &bounds, &settings)?;
/// assert_eq!(report.guesses[0].claim.to_string(), "g == a xor b xor c");
///
/// let search = GuessSearch::from(&bounds).with_filter(Claim::parse_filter("b == c")?);
/// let report = nimbers::guess(&nim, search, &settings)?;
/// assert!(report.guesses.iter().any(|guess| guess.claim.to_string() == "b != c or g == a"));
/// # Ok::<(), nimbers::Error>(())
/// ```
pub fn guess(
    family: &Family,
    search: impl Into<GuessSearch>,
    settings: &Settings,
) -> Result<GuessReport> {
    let GuessSearch { bounds, filter, brief } = search.into();
    settings.require_memory(guess::SEARCH_MEMORY, "the search for a formula")?;
    let family = match filter.as_ref().filter(|_| family.is_open()) {
        Some(filter) => &family.restricted(&filter.as_filter().conditions()),
        None => family,
    };
    if let Some((name, _, lists)) = family.as_lists() {
        let chosen = filter.as_ref().map(|filter| filter.with_length_as(&name));
        let bounds = reach::bounds(&lists, &bounds, settings)?;
        let subject = Subject { family: &lists, filter: chosen.as_ref(), bounds: &bounds };
        return guess_and_verify((family, filter.as_ref()), subject, settings);
    }
    family.require_formulas(&*family.template)?;
    require_coordinates(family, &bounds)?;
    let bounds = reach::bounds(family, &bounds, settings)?;
    if filter.is_some() || family.only_game()?.is_none_or(|game| game.has_lists()) {
        let subject = Subject { family, filter: filter.as_ref(), bounds: &bounds };
        return guess_and_verify((family, filter.as_ref()), subject, settings);
    }
    guess_and_prove(family, &bounds, brief, settings)
}

/// For a family or for chosen positions, whose formulas describe no one game in full, and for
/// lists.
fn guess_and_verify(
    (family, filter): (&Family, Option<&Claim>),
    subject: Subject<'_>,
    settings: &Settings,
) -> Result<GuessReport> {
    let (evidence, bounds) = (&subject.values(settings)?, subject.bounds);
    let (mut formulas, guesser) = (Formulas::new(evidence), Guesser::thorough(settings));
    let places = subject.places(settings)?;
    if places.is_none() {
        formulas.guess_all([guesser; 2]);
    } else if !evidence.holds_outcomes {
        // The filter has chosen the values, so it is news only how they vary.
        formulas.guess(Target::Nimbers, guesser);
        formulas.drop_constants();
    }
    let mut claims = claims(evidence, &formulas);
    if let Some(filter) = filter {
        let within = |condition: &Expr, claim| guess::claim_where(condition.clone(), claim);
        let (region, values) = filter.region_and_values();
        claims.retain(|claim| !values.contains(claim));
        claims = claims.into_iter().map(|claim| within(filter.as_written(), claim)).collect();
        if let Some(places) = &places {
            let mut formulas = Formulas::new(places);
            formulas.guess(Target::Outcomes, guesser);
            let mut located = formulas.claims();
            located.iter_mut().for_each(|claim| claim.replace("P", &Expr::all(values.clone())));
            let region = Expr::all(region);
            claims.splice(..0, located.into_iter().map(|claim| within(&region, claim)));
        }
    }
    let guesses =
        judged(family, claims, settings, |claim| verify(family, claim, bounds, settings))?;
    Ok(GuessReport {
        guesses,
        positions: evidence.positions,
        learned: None,
        law: None,
        cones: Vec::new(),
    })
}

/// For one game: a law is proved once, and every claim is decided against it.
fn guess_and_prove(
    family: &Family,
    bounds: &Bounds,
    brief: Option<Brief>,
    settings: &Settings,
) -> Result<GuessReport> {
    let member = &family.first()?;
    let game = &member.game;
    let table = default_table(game, bounds, true, settings)?;
    let mut inquiry = Inquiry::new(game, settings).having_seen(&table, bounds);
    let evidence = Evidence::of_table(member, &table, settings);
    let (mut formulas, guesser) = (Formulas::new(&evidence), Guesser::thorough(settings));
    let (mut learned, mut tiled) = (None, Vec::new());
    let last_resort =
        settings.clone().with_proof_budget(settings.proof_steps >> u8::from(brief.is_some()));
    let known = match brief.and_then(|brief| brief.known) {
        None => inquiry.by_theorem(Effort::Brief)?.law(),
        known => known,
    };
    let law = match known {
        Some(periodic) => {
            formulas.guess_all([guesser; 2]);
            Ok(periodic)
        }
        None => {
            let (prover, kinds) = (prover(game, settings)?, game.rules.kinds());
            if let Ok(induction) = &prover {
                tiled = laws_with_cones(game, induction, settings)?;
            }
            // The long search is not worth a shorter way to write a law that is already proved.
            let guessers = [tiled.iter().any(Law::has_nimbers), !tiled.is_empty()]
                .map(|is_proved| Guesser { is_thorough: !is_proved, ..guesser });
            formulas.guess_all(guessers);
            let mut law = Err(prover.as_ref().err().cloned().unwrap_or_default());
            let targets = [Target::Nimbers, Target::Outcomes].into_iter().zip(guessers);
            for (target, guesser) in targets.skip(evidence.holds_outcomes.into()) {
                if let (Ok(induction), Err(_)) = (&prover, &law) {
                    let rules = Rules { induction, kinds: &kinds, bindings: &member.bindings };
                    let proof = formulas.prove(target, guesser, rules)?;
                    law = proof.map(Law::from).map_err(|reason| reason.to_string());
                }
            }
            let says_more =
                |it: &&Law| !law.as_ref().is_ok_and(|own| own.has_nimbers() >= it.has_nimbers());
            law = tiled.last().filter(says_more).cloned().map_or(law, Ok);
            learned = fall_back(
                game,
                prover.as_ref(),
                &formulas,
                law.as_ref().ok(),
                bounds,
                [settings, &last_resort],
            )?;
            match learned.as_ref().and_then(|report| report.law.clone()).map_or(law, Ok) {
                Ok(law) if law.has_nimbers() || game.holds_outcomes() => Ok(law),
                other => inquiry.by_periods(Effort::Brief)?.law().map_or(other, Ok),
            }
        }
    };
    let verdict = |claim: &Claim| {
        judge(family, claim, bounds, &table, law.as_ref().map_err(String::clone), settings)
    };
    // A law of who wins decides no formula for the nimbers, but it does say where they are 0.
    if law.as_ref().is_ok_and(|law| !law.has_nimbers()) {
        formulas.retain_nimbers(|zeros| {
            Ok(!judged(family, vec![zeros], settings, verdict)?.is_empty())
        })?;
    }
    let mut guesses = judged(family, claims(&evidence, &formulas), settings, verdict)?;
    for (law, cones) in tiled.iter().filter_map(|law| Some((law, law.cones()?))) {
        let (own, subject) = (cones.claim(), if cones.has_nimbers() { "g" } else { "P" });
        let is_rival =
            |guess: &Guess| guess.claim.mentions(subject) && !guess.claim.reads_other_positions();
        let is_better = |guess: &Guess| {
            guess.verdict.status == ClaimStatus::Proved
                && complexity(guess.claim.as_written()) <= complexity(&own)
        };
        if !guesses.iter().any(|guess| is_rival(guess) && is_better(guess)) {
            guesses.retain(|guess| !is_rival(guess) || guess.verdict.status != ClaimStatus::Proved);
            let verdict = |claim: &Claim| judge(family, claim, bounds, &table, Ok(law), settings);
            let own = judged(family, vec![own], settings, verdict)?;
            guesses.extend(own.into_iter().map(|it| Guess { cones: Some(cones.clone()), ..it }));
        }
    }
    guesses.sort_by_key(|guess| complexity(guess.claim.as_written()));
    let cones = tiled.iter().filter_map(Law::cones).cloned().collect();
    Ok(GuessReport { guesses, positions: evidence.positions, learned, law: law.ok(), cones })
}

/// The laws with cones of who wins and then of the nimbers, as far as they are found. Who wins has
/// cones if the nimbers do, so it is tried first.
fn laws_with_cones(game: &Game, induction: &Induction, settings: &Settings) -> Result<Vec<Law>> {
    let outcomes = (!induction.has_sums()).then(|| game.clone().with_outcomes(true));
    let mut laws = Vec::new();
    for game in outcomes.iter().chain(Some(game).filter(|it| !it.holds_outcomes())) {
        let Some((law, _)) = cones::proved(game, induction, Learning::FULL, settings)? else {
            break;
        };
        laws.push(law);
    }
    Ok(laws)
}

/// What learning adds to the `formulas` and the `law` that they gave.
fn fall_back(
    game: &Game,
    prover: Result<&Induction, &String>,
    formulas: &Formulas<'_>,
    law: Option<&Law>,
    bounds: &Bounds,
    [settings, last_resort]: [&Settings; 2],
) -> Result<Option<LearnReport>> {
    let mut search = LearnSearch::default();
    // Most games have no automaton for their nimbers, so that search fails in silence. It is brief
    // unless a formula that fits the nimbers hints that there is one.
    if let Ok(induction) = prover
        && !game.holds_outcomes()
        && !law.is_some_and(Law::has_nimbers)
    {
        let budget = if formulas.has_nimbers() { Learning::FALLBACK } else { Learning::BRIEF };
        let report = automata::proved(game, induction, budget, settings)?;
        if report.law.is_some() {
            return Ok(Some(report));
        }
    }
    // Without a proof, an automaton says no more than a formula that fits.
    // The tables of misère sums are too small to show one, and slow to fill again.
    let is_small = game.is_misere() && game.rules.splits();
    if law.is_some() || is_small || (prover.is_err() && !formulas.claims().is_empty()) {
        return Ok(None);
    }
    if let Some(end) = bounds.end().filter(|&end| *bounds == Bounds::up_to(end)) {
        search = search.with_max(end);
    }
    // Who wins is the easier law, unless it needs the nimbers or neither can be proved.
    let game = match prover {
        Ok(induction) if !induction.has_sums() => &game.clone().with_outcomes(true),
        _ => game,
    };
    Ok(unless_too_large(learned(game, prover, &search, last_resort))?.map(|found| found.0))
}

/// All that is worth claiming, simplest first.
fn claims(evidence: &Evidence, formulas: &Formulas<'_>) -> Vec<Expr> {
    let mut claims = formulas.claims();
    claims.extend(evidence.period.clone().map(|it| guess::value_claim(Expr::name("period"), it)));
    if !claims.iter().any(|claim| claim.mentions("g") && complexity(claim) <= READABLE) {
        claims.extend(evidence.recurrences.iter().cloned());
    }
    claims.sort_by_key(complexity);
    claims
}

/// For a game in which `v2` is the user's own function.
fn write_out_valuation(part: &mut Expr) {
    if let Kind::Unary(Unary::V2, number) = &part.kind {
        *part = Expr::unary(Unary::Bitlen, Expr::unary(Unary::Lowbit, (**number).clone())) - 1;
    }
}

/// The `claims` that are not false by their `verdict`.
fn judged(
    family: &Family,
    claims: Vec<Expr>,
    settings: &Settings,
    verdict: impl Fn(&Claim) -> Result<Verdict>,
) -> Result<Vec<Guess>> {
    settings.check_cancelled()?;
    let mut guesses = Vec::new();
    let game = family.first()?.game;
    let defines_v2 =
        game.declared().is_some_and(|file| file.definitions.iter().any(|it| it.name == "v2"));
    for mut claim in claims {
        if defines_v2 {
            claim.for_each_mut(&mut write_out_valuation);
        }
        let claim = Claim::parse(&claim.to_string())?;
        match verdict(&claim) {
            Ok(verdict) if matches!(verdict.status, ClaimStatus::Proved | ClaimStatus::Holds) => {
                guesses.push(Guess { claim, verdict, cones: None });
            }
            // A formula that overflows or divides by zero beyond the sample is as good as false.
            Err(error) if error.kind() != ErrorKind::Input => return Err(error),
            _ => {}
        }
    }
    Ok(guesses)
}
