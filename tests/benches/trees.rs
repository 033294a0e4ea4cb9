//! 10,000 soldiers, each run by `behavior!`, by a hand-written state machine and by bonsai-bt.
//!
//! `cargo bench -p bitplan-tests --features peers --bench trees`

use bitplan::Status;
use bitplan_tests::statistics::median;
use bonsai_bt::{Action, BT, Behavior, Event, Invert, Select, Sequence, UpdateArgs};
use std::hint::black_box;
use std::time::{Duration, Instant};

const AGENTS: u32 = 10_000;
const FRAMES: u32 = 20;
const ROUNDS: usize = 51;
const FRAME_TIME: Duration = Duration::from_millis(16);

#[derive(Clone, Debug, PartialEq)]
struct Soldier {
    luck: u32,
    health: u8,
    ammunition: u8,
    progress: u8,
}

impl Soldier {
    fn new(luck: u32) -> Self {
        Self { luck, health: 100, ammunition: 3, progress: 0 }
    }

    fn work(&mut self, frames: u8) -> Status {
        self.progress += 1;
        if self.progress < frames {
            return Status::Running;
        }
        self.progress = 0;
        Status::Success
    }

    fn is_hurt(&self) -> bool {
        self.health < 30
    }

    fn sees_enemy(&mut self) -> bool {
        self.luck = self.luck.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.luck >> 31 == 0
    }

    fn heal(&mut self) -> Status {
        self.health = 100;
        self.work(3)
    }

    fn reload(&mut self) -> Status {
        self.ammunition = 3;
        self.work(2)
    }

    fn shoot(&mut self) {
        self.ammunition -= 1;
        self.health -= 15;
    }
}

bitplan::behavior! {
    tree Fight(soldier: &mut Soldier) {
        selector {
            sequence { check(soldier.is_hurt()); act(soldier.work(4)); act(soldier.heal()); }
            sequence {
                check(soldier.sees_enemy());
                selector { check(soldier.ammunition > 0); act(soldier.reload()); }
                act(soldier.work(2));
                act(soldier.shoot());
            }
            sequence { act(soldier.work(5)); invert { check(soldier.sees_enemy()); } }
        }
    }
}

/// The same behavior, written by hand.
#[derive(Clone, Copy)]
enum Machine {
    Choosing,
    Fleeing,
    Healing,
    Reloading,
    Aiming,
    Patrolling,
}

impl Machine {
    fn tick(&mut self, soldier: &mut Soldier) {
        *self = match self {
            Self::Choosing if soldier.is_hurt() => Self::flee(soldier),
            Self::Choosing if !soldier.sees_enemy() => Self::patrol(soldier),
            Self::Choosing if soldier.ammunition > 0 => Self::aim(soldier),
            Self::Choosing | Self::Reloading => Self::reload(soldier),
            Self::Fleeing => Self::flee(soldier),
            Self::Healing => Self::heal(soldier),
            Self::Aiming => Self::aim(soldier),
            Self::Patrolling => Self::patrol(soldier),
        };
    }

    fn flee(soldier: &mut Soldier) -> Self {
        if soldier.work(4) == Status::Running { Self::Fleeing } else { Self::heal(soldier) }
    }

    fn heal(soldier: &mut Soldier) -> Self {
        if soldier.heal() == Status::Running { Self::Healing } else { Self::Choosing }
    }

    fn reload(soldier: &mut Soldier) -> Self {
        if soldier.reload() == Status::Running { Self::Reloading } else { Self::aim(soldier) }
    }

    fn aim(soldier: &mut Soldier) -> Self {
        if soldier.work(2) == Status::Running {
            return Self::Aiming;
        }
        soldier.shoot();
        Self::Choosing
    }

    fn patrol(soldier: &mut Soldier) -> Self {
        if soldier.work(5) == Status::Running {
            return Self::Patrolling;
        }
        soldier.sees_enemy();
        Self::Choosing
    }
}

#[derive(Clone, Copy)]
enum Leaf {
    IsHurt,
    SeesEnemy,
    HasAmmunition,
    Work(u8),
    Heal,
    Reload,
    Shoot,
}

