//! What joins the zones of a sector: the shards' clocks, the portals, and each player's message slot.

use swarmbench_engine::Random;

use super::{
    counters::Counters,
    parameters::Parameters,
    protocol::{Endpoint, MAX_SHARDS, Protections, Slot},
    zone::Zone,
};

/// A tick of the world, and of the first shard, in the unit of `shard-lag`.
const TICK: u64 = 100;

/// The ticks over which `active_share` is a mean.
pub(super) const RECENT_TICKS: usize = 100;

/// The first random stream of pings. It is above every creep's id, so that pings have numbers of their own.
const PINGS: u64 = 1 << 16;

/// A player's end of their slot, on one shard.
#[derive(Clone, Debug, Hash)]
struct Mailbox {
    endpoint: Endpoint,
    /// What lands in the slot when the shard's tick ends.
    pending: Option<Slot>,
    pings_at: u32,
    /// By sender, the highest number acted on. It is kept apart from the protocol, as a check on it.
    highest_acted_on: [u32; MAX_SHARDS],
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Sector {
    /// The sector's share of the world's size.
    pub(super) size: u32,
    /// The ticks of the world that the sector has seen.
    pub(super) clock: u64,
    /// The creeps on a trip after each recent tick.
    pub(super) recent: [u32; RECENT_TICKS],
    slots: Vec<Slot>,
    /// An end for each player, shard by shard.
    mailboxes: Vec<Mailbox>,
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
    pub(super) const MAILBOX_BYTES: usize = size_of::<Mailbox>();

    pub(super) fn new(size: usize, zones: &mut [Zone]) -> Self {
        let players = zones[0].players.len();
        let mailbox = |shard| Mailbox {
            endpoint: Endpoint::new(shard),
            pending: None,
            pings_at: 0,
            highest_acted_on: [0; MAX_SHARDS],
        };
        let mailboxes = (0..zones.len() as u8).flat_map(|shard| vec![mailbox(shard); players]).collect();
        let sector = Self {
            size: size as u32,
            clock: 0,
            recent: [0; RECENT_TICKS],
            slots: vec![None; players],
            mailboxes,
        };
        sector.mark_due(zones);
        sector
    }

    /// The messages that await their callbacks.
    pub(super) fn open_messages(&self) -> u64 {
        self.mailboxes.iter().map(|mailbox| mailbox.endpoint.open() as u64).sum()
    }

    /// Ticks the portals and the messages, after the zones' own ticks.
    pub(super) fn tick<C>(&mut self, zones: &mut [Zone<C>]) {
        if zones.len() > 1 {
            carry_travellers(zones);
            let parameters = zones[0].parameters;
            let end_of = |shard: usize| parameters.next_end(shard, self.clock);
            let mut shards: [usize; MAX_SHARDS] = std::array::from_fn(|shard| shard);
            let shards = &mut shards[..zones.len()];
            shards.sort_unstable_by_key(|&shard| (end_of(shard), shard));
            let ending = shards[..shards.partition_point(|&shard| end_of(shard) <= TICK)].iter().copied();
            // Shards pause between ticks, so another shard's write can come between a write and the
            // next read.
            ending.clone().for_each(|shard| self.write(shard));
            ending.for_each(|shard| self.read(shard, &mut zones[shard]));
        }
        self.recent[(self.clock % RECENT_TICKS as u64) as usize] =
            zones.iter().map(|zone| zone.on_trip).sum();
        self.clock += 1;
        self.mark_due(zones);
    }

    fn mark_due<C>(&self, zones: &mut [Zone<C>]) {
        for (shard, zone) in zones.iter_mut().enumerate() {
            zone.is_due = zone.parameters.next_end(shard, self.clock) <= TICK;
        }
    }

    /// Ends a tick of `shard`.
    fn write(&mut self, shard: usize) {
        let mailboxes = &self.mailboxes[shard * self.slots.len()..];
        self.slots
            .iter_mut()
            .zip(mailboxes)
            .for_each(|(slot, mailbox)| *slot = mailbox.pending.unwrap_or(*slot));
    }

    /// Starts a tick of `shard`.
    fn read<C>(&mut self, shard: usize, zone: &mut Zone<C>) {
        let parameters = zone.parameters;
        let players = self.slots.len();
        let ratio = parameters.tick_length(parameters.shards - 1).div_ceil(TICK) as u8;
        let protections =
            Protections { sequence_numbers: parameters.sequence_numbers, ..Protections::all(ratio) };
        for (player, (slot, mailbox)) in
            (0..).zip(self.slots.iter().zip(&mut self.mailboxes[shard * players..]))
        {
            if mailbox.pings_at <= zone.now {
                let mut random = Random::new(zone.seed, PINGS + player, zone.now.into());
                let to =
                    (shard + 1 + random.below(parameters.shards as u64 - 1) as usize) % parameters.shards;
                zone.counters.messages_sent += u64::from(mailbox.endpoint.send(to as u8));
                mailbox.pings_at = zone.now + 1 + random.below(2 * parameters.ping_every - 1) as u32;
            }
            mailbox.tick(*slot, protections, &mut zone.counters);
        }
    }
}

impl Mailbox {
    fn tick(&mut self, slot: Slot, protections: Protections, counters: &mut Counters) {
        let outcome = self.endpoint.tick(slot, protections);
        self.pending = outcome.write;
        counters.write_races += u64::from(outcome.lost_race);
        counters.callbacks_run += u64::from(outcome.called_back.is_some());
        if let Some(message) = outcome.acted_on {
            let highest = &mut self.highest_acted_on[usize::from(message.from)];
            if message.number > *highest {
                counters.messages_delivered += 1;
            } else {
                counters.messages_duplicated += 1;
            }
            *highest = message.number.max(*highest);
        }
    }
}

/// A zone's portals lead to each other shard in turn. A traveller waits while another is ahead of it.
fn carry_travellers<C>(zones: &mut [Zone<C>]) {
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
