//! The attempt to decide a claim about one game beyond its table: by a theorem on periods, and then by
//! induction on the whole game or on the part of it that the claim is about.

use super::case::Case;
use super::others::Others;
use crate::error::Result;
use crate::game::Game;
use crate::laws::{Effort, Found, Inquiry, Reason, awaits_a_period, has_heap_theorem};
use crate::proof::{Induction, Law, Target, Unproved};
use crate::settings::Settings;

/// A relation gets one in so many of the steps of a proof. Most claims are none, and each pays for the try.
const RELATION_SHARE: u64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) game: &'a Game,
    pub(super) others: &'a Others,
    pub(super) effort: Effort,
    /// Whether a proof should come with its sentences for MONA.
    pub(super) certifies: bool,
    pub(super) settings: &'a Settings,
}

impl Attempt<'_> {
    /// Tries one law after another, by an `inquiry` into the game. The claim may have needed a `periodic`
    /// law for its table already.
    pub(super) fn decide(
        self,
        case: &mut Case,
        mut inquiry: Inquiry,
        periodic: Option<Law>,
    ) -> Result<()> {
        if self.game.list_rules().is_some() {
            return self.on_lists(case);
        }
        // No theorem covers a family, so the search for the laws of other families may be long.
        let relates_first = self.others.games.iter().any(|game| game.open_parameters() > 0);
        if relates_first {
            self.relate(case, &mut inquiry)?;
        }
        if !case.needs_a_law() {
            return Ok(());
        }
        match self.others.laws(&case.statement, self.certifies, self.settings)? {
            Ok(laws) => WithLaws { attempt: self, laws }.decide(case, &mut inquiry, periodic),
            Err(reason) => {
                case.explain(reason);
                if relates_first { Ok(()) } else { self.relate(case, &mut inquiry) }
            }
        }
    }

    /// Tries the claim as a relation between nearby positions, which needs no law.
    fn relate(self, case: &mut Case, inquiry: &mut Inquiry) -> Result<()> {
        let others = self.others.games.iter().map(Induction::of).collect::<Option<Vec<_>>>();
        let (Some(own), Some(others)) = (inquiry.induction().filter(|_| case.is_open()), others)
        else {
            return Ok(());
        };
        let games = [&*own].into_iter().chain(&others).map(|it| it.local(self.settings));
        let Some(games) = games.collect::<Result<Option<Vec<_>>>>()? else { return Ok(()) };
        let steps = self.effort.budget().proof / RELATION_SHARE;
        case.relate(&games, (steps, self.certifies), self.settings)
    }
}

/// An attempt that has the laws of the other games.
struct WithLaws<'a> {
    attempt: Attempt<'a>,
    laws: Vec<&'a Law>,
}

