//! Ranks all processes once, by counting.

use std::mem;

/// A narrower span of priorities takes one pass, and a wider one a pass for each byte.
const DIGITS: usize = 256;

/// The processes placed by one turn of the loop, whose own upkeep is otherwise a quarter of its instructions.
const UNROLLED: usize = 8;

/// Fills `ranked` with the processes by falling priority, ties by rising index. Each is XORed with its
/// mark, which is 0 or all ones. `spare` is as long as `ranked`.
#[inline(always)]
pub(super) fn rank(priority: &[u16], marks: &[i8], ranked: &mut [i32], spare: &mut [i32]) {
    let mut least = u16::MAX;
    let mut most = 0;
    for &priority in priority {
        least = least.min(priority);
        most = most.max(priority);
    }
    let Some(span) = most.checked_sub(least) else { return };
    if let Ok(span) = u8::try_from(span) {
        return by_low_byte(priority, marks, most as u8, span, ranked);
    }
    by_low_byte(priority, marks, u8::MAX, u8::MAX, spare);
    let high_byte = |priority: u16| (priority >> 8) as u8;
    let mut places = Places::new();
    priority.iter().for_each(|&priority| places.count(high_byte(priority)));
    places.start(u8::MAX, u8::MAX);
    for &entry in &*spare {
        places.put(entry, high_byte(priority[entry.max(!entry) as usize]), ranked);
    }
}

/// A stable sort by the low bytes of the priorities, which run down from `highest` over `span` more.
#[inline(never)]
fn by_low_byte(priority: &[u16], marks: &[i8], highest: u8, span: u8, sorted: &mut [i32]) {
    let mut places = Places::new();
    priority.iter().for_each(|&priority| places.count(priority as u8));
    places.start(highest, span);
    let mut process = 0;
    let mut put_all = |priorities: &[u16], marks: &[i8]| {
        for (&priority, &mark) in priorities.iter().zip(marks) {
            places.put(process ^ i32::from(mark), priority as u8, sorted);
            process += 1;
        }
    };
    let (blocks, rest) = priority.as_chunks::<UNROLLED>();
    for (priorities, marks) in blocks.iter().zip(marks.as_chunks::<UNROLLED>().0) {
        put_all(priorities, marks);
    }
    put_all(rest, &marks[blocks.len() * UNROLLED..]);
}

/// For each digit, first how many entries have it, and then the next free place for one.
struct Places([u32; DIGITS]);

impl Places {
    #[inline(always)]
    fn new() -> Self {
        Self([0; DIGITS])
    }

    #[inline(always)]
    fn count(&mut self, digit: u8) {
        self.0[usize::from(digit)] += 1;
    }

    /// Gives the first places to the digit `highest`, and the next to `span` digits below it, which may wrap.
    #[inline(always)]
    fn start(&mut self, highest: u8, span: u8) {
        let mut next = 0;
        for below in 0..usize::from(span) + 1 {
            next += mem::replace(&mut self.0[usize::from(highest.wrapping_sub(below as u8))], next);
        }
    }

    #[inline(always)]
    fn put(&mut self, entry: i32, digit: u8, sorted: &mut [i32]) {
        let place = &mut self.0[usize::from(digit)];
        sorted[mem::replace(place, *place + 1) as usize] = entry;
    }
}
