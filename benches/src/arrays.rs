//! NumPy `.npy` files, as users really save them.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufReader, Seek},
    path::{Path, PathBuf},
};

use npyz::{DType, NpyFile, Order, TypeChar, WriterBuilder};

use self::sealed::{Sealed, Stored};
use crate::{Error, files::Output};

mod sealed {
    /// A value as a file holds it, widened without loss.
    #[derive(Clone, Copy)]
    pub enum Stored {
        Integer(i128),
        Float(f64),
    }

    pub trait Sealed: npyz::AutoSerialize + Copy + Default {
        /// NumPy's name for the type.
        const NAME: &str;
        fn convert(stored: Stored) -> Option<Self>;
    }
}

/// A type that arrays hold: `bool`, a float, or an integer of up to 32 bits.
pub trait Element: Sealed {}

macro_rules! elements {
    ($($type:ty, $name:literal;)* => $stored:ident, $convert:expr) => {$(
        impl Element for $type {}
        impl Sealed for $type {
            const NAME: &str = $name;
            fn convert($stored: Stored) -> Option<Self> {
                $convert
            }
        }
    )*};
}

elements!(u8, "uint8"; u16, "uint16"; u32, "uint32"; i8, "int8"; i16, "int16"; i32, "int32";
    => stored, stored.whole()?.try_into().ok());
elements!(bool, "bool"; => stored, stored.whole().filter(|n| (0..=1).contains(n)).map(|n| n == 1));
elements!(f32, "float32"; f64, "float64"; => stored, Some(match stored {
    Stored::Integer(number) => number as Self,
    Stored::Float(number) => number as Self,
}).filter(|number| number.is_finite()));

impl Stored {
    fn whole(self) -> Option<i128> {
        match self {
            Self::Integer(number) => Some(number),
            Self::Float(number) => (number.fract() == 0.0).then_some(number as i128),
        }
    }
}

pub(crate) fn file_of(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.npy"))
}

/// The header's parser takes time exponential in the depth of brackets. NumPy's headers need far fewer steps.
const MOST_HEADER_STEPS: usize = 20_000;

/// An `.npy` file whose header has been read and checked.
pub struct Array {
    path: PathBuf,
    file: NpyFile<BufReader<File>>,
    shape: Vec<usize>,
}

impl Array {
    /// Opens `NAME.npy` in `folder`. `shape` gives the length of each axis, or `None` for any.
    pub fn open(folder: &Path, name: &str, shape: &[Option<usize>]) -> Result<Self, Error> {
        let path = file_of(folder, name);
        let fault = |cause: String| Error::in_file(&path, cause);
        let unreadable = |error| fault(format!("cannot be read as a .npy array: {error}"));
        let mut reader = BufReader::new(File::open(&path).map_err(unreadable)?);
        pest::set_call_limit(std::num::NonZero::new(MOST_HEADER_STEPS));
        let header = npyz::NpyHeader::from_reader(&mut reader).map_err(unreadable)?;
        let found: Vec<usize> = header.shape().iter().map(|&length| length as usize).collect();
        let fits =
            found.iter().zip(shape).all(|(&found, wanted)| wanted.is_none_or(|wanted| wanted == found));
        if !fits || found.len() != shape.len() {
            let wanted: Vec<_> =
                shape.iter().map(|axis| axis.map_or("n".into(), |n| n.to_string())).collect();
            return Err(fault(format!("its shape is {found:?}, but [{}] is expected", wanted.join(", "))));
        }
        let length = reader.get_ref().metadata().map_err(unreadable)?.len();
        let held = length.saturating_sub(reader.stream_position().map_err(unreadable)?);
        let promised =
            found.iter().fold(header.dtype().num_bytes().unwrap_or(0), |bytes, &n| bytes.saturating_mul(n))
                as u64;
        if held < promised && !header.uses_pickled_array() {
            return Err(fault(format!(
                "it is cut off: shape {found:?} needs {promised} bytes, and {held} follow"
            )));
        }
        Ok(Self { file: NpyFile::with_header(header, reader), shape: found, path })
    }

    /// The file, for messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The values, last axis fastest, whatever numeric type and order the file has. Floats are
    /// rounded to `T` and must be finite; for any other `T` a value must fit exactly.
    pub fn read<T: Element>(self) -> Result<Vec<T>, Error> {
        self.read_as(T::convert)
    }

