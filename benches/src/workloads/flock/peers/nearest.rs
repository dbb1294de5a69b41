//! Applies the rule to the candidates that a library finds.

use swarmbench_kernels::flock::{Rule, Tally};

/// The candidates of one agent are cut down to the `k` nearest when there are so many.
const MOST_HELD: usize = 1024;

/// One agent's neighbours so far. `T` is what the library calls an agent.
pub(super) struct Gathering<'a, T, const D: usize, I> {
    rule: Rule,
    agent: T,
    point: [f32; D],
    /// An agent's index, which only a tie needs.
    index_of: I,
    tally: Tally<D>,
    held: &'a mut Vec<Candidate<T, D>>,
}

pub(super) struct Candidate<T, const D: usize> {
    /// The bits of a squared distance, which sort as it does.
    distance: u32,
    agent: T,
    point: [f32; D],
}

impl<'a, T: Copy + PartialEq, const D: usize, I: Fn(T) -> u32> Gathering<'a, T, D, I> {
    /// `held` is empty, and is left so.
    #[inline(always)]
    pub(super) fn new(
        rule: Rule,
        agent: T,
        point: [f32; D],
        index_of: I,
        held: &'a mut Vec<Candidate<T, D>>,
    ) -> Self {
        Self { rule, agent, point, index_of, tally: Tally::default(), held }
    }

    /// Considers an `agent` at `point`, whose squared `distance` is by the rule's own arithmetic.
    #[inline(always)]
    pub(super) fn consider(&mut self, agent: T, point: [f32; D], distance: f32) {
        if distance <= self.rule.limit() && agent != self.agent {
            if self.rule.k() == 0 {
                self.tally.add(self.rule, self.point, point);
            } else {
                self.held.push(Candidate { distance: distance.to_bits(), agent, point });
                if self.held.len() == MOST_HELD {
                    keep_nearest(self.held, self.rule.k(), &self.index_of);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn finish(mut self) -> Tally<D> {
        keep_nearest(self.held, self.rule.k(), &self.index_of);
        self.held.drain(..).for_each(|near| self.tally.add(self.rule, self.point, near.point));
        self.tally
    }
}

fn keep_nearest<T: Copy, const D: usize>(
    held: &mut Vec<Candidate<T, D>>,
    k: usize,
    index_of: &impl Fn(T) -> u32,
) {
    if held.len() <= k {
        return;
    }
    // A plain key selects without branches. Indices matter only if a tie straddles the cut.
    let (kept, first_out, _) = held.select_nth_unstable_by_key(k, |near| near.distance);
    if kept.iter().any(|near| near.distance == first_out.distance) {
        held.select_nth_unstable_by_key(k, |near| (near.distance, index_of(near.agent)));
    }
    held.truncate(k);
}
