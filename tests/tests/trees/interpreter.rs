//! A plain interpreter of the rules in `docs/trees.md`: a heap of nodes, a clock, and no shared code.

use crate::world::World;
use bitplan::Status::{self, Failure, Running, Success};
use bitplan::tree::EventKind;
use std::time::Duration;

#[derive(Default)]
pub struct Node {
    kind: &'static str,
    id: u64,
    literal_count: Option<u64>,
    children: Vec<Node>,
    running: bool,
    /// The children still to try, the next one first.
    queue: Vec<usize>,
    count: u64,
    deadline: Duration,
    /// A guard under `priority` whose child has failed.
    waiting: bool,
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
    pub fn new(kind: &'static str, id: u64, literal_count: Option<u64>, children: Vec<Node>) -> Self {
        Self { kind, id, literal_count, children, ..Self::default() }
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

    fn end(&mut self, how: EventKind, scene: &mut Scene) {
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
            "repeat" | "retry" => self.count = self.allowed(world),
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
            "subtree" => self.children[0].tick(scene, &mut self.seed),
            "sequence" | "random_sequence" => self.in_turn(Success, scene, seed),
            "selector" | "random_selector" | "utility" => self.in_turn(Failure, scene, seed),
            "parallel_sequence" => self.together(Success, scene, seed),
            "parallel_selector" => self.together(Failure, scene, seed),
            "priority" => {
                self.watch_guards(scene);
                self.in_turn(Failure, scene, seed)
            }
            "guard" if !scene.world.holds(self.id) || self.waiting => Failure,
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
            let child = &mut self.children[next];
            let status = child.tick(scene, seed);
            if status != goes_on {
                return status;
            }
            child.waiting = self.kind == "priority" && child.kind == "guard" && scene.world.holds(child.id);
            self.queue.remove(0);
        }
        goes_on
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

    fn watch_guards(&mut self, scene: &mut Scene) {
        for child in &mut self.children {
            child.waiting &= scene.world.holds(child.id);
        }
        let current = self.queue[0];
        let is_ready = |child: &Node| child.kind == "guard" && !child.waiting && scene.world.holds(child.id);
        if let Some(earlier) = self.children[..current].iter().position(is_ready) {
            self.children[current].halt(scene);
            self.queue = (earlier..self.children.len()).collect();
        }
    }
}
