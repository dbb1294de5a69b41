//! The links of a hierarchy, with one cost for both ways or with one for each.

/// The costs of going along a link or a path. With one *way*, there and back cost the same. With
/// two, the first is there and the second back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::path) struct Costs<const WAYS: usize>(pub(in crate::path) [u64; WAYS]);

impl<const WAYS: usize> Costs<WAYS> {
    #[inline]
    pub(super) fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// The costs of this path followed by `next`.
    #[inline]
    pub(super) fn then(self, next: Self) -> Self {
        Self(std::array::from_fn(|way| self.0[way] + next.0[way]))
    }

    #[inline]
    pub(super) fn least(self, other: Self) -> Self {
        Self(std::array::from_fn(|way| self.0[way].min(other.0[way])))
    }

    /// Whether any way is cheaper than that of `other`.
    #[inline]
    pub(super) fn improves_on(self, other: Self) -> bool {
        (0..WAYS).fold(false, |any, way| any | (self.0[way] < other.0[way]))
    }

    /// One number by which to order searches.
    #[inline]
    pub(super) fn mean(self) -> u64 {
        self.0.iter().sum::<u64>() / WAYS as u64
    }
}

/// Which way a link is travelled: away from the vertex that holds it, or back to it.
pub(super) const THERE: usize = 0;
pub(super) const BACK: usize = 1;

/// A link as one of its two ends holds it. Packed, because links are most of a hierarchy's memory.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(in crate::path) struct Link<const WAYS: usize> {
    pub(super) costs: Costs<WAYS>,
    pub(super) to: u32,
    /// For each way, the vertex that this shortcut passes, or `DIRECT`.
    pub(super) vias: [u32; WAYS],
}

/// In place of the vertex that a shortcut passes: the link crosses open ground.
pub(super) const DIRECT: u32 = u32::MAX;

impl<const WAYS: usize> Link<WAYS> {
    /// A link along which any shortest order of steps from one vertex's tile to the other's is legal.
    pub(in crate::path) fn direct(to: u32, costs: Costs<WAYS>) -> Self {
        Self { costs, to, vias: [DIRECT; WAYS] }
    }

    #[inline]
    pub(super) fn cost(&self, way: usize) -> u64 {
        self.costs.0[way % WAYS]
    }

    #[inline]
    pub(super) fn via(&self, way: usize) -> u32 {
        self.vias[way % WAYS]
    }

    /// Takes the shortcut through `via` for each way on which it is cheaper.
    pub(super) fn improve(&mut self, costs: Costs<WAYS>, via: u32) {
        for way in 0..WAYS {
            if costs.0[way] < self.costs.0[way] {
                self.costs.0[way] = costs.0[way];
                self.vias[way] = via;
            }
        }
    }
}
