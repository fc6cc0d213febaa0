//! Kernels on single rows.

use crate::matrix::Matrix;
use crate::simd::*;

/// Compiles `body` once for each usual number of vectors in a row, which removes the loops over a
/// row, and once for all others: `unrolled!(width in matrix.width() => body)`.
#[macro_export]
macro_rules! unrolled {
    ($width:ident in $value:expr => $body:expr) => {
        $crate::unrolled!($width in $value => $body, 1 4 8)
    };
    ($width:ident in $value:expr => $body:expr, $($usual:literal)*) => {
        match $value {
            $($usual => {
                let $width: usize = $usual;
                $body
            })*
            $width => $body,
        }
    };
}

/// Σ aᵢ · bᵢ.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> f32 {
    dot_by_lane(simd, a, b).reduce_sum()
}

#[inline(always)]
fn dot_by_lane<S: Simd>(simd: S, a: &[Lanes], b: &[Lanes]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum = a.load(simd).mul_add(b.load(simd), sum);
    }
    sum
}

/// The [`dot`] of each `pair` of rows below `count`, at most sixteen, and then zeros.
#[inline(always)]
pub fn dots<'a, S: Simd>(simd: S, count: usize, pair: impl Fn(usize) -> [&'a [Lanes]; 2]) -> f32x16<S> {
    // Sharing the sums across lanes pays only where one register holds a whole vector.
    if S::f32s::LEN < LANES {
        let mut dots = Lanes::default();
        for (index, out) in dots.0[..count].iter_mut().enumerate() {
            let [a, b] = pair(index);
            *out = dot(simd, a, b);
        }
        return dots.load(simd);
    }
    let mut sums = [f32x16::splat(simd, 0.0); LANES];
    for (index, sum) in sums[..count].iter_mut().enumerate() {
        let [a, b] = pair(index);
        *sum = dot_by_lane(simd, a, b);
    }
    halved::<S, 1>(simd, &halved::<S, 2>(simd, &halved::<S, 4>(simd, &halved::<S, 8>(simd, &sums))))[0]
}

/// Adds each two neighbouring numbers, which leaves half as many vectors.
#[inline(always)]
fn halved<S: Simd, const HALF: usize>(simd: S, vectors: &[f32x16<S>]) -> [f32x16<S>; HALF] {
    let mut sums = [f32x16::splat(simd, 0.0); HALF];
    for (index, sum) in sums.iter_mut().enumerate() {
        let (even, odd) = vectors[2 * index].deinterleave(vectors[2 * index + 1]);
        *sum = even + odd;
    }
    sums
}

/// `out += factor · row`.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, out: &mut [Lanes], factor: f32, row: &[Lanes]) {
    for (out, row) in out.iter_mut().zip(row) {
        out.store(row.load(simd).mul_add(factor, out.load(simd)));
    }
}

/// `row *= factor`.
#[inline(always)]
pub fn scale<S: Simd>(simd: S, row: &mut [Lanes], factor: f32) {
    for lanes in row {
        lanes.store(lanes.load(simd) * factor);
    }
}

/// Scales a row to unit length, and returns the factor. A row of zeros stays, with factor 0.
#[inline(always)]
pub fn normalize<S: Simd>(simd: S, row: &mut [Lanes]) -> f32 {
    let square = dot(simd, row, row);
    let factor = if square > 1e-30 { 1.0 / square.sqrt() } else { 0.0 };
    scale(simd, row, factor);
    factor
}

/// `out += Σ weight · matrix[row]` over `terms` of (row, weight), with the sums in registers.
#[inline(always)]
pub fn add_rows<S: Simd>(simd: S, out: &mut [Lanes], matrix: &Matrix, terms: impl Iterator<Item = (u32, f32)> + Clone) {
    let width = out.len();
    debug_assert_eq!(width, matrix.width());
    let (panels, rest) = out.as_chunks_mut::<4>();
    for (index, panel) in panels.iter_mut().enumerate() {
        add_panel(simd, panel, &matrix.lanes()[4 * index..], width, terms.clone());
    }
    for (index, lanes) in rest.iter_mut().enumerate() {
        add_panel(simd, std::array::from_mut(lanes), &matrix.lanes()[4 * panels.len() + index..], width, terms.clone());
    }
}

