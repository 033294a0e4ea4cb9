//! A record of all that must come out the same on every platform.

use crate::Game;
use crate::rules::arena;
use bitplan::{AnsweredBy, Level, Objective, Planner, Search};
use bitplan_generator::Generator;
use bitplan_simplefps::{Goal, levels};
use std::time::Duration;

/// Enough for every search to end, though an anytime one shares its work between the proof and better plans.
const SEARCH_BUDGET: u64 = 600_000;
const FRAME_TIME: Duration = Duration::from_millis(50);

bitplan::behavior! {
    tree Shuffle(order: &mut String) {
        random_sequence {
            act(order.push('a'));
            act(order.push('b'));
            act(order.push('c'));
            random_selector { act(order.push('d')); act(order.push('e')); act(order.push('f')); }
        }
    }
}

/// For one seed: generated levels, the plans of all three searches, random tree orders, and half a minute of play.
///
/// # Panics
///
/// If the seed's level cannot be built.
pub fn transcript(seed: u32) -> String {
    let generator = Generator::new(7, 0.3, 30, bitplan_generator::Goal::All).expect("the sizes are in range");
    let mut game = Game::new(seed).expect("generated levels are valid");
    let mut lines = vec![generator.problem(seed.into(), 0).text, format!("map {}", game.map())];
    let (own, post) = (&game.world.site.level, game.world.site.areas[game.world.site.layout.player]);
    let conditions = [arena::player_wounded().is(true), arena::in_cover().is(true), arena::area().is(post)];
    lines.extend(plans(own, &conditions));
    lines.extend(plans(&levels::A5_N10, &[Goal::G1, Goal::G2, Goal::G4]));

    let (mut tree, mut order) = (Shuffle::new(seed.into()), String::new());
    (0..20).for_each(|_| _ = tree.tick(&mut order, FRAME_TIME));
    lines.push(format!("orders {order}"));

    game.set_crowd(20).expect("generated levels are valid");
    (0..600).for_each(|_| game.advance(FRAME_TIME));
    lines.push(format!("frame {}\n", game.frame(0)));
    lines.join("\n")
}

fn plans<D: AnsweredBy<()>>(level: &Level<D>, goals: &[impl Objective<D>]) -> Vec<String> {
    let (state, mut lines) = (level.initial_state(), Vec::new());
    for search in [Search::Fast, Search::Cheapest, Search::Anytime] {
        let mut planner = Planner::new().with_search(search);
        for (number, goal) in goals.iter().enumerate() {
            planner.start(&state, goal);
            let plan = format!("{:?}", planner.resume(level, &mut (), SEARCH_BUDGET));
            lines.push(format!(
                "plan {} {search:?} g{number}: {plan}, work {}",
                level.name(),
                planner.work()
            ));
        }
    }
    lines
}
