//! What is counted from a world: its metrics, the faults of its layout, and the laws that it obeys.

use super::{
    Carts,
    factory::{ACTIVE_TICKS, Store},
    layout::{Obstacle, Role},
    overlaps,
    vehicle::{State, Vehicle},
};

/// A layout with more faults than this has the rest only counted.
const MOST_NOTES: usize = 20;

struct Ammunition {
    produced: u64,
    in_depots: u64,
    in_vehicles: u64,
    in_turrets: u64,
    fired: u64,
}

impl Carts {
    fn ammunition(&self) -> Ammunition {
        let (layout, stores) = (&self.factory.routes.layout, &self.factory.stores);
        let sum = |role: Role, amount: fn(&Store) -> u64| -> u64 {
            let both = layout.containers.iter().zip(stores);
            both.filter(|(container, _)| container.role == role).map(|(_, store)| amount(store)).sum()
        };
        let first_stock = layout.containers.iter().map(|container| u64::from(container.stock));
        let at_first: u64 = first_stock.chain(layout.starts.iter().map(|start| start.cargo.into())).sum();
        Ammunition {
            produced: at_first + sum(Role::Depot, |store| store.total),
            in_depots: self.factory.salvage + sum(Role::Depot, |store| store.stock.into()),
            in_vehicles: self.vehicles.iter().map(|vehicle| u64::from(vehicle.trip.cargo)).sum(),
            in_turrets: sum(Role::Turret, |store| store.stock.into()),
            fired: sum(Role::Turret, |store| store.total),
        }
    }

    pub(super) fn count(&self) -> Vec<(&'static str, f64)> {
        let (counts, ammunition) = (&self.factory.counts, self.ammunition());
        let in_state =
            |states: &[State]| self.vehicles.iter().filter(|v| states.contains(&v.trip.state)).count() as u64;
        let trees = self.factory.things.iter().filter(|thing| thing.obstacle == Obstacle::Tree).count();
        let chances = counts.ticks.min(ACTIVE_TICKS) * self.vehicles.len();
        let active_share = counts.moved.iter().copied().map(f64::from).sum::<f64>() / chances.max(1) as f64;
        let whole = [
            ("deliveries", counts.deliveries),
            ("spatial_queries", counts.spatial_queries),
            ("head_on_blocked", in_state(&[State::HeadOn, State::Wedged])),
            ("stranded", in_state(&[State::Stranded])),
            ("redirects", counts.redirects),
            ("trees_felled", counts.trees_felled),
            ("trees_standing", trees as u64),
            ("drone_deliveries", counts.drone_deliveries),
            ("repairs", counts.repairs),
            ("ammo_produced", ammunition.produced),
            ("ammo_in_depots", ammunition.in_depots),
            ("ammo_in_vehicles", ammunition.in_vehicles),
            ("ammo_in_turrets", ammunition.in_turrets),
            ("ammo_fired", ammunition.fired),
        ];
        // A benchmark does not search for overlaps tick by tick, and so has no count to give.
        let overlaps =
            counts.overlaps.or((self.factory.now == 0).then_some(0)).map(|count| ("overlaps", count));
        let whole = whole.into_iter().chain(overlaps).map(|(name, count)| (name, count as f64));
        whole.chain([("active_share", active_share)]).collect()
    }

    /// Where vehicles have stopped through a fault of the layout.
    pub(super) fn faults(&self) -> Vec<String> {
        let is_stuck = |vehicle: &&Vehicle| !matches!(vehicle.trip.state, State::Driving | State::Visiting);
        let mut stuck = self.vehicles.iter().filter(is_stuck);
        let mut notes: Vec<_> = stuck
            .by_ref()
            .take(MOST_NOTES)
            .map(|vehicle| {
                let fault = match vehicle.trip.state {
                    State::HeadOn => "has met another vehicle head-on".to_owned(),
                    State::Wedged => "and another vehicle block each other".to_owned(),
                    _ => format!("waits where there is no {} link", vehicle.trip.colour.name()),
                };
                format!("{} {fault}.", self.describe(vehicle))
            })
            .collect();
        if let more @ 1.. = stuck.count() {
            notes.push(format!("{more} more vehicles are stuck."));
        }
        notes
    }

    /// Names a vehicle and its place.
    pub(super) fn describe(&self, Vehicle { position, trip, log, .. }: &Vehicle) -> String {
        let (routes, at) = (&self.factory.routes, position.tiles());
        let name = |point: u32| {
            routes
                .layout
                .names
                .get(point as usize)
                .map_or(format!("point {point}"), |name| format!("{name:?}"))
        };
        let place = match trip.state {
            State::Visiting | State::Stranded => format!("at {}", name(trip.point)),
            _ => format!("from {} to {}", name(routes.lanes[log.lane()].from), name(trip.point)),
        };
        format!("Vehicle {} ({} {place}) at ({:.1}, {:.1})", trip.id, trip.kind.name(), at.x, at.y)
    }

    pub(super) fn check_laws(&self) -> Result<(), String> {
        let Ammunition { produced, in_depots, in_vehicles, in_turrets, fired } = self.ammunition();
        let found = in_depots + in_vehicles + in_turrets + fired;
        if found != produced {
            return Err(format!("{produced} rounds were produced, but {found} are accounted for"));
        }
        if let Some(astray) = self.vehicles.iter().find(|vehicle| !self.is_on_course(vehicle)) {
            return Err(format!("{} is off its course", self.describe(astray)));
        }
        let bodies = self.vehicles.iter().map(|vehicle| (vehicle.position, vehicle.trip.kind));
        match (overlaps::first(bodies, &self.factory.things), self.factory.counts.overlaps) {
            (Some((row, _)), _) => {
                Err(format!("{} overlaps something", self.describe(&self.vehicles[row as usize])))
            }
            (None, Some(pairs @ 1..)) => Err(format!("{pairs} pairs overlapped in earlier ticks")),
            _ => Ok(()),
        }
    }

    /// Whether the steps that are left would end within one step of its point.
    fn is_on_course(&self, Vehicle { position, step, timer, trip, .. }: &Vehicle) -> bool {
        let end = position.after(*step, (trip.left + timer.steps()).into());
        f64::from(end.to(self.factory.routes.position(trip.point)).length()) <= trip.kind.speed() + 0.01
    }
}
