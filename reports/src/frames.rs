//! The times of a sequence's frames.

use serde::{Deserialize, Serialize};

use crate::ratio::median;

/// What each frame of a recording takes. Every round replays all frames, and a frame's time is its
/// median over the rounds, so a stall of the machine does not pass for a slow frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Frames {
    /// The mean frame.
    pub mean_ns: f64,
    /// The time that 99% of the frames keep to. Under 100 frames it is the worst.
    pub p99_ns: f64,
    /// The longest frame.
    pub worst_ns: f64,
    /// Which frame is the longest, counted from 0.
    pub worst: usize,
    /// Each frame's time, in the order of the recording.
    pub ns: Vec<f64>,
    /// The recording's own number or time for each frame, rising. Empty if it has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<f64>,
}

impl Frames {
    /// The summary of `rounds`, each of which holds a time for every frame. `None` if there is no time.
    pub fn of_rounds(rounds: &[Vec<f64>]) -> Option<Self> {
        let over_rounds = |frame: usize| {
            let times: Option<Vec<f64>> = rounds.iter().map(|round| round.get(frame).copied()).collect();
            median(&times?)
        };
        let ns: Vec<f64> = (0..rounds.first()?.len()).map(over_rounds).collect::<Option<_>>()?;
        let mut sorted = ns.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let worst_ns = *sorted.last()?;
        Some(Self {
            mean_ns: ns.iter().sum::<f64>() / ns.len() as f64,
            p99_ns: sorted[(99 * ns.len()).div_ceil(100) - 1],
            worst_ns,
            worst: ns.iter().position(|&time| time == worst_ns)?,
            ns,
            numbers: Vec::new(),
        })
    }

    /// The longest frame's own number or time in the recording, or else its place counted from 0.
    pub fn worst_number(&self) -> f64 {
        self.numbers.get(self.worst).copied().unwrap_or(self.worst as f64)
    }

    /// [`Self::worst_number`] as text. It has no separators, so that it can be looked for in the recording.
    pub fn worst_name(&self) -> String {
        self.worst_number().to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rebuild_in_every_round_is_the_worst_frame_and_a_stall_in_one_is_not() {
        let mut rounds = vec![vec![10.0; 200]; 5];
        rounds.iter_mut().for_each(|round| round[150] = 2010.0);
        rounds[3][7] = 1e9;
        let frames = Frames::of_rounds(&rounds).unwrap();
        assert_eq!((frames.mean_ns, frames.p99_ns, frames.worst_ns, frames.worst), (20.0, 10.0, 2010.0, 150));
        assert_eq!(Frames::of_rounds(&[]), None);
        assert_eq!(frames.worst_name(), "150");
        let numbers = (0..200).map(|frame| 98.0 + f64::from(frame) / 4.0).collect();
        assert_eq!(Frames { numbers, ..frames }.worst_name(), "135.5");
    }
}
