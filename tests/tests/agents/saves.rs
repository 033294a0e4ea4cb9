//! Saves in mid-plan, across a patch, and damaged.

use crate::rig::Rig;
use crate::worlds::keep::{self, castle};
use crate::worlds::{Senses, home};
use bitplan::save::{SavedAgent, SavedState};
use bitplan::{Agent, State, Status};

type Save = (SavedState, SavedAgent);

/// What version 1 wrote for [`in_mid_plan`].
const FIXTURE: &str = include_str!("fixtures/castle.json");

bitplan::domain! {
    /// `keep` after a patch, which adds a fact, a verb and a room, and takes others away.
    #[allow(unread_fact)]
    mod patched;
    type Room;
    type Kit;
    sensed alarm;
    sensed has_key;
    sensed lies(Kit): Option<Room>;
    sensed locked(Room);
    sensed location: Room;
    fixed joins(Room, Room);
    fixed key_room: Room;

    verb shout { effect: alarm; }
    verb unlock(room: Room) { pre: has_key, locked(room), joins(location, room); effect: !locked(room); }
    verb take_key { pre: location == key_room, !has_key; effect: has_key; }
    verb walk(to: Room) { pre: joins(location, to), !locked(to); effect: location = to; }

    goal visit(room: Room) { want: location == room; }

    level castle {
        objects: Kit = [Far], Room = [Moat, Vault, Attic, Yard, Stairs, Hall];
        init: alarm, location = Moat, key_room = Attic, joins(Hall, Stairs), joins(Stairs, Hall),
            joins(Stairs, Attic), joins(Attic, Stairs), joins(Hall, Vault), joins(Hall, Yard);
    }
}

const REST_OF_THE_PLAN: &str = "take_key, walk(Stairs), walk(Hall), unlock(Vault), walk(Vault)";

/// On its way to the attic, for the key of the vault.
fn in_mid_plan() -> Save {
    let agent = Agent::new().with_goals([keep::Goal::Visit { room: castle::VAULT }]).with_margin(0.5);
    let mut rig = Rig::<_, ()>::new(&keep::CASTLE, agent);
    rig.agent.set_allowed(keep::Verb::UseKit, false);
    rig.agent.add_goal(keep::has_key().is(true).and(keep::location().is_not(castle::YARD)), -1.0);
    rig.set(keep::locked(castle::VAULT), true);
    assert_eq!(rig.play(1, Status::Success) + &rig.wait(1), "walk(Stairs)walk(Attic)");
    (rig.state.save(), rig.agent.save(&keep::CASTLE))
}

#[test]
fn an_agent_goes_on_from_text_and_from_bytes() {
    let from_bytes = postcard::from_bytes(&postcard::to_allocvec(&in_mid_plan()).unwrap()).unwrap();
    let from_value = serde_json::from_value(serde_json::to_value(in_mid_plan()).unwrap()).unwrap();
    let old: Save = serde_json::from_str(FIXTURE).unwrap();
    let rewritten = postcard::from_bytes(&postcard::to_allocvec(&old).unwrap()).unwrap();
    let saves: [Save; 4] = [old, rewritten, from_bytes, from_value];
    for save in saves {
        let (state, agent) = (State::restore(&save.0, &keep::CASTLE), Agent::restore(&save.1, &keep::CASTLE));
        assert_eq!((state.lost, agent.lost), (vec![], vec![]));
        assert_eq!(state.value.save(), in_mid_plan().0);
        let mut rig = Rig::<_, ()>::new(&keep::CASTLE, agent.value);
        rig.state = state.value;
        assert_eq!((rig.finish().as_str(), rig.agent.searches()), (REST_OF_THE_PLAN, 1));
    }
}

#[test]
fn an_old_save_loads_after_a_patch_and_reports_what_is_gone() {
    let (state, agent): Save = serde_json::from_str(FIXTURE).unwrap();
    let (state, agent) = (State::restore(&state, &patched::CASTLE), Agent::restore(&agent, &patched::CASTLE));
    let lost: Vec<_> = state.lost.iter().chain(&agent.lost).map(ToString::to_string).collect();
    let gone = ["the object `Near`", "the fact `healed`", "the action `use_kit`"];
    assert_eq!(lost, gone.map(|name| format!("{name} no longer exists")));
    let mut rig = Rig::<_, ()>::new(&patched::CASTLE, agent.value);
    rig.state = state.value;
    assert!(rig.state.get(patched::alarm()));
    assert_eq!((rig.finish().as_str(), rig.agent.searches()), (REST_OF_THE_PLAN, 1));
}

