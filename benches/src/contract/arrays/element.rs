//! The types that arrays hold, and how a stored value becomes one.

pub(super) use self::sealed::{Sealed, Stored};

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
