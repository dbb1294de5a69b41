//! The handshake by which shards talk through one slot with no lock, where the last write wins.
//!
//! A shard reads the slot as its tick starts and writes as it ends, so any write may be stale:
//!
//! 1. A sender that finds the slot empty writes its message as `Write`.
//! 2. If it finds the message there on its next tick, it marks it `Confirmed`. If not, it lost the race.
//! 3. The recipient acts on a `Confirmed` message, and marks it `Read`.
//! 4. The sender sees `Read`, runs its callback and clears the slot.
//!
//! A stale write can wipe out a `Read`, and the sender then sends again. Sequence numbers let the
//! recipient answer without acting twice. A stopped shard can leave the slot full, so anyone clears a
//! slot that has not changed for long. A sender whose turn is over, either way, keeps quiet for as
//! long and moves on to its next recipient. Otherwise its retries to a stopped shard would hold the slot.

pub(super) const MAX_SHARDS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Write,
    Confirmed,
    Read,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Message {
    pub(super) from: u8,
    pub(super) to: u8,
    /// Counts the messages from this sender to this recipient, from 1.
    pub(super) number: u32,
    pub(super) stage: Stage,
}

pub(super) type Slot = Option<Message>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Protections {
    pub(super) sequence_numbers: bool,
    /// The time-out, in a shard's own ticks.
    pub(super) time_out: Option<u8>,
    pub(super) quiet_ticks: u8,
}

impl Protections {
    /// All protections, for shards of which the slowest tick lasts up to `ratio` of the fastest. An
    /// answer can take two of the slowest ticks: one that has just missed the message, and one to read
    /// it. Taking an empty slot is as slow, and the tick in which the slot is cleared counts as quiet.
    pub(super) const fn all(ratio: u8) -> Self {
        Self { sequence_numbers: true, time_out: Some(2 * ratio + 1), quiet_ticks: 2 * ratio + 2 }
    }
}

/// What a shard does in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// What the shard writes to the slot as the tick ends, if anything.
    pub(super) write: Option<Slot>,
    pub(super) acted_on: Option<Message>,
    pub(super) called_back: Option<Message>,
    pub(super) lost_race: bool,
}

/// One shard's side of the handshake. It has at most one message under way to each other shard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Endpoint {
    shard: u8,
    /// By recipient, the number of the last message, and whether it still awaits its callback.
    sent: [u32; MAX_SHARDS],
    is_open: [bool; MAX_SHARDS],
    /// By sender, the number of the last message acted on.
    heard: [u32; MAX_SHARDS],
    /// The recipient who is served first.
    turn: u8,
    /// What the shard last wrote as a sender, until its turn is over.
    written: Slot,
    /// What the shard last read, and for how many ticks that has not changed.
    seen: Slot,
    unchanged_ticks: u8,
    quiet_ticks: u8,
}

impl Endpoint {
    pub(super) fn new(shard: u8) -> Self {
        Self { shard, ..Self::default() }
    }

    /// Queues a message, unless the last one to that shard is still under way.
    pub(super) fn send(&mut self, to: u8) -> bool {
        let is_free = !std::mem::replace(&mut self.is_open[usize::from(to)], true);
        self.sent[usize::from(to)] += u32::from(is_free);
        is_free
    }

    /// The messages that await their callbacks.
    pub(super) fn open(&self) -> usize {
        self.is_open.iter().filter(|&&is_open| is_open).count()
    }

    /// One tick, given the slot as it was when the tick started.
    pub(super) fn tick(&mut self, slot: Slot, protections: Protections) -> Outcome {
        let is_timed_out = self.watch(slot, protections);
        self.quiet_ticks = self.quiet_ticks.saturating_sub(1);
        let mut outcome = Outcome::default();
        if let Some(own) =
            self.written.take_if(|own| slot.is_none_or(|found| (found.from, found.to) != (own.from, own.to)))
        {
            outcome.lost_race = own.stage == Stage::Write;
            if !outcome.lost_race {
                self.end_turn(own.to, protections);
            }
        }
        let Some(message @ Message { from, to, number, stage }) = slot else {
            self.written = self.next_message();
            return Outcome { write: self.written.map(Some), ..outcome };
        };
        if from == self.shard {
            let is_current = !protections.sequence_numbers || number == self.sent[usize::from(to)];
            match stage {
                _ if !(self.is_open[usize::from(to)] && is_current) => outcome.write = Some(None),
                Stage::Write => {
                    self.written = Some(Message { stage: Stage::Confirmed, ..message });
                    outcome.write = Some(self.written);
                }
                Stage::Confirmed if !is_timed_out => {}
                Stage::Confirmed | Stage::Read => {
                    self.is_open[usize::from(to)] = stage != Stage::Read;
                    outcome.called_back = slot.filter(|_| stage == Stage::Read);
                    outcome.write = Some(None);
                    self.end_turn(to, protections);
                }
            }
        } else if to == self.shard && stage == Stage::Confirmed {
            let heard = &mut self.heard[usize::from(from)];
            outcome.acted_on = slot.filter(|_| !protections.sequence_numbers || number > *heard);
            *heard = number.max(*heard);
            outcome.write = Some(Some(Message { stage: Stage::Read, ..message }));
        } else if is_timed_out {
            outcome.write = Some(None);
        }
        outcome
    }

    /// Says whether the slot has held one thing for too long.
    fn watch(&mut self, slot: Slot, protections: Protections) -> bool {
        let Some(time_out) = protections.time_out else { return false };
        let is_same = slot.is_some() && slot == self.seen;
        self.seen = slot;
        self.unchanged_ticks = if is_same { self.unchanged_ticks % time_out + 1 } else { 0 };
        self.unchanged_ticks == time_out
    }

    fn end_turn(&mut self, to: u8, protections: Protections) {
        self.written = None;
        self.turn = to + 1;
        self.quiet_ticks = protections.quiet_ticks;
    }

    fn next_message(&self) -> Slot {
        let mut recipients = (0..MAX_SHARDS).map(|later| (usize::from(self.turn) + later) % MAX_SHARDS);
        let to = recipients.find(|&to| self.quiet_ticks == 0 && self.is_open[to])?;
        Some(Message { from: self.shard, to: to as u8, number: self.sent[to], stage: Stage::Write })
    }
}
