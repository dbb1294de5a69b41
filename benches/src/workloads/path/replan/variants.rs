//! The list of planners, and the adapter that makes any repairable planner a variant.

use swarmbench_kernels::path::{AStar, Map, Reference, Repair, Replanner};

use super::{
    super::{
        PathAnswer,
        repairing::{Repaired, Repairing},
        variants::jump_points,
    },
    Replan,
};
use crate::{Cost, Method, Probe, Variant};

pub(super) fn all() -> Vec<Variant<Replan>> {
    vec![
        Variant::repairable("reference", |map| Ok(Reference::new(map)))
            .about("Textbook A* with a binary heap: `path::Reference`")
            .cost(Cost::per_item(6e5)),
        #[cfg(feature = "peers")]
        super::peer_hierarchical::variant()
            .about("HPA*, whose paths may be longer: the crate's `PathCache`")
            .cost(Cost::per_item(2e5)),
        Variant::repairable("astar", |map| Ok(AStar::new(map)))
            .about("A* over tiles, with nothing to repair: `path::AStar`")
            .cost(Cost::per_item(2e5)),
        Variant::repairable("jps", jump_points)
            .about("Jump points, patching their rows of bits: `path::JumpPoints`")
            .cost(Cost::per_item(3e4)),
        Variant::repairable("tuned", |map| Ok(Replanner::new(map)))
            .about("Subgoals and landmarks, repaired near each edit: `path::Replanner`"),
    ]
}

impl Variant<Replan> {
    /// A planner that `set_up` makes from the map before the first frame, or declines to. It is made
    /// again, outside the time, for each replay of the frames.
    pub fn repairable<P: Repair + Send + 'static>(
        name: &'static str,
        set_up: impl Fn(&Map) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        Self::with_setup(name, Repairing::set_up(set_up))
    }
}

/// A planner, and what it has done in the frames before the last.
pub(in super::super) struct Replay<P: Repair> {
    repaired: Repaired<P>,
    frames: u64,
    expanded: u64,
}

impl<P: Repair + Send + 'static> Method<Replan> for Repairing<P> {
    type State = Replay<P>;

    fn start(&self, input: &Replan) -> Replay<P> {
        Replay { repaired: self.new_state(input.recording.most_queries), frames: 0, expanded: 0 }
    }

    fn restore(&self, _: &Replan, state: &mut Replay<P>) {
        self.rewind(&mut state.repaired);
        state.frames = 0;
        state.expanded = 0;
    }

    fn pass(&self, frame: &Replan, state: &mut Replay<P>, probe: &Probe) {
        state.repaired.frame(frame.edits(), frame.queries(), probe);
    }

    fn answer(&self, frame: &Replan, state: Replay<P>) -> PathAnswer {
        frame.answer(state.repaired.paths)
    }

    fn frame_answer(&self, frame: &Replan, state: &mut Replay<P>) -> Option<PathAnswer> {
        state.frames += 1;
        state.expanded += state.repaired.paths.nodes_expanded();
        Some(frame.answer(state.repaired.paths.clone()))
    }

    fn metrics(&self, state: &Replay<P>) -> Vec<(&'static str, f64)> {
        let expanded = state.expanded + state.repaired.paths.nodes_expanded();
        vec![("nodes_expanded", expanded as f64 / (state.frames + 1) as f64)]
    }
}
