//! The variants of `lookahead`.

use swarmbench_kernels::lookahead;

use super::Lookahead;
#[cfg(feature = "peers")]
use super::peers;
use crate::{Cost, Variant, workloads::indices::Reusing};

pub(super) fn all() -> Vec<Variant<Lookahead>> {
    vec![
        Variant::new(
            "reference",
            Reusing(|all: &Lookahead, blocker, ()| {
                lookahead::reference(all.position(), all.heading(), all.rule, blocker)
            }),
        )
        .about("Tests all pairs: `lookahead::reference`")
        .cost(Cost::per_pair(1.0)),
        Variant::new(
            "typical",
            Reusing(|all: &Lookahead, blocker, scratch| {
                lookahead::typical(all.position(), all.heading(), all.rule, blocker, scratch)
            }),
        )
        .about("Structs sorted into a hashed grid, in scalar code: `lookahead::typical`")
        .cost(Cost::per_item(50.0)),
        Variant::new(
            "columns",
            Reusing(|all: &Lookahead, blocker, scratch| {
                lookahead::columns(all.position(), all.heading(), all.rule, blocker, scratch)
            }),
        )
        .about("The same loops over a struct of arrays: `lookahead::columns`")
        .cost(Cost::per_item(50.0)),
        #[cfg(feature = "peers")]
        crate::workloads::peers::variant("peer-rstar", peers::reach, peers::rstar)
            .about("An R*-tree, loaded in bulk: `rstar::RTree`")
            .cost(Cost::per_item(500.0)),
        #[cfg(feature = "peers")]
        crate::workloads::peers::variant("peer-kiddo", peers::reach, peers::kiddo)
            .about("A k-d tree, built in parallel: `kiddo::ImmutableKdTree`")
            .cost(Cost::per_item(300.0)),
        Variant::new(
            "tuned",
            Reusing(|all: &Lookahead, blocker, scratch| {
                lookahead::tuned(all.position(), all.heading(), all.rule, blocker, scratch)
            }),
        )
        .about("Sorts within the cache, and tests 16 probes at once: `lookahead::tuned`"),
    ]
}
