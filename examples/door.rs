//! A guard gets through a door: opens it, tries at most three times, then barges it or burns it down.
//!
//! `cargo run -p bitplan-examples --example door`

use bitplan::Status;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(250);

bitplan::behavior! {
    tree EnterRoom(guard: &mut Guard) {
        sequence {
            act(guard.walk("the door", 2));
            selector {
                check(guard.door_is_open);
                retry(3) { act(guard.try_handle()); }
                random_selector {
                    act(guard.barge());
                    subtree(BurnDoor, guard);
                }
            }
            act(guard.walk("the middle of the room", 1));
        }
    }

    tree BurnDoor(guard: &mut Guard) {
        sequence {
            random_sequence {
                act(guard.walk("the matches, and takes them", 2));
                act(guard.walk("the petrol, and takes it", 3));
            }
            act(guard.say("sets the door alight"));
            wait(Duration::from_secs(1));
            act(guard.open("watches the door fall to ashes"));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Door {
    Stiff,
    Locked,
    Barred,
}

struct Guard {
    door: Door,
    door_is_open: bool,
    tries: u32,
    steps: u32,
    clock: Duration,
}

impl Guard {
    fn say(&self, deed: &str) {
        println!("  {:>5.2} s  The guard {deed}.", self.clock.as_secs_f32());
    }

    fn walk(&mut self, place: &str, distance: u32) -> Status {
        self.steps += 1;
        if self.steps < distance {
            return Status::Running;
        }
        self.steps = 0;
        self.say(&format!("reaches {place}"));
        Status::Success
    }

    fn open(&mut self, deed: &str) {
        self.door_is_open = true;
        self.say(deed);
    }

    fn try_handle(&mut self) -> bool {
        self.tries += 1;
        match self.door {
            Door::Stiff if self.tries == 2 => self.open("opens the door"),
            _ => self.say("tries the handle in vain"),
        }
        self.door_is_open
    }

    fn barge(&mut self) -> bool {
        match self.door {
            Door::Barred => self.say("barges the door, and bounces off"),
            _ => self.open("barges the door open"),
        }
        self.door_is_open
    }
}

fn main() {
    for (door, seed) in [(Door::Stiff, 0), (Door::Locked, 0), (Door::Locked, 3), (Door::Barred, 2)] {
        println!("{door:?} door, seed {seed}");
        let mut guard = Guard { door, door_is_open: false, tries: 0, steps: 0, clock: Duration::ZERO };
        let mut tree = EnterRoom::new(seed);
        while tree.tick(&mut guard, FRAME_TIME) == Status::Running {
            guard.clock += FRAME_TIME;
        }
        assert!(guard.door_is_open);
    }
}
