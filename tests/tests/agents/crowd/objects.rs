//! Objects that come and go, in pools and by edits of the level.

use crate::rig::{FRAME, Play, reloaded};
use bitplan::{Agent, Crowd, ErrorKind, Planner, State, Utility};
use dock::{Action, Crate, Domain, Goal, Shed};
use std::cell::RefCell;

bitplan::domain! {
    mod dock;
    type Crate = pool(2);
    type Shed = [Quay, ..];
    shared open(Shed);
    shared weight(Crate): 0..=9;
    shared stored(Crate);
    sensed seen(Crate);
    sensed hand: Option<Crate>;
    sensed home: Option<Shed>;
    hook worth(load: Crate) -> Utility = 1.0;
    derived crates = count(|load: Crate| !stored(load));
    verb lift(load: Crate) { pre: hand == None; effect: hand = Some(load); }
    verb store(load: Crate, shed: Shed) { claims: shed; pre: hand == Some(load), open(shed), weight(load) < 9; effect: hand = None, stored(load); }
    job haul(load: Crate) { want: stored(load); utility: worth(load); }
    goal look(load: Crate) { when: false; want: seen(load), home == None; }
    init: open(Quay);
}

fn ground(crowd: &mut Crowd<Domain>) -> String {
    let mut orders = Vec::new();
    while crowd.is_grounding() {
        orders.extend(Some(crowd.wait(1)).filter(|orders| !orders.is_empty()));
    }
    orders.join(", ")
}

#[test]
fn a_new_object_is_planned_with_at_once_and_a_removed_one_is_gone() {
    let mut crowd = Crowd::new(&dock::DEFAULT);
    let id = crowd.spawn(Agent::new());
    assert_eq!((crowd.wait(3).as_str(), crowd.get_shared(dock::crates())), ("", 0));
    let old: Crate = crowd.add().unwrap();
    assert_eq!(crowd.play(2), "0 lift(Crate#0), 0 store(Crate#0, Quay)");
    crowd.set_shared(dock::stored(old), false).unwrap();
    crowd.set_shared(dock::weight(old), 5).unwrap();
    crowd.set(id, dock::seen(old), true).unwrap();
    crowd.play(1);
    crowd.wait(1);
    let run = crowd.run(id).unwrap();

    // Its slot is used again before the next tick.
    crowd.remove(old).unwrap();
    let new: Crate = crowd.add().unwrap();
    assert_ne!(new, old);
    assert_eq!(
        (crowd.get(id, dock::hand()), crowd.get(id, dock::seen(new)), crowd.get_shared(dock::weight(new))),
        (None, false, 0)
    );
    assert_eq!(crowd.set(id, dock::hand(), Some(old)).unwrap_err().kind(), ErrorKind::UnknownObject);
    assert_eq!(crowd.remove(old).unwrap_err().kind(), ErrorKind::UnknownObject);
    crowd = reloaded(&crowd);
    assert_eq!(crowd.run(id), Some(run));
    assert_eq!(crowd.wait(1), "0 halt store, 0 lift(Crate#0)");
    assert_eq!(crowd.agent(id).action(), Some(Action::Lift { load: new }));
    assert!(crowd.objects::<Crate>().eq([new]));
}

#[test]
fn a_full_pool_and_an_object_of_no_pool_are_errors() {
    let mut crowd = Crowd::new(&dock::DEFAULT);
    let kinds = [(); 3].map(|()| crowd.add::<Crate>().err().map(|error| error.kind()));
    assert_eq!(kinds, [None, None, Some(ErrorKind::PoolFull)]);
    assert_eq!(crowd.remove(Shed::Quay).unwrap_err().kind(), ErrorKind::NotRemovable);
}

struct Spy<'a>(&'a RefCell<Vec<Crate>>);

impl dock::Hooks for Spy<'_> {
    fn worth(&mut self, load: Crate) -> Utility {
        self.0.borrow_mut().push(load);
        1.0
    }
}

