//! Turns each table of a preset into its part of a layout.

use std::{collections::BTreeMap, ops::Range};

use glam::DVec2;
use toml::Spanned;

use super::tables::{
    ContainerTable, EditTable, LinkTable, Name, PointTable, RedirectTable, SignalTable, VehicleTable,
};
use crate::{
    ParseError,
    carts::{
        geometry::Position,
        layout::{Change, Container, Edit, Layout, Link, Point, Redirect, Role, SignalTest, Start},
        overlaps::{self, Overlap},
        thing::Obstacle,
        vehicle::Colour,
    },
    parse_error::quoted,
    scenario::Setup,
};

const MOST_VEHICLES: usize = 100_000;

/// The lengths that a link may have, in tiles. Along the longest, an `f32` is off by 0.001.
const LINK_TILES: Range<f64> = 0.5..10_000.0;

/// The most that a container holds, or makes or fires in a second.
const MOST_ROUNDS: u32 = 1_000_000;

/// The tiles between lined-up vehicles: room for two trucks and the stretch of one.
const DEFAULT_SPACING: f64 = 4.0;

/// Builds a layout from its tables, one at a time.
pub(super) struct Reader<'a> {
    pub(super) setup: &'a Setup,
    pub(super) layout: Layout,
    signals: BTreeMap<&'a str, u32>,
    points: BTreeMap<&'a str, u32>,
    /// Where the link of a point and colour leads at tick 0.
    exits: BTreeMap<(u32, usize), u32>,
    bodies: Vec<PlacedVehicle>,
}

/// Where a vehicle starts, and the span of the table that put it there.
#[derive(Clone)]
struct PlacedVehicle {
    position: Position,
    span: Range<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(setup: &'a Setup, signals: &'a BTreeMap<String, i64>) -> Self {
        Self {
            setup,
            layout: Layout { signals: signals.values().copied().collect(), ..Layout::default() },
            signals: signals.keys().map(String::as_str).zip(0..).collect(),
            points: BTreeMap::new(),
            exits: BTreeMap::new(),
            bodies: Vec::new(),
        }
    }

    pub(super) fn add_point(&mut self, table: &'a PointTable) -> Result<(), ParseError> {
        let name = table.name.get_ref();
        let position = self.position(&table.at)?;
        if self.points.insert(name, self.layout.points.len() as u32).is_some() {
            return Err(self
                .setup
                .fault(table.name.span(), format!("there is already a point {}", quoted(name))));
        }
        let container = match (&table.depot, &table.turret) {
            (Some(_), Some(turret)) => {
                return Err(self.setup.fault(turret.span(), "a point has a depot or a turret, not both"));
            }
            (Some(depot), None) => Some(self.add_container(depot.get_ref(), Role::Depot, position)?),
            (None, Some(turret)) => Some(self.add_container(turret.get_ref(), Role::Turret, position)?),
            (None, None) => None,
        };
        let first = self.layout.redirects.len() as u32;
        table.redirect.iter().try_for_each(|rule| self.add_redirect(rule))?;
        let redirects = first..self.layout.redirects.len() as u32;
        self.layout.points.push(Point { position, wait: table.wait, container, redirects });
        self.layout.names.push(name.clone());
        Ok(())
    }

    fn add_container(
        &mut self,
        table: &ContainerTable,
        role: Role,
        position: Position,
    ) -> Result<u32, ParseError> {
        let capacity = self.whole("capacity", table.capacity.as_ref(), 1, MOST_ROUNDS)?.unwrap_or(200);
        let stock = self.whole("stock", table.stock.as_ref(), 0, capacity)?.unwrap_or(0);
        let rate = self.whole("rate", table.rate.as_ref(), 0, MOST_ROUNDS)?.unwrap_or(10);
        let signal =
            table.signal.as_ref().map(|name| self.find("signal", &self.signals, name)).transpose()?;
        self.layout.containers.push(Container { position, role, capacity, stock, rate, signal });
        Ok(self.layout.containers.len() as u32 - 1)
    }

    fn add_redirect(&mut self, table: &Spanned<RedirectTable>) -> Result<(), ParseError> {
        let RedirectTable { cargo, ref signal, at_least, at_most, colour } = *table.get_ref();
        let range = at_least.unwrap_or(i64::MIN)..=at_most.unwrap_or(i64::MAX);
        if signal.is_some() != at_least.or(at_most).is_some() {
            return Err(self.setup.fault(table.span(), "`signal` goes with `at-least`, `at-most` or both"));
        } else if range.is_empty() {
            return Err(self
                .setup
                .fault(table.span(), "`at-least` is above `at-most`, so the rule could never match"));
        }
        let signal = signal.as_ref().map(|name| self.find("signal", &self.signals, name)).transpose()?;
        self.layout.redirects.push(Redirect {
            cargo,
            signal: signal.map(|signal| SignalTest { signal, range }),
            colour,
        });
        Ok(())
    }

    pub(super) fn add_links(&mut self, table: &PointTable) -> Result<(), ParseError> {
        for (colour, to) in Colour::ALL.into_iter().zip([&table.red, &table.blue, &table.green]) {
            if let Some(to) = to {
                let link = self.link(&table.name, colour, to)?;
                self.exits.insert((link.from, colour as usize), link.to);
                self.layout.links.push(link);
            }
        }
        Ok(())
    }

