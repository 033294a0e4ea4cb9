//! SplitMix64 (Steele, Lea and Flood, 2014). It is written out because a seed's levels must never change.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, stream: u32) -> Self {
        let mixed = Self(seed).next();
        Self(Self(mixed ^ u64::from(stream)).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number less than `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }

    pub fn pick(&mut self, choices: &[usize]) -> usize {
        choices[self.below(choices.len())]
    }

    /// True with this probability. Scaling by a power of two is exact, so platforms agree.
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.next() >> 11) as f64) < probability * (1u64 << 53) as f64
    }
}
