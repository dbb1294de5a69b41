//! The variants of `flock`, each in two dimensions and in three.

use std::marker::PhantomData;

use swarmbench_kernels::flock::{self, Rule};

#[cfg(feature = "peers")]
use super::peers;
use super::{Flock, Tallies};
use crate::{Cost, Method, Probe, Request, Variant};

/// No agent has this count, so a row that is never written is seen.
const UNWRITTEN: i32 = -1;

/// The most working memory for each agent, of our variants and of the peers.
const OWN_BYTES: f64 = 80.0;
const PEER_BYTES: f64 = 320.0;

pub(super) fn scratch_bytes(request: &Request) -> f64 {
    let has_peer = ["peer-kiddo", "peer-rstar", "peer-flat-spatial"].iter().any(|name| request.may_run(name));
    if has_peer && cfg!(feature = "peers") { PEER_BYTES } else { OWN_BYTES }
}

pub(super) fn all() -> Vec<Variant<Flock>> {
    let pairs = in_dimensions::<2>().into_iter().zip(in_dimensions::<3>());
    pairs.map(|(flat, solid)| flat.or_where(|input| input.dimensions() == 3, solid)).collect()
}

fn in_dimensions<const D: usize>() -> Vec<Variant<Flock>> {
    vec![
        kernel::<D, ()>("reference", |position, rule, count, offset, ()| {
            flock::reference(position, rule, count, offset)
        })
        .about("All pairs: `flock::reference`")
        .cost(Cost::per_pair(1.0)),
        kernel::<D, _>("typical", flock::typical)
            .about("A scalar uniform grid, with a struct for each agent: `flock::typical`")
            .cost(Cost::per_item(600.0)),
        kernel::<D, _>("columns", flock::columns)
            .about("The same grid and loops, with a column for each coordinate: `flock::columns`")
            .cost(Cost::per_item(600.0)),
        #[cfg(feature = "peers")]
        peers::kiddo::variant::<D>()
            .about("An immutable k-d tree of `kiddo`, asked in the order of its leaves")
            .cost(Cost::per_item(1000.0)),
        #[cfg(feature = "peers")]
        peers::rstar::variant::<D>()
            .about("An R*-tree of `rstar`, loaded in bulk and asked in the order of its leaves")
            .cost(Cost::per_item(2000.0)),
        #[cfg(feature = "peers")]
        peers::flat_spatial::variant()
            .about("A hashed grid of `flat_spatial`, in 2D, whose points move from frame to frame")
            .cost(Cost::per_item(900.0)),
        kernel::<D, _>("tuned", flock::tuned)
            .about("A tree of boxes; 16 agents meet each candidate at once: `flock::tuned`"),
    ]
}

type Kernel<const D: usize, S> = fn(&[[f32; D]], Rule, &mut [i32], &mut [[i32; D]], &mut S);

fn kernel<const D: usize, S: Default + Send + 'static>(
    name: &'static str,
    kernel: Kernel<D, S>,
) -> Variant<Flock> {
    let pass = move |input: &Flock, state: &mut State<D, S>| {
        kernel(input.position(), input.rule, &mut state.count, &mut state.offset, &mut state.scratch);
    };
    Variant::new(name, Tallying::rebuilding(pass))
}

/// The answer so far, and working memory that lives from pass to pass.
pub(super) struct State<const D: usize, S> {
    pub(super) count: Vec<i32>,
    pub(super) offset: Vec<[i32; D]>,
    pub(super) scratch: S,
}

/// A pass that fills a [`State`]. If it `KEEPS_INDEX`, its scratch holds more than memory: that is kept within
/// a recording, and dropped before each replay or single pass.
pub(super) struct Tallying<const D: usize, S, F, const KEEPS_INDEX: bool>(
    pub(super) F,
    pub(super) PhantomData<fn(S)>,
);

impl<const D: usize, S, F: Fn(&Flock, &mut State<D, S>)> Tallying<D, S, F, false> {
    /// For a `pass` that builds its index anew.
    pub(super) fn rebuilding(pass: F) -> Self {
        Self(pass, PhantomData)
    }
}

impl<const D: usize, S, F, const KEEPS_INDEX: bool> Method<Flock> for Tallying<D, S, F, KEEPS_INDEX>
where
    S: Default + Send + 'static,
    F: Fn(&Flock, &mut State<D, S>) + Send + Sync + 'static,
{
    type State = State<D, S>;

    const NEEDS_RESTORE: bool = KEEPS_INDEX;

    fn start(&self, input: &Flock) -> Self::State {
        let agents = input.timeline.rows();
        State { count: vec![UNWRITTEN; agents], offset: vec![[UNWRITTEN; D]; agents], scratch: S::default() }
    }

    fn restore(&self, _: &Flock, state: &mut Self::State) {
        state.count.fill(UNWRITTEN);
        state.offset.fill([UNWRITTEN; D]);
        if KEEPS_INDEX {
            state.scratch = S::default();
        }
    }

    fn pass(&self, input: &Flock, state: &mut Self::State, _: &Probe) {
        // A frame may have more or fewer agents than the one before.
        state.count.resize(input.timeline.rows(), UNWRITTEN);
        state.offset.resize(input.timeline.rows(), [UNWRITTEN; D]);
        self.0(input, state);
    }

    fn answer(&self, _: &Flock, state: Self::State) -> Tallies {
        Tallies::new(state.count, state.offset)
    }

    fn frame_answer(&self, _: &Flock, state: &mut Self::State) -> Option<Tallies> {
        let answer = Tallies::new(state.count.clone(), state.offset.clone());
        state.count.fill(UNWRITTEN);
        state.offset.fill([UNWRITTEN; D]);
        Some(answer)
    }
}
