//! Explores every interleaving of three shards that run the real [`Endpoint`].

use stateright::{Checker, HasDiscoveries, Model, Property};

use crate::creeps::protocol::{Endpoint, Message, Protections, Slot, Stage};

const SHARDS: usize = 3;

const AT_MOST_ONCE: &str = "no message is acted on twice, and no callback runs twice or early";
const IN_TIME: &str = "each message between running shards is acted on and called back in time";
const RACE: &str = "a sender loses the race for the slot";
const STALE_WRITE: &str = "a stale write lands on a confirmed message";

/// A sender and a recipient.
type Pair = [u8; 2];

#[derive(Clone, Copy)]
enum Timing {
    /// Shards read and write in any order, so each may run at any rate, stall or stop.
    Free,
    /// Each shard's tick has its own length. Shards start in any phase, and those that end a tick
    /// at one instant write and read in any order. Any one may stop for good, at any time.
    Paced { tick_lengths: [u8; SHARDS], deadline: u16 },
}

/// The model. Each of `messages` may be sent at any time.
struct Shards {
    messages: &'static [Pair],
    timing: Timing,
    protections: Protections,
}

/// What has happened to one message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Fate {
    /// The message's number, or 0 until it is sent.
    number: u32,
    acts: u8,
    callbacks: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    slot: Slot,
    endpoints: [Endpoint; SHARDS],
    /// What each shard has decided to write when its tick ends.
    writes: [Option<Slot>; SHARDS],
    fates: [Fate; 3],
    /// The time until each shard's tick ends, and since a message was last sent or a shard stopped.
    due_in: [u8; SHARDS],
    waited: u16,
    stopped: Option<u8>,
    /// What happened in the last action.
    lost_race: bool,
    overwrote_confirmed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Send(usize),
    Read(u8),
    Write(u8),
    Stop(u8),
    Wait,
}

impl Shards {
    fn read(&self, state: &mut State, shard: u8) {
        let outcome = state.endpoints[usize::from(shard)].tick(state.slot, self.protections);
        state.writes[usize::from(shard)] = outcome.write;
        state.lost_race = outcome.lost_race;
        let row = |message: Message, fates: &[Fate]| {
            let is_it = |(&pair, fate): (&Pair, &Fate)| {
                (pair, fate.number) == ([message.from, message.to], message.number)
            };
            self.messages.iter().zip(fates).position(is_it).expect("the message was sent")
        };
        if let Some(message) = outcome.acted_on {
            assert_eq!(message.to, shard);
            state.fates[row(message, &state.fates)].acts += 1;
        }
        if let Some(message) = outcome.called_back {
            assert_eq!(message.from, shard);
            state.fates[row(message, &state.fates)].callbacks += 1;
        }
    }

    fn write(state: &mut State, shard: u8) {
        let Some(slot) = state.writes[usize::from(shard)].take() else { return };
        state.overwrote_confirmed = matches!(
            (state.slot, slot),
            (Some(Message { stage: Stage::Confirmed, .. }), Some(Message { stage: Stage::Write, .. }))
        );
        state.slot = slot;
    }

    /// Whether a message between two running shards awaits its callback.
    fn owes(&self, state: &State) -> bool {
        let is_running = |pair: &Pair| state.stopped.is_none_or(|stopped| !pair.contains(&stopped));
        let mut fates = self.messages.iter().zip(&state.fates);
        fates.any(|(pair, fate)| is_running(pair) && fate.number > 0 && fate.callbacks == 0)
    }
}

