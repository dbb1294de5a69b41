//! Writes a folder of `.npy` files.

use std::{
    fs::File,
    io::{self, BufWriter},
    path::{Path, PathBuf},
};

use npyz::WriterBuilder;

use super::{element::Element, read::file_of};
use crate::contract::Error;

/// The folder that `dump` writes to.
#[derive(Debug)]
pub struct Dump {
    folder: PathBuf,
    /// Arrays that are not written.
    withheld: &'static [&'static str],
}

impl Dump {
    /// Writes all arrays but the `withheld` into a `folder` that we have just made.
    pub(crate) fn new(folder: &Path, withheld: &'static [&'static str]) -> Self {
        Self { folder: folder.into(), withheld }
    }

    /// Writes `NAME.npy`. `values` come last axis fastest, and must fill `shape`.
    pub fn write<T: Element>(
        &mut self,
        name: &str,
        shape: &[usize],
        values: impl IntoIterator<Item = T>,
    ) -> Result<(), Error> {
        if self.withheld.contains(&name) {
            return Ok(());
        }
        let path = file_of(&self.folder, name);
        let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
        let write = || -> io::Result<()> {
            let mut file = BufWriter::new(File::create(&path)?);
            let options = npyz::WriteOptions::new().default_dtype().shape(&shape);
            let mut writer = options.writer(&mut file).begin_nd()?;
            writer.extend(values)?;
            writer.finish()?;
            file.into_inner().map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| Error::in_file(&path, format!("cannot be written: {error}")))
    }
}
