//! The machines of a run, their builds, and the commands that repeat it.

use maud::{Markup, html};

use super::parts::table;
use crate::{analysis::Analysis, machines::Machines};

/// The one machine in a few words, or how many there are.
pub(super) fn in_brief(analysis: &Analysis) -> Markup {
    let text = match (analysis.machines.count(), analysis.run.machines.first()) {
        (1, Some(machine)) => format!("{}, {}", machine.cpu, machine.simd),
        (count, _) => format!("{count} machines"),
    };
    html! { a href="#machines" { (text) } }
}

pub(super) fn all(machines: &Machines) -> Markup {
    html! {
        details.part {
            summary { "Machines and commands" }
            div #machines {
                @for number in 0..machines.count() {
                    article {
                        h3 { (Machines::name(number)) }
                        dl { @for fact in machines.facts(number) { dt { (fact.name) } dd { (fact.value) } } }
                        (table(&machines.builds_table(number), |_| false))
                        pre { code { (machines.commands(number).join("\n")) } }
                    }
                }
            }
        }
    }
}
