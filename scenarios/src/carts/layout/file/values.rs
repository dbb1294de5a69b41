//! Checks single names and numbers, and refuses each with its line.

use std::collections::BTreeMap;

use glam::DVec2;
use toml::Spanned;

use super::{
    reader::Reader,
    tables::{Name, Place},
};
use crate::{
    ParseError,
    carts::geometry::{FURTHEST, Position},
    parse_error::quoted,
    scenario::near_name,
};

impl Reader<'_> {
    pub(super) fn find(
        &self,
        what: &str,
        known: &BTreeMap<&str, u32>,
        name: &Name,
    ) -> Result<u32, ParseError> {
        known.get(name.get_ref().as_str()).copied().ok_or_else(|| {
            let hint = match near_name(name.get_ref(), known.keys().copied()) {
                Some(near) => format!("; did you mean {}?", quoted(near)),
                None if known.is_empty() => format!("; the layout declares no {what}s"),
                None => String::new(),
            };
            self.setup.fault(name.span(), format!("there is no {what} {}{hint}", quoted(name.get_ref())))
        })
    }

    pub(super) fn position(&self, place: &Place) -> Result<Position, ParseError> {
        match *place.get_ref().as_slice() {
            [x, y] if x.abs() <= FURTHEST && y.abs() <= FURTHEST => {
                Ok(Position::from_tiles(DVec2::new(x, y)))
            }
            _ => Err(self
                .setup
                .fault(place.span(), format!("a place must be [x, y], each from -{FURTHEST} to {FURTHEST}"))),
        }
    }

    pub(super) fn whole(
        &self,
        key: &str,
        value: Option<&Spanned<i64>>,
        least: u32,
        most: u32,
    ) -> Result<Option<u32>, ParseError> {
        let check = |value: &Spanned<i64>| {
            let refuse = || format!("{key} must be a whole number from {least} to {most}, not {value}");
            let number =
                u32::try_from(*value.get_ref()).ok().filter(|number| (least..=most).contains(number));
            number.ok_or_else(|| self.setup.fault(value.span(), refuse()))
        };
        value.map(check).transpose()
    }

    pub(super) fn tiles(
        &self,
        key: &str,
        value: Option<&Spanned<f64>>,
        least: f64,
    ) -> Result<Option<f64>, ParseError> {
        match value {
            Some(value) if !(least..=FURTHEST).contains(value.get_ref()) => Err(self
                .setup
                .fault(value.span(), format!("{key} must be from {least} to {FURTHEST} tiles, not {value}"))),
            _ => Ok(value.map(|value| *value.get_ref())),
        }
    }
}
