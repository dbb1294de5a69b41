//! NumPy's number types, under every name that `numpy.dtype` has for them.

use std::ffi::c_long;

/// What kind of number a value is, and how wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
}

impl Number {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// C's `long` and `size_t` are as wide as on this machine, which is how NumPy reads them.
    fn named(name: &str) -> Option<Self> {
        let has_wide_long = size_of::<c_long>() == 8;
        let has_wide_size = size_of::<usize>() == 8;
        Some(match name {
            "?" | "b1" | "bool" | "bool_" => Self::Bool,
            "b" | "i1" | "int8" | "byte" => Self::I8,
            "h" | "i2" | "int16" | "short" => Self::I16,
            "i" | "i4" | "int32" | "intc" => Self::I32,
            "q" | "i8" | "int64" | "longlong" => Self::I64,
            "B" | "u1" | "uint8" | "ubyte" => Self::U8,
            "H" | "u2" | "uint16" | "ushort" => Self::U16,
            "I" | "u4" | "uint32" | "uintc" => Self::U32,
            "Q" | "u8" | "uint64" | "ulonglong" => Self::U64,
            "e" | "f2" | "float16" | "half" => Self::F16,
            "f" | "f4" | "float32" | "single" => Self::F32,
            "d" | "f8" | "float64" | "double" | "float" => Self::F64,
            "l" | "long" if has_wide_long => Self::I64,
            "L" | "ulong" if has_wide_long => Self::U64,
            "p" | "n" | "intp" | "int" | "int_" if has_wide_size => Self::I64,
            "P" | "N" | "uintp" | "uint" if has_wide_size => Self::U64,
            "l" | "long" | "p" | "n" | "intp" | "int" | "int_" => Self::I32,
            "L" | "ulong" | "P" | "N" | "uintp" | "uint" => Self::U32,
            _ => return None,
        })
    }
}

/// How a file stores each value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Dtype {
    pub(super) number: Number,
    pub(super) is_big_endian: bool,
}

impl Dtype {
    /// The type that a header's `descr` names, if it is a number that we read.
    pub(super) fn parse(descr: &str) -> Option<Self> {
        let number = Number::named(descr.strip_prefix(['<', '>', '=', '|']).unwrap_or(descr))?;
        let is_big_endian =
            descr.starts_with('>') || (cfg!(target_endian = "big") && !descr.starts_with('<'));
        Some(Self { number, is_big_endian })
    }
}
