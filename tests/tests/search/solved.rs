//! `#[solve]`, and what is solved without it.

use bitplan::__private::{Progress, Searcher, Settings};
use bitplan::{NoPlan, Planner};
use bitplan_compiler::driver::Driver;
use bitplan_tables::Tables;
use bitplan_tests::problem::Problem;

fn refusal(items: &str) -> String {
    let mut driver = Driver::default();
    assert!(driver.domain_text("domain.rs", &format!("bitplan::domain! {{ {items} }}")).is_none());
    driver.render()
}

/// The goal wants so many lamps lit, and its list has an entry for each set of them.
fn lamps(count: usize, attribute: &str) -> String {
    let lamps: Vec<_> = (0..count).map(|lamp| format!("L{lamp}")).collect();
    format!(
        "{attribute} mod hall; type Lamp = [{}]; sensed lit(Lamp);
        verb light(lamp: Lamp) {{ effect: lit(lamp); }}
        goal shine {{ want: all(|lamp: Lamp| lit(lamp)); }}",
        lamps.join(", ")
    )
}

#[test]
fn a_goal_that_cannot_be_solved_names_what_is_in_the_way() {
    for (items, cause) in [
        (
            "hook toll() -> Cost; verb go { effect: there; cost: toll(); }",
            "the verb `go` asks the hook `toll`",
        ),
        (
            "hook safe() -> bool; verb go { pre: safe(); effect: there; }",
            "the verb `go` asks the hook `safe`",
        ),
        (
            "sensed fuel: 0..=9; verb go { effect: there, fuel -= 1; }",
            "the verb `go` depends on the number `fuel`",
        ),
        (
            "sensed calm; verb go { effect: there; utility: if calm { 1 } else { 2 }; }",
            "`utility:` that varies",
        ),
    ] {
        let text = refusal(&format!("mod trip; var there; {items} #[solve] goal arrive {{ want: there; }}"));
        assert!(text.contains("cannot solve the goal `arrive`"), "{text}");
        assert!(text.contains(cause), "{text}");
    }
    let text = refusal(&lamps(30, "#[solve] #[limits(ground_size = 2000)]"));
    assert!(text.contains("too large"), "{text}");
    let text = refusal("mod trip; var there; #[solve] verb go { effect: there; }");
    assert!(text.contains("only a goal can be solved"), "{text}");
}

#[test]
fn a_list_is_cut_short_unless_it_is_demanded() {
    let list = |attribute| {
        let problem = Problem::from_rust(&format!("bitplan::domain! {{ {} }}", lamps(13, attribute)));
        let unsolved =
            bitplan_compiler::compile(&problem.domain, &problem.level, &Default::default()).unwrap();
        assert!(Tables::new(&unsolved).solutions().list(0).is_none());
        let list = problem.tables().solutions().list(0).unwrap();
        (list.entries(), list.bound(), problem.tables().bytes().len() - unsolved.len())
    };
    let (_, bound, bytes) = list("");
    assert!(bound.is_some());
    assert!(bytes <= 48_000, "{bytes} bytes");
    let (entries, bound, _) = list("#[solve]");
    assert_eq!(entries, 1 << 13);
    assert_eq!(bound, None);
}

#[test]
fn a_goal_is_solved_beside_numbers_and_hooks_that_it_does_not_rest_on() {
    bitplan::domain! {
        mod cellar;
        type Room = [Stairs, Vault, Well];
        sensed at: Room;
        sensed flooded(Room);
        var coins: 0..=9;
        hook luck() -> Cost = 1;
        verb walk(to: Room) { pre: !flooded(to); effect: at = to, coins = 0; cost: if flooded(Well) { 3 } else { 1 }; }
        verb wish { pre: at == Well; effect: coins += 1; cost: luck(); }
        #[solve]
        goal visit(room: Room) { want: at == room; }
        goal hoard { want: coins >= 2; }
    }
    use cellar::{Goal, Room};
    let mut state = cellar::DEFAULT.initial_state();
    let mut planner = Planner::new();
    assert_eq!(planner.plan(&state, Goal::Hoard, &mut ()).unwrap().cost(), 3);
    state.set(cellar::flooded(Room::Well), true).unwrap();
    let plan = planner.plan(&state, Goal::Visit { room: Room::Vault }, &mut ()).unwrap();
    assert_eq!(plan.cost(), 3);
    assert!(plan.is_cheapest());
    assert_eq!(planner.work(), 1);
    assert_eq!(planner.plan(&state, Goal::Visit { room: Room::Well }, &mut ()), Err(NoPlan::Impossible));
}

#[test]
fn two_facts_that_must_differ_take_an_entry_for_each_place() {
    let rooms: Vec<_> = (0..40).map(|room| format!("R{room}")).collect();
    let problem = Problem::from_rust(&format!(
        "bitplan::domain! {{ #[solve] mod maze; type Room = [{}]; sensed at: Room; sensed foe: Option<Room>; var rested;
            verb flee {{ effect: at = R1; }}
            verb rest {{ pre: foe != Some(at); effect: rested; }}
            goal recover {{ want: rested; }}
            init: foe = Some(R0); }}",
        rooms.join(", ")
    ));
    let searcher = &mut Searcher::default();
    assert_eq!(problem.search(searcher, Settings::default(), 1), Progress::Found);
    assert_eq!(problem.validate(searcher.best().operators), 2);
}
