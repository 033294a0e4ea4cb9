//! The example's colony, under the stress of its benchmark. Budgets count work, so the figures are the same on any machine.

#[path = "../../../examples/colony/game.rs"]
mod game;
#[path = "../../../examples/colony/land.rs"]
mod land;
#[path = "../../../examples/colony/rules.rs"]
mod rules;
#[path = "../../benches/colony/run.rs"]
mod run;

#[test]
fn colonists_seldom_wait_however_many_they_are() {
    for (scale, frames) in [(1, 600), (6, 230)] {
        let mut run = run::Run::new(scale);
        (0..frames).for_each(|_| run.step());
        let run::Figures { lived, waited, longest_wait, slowest_alarm, .. } = run.figures;
        assert!(
            50 * waited < lived && longest_wait <= 30 && slowest_alarm <= 2,
            "{waited} {longest_wait} {slowest_alarm}"
        );
        assert!(run.game.stacks_stored as usize > frames * scale / 2 && run.save().len() < 300_000 * scale);
    }
}
