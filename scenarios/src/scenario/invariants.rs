//! What the systems' checks of their invariants share.

/// Checks a running count against what is found in the world. `what` follows the count in a sentence.
pub(crate) fn agree(what: &str, counted: u64, found: u64) -> Result<(), String> {
    if counted == found { Ok(()) } else { Err(format!("{counted} {what}, but {found} are accounted for")) }
}
