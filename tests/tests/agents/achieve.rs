//! Planned behavior inside trees.

use crate::rig::{FRAME, Rig};
use crate::worlds::Senses;
use crate::worlds::home::{self, Goal};
use bitplan::{Agent, Condition, Status};

type Home = Rig<home::Domain, Senses>;

struct Pair {
    first: Home,
    second: Home,
    order: Condition<home::Domain>,
}

bitplan::behavior! {
    tree Evening(npc: &mut Home) {
        guard(!npc.state.get(home::raining())) {
            selector {
                achieve(Goal::Wealth);
                achieve(Goal::Dine);
                sequence { achieve(Goal::Shelter); achieve(home::wood().at_least(10)); }
            }
        }
    }

    tree Hopeless(npc: &mut Home) {
        selector { achieve(Goal::Wealth); achieve(Goal::Dine); }
    }

    tree Chores(pair: &mut Pair) {
        parallel_sequence { achieve(&pair.order, pair.first); achieve(Goal::Shelter, &mut pair.second); }
    }
}

fn npc(answer: Status) -> Home {
    let mut npc = Home::new(&home::DEFAULT, Agent::new());
    npc.answer = answer;
    npc
}

#[test]
fn it_fails_without_a_plan_and_succeeds_with_its_last_action() {
    let (mut tree, mut npc) = (Evening::new(0), npc(Status::Success));
    let statuses = [(); 3].map(|()| tree.tick(&mut npc, FRAME));
    assert_eq!(statuses, [Status::Running, Status::Running, Status::Success]);
    assert_eq!(npc.log(), "open_door, walk_in, chop(Oak), chop(Oak)");
    assert_eq!(tree.tick(&mut npc, FRAME), Status::Success);
    assert_eq!(npc.log(), "");
}

#[test]
fn halting_it_halts_the_running_action() {
    let (mut tree, mut npc) = (Evening::new(0), npc(Status::Running));
    tree.tick(&mut npc, FRAME);
    tree.halt(&mut npc);
    tree.tick(&mut npc, FRAME);
    npc.set(home::raining(), true);
    assert_eq!(tree.tick(&mut npc, FRAME), Status::Failure);
    assert_eq!(npc.log(), "open_door, halt open_door, open_door, halt open_door");
}

#[test]
fn failing_on_every_tick_does_not_search_on_every_tick() {
    let (mut tree, mut npc) = (Hopeless::new(0), npc(Status::Running));
    assert!((0..100).all(|_| tree.tick(&mut npc, FRAME) == Status::Failure));
    assert_eq!(npc.agent.searches(), 2);
    npc.set(home::apple(), true);
    assert_eq!(tree.tick(&mut npc, FRAME), Status::Running);
}

#[test]
fn it_follows_a_goal_that_changes_and_can_name_its_character() {
    let (first, second) = (npc(Status::Running), npc(Status::Running));
    let (mut tree, mut pair) = (Chores::new(0), Pair { first, second, order: home::wood().at_least(5) });
    tree.tick(&mut pair, FRAME);
    pair.order = home::wood().at_least(15);
    tree.tick(&mut pair, FRAME);
    pair.order = home::rich().is(true);
    assert_eq!(tree.tick(&mut pair, FRAME), Status::Failure);
    assert_eq!([pair.first.log(), pair.second.log()], ["chop(Oak), halt chop", "open_door, halt open_door"]);
}
