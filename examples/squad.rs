//! One tree directs several characters: each child of a parallel node is a subtree on one of them.
//!
//! `cargo run -p bitplan-examples --example squad`

use bitplan::Status;
use std::cell::Cell;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(250);

bitplan::behavior! {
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
}

struct Member<'a> {
    name: &'static str,
    progress: u32,
    field: &'a Field,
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

fn run(title: &str, mut tick: impl FnMut() -> Status) {
    println!("{title}");
    let result = std::iter::repeat_with(&mut tick).find(|status| *status != Status::Running);
    assert_eq!(result, Some(Status::Success));
}

fn main() {
    let field = Field { bunker: Cell::new(100), ..Field::default() };
    let member = |name| Member { name, progress: 0, field: &field };
    let mut squad = Squad { rifleman: member("rifleman"), grenadier: member("grenadier") };

    let mut assault = Assault::new(0);
    run("Assault", || assault.tick(&mut squad, FRAME_TIME));
    let mut resupply = Resupply::new(0);
    run("Resupply", || resupply.tick(&mut squad, FRAME_TIME));
}
