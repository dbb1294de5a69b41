//! A user's own program, which `--contestant` starts once and keeps for the whole run.

use std::{
    path::{Path, PathBuf},
    process::Command,
    str::FromStr,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::{Contestant, Facts};
use crate::{contract::TUNED, harness::Fault};

/// `NAME=COMMAND`. The command is split into words as a POSIX shell would, but no shell runs it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Invitation {
    pub(crate) name: String,
    pub(crate) command: String,
    /// Not empty.
    words: Vec<String>,
    /// The absolute folder to run in, if not ours.
    pub(crate) folder: Option<PathBuf>,
}

impl FromStr for Invitation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, command) = text.split_once('=').ok_or("expected NAME=COMMAND")?;
        let (name, command) = (name.trim(), command.trim());
        if name.is_empty() || name.contains(|c: char| c == ',' || c.is_control()) {
            return Err("a name must not be empty, or hold a comma or a control character");
        }
        let words = shlex::split(command).ok_or("a quote in the command is not closed")?;
        if words.is_empty() {
            return Err("the command is empty");
        }
        Ok(Self { name: name.to_owned(), command: command.to_owned(), words, folder: None })
    }
}

impl Invitation {
    fn command(&self) -> Command {
        let program = Path::new(&self.words[0]);
        // Systems differ in which folder a relative program is looked for in.
        let folder = self.folder.as_ref().filter(|_| program.components().count() > 1);
        let mut command = Command::new(folder.map_or(program.to_owned(), |folder| folder.join(program)));
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

pub(crate) struct Guest {
    pub(crate) invitation: Invitation,
    /// `None` until it is first needed, and a fault for good if it could not shake hands.
    visit: Mutex<Option<Result<Visit, Fault>>>,
}

struct Visit {
    process: Contestant,
    /// The last `load` that succeeded.
    loaded: Option<Facts>,
}

impl Guest {
    pub(crate) fn new(invitation: Invitation) -> Self {
        Self { invitation, visit: Mutex::new(None) }
    }

    fn visit(&self) -> MutexGuard<'_, Option<Result<Visit, Fault>>> {
        self.visit.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes sure that it runs, and gives the variant to ask it for. A crash or a wrong answer on one
    /// input is forgiven for the next. A hang is not, since each would cost the whole wait again.
    pub(crate) fn admit(&self, workload: &str) -> Result<String, Fault> {
        let mut visit = self.visit();
        visit.take_if(|visit| {
            visit.as_ref().is_ok_and(|own| own.process.is_stopped() && !own.process.has_hung)
        });
        let start = || {
            Contestant::start(&mut self.invitation.command()).map(|process| Visit { process, loaded: None })
        };
        let hello = &visit.get_or_insert_with(start).as_ref().map_err(Fault::clone)?.process.hello;
        let name = self.invitation.name.as_str();
        let listed: Vec<&str> =
            hello.text(&format!("variants.{workload}")).unwrap_or(name).split(',').collect();
        Ok([name, TUNED].into_iter().find(|wanted| listed.contains(wanted)).unwrap_or(listed[0]).to_owned())
    }

    /// The reply to a request about the input of `load`, and how long it took to come.
    pub(crate) fn ask(
        &self,
        load: &Facts,
        verb: &str,
        facts: &Facts,
        patience: Duration,
    ) -> Result<(Facts, Duration), Fault> {
        let mut visit = self.visit();
        let Visit { process, loaded } =
            visit.as_mut().expect("it was admitted").as_mut().map_err(|fault| fault.clone())?;
        if loaded.as_ref() != Some(load) {
            *loaded = None;
            process.ask("load", load, patience)?;
            *loaded = Some(load.clone());
        }
        let begun = Instant::now();
        process.ask(verb, facts, patience).map(|reply| (reply, begun.elapsed()))
    }

    /// Stops it for `fault`, which comes back with its error output.
    pub(crate) fn dismiss(&self, fault: Fault) -> Fault {
        match &mut *self.visit() {
            Some(Ok(visit)) => visit.process.stop(fault),
            _ => fault,
        }
    }
}
