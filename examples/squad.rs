//! One tree directs several characters: each child of a parallel node is a subtree on one of them.
//! Afterwards the members plan their own recovery, and claims keep them from running for the same medikit.
//!
//! `cargo run -p bitplan-examples --example squad`

use bitplan::{Agent, AgentId, Crowd, Order, Status};
use std::cell::{Cell, RefCell, RefMut};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(250);

bitplan::domain! {
    mod aid;

    type Place = [Bunker, Trench, Truck];
    type Medikit = [Pouch, Crate];

    fixed lies(Medikit): Place;
    fixed remoteness(Place): 1..=9;
    shared taken(Medikit);
    var location: Place;
    var has_medikit;
    var healed;

    verb run(to: Place) { effect: location = to; cost: remoteness(to); }
    verb take(kit: Medikit) { pre: lies(kit) == location, !taken(kit); claims: kit; effect: has_medikit, taken(kit); }
    verb bandage { pre: has_medikit; effect: healed, !has_medikit; }

    goal heal { want: healed; }

    init: lies(Pouch) = Trench, lies(Crate) = Truck, remoteness(Truck) = 5;
}

bitplan::behavior! {
    tree Recover(squad: &mut Squad<'_>) {
        parallel_sequence {
            subtree(Wounded, &mut squad.rifleman);
            subtree(Wounded, &mut squad.grenadier);
        }
    }

    /// Scripted and planned steps mix in one tree.
    tree Wounded(member: &mut Member<'_>) {
        sequence {
            act(member.say("is hit"));
            achieve(aid::Goal::Heal, member.crowd().agent_mut(member.id));
            achieve(aid::location().is(aid::Place::Bunker), member.crowd().agent_mut(member.id));
            act(member.say("reports for duty"));
        }
    }

    /// Whoever destroys the bunker first ends the assault, and the other stands down.
    tree Assault(squad: &mut Squad<'_>) {
        parallel_selector {
            subtree(Rifleman, &mut squad.rifleman);
            subtree(Grenadier, &mut squad.grenadier);
        }
    }

    tree Rifleman(member: &mut Member<'_>) {
        retry(10) {
            sequence {
                act(member.work("aims", 2), halt: member.stop("lowers the rifle"));
                act(member.hit("fires", 10));
                check(member.field.bunker.get() == 0);
            }
        }
    }

    tree Grenadier(member: &mut Member<'_>) {
        sequence {
            act(member.work("crawls into range", 5), halt: member.stop("crawls back"));
            act(member.say("throws a grenade"));
            wait(Duration::from_millis(500));
            act(member.hit("hears it go off", 80));
            check(member.field.bunker.get() == 0);
        }
    }

    /// The pass needs both: if either fails, the other is halted.
    tree Resupply(squad: &mut Squad<'_>) {
        parallel_sequence {
            subtree(Passer, &mut squad.grenadier);
            subtree(Receiver, &mut squad.rifleman);
        }
    }

    tree Passer(member: &mut Member<'_>) {
        sequence {
            act(member.work("digs out a magazine", 2), halt: member.stop("puts it away"));
            until_fail { check(!member.field.receiver_is_ready.get()); }
            act({
                member.field.magazine_is_thrown.set(true);
                member.say("throws it");
            });
        }
    }

    tree Receiver(member: &mut Member<'_>) {
        sequence {
            act(member.work("runs into the open", 4), halt: member.stop("takes cover"));
            act(member.field.receiver_is_ready.set(true));
            timeout(Duration::from_secs(2)) {
                until_fail { check(!member.field.magazine_is_thrown.get()); }
            }
            act(member.say("catches it"));
        }
    }
}

/// What the members share.
struct Field {
    bunker: Cell<u32>,
    receiver_is_ready: Cell<bool>,
    magazine_is_thrown: Cell<bool>,
    crowd: RefCell<Crowd<aid::Domain>>,
}

struct Member<'a> {
    name: &'static str,
    progress: u32,
    field: &'a Field,
    id: AgentId,
}

struct Squad<'a> {
    rifleman: Member<'a>,
    grenadier: Member<'a>,
}

impl<'a> Member<'a> {
    fn new(name: &'static str, field: &'a Field) -> Self {
        // It has no goals of its own, and plans only for what a tree asks.
        let id = field.crowd.borrow_mut().spawn(Agent::new().with_goals::<aid::Goal>([]));
        Self { name, progress: 0, field, id }
    }

    fn crowd(&self) -> RefMut<'a, Crowd<aid::Domain>> {
        self.field.crowd.borrow_mut()
    }

    fn say(&self, deed: &str) {
        println!("  The {} {deed}.", self.name);
    }

    fn work(&mut self, deed: &str, frames: u32) -> Status {
        if self.progress == 0 {
            self.say(deed);
        }
        self.progress = (self.progress + 1) % frames;
        if self.progress == 0 { Status::Success } else { Status::Running }
    }

    fn stop(&mut self, deed: &str) {
        self.progress = 0;
        self.say(deed);
    }

    fn hit(&self, deed: &str, damage: u32) {
        self.field.bunker.update(|strength| strength.saturating_sub(damage));
        self.say(&format!("{deed}: the bunker is at {}%", self.field.bunker.get()));
    }

    /// Carries out its planned actions. Each ends in the frame after its start.
    fn obey(&mut self, orders: &[Order<aid::Domain>]) {
        let mut has_started = false;
        for order in orders {
            match *order {
                Order::Start(run) if run.agent == self.id => {
                    self.say(&format!("starts {}", run.action));
                    has_started = true;
                }
                Order::Halt(run) if run.agent == self.id => self.say(&format!("breaks off {}", run.action)),
                _ => {}
            }
        }
        let mut crowd = self.crowd();
        if let Some(run) = crowd.run(self.id).filter(|_| !has_started) {
            crowd.apply(run, &mut ()).expect("nobody else takes what it has claimed");
        }
    }
}

impl Squad<'_> {
    /// Plays frames until a tree ends. The tree gives out goals, and then the crowd plans for them.
    fn run(&mut self, title: &str, mut tick: impl FnMut(&mut Self) -> Status) {
        println!("{title}");
        let mut status = Status::Running;
        while status == Status::Running {
            status = tick(self);
            let orders = self.rifleman.crowd().tick(FRAME_TIME, |_| ()).to_vec();
            self.rifleman.obey(&orders);
            self.grenadier.obey(&orders);
        }
        assert_eq!(status, Status::Success);
    }
}

fn main() {
    let field = Field {
        bunker: Cell::new(100),
        receiver_is_ready: Cell::new(false),
        magazine_is_thrown: Cell::new(false),
        crowd: RefCell::new(Crowd::new(&aid::DEFAULT)),
    };
    let mut squad =
        Squad { rifleman: Member::new("rifleman", &field), grenadier: Member::new("grenadier", &field) };

    let mut assault = Assault::new(0);
    squad.run("Assault", |squad| assault.tick(squad, FRAME_TIME));
    let mut resupply = Resupply::new(0);
    squad.run("Resupply", |squad| resupply.tick(squad, FRAME_TIME));
    let mut recover = Recover::new(0);
    squad.run("Recover", |squad| recover.tick(squad, FRAME_TIME));
}
