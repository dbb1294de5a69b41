//! Digests of anything that can be hashed.

use std::hash::{Hash, Hasher};

use swarmbench_engine::Checksum;

/// A hasher that, unlike the standard ones, gives the same bits in every release.
struct Digest(u64);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0
    }

    /// Lengths and the tags of enums come this way, and must not depend on the width of a pointer.
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = Checksum::of_row(self.0, u64::from_le_bytes(word)).to_bits();
        }
    }
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut digest = Digest(0);
    value.hash(&mut digest);
    digest.finish()
}