impl WithLaws<'_> {
    fn decide(&self, case: &mut Case, inquiry: &mut Inquiry, periodic: Option<Law>) -> Result<()> {
        let Attempt { game, effort: most, certifies, settings, .. } = self.attempt;
        // Only induction has a certificate. Otherwise a theorem goes first.
        if certifies && case.is_open() {
            self.induct(case, inquiry, true)?;
        }
        if !case.needs_a_law() {
            return Ok(());
        }
        // Where there may be a law that no theorem gives, the claim is tried before a long search.
        let is_patient = awaits_a_period(game) || inquiry.induction().is_none();
        let effort = if is_patient { most } else { most.min(Effort::Member) };
        match periodic.map_or_else(|| inquiry.by_theorem(effort), |it| Ok(Found::Proved(it)))? {
            Found::Proved(law) => {
                case.decide(&law, &self.laws, settings)?;
                // Automata have tried the claim against a law of periods, but cannot read any other.
                if case.is_open() && law.periods().is_empty() && !certifies {
                    case.quietly(|case| self.induct(case, inquiry, true))?;
                }
            }
            Found::Open(reason @ Reason::OutOfMemory(_)) if effort == most => {
                case.explain(reason.in_words(game));
            }
            // That was tried above, and only a theorem could add to it.
            Found::Open(_) if certifies && !game.has_heaps() => {}
            Found::Open(_) if case.is_open() => self.induct(case, inquiry, false)?,
            Found::Open(_) => {}
        }
        // A law of who wins may refute a claim about `g`, and the user would then like to see the nimber.
        if case.lacks_a_nimber() {
            self.try_found(case, inquiry.law(Target::Nimbers, most.min(Effort::Brief))?)?;
        }
        Ok(())
    }

    /// Takes the claim itself for a law, and otherwise looks for one. That may be by a theorem unless it is
    /// `only_by_induction`.
    fn induct(&self, case: &mut Case, whole: &mut Inquiry, only_by_induction: bool) -> Result<()> {
        let Attempt { game, effort, settings, .. } = self.attempt;
        let search = |inquiry: &mut Inquiry, target, effort| match only_by_induction {
            true => inquiry.by_induction(target, effort),
            false => inquiry.law(target, effort),
        };
        let level = case.statement.level(0);
        let target = if level == Some(0) { Target::Outcomes } else { Target::Nimbers };
        let own = self.as_the_law(case, whole)?;
        // A claim can fix who wins everywhere and still say more about some nimbers.
        if own.as_ref().is_some_and(|law| target == Target::Outcomes || law.has_nimbers()) {
            return Ok(());
        }
        let (region, beside) = self.parts(case, whole)?;
        let [mut region, mut beside] =
            [&region, &beside].map(|it| Some(Inquiry::new(it.as_ref()?, settings)));
        case.quietly(|case| {
            self.propose(case, whole, None, true)?;
            for part in region.iter_mut().chain(&mut beside) {
                self.propose(case, part, own.as_ref(), false)?;
            }
            self.attempt.relate(case, whole)
        })?;
        // Quick searches go first, since a part may have an easy law where the whole has none.
        let has_parts = region.is_some() || beside.is_some();
        let brief = (has_parts && effort > Effort::Brief).then_some(Effort::Brief);
        let mut known = own;
        for effort in brief.into_iter().chain([effort]) {
            if let Some(region) = region.as_mut().filter(|_| case.is_open()) {
                case.quietly(|case| self.try_found(case, search(region, target, effort)?))?;
            }
            if let Some(beside) = beside.as_mut().filter(|_| case.is_open() && known.is_none()) {
                known = match &mut region {
                    Some(region) => search(region, Target::Outcomes, effort)?.law(),
                    None => search(whole, Target::Outcomes, effort)?.law(),
                };
                if known.is_some() {
                    case.quietly(|case| self.propose(case, beside, known.as_ref(), false))?;
                }
            }
            if case.needs_a_law() {
                match search(whole, target, effort)? {
                    Found::Proved(law) => return self.try_law(case, &law),
                    Found::Open(reason @ Reason::OutOfMemory(_)) => {
                        case.explain(reason.in_words(game))
                    }
                    Found::Open(Reason::OutOfSteps) => {}
                }
            }
            // That law would say who wins too, so there is none unless that is known.
            if let Some(beside) = beside.as_mut().filter(|_| case.is_open() && known.is_some()) {
                case.quietly(|case| {
                    self.try_found(case, search(beside, Target::Outcomes, effort)?)
                })?;
            }
        }
        Ok(())
    }

    /// Tries the claim as the law of the whole game, whatever its filter says, and says why it is none.
    fn as_the_law(&self, case: &mut Case, inquiry: &mut Inquiry) -> Result<Option<Law>> {
        let Attempt { game, effort, settings, .. } = self.attempt;
        let (no_law, has_theorem) = (Reason::OutOfSteps.in_words(game), has_heap_theorem(game));
        let Some(induction) = inquiry.induction() else {
            case.explain(no_law);
            return Ok(None);
        };
        match case.induct(&induction, (&[], None, &self.laws), effort.budget().proof, settings)? {
            Ok(law) => return law.map(|law| self.try_law(case, &law).map(|()| law)).transpose(),
            Err(Unproved::NotWhole) if has_theorem => case.explain(no_law),
            Err(reason) if has_theorem || reason == Unproved::NotWhole => {
                case.explain(format!("{no_law} {reason}"));
            }
            Err(reason) => case.explain(reason),
        }
        Ok(None)
    }

    /// The games whose laws may be enough for the claim: a region that play never leaves, and the game or
    /// that region beside a Nim heap, if the claim is about small nimbers.
    fn parts(&self, case: &Case, inquiry: &mut Inquiry) -> Result<(Option<Game>, Option<Game>)> {
        let Attempt { game, settings, .. } = self.attempt;
        let Some(induction) = inquiry.induction().filter(|_| case.is_open()) else {
            return Ok((None, None));
        };
        let conditions = induction.closed_region(&case.statement.conditions(), settings)?;
        let region =
            (!conditions.is_empty()).then(|| game.restated(|it| it.region = conditions)).flatten();
        let heap = case.statement.level(0).filter(|&level| level > 0 && !induction.has_sums());
        let beside =
            heap.and_then(|_| region.as_ref().unwrap_or(game).restated(|it| it.heap = heap));
        Ok((region, beside.map(|game| game.with_outcomes(true))))
    }

    /// Tries the claim, with a `known` law of who wins, as the law of the game of `inquiry`: as it stands
    /// unless it `has_been_tried` so, and then in all the orders of the coordinates that the table allows.
    fn propose(
        &self,
        case: &mut Case,
        inquiry: &mut Inquiry,
        known: Option<&Law>,
        has_been_tried: bool,
    ) -> Result<()> {
        let Attempt { effort, settings, .. } = self.attempt;
        let Some(induction) = inquiry.induction().filter(|_| case.is_open()) else { return Ok(()) };
        let symmetries = case.symmetries();
        let ways = [
            (!has_been_tried).then_some(&[][..]),
            (symmetries.len() > 1).then_some(&symmetries[..]),
        ];
        for symmetries in ways.into_iter().flatten() {
            match case.induct(
                &induction,
                (symmetries, known, &self.laws),
                effort.budget().proof,
                settings,
            )? {
                Ok(law) => return law.map_or(Ok(()), |law| self.try_law(case, &law)),
                Err(reason) => case.explain(reason),
            }
        }
        Ok(())
    }

    fn try_found(&self, case: &mut Case, found: Found) -> Result<()> {
        found.law().map_or(Ok(()), |law| self.try_law(case, &law))
    }

    fn try_law(&self, case: &mut Case, law: &Law) -> Result<()> {
        case.decide(law, &self.laws, self.attempt.settings)?;
        if self.attempt.certifies {
            case.certify(law, &self.laws);
        }
        Ok(())
    }
}
