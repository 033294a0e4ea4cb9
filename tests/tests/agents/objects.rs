//! Claims on benches, stacks and cover.

use crate::rig::FRAME;
use bitplan::{Agent, ClaimReason, Claims, Hindrance, Level, Planner, Setback, State, Status};
use yard::{Action, Bench, Cover, Domain, Goal, Stack, Verb};

bitplan::domain! {
    pub mod yard;
    type Bench = [Oak];
    type Stack = [Near, Far];
    type Cover;
    fixed distance(Stack): 1..=9;
    sensed logs(Stack): 0..=99;
    sensed carried: 0..=9;
    sensed steps: 0..=9;
    sensed rested;
    sensed behind: Option<Cover>;
    sensed has_fired;

    verb take(stack: Stack) { effect: logs(stack) -= 1, carried += 1; cost: distance(stack); }
    verb walk { effect: steps += 1; }
    verb sit(bench: Bench) { pre: steps >= 4; effect: rested; }
    verb hide(cover: Cover) { effect: behind = Some(cover); }
    verb fire { pre: behind != None; effect: has_fired; }

    goal load { want: carried >= 3; }
    goal clear { want: logs(Near) == 0; }
    goal rest { want: rested; }
    goal fight { want: has_fired; }

    init: distance(Far) = 5;
    level mill { objects: Cover = [Cart]; }
    level dock { objects: Cover = [Barrel]; }
}

struct Crew {
    members: Vec<(Agent<Domain>, yard::State)>,
    claims: Claims<Domain>,
}

impl Crew {
    fn new(claims: Claims<Domain>, goal: Goal, levels: &[&Level<Domain>]) -> Self {
        let member = |level: &&Level<Domain>| {
            (Agent::new().with_goals([goal]).with_search(bitplan::Search::Cheapest), level.initial_state())
        };
        Self { members: levels.iter().map(member).collect(), claims }
    }

    /// What each does once those who lost a race have planned again.
    fn settle(&mut self) -> Vec<Option<Action>> {
        for _ in 0..self.members.len() {
            for (agent, state) in &mut self.members {
                agent.think(state, &mut Planner::new(), &mut (), &self.claims, FRAME);
            }
            self.members.iter_mut().for_each(|(agent, _)| _ = agent.commit(&mut self.claims));
        }
        self.members.iter().map(|(agent, _)| agent.action()).collect()
    }

    /// Ends one's action. All see the same stacks.
    fn finish(&mut self, member: usize) {
        let (agent, state) = &mut self.members[member];
        state.apply(agent.action().unwrap(), &mut ()).unwrap();
        agent.report(Status::Success);
        let logs = Stack::ALL.map(|stack| state.get(yard::logs(stack)));
        self.stack(logs);
    }

    fn stack(&mut self, logs: [i32; 2]) {
        for (_, state) in &mut self.members {
            Stack::ALL
                .into_iter()
                .zip(logs)
                .for_each(|(stack, logs)| state.set(yard::logs(stack), logs).unwrap());
        }
    }

    fn setbacks(&self, member: usize) -> Vec<Setback> {
        self.members[member].0.setbacks().map(|(_, setback)| setback).collect()
    }

    /// Holder, object, reason and amount.
    fn listing(&self) -> Vec<String> {
        let line = |claim: &bitplan::Claim<Domain>| {
            let holder = self.members.iter().position(|(agent, _)| claim.is_held_by(agent)).unwrap();
            let object = claim.level().unwrap().name_of(claim.object()).unwrap();
            format!("{holder} {object} {:?} {}", claim.reason(), claim.amount().unwrap_or(0))
        };
        let mut lines: Vec<String> = self.claims.iter().map(line).collect();
        lines.sort();
        lines
    }

    fn save_and_load(&mut self, claims: Claims<Domain>) {
        let saves: Vec<_> =
            self.members.iter().map(|(agent, state)| (agent.save(state.level()), state.save())).collect();
        let saves: Vec<(_, _)> = postcard::from_bytes(&postcard::to_allocvec(&saves).unwrap()).unwrap();
        self.claims = claims;
        for ((agent, state), (saved_agent, saved_state)) in self.members.iter_mut().zip(saves).rev() {
            *state = State::restore(&saved_state, state.level()).value;
            *agent = Agent::restore(&saved_agent, state.level()).value;
            assert!(self.claims.restore(agent));
        }
    }
}

fn rules() -> Claims<Domain> {
    Claims::new()
        .with::<Bench>(Verb::Sit)
        .with::<Cover>(Verb::Hide)
        .with_fact(yard::behind())
        .with_amount::<Stack>(Verb::Take, yard::logs)
}

const WALK: Option<Action> = Some(Action::Walk);

#[test]
fn a_bench_for_two_takes_two() {
    let mut crew = Crew::new(rules(), Goal::Rest, &[&yard::MILL; 3]);
    crew.claims.set_places(&yard::MILL, Bench::Oak, 2);
    assert_eq!((crew.settle(), crew.setbacks(2)), (vec![WALK, WALK, None], vec![Setback::Claimed]));
    assert!(crew.claims.claim(&mut crew.members[0].0, Bench::Oak));
    assert!(!crew.claims.claim(&mut crew.members[2].0, Bench::Oak));
    crew.members[1].0.halt();
    crew.members.swap(1, 2);
    assert_eq!(crew.settle(), [WALK, WALK, None]);
    assert_eq!([&yard::MILL, &yard::DOCK].map(|level| crew.claims.places(level, Bench::Oak)), [2, 1]);
}