    /// Lines up a table's vehicles along the links of their colour, the first of them hindmost.
    pub(super) fn add_vehicles(&mut self, spanned: &Spanned<VehicleTable>) -> Result<(), ParseError> {
        let table @ &VehicleTable { kind, colour, .. } = spanned.get_ref();
        let count = self.whole("count", table.count.as_ref(), 1, MOST_VEHICLES as u32)?.unwrap_or(1);
        let cargo = self.whole("cargo", table.cargo.as_ref(), 0, kind.capacity().into())?.unwrap_or(0) as u8;
        let spacing = self
            .tiles("spacing", table.spacing.as_ref(), 2.0 * f64::from(kind.body()))?
            .unwrap_or(DEFAULT_SPACING);
        let mut along = self.tiles("ahead", table.ahead.as_ref(), 0.0)?.unwrap_or(0.0);
        let mut point = self.find("point", &self.points, &table.at)?;
        if self.bodies.len() + count as usize > MOST_VEHICLES {
            return Err(self
                .setup
                .fault(spanned.span(), format!("a layout has at most {MOST_VEHICLES} vehicles")));
        }
        for _ in 0..count {
            let mut position = self.place(point);
            let mut passed = 0;
            while along > 0.0 {
                let Some(&to) = self.exits.get(&(point, colour as usize)) else {
                    let colour = colour.name();
                    let name = quoted(&self.layout.names[point as usize]);
                    let cause = format!(
                        "the {colour} route ends at {name}, short of where vehicle {} would stand",
                        self.bodies.len()
                    );
                    return Err(self.setup.fault(spanned.span(), cause));
                };
                let way = self.place(to) - position;
                if along < way.length() {
                    position += way.normalize() * along;
                    break;
                } else if passed == self.points.len() {
                    return Err(self
                        .setup
                        .fault(spanned.span(), "`ahead` or `spacing` is more than a lap of the route"));
                }
                along -= way.length();
                point = to;
                position = self.place(to);
                passed += 1;
            }
            self.layout.starts.push(Start {
                kind,
                colour,
                cargo,
                point,
                along: (along > 0.0).then_some(along),
            });
            self.bodies
                .push(PlacedVehicle { position: Position::from_tiles(position), span: spanned.span() });
            along += spacing;
        }
        Ok(())
    }

    pub(super) fn check_room(&self) -> Result<(), ParseError> {
        let bodies =
            self.bodies.iter().zip(&self.layout.starts).map(|(body, start)| (body.position, start.kind));
        let Some(Overlap { vehicle, other: Some(other) }) = overlaps::first(bodies, &[]) else {
            return Ok(());
        };
        let PlacedVehicle { position, span } = self.bodies[vehicle as usize].clone();
        let DVec2 { x, y } = position.tiles();
        Err(self.setup.fault(
            span,
            format!("vehicle {vehicle} would start on top of vehicle {other}, at ({x:.1}, {y:.1})"),
        ))
    }

    pub(super) fn add_edit(&mut self, spanned: &Spanned<EditTable>) -> Result<(), ParseError> {
        let EditTable { tick, link, tree, wall, clear, signal, remove } = spanned.get_ref();
        let tick = self.whole("tick", Some(tick), 0, u32::MAX)?.unwrap_or_default();
        let mut changes = Vec::new();
        if let Some(LinkTable { from, colour, to }) = link {
            changes.push(match to {
                Some(to) => Change::Link(self.link(from, *colour, to)?),
                None => Change::Unlink(self.find("point", &self.points, from)?, *colour),
            });
        }
        if let Some(place) = clear {
            changes.push(Change::Clear(self.position(place)?));
        }
        for (obstacle, place) in [(Obstacle::Tree, tree), (Obstacle::Wall, wall)] {
            if let Some(place) = place {
                changes.push(Change::Place(obstacle, self.position(place)?));
            }
        }
        if let Some(SignalTable { name, value }) = signal {
            changes.push(Change::Signal(self.find("signal", &self.signals, name)?, *value));
        }
        changes.extend(
            self.whole("remove", remove.as_ref(), 0, self.bodies.len() as u32 - 1)?.map(Change::Remove),
        );
        if changes.is_empty() {
            return Err(self.setup.fault(
                spanned.span(),
                "an edit needs `link`, `tree`, `wall`, `clear`, `signal` or `remove`",
            ));
        }
        self.layout.edits.extend(changes.into_iter().map(|change| Edit { tick, change }));
        Ok(())
    }

    fn link(&self, from: &Name, colour: Colour, to: &Name) -> Result<Link, ParseError> {
        let link = Link {
            from: self.find("point", &self.points, from)?,
            colour,
            to: self.find("point", &self.points, to)?,
        };
        let tiles = self.place(link.from).distance(self.place(link.to));
        let Range { start, end } = LINK_TILES;
        if !(start..=end).contains(&tiles) {
            let from = quoted(from.get_ref());
            let name = quoted(to.get_ref());
            let cause = format!(
                "a link must be {start} to {end} tiles long, but from {from} to {name} is {tiles:.2}"
            );
            return Err(self.setup.fault(to.span(), cause));
        }
        Ok(link)
    }

    fn place(&self, point: u32) -> DVec2 {
        self.layout.points[point as usize].position.tiles()
    }
}
