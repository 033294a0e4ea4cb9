//! Trees that command characters who may be gone, or who have orders already.

use crate::crowd::claims::yard::{self, Domain, Goal, Verb};
use crate::rig::{FRAME, Play, Rig};
use bitplan::Status::{Failure, Running, Success};
use bitplan::{Agent, AgentId, Crowd};

type Soldier = Rig<Domain, ()>;

bitplan::behavior! {
    tree Lead(squad: &mut Vec<Soldier>) { achieve(Goal::Rest, squad.first_mut()); }
    tree Own(soldier: &mut Soldier) { achieve(Goal::Fight); }
    tree Order((soldier, goal): (&mut Soldier, Goal)) { achieve(goal, soldier); }
}

fn soldier() -> Soldier {
    Soldier::new(&yard::MILL, Agent::new().with_goals([Goal::Rest]))
}

#[test]
fn achieve_fails_when_its_character_is_gone() {
    let (mut tree, mut squad) = (Lead::new(0), vec![soldier()]);
    assert_eq!(tree.tick(&mut squad, FRAME), Running);
    assert_eq!(tree.tick(&mut Vec::new(), FRAME), Failure);
    assert_eq!(tree.tick(&mut squad, FRAME), Running);
    tree.halt(&mut Vec::new());
    assert_eq!(squad[0].log(), "walk");
}

#[test]
fn the_first_tree_is_served_and_the_second_waits_its_turn() {
    let (mut lead, mut own, mut squad) = (Lead::new(0), Own::new(0), vec![soldier()]);
    for _ in 0..50 {
        assert_eq!((lead.tick(&mut squad, FRAME), own.tick(&mut squad[0], FRAME)), (Running, Running));
    }
    own.halt(&mut squad[0]);
    assert_eq!((squad[0].log().as_str(), squad[0].agent.searches()), ("walk", 1));
    squad[0].answer = Success;
    let statuses = [(); 6].map(|()| (lead.tick(&mut squad, FRAME), own.tick(&mut squad[0], FRAME)));
    assert_eq!(statuses[4..], [(Success, Running), (Running, Success)]);
    assert_eq!(squad[0].log(), "walk, walk, walk, sit(Oak), hide(Cart), fire");
}

#[test]
fn instances_of_one_tree_take_turns_too_and_outlast_a_save() {
    let (mut trees, mut soldier) =
        ([Goal::Rest, Goal::Fight, Goal::Load].map(|goal| (Order::new(0), goal)), soldier());
    soldier.set(yard::logs(yard::Stack::Near), 9);
    let frames = |soldier: &mut Soldier, trees: &mut [(Order, Goal)]| {
        for _ in 0..30 {
            trees.iter_mut().for_each(|(tree, goal)| assert_eq!(tree.tick((soldier, *goal), FRAME), Running));
            soldier.agent = Agent::restore(&soldier.agent.save(&yard::MILL), &yard::MILL).value;
        }
        (soldier.log(), soldier.agent.searches())
    };
    assert_eq!(frames(&mut soldier, &mut trees), ("walk".into(), 1));
    // The first is dropped without a halt.
    assert_eq!(frames(&mut soldier, &mut trees[1..]), ("halt walk, hide(Cart)".into(), 2));
}

#[test]
fn an_agent_whose_tree_has_vanished_goes_back_to_its_own_goals() {
    let mut soldier = soldier();
    Own::new(0).tick(&mut soldier, FRAME);
    assert_eq!(soldier.wait(9), "hide(Cart)");
    assert_eq!(soldier.wait(1), "halt hide, walk");
}

#[test]
fn a_vanished_tree_does_not_block_one_that_always_starts_afresh() {
    let mut soldier = soldier();
    Own::new(0).tick(&mut soldier, FRAME);
    (0..12).for_each(|_| _ = Order::new(0).tick((&mut soldier, Goal::Rest), FRAME));
    assert_eq!(soldier.log(), "hide(Cart), halt hide, walk");
}

bitplan::behavior! {
    tree Duck((crowd, id): (&mut Crowd<Domain>, AgentId)) { achieve(yard::behind().is(Some(yard::mill::CART)), crowd.agent_mut(id)); }
    tree Hasty((crowd, id): (&mut Crowd<Domain>, AgentId)) { achieve(Goal::Fight, crowd.agent_mut(id)); }
    tree Waiter((crowd, id): (&mut Crowd<Domain>, AgentId)) { achieve(Goal::Fight, crowd.agent_mut(id), wait: 5 * FRAME); }
}

/// A crowd of two who have no goals of their own.
fn pair() -> (Crowd<Domain>, [AgentId; 2]) {
    let mut crowd = Crowd::new(&yard::MILL);
    let ids = [(); 2].map(|()| crowd.spawn(Agent::new().with_goals::<Goal>([])));
    (crowd, ids)
}

#[test]
fn achieve_can_wait_for_a_claim_which_outlasts_the_holders_node() {
    let (mut crowd, [first, second]) = pair();
    let mut duck = Duck::new(0);
    assert_eq!(
        (0..9)
            .map(|_| (duck.tick((&mut crowd, first), FRAME), crowd.play(1)).0)
            .find(|status| *status != Running),
        Some(Success)
    );

    let (mut hasty, mut waiter) = (Hasty::new(0), Waiter::new(0));
    assert_eq!(
        (0..9).position(|_| (hasty.tick((&mut crowd, second), FRAME), crowd.wait(1)).0 == Failure),
        Some(1)
    );
    assert_eq!(
        (0..9).position(|_| (waiter.tick((&mut crowd, second), FRAME), crowd.wait(1)).0 == Failure),
        Some(6)
    );
    waiter.tick((&mut crowd, second), FRAME);
    crowd.set(first, yard::behind(), None).unwrap();
    assert_eq!(crowd.wait(1), "1 hide(Cart)");

    // Waiting does not help where there is no plan at all.
    crowd.agent_mut(second).set_allowed(Verb::Fire, false);
    crowd.wait(1);
    assert_eq!(waiter.tick((&mut crowd, second), FRAME), Failure);
}

#[test]
fn achieve_runs_while_its_search_waits_and_a_halted_node_gives_an_order() {
    let (mut crowd, [id, _]) = pair();
    let mut tree = Hasty::new(0);
    crowd.set_budget(Some(0));
    assert!((0..30).all(|_| tree.tick((&mut crowd, id), FRAME) == Running && crowd.wait(1).is_empty()));
    crowd.set_budget(None);
    assert_eq!(crowd.wait(1), "0 hide(Cart)");
    tree.halt((&mut crowd, id));
    assert_eq!(crowd.wait(3), "0 halt hide");
}
