//! Two agents, one medikit.

use crate::rig::FRAME;
use crate::worlds::keep::{self, Action, castle};
use bitplan::{Activity, Agent, Claims, Planner, Status};

struct Ward {
    agents: Vec<Agent<keep::Domain>>,
    claims: Claims<keep::Domain>,
    state: keep::State,
}

impl Ward {
    /// Three wounded agents, who have had time to share out two kits.
    fn new() -> Self {
        let agents = vec![Agent::new().with_goals([keep::Goal::Heal]); 3];
        let claims = Claims::new().with::<keep::Kit>(keep::Verb::UseKit);
        let mut ward = Self { agents, claims, state: keep::CASTLE.initial_state() };
        (0..3).for_each(|_| _ = ward.frame());
        assert_eq!(ward.frame(), [Some(castle::NEAR), Some(castle::FAR), None]);
        ward
    }

    /// The kit that each agent is after.
    fn frame(&mut self) -> Vec<Option<keep::Kit>> {
        for agent in &mut self.agents {
            agent.think(&self.state, &mut Planner::new(), &mut (), &self.claims, FRAME);
        }
        let commit = |agent: &mut Agent<_>| {
            _ = agent.commit(&mut self.claims);
            agent.upcoming().find_map(|step| if let Action::UseKit { kit } = step { Some(kit) } else { None })
        };
        self.agents.iter_mut().map(commit).collect()
    }
}

#[test]
fn the_agent_that_is_left_out_waits_without_searching() {
    let mut ward = Ward::new();
    let searches = ward.agents[2].searches();
    (0..50).for_each(|_| _ = ward.frame());
    assert_eq!((ward.agents[2].activity(), ward.agents[2].searches()), (Activity::Stuck, searches));
    assert!(ward.claims.is_held_by(&ward.agents[0], castle::NEAR));
}

#[test]
fn an_agent_says_why_it_has_no_plan() {
    let mut ward = Ward::new();
    let why = |ward: &Ward, index: usize| {
        let why = ward.agents[index].why_no_plan(&ward.state, keep::Goal::Heal, &mut (), &ward.claims);
        why.map(|why| why.display(&keep::CASTLE).to_string())
    };
    assert_eq!(why(&ward, 0), None);
    assert_eq!(
        why(&ward, 2).unwrap(),
        "a plan could use `use_kit(Near)`, but another agent has claimed its object"
    );
    ward.agents[0].report(Status::Failure);
    assert_eq!(why(&ward, 0).unwrap(), "a plan could use `walk(Stairs)`, but that action has just failed");
    ward.agents[1].set_allowed(keep::Verb::Walk, false);
    assert_eq!(
        why(&ward, 1).unwrap(),
        "a plan could use `walk(Stairs)`, but the agent may not use that verb"
    );
    [castle::NEAR, castle::FAR].into_iter().for_each(|kit| ward.state.set(keep::lies(kit), None).unwrap());
    assert!(why(&ward, 2).unwrap().contains("lies("));
}

#[test]
fn a_halt_frees_the_claim() {
    let mut ward = Ward::new();
    let mut dead = ward.agents.remove(0);
    assert_eq!(dead.halt(), Some(Action::Walk { to: castle::STAIRS }));
    assert_eq!(ward.frame(), [Some(castle::FAR), Some(castle::NEAR)]);
}

#[test]
fn a_drop_frees_the_claim() {
    let mut ward = Ward::new();
    ward.agents.remove(1);
    assert_eq!(ward.frame(), [Some(castle::NEAR), Some(castle::FAR)]);
}

#[test]
fn a_lost_plan_frees_the_claim() {
    let mut ward = Ward::new();
    ward.agents[0].report(Status::Failure);
    ward.frame();
    assert_eq!(ward.frame(), [None, Some(castle::FAR), Some(castle::NEAR)]);
}

#[test]
fn a_clone_does_not_share_the_claim() {
    let mut ward = Ward::new();
    ward.agents[2] = ward.agents[0].clone();
    assert_eq!(ward.frame(), [Some(castle::NEAR), Some(castle::FAR), None]);
}

#[test]
fn the_game_can_claim_for_an_agent() {
    let mut ward = Ward::new();
    let mut medic = Agent::new();
    assert!(!ward.claims.claim(&mut medic, castle::NEAR));
    ward.agents.remove(0);
    assert!(ward.claims.claim(&mut medic, castle::NEAR));
    assert_eq!(ward.frame(), [Some(castle::FAR), None]);
    ward.claims.release(castle::NEAR);
    assert_eq!(ward.frame(), [Some(castle::FAR), Some(castle::NEAR)]);
}
