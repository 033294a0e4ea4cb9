//! Trees that command characters who may be gone, or who have orders already.

use crate::objects::yard::{self, Cover, Domain, Goal, Verb};
use crate::rig::{FRAME, Rig};
use bitplan::Status::{Failure, Running, Success};
use bitplan::{Actor, Agent, Claims};
use std::cell::RefCell;
use std::rc::Rc;

type Soldier = Rig<Domain, ()>;

bitplan::behavior! {
    tree Lead(squad: &mut Vec<Soldier>) { achieve(Goal::Rest, squad.first_mut()); }
    tree Own(soldier: &mut Soldier) { achieve(Goal::Fight); }
    tree Order((soldier, goal): (&mut Soldier, Goal)) { achieve(goal, soldier); }
    tree Patient(soldier: &mut Soldier) { achieve(Goal::Fight, wait: 5 * FRAME); }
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

#[test]
fn achieve_can_wait_for_a_claim_which_outlasts_the_holders_node() {
    let claims = Rc::new(RefCell::new(Claims::new().with::<Cover>(Verb::Hide).with_fact(yard::behind())));
    let [mut first, mut second] = [(); 2].map(|()| soldier());
    (first.claims, second.claims, first.answer) = (Some(claims.clone()), Some(claims.clone()), Success);
    bitplan::behavior! { tree Duck(soldier: &mut Soldier) { achieve(yard::behind().is(Some(yard::mill::CART))); } }
    assert_eq!(Duck::new(0).tick(&mut first, FRAME), Success);

    let mut tree = Patient::new(0);
    assert_eq!(Own::new(0).tick(&mut second, FRAME), Failure);
    assert_eq!((0..9).position(|_| tree.tick(&mut second, FRAME) == Failure), Some(5));
    tree.tick(&mut second, FRAME);
    first.halt_agent();
    assert_eq!((tree.tick(&mut second, FRAME), second.log().as_str()), (Running, "hide(Cart)"));

    // Waiting does not help where there is no plan at all.
    second.agent.set_allowed(Verb::Fire, false);
    assert_eq!(tree.tick(&mut second, FRAME), Failure);
}