    /// The values as floats, among which infinity is allowed.
    pub(crate) fn read_costs(self) -> Result<Vec<f64>, Error> {
        self.read_as(|stored| match stored {
            Stored::Float(f64::INFINITY) => Some(f64::INFINITY),
            other => f64::convert(other),
        })
    }

    fn read_as<T: Element>(self, narrow: impl Fn(Stored) -> Option<T>) -> Result<Vec<T>, Error> {
        let (integer, float) =
            (|number| narrow(Stored::Integer(number)), |number| narrow(Stored::Float(number)));
        let DType::Plain(kind) = self.file.dtype() else { return Err(self.not_numbers::<T>()) };
        match (kind.type_char(), kind.size_field()) {
            (TypeChar::Bool, 1) => self.convert(|value: bool| integer(value.into())),
            (TypeChar::Int, 1) => self.convert(|value: i8| integer(value.into())),
            (TypeChar::Int, 2) => self.convert(|value: i16| integer(value.into())),
            (TypeChar::Int, 4) => self.convert(|value: i32| integer(value.into())),
            (TypeChar::Int, 8) => self.convert(|value: i64| integer(value.into())),
            (TypeChar::Uint, 1) => self.convert(|value: u8| integer(value.into())),
            (TypeChar::Uint, 2) => self.convert(|value: u16| integer(value.into())),
            (TypeChar::Uint, 4) => self.convert(|value: u32| integer(value.into())),
            (TypeChar::Uint, 8) => self.convert(|value: u64| integer(value.into())),
            (TypeChar::Float, 4) => self.convert(|value: f32| float(value.into())),
            (TypeChar::Float, 8) => self.convert(float),
            _ => Err(self.not_numbers::<T>()),
        }
    }

    fn not_numbers<T: Element>(&self) -> Error {
        Error::in_file(
            &self.path,
            format!("it holds {}, but {} is expected", self.file.dtype().descr(), T::NAME),
        )
    }

    fn convert<S: npyz::Deserialize + Display + Copy, T: Element>(
        self,
        narrow: impl Fn(S) -> Option<T>,
    ) -> Result<Vec<T>, Error> {
        let Self { path, file, shape } = self;
        let (order, held, count) = (file.order(), file.dtype().descr(), file.len() as usize);
        let mut values = vec![T::default(); count];
        for (mut at, value) in file.data::<S>().map_err(|error| Error::in_file(&path, error))?.enumerate() {
            let value = value.map_err(|error| Error::in_file(&path, error))?;
            if order == Order::Fortran {
                at = shape.iter().fold((0, at), |(to, from), axis| (to * axis + from % axis, from / axis)).0;
            }
            values[at] = narrow(value).ok_or_else(|| {
                let row = at / (count / shape.first().unwrap_or(&1));
                let finite = if T::NAME.starts_with("float") { "a finite " } else { "" };
                Error::in_file(
                    &path,
                    format!("row {row} holds {value} as {held}, but {finite}{} is expected", T::NAME),
                )
            })?;
        }
        Ok(values)
    }
}

/// The folder that `dump` writes to.
#[derive(Debug)]
pub struct Dump {
    folder: PathBuf,
    /// Arrays that are not written.
    withheld: &'static [&'static str],
}

impl Dump {
    /// Creates `folder`, and finds out whether files can be written in it.
    pub(crate) fn create(folder: &Path) -> Result<(Self, Output), Error> {
        fs::create_dir_all(folder)
            .map_err(|error| Error::in_file(folder, format!("cannot be created: {error}")))?;
        Ok((Self { folder: folder.into(), withheld: &[] }, Output::check(&folder.join("params.json"), [])?))
    }

    pub(crate) fn withholding(self, withheld: &'static [&'static str]) -> Self {
        Self { withheld, ..self }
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
        let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
        Output::check(&file_of(&self.folder, name), [])?.save_with(|file| -> io::Result<()> {
            let mut writer =
                npyz::WriteOptions::new().default_dtype().shape(&shape).writer(file).begin_nd()?;
            writer.extend(values)?;
            writer.finish()
        })
    }
}
