//! The variants of `circles`.

use std::mem;

use swarmbench_kernels::circles::{self, Rule};

use super::Circles;
use crate::{Cost, Method, Probe, Variant};

pub(super) fn all() -> Vec<Variant<Circles>> {
    vec![
        Variant::new(
            "reference",
            Stepping(|position, rule, result, ()| circles::reference(position, rule, result)),
        )
        .about("All pairs: `circles::reference`")
        .cost(Cost::per_pair(1.0)),
        Variant::new("typical", Stepping(circles::typical))
            .about("A scalar uniform grid: `circles::typical`")
            .cost(Cost::per_item(1200.0)),
        #[cfg(feature = "peers")]
        peer_kiddo::variant()
            .about("An immutable k-d tree of `kiddo`, asked in the order of its leaves")
            .cost(Cost::per_item(1500.0)),
        Variant::new("tuned", Stepping(circles::tuned))
            .about("A tree of boxes; 16 agents meet each candidate at once: `circles::tuned`"),
    ]
}

/// One step, with working memory `S` that lives from step to step.
type Step<S> = fn(&[[f32; 3]], Rule, &mut [[f32; 3]], &mut S);

struct Stepping<S>(Step<S>);

struct State<S> {
    result: Vec<[f32; 3]>,
    /// The positions of the step before, if there are several.
    previous: Vec<[f32; 3]>,
    scratch: S,
}

impl<S: Default + Send + 'static> Method<Circles> for Stepping<S> {
    type State = State<S>;

    fn start(&self, input: &Circles) -> State<S> {
        // No step gives NaN, so a row that is never written is seen.
        let result = vec![[f32::NAN; 3]; input.position.len()];
        let previous = if input.ticks > 1 { result.clone() } else { Vec::new() };
        State { result, previous, scratch: S::default() }
    }

    fn pass(&self, input: &Circles, State { result, previous, scratch }: &mut State<S>, _: &Probe) {
        self.0(&input.position, input.rule, result, scratch);
        for _ in 1..input.ticks {
            mem::swap(result, previous);
            self.0(previous, input.rule, result, scratch);
        }
    }

    fn answer(&self, _: &Circles, state: State<S>) -> Vec<[f32; 3]> {
        state.result
    }
}

#[cfg(feature = "peers")]
mod peer_kiddo {
    use swarmbench_kernels::circles::{Force, Rule};

    use super::{Circles, Stepping};
    use crate::{
        Variant,
        workloads::flock::peers::{ask, check_range, kiddo::Tree, reach, widened},
    };

    pub(super) fn variant() -> Variant<Circles> {
        Variant::bound("peer-kiddo", |input: &Circles| {
            check_range(input.position.as_flattened()).map(|()| Stepping(step))
        })
    }

    fn step(position: &[[f32; 3]], rule: Rule, result: &mut [[f32; 3]], (): &mut ()) {
        let tree = Tree::new(position);
        let limit = widened(reach(rule.radius()).powi(2));
        let queries = ask(tree.agents(), position.len(), |_, own, (): &mut ()| {
            let mut force = Force::default();
            tree.visit(own, limit, |_, other, _| force.add(&rule, own, other));
            force.moved(own)
        });
        queries.into_iter().for_each(|query| result[query.agent as usize] = query.answer);
    }
}
