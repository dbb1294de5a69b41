//! A folder of arrays as an output. It replaces only an earlier dump, and leaves none of that one's arrays.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{another_kind, lock::Lock, place::Place, refuse_input, unwritable};
use crate::{
    contract::{
        Dump, Error, Request,
        erased::{Answer, Input},
        files,
    },
    host::temporary::TemporaryFolder,
};

const PARAMS: &str = "params.json";

/// How our writer ends the shape in an array's header, and NumPy never does. It tells an array that we
/// wrote, in any release, from one that a user has saved in its place.
const OUR_HEADER_END: &[u8] = b", ), }";

/// More than the header of any array that we write.
const HEADER_BYTES: u64 = 256;

/// Writes `input` with its parameters, and `answer` but for the `withheld` arrays, into an empty `folder`.
pub(crate) fn write_arrays(
    folder: &Path,
    request: &Request,
    input: &Input,
    answer: &Answer,
    withheld: &'static [&'static str],
) -> Result<(), Error> {
    input.dump(answer, &mut Dump::new(folder, withheld))?;
    let params = folder.join(PARAMS);
    fs::write(&params, request.params_json()).map_err(|error| unwritable(&params, error))
}

/// A folder that holds no arrays, or an earlier dump. Other files in it are left alone.
pub(crate) struct DumpOutput {
    folder: PathBuf,
    /// The files of the earlier dump.
    earlier: Vec<PathBuf>,
    _lock: Lock,
}

impl DumpOutput {
    pub(crate) fn claim(folder: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        if folder == Path::new("-") {
            return Err(Error::new("a dump is a folder, and cannot go to standard output"));
        }
        refuse_input(folder, inputs)?;
        // A link to a folder that is not there yet is written through.
        let created = Place::of(folder).and_then(|place| match place {
            Place::File(missing) => fs::create_dir_all(missing),
            _ => fs::create_dir_all(folder),
        });
        created.map_err(|error| Error::in_file(folder, format!("cannot be created: {error}")))?;
        let params = folder.join(PARAMS);
        let lock = Lock::take(&params).map_err(|error| unwritable(folder, error))?;

        let is_filled = |file: &PathBuf| fs::metadata(file).is_ok_and(|found| found.len() > 0);
        let mut earlier = files::listed(folder, "npy")?;
        earlier.retain(is_filled);
        let foreign = match earlier.iter().find(|array| !is_our_array(array)) {
            Some(array) => Some(array),
            // A dump has both arrays and parameters.
            None if is_filled(&params) => earlier.is_empty().then_some(&params),
            None => earlier.first(),
        };
        if let Some(file) = foreign {
            return Err(unwritable(
                folder,
                format!("with {}, {}", files::short_name(file), another_kind("a dump")),
            ));
        }
        earlier.iter().try_for_each(|array| refuse_input(array, inputs))?;
        Ok(Self { folder: folder.into(), earlier, _lock: lock })
    }

    /// Writes all arrays aside first, so that the earlier dump outlives any failure to write.
    pub(crate) fn save(&self, request: &Request, input: &Input, answer: &Answer) -> Result<(), Error> {
        let draft = TemporaryFolder::within(&self.folder).map_err(|error| unwritable(&self.folder, error))?;
        write_arrays(draft.path(), request, input, answer, &[])?;
        let move_in = || -> io::Result<()> {
            self.earlier.iter().try_for_each(fs::remove_file)?;
            fs::read_dir(draft.path())?.try_for_each(|file| {
                let file = file?;
                fs::rename(file.path(), self.folder.join(file.file_name()))
            })
        };
        move_in().map_err(|error| unwritable(&self.folder, error))
    }
}

fn is_our_array(file: &Path) -> bool {
    let mut header = Vec::new();
    let read = File::open(file).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header));
    let is_link = file.is_symlink();
    read.is_ok() && !is_link && header.windows(OUR_HEADER_END.len()).any(|part| part == OUR_HEADER_END)
}
