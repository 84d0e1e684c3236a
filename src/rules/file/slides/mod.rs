//! Finds the moves of a rule file that subtract the same vectors from every position.
//!
//! Such a move is a [`Slide`]: along a line, over a band or a box, or by a fixed step. It is found
//! by algebra on the rules and never by trying positions, so a hole far out is not overlooked.
//!
//! ```text
//! read each move as linear cases
//! for each case:
//!     forget the position, which leaves a polyhedron of vectors that the case may subtract
//!     write that polyhedron as a slide: its least points, plus multiples of its edges
//!     prove that the file allows every vector of the slide wherever the option exists
//! ```
//!
//! The second step shows that the slide has all the options of the case, and the third that it
//! has no others than the file gives. Any doubt leaves the move to be walked.

mod order;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::RuleFile;
use super::linear::{
    Case, Goal, Lattice, Linear, MOST_CASES, MoveReader, Polyhedron, Setting, VARIABLES, bounded,
};
use super::misfit::Misfit;
use super::options::{Move, Part};
use crate::expr::Node;
use crate::table::Axis;
pub(crate) use order::{LineNumbers, Region};

/// The most points that are tried for the offsets of one case. A band as wide as this is walked
/// as quickly as its offsets are read.
const MOST_POINTS: u64 = 1024;

/// The most sets of faces that are tried for the edges of one case.
const MOST_FACE_SETS: usize = 4096;

/// The steps in which a move must be read: some more than its cases take, since many come to nothing.
const READING_BUDGET: u64 = 16 * MOST_CASES as u64;

/// A smaller box is filled in less time than the algebra takes.
const FEWEST_POSITIONS: u64 = 1 << 10;

/// Whether the box from 0 to the ends of `axes` is large enough for its slides to be looked for.
pub(crate) fn is_worth_algebra(axes: &[Axis]) -> bool {
    let sides = axes.iter().map(|axis| axis.extended_to_zero().len);
    sides.fold(1, u64::saturating_mul) >= FEWEST_POSITIONS
}

/// One number for each coordinate.
pub(crate) type Vector = Vec<i64>;

/// A move that subtracts one of the `offsets` and any multiple of each of the `directions`, and
/// is allowed wherever the result exists. No direction raises a coordinate that another direction
/// or an offset lowers, or the reverse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub(crate) offsets: Vec<Vector>,
    pub(crate) directions: Vec<Vector>,
}

impl Slide {
    /// Whether the options are just the earlier positions on one line.
    pub(crate) fn is_line(&self) -> bool {
        self.directions.len() == 1 && self.offsets == self.directions
    }

    pub(super) fn vectors(&self) -> impl Iterator<Item = &Vector> {
        self.offsets.iter().chain(&self.directions)
    }
}

/// The moves of a file, sorted into those that slide and the rest.
#[derive(Debug)]
pub(crate) struct Slides<'a> {
    /// These and the `rest` give exactly the options of the file.
    pub(crate) whole: Vec<Slide>,
    /// As `whole`, with the slides that give only some options of a move among the `rest`.
    pub(crate) all: Vec<Slide>,
    pub(crate) rest: Vec<&'a Move>,
}

impl RuleFile {
    /// `None` for a file with kinds, or with too many coordinates for the algebra.
    pub(crate) fn slides(&self) -> Option<Slides<'_>> {
        let width = self.columns.len();
        if self.has_kinds() || 2 * width > VARIABLES {
            return None;
        }
        let (moves, start) = (&self.kinds[0].moves, self.around_domain());
        let existing = &start.region;
        let mut room = 4 * MOST_CASES;
        // For each move that could be read, what each of its cases subtracts.
        let mut cases: Vec<Option<Vec<Option<Translation>>>> = Vec::new();
        for rule in moves {
            let own = if room > 0 { cases_of(rule, &start) } else { None };
            room = room.saturating_sub(own.as_ref().map_or(1, |own| own.len().max(1)));
            cases.push(own.map(|own| own.iter().map(Translation::of).collect()));
        }
        let known: Vec<_> = cases.iter().flatten().flatten().flatten().collect();
        let proved = |case: &Option<Translation>| {
            let case = case.as_ref()?;
            let is_allowed = |slide: &Slide| {
                [&[case], &known[..]].iter().any(|by| allows(by, slide, existing).is_some())
            };
            case.slide().filter(is_allowed)
        };
        let (mut whole, mut all, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for (rule, cases) in moves.iter().zip(&cases) {
            let slides: Vec<_> = cases.iter().flatten().filter_map(proved).collect();
            match cases.as_ref().is_some_and(|cases| cases.len() == slides.len()) {
                true => whole.extend_from_slice(&slides),
                false => rest.push(rule),
            }
            all.extend(slides);
        }
        Some(Slides { whole: merged(whole), all: merged(all), rest })
    }

