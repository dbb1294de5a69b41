//! A user's own program, which `--contestant` starts once and keeps for the whole run.

use std::{
    ffi::OsString,
    fmt::Display,
    fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
    str::FromStr,
    sync::{Arc, OnceLock},
};

use super::{Program, ProgramCase, program::Reply};
use crate::{
    contract::{
        Description, Fault, Request, Shape, Source, TUNED,
        erased::{Answer, Input},
    },
    host::{output, temporary::TemporaryFolder},
    protocol::{self, Facts},
};

/// `NAME=COMMAND`. The command is split into words as a POSIX shell would, but no shell runs it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ContestantCommand {
    pub(crate) name: String,
    pub(crate) text: String,
    /// The program, then its arguments.
    words: Vec<String>,
    /// The absolute folder to run in, if not ours.
    pub(crate) folder: Option<PathBuf>,
}

impl FromStr for ContestantCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, command) = text.split_once('=').ok_or("expected NAME=COMMAND")?;
        let name = name.trim();
        if name.is_empty() || name.contains(|c: char| c == ',' || c.is_control()) {
            return Err("a name must not be empty, or hold a comma or a control character");
        }
        let words = shlex::split(command).ok_or("a quote in the command is not closed")?;
        if words.is_empty() {
            return Err("the command is empty");
        }
        Ok(Self { name: name.to_owned(), text: command.trim().to_owned(), words, folder: None })
    }
}

impl ContestantCommand {
    /// The files that the command names: its program, and any script or other file among its arguments.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        // An argument may be a command of its own, as after `sh -c`, or an option with a value.
        let nested = self.words.iter().flat_map(|word| shlex::split(word).unwrap_or_default());
        let words = self.words.iter().cloned().chain(nested);
        let names = words.flat_map(|word| [word.rsplit('=').next().unwrap_or_default().to_owned(), word]);
        let folder = self.folder.clone().unwrap_or_default();
        let mut files: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
        files.extend(which::which(self.executable()));
        files.retain(|file| file.is_file());
        files.sort();
        files.dedup();
        files
    }

    /// Systems differ in which folder a relative program is looked for in, so it is made absolute.
    fn executable(&self) -> PathBuf {
        let program = Path::new(&self.words[0]);
        let folder = self.folder.as_ref().filter(|_| program.components().count() > 1);
        folder.map_or(program.to_owned(), |folder| folder.join(program))
    }
}

pub(crate) struct Contestant {
    pub(crate) command: ContestantCommand,
    pub(crate) program: Arc<Program>,
    /// Set once it has been seen to evict its caches.
    pub(crate) has_evicted: OnceLock<()>,
}

impl Contestant {
    pub(crate) fn new(command: ContestantCommand) -> Self {
        let args = command.words[1..].iter().map(OsString::from).collect();
        let program = Arc::new(Program::new(command.executable(), args, command.folder.clone()));
        Self { command, program, has_evicted: OnceLock::new() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.command.name
    }

    /// Makes sure that it runs, and gives the variant of `workload` to ask it for.
    pub(crate) fn variant_of(&self, workload: &str) -> Result<String, Fault> {
        let hello = self.program.start()?;
        let listed = hello.text(&format!("variants.{workload}")).unwrap_or(self.name());
        let listed: Vec<&str> = listed.split(',').collect();
        let wanted = [self.name(), TUNED].into_iter().find(|wanted| listed.contains(wanted));
        Ok(wanted.unwrap_or(listed[0]).to_owned())
    }
}

/// One input as arrays on disk, for as long as any contestant needs it.
pub(crate) struct InputFiles {
    folder: TemporaryFolder,
    /// The request that has a contestant read them.
    pub(crate) load: Facts,
}

impl InputFiles {
    /// Writes `input`. Its `answer` is needed for that, and is left out. `threads` are the most of any case.
    pub(crate) fn write(
        description: &Description,
        request: &Request,
        input: &Input,
        answer: &Answer,
        threads: usize,
    ) -> Result<Self, Fault> {
        let folder = TemporaryFolder::new().map_err(no_files)?;
        let arrays = folder.path().join("input");
        fs::create_dir(&arrays).map_err(no_files)?;
        output::write_arrays(&arrays, request, input, answer, description.answer_arrays).map_err(no_files)?;

        // What only steered a generator is in the arrays now, and no concern of the contestant's.
        let mut request = request.clone();
        for param in description
            .params
            .iter()
            .filter(|param| !param.replaced_by.is_empty() || !param.replaced_by_arrays.is_empty())
        {
            request.params.remove(param.name());
        }
        let load = Facts::default()
            .with("workload", description.name)
            .with("threads", threads)
            .with(&protocol::file_fact(Source::Input), arrays.display())
            .with_optional("frames", (input.shape == Shape::Sequence).then_some(input.window))
            .with_params(description, &request);
        Ok(Self { folder, load })
    }
}

fn no_files(cause: impl Display) -> Fault {
    Fault::failed(format!("the arrays for it cannot be written: {cause}"))
}

/// A contestant on one input and thread count.
pub(crate) struct ContestantCase {
    pub(crate) case: ProgramCase,
    pub(crate) files: Arc<InputFiles>,
}

impl ContestantCase {
    /// Has it answer `input`, and reads the arrays that it wrote.
    pub(crate) fn answer(&self, input: &Input) -> Result<(Answer, Reply), Fault> {
        let out = tempfile::tempdir_in(self.files.folder.path()).map_err(no_files)?;
        let reply = self.case.answer(Some(out.path()))?;
        let answer = input.read_answer(out.path()).map_err(|error| {
            let cause = error.to_string().replace(&format!("{}{MAIN_SEPARATOR}", out.path().display()), "");
            self.case.program.stop(Fault::wrong(format!("its answer cannot be read: {cause}")))
        })?;
        Ok((answer, reply))
    }
}
