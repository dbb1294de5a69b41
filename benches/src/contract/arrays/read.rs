//! Reads an `.npy` file.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use half::f16;
use swarmbench_scenarios::recordings::Label;

use super::{
    archive::{self, Member},
    coordinates::Coordinate,
    dtype::{Dtype, Number},
    element::{Element, Sealed, Stored},
    header::Header,
};
use crate::contract::Error;

/// Values are converted this many at a time, so that a file is never held beside its result.
const BATCH_VALUES: usize = 1 << 13;

/// The file of the array `name`. In an archive, it is only a name for messages.
pub(crate) fn file_of(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.npy"))
}

/// Whether a `folder` or an `.npz` file holds the array `name`.
pub(crate) fn has_array(folder: &Path, name: &str) -> bool {
    if archive::is_archive(folder) {
        archive::has_member(folder, name)
    } else {
        file_of(folder, name).exists()
    }
}

/// An `.npy` file whose header has been read and checked.
pub struct Array {
    path: PathBuf,
    header: Header,
    storage: Storage,
}

/// Where an `.npy` file is.
enum Storage {
    File(File),
    Member(Member),
}

impl Storage {
    /// The header, and a reader of all that follows it. The error is the cause, in words.
    fn read_header(&mut self) -> Result<(Header, io::Take<Box<dyn Read + '_>>), String> {
        let mut reader = self.reader().map_err(|error| error.to_string())?;
        Ok((Header::read(&mut reader)?, reader))
    }

    /// The file from its start, with its length for a limit.
    fn reader(&mut self) -> io::Result<io::Take<Box<dyn Read + '_>>> {
        let (bytes, reader): (u64, Box<dyn Read>) = match self {
            Self::File(file) => {
                io::Seek::rewind(file)?;
                (file.metadata()?.len(), Box::new(BufReader::new(file)))
            }
            Self::Member(member) => (member.bytes, Box::new(member.reader()?)),
        };
        Ok(reader.take(bytes))
    }
}

impl Array {
    /// Opens `NAME.npy` in `folder`, which may be an `.npz` file. `shape` gives the length of each axis, or
    /// `None` for any.
    pub fn open(folder: &Path, name: &str, shape: &[Option<usize>]) -> Result<Self, Error> {
        Self::open_any(folder, name)?.shaped(shape)
    }

    /// As [`Self::open`], with any number of axes.
    pub(crate) fn open_any(folder: &Path, name: &str) -> Result<Self, Error> {
        if archive::is_archive(folder) {
            return Self::new(&file_of(folder, name), Storage::Member(Member::open(folder, name)?));
        }
        if folder.exists() && !folder.is_dir() {
            let cause = "it is a file, but a folder of .npy arrays is expected, or a .npz archive of them";
            return Err(Error::in_file(folder, cause));
        }
        Self::open_file(&file_of(folder, name))
    }

    /// Opens a file of any shape.
    pub(crate) fn open_file(path: &Path) -> Result<Self, Error> {
        Self::new(path, Storage::File(File::open(path).map_err(|error| unreadable(path, error))?))
    }

    fn new(path: &Path, mut storage: Storage) -> Result<Self, Error> {
        let read = storage.read_header().map(|(header, values)| (header, values.limit()));
        let (header, held) = read.map_err(|cause| unreadable(path, cause))?;
        let array = Self { path: path.into(), header, storage };
        // Any other type is refused when it is read, which can say what is expected.
        let value_bytes = array.dtype().map_or(0, |dtype| dtype.number.bytes());
        let promised = array.count().saturating_mul(value_bytes) as u64;
        if held < promised {
            let shape = array.shape();
            let cause = format!("it is cut off: shape {shape:?} needs {promised} bytes, and {held} follow");
            return Err(Error::in_file(path, cause));
        }
        Ok(array)
    }

    /// Refuses the array unless it has `shape`, which is as for [`Self::open`].
    pub(crate) fn shaped(self, shape: &[Option<usize>]) -> Result<Self, Error> {
        let found = self.shape();
        let fits = |(&found, wanted): (&usize, &Option<usize>)| wanted.is_none_or(|wanted| wanted == found);
        if found.len() == shape.len() && found.iter().zip(shape).all(fits) {
            return Ok(self);
        }
        let wanted: Vec<_> = shape.iter().map(|axis| axis.map_or("n".into(), |n| n.to_string())).collect();
        let cause = format!("its shape is {found:?}, but [{}] is expected", wanted.join(", "));
        Err(Error::in_file(&self.path, cause))
    }

