//! The loops that one would write for a single game, which its rule file is timed against.

/// Collects the values of one position's options.
struct Mex {
    seen: Vec<usize>,
    stamp: usize,
}

impl Mex {
    #[inline(always)]
    fn see(&mut self, value: u32) {
        self.seen[value as usize] = self.stamp;
    }
}

/// The nimbers of `len` positions, of which `options` shows the mex those before.
#[inline(always)]
fn nimbers(len: usize, options: impl Fn(usize, &[u32], &mut Mex)) -> Vec<u32> {
    let (mut values, mut mex) = (vec![0; len], Mex { seen: vec![0; 1 << 17], stamp: 0 });
    for here in 0..len {
        mex.stamp += 1;
        options(here, &values, &mut mex);
        values[here] = mex.seen.iter().take_while(|&&stamp| stamp == mex.stamp).count() as u32;
    }
    values
}

/// As [`nimbers`], for the positions (x, y) up to `last`.
#[inline(always)]
fn square(last: usize, options: impl Fn(usize, usize, usize, &[u32], &mut Mex)) -> Vec<u32> {
    let side = last + 1;
    nimbers(side * side, |here, values, mex| options(here / side, here % side, side, values, mex))
}

pub fn wythoff(last: usize) -> Vec<u32> {
    square(last, |x, y, side, g, mex| {
        (0..x).for_each(|i| mex.see(g[i * side + y]));
        (0..y).for_each(|j| mex.see(g[x * side + j]));
        (1..x.min(y) + 1).for_each(|k| mex.see(g[(x - k) * side + y - k]));
    })
}

pub fn fibonacci_nim(last: usize) -> Vec<u32> {
    square(last, |n, most, side, g, mex| {
        (1..n.min(most) + 1).for_each(|k| mex.see(g[(n - k) * side + (2 * k).min(n - k)]));
    })
}

pub fn turning_corners(last: usize) -> Vec<u32> {
    square(last, |x, y, side, g, mex| {
        for a in 0..x {
            (0..y).for_each(|b| mex.see(g[a * side + y] ^ g[x * side + b] ^ g[a * side + b]));
        }
    })
}

pub fn euclid(last: usize) -> Vec<u32> {
    square(last, |a, b, side, g, mex| {
        if a > 0 && b > 0 {
            (1..(a - 1) / b + 1).for_each(|k| mex.see(g[(a - k * b) * side + b]));
            (1..(b - 1) / a + 1).for_each(|k| mex.see(g[a * side + b - k * a]));
        }
    })
}

pub fn up_to_half(last: usize) -> Vec<u32> {
    nimbers(last + 1, |n, g, mex| (1..n / 2 + 1).for_each(|k| mex.see(g[n - k])))
}

pub fn coprime(last: usize) -> Vec<u32> {
    let gcd = |mut a: usize, mut b: usize| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    nimbers(last + 1, |n, g, mex| {
        (1..n + 1).filter(|&k| gcd(n, k) == 1).for_each(|k| mex.see(g[n - k]));
    })
}

pub fn square_or_halve(last: usize) -> Vec<u32> {
    nimbers(last + 1, |n, g, mex| {
        (1..n.isqrt() + 1).for_each(|k| mex.see(g[n - k * k]));
        if n > 0 {
            mex.see(g[n / 2]);
        }
    })
}

pub fn one_or_divide(last: usize) -> Vec<u32> {
    nimbers(last + 1, |n, g, mex| {
        if n > 0 {
            mex.see(g[n - 1]);
            [2, 3].into_iter().filter(|d| n % d == 0).for_each(|d| mex.see(g[n / d]));
        }
    })
}

/// The sum of x + y + z over the losing x <= y <= z, where a move takes equally from one, two or
/// three piles. It uses the symmetry of the piles, which a rule file does not state.
pub fn three_piles(last: usize) -> usize {
    let side = last + 1;
    let [mut one, mut two, mut three] = [(); 3].map(|()| vec![false; side * side]);
    let mut sum = 0;
    for x in 0..side {
        for y in x..side {
            for z in y..side {
                let ones = [x * side + y, x * side + z, y * side + z];
                let twos = [(y - x) * side + z, (z - y) * side + x, (z - x) * side + y];
                let all = (y - x) * side + z - x;
                if ones.iter().any(|&it| one[it]) || twos.iter().any(|&it| two[it]) || three[all] {
                    continue;
                }
                sum += x + y + z;
                ones.into_iter().for_each(|it| one[it] = true);
                twos.into_iter().for_each(|it| two[it] = true);
                three[all] = true;
                break;
            }
        }
    }
    sum
}

/// i-Mark({1}, {2, 3}), with a byte for each value and the bits of one word for the mex.
pub fn imark(last: usize) -> Vec<u8> {
    let mut g = vec![0u8; last + 1];
    for n in 1..last + 1 {
        let mut seen = 1u32 << g[n - 1];
        [2, 3].into_iter().filter(|d| n % d == 0).for_each(|d| seen |= 1 << g[n / d]);
        g[n] = seen.trailing_ones() as u8;
    }
    g
}

/// How many heaps up to `last` are losing, if a move takes one of the ascending `removals`.
pub fn subtraction_sieve(last: usize, removals: &[usize]) -> u64 {
    let (mut wins, mut count) = (vec![0u64; last / 64 + 1], 0);
    for heap in 0..last + 1 {
        if wins[heap / 64] >> (heap % 64) & 1 == 0 {
            count += 1;
            for winner in removals.iter().map(|it| heap + it).take_while(|&it| it <= last) {
                wins[winner / 64] |= 1 << (winner % 64);
            }
        }
    }
    count
}

/// How many positions of Chomp lose on a board. Each has a bit, and is left at its first losing
/// option.
pub fn chomp_sieve(rows: usize, columns: usize) -> u64 {
    // A position's place in dictionary order is the sum of `before[row][length]` over its rows.
    let mut before = vec![Vec::from_iter(0..columns + 2); rows];
    for row in (0..rows - 1).rev() {
        for length in 1..columns + 2 {
            before[row][length] = before[row][length - 1] + before[row + 1][length];
        }
    }
    let len = before[0][columns + 1];
    let (mut loses, mut lengths, mut count) = (vec![0u64; len / 64 + 1], vec![0; rows], 0);
    for here in 1..len {
        let can_grow = |&row: &usize| row == 0 || lengths[row] < lengths[row - 1];
        let grown = (0..rows).rfind(can_grow).expect("the top row can grow");
        lengths[grown] += 1;
        lengths[grown + 1..].fill(0);
        let bite = |row: usize, cut: usize| {
            let longer = (row..rows).take_while(|&it| lengths[it] > cut);
            here - longer.map(|it| before[it][lengths[it]] - before[it][cut]).sum::<usize>()
        };
        let is_losing = |option: usize| loses[option / 64] >> (option % 64) & 1 == 1;
        if !(0..rows).any(|row| (0..lengths[row]).any(|cut| is_losing(bite(row, cut)))) {
            loses[here / 64] |= 1 << (here % 64);
            count += 1;
        }
    }
    count
}
