//! First-order formulas over the natural numbers.

use std::ops::Not;
use std::sync::Arc;

use num_integer::gcd;

use super::DigitTable;
use super::relation::sorted;

/// Bounds the stack.
const DEEPEST: usize = 500;

/// A variable, which ranges over the natural numbers.
pub(crate) type Track = u32;

/// A formula, whose copies share their parts. The constructors fold what is plainly constant.
#[derive(Clone, Debug)]
pub(crate) struct Formula(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    form: Form,
    /// Ascending.
    free: Vec<Track>,
    depth: usize,
    /// Whether it has no [`Form::Division`] and no [`Form::Power`], so that it has an automaton.
    is_automatic: bool,
    /// The largest absolute value of a bound in its linear atoms.
    largest_bound: u128,
    /// The most states of a table in it.
    largest_table: usize,
}

#[derive(Debug)]
pub(super) enum Form {
    Constant(bool),
    /// On the free tracks, in their order.
    Linear(Constraint),
    /// The third track is the operator of the first two. Only in base 2.
    Bitwise(Bitwise, [Track; 3]),
    /// The table has this output on these tracks.
    Table(Arc<DigitTable>, Vec<Track>, u64),
    /// The first track is the second times the modulus, plus the third, which is below the modulus.
    Division(Modulus, [Track; 3]),
    /// The second track is 2 to the power of the first. Only in base 2.
    Power([Track; 2]),
    Not(Formula),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Exists(Vec<Track>, Formula),
    Call(Predicate, Vec<Track>),
}

/// Σ coefficient·track = bound, or ≤ bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Constraint {
    pub(super) coefficients: Vec<i128>,
    pub(super) bound: i128,
    pub(super) is_equality: bool,
}

/// The absolute value of Σ coefficient·track + constant, or 1 where that is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Modulus {
    pub(crate) terms: Vec<(Track, i128)>,
    pub(crate) constant: i128,
}

impl Modulus {
    /// Its value, given that of each track.
    pub(super) fn at(&self, value: impl Fn(Track) -> Option<i128>) -> Option<i128> {
        let add = |sum: i128, &(track, factor): &(Track, i128)| {
            sum.checked_add(factor.checked_mul(value(track)?)?)
        };
        Some(self.terms.iter().try_fold(self.constant, add)?.checked_abs()?.max(1))
    }

    pub(super) fn tracks(&self) -> impl Iterator<Item = Track> + '_ {
        self.terms.iter().map(|term| term.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Bitwise {
    Xor,
    And,
    Or,
}

impl Bitwise {
    pub(crate) fn of(self, a: i128, b: i128) -> i128 {
        match self {
            Self::Xor => a ^ b,
            Self::And => a & b,
            Self::Or => a | b,
        }
    }
}

/// A named formula, which is turned into an automaton only once.
#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub(super) name: &'static str,
    /// What it says, for the reader of a certificate.
    pub(super) meaning: Arc<str>,
    /// The tracks of the body that stand for the arguments, ascending.
    pub(super) formals: Arc<[Track]>,
    pub(super) body: Formula,
}

impl Predicate {
    /// `body` reads the arguments on the tracks 0 to `arity` − 1.
    pub(crate) fn new(name: &'static str, meaning: &str, arity: usize, body: Formula) -> Self {
        assert!(body.free().iter().all(|&track| (track as usize) < arity), "a stray variable");
        Self { name, meaning: meaning.into(), formals: (0..arity as Track).collect(), body }
    }

    /// The arguments are the free tracks of `body`, in their order.
    pub(crate) fn reading(name: &'static str, meaning: &str, body: Formula) -> Self {
        Self { name, meaning: meaning.into(), formals: body.free().into(), body }
    }

    /// Whether this track of the body is an argument.
    pub(crate) fn reads(&self, track: Track) -> bool {
        self.formals.contains(&track)
    }

    /// As [`Formula::is_automatic`].
    pub(crate) fn is_automatic(&self) -> bool {
        self.body.is_automatic()
    }

    /// The formula that says it of `arguments`.
    pub(crate) fn of(&self, arguments: &[Track]) -> Formula {
        assert_eq!(arguments.len(), self.formals.len());
        if self.body.truth().is_some() {
            return self.body.clone();
        }
        let free = arguments.iter().copied();
        Formula::new(Form::Call(self.clone(), arguments.to_vec()), sorted(free))
    }

