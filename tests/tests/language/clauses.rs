//! `claims:`, `keep:` and `while:`, as the tables and a planner show them.

use bitplan::explain::Cause;
use bitplan::{Domain, Instance, NoPlan, Planner};
use bitplan_tables::model::FactId;
use bitplan_tables::{MethodId, TRUE};
use camp::Goal;

bitplan::domain! {
    mod camp;
    type Place = [Well, Shed];
    type Cover = [Wall];

    sensed at: Place;
    sensed aim: Option<Place>;
    shared stock(Place): 0..=9;
    #[claims]
    sensed behind: Option<Cover>;
    sensed hour: 0..=23;
    sensed raining;
    var rested;
    var prayed;

    verb sleep(place: Place) { claims: place; claims: place; effect: rested; cost: if raining { 5 } else { 1 }; }
    verb take { claims: at, stock(at); effect: stock(at) -= 1; }
    verb scout { claims: aim; }
    verb hide(cover: Cover) { effect: behind = Some(cover); }
    verb pray { effect: prayed; }

    task evening {
        method quiet { while: !raining; do: pray; }
        method noisy { do: scout; }
    }

    goal rest { keep: rested; }
    goal mass { while: hour == 18; want: prayed; }
    goal vespers { while: hour >= 18; do: evening; }
}

// The new words are still free as names.
bitplan::domain! {
    mod words;
    const pool = 2;
    type Pool = pool(pool);
    #[claims]
    sensed claims: Option<Pool>;
    var keep;
    verb claims(keep: Pool) { claims: claims, keep; effect: keep; }
    goal keep { keep: keep; while: claims != None; }
}

/// Each operator as `action: claims`.
fn claims_of<D: Domain>(level: &bitplan::Level<D>) -> Vec<String> {
    let tables = level.tables();
    let (rows, claims, facts, names) =
        (tables.operators().rows, tables.claims(), tables.facts(), tables.names());
    let number = |field| {
        let (fact, mut arguments) = facts.rows.get(facts.row_of_field.get(field));
        format!("{}({})", names.facts.get(fact), names.objects.get(arguments.next().unwrap()))
    };
    let show = |row| {
        let (verb, arguments) = rows.get(row);
        let places = claims.places.get(row).map(|object| names.objects.get(object).to_owned());
        let claimed: Vec<_> = places.chain(claims.numbers.get(row).map(number)).collect();
        format!("{}: {}", D::Action::from_parts(verb, arguments), claimed.join(" "))
    };
    (0..rows.count()).map(show).collect()
}

#[test]
fn each_operator_has_definite_claims() {
    let expected = [
        "sleep(Well): Well",
        "sleep(Shed): Shed",
        "take: Well stock(Well)",
        "take: Shed stock(Shed)",
        "scout: Well",
        "scout: Shed",
        "scout: ",
        "hide(Wall): Wall",
        "pray: ",
    ];
    assert_eq!(claims_of(&camp::DEFAULT), expected);
    assert_eq!(Vec::from_iter(camp::DEFAULT.tables().claims().facts.iter()), [3]);
    assert_eq!([camp::Domain::HAS_CLAIMS, camp::Domain::HAS_POOLS], [true, false]);
    assert_eq!(claims_of(&words::DEFAULT)[1], "claims(Pool#0): Pool#0 Pool#1");
}

#[test]
fn a_domain_without_claims_has_no_lists() {
    let claims = bitplan_simplefps::LEVELS[0].tables().claims();
    assert_eq!([claims.places.len(), claims.numbers.len(), claims.facts.len()], [0; 3]);
}

#[test]
fn a_search_reads_while_at_its_start() {
    let (mut state, mut planner) = (camp::DEFAULT.initial_state(), Planner::new());
    for (goal, condition) in [(Goal::Mass, "hour == 18"), (Goal::Vespers, "hour >= 18")] {
        assert_eq!(planner.plan(&state, goal, &mut ()), Err(NoPlan::Impossible));
        let why = state.why_impossible(goal, &mut (), 10_000).unwrap();
        assert_eq!(why.cause, Cause::Invariant);
        assert_eq!(
            why.summary,
            format!("The goal's `while:` keeps it from beginning: `{condition}` is false (hour is 0).")
        );
    }
    state.set(camp::hour(), 18).unwrap();
    assert_eq!(planner.plan(&state, Goal::Mass, &mut ()).unwrap().to_string(), "pray");
    assert_eq!(planner.plan(&state, Goal::Vespers, &mut ()).unwrap().to_string(), "pray");
    state.set(camp::raining(), true).unwrap();
    assert_eq!(planner.plan(&state, Goal::Vespers, &mut ()).unwrap().to_string(), "scout");
}

#[test]
fn the_tables_say_what_is_kept_and_what_must_last() {
    let (goals, hierarchy) = (camp::DEFAULT.tables().goals(), camp::DEFAULT.tables().hierarchy());
    assert_eq!([0, 1, 2].map(|row| goals.kind(row) == bitplan_tables::GoalKind::Keep), [true, false, false]);
    assert_eq!([0, 1, 2].map(|row| goals.invariant(row).is_some()), [false, true, true]);
    assert_eq!([0, 1, 2].map(|id| hierarchy.method(MethodId(id)).invariant != TRUE), [true, false, false]);
}

#[test]
fn a_goal_is_told_just_the_facts_that_bear_on_it() {
    let tables = camp::DEFAULT.tables();
    let facts = tables.facts();
    let relevant = |declaration| {
        let mask: Vec<u64> = tables.goals().relevant(declaration).collect();
        let is_marked = |fact: &u32| {
            let slots = facts.rows.of(*fact).map(|row| facts.slot_of_row(FactId(*fact), row));
            slots.flat_map(|slot| facts.bits(slot).masks()).any(|(word, bits)| mask[word] & bits != 0)
        };
        Vec::from_iter((0..8).filter(is_marked).map(|fact| camp::Fact::NAMES[fact as usize]))
    };
    assert_eq!(relevant(Some(0)), ["raining", "rested"]);
    assert_eq!(relevant(Some(1)), ["hour", "prayed"]);
    assert_eq!(relevant(Some(2)), ["aim", "hour", "raining"]);
    assert_eq!(relevant(None), ["at", "aim", "stock", "raining"]);
}