fn bonsai_tree() -> Behavior<Leaf> {
    Select(vec![
        Sequence(vec![Action(Leaf::IsHurt), Action(Leaf::Work(4)), Action(Leaf::Heal)]),
        Sequence(vec![
            Action(Leaf::SeesEnemy),
            Select(vec![Action(Leaf::HasAmmunition), Action(Leaf::Reload)]),
            Action(Leaf::Work(2)),
            Action(Leaf::Shoot),
        ]),
        Sequence(vec![Action(Leaf::Work(5)), Invert(Box::new(Action(Leaf::SeesEnemy)))]),
    ])
}

fn tick_bonsai(tree: &mut BT<Leaf, ()>, soldier: &mut Soldier) {
    let event: Event = UpdateArgs { dt: FRAME_TIME.as_secs_f64() }.into();
    tree.tick(&event, &mut |leaf, ()| {
        let status = match *leaf.action {
            Leaf::IsHurt => soldier.is_hurt().into(),
            Leaf::SeesEnemy => soldier.sees_enemy().into(),
            Leaf::HasAmmunition => (soldier.ammunition > 0).into(),
            Leaf::Work(frames) => soldier.work(frames),
            Leaf::Heal => soldier.heal(),
            Leaf::Reload => soldier.reload(),
            Leaf::Shoot => {
                soldier.shoot();
                Status::Success
            }
        };
        match status {
            Status::Success => (bonsai_bt::Success, leaf.dt),
            Status::Failure => (bonsai_bt::Failure, leaf.dt),
            Status::Running => bonsai_bt::RUNNING,
        }
    });
    if tree.is_finished() {
        tree.reset_bt();
    }
}

struct Crowd<Mind> {
    agents: Vec<(Mind, Soldier)>,
    nanoseconds_per_tick: Vec<f64>,
}

impl<Mind> Crowd<Mind> {
    fn new(spread: u32, mind: impl Fn() -> Mind) -> Self {
        let agents = (0..AGENTS).map(|index| (mind(), Soldier::new(index.wrapping_mul(spread)))).collect();
        Self { agents, nanoseconds_per_tick: Vec::new() }
    }

    #[inline(never)]
    fn run_round(&mut self, tick: impl Fn(&mut Mind, &mut Soldier)) {
        let start = Instant::now();
        for _ in 0..FRAMES {
            black_box(&mut self.agents).iter_mut().for_each(|(mind, soldier)| tick(mind, soldier));
        }
        self.nanoseconds_per_tick.push(start.elapsed().as_secs_f64() * 1e9 / f64::from(AGENTS * FRAMES));
    }

    fn soldiers(&self) -> impl Iterator<Item = &Soldier> {
        self.agents.iter().map(|(_, soldier)| soldier)
    }

    fn median(&self) -> f64 {
        median(self.nanoseconds_per_tick.iter().copied())
    }
}

fn main() {
    race("scattered", 0x9E37_79B9);
    // With equal luck every branch is predicted, which leaves the bare cost of the bookkeeping.
    race("in step", 0);
}

fn race(title: &str, spread: u32) {
    let mut compiled = Crowd::new(spread, || Fight::new(0));
    let mut by_hand = Crowd::new(spread, || Machine::Choosing);
    let mut bonsai = Crowd::new(spread, || BT::new(bonsai_tree(), ()));
    // The three take turns, so that a busy machine slows them alike.
    for _ in 0..ROUNDS {
        compiled.run_round(|tree, soldier| _ = tree.tick(soldier, FRAME_TIME));
        by_hand.run_round(Machine::tick);
        bonsai.run_round(tick_bonsai);
        assert!(compiled.soldiers().eq(by_hand.soldiers()), "the state machine behaves differently");
        assert!(compiled.soldiers().eq(bonsai.soldiers()), "bonsai-bt behaves differently");
    }
    let ours = compiled.median();
    println!("{title:<14} {:>8} {:>14}  bytes an agent", "ns/tick", "to behavior!");
    for (name, time, size) in [
        ("behavior!", ours, size_of::<Fight>().to_string()),
        ("state machine", by_hand.median(), size_of::<Machine>().to_string()),
        ("bonsai-bt", bonsai.median(), format!("{} and its heap", size_of::<BT<Leaf, ()>>())),
    ] {
        println!("{name:<14} {time:>8.2} {:>13.2}x  {size}", time / ours);
    }
}