    /// The one of `arguments` that stands in the place of the body's track `formal`.
    pub(super) fn argument(&self, arguments: &[Track], formal: Track) -> Track {
        arguments[self.formals.binary_search(&formal).expect("a formal argument")]
    }
}

impl Formula {
    fn new(form: Form, free: Vec<Track>) -> Self {
        let depth = form.parts().iter().map(|part| part.0.depth + 1).max().unwrap_or(0);
        let is_automatic = !matches!(form, Form::Division(..) | Form::Power(_))
            && form.parts().iter().all(Self::is_automatic);
        let largest_bound = match &form {
            Form::Linear(constraint) => constraint.bound.unsigned_abs(),
            _ => form.parts().iter().map(Self::largest_bound).max().unwrap_or(0),
        };
        let largest_table = match &form {
            Form::Table(table, ..) => table.states(),
            _ => form.parts().iter().map(Self::largest_table).max().unwrap_or(0),
        };
        Self(Arc::new(Shared { form, free, depth, is_automatic, largest_bound, largest_table }))
    }

    pub(crate) fn constant(truth: bool) -> Self {
        Self::new(Form::Constant(truth), Vec::new())
    }

    /// Σ coefficient·track = `bound` if `is_equality`, and otherwise ≤ `bound`. No number may
    /// come near the limits of an `i128`.
    pub(crate) fn linear(
        terms: impl IntoIterator<Item = (Track, i128)>,
        bound: i128,
        is_equality: bool,
    ) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        let merged = terms.chunk_by(|a, b| a.0 == b.0);
        let merged = merged.map(|same| (same[0].0, same.iter().map(|it| it.1).sum::<i128>()));
        let (free, mut coefficients): (Vec<_>, Vec<_>) = merged.filter(|it| it.1 != 0).unzip();
        let (rises, falls) =
            (coefficients.iter().any(|&it| it > 0), coefficients.iter().any(|&it| it < 0));
        if bound < 0 && !falls || is_equality && bound > 0 && !rises {
            return Self::constant(false);
        }
        if free.is_empty() || !is_equality && bound >= 0 && !rises {
            return Self::constant(true);
        }
        let mut divisor = coefficients.iter().fold(0, |divisor, it| gcd(divisor, it.abs()));
        if is_equality && bound % divisor != 0 {
            return Self::constant(false);
        }
        if is_equality && coefficients[0] < 0 {
            divisor = -divisor;
        }
        coefficients.iter_mut().for_each(|coefficient| *coefficient /= divisor);
        let bound = bound.div_euclid(divisor);
        Self::new(Form::Linear(Constraint { coefficients, bound, is_equality }), free)
    }

    /// `track` = `number`.
    pub(crate) fn is(track: Track, number: i128) -> Self {
        Self::linear([(track, 1)], number, true)
    }

    /// `result` is `operator` of `a` and `b`. Only in base 2.
    pub(crate) fn bitwise(operator: Bitwise, a: Track, b: Track, result: Track) -> Self {
        Self::new(Form::Bitwise(operator, [a, b, result]), sorted([a, b, result].into_iter()))
    }

    /// `dividend` = `quotient`·`modulus` + `remainder`, and the remainder is below the modulus.
    pub(crate) fn division(
        modulus: &Modulus,
        dividend: Track,
        quotient: Track,
        remainder: Track,
    ) -> Self {
        let tracks = [dividend, quotient, remainder];
        Self::new(Form::Division(modulus.clone(), tracks), sorted(modulus.tracks().chain(tracks)))
    }

    /// `power` = 2^`exponent`. Only in base 2.
    pub(crate) fn power(exponent: Track, power: Track) -> Self {
        Self::new(Form::Power([exponent, power]), sorted([exponent, power].into_iter()))
    }

    /// `table` gives `output` on `tracks`. The solver must have the table's numeration.
    pub(crate) fn table(table: &Arc<DigitTable>, tracks: &[Track], output: u64) -> Self {
        assert_eq!(tracks.len(), table.tracks);
        let free = sorted(tracks.iter().copied());
        Self::new(Form::Table(table.clone(), tracks.to_vec(), output), free)
    }

    /// The track `output` holds what `table` gives on `tracks`.
    pub(crate) fn output(table: &Arc<DigitTable>, tracks: &[Track], output: Track) -> Self {
        let outputs: std::collections::BTreeSet<_> = table.outputs.iter().copied().collect();
        let gives = |value| Self::table(table, tracks, value).and(&Self::is(output, value.into()));
        Self::any(outputs.into_iter().map(gives))
    }

