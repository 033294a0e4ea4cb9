//! Levels that are ground again, and characters in different levels.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bitplan::{Level, State};
use bitplan_bevy::AgentPlugin;
use grove::{Action, Domain, Tree};

bitplan::domain! {
    mod grove;
    type Tree;
    fixed steps(Tree): 1..=9;
    #[allow(unread_fact)] shared baskets: 0..=9;
    #[allow(unread_fact)] sensed target: Option<Tree>;
    #[allow(unread_fact)] sensed tired;
    var fed;
    verb pick(tree: Tree) { claims: tree; effect: fed; cost: steps(tree); }
    goal dine { want: fed; }
    level hill { objects: Tree = [Oak]; init: steps(Oak) = 5; }
    level dale { objects: Tree = [Elm, Ash]; init: steps(Elm) = 4, steps(Ash) = 3; }
}

type Brain = bitplan_bevy::Brain<Domain>;
type Beliefs = bitplan_bevy::Beliefs<Domain>;
type Crowd = bitplan_bevy::SharedCrowd<Domain>;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, AgentPlugin::<Domain>::new()));
    app
}

fn spawn(app: &mut App, level: &Level<Domain>) -> Entity {
    app.world_mut().spawn((Brain::default(), Beliefs::from(level.initial_state()))).id()
}

fn picks(app: &App, character: Entity) -> Option<Tree> {
    app.world().get::<Brain>(character).unwrap().action().map(|Action::Pick { tree }| tree)
}

fn state(app: &mut App, character: Entity) -> &mut State<Domain> {
    app.world_mut().get_mut::<Beliefs>(character).unwrap().into_inner()
}

fn crowd(app: &mut App) -> Mut<'_, Crowd> {
    app.world_mut().resource_mut()
}

#[test]
fn characters_of_different_levels_plan_side_by_side() {
    let mut app = app();
    let [one, other] = [&grove::HILL, &grove::DALE].map(|level| spawn(&mut app, level));
    app.update();
    assert_eq!(picks(&app, one), Some(grove::hill::OAK));
    assert_eq!(picks(&app, other), Some(grove::dale::ASH));

    *state(&mut app, one) = grove::DALE.initial_state();
    app.update();
    assert_eq!(picks(&app, one), Some(grove::dale::ELM));
    assert_eq!(crowd(&mut app).level(), &grove::DALE);
}

#[test]
fn a_recording_holds_the_characters_of_every_level() {
    let mut app = app();
    app.insert_resource(bitplan_bevy::Recording::new(1 << 20));
    spawn(&mut app, &grove::HILL);
    spawn(&mut app, &grove::DALE);
    app.update();
    let trace = app.world().resource::<bitplan_bevy::Recording>().to_string();
    for action in ["pick(Oak)", "pick(Ash)"] {
        assert!(trace.contains(action), "{action} is not in\n{trace}");
    }
}

#[test]
fn a_game_can_ground_again_and_carry_beliefs_over_itself() {
    for is_inserted in [false, true] {
        let mut app = app();
        if is_inserted {
            app.insert_resource(Crowd::new(&grove::HILL));
        }
        let pickers = [(); 3].map(|()| spawn(&mut app, &grove::HILL));
        crowd(&mut app).set_places(grove::hill::OAK, 2);
        app.update();
        let mut builder = state(&mut app, pickers[0]).to_builder();
        let pine: Tree = builder.add("Pine").unwrap();
        builder.set(grove::steps(pine), 6).unwrap();
        let level = builder.build().unwrap();
        crowd(&mut app).set_shared(grove::baskets(), 4).unwrap();
        for picker in pickers {
            let state = state(&mut app, picker);
            state.set(grove::baskets(), state.get(grove::baskets()) + 1).unwrap();
            *state = state.carry_over(&level).unwrap();
        }
        app.update();
        assert_eq!(crowd(&mut app).level(), &level);
        assert_eq!(crowd(&mut app).get_shared(grove::baskets()), 7);
        assert_eq!(crowd(&mut app).holders(grove::hill::OAK).collect::<Vec<_>>(), pickers[..2]);
        assert_eq!(picks(&app, pickers[2]), Some(pine));
    }
}

#[cfg(feature = "load")]
#[test]
fn an_edit_halts_what_it_removes_and_moves_everybody() {
    let mut app = app();
    let picker = spawn(&mut app, &grove::HILL);
    state(&mut app, picker).set(grove::target(), Some(grove::hill::OAK)).unwrap();
    state(&mut app, picker).set(grove::tired(), true).unwrap();
    app.update();
    let pine = crowd(&mut app).edit_level(|builder| {
        builder.remove(grove::hill::OAK)?;
        builder.add::<Tree>("Pine")
    });
    crowd(&mut app).set_budget(Some(0));
    app.update();
    assert!(crowd(&mut app).is_grounding());
    assert_eq!(picks(&app, picker), None);
    assert_eq!(state(&mut app, picker).get(grove::target()), None);

    crowd(&mut app).set_budget(None);
    for _ in 0..20 {
        app.update();
    }
    assert_eq!(picks(&app, picker), Some(pine.unwrap()));
    assert!(state(&mut app, picker).get(grove::tired()));
    let level = crowd(&mut app).level().clone();
    assert_ne!(level, grove::HILL);
    let newcomer = spawn(&mut app, &grove::HILL);
    for character in [picker, newcomer] {
        assert_eq!(state(&mut app, character).level(), &level);
    }
}

#[cfg(all(feature = "load", feature = "serde"))]
#[test]
fn a_save_holds_an_edit_that_has_yet_to_take_effect() {
    let mut old = Crowd::new(&grove::HILL);
    let pine = old.edit_level(|builder| builder.add::<Tree>("Pine")).unwrap();
    let mut app = app();
    app.insert_resource(Crowd::restore(&old.save([]), &grove::HILL).value);
    for _ in 0..20 {
        app.update();
    }
    assert_eq!(crowd(&mut app).level().object("Pine"), Some(pine));
}

#[test]
fn a_new_crowd_keeps_its_level_while_the_last_games_characters_go() {
    let [old, new] = [(); 2].map(|()| grove::HILL.initial_state().to_builder().build().unwrap());
    let mut app = app();
    let [early, late] = [(); 2].map(|()| spawn(&mut app, &old));
    app.insert_resource(Crowd::new(&new));
    app.world_mut().despawn(early);
    app.update();
    app.world_mut().despawn(late);
    assert_eq!(crowd(&mut app).level(), &new);
}