#[test]
fn a_goal_that_has_no_plan_anyway_is_impossible_and_not_claimed() {
    let mut crew = Crew::new(rules(), Goal::Rest, &[&yard::MILL; 2]);
    crew.settle();
    crew.members[1].0.set_allowed(Verb::Walk, false);
    assert_eq!((crew.settle(), crew.setbacks(1)), (vec![WALK, None], vec![Setback::Impossible]));
}

#[test]
fn a_claim_begins_a_few_steps_before_its_use() {
    let mut crew = Crew::new(rules().with_lookahead(Verb::Sit, 2), Goal::Rest, &[&yard::MILL; 2]);
    for _ in 0..2 {
        assert_eq!((crew.settle(), crew.listing().len()), (vec![WALK, WALK], 0));
        crew.finish(1);
    }
    crew.settle();
    assert_eq!(crew.listing(), ["1 Oak Plan 0"]);
    (0..2).for_each(|_| {
        crew.finish(0);
        crew.settle();
    });
    assert_eq!(crew.setbacks(0), [Setback::Claimed]);
    (0..3).for_each(|_| {
        crew.finish(1);
        crew.settle();
    });
    assert_eq!(crew.listing(), ["0 Oak Plan 0"]);
}

#[test]
fn a_stack_serves_as_many_as_it_has_logs_for() {
    let mut crew = Crew::new(rules(), Goal::Load, &[&yard::MILL; 4]);
    crew.stack([7, 2]);
    assert_eq!(crew.settle().iter().flatten().count(), 3);
    let (agent, state) = &crew.members[3];
    assert!(matches!(
        agent.why_no_plan(state, Goal::Load, &mut (), &crew.claims),
        Some(Hindrance::Claimed(_))
    ));
    assert_eq!(crew.setbacks(3), [Setback::Claimed]);
    let searches = |crew: &Crew| Vec::from_iter(crew.members[..3].iter().map(|(agent, _)| agent.searches()));
    let before = searches(&crew);
    for member in [2, 1, 0].repeat(3) {
        crew.finish(member);
        crew.settle();
    }
    assert_eq!(
        (searches(&crew), crew.listing(), crew.setbacks(3)),
        (before, vec![], vec![Setback::Impossible])
    );
}

#[test]
fn a_goal_is_not_met_while_others_still_have_their_share_to_take() {
    let mut crew = Crew::new(rules(), Goal::Load, &[&yard::MILL; 2]);
    crew.members[1].0.set_goals([Goal::Clear]);
    crew.stack([4, 0]);
    crew.settle();
    crew.finish(1);
    crew.settle();
    assert_eq!(crew.members[1].0.activity(), bitplan::Activity::Stuck);
    crew.members[0].0.set_goals([Goal::Rest]);
    assert_eq!(crew.settle()[1], Some(Action::Take { stack: Stack::Near }));
}

#[test]
fn cover_is_held_while_a_fact_holds_it_and_only_in_its_level() {
    let mut crew = Crew::new(rules(), Goal::Fight, &[&yard::MILL, &yard::MILL, &yard::DOCK]);
    for _ in 0..2 {
        crew.settle();
        crew.finish(0);
    }
    crew.settle();
    assert_eq!(crew.listing(), ["0 Cart Fact 0", "2 Barrel Plan 0"]);
    crew.members[0].1.set(yard::behind(), None).unwrap();
    crew.settle();
    assert_eq!(crew.listing(), ["1 Cart Plan 0", "2 Barrel Plan 0"]);
}

#[test]
fn an_agent_that_changes_level_leaves_its_claims_but_keeps_one_just_made() {
    let mut crew = Crew::new(rules(), Goal::Load, &[&yard::MILL]);
    assert!(crew.claims.claim(&mut crew.members[0].0, Bench::Oak));
    crew.settle();
    assert_eq!(crew.listing(), ["0 Oak Game 0"]);
    crew.members[0].1 = yard::DOCK.initial_state();
    assert!(crew.claims.claim(&mut crew.members[0].0, yard::dock::BARREL));
    crew.settle();
    assert_eq!(crew.listing(), ["0 Barrel Game 0"]);
}

#[test]
fn claims_of_every_kind_are_saved_but_not_one_that_was_released() {
    let mut crew = Crew::new(rules(), Goal::Load, &[&yard::MILL; 3]);
    crew.stack([4, 0]);
    crew.members[1].0.set_goals([Goal::Rest]);
    crew.members[1].1.set(yard::behind(), Some(yard::mill::CART)).unwrap();
    crew.settle();
    assert!(Stack::ALL.into_iter().all(|stack| crew.claims.claim(&mut crew.members[2].0, stack)));
    crew.claims.release_for(&crew.members[2].0, Stack::Near);
    crew.claims.release_for(&crew.members[0].0, Stack::Far);
    let listing = ["0 Near Plan 1", "0 Near Plan 2", "1 Cart Fact 0", "1 Oak Plan 0", "2 Far Game 0"];
    assert_eq!(crew.listing(), listing);
    crew.save_and_load(rules());
    assert_eq!(
        (crew.listing(), crew.setbacks(2)),
        (listing.map(String::from).into(), vec![Setback::Claimed])
    );
    crew.settle();
    assert_eq!(crew.listing(), listing);
    assert_eq!(crew.claims.iter().filter(|claim| claim.reason() == ClaimReason::Game).count(), 1);
}
