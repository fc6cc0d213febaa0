use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{Column, Row, Table};

/// A mean with its uncertainty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The number of independent units.
    pub n: usize,
    /// Their mean, if there is one.
    pub mean: Option<f64>,
    /// Their sample standard deviation, if there are two.
    pub sd: Option<f64>,
    /// The 95% confidence interval of the mean, if there are two.
    pub interval: Option<(f64, f64)>,
}

/// Summarises `values` in some rows, with Student's interval:
///
/// > mean ± t(0.975, n − 1) · sd / √n
///
/// Rows that agree in `unit` are not independent, and are averaged first. Nulls are left out.
/// O(rows).
pub fn summarize(values: &Column, unit: &Column, rows: &[Row]) -> Summary {
    let mean_of = |numbers: &[f64]| (!numbers.is_empty()).then(|| numbers.iter().sum::<f64>() / numbers.len() as f64);
    let unit_mean =
        |rows: Vec<Row>| mean_of(&rows.iter().filter_map(|&row| values.get(row).as_f64()).collect::<Vec<_>>());
    let means: Vec<_> = Table::groups(&[unit], rows.iter().copied()).into_iter().filter_map(unit_mean).collect();
    let (n, mean) = (means.len(), mean_of(&means));
    let variance = |mean: f64| means.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1) as f64;
    let sd = mean.filter(|_| n > 1).map(|mean| variance(mean).sqrt());
    let interval = mean.zip(sd).and_then(|(mean, sd)| {
        let half = StudentsT::new(0.0, 1.0, (n - 1) as f64).ok()?.inverse_cdf(0.975) * sd / (n as f64).sqrt();
        Some((mean - half, mean + half))
    });
    Summary { n, mean, sd, interval }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type;

    fn summary(cells: &[(usize, f64)]) -> Summary {
        let mut table = Table::default();
        table.push("seed", Type::Int, cells.iter().map(|cell| cell.0));
        table.push("value", Type::Float, cells.iter().map(|cell| cell.1));
        summarize(&table.columns()[1], &table.columns()[0], &table.rows().collect::<Vec<_>>())
    }

    #[test]
    fn intervals_match_the_closed_forms_for_one_and_two_degrees_of_freedom() {
        let two = summary(&[(0, 1.0), (1, 3.0)]);
        assert!((two.interval.unwrap().1 - 2.0 - (0.475 * std::f64::consts::PI).tan()).abs() < 1e-8);

        let three = summary(&[(0, 0.0), (1, 2.0), (0, 2.0), (2, 3.0), (3, f64::NAN)]);
        assert_eq!((three.n, three.mean, three.sd), (3, Some(2.0), Some(1.0)));
        let quantile = 0.95 * (2.0_f64 / (1.0 - 0.95 * 0.95)).sqrt();
        assert!((three.interval.unwrap().0 - 2.0 + quantile / 3_f64.sqrt()).abs() < 1e-8);
    }

    #[test]
    fn too_few_units_give_nulls() {
        assert_eq!(summary(&[(0, 1.0), (0, 2.0)]), Summary { n: 1, mean: Some(1.5), sd: None, interval: None });
        assert_eq!(summary(&[(0, f64::NAN)]), Summary { n: 0, mean: None, sd: None, interval: None });
    }
}
