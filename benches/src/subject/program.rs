//! An outside program that times its own passes: a contestant, or a build of swarmbench.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use crate::{
    contract::Fault,
    host::lock,
    protocol::{Cache, Facts, Process, TimeRequest, Times},
};

/// Two clocks that time one stretch agree far better than this.
const CLOCK_SLACK: f64 = 1.1;

/// A time this many times shorter than both our best and the wait for the reply is in the wrong unit.
const IMPLAUSIBLE_GAIN: f64 = 100.0;

/// A program, and its process once that has been started.
pub(crate) struct Program {
    executable: PathBuf,
    args: Vec<OsString>,
    /// The folder to run in, if not ours.
    folder: Option<PathBuf>,
    /// `None` until it is first needed, and a fault for good if it could not shake hands.
    session: Mutex<Option<Result<Session, Fault>>>,
}

struct Session {
    process: Process,
    /// The last `load` that succeeded.
    loaded: Option<Facts>,
}

/// A reply that closed with `ok`.
pub(crate) struct Reply {
    pub(crate) facts: Facts,
    /// How long it took to come.
    pub(crate) wait: Duration,
}

impl Program {
    pub(crate) fn new(executable: PathBuf, args: Vec<OsString>, folder: Option<PathBuf>) -> Self {
        Self { executable, args, folder, session: Mutex::new(None) }
    }

    /// Makes sure that it runs, and gives its reply to `hello`. A process that crashed or answered wrongly
    /// is started again. One that hung is not, since each input would cost the whole wait again.
    pub(crate) fn start(&self) -> Result<Facts, Fault> {
        let mut session = lock(&self.session);
        session.take_if(|session| {
            session.as_ref().is_ok_and(|session| session.process.is_stopped() && !session.process.has_hung)
        });
        let start = || Process::start(&mut self.command()).map(|process| Session { process, loaded: None });
        let session = session.get_or_insert_with(start).as_ref().map_err(Fault::clone)?;
        Ok(session.process.hello.clone())
    }

    /// Ends the process, so that [`Self::start`] makes a new one.
    pub(crate) fn end(&self) {
        *lock(&self.session) = None;
    }

    /// Ends the process for `fault`, which comes back with its error output.
    pub(crate) fn stop(&self, fault: Fault) -> Fault {
        match &mut *lock(&self.session) {
            Some(Ok(session)) => session.process.stop(fault),
            _ => fault,
        }
    }

    /// Has it make the input of `load`, and gives its reply.
    pub(crate) fn load(&self, load: &Facts, timeout: Duration) -> Result<Facts, Fault> {
        self.in_session(|session| session.load(load, timeout))
    }

    /// Skips a running program that does not obey the mode `cache`.
    fn require(&self, cache: Cache) -> Result<(), Fault> {
        let obeyed = self.in_session(|session| Ok(Cache::obeyed(&session.process.hello)))?;
        if obeyed.contains(&cache) {
            return Ok(());
        }
        let options: Vec<_> = obeyed.iter().map(|mode| format!("--cache {}", mode.name())).collect();
        Err(Fault::skipped(format!(
            "it does not list `{}` under `caches` in its reply to `hello`; {} would run it",
            cache.name(),
            options.join(" or ")
        )))
    }

    fn in_session<R>(&self, work: impl FnOnce(&mut Session) -> Result<R, Fault>) -> Result<R, Fault> {
        let mut session = lock(&self.session);
        work(session.as_mut().expect("it was started").as_mut().map_err(|fault| fault.clone())?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.args);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

impl Session {
    fn load(&mut self, load: &Facts, timeout: Duration) -> Result<Facts, Fault> {
        self.loaded = None;
        let reply = self.process.ask("load", load, timeout)?;
        self.loaded = Some(load.clone());
        Ok(reply)
    }
}

/// One variant of a program, on one input and thread count.
pub(crate) struct ProgramCase {
    pub(crate) program: Arc<Program>,
    /// The request that makes the input.
    pub(crate) load: Facts,
    pub(crate) variant: String,
    pub(crate) threads: usize,
    pub(crate) timeout: Duration,
    /// What our fastest variant takes, where the program's clock is not ours and must be doubted.
    pub(crate) our_best_ns: Option<f64>,
}

impl ProgramCase {
    /// Has it run one untimed pass, and write the answer into the folder `out` if there is one.
    pub(crate) fn answer(&self, out: Option<&Path>) -> Result<Reply, Fault> {
        self.ask("answer", &self.facts().with_optional("out", out.map(|out| out.display())), self.timeout)
    }

    /// One sample by the program's clock, of an input that has so many `frames`.
    pub(crate) fn sample(&self, request: &TimeRequest, frames: usize) -> Result<Times, Fault> {
        self.program.require(request.cache)?;
        let reply = self.ask("time", &request.write(self.facts()), self.timeout + request.budget)?;
        let times = Times::read(&reply.facts, frames).and_then(|times| {
            self.doubt(times.pass_ns, reply.wait.as_nanos() as f64 / frames.max(1) as f64)?;
            Ok(times)
        });
        times.map_err(|cause| self.program.stop(Fault::failed(cause)))
    }

    /// Refuses a `pass_ns` that cannot be true. The reply left each pass of a window `wait_ns`.
    fn doubt(&self, pass_ns: f64, wait_ns: f64) -> Result<(), String> {
        let Some(our_best_ns) = self.our_best_ns else { return Ok(()) };
        if pass_ns > CLOCK_SLACK * wait_ns {
            Err(format!("it gave a pass_ns of {pass_ns}, but its reply took only {wait_ns:.0} ns a pass"))
        } else if pass_ns * IMPLAUSIBLE_GAIN < our_best_ns.min(wait_ns) {
            Err(format!(
                "it gave a pass_ns of {pass_ns}, under a hundredth of both our fastest variant's \
                 {our_best_ns:.0} ns and the wait for its reply; is its time in nanoseconds?"
            ))
        } else {
            Ok(())
        }
    }

    fn facts(&self) -> Facts {
        Facts::default().with("variant", &self.variant).with("threads", self.threads)
    }

    fn ask(&self, verb: &str, facts: &Facts, timeout: Duration) -> Result<Reply, Fault> {
        self.program.in_session(|session| {
            if session.loaded.as_ref() != Some(&self.load) {
                session.load(&self.load, self.timeout)?;
            }
            let begun = Instant::now();
            let facts = session.process.ask(verb, facts, timeout)?;
            Ok(Reply { facts, wait: begun.elapsed() })
        })
    }
}