    /// A setting that includes the domain: its conditions that are not convex are left out.
    fn around_domain(&self) -> Setting {
        let width = self.columns.len();
        let mut natural = Setting::new(width);
        natural.region = (0..width).map(Linear::variable).fold(natural.region, Polyhedron::with);
        let conditions = self.kinds[0].domain.iter().flat_map(|condition| match &condition.root {
            Node::Until(false, parts) => &parts[..],
            whole => std::slice::from_ref(whole),
        });
        let narrow = |here: Setting, condition| match here.truth(condition, true) {
            Some(mut parts) if parts.len() == 1 => parts.remove(0),
            _ => here,
        };
        conditions.fold(natural, narrow)
    }
}

/// The cases of a move to one position, in which both positions lie in the region of `start`.
fn cases_of(rule: &Move, start: &Setting) -> Option<Vec<Case>> {
    if !matches!(rule.parts[..], [Part::Position(_)]) {
        return None;
    }
    let mut cases = Vec::new();
    let mut keep = |case: Case| {
        let existing = start.region.substituted(&case.target).ok_or(Misfit::NotLinear)?;
        let region = case.region.with_all(&existing);
        cases.extend((!region.is_empty()).then_some(Case { region, ..case }));
        if cases.len() <= MOST_CASES { Ok(()) } else { Err(Misfit::TooManyCases) }
    };
    MoveReader::new(Goal::Slides, READING_BUDGET).read(rule, start, &mut keep).ok()?;
    Some(cases)
}

/// A case that subtracts `origin` plus, for each variable after the coordinates, that many of the
/// variable's vector.
struct Translation {
    region: Polyhedron,
    origin: Vector,
    vectors: Vec<Vector>,
    lattice: Lattice,
}

impl Translation {
    /// `None` if no change of the loops' variables frees what is subtracted from the position.
    fn of(case: &Case) -> Option<Self> {
        let width = case.target.len();
        let subtracted = |variable: usize| -> Vector {
            let each = case.target.iter().enumerate();
            each.map(|(at, form)| i64::from(at == variable) - form.factors[variable]).collect()
        };
        let vectors: Vec<_> = (width..case.variables).map(subtracted).collect();
        let lattice = Lattice::of(&vectors, width)?;
        let mut values: Vec<_> = (0..case.variables).map(Linear::variable).collect();
        for coordinate in 0..width {
            let counts = lattice.solve(&subtracted(coordinate))?;
            for (value, count) in values[width..].iter_mut().zip(counts) {
                value.factors[coordinate] = -count;
            }
        }
        let origin =
            case.target.iter().map(|form| bounded(-form.constant)).collect::<Option<_>>()?;
        Some(Self { region: case.region.substituted(&values)?, origin, vectors, lattice })
    }

    /// A slide that subtracts every vector that this case does from some position.
    fn slide(&self) -> Option<Slide> {
        let width = self.origin.len();
        let loops = (width, width + self.vectors.len());
        let shadow = (0..width).try_fold(self.region.clone(), |shadow, it| shadow.without(it))?;
        let edges = edges(&shadow, loops)?;
        // A point is an offset unless one step back along some edge stays inside.
        let moved = |edge: &Vector| {
            let mut values: Vec<_> = (0..loops.1).map(Linear::variable).collect();
            values[width..].iter_mut().zip(edge).for_each(|(value, step)| value.constant = -step);
            shadow.substituted(&values)
        };
        let moved: Vec<_> = edges.iter().map(moved).collect::<Option<_>>()?;
        let (mut points, mut budget) = (Vec::new(), MOST_POINTS);
        for part in shadow.minus(&moved)? {
            part.points(loops, &mut Vec::new(), &mut points, &mut budget)?;
        }
        let image = |start: &[i64], counts: &Vector| -> Option<Vector> {
            let terms = |at: usize| self.vectors.iter().zip(counts).map(move |(it, n)| it[at] * n);
            (0..width).map(|at| bounded(start[at] + terms(at).sum::<i64>())).collect()
        };
        let zero = vec![0; width];
        let offsets =
            points.iter().map(|point| image(&self.origin, point)).collect::<Option<_>>()?;
        let directions: Option<Vec<_>> = edges.iter().map(|edge| image(&zero, edge)).collect();
        let mut slide = Slide { offsets, directions: directions? };
        slide.directions.retain(|direction| *direction != zero);
        let has_sign = |at: usize, sign| slide.vectors().any(|vector| vector[at].signum() == sign);
        let is_one_way = (0..width).all(|at| !(has_sign(at, 1) && has_sign(at, -1)));
        (is_one_way || slide.directions.is_empty()).then_some(slide)
    }

