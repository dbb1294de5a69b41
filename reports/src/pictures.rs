//! The pictures of a run's inputs, each of which the file holds once.

use std::collections::HashSet;

use crate::{Case, Run};

impl Run {
    /// Adds `cases`, and takes their pictures into the run's own.
    pub fn add_cases(&mut self, cases: impl IntoIterator<Item = Case>) {
        for mut case in cases {
            if let Some(picture) = case.picture.take() {
                self.pictures.insert(key(&case), picture);
            }
            self.cases.push(case);
        }
    }

    /// Drops the pictures of inputs that no case has any more.
    pub fn drop_unused_pictures(&mut self) {
        let used: HashSet<_> = self.cases.iter().map(key).collect();
        self.pictures.retain(|key, _| used.contains(key));
    }

    /// The picture of the input of `case`: a PNG file in base64.
    pub(crate) fn picture(&self, case: &Case) -> Option<&str> {
        self.pictures.get(&key(case)).map(String::as_str)
    }
}

fn key(case: &Case) -> String {
    format!("{} {}", case.workload, case.input.digest)
}
