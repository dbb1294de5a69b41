//! A creep's parts, and what damage leaves of them.

const PART_HITS: u16 = 100;

/// The tenths of the damage that tough parts take, by the tier of their boost.
const TOUGH_TENTHS: [u32; 4] = [10, 7, 5, 3];

/// The kinds of part, in the order in which damage destroys them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Tough,
    Carry,
    Claim,
    Attack,
    Ranged,
    Move,
    Heal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Body {
    counts: [u8; 7],
    /// The tier of the boost, or 0 for none. It applies to the tough, attack, ranged and heal parts.
    boost: u8,
    pub(super) hits: u16,
}

impl Body {
    pub(super) fn new(parts: &[(Part, u8)], boost: u8) -> Self {
        let mut body = Self { boost, ..Self::default() };
        parts.iter().for_each(|&(part, count)| body.counts[part as usize] += count);
        assert!(body.size() <= 50, "a body has up to 50 parts");
        Self { hits: body.full_hits(), ..body }
    }

    fn size(&self) -> u8 {
        self.counts.iter().sum()
    }

    pub(super) fn full_hits(&self) -> u16 {
        u16::from(self.size()) * PART_HITS
    }

    pub(super) fn wounds(&self) -> u16 {
        self.full_hits() - self.hits
    }

    pub(super) fn has(&self, part: Part) -> bool {
        self.counts[part as usize] > 0
    }

    /// The parts that add fatigue: all but the MOVE parts and empty CARRY parts.
    pub(super) fn weight(&self, is_loaded: bool) -> u8 {
        self.size()
            - self.counts[Part::Move as usize]
            - if is_loaded { 0 } else { self.counts[Part::Carry as usize] }
    }

    fn hits_of(&self, part: Part) -> u16 {
        let behind: u8 = self.counts[part as usize + 1..].iter().sum();
        let left = self.hits.saturating_sub(u16::from(behind) * PART_HITS);
        left.min(u16::from(self.counts[part as usize]) * PART_HITS)
    }

    /// A part works while it has a hit left.
    pub(super) fn working(&self, part: Part) -> u8 {
        self.hits_of(part).div_ceil(PART_HITS) as u8
    }

    /// What the working parts of a kind do together, at `each` without a boost.
    pub(super) fn power(&self, part: Part, each: u32) -> u32 {
        u32::from(self.working(part)) * each * u32::from(self.boost + 1)
    }

    /// Takes a tick's damage and healing together. At 0 hits the creep is dead.
    pub(super) fn take_damage(&mut self, damage: u32, healing: u32) {
        let tough = u32::from(self.hits_of(Part::Tough));
        let tenths = TOUGH_TENTHS[usize::from(self.boost)];
        let shielded = damage.min(tough * 10 / tenths);
        let taken = (shielded * tenths + 5) / 10 + (damage - shielded);
        self.hits =
            (u32::from(self.hits) + healing).saturating_sub(taken).min(self.full_hits().into()) as u16;
    }
}
