//! NumPy `.npy` and `.npz` files, as users really save them.

mod archive;
mod coordinates;
mod dtype;
mod dump;
mod element;
mod header;
mod positions;
mod read;

pub(crate) use coordinates::TableCoordinates;
pub use dump::Dump;
pub use element::Element;
pub(crate) use positions::{Rounded, Scale, round_positions};
pub use read::Array;
pub(crate) use read::{file_of, has_array};
