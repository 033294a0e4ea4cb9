//! A plain interpreter of the rules in `docs/trees.md`: a heap of nodes, a clock, and no shared code.

use crate::world::World;
use bitplan::Status::{self, Failure, Running, Success};
use bitplan::tree::EventKind;
use std::time::Duration;

#[derive(Default)]
pub struct Node {
    kind: &'static str,
    id: u64,
    /// A `guard` with `until:`, a `subtree` that may be gone, or a `reactive_selector` with the default rest.
    is_variant: bool,
    literal_count: Option<u64>,
    children: Vec<Node>,
    running: bool,
    /// The children still to try, the next one first.
    queue: Vec<usize>,
    count: u64,
    deadline: Duration,
    /// A child of `priority` that has failed, and has been ready ever since.
    waiting: bool,
    /// A child of `reactive_selector` rests until then.
    rests_until: Duration,
    /// For a `subtree`, its seed.
    seed: u64,
}

pub struct Scene {
    pub world: World,
    pub now: Duration,
    pub events: Vec<(EventKind, &'static str)>,
}

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

fn scramble(mut bits: u64) -> u64 {
    for (shift, factor) in [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB), (31, 1)] {
        bits = (bits ^ (bits >> shift)).wrapping_mul(factor);
    }
    bits
}

impl Node {
    pub fn new(
        kind: &'static str,
        id: u64,
        is_variant: bool,
        literal_count: Option<u64>,
        children: Vec<Node>,
    ) -> Self {
        Self { kind, id, is_variant, literal_count, children, ..Self::default() }
    }

    /// Gives each subtree its seed. `subtrees` counts those so far in the same tree.
    pub fn sow(&mut self, seed: u64, subtrees: &mut u64) {
        if self.kind == "subtree" {
            self.seed = scramble(scramble(seed.wrapping_add(GOLDEN)) ^ *subtrees);
            *subtrees += 1;
            self.children[0].sow(self.seed, &mut 0);
        } else {
            self.children.iter_mut().for_each(|child| child.sow(seed, subtrees));
        }
    }