impl Model for Shards {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        // The first message may be sent at any time, so the shards start in every phase.
        let lengths = match self.timing {
            Timing::Free => [1; SHARDS],
            Timing::Paced { tick_lengths, .. } => tick_lengths,
        };
        let phases = (0..lengths[1]).flat_map(|second| (0..lengths[2]).map(move |third| [0, second, third]));
        let state = |due_in| State {
            slot: None,
            endpoints: [0, 1, 2].map(Endpoint::new),
            writes: [None; SHARDS],
            fates: Default::default(),
            due_in,
            waited: 0,
            stopped: None,
            lost_race: false,
            overwrote_confirmed: false,
        };
        phases.map(state).collect()
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions
            .extend((0..self.messages.len()).filter(|&row| state.fates[row].number == 0).map(Action::Send));
        let running = (0..SHARDS as u8).filter(|&shard| state.stopped != Some(shard));
        let next = |shard: u8| match state.writes[usize::from(shard)] {
            Some(_) => Action::Write(shard),
            None => Action::Read(shard),
        };
        if let Timing::Free = self.timing {
            actions.extend(running.map(next));
            return;
        }
        let mut due = running.clone().filter(|&shard| state.due_in[usize::from(shard)] == 0).peekable();
        actions.extend(due.peek().is_none().then_some(Action::Wait));
        actions.extend(due.map(next));
        actions.extend(running.filter(|_| state.stopped.is_none()).map(Action::Stop));
    }

    fn next_state(&self, last: &State, action: Action) -> Option<State> {
        let mut state = State { lost_race: false, overwrote_confirmed: false, ..last.clone() };
        match action {
            Action::Send(row) => {
                let [from, to] = self.messages[row];
                let earlier = self.messages.iter().zip(&last.fates).filter(|&(&pair, _)| pair == [from, to]);
                state.fates[row].number = 1 + earlier.map(|(_, fate)| fate.number).max()?;
                state.waited = 0;
                state.endpoints[usize::from(from)].send(to).then_some(())?;
            }
            Action::Read(shard) => {
                self.read(&mut state, shard);
                if let Timing::Paced { tick_lengths, .. } = self.timing {
                    state.due_in[usize::from(shard)] = tick_lengths[usize::from(shard)];
                }
            }
            Action::Write(shard) => Self::write(&mut state, shard),
            Action::Stop(shard) => {
                let row = usize::from(shard);
                state.stopped = Some(shard);
                state.waited = 0;
                state.endpoints[row] = Endpoint::new(shard);
                state.writes[row] = None;
                state.due_in[row] = 0;
            }
            Action::Wait => {
                state.due_in = last.due_in.map(|time| time.saturating_sub(1));
                state.waited = if self.owes(last) { last.waited + 1 } else { 0 };
            }
        }
        Some(state)
    }

    /// The state that breaks a promise is looked at, and those beyond it are not.
    fn within_boundary(&self, state: &State) -> bool {
        let is_late = matches!(self.timing, Timing::Paced { deadline, .. } if state.waited > deadline + 1);
        !is_late && state.fates.iter().all(|fate| fate.acts <= 2)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![
            Property::always(AT_MOST_ONCE, |_, state: &State| {
                state.fates.iter().all(|fate| fate.callbacks <= fate.acts && fate.acts <= 1)
            }),
            // A deadline is stricter than "eventually", and unlike that it also catches endless loops.
            Property::always(
                IN_TIME,
                |shards: &Self, state: &State| !matches!(shards.timing, Timing::Paced { deadline, .. } if state.waited > deadline),
            ),
            Property::sometimes(RACE, |_, state: &State| state.lost_race),
            Property::sometimes(STALE_WRITE, |_, state: &State| state.overwrote_confirmed),
        ]
    }
}

impl Shards {
    /// Demands that no state breaks a promise, and that races and stale writes were among them.
    fn assert_sound(self) {
        self.checker().finish_when(HasDiscoveries::AnyFailures).spawn_dfs().join().assert_properties();
    }

    /// Demands a way to break `promise`.
    fn assert_breaks(self, promise: &'static str) {
        let checker = self.checker().finish_when(HasDiscoveries::AnyFailures).spawn_dfs().join();
        checker.assert_any_discovery(promise);
    }
}

const CROSSING: &[Pair] = &[[0, 1], [2, 0]];
const REPEATED: &[Pair] = &[[0, 1], [0, 1], [2, 1]];

/// Where any shard can stall, the shortest time-out already fires at every moment that a longer one could.
const HASTY: Protections = Protections { sequence_numbers: true, time_out: Some(1), quiet_ticks: 1 };

const fn paced(tick_lengths: [u8; SHARDS]) -> Timing {
    Timing::Paced { tick_lengths, deadline: 300 }
}

#[test]
fn at_any_rates_each_message_is_acted_on_and_called_back_at_most_once() {
    for messages in [CROSSING, REPEATED] {
        Shards { messages, timing: Timing::Free, protections: HASTY }.assert_sound();
    }
}

#[test]
fn at_steady_rates_each_is_delivered_in_time_even_if_the_third_shard_stops() {
    for (lengths, ratio) in [([2, 3, 4], 2), ([1, 2, 3], 3)] {
        Shards { messages: CROSSING, timing: paced(lengths), protections: Protections::all(ratio) }
            .assert_sound();
    }
}

#[test]
fn without_sequence_numbers_a_message_is_acted_on_twice() {
    let protections = Protections { sequence_numbers: false, ..Protections::all(1) };
    Shards { messages: CROSSING, timing: Timing::Free, protections }.assert_breaks(AT_MOST_ONCE);
}

#[test]
fn without_the_time_out_or_with_less_quiet_a_stopped_shard_holds_the_others_up() {
    let all = Protections::all(2);
    for protections in
        [Protections { time_out: None, ..all }, Protections { quiet_ticks: all.quiet_ticks - 1, ..all }]
    {
        Shards { messages: CROSSING, timing: paced([2, 3, 4]), protections }.assert_breaks(IN_TIME);
    }
}
