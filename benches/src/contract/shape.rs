//! What one pass over an input is.

/// What one pass over an input is, which decides how it is verified and timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A pass is one call over all items.
    Single,
    /// A pass answers independent items, which can be timed singly or in slices. The workload has
    /// [`slice`](crate::Workload::slice) and [`slice_answer`](crate::Workload::slice_answer), and its
    /// variants report each item to the [`Probe`](crate::Probe).
    Batch,
    /// A pass is one frame of a recording. A variant keeps its state from frame to frame, and sees a
    /// frame only when its turn comes. The workload has [`frames`](crate::Workload::frames) and
    /// [`join`](crate::Workload::join).
    Sequence,
    /// A pass is one tick of a settled world. A sample is a [`window`](crate::Workload::window) of ticks.
    World,
}

impl Shape {
    /// The word in `list --json`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Batch => "batch",
            Self::Sequence => "sequence",
            Self::World => "world",
        }
    }

    /// What results call one pass.
    pub(crate) fn pass_name(self) -> &'static str {
        match self {
            Self::Single | Self::Batch => "pass",
            Self::Sequence => "frame",
            Self::World => "tick",
        }
    }
}
