use std::collections::BTreeMap;

use crate::{Record, Store, Task};

/// Added to every forecast and measurement, for what any task costs besides its work.
const OVERHEAD_SECONDS: f64 = 5e-4;

/// How this machine's measured times compare with forecasts, by stage and method.
pub(crate) struct Pace {
    /// Sums of measured and of forecast seconds.
    sums: BTreeMap<(String, String), (f64, f64)>,
}

impl Pace {
    pub fn new(store: &Store) -> Self {
        let mut pace = Self { sums: BTreeMap::new() };
        store.records.values().for_each(|record| pace.learn(record));
        pace
    }

    pub fn learn(&mut self, record: &Record) {
        // The time on several cores says little about the time on one.
        if record.cores == 1 {
            let (measured, forecast) = self.sums.entry(record.class.clone()).or_default();
            *measured += record.seconds;
            *forecast += record.forecast_seconds;
        }
    }

    pub fn forecast(task: &Task) -> f64 {
        task.forecast.seconds + OVERHEAD_SECONDS
    }

    /// Measured over forecast time, or `None` before any such task has been measured.
    pub fn ratio(&self, stage: &str, method: &str) -> Option<f64> {
        let found = self.sums.iter().find(|(class, _)| class.0 == stage && class.1 == method);
        found.map(|(_, (measured, forecast))| measured / forecast)
    }

    /// The seconds that a task will take on one core.
    pub fn seconds(&self, task: &Task) -> f64 {
        Self::forecast(task) * self.ratio(task.stage, task.method).unwrap_or(1.0)
    }
}
