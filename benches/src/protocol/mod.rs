//! The contestant protocol, by which one program times passes in another. docs/protocol.md defines
//! it. Released builds speak it for good, so nothing here may change its meaning.

mod facts;
mod messages;
mod process;

use std::time::Duration;

pub(crate) use self::{
    facts::Facts,
    messages::{Cache, TimeRequest, Times, build_facts, file_fact, read_build},
    process::Process,
};

pub(crate) const VERSION: u32 = 1;

/// The wait for any reply, given what this build needed to verify the whole group.
pub(crate) fn default_timeout(verifying: Duration) -> Duration {
    Duration::from_secs(60) + 20 * verifying
}
