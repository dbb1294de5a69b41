//! The way from a file's order of rows to that of its timeline.

use std::{mem, sync::Arc};

use swarmbench_scenarios::recordings::Order;

use super::{Form, Labelling, Timeline};
use crate::workloads::recording::check_limits;

/// A timeline, with the way from the file's order of rows to its own.
pub(crate) struct RowOrder {
    timeline: Timeline,
    order: Option<Order>,
}

impl RowOrder {
    /// The error is the cause, in words.
    pub(crate) fn new(mut order: Order) -> Result<Self, String> {
        let form = if order.frames.is_empty() { Form::Single } else { Form::Sightings };
        let labels = Labelling {
            frames: mem::take(&mut order.frames),
            ids: mem::take(&mut order.ids),
            agent_of_row: mem::take(&mut order.agent_of_row),
        };
        let timeline = Timeline { form, starts: mem::take(&mut order.starts), labels: Arc::new(labels) };
        check_limits(timeline.frames(), timeline.largest())?;
        Ok(Self { timeline, order: Some(order) })
    }

    /// For a file that is in order by its form.
    pub(crate) fn kept(timeline: Timeline) -> Self {
        Self { timeline, order: None }
    }

    /// A column of the file, in the order of the timeline.
    pub(crate) fn arrange<T: Copy + Send + Sync>(&self, column: Vec<T>) -> Vec<T> {
        match &self.order {
            Some(order) => order.arrange(column),
            None => column,
        }
    }

    pub(crate) fn into_timeline(self) -> Timeline {
        self.timeline
    }
}
