//! The header of an `.npy` file: a Python dictionary of three keys.
//!
//! `npyz` writes our files, but refuses headers that NumPy reads, and its parser takes time exponential
//! in the depth of brackets. This one reads each character once.

use std::io::Read;

const MAGIC: &[u8] = b"\x93NUMPY";

/// `numpy.load` refuses a longer header too.
const MOST_BYTES: usize = 10_000;

/// What a header says about the values that follow it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Header {
    /// NumPy's name for the type, or `None` for records, which have a list of fields.
    pub(super) descr: Option<String>,
    pub(super) is_fortran_order: bool,
    pub(super) shape: Vec<usize>,
}

impl Header {
    /// Reads from the start of a file up to its first value. The error is the cause, in words.
    pub(super) fn read(file: &mut impl Read) -> Result<Self, String> {
        let mut start = [0; MAGIC.len() + 2];
        if file.read_exact(&mut start).is_err() || !start.starts_with(MAGIC) {
            return Err("it does not start as NumPy's files do".to_owned());
        }
        let length_bytes = match start {
            [.., 1, 0] => 2,
            [.., 2 | 3, 0] => 4,
            [.., major, minor] => return Err(format!("version {major}.{minor} of the format is unknown")),
        };
        let cut_off = |_| "its header is cut off".to_owned();
        let mut length = [0; 4];
        file.read_exact(&mut length[..length_bytes]).map_err(cut_off)?;
        let length = u32::from_le_bytes(length) as usize;
        if length > MOST_BYTES {
            return Err(format!("its header has {length} bytes, and the limit is {MOST_BYTES}"));
        }
        let mut text = vec![0; length];
        file.read_exact(&mut text).map_err(cut_off)?;
        Text(&String::from_utf8_lossy(&text))
            .dictionary()
            .ok_or_else(|| "its header is not a dictionary of descr, fortran_order and shape".to_owned())
    }
}

/// The part of a header that is still to be read. A method gives `None` where it is malformed.
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn dictionary(mut self) -> Option<Header> {
        let mut descr = None;
        let mut is_fortran_order = None;
        let mut shape = None;
        self.expect("{")?;
        self.items("}", |text| {
            let key = text.string()?;
            text.expect(":")?;
            match key {
                "descr" if text.take("[") => descr = Some(text.skip_list().map(|()| None)?),
                "descr" => descr = Some(Some(text.string()?.to_owned())),
                "fortran_order" => is_fortran_order = Some(text.boolean()?),
                "shape" => shape = Some(text.shape()?),
                _ => return None,
            }
            Some(())
        })?;
        self.skip_blanks();
        self.0.is_empty().then_some(Header {
            descr: descr?,
            is_fortran_order: is_fortran_order?,
            shape: shape?,
        })
    }

    /// Reads each `item` up to `close`. The last may have a comma too.
    fn items(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !self.take(close) {
            item(self)?;
            if !self.take(",") {
                return self.expect(close);
            }
        }
        Some(())
    }

    /// Some writers outside Python give a list where NumPy gives a tuple.
    fn shape(&mut self) -> Option<Vec<usize>> {
        let close = if self.take("[") { "]" } else { self.expect("(").map(|()| ")")? };
        let mut shape = Vec::new();
        self.items(close, |text| text.length().map(|length| shape.push(length)))?;
        Some(shape)
    }

    /// A Python integer that is not negative. Python 2 put an `L` after it.
    fn length(&mut self) -> Option<usize> {
        self.take("+");
        self.skip_blanks();
        let end = self.0.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?;
        let (word, rest) = self.0.split_at(end);
        self.0 = rest;
        self.take("L");
        let word = word.strip_suffix('L').unwrap_or(word).replace('_', "").to_ascii_lowercase();
        match word.split_at_checked(2) {
            Some(("0x", digits)) => usize::from_str_radix(digits, 16).ok(),
            Some(("0o", digits)) => usize::from_str_radix(digits, 8).ok(),
            Some(("0b", digits)) => usize::from_str_radix(digits, 2).ok(),
            _ => word.parse().ok(),
        }
    }

    fn boolean(&mut self) -> Option<bool> {
        if self.take("True") { Some(true) } else { self.expect("False").map(|()| false) }
    }

    fn string(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        self.0 = self.0.strip_prefix(['u', 'U', 'r', 'R']).unwrap_or(self.0);
        let quote = ["'", "\""].into_iter().find(|quote| self.take(quote))?;
        let (string, rest) = self.0.split_once(quote)?;
        self.0 = rest;
        Some(string)
    }

    /// Passes the end of a list whose opening bracket has been taken.
    fn skip_list(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            self.0 = &self.0[self.0.find(['[', ']', '\'', '"'])?..];
            if self.take("[") {
                depth += 1;
            } else if self.take("]") {
                depth -= 1;
            } else {
                self.string()?;
            }
        }
        Some(())
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.skip_blanks();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }

    /// Takes `token` if it comes next, and says whether it did.
    fn take(&mut self, token: &str) -> bool {
        self.expect(token).is_some()
    }

    /// Passes white space and comments.
    fn skip_blanks(&mut self) {
        self.0 = self.0.trim_ascii_start();
        while self.0.starts_with('#') {
            self.0 = self.0.split_once('\n').map_or("", |(_, rest)| rest.trim_ascii_start());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(version: u8, text: &str) -> Result<Header, String> {
        let length = (text.len() as u32).to_le_bytes();
        let length = &length[..if version == 1 { 2 } else { 4 }];
        Header::read(&mut &[MAGIC, &[version, 0], length, text.as_bytes()].concat()[..])
    }

    #[test]
    fn every_spelling_that_numpy_loads_gives_one_header() {
        let expected = Header { descr: Some("<f4".to_owned()), is_fortran_order: false, shape: vec![3, 2] };
        for text in [
            "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }      \n",
            "{'descr': '<f4', 'fortran_order': False, 'shape': (3L, 2L), }\n",
            "{u'descr': u'<f4', u'fortran_order': False, u'shape': (3, 2)}",
            "{\"shape\":(3,2,),\"fortran_order\":False,\"descr\":\"<f4\"}\r\n",
            " {\n\t'descr' : '<f4' , # a comment\n 'fortran_order': False, 'shape': ( +3, 0x2 ) } # another",
        ] {
            for version in 1..=3 {
                assert_eq!(read(version, text).as_ref(), Ok(&expected), "{text}");
            }
        }
    }

    #[test]
    fn records_have_no_type_name() {
        let text = "{'descr': [('x]', '<f4'), ('v', [('y', '<i2')])], 'fortran_order': True, 'shape': ()}";
        assert_eq!(read(1, text), Ok(Header { descr: None, is_fortran_order: true, shape: vec![] }));
    }

    #[test]
    fn a_malformed_header_is_refused() {
        let whole = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2)}";
        for end in 0..whole.len() {
            assert!(read(1, &whole[..end]).is_err(), "{end}");
        }
        for shape in ["-3", "3 2", ",", "3.0", "é", "99999999999999999999", &"(".repeat(9000)] {
            assert!(read(1, &whole.replace("3, 2", shape)).is_err(), "{shape}");
        }
        assert!(read(1, &whole.replace("'<f4'", &"[".repeat(9000))).is_err());
        assert!(read(1, &whole.replace("'fortran_order': False,", "")).is_err());
        assert!(read(4, whole).unwrap_err().contains("version 4.0"));
        let endless = [MAGIC, &[2, 0], &[0xff; 4]].concat();
        assert!(Header::read(&mut &endless[..]).unwrap_err().contains("the limit is 10000"));
    }
}
