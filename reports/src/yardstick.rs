//! Fixed loops that tell a change in the machine from a change in the code.

use serde::{Deserialize, Serialize};

use crate::ratio::{median, quantile};

/// The times of two loops that are the same in every build, with one reading for each sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Yardstick {
    /// Rises if the loops ever change. Times of different versions are not compared.
    pub version: u32,
    /// A loop that keeps the core's execution units busy.
    pub compute_ns: Vec<f64>,
    /// A loop that reads main memory.
    pub memory_ns: Vec<f64>,
    /// How long the case's threads together were ready to run but had no core, as a share of each sample's
    /// time. It is empty where the system does not say, and for an outside program.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waiting: Vec<f64>,
}

/// The range of the middle half of `times`, as a share of their median.
pub(crate) fn spread(times: &[f64]) -> Option<f64> {
    Some((quantile(times, 0.75)? - quantile(times, 0.25)?) / median(times)?).filter(|share| share.is_finite())
}
