//! The small picture of an input that a run file keeps.

use base64::{Engine, engine::general_purpose::STANDARD};

use crate::{contract::erased::Input, host::output::write_png};

/// The sides that are tried in turn, until a picture is small enough.
const SIDES: [usize; 3] = [160, 96, 48];

/// About what two cases take in the run file.
const MOST_BYTES: usize = 4000;

/// A PNG file in base64, if the workload draws its input.
pub(super) fn of(input: &Input) -> Option<String> {
    let png = |side| {
        let mut bytes = Vec::new();
        write_png(&input.draw(None, side)?, &mut bytes).ok().map(|()| bytes)
    };
    let bytes = SIDES.into_iter().map_while(png).find(|bytes| bytes.len() <= MOST_BYTES)?;
    Some(STANDARD.encode(bytes))
}
