//! How large an input is, as far as that is known before it is read.

use crate::Footprint;

/// What the harness holds for each frame: its input, its answer, its checksums and its times.
const FRAME_BYTES: f64 = 2000.0;

/// The size of an input of one frame or of many.
pub(crate) struct Extent {
    pub(super) frames: f64,
    /// The rows of all frames.
    pub(super) rows: f64,
    /// The agents of the largest frame.
    pub(super) largest: usize,
    pub(crate) axes: usize,
    pub(super) has_ids: bool,
    /// The most that reading holds for each row, beside its result.
    pub(super) reading_bytes: f64,
}

impl Extent {
    pub(crate) fn generated(frames: usize, agents: usize, axes: usize) -> Self {
        let frames = frames as f64;
        Self {
            frames,
            rows: frames * agents as f64,
            largest: agents,
            axes,
            has_ids: false,
            reading_bytes: 0.0,
        }
    }

    /// The work of all frames, as a multiple of that of the largest.
    pub(crate) fn effort(&self) -> f64 {
        (self.rows / self.largest.max(1) as f64).max(1.0)
    }

    /// `input_bytes` and `answer_bytes` are held for every row, and `agent_bytes` for one frame at a time.
    pub(crate) fn footprint(&self, input_bytes: f64, answer_bytes: f64, agent_bytes: f64) -> Footprint {
        let id_bytes = if self.has_ids { 4.0 } else { 0.0 };
        let working = answer_bytes * self.rows + agent_bytes * self.largest as f64;
        let input = (input_bytes + id_bytes) * self.rows + FRAME_BYTES * self.frames;
        Footprint::new(input, working.max(self.reading_bytes * self.rows))
            .of_size(self.largest)
            .of_effort(self.effort())
    }
}
