//! A preset's timed events, and how they are read.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::{
    geometry::{CELL_TILES, Cell},
    parameters::Parameters,
};
use crate::{ParseError, scenario::Setup};

#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Event {
    pub(super) tick: u32,
    pub(super) change: Change,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(super) enum Change {
    Set(Parameters),
    /// Adds a homebase on the cell of the mainland that is nearest to this one.
    AddHome(Cell),
    /// Removes the homebase that is closest to this cell.
    RemoveHome(Cell),
    Aside {
        killer: usize,
        to: Cell,
    },
}

#[derive(Deserialize)]
struct Tables {
    #[serde(default)]
    event: Vec<Spanned<EventTable>>,
}

type Place = Spanned<Vec<f64>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct EventTable {
    tick: u32,
    set: Option<Spanned<BTreeMap<String, Value>>>,
    add_homebase: Option<Place>,
    remove_homebase: Option<Place>,
    aside: Option<AsideTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AsideTable {
    killer: Spanned<usize>,
    to: Place,
}

/// The events of `setup` for a map `side` cells across, the soonest last.
pub(super) fn read(setup: &Setup, side: usize) -> Result<Vec<Event>, ParseError> {
    let mut tables = setup.tables::<Tables>()?.event;
    tables.sort_by_key(|table| table.get_ref().tick);
    let tiles = side as f64 * f64::from(CELL_TILES);
    let cell = |place: &Place| match place.get_ref()[..] {
        [x, y] if (0.0..tiles).contains(&x) && (0.0..tiles).contains(&y) => {
            Ok(Cell::new(x as usize / CELL_TILES as usize, y as usize / CELL_TILES as usize))
        }
        _ => Err(setup.fault(
            place.span(),
            format!("a place is [x, y], each from 0 to below {tiles} tiles at this size"),
        )),
    };
    let mut events = Vec::new();
    let mut changed = setup.clone();
    for table in &tables {
        let EventTable { tick, set, add_homebase, remove_homebase, aside } = table.get_ref();
        let before = events.len();
        let mut add = |change| events.push(Event { tick: *tick, change });
        if let Some(set) = set {
            let values = set
                .get_ref()
                .iter()
                .try_fold(changed, |setup, (name, value)| setup.with(name, value.clone()));
            changed = values.map_err(|cause| setup.fault(set.span(), cause))?;
            add(Change::Set(Parameters::of(&changed)));
        }
        remove_homebase.iter().try_for_each(|at| cell(at).map(|at| add(Change::RemoveHome(at))))?;
        add_homebase.iter().try_for_each(|at| cell(at).map(|at| add(Change::AddHome(at))))?;
        if let Some(AsideTable { killer, to }) = aside {
            if *killer.get_ref() >= setup.size() {
                let cause = format!(
                    "there is no killer {}: they are numbered from 0 to {}",
                    killer.get_ref(),
                    setup.size() - 1
                );
                return Err(setup.fault(killer.span(), cause));
            }
            add(Change::Aside { killer: *killer.get_ref(), to: cell(to)? });
        }
        if events.len() == before {
            return Err(
                setup.fault(table.span(), "an event needs set, add-homebase, remove-homebase or aside")
            );
        }
    }
    events.reverse();
    Ok(events)
}
