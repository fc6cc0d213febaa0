//! Dense matrices whose rows are whole vectors.

use serde::{Deserialize, Serialize};

use crate::product::{Left, multiply, transpose};
use crate::simd::{LANES, Lanes, flat, flat_mut};

/// A row-major matrix of `f32`. Rows are padded with zeros to a whole number of vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    columns: usize,
    lanes: Vec<Lanes>,
}

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { columns, lanes: vec![Lanes::default(); rows * columns.div_ceil(LANES)] }
    }

    /// The matrix with `entry(row, column)`, called row by row.
    pub fn from_fn(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for row in 0..rows {
            for (column, value) in matrix.values_mut(row).iter_mut().enumerate() {
                *value = entry(row, column);
            }
        }
        matrix
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lanes.len() / self.width()
    }

    /// The number of columns, without padding.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Vectors per row.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.columns.div_ceil(LANES)
    }

    /// Drops rows from the end, or adds rows of zeros.
    pub fn resize(&mut self, rows: usize) {
        self.lanes.resize(rows * self.width(), Lanes::default());
    }

    /// These rows, which may repeat.
    #[must_use]
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut lanes = Vec::new();
        rows.into_iter().for_each(|row| lanes.extend_from_slice(self.row(row)));
        Self { columns: self.columns, lanes }
    }

    /// The transpose.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let (mut padded, mut turned) = (self.clone(), Self::zeros(self.width() * LANES, self.rows()));
        padded.resize(self.rows().next_multiple_of(LANES));
        transpose(&mut turned.lanes, &padded.lanes, self.width());
        turned.resize(self.columns);
        turned
    }

    /// This matrix times `right`, which should fit in cache.
    #[must_use]
    pub fn times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.rows(), right.columns);
        multiply(&mut product.lanes, Left::Plain(&self.lanes, self.width()), &right.lanes, right.width());
        product
    }

    /// This matrix's transpose times `right`.
    #[must_use]
    pub fn transposed_times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.columns, right.columns);
        multiply(&mut product.lanes, Left::Transposed(&self.lanes, self.width()), &right.lanes, right.width());
        product
    }

    /// All rows, one after another.
    #[inline(always)]
    pub fn lanes(&self) -> &[Lanes] {
        &self.lanes
    }

    /// All rows, to change.
    #[inline(always)]
    pub fn lanes_mut(&mut self) -> &mut [Lanes] {
        &mut self.lanes
    }

    /// One row, as vectors.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Lanes] {
        let width = self.width();
        &self.lanes[row * width..][..width]
    }

    /// One row, as vectors to change.
    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [Lanes] {
        let width = self.width();
        &mut self.lanes[row * width..][..width]
    }

    /// One row, as numbers without the padding.
    #[inline(always)]
    pub fn values(&self, row: usize) -> &[f32] {
        &flat(self.row(row))[..self.columns]
    }

    /// One row, as numbers to change.
    #[inline(always)]
    pub fn values_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut flat_mut(self.row_mut(row))[..columns]
    }
}
