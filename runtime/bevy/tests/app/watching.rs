use crate::game::*;
use bevy_ecs::prelude::*;
use bitplan::{Agent, AgentEvent};
use bitplan_bevy::{AgentPlugin, Decided, LogDecisions, Recording, TreePlugin};
use std::sync::Mutex;

#[derive(Resource, Default)]
struct Heard(Vec<(Entity, AgentEvent<Domain>)>);

#[test]
fn a_brain_with_a_log_triggers_its_decisions() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new()).init_resource::<Heard>();
    app.add_observer(|on: On<Decided<Domain>>, mut heard: ResMut<Heard>| {
        heard.0.push((on.entity, on.decision.clone()))
    });
    let watched = spawn(&mut app, Brain::new(Agent::new().with_goals([Goal::Heal]).with_event_log(16)));
    spawn(&mut app, wanting(Goal::Summit));
    run(&mut app, 6);
    let heard = &app.world().resource::<Heard>().0;
    assert!(heard.iter().all(|(entity, _)| *entity == watched));
    assert!(heard.iter().any(|(_, event)| matches!(event, AgentEvent::Planned { cost: 2, .. })), "{heard:?}");
    assert!(heard.contains(&(watched, AgentEvent::Succeeded(Action::Bandage))), "{heard:?}");
}

struct Lines(Mutex<Vec<String>>);

impl log::Log for Lines {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn one_resource_switches_log_lines_on_and_off() {
    static LINES: Lines = Lines(Mutex::new(Vec::new()));
    log::set_logger(&LINES).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    let said = || {
        std::mem::take(&mut *LINES.0.lock().unwrap()).into_iter().filter(|line| line.starts_with("Climber"))
    };
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let climber = spawn(&mut app, (wanting(Goal::Summit), Name::new("Climber")));
    run(&mut app, 3);
    assert_eq!(said().count(), 0);
    app.insert_resource(LogDecisions);
    run(&mut app, 3);
    assert!(said().any(|line| line == format!("Climber {climber} starts climb")));
    app.world_mut().remove_resource::<LogDecisions>();
    run(&mut app, 3);
    assert_eq!((said().count(), brain(&mut app, climber).event_log()), (0, 0));
}

bitplan::behavior! {
    #[derive(Component)]
    tree Recover((brain, ()): (&mut Mut<Brain>, &mut ())) { achieve(Goal::Heal, brain); }
}

#[test]
fn a_recording_holds_brains_trees_and_each_frame_once() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new()).insert_resource(Recording::new(1 << 20));
    app.add_plugins(TreePlugin::<_, &mut Brain>::new(Recover::tick, Recover::halt).with_recording());
    let patient = spawn(&mut app, (Recover::new(0), Brain::directed(Agent::new()), Name::new("Ash")));
    run(&mut app, 4);
    let trace = app.world().resource::<Recording>().to_string();
    for text in [&format!("Ash {patient}"), "Recover", "takes up heal: a tree says so", "bandage"] {
        assert!(trace.contains(&format!("text {text}\n")), "{text} is not in\n{trace}");
    }
    let budget = format!(" {}", bitplan::Crowd::new(&ward::DEFAULT).budget());
    assert_eq!(trace.lines().filter(|line| line.starts_with("frame ") && line.ends_with(&budget)).count(), 4);
}