#[test]
fn hooks_plans_and_saved_states_know_an_object_by_its_id() {
    let (mut crowd, asked) = (Crowd::new(&dock::DEFAULT), RefCell::new(Vec::new()));
    let id = crowd.spawn(Agent::new());
    let old: Crate = crowd.add().unwrap();
    crowd.remove(old).unwrap();
    let load: Crate = crowd.add().unwrap();
    crowd.tick(FRAME, |_| Spy(&asked));
    assert!(!asked.borrow().is_empty());
    assert!(asked.borrow().iter().all(|other| *other == load));

    let (state, mut planner) =
        (State::restore(&crowd.state(id).save(), &dock::DEFAULT).value, Planner::new());
    assert_eq!(state, crowd.state(id));
    assert_eq!(
        planner.plan(&state, Goal::Haul { load }, &mut ()).unwrap().first(),
        Some(Action::Lift { load })
    );
    assert!(planner.plan(&state, Goal::Haul { load: old }, &mut ()).is_err());
    assert!(!state.is_applicable(Action::Lift { load: old }, &mut ()));
}

#[test]
fn edits_join_the_next_grounding_and_outlive_a_save() {
    for saves in [false, true] {
        let mut crowd = Crowd::new(&dock::DEFAULT).with_budget(1);
        let id = crowd.spawn(Agent::new());
        let north: Shed = crowd.edit_level(|builder| builder.add("north")).unwrap();
        crowd.wait(2);
        assert!(crowd.is_grounding());
        let south = crowd.edit_level(|builder| {
            let south: Shed = builder.add("south")?;
            builder.set(dock::open(north), true)?;
            builder.set(dock::open(Shed::Quay), false).map(|()| south)
        });
        assert!(
            crowd
                .edit_level(|builder| builder.add::<Shed>("east").and_then(|_| builder.add::<Shed>("north")))
                .is_err()
        );
        if saves {
            crowd = reloaded(&crowd);
        }
        let load: Crate = crowd.add().unwrap();
        crowd.set(id, dock::seen(load), true).unwrap();
        ground(&mut crowd);
        assert!(crowd.objects::<Shed>().eq([Shed::Quay, north, south.unwrap()]));
        assert!(crowd.get(id, dock::seen(load)));
        assert!(crowd.play(99).ends_with("0 store(Crate#0, north)"));
    }
}

#[test]
fn an_object_that_leaves_the_level_is_gone_before_the_grounding_ends() {
    let mut crowd = Crowd::new(&dock::DEFAULT);
    let id = crowd.spawn(Agent::new());
    let north: Shed = crowd.edit_level(|builder| builder.add("north")).unwrap();
    ground(&mut crowd);
    crowd.set(id, dock::home(), Some(north)).unwrap();
    crowd.set_shared(dock::open(north), true).unwrap();
    crowd.claim(Shed::Quay);
    crowd.add::<Crate>().unwrap();
    crowd.play(1);
    assert_eq!(crowd.wait(1), "0 store(Crate#0, north)");
    crowd.set_budget(Some(0));
    crowd.edit_level(|builder| builder.remove(north)).unwrap();
    assert_eq!((crowd.wait(1).as_str(), crowd.get(id, dock::home())), ("0 halt store", None));
    crowd.set_budget(Some(2));
    assert_eq!(ground(&mut crowd), "");
    crowd.release(Shed::Quay);
    assert_eq!(crowd.wait(30), "0 store(Crate#0, Quay)");
}

#[test]
fn a_level_past_its_limit_is_reported_and_the_crowd_stays() {
    let mut crowd = Crowd::new(&dock::DEFAULT);
    let edit = crowd.edit_level(|builder| {
        builder.set_ground_limit(3);
        builder.add::<Shed>("north")
    });
    assert!(edit.is_ok());
    ground(&mut crowd);
    assert_eq!(crowd.grounding_error().unwrap().kind(), ErrorKind::TooLarge);
    assert_eq!(*crowd.level(), dock::DEFAULT);
}

#[test]
fn a_state_is_not_carried_over_to_an_unrelated_level() {
    let level = |name, shed| {
        let mut builder = dock::LevelBuilder::new(name);
        builder.add::<Shed>(shed).unwrap();
        builder.build().unwrap()
    };
    let state = level("port", "north").initial_state();
    let kinds = [("port", "north"), ("port", "south"), ("mill", "north")]
        .map(|(name, shed)| state.carry_over(&level(name, shed)).err().map(|error| error.kind()));
    assert_eq!(kinds, [None, Some(ErrorKind::UnknownObject), Some(ErrorKind::UnknownObject)]);
}
