//! Numbers as programs and spreadsheets write them, with a decimal point or a decimal comma.

use crate::{ParseError, parse_error::quoted};

/// A number such as `1.5`, `1,5`, `−2` or `1e3`. NaN and infinity count too.
pub(super) fn parse(cell: &str) -> Option<f64> {
    let respelled = || cell.trim().trim_matches('"').replace('−', "-").replace(',', ".").parse();
    cell.parse().or_else(|_| respelled()).ok()
}

/// Watches for numbers such as `1,234`, whose mark may set off decimals or thousands.
#[derive(Default)]
pub(super) struct Marks {
    point: Mark,
    comma: Mark,
}

#[derive(Default)]
struct Mark {
    /// Whether some number has it where it can only set off decimals.
    is_decimal: bool,
    /// The line and the text of the first number in which it may set off thousands.
    doubt: Option<(usize, String)>,
}

impl Marks {
    /// Takes note of a `number` on a `line`.
    pub(super) fn see(&mut self, number: &str, line: usize) {
        let Some(at) = number.bytes().position(|byte| matches!(byte, b'.' | b',')) else { return };
        let mark = if number.as_bytes()[at] == b'.' { &mut self.point } else { &mut self.comma };
        if mark.is_decimal {
            return;
        }
        let before = number[..at].trim_start_matches(['-', '−', '+']);
        let after = &number[at + 1..];
        let may_group = (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && after.bytes().all(|byte| byte.is_ascii_digit());
        mark.is_decimal = !may_group;
        mark.doubt.get_or_insert_with(|| (line, number.to_owned()));
    }

    /// Refuses a table that leaves such a number in doubt. If only one mark is used, a point sets off
    /// decimals, and so does a comma between semicolons.
    pub(super) fn check(&self, separator: u8) -> Result<(), ParseError> {
        let comma_is_usual = separator == b';' && self.point.doubt.is_none();
        let point_is_usual = self.comma.doubt.is_none();
        let marks = [(&self.comma, comma_is_usual), (&self.point, point_is_usual)];
        let doubtful = marks.into_iter().filter(|(mark, is_usual)| !mark.is_decimal && !is_usual);
        doubtful.filter_map(|(mark, _)| mark.doubt.as_ref()).next().map_or(Ok(()), |(line, number)| {
            let cause = "may have decimals or thousands: save the table with decimal points and no grouping";
            Err(ParseError::new(*line, format!("{} {cause}", quoted(number))))
        })
    }
}
