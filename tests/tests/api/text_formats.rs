//! Saves pass through formats and tools whose numbers have fewer than 64 bits.

use bitplan::save::SavedAgent;
use bitplan::{Actor, Agent, Mind, Planner, Status};
use serde_json::Value;
use std::time::Duration;

bitplan::domain! { mod well; var drawn; verb draw { effect: drawn; } goal drink { want: drawn; } }

const SEED: u64 = 0xFEDC_BA98_7654_3211;

/// Fails at every action.
struct Butterfingers(Agent<well::Domain>, Planner);

impl Actor for Butterfingers {
    type Domain = well::Domain;
    type Hooks = ();

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, well::Domain, ()>) -> R) -> R {
        think(Mind::new(&mut self.0, &well::DEFAULT.initial_state(), &mut self.1, &mut ()))
    }

    fn perform(&mut self, _: well::Action) -> Status {
        Status::Failure
    }
}

/// An agent whose rules hold the largest numbers, and which has banned an action for as long.
fn extreme() -> SavedAgent {
    let agent = Agent::new()
        .with_random_order(SEED)
        .with_search_limit(u64::MAX)
        .with_ban_time(Duration::MAX)
        .with_retry_delay(Duration::MAX);
    let mut butterfingers = Butterfingers(agent, Planner::new());
    (0..3).for_each(|_| _ = butterfingers.tick_agent(Duration::from_millis(100)));
    assert_eq!(butterfingers.0.bans().count(), 1);
    butterfingers.0.save(&well::DEFAULT)
}

/// What JavaScript makes of each number.
fn round_to_doubles(value: &mut Value) {
    match value {
        Value::Number(number) => *value = (number.as_f64().unwrap() as u64).into(),
        Value::Array(items) => items.iter_mut().for_each(round_to_doubles),
        Value::Object(fields) => fields.values_mut().for_each(round_to_doubles),
        _ => {}
    }
}

#[test]
fn large_numbers_outlast_doubles() {
    let mut value = serde_json::to_value(extreme()).unwrap();
    round_to_doubles(&mut value);
    assert_eq!(serde_json::from_value::<SavedAgent>(value).unwrap(), extreme());
}

#[test]
fn large_numbers_outlast_toml_and_bytes() {
    for saved in [extreme(), Agent::new().save(&well::DEFAULT)] {
        assert_eq!(toml::from_str::<SavedAgent>(&toml::to_string(&saved).unwrap()).unwrap(), saved);
        assert_eq!(
            postcard::from_bytes::<SavedAgent>(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
            saved
        );
    }
}

#[test]
fn a_large_number_that_was_written_as_a_number_still_opens() {
    let text = serde_json::to_string(&extreme()).unwrap();
    let plain = text.replace(&format!("\"{SEED}\""), &SEED.to_string());
    assert_ne!(plain, text);
    assert_eq!(serde_json::from_str::<SavedAgent>(&plain).unwrap(), extreme());
    let other = text.replace(&SEED.to_string(), &(SEED + 1).to_string());
    assert!(serde_json::from_str::<SavedAgent>(&other).unwrap_err().to_string().contains("damaged"));
}