    /// The conjunction. The solver multiplies from the left, so the strongest part should lead.
    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, false, Form::All)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(parts, true, Form::Any)
    }

    /// A part with the `decisive` truth gives that truth to the whole.
    fn joined(
        parts: impl IntoIterator<Item = Self>,
        decisive: bool,
        form: fn(Vec<Self>) -> Form,
    ) -> Self {
        let mut parts: Vec<_> =
            parts.into_iter().filter(|it| it.truth() != Some(!decisive)).collect();
        let are_opposite = matches!(&parts[..], [a, b] if a.negates(b) || b.negates(a));
        if are_opposite || parts.iter().any(|part| part.truth().is_some()) {
            return Self::constant(decisive);
        }
        parts.dedup_by_key(|part| part.identity());
        if parts.len() < 2 {
            return parts.pop().unwrap_or_else(|| Self::constant(!decisive));
        }
        let free = sorted(parts.iter().flat_map(Self::free).copied());
        Self::new(form(parts), free)
    }

    fn negates(&self, other: &Self) -> bool {
        matches!(self.form(), Form::Not(inner) if inner.identity() == other.identity())
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    pub(crate) fn or(&self, other: &Self) -> Self {
        Self::any([self.clone(), other.clone()])
    }

    /// True where exactly one of the two is.
    pub(crate) fn differs_from(&self, other: &Self) -> Self {
        self.and(&!other).or(&other.and(&!self))
    }

    /// True where some values of `tracks` make this formula true.
    pub(crate) fn exists(&self, tracks: impl IntoIterator<Item = Track>) -> Self {
        let hidden = sorted(tracks.into_iter().filter(|track| self.free().contains(track)));
        if hidden.is_empty() {
            return self.clone();
        }
        let free = self.free().iter().copied().filter(|track| !hidden.contains(track)).collect();
        Self::new(Form::Exists(hidden, self.clone()), free)
    }

    /// As [`Self::exists`], for all tracks but the `kept` ones.
    pub(crate) fn only(&self, kept: &[Track]) -> Self {
        self.exists(self.free().iter().copied().filter(|track| !kept.contains(track)))
    }

    /// The sentence that this formula has a solution.
    pub(crate) fn for_some_values(&self) -> Self {
        self.only(&[])
    }

    /// The truth, if it is plainly the same everywhere.
    pub(crate) fn truth(&self) -> Option<bool> {
        if let Form::Constant(truth) = *self.form() { Some(truth) } else { None }
    }

    /// The tracks that no quantifier binds, ascending.
    pub(crate) fn free(&self) -> &[Track] {
        &self.0.free
    }

    /// Whether the parts nest too deeply to be decided.
    pub(crate) fn is_too_deep(&self) -> bool {
        self.0.depth > DEEPEST
    }

    /// Whether it has an automaton as it stands, without a change of coordinates.
    pub(crate) fn is_automatic(&self) -> bool {
        self.0.is_automatic
    }

    pub(super) fn largest_bound(&self) -> u128 {
        self.0.largest_bound
    }

    pub(super) fn largest_table(&self) -> usize {
        self.0.largest_table
    }

    /// This negation, conjunction or disjunction, with `change` of each of its parts. `None` for any
    /// other formula.
    pub(super) fn with_parts<E>(
        &self,
        change: impl FnMut(&Self) -> Result<Self, E>,
    ) -> Option<Result<Self, E>> {
        let join: fn(Vec<Self>) -> Self = match self.form() {
            Form::Not(_) => |parts| !&parts[0],
            Form::All(_) => Self::all,
            Form::Any(_) => Self::any,
            _ => return None,
        };
        Some(self.form().parts().iter().map(change).collect::<Result<_, _>>().map(join))
    }

    pub(super) fn form(&self) -> &Form {
        &self.0.form
    }

    /// The same for all copies of one formula, and different from that of any other that lives.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl Form {
    pub(super) fn parts(&self) -> &[Formula] {
        match self {
            Self::All(parts) | Self::Any(parts) => parts,
            Self::Not(body) | Self::Exists(_, body) | Self::Call(Predicate { body, .. }, _) => {
                std::slice::from_ref(body)
            }
            _ => &[],
        }
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self.form() {
            Form::Constant(truth) => Formula::constant(!truth),
            Form::Not(inner) => inner.clone(),
            _ => Formula::new(Form::Not(self.clone()), self.free().to_vec()),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        !&self
    }
}
