//! The shape of a layout's TOML.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::carts::{
    layout::{Load, Wait},
    vehicle::{Colour, Kind},
};

pub(super) type Name = Spanned<String>;
pub(super) type Place = Spanned<Vec<f64>>;

#[derive(Deserialize)]
pub(super) struct Tables {
    #[serde(default)]
    pub(super) signals: BTreeMap<String, i64>,
    #[serde(default)]
    pub(super) point: Vec<Spanned<PointTable>>,
    #[serde(default)]
    pub(super) vehicle: Vec<Spanned<VehicleTable>>,
    #[serde(default)]
    pub(super) edit: Vec<Spanned<EditTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PointTable {
    pub(super) name: Name,
    pub(super) at: Place,
    pub(super) wait: Option<Wait>,
    pub(super) depot: Option<Spanned<ContainerTable>>,
    pub(super) turret: Option<Spanned<ContainerTable>>,
    pub(super) red: Option<Name>,
    pub(super) blue: Option<Name>,
    pub(super) green: Option<Name>,
    #[serde(default)]
    pub(super) redirect: Vec<Spanned<RedirectTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ContainerTable {
    pub(super) capacity: Option<Spanned<i64>>,
    pub(super) stock: Option<Spanned<i64>>,
    pub(super) rate: Option<Spanned<i64>>,
    pub(super) signal: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct RedirectTable {
    pub(super) cargo: Option<Load>,
    pub(super) signal: Option<Name>,
    pub(super) at_least: Option<i64>,
    pub(super) at_most: Option<i64>,
    #[serde(alias = "color")]
    pub(super) colour: Colour,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VehicleTable {
    #[serde(default)]
    pub(super) kind: Kind,
    #[serde(default, alias = "color")]
    pub(super) colour: Colour,
    pub(super) at: Name,
    pub(super) ahead: Option<Spanned<f64>>,
    pub(super) count: Option<Spanned<i64>>,
    pub(super) spacing: Option<Spanned<f64>>,
    pub(super) cargo: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EditTable {
    pub(super) tick: Spanned<i64>,
    pub(super) link: Option<LinkTable>,
    pub(super) tree: Option<Place>,
    pub(super) wall: Option<Place>,
    pub(super) clear: Option<Place>,
    pub(super) signal: Option<SignalTable>,
    pub(super) remove: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LinkTable {
    pub(super) from: Name,
    #[serde(default, alias = "color")]
    pub(super) colour: Colour,
    pub(super) to: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SignalTable {
    pub(super) name: Name,
    pub(super) value: i64,
}
