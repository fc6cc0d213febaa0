//! q(m, n), the number of ways to write m as an unordered sum of at most n positive integers.
//!
//! The corrected model's prior on a block's degrees needs ln q(degree sum, nodes).

use std::f64::consts::PI;
use std::sync::LazyLock;

/// Up to this m, reported values are exact. graph-tool switches to the asymptotic form here too.
const EXACT_UP_TO: usize = 10_000;
/// Up to this m, the search's values are exact. The whole triangle to 10,000 would take 400 MB.
const TABULATED_UP_TO: usize = 1024;
/// Points per unit of √u in the table of asymptotic coefficients.
const GRID: f64 = 256.0;
/// Beyond u = 25, the limit of n parts no longer matters.
const GRID_END: f64 = 5.0;

/// Turns q(·, parts − 1) into q(·, parts). Counts stay below 10¹⁰⁷, which an `f64` holds.
fn allow_parts(counts: &mut [f64], parts: usize) {
    for start in (parts..counts.len()).step_by(parts) {
        let (done, rest) = counts.split_at_mut(start);
        rest.iter_mut().zip(&done[start - parts..]).for_each(|(count, smaller)| *count += smaller);
    }
}

/// ln q for each (m, n). One recurrence serves them all: O(largest m · largest n) time.
pub fn ln_counts(queries: &[(usize, usize)]) -> Vec<f64> {
    let mut answers: Vec<_> =
        queries.iter().map(|&(m, n)| if m > EXACT_UP_TO { asymptotic(m, n, coefficients) } else { 0.0 }).collect();
    let mut exact: Vec<_> =
        (0..).zip(queries).filter(|(_, query)| query.0 <= EXACT_UP_TO).map(|(i, &(m, n))| (n.min(m), m, i)).collect();
    exact.sort_unstable();
    let mut counts = vec![0.0; 1 + exact.iter().map(|query| query.1).max().unwrap_or(0)];
    counts[0] = 1.0;
    let mut allowed = 0;
    for (n, m, index) in exact {
        (allowed + 1..=n).for_each(|parts| allow_parts(&mut counts, parts));
        allowed = n;
        answers[index] = counts[m].ln();
    }
    answers
}

/// ln q in constant time, for search and sampling. Above m = 1024 it is asymptotic: within 0.06 of
/// the exact value, and far closer in the differences that decide a move.
#[inline]
pub fn quick_ln_count(m: usize, n: usize) -> f64 {
    static TABLE: LazyLock<Vec<Vec<f64>>> = LazyLock::new(|| {
        let mut counts = vec![0.0; TABULATED_UP_TO + 1];
        counts[0] = 1.0;
        let mut columns = vec![vec![0.0]];
        for parts in 1..=TABULATED_UP_TO {
            allow_parts(&mut counts, parts);
            columns.push(counts[parts..].iter().map(|count| count.ln()).collect());
        }
        columns
    });
    static COEFFICIENTS: LazyLock<Vec<[f64; 2]>> = LazyLock::new(|| {
        (0..(GRID * GRID_END) as usize + 2).map(|point| coefficients((point.max(1) as f64 / GRID).powi(2))).collect()
    });

    if m <= TABULATED_UP_TO {
        let n = n.min(m);
        return TABLE[n][m - n];
    }
    asymptotic(m, n, |u| {
        let place = u.sqrt().min(GRID_END) * GRID;
        let (below, above) = (COEFFICIENTS[place as usize], COEFFICIENTS[place as usize + 1]);
        [0, 1].map(|i| below[i] + (above[i] - below[i]) * (place - (place as usize) as f64))
    })
}

#[inline]
fn asymptotic(m: usize, n: usize, coefficients: impl Fn(f64) -> [f64; 2]) -> f64 {
    let (total, parts) = (m as f64, n.min(m) as f64);
    if parts.powi(4) < total {
        // Nearly all parts differ: C(m − 1, n − 1) / n!.
        return (1..n).map(|i| (m - i) as f64 / (i * (i + 1)) as f64).product::<f64>().ln();
    }
    let [growth, constant] = coefficients(parts / total.sqrt());
    total.sqrt() * growth + constant - total.ln()
}

/// g and f of Szekeres's formula, ln q = √m · g(u) + f(u) − ln m, at u = n / √m.
fn coefficients(u: f64) -> [f64; 2] {
    let mut v = u;
    loop {
        let next = u * dilogarithm(-(-v).exp_m1()).sqrt();
        let settled = (next - v).abs() <= 1e-8;
        v = next;
        if settled {
            break;
        }
    }
    let tail = (-v).exp();
    let growth = 2.0 * v / u - u * (-tail).ln_1p();
    [growth, (v / (8_f64.sqrt() * PI * u)).ln() - 0.5 * (-(1.0 + u * u / 2.0) * tail).ln_1p()]
}

/// Li₂(x) for x in [0, 1].
fn dilogarithm(x: f64) -> f64 {
    if x > 0.5 {
        let logs = if x < 1.0 { x.ln() * (1.0 - x).ln() } else { 0.0 };
        return PI * PI / 6.0 - logs - dilogarithm(1.0 - x);
    }
    let powers = std::iter::successors(Some(x), |power| Some(power * x)).take_while(|&power| power > 1e-17 * x);
    powers.zip(1..).map(|(power, j)| power / f64::from(j * j)).sum()
}