/// `out += weight · Σ (σ(own · x) − label) · x` over the `rows` x of a matrix: the gradient by
/// `own` of their logistic loss.
#[inline(always)]
pub fn add_logistic_rows<S: Simd>(
    simd: S,
    out: &mut [Lanes],
    own: &[Lanes],
    matrix: &Matrix,
    rows: &[u32],
    label: f32,
    weight: f32,
) {
    // Several groups at a time, so that one's sigmoid overlaps with the next one's loads.
    let (lanes, mut slopes) = (matrix.lanes(), [Lanes::default(); 4]);
    unrolled!(width in matrix.width() => for rows in rows.chunks(slopes.len() * LANES) {
        for (slopes, group) in slopes.iter_mut().zip(rows.chunks(LANES)) {
            let logits = dots(simd, group.len(), |place| [&own[..width], &lanes[group[place] as usize * width..][..width]]);
            slopes.store((sigmoid(logits) - label) * weight);
        }
        add_rows(simd, &mut out[..width], matrix, rows.iter().copied().zip(flat(&slopes).iter().copied()));
    });
}

#[inline(always)]
fn add_panel<S: Simd, const WIDE: usize>(
    simd: S,
    out: &mut [Lanes; WIDE],
    lanes: &[Lanes],
    width: usize,
    terms: impl Iterator<Item = (u32, f32)>,
) {
    let mut sums = [f32x16::splat(simd, 0.0); WIDE];
    for (row, weight) in terms {
        let panel = &lanes[row as usize * width..][..WIDE];
        for (sum, lanes) in sums.iter_mut().zip(panel) {
            *sum = lanes.load(simd).mul_add(weight, *sum);
        }
    }
    for (out, sum) in out.iter_mut().zip(sums) {
        out.store(out.load(simd) + sum);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logistic_rows_match_plain_loops_at_any_width_and_count() {
        for (columns, count) in [(3, 0), (16, 1), (64, 16), (64, 83), (90, 17), (128, 70)] {
            let matrix = Matrix::from_fn(9, columns, |row, column| ((row + 1) * (column + 2) % 7) as f32 / 9.0 - 0.3);
            let rows: Vec<_> = (0..count).map(|place| (place * place + place / 5) % 9).collect();
            for level in levels() {
                let mut out = Matrix::zeros(1, columns);
                dispatch!(level, simd => add_logistic_rows(simd, out.row_mut(0), matrix.row(4), &matrix, &rows, 1.0, 0.5));
                for (column, found) in out.values(0).iter().enumerate() {
                    let term = |other: &[f32]| {
                        let logit: f32 = other.iter().zip(matrix.values(4)).map(|(a, b)| a * b).sum();
                        0.5 * (1.0 / (1.0 + (-logit).exp()) - 1.0) * other[column]
                    };
                    let expected: f32 = rows.iter().map(|&row| term(matrix.values(row as usize))).sum();
                    assert!((found - expected).abs() < 1e-4, "{columns} columns, {count} rows");
                }
            }
        }
    }

    #[test]
    fn kernels_match_plain_loops() {
        let matrix = Matrix::from_fn(3, 90, |row, column| ((row + 1) * column % 7) as f32);
        let [a, b, c] = [0, 1, 2].map(|row| matrix.values(row));
        for level in levels() {
            let mut out = matrix.clone();
            let product = dispatch!(level, simd => {
                add_rows(simd, out.row_mut(0), &matrix, [(1, 2.0), (2, -1.0)].into_iter());
                add_scaled(simd, out.row_mut(1), 3.0, matrix.row(2));
                normalize(simd, out.row_mut(2));
                dot(simd, matrix.row(0), matrix.row(1))
            });
            assert_eq!(product, a.iter().zip(b).map(|(a, b)| a * b).sum());
            let length = c.iter().map(|c| c * c).sum::<f32>().sqrt();
            for i in 0..90 {
                assert_eq!((out.values(0)[i], out.values(1)[i]), (a[i] + 2.0 * b[i] - c[i], b[i] + 3.0 * c[i]));
                assert!((out.values(2)[i] - c[i] / length).abs() < 1e-6);
            }
        }
    }
}
