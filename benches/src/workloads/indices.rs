//! The adapter for a kernel that answers each row with an index, or with −1.

use crate::{Method, Probe, Workload};

/// A value that is no index and not −1, so that a row that is never written is seen.
const UNWRITTEN: i32 = -2;

/// A workload whose answer is an index for each of some rows.
pub(super) trait Indexed: Workload<Answer = Vec<i32>> {
    fn rows(&self) -> usize;
}

/// A kernel that keeps working memory `S` from pass to pass, as it would from tick to tick.
pub(super) struct Reusing<W, S>(pub(super) fn(&W, &mut [i32], &mut S));

impl<W: Indexed, S: Default + Send + 'static> Method<W> for Reusing<W, S> {
    type State = (Vec<i32>, S);

    fn start(&self, input: &W) -> Self::State {
        (vec![UNWRITTEN; input.rows()], S::default())
    }

    fn restore(&self, input: &W, (answer, _): &mut Self::State) {
        *answer = vec![UNWRITTEN; input.rows()];
    }

    fn pass(&self, input: &W, (answer, scratch): &mut Self::State, _: &Probe) {
        // A frame may have more or fewer rows than the one before.
        answer.resize(input.rows(), UNWRITTEN);
        self.0(input, answer, scratch);
    }

    fn answer(&self, _: &W, (answer, _): Self::State) -> Vec<i32> {
        answer
    }

    fn frame_answer(&self, frame: &W, (answer, _): &mut Self::State) -> Option<Vec<i32>> {
        Some(std::mem::replace(answer, vec![UNWRITTEN; frame.rows()]))
    }
}