    /// Where this case subtracts `offset` and multiples of `directions`, whose counts are the
    /// variables after the coordinates.
    fn region_along(&self, offset: &Vector, directions: &[Vector]) -> Option<Polyhedron> {
        let width = offset.len();
        let start: Vec<_> = offset.iter().zip(&self.origin).map(|(to, from)| to - from).collect();
        let starts = self.lattice.solve(&start)?.into_iter().map(Linear::number);
        let coordinates = (0..width).map(|coordinate| Some(Linear::variable(coordinate)));
        let mut values: Vec<_> = coordinates.chain(starts).collect::<Option<_>>()?;
        for (count, direction) in (width..).zip(directions) {
            for (value, step) in values[width..].iter_mut().zip(self.lattice.solve(direction)?) {
                value.factors[count] = step;
            }
        }
        self.region.substituted(&values)
    }
}

/// The shortest step along each edge by which `polyhedron`, in the variables `first..end`, runs on
/// without end. `None` if it holds a whole line.
fn edges(polyhedron: &Polyhedron, (first, end): (usize, usize)) -> Option<Vec<Vector>> {
    let faces: Vec<_> = polyhedron.forms().iter().map(|form| &form.factors[first..end]).collect();
    let along = |chosen: &[usize]| {
        let column = |at: usize| chosen.iter().map(|&face| faces[face][at]).collect();
        let columns: Vec<_> = (0..end - first).map(column).collect();
        Some(Lattice::of(&columns, chosen.len())?.relations())
    };
    if !along(&Vec::from_iter(0..faces.len()))?.is_empty() {
        return None;
    }
    // An edge runs along one face fewer than there are variables.
    let choices = (0..faces.len()).combinations((end - first).saturating_sub(1));
    let choices = choices.take(MOST_FACE_SETS + 1).collect_vec();
    if choices.len() > MOST_FACE_SETS {
        return None;
    }
    let mut edges = Vec::new();
    for chosen in choices {
        let [line] = &along(&chosen)?[..] else { continue };
        for edge in [line.clone(), line.iter().map(|step| -step).collect()] {
            let rise = |face: &&[i64]| face.iter().zip(&edge).map(|(a, b)| a * b).sum::<i64>();
            if faces.iter().all(|face| rise(face) >= 0) && !edges.contains(&edge) {
                edges.push(edge);
            }
        }
    }
    Some(edges)
}

/// `Some` if the `cases` allow every move of `slide` between two positions in `existing`.
fn allows(cases: &[&Translation], slide: &Slide, existing: &Polyhedron) -> Option<()> {
    for offset in &slide.offsets {
        let counts = offset.len()..offset.len() + slide.directions.len();
        if counts.end > VARIABLES {
            return None;
        }
        let coordinate = |at: usize| {
            let mut form = Linear::variable(at).shifted(-offset[at])?;
            counts.clone().zip(&slide.directions).for_each(|(n, it)| form.factors[n] = -it[at]);
            Some(form)
        };
        let option: Vec<_> = (0..offset.len()).map(coordinate).collect::<Option<_>>()?;
        let both_exist = existing.substituted(&option)?.with_all(existing);
        let moves = counts.map(Linear::variable).fold(both_exist, Polyhedron::with);
        let allowed = cases.iter().filter_map(|case| case.region_along(offset, &slide.directions));
        if !moves.minus(&allowed.collect::<Vec<_>>())?.is_empty() {
            return None;
        }
    }
    Some(())
}

/// One slide for each set of directions, without the offsets that others lead to, so that all
/// spellings of a move give the same.
fn merged(slides: Vec<Slide>) -> Vec<Slide> {
    let mut offsets_along = BTreeMap::<_, BTreeSet<Vector>>::new();
    for Slide { offsets, mut directions } in slides {
        directions.sort();
        directions.dedup();
        offsets_along.entry(directions).or_default().extend(offsets);
    }
    let before = |offset: &Vector, direction: &Vector| -> Vector {
        offset.iter().zip(direction).map(|(at, step)| at - step).collect()
    };
    // Fixed steps that lead up to the start of a line make the line longer.
    let mut steps = offsets_along.remove(&Vec::new()).unwrap_or_default();
    for (directions, offsets) in &mut offsets_along {
        let [direction] = &directions[..] else { continue };
        let agrees = |step: &Vector| step.iter().zip(direction).all(|(a, b)| a * b >= 0);
        for mut offset in offsets.clone() {
            while let Some(step) = Some(before(&offset, direction)).filter(agrees)
                && steps.remove(&step)
            {
                offsets.insert(step.clone());
                offset = step;
            }
        }
    }
    offsets_along.insert(Vec::new(), steps);
    let slide = |(directions, all): (Vec<Vector>, BTreeSet<Vector>)| {
        let is_least =
            |offset: &&Vector| !directions.iter().any(|it| all.contains(&before(offset, it)));
        Slide { offsets: all.iter().filter(is_least).cloned().collect(), directions }
    };
    offsets_along.into_iter().map(slide).filter(|slide| !slide.offsets.is_empty()).collect()
}
