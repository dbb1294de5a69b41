//! An even share of a batch.

/// Every so many items of a batch, which is a fair sample even of a batch sorted by cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    /// A power of two, so that of two slices through one item the smaller lies within the larger.
    pub(crate) stride: usize,
    pub(crate) first: usize,
}

impl Slice {
    pub(crate) const WHOLE: Self = Self { stride: 1, first: 0 };

    /// The slice of `stride` that holds the item at `index`.
    pub(crate) fn through(index: usize, stride: usize) -> Self {
        Self { stride, first: index % stride }
    }

    /// The slice's items among `items`.
    pub fn pick<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.first).step_by(self.stride)
    }

    /// This slice, counted within an `outer` one that holds it.
    pub(crate) fn within(self, outer: Self) -> Self {
        Self { stride: self.stride / outer.stride, first: self.first / outer.stride }
    }

    pub(crate) fn len(self, items: usize) -> usize {
        items.saturating_sub(self.first).div_ceil(self.stride)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_of_a_slice_has_the_same_items() {
        for index in 0..20 {
            let outer = Slice::through(index, 4);
            let inner = Slice::through(index, 16);
            assert!(inner.within(outer).pick(outer.pick(0..70)).eq(inner.pick(0..70)));
            assert_eq!(inner.len(70), inner.pick(0..70).count());
        }
    }
}
