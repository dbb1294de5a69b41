//! What happens when the process is told to end, and whether it has been paused.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, Once,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use super::lock;

type Step = Box<dyn Fn() + Send>;

/// What must be done before the process ends. The handler holds the lock to the end.
static STEPS: Mutex<BTreeMap<(Stage, u64), Step>> = Mutex::new(BTreeMap::new());
static NEXT_STEP: AtomicU64 = AtomicU64::new(0);
static PAUSES: AtomicU64 = AtomicU64::new(0);

/// The order of the steps. The results come first, so that nothing which the others cause is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    SaveResults,
    StopPrograms,
    RemoveFiles,
}

/// A step that runs if a signal ends the process while this exists. The step must not make or drop
/// another, and neither must code that holds a lock which the step needs.
#[derive(Debug)]
pub(crate) struct OnSignal((Stage, u64));

impl OnSignal {
    pub(crate) fn new(stage: Stage, step: impl Fn() + Send + 'static) -> Self {
        Self::add(&mut lock(&STEPS), stage, Box::new(step))
    }

    /// Has `create` make something along with the step that undoes it. No signal comes between the two.
    pub(crate) fn guarding<T, S: Fn() + Send + 'static, E>(
        stage: Stage,
        create: impl FnOnce() -> Result<(T, S), E>,
    ) -> Result<(T, Self), E> {
        let mut steps = lock(&STEPS);
        let (made, step) = create()?;
        Ok((made, Self::add(&mut steps, stage, Box::new(step))))
    }

    fn add(steps: &mut BTreeMap<(Stage, u64), Step>, stage: Stage, step: Step) -> Self {
        let place = (stage, NEXT_STEP.fetch_add(1, Relaxed));
        steps.insert(place, step);
        Self(place)
    }
}

impl Drop for OnSignal {
    fn drop(&mut self) {
        // The step is dropped after the lock is given back, since it may own another of these.
        let _step = lock(&STEPS).remove(&self.0);
    }
}

/// Takes over the signals that end a process. A program that embeds us may have got there first; the
/// saves after each group then remain.
pub(crate) fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| drop(system::listen()));
}

/// How often the process has gone on after a stop, as by Ctrl-Z. A time that spans one means nothing.
pub(crate) fn pauses() -> u64 {
    PAUSES.load(Relaxed)
}

/// Ends with the status that a shell gives a command which the `signal` has ended.
fn end(signal: i32) -> ! {
    let steps = lock(&STEPS);
    steps.values().for_each(|step| step());
    std::process::exit(128 + signal)
}

#[cfg(unix)]
mod system {
    use std::{io, sync::mpsc, thread};

    use signal_hook::{
        consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM},
        iterator::Signals,
    };

    use super::{PAUSES, Relaxed, end};
    use crate::host::allocator;

    pub(super) fn listen() -> io::Result<()> {
        let hangup = (!ignores_hangups()).then_some(SIGHUP);
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT, SIGCONT].into_iter().chain(hangup))?;
        let (started, has_started) = mpsc::channel();
        thread::Builder::new().name("signals".into()).spawn(move || {
            allocator::ignore_this_thread();
            started.send(()).expect("the spawning thread waits");
            for signal in &mut signals {
                match signal {
                    SIGCONT => _ = PAUSES.fetch_add(1, Relaxed),
                    ending => end(ending),
                }
            }
        })?;
        has_started.recv().map_err(io::Error::other)
    }

    /// Whether we were started by `nohup`, so that a run must outlive its terminal.
    #[expect(unsafe_code, reason = "no safe call reads a signal's disposition")]
    fn ignores_hangups() -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and with a null second argument the call only
        // writes the current action into it.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &mut current) == 0
                && current.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod system {
    const SIGINT: i32 = 2;

    pub(super) fn listen() -> Result<(), ctrlc::Error> {
        ctrlc::set_handler(|| super::end(SIGINT))
    }
}
