//! Facts that all characters share.

use crate::rig::FRAME;
use bitplan::save::SavedState;
use bitplan::{Agent, ErrorKind, Planner, State, World};
use fastrand::Rng;
use orchard::{Action, DEFAULT, Goal, Tree};

bitplan::domain! {
    mod orchard;
    type Tree = [Ash, Elm, Oak];
    shared apples(Tree): 0..=99;
    sensed basket: 0..=99;
    shared nest: Option<Tree>;
    sensed perch: Tree;
    shared raining;
    verb pick(tree: Tree) { pre: perch == tree; effect: apples(tree) -= 1, basket += 1; }
    verb climb(tree: Tree) { effect: perch = tree, if nest == Some(tree) { nest = None }; }
    verb nestle { pre: !raining; effect: nest = Some(perch); }
    goal gather { want: basket >= 2; }
}

fn world() -> World<orchard::Domain> {
    World::new(&DEFAULT.initial_state())
}

/// The other side is what a game did before: whole states, and a copy of each change into all of them.
#[test]
fn characters_in_a_world_act_as_if_each_change_were_copied_to_all() {
    let (mut rng, mut world) = (Rng::with_seed(1), world());
    let (mut joined, mut whole) = (vec![world.character(); 3], vec![DEFAULT.initial_state(); 3]);
    let actions: Vec<Action> = DEFAULT.actions().collect();
    for _ in 0..500 {
        let (who, tree, action) =
            (rng.usize(..3), Tree::ALL[rng.usize(..3)], actions[rng.usize(..actions.len())]);
        let count = rng.i32(0..4);
        world.set(orchard::apples(tree), count).unwrap();
        whole[who].set(orchard::apples(tree), count).unwrap();
        assert_eq!(joined[who].apply(action, &mut ()).is_ok(), whole[who].apply(action, &mut ()).is_ok());
        let actor = whole[who].clone();
        for (state, twin) in whole.iter_mut().zip(&joined) {
            state.set(orchard::nest(), actor.get(orchard::nest())).unwrap();
            for tree in Tree::ALL {
                state.set(orchard::apples(tree), actor.get(orchard::apples(tree))).unwrap();
            }
            assert_eq!(state, twin);
        }
    }
    assert!(joined.iter().all(|state| state.get(orchard::basket()) > 0));
}

#[test]
fn a_detached_state_and_a_search_leave_the_world_alone() {
    let mut world = world();
    world.set(orchard::apples(Tree::Elm), 5).unwrap();
    let (state, mut planner) = (world.character(), Planner::new());
    let mut trial = state.detached();
    for action in planner.plan(&state, Goal::Gather, &mut ()).unwrap().iter() {
        trial.apply(action, &mut ()).unwrap();
    }
    assert_eq!((trial.get(orchard::apples(Tree::Elm)), world.get(orchard::apples(Tree::Elm))), (3, 5));
}

#[test]
fn a_world_refuses_a_character_s_own_fact() {
    let error = world().set(orchard::basket(), 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotShared);
    assert!(error.to_string().contains("`basket`"), "{error}");
}

#[test]
fn only_a_change_that_bears_on_an_agent_costs_it_a_thought() {
    let (mut world, mut agent, mut planner) = (world(), Agent::new(), Planner::new());
    world.set(orchard::apples(Tree::Ash), 5).unwrap();
    let state = world.character();
    let mut spent = || {
        planner.begin_frame(1000);
        _ = agent.tick(&state, &mut planner, &mut (), FRAME);
        (1000 - planner.frame_budget_left().unwrap(), agent.action())
    };
    (0..3).for_each(|_| _ = spent());
    world.set(orchard::raining(), true).unwrap();
    world.set(orchard::apples(Tree::Oak), 9).unwrap();
    assert_eq!(spent(), (0, Some(Action::Pick { tree: Tree::Ash })));
    world.set(orchard::apples(Tree::Ash), 0).unwrap();
    assert_ne!(spent().0, 0);
}

#[test]
fn shared_facts_are_saved_once() {
    let mut world = world();
    let mut state = world.character();
    world.set(orchard::apples(Tree::Oak), 7).unwrap();
    state.set(orchard::basket(), 3).unwrap();
    let [own, shared] = [state.save(), world.save()].map(|save| serde_json::to_string(&save).unwrap());
    assert!(!own.contains("apples") && !shared.contains("basket"));

    let restore = |text| State::restore(&serde_json::from_str::<SavedState>(text).unwrap(), &DEFAULT).value;
    let (world, mut restored) = (World::new(&restore(&shared)), restore(&own));
    restored.join(&world).unwrap();
    assert_eq!(restored, state);
}
