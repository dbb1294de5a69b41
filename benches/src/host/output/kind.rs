//! The kinds of file that commands write, and how an earlier one of each is recognised.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use swarmbench_reports::Document;

/// Each kind shows itself within so many bytes of its start or its end.
const LOOKED_AT: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A report or a comparison.
    Document(Document),
    Png,
    Gif,
    Trace,
    #[cfg(all(feature = "profile", unix))]
    FlameGraph,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Document(document) => document.name(),
            Self::Png => "a PNG picture",
            Self::Gif => "a GIF animation",
            Self::Trace => "a trace",
            #[cfg(all(feature = "profile", unix))]
            Self::FlameGraph => "a flame graph",
        }
    }

    /// Whether `file` is of this kind, as this or an earlier release writes it.
    pub(super) fn describes(self, file: &Path) -> io::Result<bool> {
        let bytes = both_ends(file)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(match self {
            Self::Document(document) => document.describes(&text),
            Self::Png => bytes.starts_with(b"\x89PNG"),
            Self::Gif => bytes.starts_with(b"GIF8"),
            Self::Trace => text.starts_with("{\"traceEvents\""),
            #[cfg(all(feature = "profile", unix))]
            Self::FlameGraph => text.starts_with("<?xml") && text.contains("Flame graph stack visualization"),
        })
    }
}

fn both_ends(file: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(file)?;
    let mut bytes = Vec::new();
    (&file).take(LOOKED_AT).read_to_end(&mut bytes)?;
    let last_part = file.metadata()?.len().saturating_sub(LOOKED_AT).max(LOOKED_AT);
    file.seek(SeekFrom::Start(last_part))?;
    file.take(LOOKED_AT).read_to_end(&mut bytes)?;
    Ok(bytes)
}