    /// The file, for messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.header.shape
    }

    /// The values, last axis fastest, whatever numeric type and order the file has. Floats are
    /// rounded to `T` and must be finite; for any other `T` a value must fit exactly.
    pub fn read<T: Element>(self) -> Result<Vec<T>, Error> {
        self.read_as(T::NAME, T::convert)
    }

    /// The values as floats, among which infinity is allowed.
    pub(crate) fn read_costs(self) -> Result<Vec<f64>, Error> {
        self.read_as(f64::NAME, |stored| match stored {
            Stored::Float(f64::INFINITY) => Some(f64::INFINITY),
            other => f64::convert(other),
        })
    }

    /// The values as a map's weights.
    pub(crate) fn read_weights(self) -> Result<Vec<u8>, Error> {
        self.read().map_err(|error| {
            Error::new(format!(
                "{error}. Weights are 0 to 255; for other numbers, name the walls with --walls"
            ))
        })
    }

    /// What `convert` makes of each number.
    pub(crate) fn read_numbers_as<T: Copy + Default>(
        self,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>, Error> {
        self.read_as("a number", |stored| match stored {
            Stored::Integer(number) => Some(convert(number as f64)),
            Stored::Float(number) => (!number.is_nan()).then(|| convert(number)),
        })
    }

    /// The values as rows of `N`, which is the length of the last axis. They are converted as by [`Self::read`].
    pub(crate) fn read_rows<T: Element, const N: usize>(mut self) -> Result<Vec<[T; N]>, Error> {
        self.readable(T::NAME)?;
        let mut rows = vec![[T::default(); N]; self.count() / N];
        let values = rows.as_flattened_mut();
        self.visit(T::NAME, |place, stored| T::convert(stored).map(|value| values[place] = value))?;
        Ok(rows)
    }

    /// Hands on each value with no digit lost, and its place if the last axis is the fastest.
    pub(super) fn visit_coordinates(&mut self, mut take: impl FnMut(usize, Coordinate)) -> Result<(), Error> {
        self.visit(f32::NAME, |place, stored| match stored {
            Stored::Integer(number) => {
                take(place, number.into());
                Some(())
            }
            Stored::Float(number) => number.is_finite().then(|| take(place, number.into())),
        })
    }

    /// Hands on each value of a list as the label of a frame or an agent.
    pub(crate) fn visit_labels(&mut self, mut take: impl FnMut(Label)) -> Result<(), Error> {
        let is_narrow = self.dtype().is_some_and(|dtype| dtype.number != Number::F64);
        // A time of 0.04 in float32 is to be shown as 0.04. Respelling is slow, and rows repeat their frame.
        let mut last = f64::NAN;
        let mut respelled = f64::NAN;
        self.visit("a finite number", |_, stored| {
            let label = match stored {
                Stored::Integer(number) => Some(Label::whole(number)),
                Stored::Float(number) if is_narrow && number.fract() != 0.0 => {
                    if number != last {
                        last = number;
                        respelled = (number as f32).to_string().parse().ok()?;
                    }
                    Label::number(respelled)
                }
                Stored::Float(number) => Label::number(number),
            };
            label.map(&mut take)
        })
    }

    pub(super) fn is_fortran_order(&self) -> bool {
        self.header.is_fortran_order
    }

    fn dtype(&self) -> Option<Dtype> {
        Dtype::parse(self.header.descr.as_deref()?)
    }

    fn count(&self) -> usize {
        self.shape().iter().fold(1, |count, &length| count.saturating_mul(length))
    }

    /// What the array holds, for messages.
    fn held(&self) -> String {
        self.header.descr.as_ref().map_or("records".to_owned(), |descr| format!("'{descr}'"))
    }

    /// Its type, if that is a number. Only then has its length been checked against its shape.
    pub(super) fn readable(&self, expected: &str) -> Result<Dtype, Error> {
        let refusal =
            || Error::in_file(&self.path, format!("it holds {}, but {expected} is expected", self.held()));
        self.dtype().ok_or_else(refusal)
    }

    /// `expected` is NumPy's name for the values that `convert` takes.
    fn read_as<T: Copy + Default>(
        mut self,
        expected: &str,
        convert: impl Fn(Stored) -> Option<T>,
    ) -> Result<Vec<T>, Error> {
        self.readable(expected)?;
        let mut values = vec![T::default(); self.count()];
        self.visit(expected, |place, stored| convert(stored).map(|value| values[place] = value))?;
        Ok(values)
    }

    /// Hands `take` each value with its place, in the file's order. It refuses one by giving `None`.
    fn visit(
        &mut self,
        expected: &str,
        mut take: impl FnMut(usize, Stored) -> Option<()>,
    ) -> Result<(), Error> {
        let dtype = self.readable(expected)?;
        let held = self.held();
        let count = self.count();
        let value_bytes = dtype.number.bytes();
        let mut batch = Vec::new();
        let (_, mut file) = self.storage.read_header().map_err(|cause| unreadable(&self.path, cause))?;
        for first in (0..count).step_by(BATCH_VALUES) {
            batch.resize(BATCH_VALUES.min(count - first) * value_bytes, 0);
            file.read_exact(&mut batch).map_err(|error| Error::in_file(&self.path, error))?;
            for (index, bytes) in (first..).zip(batch.chunks_exact_mut(value_bytes)) {
                if dtype.is_big_endian {
                    bytes.reverse();
                }
                let stored = decode(dtype.number, bytes);
                let place = place_of(&self.header, index);
                take(place, stored).ok_or_else(|| {
                    let row = row_name(&self.header.shape, place);
                    let value = show(stored, dtype.number);
                    let finite = if expected.starts_with("float") { "a finite " } else { "" };
                    let cause = format!("{row} holds {value} as {held}, but {finite}{expected} is expected");
                    Error::in_file(&self.path, cause)
                })?;
            }
        }
        // An archive's checksum is compared at the end of its member.
        let end = io::copy(&mut file.into_inner().take(1), &mut io::sink());
        end.map(drop).map_err(|error| unreadable(&self.path, error))
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(path, format!("cannot be read as a .npy array: {cause}"))
}

/// What a message calls the row of the value at `place`. An array of three axes is a recording.
fn row_name(shape: &[usize], place: usize) -> String {
    match *shape {
        [_, rows, axes] => format!("in frame {}, row {}", place / axes / rows, place / axes % rows),
        _ => format!("row {}", place / shape.iter().skip(1).product::<usize>()),
    }
}

/// Where the file's value number `index` belongs, last axis fastest.
#[inline]
fn place_of(header: &Header, mut index: usize) -> usize {
    if !header.is_fortran_order {
        return index;
    }
    let mut place = 0;
    for length in &header.shape {
        place = place * length + index % length;
        index /= length;
    }
    place
}

/// One value, from its `bytes` in little-endian order.
#[inline(always)]
fn decode(number: Number, bytes: &[u8]) -> Stored {
    macro_rules! value {
        ($type:ty) => {
            <$type>::from_le_bytes(bytes.try_into().expect("the bytes are those of one value")).into()
        };
    }
    match number {
        // NumPy takes any byte but 0 for true, and Pillow's masks hold 255.
        Number::Bool => Stored::Integer((bytes[0] != 0).into()),
        Number::I8 => Stored::Integer(value!(i8)),
        Number::I16 => Stored::Integer(value!(i16)),
        Number::I32 => Stored::Integer(value!(i32)),
        Number::I64 => Stored::Integer(value!(i64)),
        Number::U8 => Stored::Integer(value!(u8)),
        Number::U16 => Stored::Integer(value!(u16)),
        Number::U32 => Stored::Integer(value!(u32)),
        Number::U64 => Stored::Integer(value!(u64)),
        Number::F16 => Stored::Float(value!(f16)),
        Number::F32 => Stored::Float(value!(f32)),
        Number::F64 => Stored::Float(value!(f64)),
    }
}

/// A value with no more digits than its type holds.
fn show(stored: Stored, number: Number) -> String {
    match stored {
        Stored::Integer(value) => value.to_string(),
        Stored::Float(value) if number == Number::F64 => value.to_string(),
        Stored::Float(value) => (value as f32).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read<T: Element>(descr: &str, order: &str, shape: &str, data: &[u8]) -> Result<Vec<T>, String> {
        let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}\n");
        let length = (header.len() as u16).to_le_bytes();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()).unwrap();
        Array::open_file(file.path()).and_then(Array::read).map_err(|error| error.to_string())
    }

    fn one(descr: &str, data: &[u8]) -> f64 {
        read(&format!("'{descr}'"), "False", "1L,", data).unwrap()[0]
    }

    #[test]
    fn a_type_is_read_under_each_of_its_names() {
        for descr in ["f4", "=f4", "|f4", "f", "=f", "float32", "single"] {
            assert_eq!(one(descr, &1.5_f32.to_ne_bytes()), 1.5, "{descr}");
        }
        assert_eq!(one(">d", &0.1_f64.to_be_bytes()), 0.1);
        assert_eq!(one("<h", &(-2_i16).to_le_bytes()), -2.0);
        assert_eq!(one(">u4", &[0, 0, 1, 2]), 258.0);
        assert_eq!([one("<f2", &[0x00, 0xc1]), one(">e", &[0x00, 0x01])], [-2.5, 2_f64.powi(-24)]);
        assert_eq!(
            ["b", "B", "b1", "|b1", "?"].map(|descr| one(descr, &[255])),
            [-1.0, 255.0, 1.0, 1.0, 1.0]
        );
    }

    #[test]
    fn fortran_order_is_undone_across_batches() {
        let rows = BATCH_VALUES as u16 + 3;
        let by_column = (0..2).flat_map(|column| (0..rows).map(move |row| 2 * row + column));
        let data: Vec<u8> = by_column.flat_map(u16::to_le_bytes).collect();
        let values: Vec<u16> = read("'<u2'", "True", &format!("{rows}, 1, 2"), &data).unwrap();
        assert!(values.into_iter().eq(0..2 * rows));
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let fault = |descr, shape, data: &[u8]| read::<f32>(descr, "False", shape, data).unwrap_err();
        assert!(
            fault("'<f2'", "2,", &[0, 0, 0, 0x7c]).contains("row 1 holds inf as '<f2', but a finite float32")
        );
        assert!(fault("'<c8'", "1,", &[0; 8]).contains("it holds '<c8', but float32 is expected"));
        assert!(fault("[('x', '<f4')]", "1,", &[0; 4]).contains("it holds records"));
        assert!(fault("'<f8'", "4294967295, 4294967295, 4294967295", &[]).contains("it is cut off"));
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = Array::open(file.path(), "position", &[]).err().unwrap();
        assert!(error.to_string().contains("it is a file, but a folder of .npy arrays is expected"));
    }
}
