//! Says where the values of `--across` end alike, so that their times differ for no visible gain.

use crate::{
    Case,
    gather::{distinct, gather},
    names::value_key,
    ranking::Group,
    units,
};

/// Values of a parameter that gave every variant one answer.
struct Alike<'a> {
    /// A case of their group.
    case: &'a Case,
    parameter: &'a str,
    values: Vec<String>,
    /// Whether the group has no other value.
    is_all: bool,
    has_one_input: bool,
    /// If not, only the metrics are the same.
    has_one_checksum: bool,
}

/// A sentence for each set of values that changed nothing in some of `groups`.
pub(super) fn sentences(groups: &[&Group]) -> Vec<String> {
    let found = groups.iter().flat_map(|group| alike(group));
    let sentence = |found: Vec<Alike>| {
        let Alike { parameter, values, is_all, .. } = &found[0];
        let compared = groups.iter().filter(|group| group.first.across.as_deref() == Some(parameter)).count();
        let mut text = format!("The parameter {parameter} changed nothing");
        let has_one_checksum = found.iter().all(|alike| alike.has_one_checksum);
        let end = if has_one_checksum {
            "end in the same checksum"
        } else {
            "end with the same value of every metric"
        };
        if !has_one_checksum {
            text += " that is counted";
        } else if !found.iter().all(|alike| alike.has_one_input) {
            text += " in the answer";
        }
        if found.len() < compared {
            let sizes = distinct(found.iter().map(|alike| units::count(alike.case.size)));
            text += &format!(" in {} of {compared} groups (size {})", found.len(), sizes.join("; "));
        }
        let values = values.join(" and ");
        match is_all {
            true => format!("{text}: {values} {end}."),
            false => format!("{text} between {values}, which {end}."),
        }
    };
    gather(found, |alike| (alike.parameter, alike.values.clone(), alike.is_all))
        .into_iter()
        .map(sentence)
        .collect()
}

fn alike<'a>(group: &Group<'a>) -> Vec<Alike<'a>> {
    let Some(parameter) = group.first.across.as_deref() else { return Vec::new() };
    let answered = group.rows.iter().map(|row| row.case).filter(|case| case.checksum.is_some());
    let value = |case: &Case| case.across_value().map(value_key).unwrap_or_default();
    let mut by_value = gather(answered, |case| value(case));
    by_value.sort_by_key(|cases| value(cases[0]));

    let count = by_value.len();
    let mut classes: Vec<Vec<Vec<&Case>>> = Vec::new();
    for cases in by_value {
        match classes.iter_mut().find(|class| all_agree(&class[0], &cases, end_alike)) {
            Some(class) => class.push(cases),
            None => classes.push(vec![cases]),
        }
    }
    let describe = |class: &Vec<Vec<&'a Case>>| Alike {
        case: group.first,
        parameter,
        values: class.iter().map(|cases| value(cases[0])).collect(),
        is_all: class.len() == count,
        has_one_checksum: class
            .iter()
            .all(|cases| all_agree(&class[0], cases, |a, b| a.checksum == b.checksum)),
        has_one_input: class.iter().all(|cases| cases[0].input.digest == class[0][0].input.digest),
    };
    classes.iter().filter(|class| class.len() > 1).map(describe).collect()
}

fn end_alike(own: &Case, other: &Case) -> bool {
    own.checksum == other.checksum || own.counts_the_same_as(other)
}

/// Whether some variant ran with both values, and the two cases of each that did `agree`.
fn all_agree(own: &[&Case], others: &[&Case], agree: fn(&Case, &Case) -> bool) -> bool {
    let agrees = |case: &&Case| {
        others.iter().find(|other| other.variant == case.variant).map(|other| agree(case, other))
    };
    own.iter().filter_map(agrees).reduce(|all, next| all && next).unwrap_or(false)
}