#[test]
fn another_level_and_values_that_no_longer_fit_are_reported() {
    bitplan::domain! { #[allow(unread_fact)] mod thrift; sensed wood: 0..=5; sensed coins; level camp {} }
    let mut state = home::DEFAULT.initial_state();
    state.set(home::wood(), 12).unwrap();
    let restored = State::restore(&state.save(), &thrift::CAMP);
    let lost: Vec<_> = restored.lost.iter().map(ToString::to_string).collect();
    assert!(lost[0].starts_with("the save was made in another level"));
    assert!(
        lost.ends_with(&["`coins = 0`", "`wood = 12`"].map(|name| format!("{name} is no longer possible")))
    );
    assert_eq!(restored.value, thrift::CAMP.initial_state());
}

#[test]
fn a_half_done_number_and_a_ban_survive_a_save() {
    let mut rig = Rig::<_, Senses>::wanting(&home::DEFAULT, home::coins().at_least(4));
    assert_eq!(rig.play(1, Status::Failure) + &rig.wait(1), "chop(Oak)chop(Pine)");
    rig.set(home::wood(), 5);
    let restored = Agent::restore(&rig.agent.save(&home::DEFAULT), &home::DEFAULT).value;
    assert!(restored.bans().eq(rig.agent.bans()));
    rig.agent = restored;
    assert_eq!((rig.wait(2).as_str(), rig.agent.upcoming().count()), ("", 2));
}

#[test]
fn damage_gives_an_error() {
    let save = in_mid_plan();
    let is_refused = |read: Option<Save>| read.is_none_or(|read| read == save);
    let json = serde_json::to_string(&save).unwrap();
    let (text, bytes) = (json.as_bytes(), postcard::to_allocvec(&save).unwrap());
    let damaged = |bytes: &[u8], place: usize| {
        let mut bytes = bytes.to_vec();
        bytes[place] ^= 1 << (place % 7);
        bytes
    };
    for place in 0..text.len() {
        assert!(is_refused(serde_json::from_slice(&damaged(text, place)).ok()), "byte {place}");
    }
    for place in 0..bytes.len() {
        assert!(is_refused(postcard::from_bytes(&damaged(&bytes, place)).ok()), "byte {place}");
        assert!(postcard::from_bytes::<Save>(&bytes[..place]).is_err());
    }
    let error = |from, to| serde_json::from_str::<Save>(&json.replace(from, to)).unwrap_err().to_string();
    assert!(error("\"version\":3", "\"version\":4").starts_with("the save has format version 4"));
    assert!(error("\"version\":3", "\"version\":2").starts_with("the save is damaged"));
    assert!(error("true", "false").starts_with("the save is damaged"));
}

#[test]
fn a_list_of_allowed_verbs_does_not_gain_those_of_a_patch() {
    let listed = Agent::new().with_verbs([keep::Verb::Walk, keep::Verb::UseKit]);
    let mut open = Agent::new();
    open.set_allowed(keep::Verb::Unlock, false);
    for (agent, may_shout) in [(listed, false), (open, true)] {
        let agent = Agent::restore(&agent.save(&keep::CASTLE), &patched::CASTLE).value;
        let verbs = [patched::Verb::Walk, patched::Verb::Unlock, patched::Verb::Shout];
        assert_eq!(verbs.map(|verb| agent.is_allowed(verb)), [true, false, may_shout]);
    }
}

#[test]
fn a_goal_that_had_no_plan_is_tried_again_after_a_patch() {
    bitplan::domain! { mod before; sensed key; var out; verb unlock { pre: key; effect: out; } goal flee { want: out; } }
    bitplan::domain! { mod after; sensed key; var out; verb unlock { pre: !key; effect: out; } goal flee { want: out; } }
    let mut rig = Rig::<_, ()>::new(&before::DEFAULT, Agent::new());
    rig.wait(1);
    let saved = rig.agent.save(&before::DEFAULT);
    assert_eq!(Agent::restore(&saved, &before::DEFAULT).value.setbacks().count(), 1);
    assert_eq!(
        Rig::<_, ()>::new(&after::DEFAULT, Agent::restore(&saved, &after::DEFAULT).value).wait(1),
        "unlock"
    );
}

#[test]
fn facts_that_have_no_bits_are_saved_too() {
    bitplan::domain! {
        mod farm;
        type Field;
        var fallow(Field);
        var sown(Field);
        var seeds(Field): 0..=3;
        var crop: Option<Field>;
        verb sow(field: Field) { pre: fallow(field); effect: !fallow(field), sown(field), seeds(field) = 1, crop = Some(field); }
        goal work { want: crop != None, any(|field: Field| sown(field) && seeds(field) == 1); }
    }
    let map = |names: &[&str]| {
        let mut builder = farm::LevelBuilder::new("farm");
        for name in names {
            let field: farm::Field = builder.add(name).unwrap();
            builder.set(farm::fallow(field), true).unwrap();
            builder.set(farm::seeds(field), 3).unwrap();
        }
        builder.build().unwrap()
    };
    let mut builder = farm::LevelBuilder::new("farm");
    let east: farm::Field = builder.add("east").unwrap();
    builder.set(farm::sown(east), true).unwrap();
    builder.set(farm::seeds(east), 1).unwrap();
    builder.set(farm::crop(), Some(east)).unwrap();
    let ground_again = builder.build().unwrap().initial_state();
    assert_eq!(ground_again.facts().count(), 0);

    let restored = State::restore(&ground_again.save(), &map(&["west", "east"]));
    let facts = "{fallow(west), sown(east), seeds(west) = 3, seeds(east) = 1, crop = east}";
    assert_eq!((format!("{:?}", restored.value).as_str(), restored.lost), (facts, vec![]));
    // The other way round, the level cannot hold what was saved, and says so.
    let lost = State::restore(&map(&["east"]).initial_state().save(), ground_again.level()).lost;
    assert_eq!(lost.len(), 4, "{lost:?}");
}
