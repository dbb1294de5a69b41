//! The options that name a user's files.

/// An option that names a user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// `--map F`
    Map,
    /// `--scen F`
    Scen,
    /// `--input DIR`, or an `.npz` file, which [`Array::open`](crate::Array::open) reads alike. `flock` takes a table too
    Input,
    /// `--preset F`, which only scenarios take
    Preset,
}

impl Source {
    pub(crate) fn option(self) -> &'static str {
        match self {
            Self::Map => "--map",
            Self::Scen => "--scen",
            Self::Input => "--input",
            Self::Preset => "--preset",
        }
    }
}
