//! The facts of a crowd, its ids and its runs.

use crate::rig::{FRAME, Play, reloaded};
use bitplan::{Agent, Crowd, ErrorKind, Status};
use fastrand::Rng;
use orchard::{Goal, Tree};

bitplan::domain! {
    mod orchard;
    type Tree = [Pippin, Russet, Codlin];
    shared apples(Tree): 0..=40;
    sensed at: Tree;
    shared ladder: Option<Tree>;
    sensed basket: 0..=9;
    shared raining;
    sensed tired;
    derived in_reach = apples(at) > 0 && ladder == Some(at);
    verb pick { pre: in_reach; effect: apples(at) -= 1, basket += 1; }
    verb shelter { pre: raining; effect: !tired; }
    goal fill { want: basket >= 1; }
    goal rest { want: !tired; }
}

#[test]
fn agents_believe_what_they_would_if_each_shared_change_were_copied_to_all() {
    let (mut crowd, rng) = (Crowd::new(&orchard::DEFAULT), &mut Rng::with_seed(1));
    let ids = [(); 3].map(|()| crowd.spawn(Agent::new()));
    let mut copies = vec![orchard::DEFAULT.initial_state(); 3];
    for _ in 0..500 {
        let (who, tree, number) = (rng.usize(..3), Tree::ALL[rng.usize(..3)], rng.i32(0..=9));
        let (fact, value, is_shared): (_, bitplan::Value, _) = match rng.u8(..6) {
            0 => (orchard::apples(tree).fact(), number.into(), true),
            1 => (orchard::ladder().fact(), rng.bool().then_some(tree).into(), true),
            2 => (orchard::raining().fact(), rng.bool().into(), true),
            3 => (orchard::at().fact(), tree.into(), false),
            4 => (orchard::basket().fact(), number.into(), false),
            _ => (orchard::tired().fact(), rng.bool().into(), false),
        };
        crowd.set_value(Some(ids[who]), fact, value).unwrap();
        for (_, copy) in copies.iter_mut().enumerate().filter(|(index, _)| is_shared || *index == who) {
            copy.set_value(fact, value).unwrap();
        }
        crowd.tick(FRAME, |_| ());
        for (id, copy) in ids.into_iter().zip(&copies) {
            assert_eq!(crowd.state(id), *copy);
            assert_eq!(
                (crowd.get(id, orchard::at()), crowd.get(id, orchard::in_reach())),
                (copy.get(orchard::at()), copy.get(orchard::in_reach()))
            );
        }
    }
    let loaded = reloaded(&crowd);
    assert!(ids.into_iter().zip(&copies).all(|(id, copy)| loaded.state(id) == *copy));
}

#[test]
fn a_slip_is_an_error_that_names_its_cause() {
    let mut crowd = Crowd::new(&orchard::DEFAULT);
    let id = crowd.spawn(Agent::new());
    assert_eq!(crowd.set_shared(orchard::basket(), 1).unwrap_err().kind(), ErrorKind::NotShared);
    assert_eq!(crowd.set(id, orchard::basket(), 10).unwrap_err().kind(), ErrorKind::OutOfRange);
    crowd.despawn(id);
    let heir = crowd.spawn(Agent::new());
    assert_eq!(heir.index(), id.index());
    assert_eq!(crowd.set(id, orchard::basket(), 1).unwrap_err().kind(), ErrorKind::UnknownAgent);
    assert_eq!((crowd.contains(id), crowd.get(heir, orchard::basket())), (false, 0));
    assert!(crowd.despawn(id).is_none());
}

#[test]
fn an_answer_about_a_run_that_has_ended_is_ignored() {
    let mut crowd = Crowd::new(&orchard::DEFAULT);
    let id = crowd.spawn(Agent::new().with_goals([Goal::Rest]));
    crowd.set_shared(orchard::raining(), true).unwrap();
    crowd.set(id, orchard::tired(), true).unwrap();
    crowd.wait(1);
    let first = crowd.run(id).unwrap();
    crowd.report(first, Status::Success);
    assert_eq!(crowd.wait(1), "0 shelter");
    crowd.report(first, Status::Failure);
    assert!(crowd.apply(first, &mut ()).is_err());
    assert_eq!((crowd.doing(id).as_str(), crowd.get(id, orchard::tired())), ("shelter", true));

    // One that is no longer applicable fails.
    crowd.set_shared(orchard::raining(), false).unwrap();
    assert!(crowd.apply(crowd.run(id).unwrap(), &mut ()).is_err());
    assert_eq!(crowd.agent(id).bans().count(), 1);
}

#[test]
fn only_a_change_that_bears_on_an_agent_costs_it_a_thought() {
    let mut crowd = Crowd::new(&orchard::DEFAULT);
    let id = crowd.spawn(Agent::new().with_goals([Goal::Rest]));
    crowd.set(id, orchard::tired(), true).unwrap();
    crowd.wait(2);
    crowd.set_shared(orchard::apples(Tree::Pippin), 7).unwrap();
    assert_eq!((crowd.wait(1).as_str(), crowd.work()), ("", 0));
    crowd.set_shared(orchard::raining(), true).unwrap();
    assert_eq!(crowd.wait(1), "0 shelter");
}

#[test]
fn a_damaged_save_is_refused() {
    let mut crowd = Crowd::new(&orchard::DEFAULT);
    crowd.set_shared(orchard::apples(Tree::Pippin), 37).unwrap();
    let text = serde_json::to_string(&crowd.save()).unwrap();
    let error = serde_json::from_str::<bitplan::save::SavedCrowd>(&text.replace(":37}", ":38}")).unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}