    /// The kinds of the running nodes, parents first.
    pub fn running_kinds(&self) -> Vec<&'static str> {
        let below = self.children.iter().flat_map(Self::running_kinds);
        self.running.then_some(self.kind).into_iter().chain(below).collect()
    }

    pub fn halt(&mut self, scene: &mut Scene) {
        if self.running {
            if self.kind == "act" {
                scene.world.halt(self.id);
            }
            self.end(EventKind::Halted, scene);
        }
    }

    fn abandon(&mut self, scene: &mut Scene) {
        self.waiting = false;
        self.children.iter_mut().for_each(|child| child.abandon(scene));
        if std::mem::take(&mut self.running) {
            scene.world.log.extend((self.kind == "act").then_some(("abandon", self.id)));
            scene.events.push((EventKind::Halted, self.kind));
        }
    }

    fn is_gone(&self, scene: &mut Scene) -> bool {
        self.kind == "subtree" && self.is_variant && scene.world.find(self.id).is_none()
    }

    fn is_resting(&self, now: Duration) -> bool {
        self.waiting || now < self.rests_until
    }

    fn is_locked(&self) -> bool {
        self.running && (self.kind == "uninterruptible" || self.children.iter().any(Self::is_locked))
    }

    /// Whether a guard lets its child start, or go on.
    fn holds(&self, entering: bool, world: &World) -> bool {
        match self.is_variant {
            true => !world.is_over(self.id) && (!entering || world.holds(self.id)),
            false => world.holds(self.id),
        }
    }

    /// What a node that is made of checks alone would answer.
    fn as_condition(&self, world: &World) -> Option<bool> {
        let parts: Vec<bool> =
            self.children.iter().map(|child| child.as_condition(world)).collect::<Option<_>>()?;
        match self.kind {
            "check" => Some(world.check(self.id)),
            "invert" => Some(!parts[0]),
            "sequence" => Some(!parts.contains(&false)),
            "selector" => Some(parts.contains(&true)),
            _ => None,
        }
    }

    fn is_ready(&self, scene: &mut Scene) -> bool {
        let ready: Vec<bool> =
            self.children.iter().map(|child| !child.is_resting(scene.now) && child.is_ready(scene)).collect();
        let (is_gone, world) = (self.is_gone(scene), &scene.world);
        self.as_condition(world).unwrap_or_else(|| match self.kind {
            "act" | "wait" => true,
            "guard" => ready[0] && self.holds(true, world),
            "cooldown" => ready[0] && scene.now >= self.deadline,
            "limit" => ready[0] && self.count < self.allowed(world),
            "sequence" | "random_sequence" => {
                let decisive = self.children.iter().position(|child| child.as_condition(world) != Some(true));
                decisive.is_none_or(|child| ready[child])
            }
            "parallel_sequence" => !ready.contains(&false),
            "parallel" => ready.iter().filter(|ready| **ready).count() as u64 >= self.allowed(world),
            _ => ready.contains(&true) && !is_gone,
        })
    }

    fn end(&mut self, how: EventKind, scene: &mut Scene) {
        if self.is_gone(scene) {
            self.children[0].abandon(scene);
        }
        for child in &mut self.children {
            child.halt(scene);
            child.waiting = false;
        }
        if self.kind == "cooldown" && self.count == 1 {
            self.deadline = scene.now + scene.world.duration(self.id);
        }
        self.running = false;
        scene.events.push((how, self.kind));
    }

    pub fn tick(&mut self, scene: &mut Scene, seed: &mut u64) -> Status {
        let entering = !std::mem::replace(&mut self.running, true);
        if entering {
            scene.events.push((EventKind::Started, self.kind));
            self.enter(scene, seed);
        }
        let status = self.step(entering, scene, seed);
        match status {
            Success => self.end(EventKind::Succeeded, scene),
            Failure => self.end(EventKind::Failed, scene),
            Running => {}
        }
        status
    }

    fn allowed(&self, world: &World) -> u64 {
        self.literal_count.unwrap_or_else(|| world.count(self.id).max(0) as u64)
    }

    fn enter(&mut self, Scene { world, now, .. }: &mut Scene, seed: &mut u64) {
        self.queue = (0..self.children.len()).collect();
        match self.kind {
            "act" => world.start(self.id),
            "wait" | "timeout" => self.deadline = *now + world.duration(self.id),
            "cooldown" => self.count = u64::from(*now >= self.deadline),
            "repeat" | "retry" | "parallel" => self.count = self.allowed(world),
            "every" => self.deadline = *now,
            "random_selector" if self.children[0].kind == "weight" => {
                let weight = |child: &usize| match world.weight(self.children[*child].id) {
                    weight if weight > 0.0 => f64::from(weight.min(f32::MAX)),
                    _ => 0.0,
                };
                let mut left = std::mem::take(&mut self.queue);
                while !left.is_empty() {
                    *seed = seed.wrapping_add(GOLDEN);
                    let up_to = |count: usize| left[..count].iter().map(weight).sum::<f64>();
                    let mark = (scramble(*seed) >> 11) as f64 * 0.5f64.powi(53) * up_to(left.len());
                    let drawn = (0..left.len()).find(|place| up_to(place + 1) > mark).unwrap_or(0);
                    self.queue.push(left.remove(drawn));
                }
            }
            "random_sequence" | "random_selector" => {
                for last in 1..self.queue.len() {
                    *seed = seed.wrapping_add(GOLDEN);
                    self.queue
                        .swap(last, ((u128::from(scramble(*seed)) * (last as u128 + 1)) >> 64) as usize);
                }
            }
            "utility" => {
                let score =
                    |child: &usize| Some(world.score(self.children[*child].id)).filter(|s| !s.is_nan());
                self.queue.sort_by(|a, b| score(b).partial_cmp(&score(a)).unwrap());
            }
            _ => {}
        }
    }

    fn step(&mut self, entering: bool, scene: &mut Scene, seed: &mut u64) -> Status {
        match self.kind {
            "act" => scene.world.act(self.id),
            "check" => scene.world.check(self.id).into(),
            "wait" if scene.now >= self.deadline => Success,
            "wait" => Running,
            "subtree" if self.is_gone(scene) => Failure,
            "reactive_selector" | "priority" => self.react(scene, seed),
            "parallel" => self.quorum(scene, seed),
            "every" => {
                let is_beat = scene.now >= self.deadline;
                let period = scene.world.duration(self.id);
                while self.deadline <= scene.now && !period.is_zero() {
                    self.deadline += period;
                }
                self.deadline = self.deadline.max(scene.now);
                if is_beat || self.children[0].running {
                    self.children[0].tick(scene, seed);
                }
                Running
            }
            "subtree" => self.children[0].tick(scene, &mut self.seed),
            "sequence" | "random_sequence" => self.in_turn(Success, scene, seed),
            "selector" | "random_selector" | "utility" => self.in_turn(Failure, scene, seed),
            "parallel_sequence" => self.together(Success, scene, seed),
            "parallel_selector" => self.together(Failure, scene, seed),
            "guard" if !self.holds(entering, &scene.world) && !self.is_locked() => Failure,
            "timeout" if scene.now >= self.deadline => Failure,
            "cooldown" | "retry" if self.count == 0 => Failure,
            "repeat" if self.count == 0 => Success,
            "limit" if entering && self.count >= self.allowed(&scene.world) => Failure,
            _ => {
                self.count += u64::from(self.kind == "limit" && entering);
                let status = self.children[0].tick(scene, seed);
                self.decorate(status)
            }
        }
    }

    fn decorate(&mut self, status: Status) -> Status {
        match (self.kind, status) {
            ("invert", Success) => Failure,
            ("invert" | "succeed" | "until_fail", Failure) => Success,
            ("until_fail" | "forever", _) => Running,
            ("repeat", Success) | ("retry", Failure) if self.count > 1 => {
                self.count -= 1;
                Running
            }
            _ => status,
        }
    }

    fn in_turn(&mut self, goes_on: Status, scene: &mut Scene, seed: &mut u64) -> Status {
        while let Some(&next) = self.queue.first() {
            let status = self.children[next].tick(scene, seed);
            if status != goes_on {
                return status;
            }
            self.queue.remove(0);
        }
        goes_on
    }

    fn react(&mut self, scene: &mut Scene, seed: &mut u64) -> Status {
        for child in &mut self.children {
            child.waiting = child.waiting && child.is_ready(scene);
        }
        let mut first = self.children.iter().position(|child| child.running).unwrap_or(0);
        let earlier = self.children[..first]
            .iter()
            .position(|child| !child.is_resting(scene.now) && child.is_ready(scene));
        if let Some(earlier) = earlier.filter(|_| !self.children[first].is_locked()) {
            self.children[std::mem::replace(&mut first, earlier)].halt(scene);
        }
        let (now, rest) =
            (scene.now, if self.is_variant { Duration::from_secs(1) } else { scene.world.duration(self.id) });
        for child in self.children[first..].iter_mut().filter(|child| !child.is_resting(now)) {
            let was_ready = child.is_ready(scene);
            match child.tick(scene, seed) {
                Failure if was_ready && self.kind == "priority" => child.waiting = true,
                Failure if was_ready => child.rests_until = now + rest,
                Failure => {}
                status => return status,
            }
        }
        Failure
    }

    fn quorum(&mut self, scene: &mut Scene, seed: &mut u64) -> Status {
        let mut place = 0;
        loop {
            match self.queue.get(place) {
                _ if self.count == 0 => return Success,
                _ if self.count > self.queue.len() as u64 => return Failure,
                None => return Running,
                Some(child) => match self.children[*child].tick(scene, seed) {
                    Running => place += 1,
                    status => {
                        self.queue.remove(place);
                        self.count -= u64::from(status == Success);
                    }
                },
            }
        }
    }

    fn together(&mut self, goes_on: Status, scene: &mut Scene, seed: &mut u64) -> Status {
        for child in std::mem::take(&mut self.queue) {
            match self.children[child].tick(scene, seed) {
                Running => self.queue.push(child),
                status if status != goes_on => return status,
                _ => {}
            }
        }
        if self.queue.is_empty() { goes_on } else { Running }
    }
}
