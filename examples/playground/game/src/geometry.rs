//! Positions on the map. Only exactly rounded arithmetic is used, so every platform plays the same game.

use fastrand::Rng;

/// x, then y.
pub type Spot = [f32; 2];

pub fn distance(from: Spot, to: Spot) -> f32 {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    (x * x + y * y).sqrt()
}

pub fn shifted(spot: Spot, offset: Spot, scale: f32) -> Spot {
    [0, 1].map(|axis| spot[axis] + offset[axis] * scale)
}

/// Moves by at most `stride`, and says whether it has arrived.
pub fn approach(spot: &mut Spot, target: Spot, stride: f32) -> bool {
    let left = distance(*spot, target);
    let has_arrived = left <= stride;
    let way = [target[0] - spot[0], target[1] - spot[1]];
    *spot = if has_arrived { target } else { shifted(*spot, way, stride / left) };
    has_arrived
}

pub fn between(low: f32, high: f32, random: &mut Rng) -> f32 {
    low + (high - low) * random.f32()
}

/// `Rng::usize` would draw differently on 32 and 64 bits.
pub fn pick<T: Copy>(choices: &[T], random: &mut Rng) -> T {
    choices[random.u32(..choices.len() as u32) as usize]
}

#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub low: Spot,
    pub high: Spot,
}

impl Rectangle {
    pub fn shrunk(self, margin: f32) -> Self {
        Self { low: self.low.map(|edge| edge + margin), high: self.high.map(|edge| edge - margin) }
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// The nearest spot inside.
    pub fn clamp(self, spot: Spot) -> Spot {
        [0, 1].map(|axis| spot[axis].clamp(self.low[axis], self.high[axis]))
    }

    pub fn contains(self, spot: Spot) -> bool {
        self.clamp(spot) == spot
    }

    pub fn random_spot(self, random: &mut Rng) -> Spot {
        [0, 1].map(|axis| between(self.low[axis], self.high[axis], random))
    }
}
