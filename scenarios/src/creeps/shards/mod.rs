//! What joins the zones of a sector: the shards' clocks, the portals, and each player's message slot.

pub(super) mod protocol;

use swarmbench_engine::Random;

pub(super) use self::protocol::MAX_SHARDS;
use self::protocol::{Endpoint, Protections, Slot};
use super::{metrics::Tally, parameters::Parameters, zone::Zone};

/// A tick of the world, and of the first shard, in the unit of `shard-lag`.
const TICK: u64 = 100;

/// The ticks over which `active_share` is a mean.
pub(super) const RECENT_TICKS: usize = 100;

/// Above every post's id, so that pings have random numbers of their own.
const PINGS: u64 = 1 << 16;

/// A player's end of their slot, on one shard.
#[derive(Clone, Debug, Hash)]
struct Station {
    endpoint: Endpoint,
    /// What lands in the slot when the shard's tick ends.
    pending: Option<Slot>,
    pings_at: u32,
    /// By sender, the highest number acted on. It is kept apart from the protocol, to catch it out.
    ledger: [u32; MAX_SHARDS],
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Sector {
    /// Its share of the world's size.
    pub(super) size: u32,
    /// The ticks of the world that it has seen.
    pub(super) clock: u64,
    /// The creeps on a trip after each recent tick.
    pub(super) recent: [u32; RECENT_TICKS],
    slots: Vec<Slot>,
    /// Shard by shard, one for each player.
    stations: Vec<Station>,
}

impl Parameters {
    fn tick_length(&self, shard: usize) -> u64 {
        TICK + shard as u64 * self.shard_lag
    }

    /// When `shard` next ends a tick, counted from the start of the world's tick `clock`.
    fn next_end(&self, shard: usize, clock: u64) -> u64 {
        self.tick_length(shard) - clock * TICK % self.tick_length(shard)
    }
}

impl Sector {
    pub(super) const STATION_BYTES: usize = size_of::<Station>();

    pub(super) fn new(size: usize, zones: &mut [Zone]) -> Self {
        let players = zones[0].players.len();
        let station = |shard| Station {
            endpoint: Endpoint::new(shard),
            pending: None,
            pings_at: 0,
            ledger: [0; MAX_SHARDS],
        };
        let stations = (0..zones.len() as u8).flat_map(|shard| vec![station(shard); players]).collect();
        let sector = Self {
            size: size as u32,
            clock: 0,
            recent: [0; RECENT_TICKS],
            slots: vec![None; players],
            stations,
        };
        sector.mark_due(zones);
        sector
    }

    /// The messages that await their callbacks.
    pub(super) fn open_messages(&self) -> u64 {
        self.stations.iter().map(|station| station.endpoint.open() as u64).sum()
    }

    /// Follows the zones' own ticks.
    pub(super) fn tick(&mut self, zones: &mut [Zone]) {
        if zones.len() > 1 {
            carry_travellers(zones);
            let rules = zones[0].rules;
            let mut ends: [_; MAX_SHARDS] =
                std::array::from_fn(|shard| (rules.next_end(shard, self.clock), shard));
            ends[..zones.len()].sort_unstable();
            let ending = ends[..zones.len()].iter().filter(|&&(end, _)| end <= TICK).map(|end| end.1);
            // Shards pause between ticks, so another's write can come between a write and the next read.
            ending.clone().for_each(|shard| self.write(shard));
            ending.for_each(|shard| self.read(shard, &mut zones[shard]));
        }
        self.recent[(self.clock % RECENT_TICKS as u64) as usize] =
            zones.iter().map(|zone| zone.on_trip).sum();
        self.clock += 1;
        self.mark_due(zones);
    }

    fn mark_due(&self, zones: &mut [Zone]) {
        for (shard, zone) in zones.iter_mut().enumerate() {
            zone.is_due = zone.rules.next_end(shard, self.clock) <= TICK;
        }
    }

    /// Ends a tick of `shard`.
    fn write(&mut self, shard: usize) {
        let stations = &self.stations[shard * self.slots.len()..];
        self.slots
            .iter_mut()
            .zip(stations)
            .for_each(|(slot, station)| *slot = station.pending.unwrap_or(*slot));
    }

    /// Starts a tick of `shard`.
    fn read(&mut self, shard: usize, zone: &mut Zone) {
        let (rules, players) = (zone.rules, self.slots.len());
        let ratio = rules.tick_length(rules.shards - 1).div_ceil(TICK) as u8;
        let protections = Protections { sequence_numbers: rules.sequence_numbers, ..Protections::all(ratio) };
        for (player, (slot, station)) in
            (0..).zip(self.slots.iter().zip(&mut self.stations[shard * players..]))
        {
            if station.pings_at <= zone.now {
                let mut random = Random::new(zone.seed, PINGS + player, zone.now.into());
                let to = (shard + 1 + random.below(rules.shards as u64 - 1) as usize) % rules.shards;
                zone.tally.messages_sent += u64::from(station.endpoint.send(to as u8));
                station.pings_at = zone.now + 1 + random.below(2 * rules.ping_every - 1) as u32;
            }
            station.tick(*slot, protections, &mut zone.tally);
        }
    }
}

impl Station {
    fn tick(&mut self, slot: Slot, protections: Protections, tally: &mut Tally) {
        let outcome = self.endpoint.tick(slot, protections);
        self.pending = outcome.write;
        tally.write_races += u64::from(outcome.lost_race);
        tally.callbacks_run += u64::from(outcome.called_back.is_some());
        if let Some(message) = outcome.acted_on {
            let highest = &mut self.ledger[usize::from(message.from)];
            *if message.number > *highest {
                &mut tally.messages_delivered
            } else {
                &mut tally.messages_duplicated
            } += 1;
            *highest = message.number.max(*highest);
        }
    }
}

/// A zone's portals lead to each other shard in turn. A traveller waits while another is ahead of it.
fn carry_travellers(zones: &mut [Zone]) {
    let shards = zones.len();
    for player in 0..zones[0].players.len() {
        let home = player % shards;
        let Some(traveller) = zones[home].players[player].leaving else { continue };
        let abroad =
            &mut zones[(home + 1 + usize::from(traveller.portal) % (shards - 1)) % shards].players[player];
        if abroad.arriving.is_none() {
            abroad.arriving = Some(traveller);
            zones[home].players[player].leaving = None;
        }
    }
}
