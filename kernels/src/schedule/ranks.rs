//! Ranks all processes once, by counting.

/// A narrower span of priorities takes one pass, and a wider one a pass for each byte.
const DIGITS: usize = 256;

/// Fills `ranked` with the processes by falling priority, ties by rising index.
pub(super) fn rank(priority: &[u16], ranked: &mut [i32], spare: &mut Vec<i32>) {
    let (least, most) =
        priority.iter().fold((u16::MAX, 0), |(least, most), &of| (least.min(of), most.max(of)));
    let Some(span) = most.checked_sub(least).map(usize::from) else { return };
    let keys = (0..).zip(priority.iter().map(|&of| most - of));
    if span < DIGITS {
        return scatter(keys.map(|(process, key)| (process, key as u8)), span, ranked);
    }
    spare.resize(priority.len(), 0);
    scatter(keys.map(|(process, key)| (process, key as u8)), DIGITS - 1, spare);
    let high_byte = |&process: &i32| (process, ((most - priority[process as usize]) >> 8) as u8);
    scatter(spare.iter().map(high_byte), span >> 8, ranked);
}

/// One stable counting pass over processes with digits up to `highest`.
fn scatter(digits: impl Iterator<Item = (i32, u8)> + Clone, highest: usize, sorted: &mut [i32]) {
    let mut places = [0_u32; DIGITS];
    digits.clone().for_each(|(_, digit)| places[usize::from(digit)] += 1);
    places[..=highest].iter_mut().fold(0, |first, count| first + std::mem::replace(count, first));
    for (process, digit) in digits {
        let place = &mut places[usize::from(digit)];
        sorted[*place as usize] = process;
        *place += 1;
    }
}
