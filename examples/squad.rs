//! One tree directs several characters: each child of a parallel node is a subtree on one of them.
//! Afterwards the members plan their own recovery, and claims keep them from running for the same medikit.
//!
//! `cargo run -p bitplan-examples --example squad`

use bitplan::{Actor, Agent, Claims, Mind, Planner, Status};
use std::cell::{Cell, RefCell};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(250);

bitplan::domain! {
    mod aid;

    type Place = [Bunker, Trench, Truck];
    type Medikit = [Pouch, Crate];

    fixed lies(Medikit): Place;
    fixed remoteness(Place): 1..=9;
    var location: Place;
    var has_medikit;
    var healed;

    verb run(to: Place) { effect: location = to; cost: remoteness(to); }
    verb take(kit: Medikit) { pre: lies(kit) == location; effect: has_medikit; }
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
            achieve(aid::Goal::Heal);
            achieve(aid::location().is(aid::Place::Bunker));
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
#[derive(Default)]
struct Field {
    bunker: Cell<u32>,
    receiver_is_ready: Cell<bool>,
    magazine_is_thrown: Cell<bool>,
    planner: RefCell<Planner>,
    claims: RefCell<Claims<aid::Domain>>,
}

struct Member<'a> {
    name: &'static str,
    progress: u32,
    field: &'a Field,
    agent: Agent<aid::Domain>,
    state: aid::State,
}

struct Squad<'a> {
    rifleman: Member<'a>,
    grenadier: Member<'a>,
}

impl Member<'_> {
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
}

impl Actor for Member<'_> {
    type Domain = aid::Domain;
    type Hooks = ();

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, aid::Domain, ()>) -> R) -> R {
        let (planner, claims) = (&mut self.field.planner.borrow_mut(), &mut self.field.claims.borrow_mut());
        think(Mind::new(&mut self.agent, &self.state, planner, &mut ()).with_claims(claims))
    }

    fn perform(&mut self, action: aid::Action) -> Status {
        match self.work(&format!("starts {action}"), 2) {
            Status::Success => self.state.apply(action, &mut ()).is_ok().into(),
            status => status,
        }
    }

    fn halt_action(&mut self, action: aid::Action) {
        self.stop(&format!("breaks off {action}"));
    }
}

fn run(title: &str, mut tick: impl FnMut() -> Status) {
    println!("{title}");
    let result = std::iter::repeat_with(&mut tick).find(|status| *status != Status::Running);
    assert_eq!(result, Some(Status::Success));
}

fn main() {
    let claims = Claims::new().with::<aid::Medikit>(aid::Verb::Take).into();
    let field = Field { bunker: Cell::new(100), claims, ..Field::default() };
    let member = |name| Member {
        name,
        progress: 0,
        field: &field,
        agent: Agent::new(),
        state: aid::DEFAULT.initial_state(),
    };
    let mut squad = Squad { rifleman: member("rifleman"), grenadier: member("grenadier") };

    let mut assault = Assault::new(0);
    run("Assault", || assault.tick(&mut squad, FRAME_TIME));
    let mut resupply = Resupply::new(0);
    run("Resupply", || resupply.tick(&mut squad, FRAME_TIME));
    let mut recover = Recover::new(0);
    run("Recover", || recover.tick(&mut squad, FRAME_TIME));
}
