//! Lattices of periods, and the linear forms that tell their cosets apart.

use std::array::from_fn;

use num_integer::gcd;

/// A table with fewer coordinates has zeros in the other places.
pub(crate) const MOST_COORDINATES: usize = 3;

/// A difference of positions, or the coefficients of a linear form.
pub(crate) type Vector = [i64; MOST_COORDINATES];

#[inline]
pub(super) fn dot(a: Vector, b: Vector) -> i64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// `a` plus `factor` times `b`.
#[inline]
pub(super) fn plus(a: Vector, factor: i64, b: Vector) -> Vector {
    from_fn(|axis| a[axis] + factor * b[axis])
}

pub(super) fn negated(vector: Vector) -> Vector {
    vector.map(|entry| -entry)
}

pub(super) fn padded(position: &[i64]) -> Vector {
    from_fn(|axis| position.get(axis).copied().unwrap_or(0))
}

pub(super) fn unit(axis: usize) -> Vector {
    from_fn(|other| (other == axis).into())
}

/// The shortest whole vector in the direction of the cross product, unless that is zero.
pub(super) fn perpendicular(a: Vector, b: Vector) -> Option<Vector> {
    let cross: Vector = from_fn(|axis| {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        a[next] * b[last] - a[last] * b[next]
    });
    let divisor = cross.into_iter().fold(0, gcd);
    (divisor != 0).then(|| cross.map(|entry| entry / divisor))
}

/// A linear form, modulo a number. The modulus 0 leaves the form as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    pub(super) form: Vector,
    pub(super) modulus: i64,
}

impl Key {
    #[inline]
    pub(super) fn at(self, point: Vector) -> i64 {
        let value = dot(self.form, point);
        if self.modulus == 0 { value } else { value.rem_euclid(self.modulus) }
    }
}

/// The whole combinations of some vectors.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    pub(super) generators: Vec<Vector>,
    /// Two points differ by a vector of the lattice exactly when they agree in all of these.
    pub(super) keys: Vec<Key>,
}

impl Lattice {
    /// The keys are read from the Smith normal form: the operations on columns that make the matrix of
    /// generators diagonal give the forms, and the diagonal gives the moduli.
    pub(super) fn of(generators: Vec<Vector>) -> Self {
        let (mut rows, mut forms) = (generators.clone(), from_fn::<_, 3, _>(unit));
        let mut moduli = [0; MOST_COORDINATES];
        for corner in 0..MOST_COORDINATES {
            while let Some((row, column)) = least_entry(&rows, corner) {
                rows.swap(corner, row);
                rows.iter_mut().for_each(|row| row.swap(corner, column));
                forms.swap(corner, column);
                let pivot = rows[corner][corner];
                for row in corner + 1..rows.len() {
                    rows[row] = plus(rows[row], -(rows[row][corner] / pivot), rows[corner]);
                }
                for column in corner + 1..MOST_COORDINATES {
                    let times = rows[corner][column] / pivot;
                    rows.iter_mut().for_each(|row| row[column] -= times * row[corner]);
                    forms[column] = plus(forms[column], -times, forms[corner]);
                }
                let is_indivisible = |row: &Vector| row.iter().any(|entry| entry % pivot != 0);
                let is_clear = rows[corner + 1..].iter().all(|row| row[corner] == 0)
                    && !is_indivisible(&rows[corner]);
                match rows[corner + 1..].iter().copied().find(is_indivisible) {
                    _ if !is_clear => {}
                    Some(row) => rows[corner] = plus(rows[corner], 1, row),
                    None => {
                        moduli[corner] = pivot.abs();
                        break;
                    }
                }
            }
        }
        let rank = moduli.iter().filter(|&&modulus| modulus != 0).count();
        shorten(&mut forms[rank..]);
        let key = |(form, modulus): (Vector, i64)| match modulus {
            0 => Key { form: form.max(negated(form)), modulus },
            _ => Key { form: form.map(|entry| entry.rem_euclid(modulus)), modulus },
        };
        let keys = forms.into_iter().zip(moduli).filter(|it| it.1 != 1).map(key).collect();
        Self { generators, keys }
    }

    /// The forms that are 0 on the whole lattice.
    pub(super) fn normals(&self) -> impl Iterator<Item = Vector> {
        self.keys.iter().filter(|key| key.modulus == 0).map(|key| key.form)
    }

    pub(super) fn rank(&self) -> usize {
        MOST_COORDINATES - self.normals().count()
    }

    /// Whether some multiple of `vector` is in the lattice.
    #[inline]
    pub(super) fn spans(&self, vector: Vector) -> bool {
        self.normals().all(|normal| dot(normal, vector) == 0)
    }
}

/// The row and column of the smallest entry that is not 0, from the row and column `corner` on.
fn least_entry(rows: &[Vector], corner: usize) -> Option<(usize, usize)> {
    let places = itertools::iproduct!(corner..rows.len(), corner..MOST_COORDINATES);
    let places = places.filter(|&(row, column)| rows[row][column] != 0);
    places.min_by_key(|&(row, column)| rows[row][column].abs())
}

/// Makes two vectors as short as two with the same combinations can be, by Lagrange's reduction.
pub(super) fn shorten(vectors: &mut [Vector]) {
    let [short, long] = vectors else { return };
    loop {
        if dot(*long, *long) < dot(*short, *short) {
            std::mem::swap(short, long);
        }
        let square = dot(*short, *short);
        let shorter =
            plus(*long, -(2 * dot(*short, *long) + square).div_euclid(2 * square), *short);
        if dot(shorter, shorter) >= dot(*long, *long) {
            return;
        }
        *long = shorter;
    }
}
