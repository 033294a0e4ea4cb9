//! Every order that a partial order allows replays on the ungrounded model, to the goal, at the same cost.

use crate::case::{Case, ensure};
use crate::searches::{as_goal, random_wants, replayed};
use bitplan::__private::{Engine, Target};
use bitplan::PartialOrder;
use bitplan_tables::OperatorId;
use fastrand::Rng;

const WALKS: usize = 8;
const LONGEST_WALK: usize = 9;
const MOST_ORDERS: usize = 60;

/// Random walks serve as plans: they hold more idle steps and threats than a search would leave.
/// Counts the orders that differ from their plan.
pub fn agree(case: &Case) -> Result<usize, String> {
    let (rng, mut game) = (&mut Rng::with_seed(case.seed), case.game());
    let engine = &mut Engine::new(case.tables, &mut game, None);
    let (mut order, mut other_orders) = (PartialOrder::new(), 0);
    for walk in 0..WALKS {
        let (state, world) = case.start(rng, walk * case.instances.len().min(12) / 2)?;
        let plan = random_walk(case, engine, rng, &state);
        let (end, cost) = replayed(case, &world, &plan)?;
        let wants = random_wants(case, rng, Some(&end));
        let mut goals = vec![(as_goal(&wants), Vec::new(), case.target(&wants))];
        for (goal, arguments, row) in case.goals().into_iter().take(2) {
            let mut target = Target::default();
            target.declare(&case.tables.goals(), row);
            goals.push((goal.clone(), arguments, target));
        }
        for (goal, arguments, target) in goals {
            let met = |world: &_| case.replay.holds(world, &goal, &arguments, &mut case.hooks());
            order.analyze(engine, &state, &plan, &target).map_err(|step| format!("step {step} refused"))?;
            let orders = sample_orders(&mut order)?;
            other_orders += orders.iter().filter(|steps| !steps.is_sorted()).count();
            for steps in orders {
                let operators: Vec<_> = steps.iter().map(|step| plan[*step]).collect();
                let (reached, paid) = replayed(case, &world, &operators)?;
                ensure!(paid == cost, "{plan:?} costs {cost}, but {paid} in the order {steps:?}");
                ensure!(
                    if met(&end) { met(&reached) } else { reached == end },
                    "{plan:?} fails as {steps:?}"
                );
            }
        }
    }
    Ok(other_orders)
}

pub fn random_walk(case: &Case, engine: &mut Engine, rng: &mut Rng, start: &[u64]) -> Vec<OperatorId> {
    let (mut state, mut plan) = (start.to_vec(), Vec::new());
    for _ in 0..rng.usize(2..=LONGEST_WALK) {
        let operators = case.tables.operators().ids();
        let applicable: Vec<_> = operators.filter(|operator| engine.applicable(*operator, &state)).collect();
        let Some(operator) = rng.choice(applicable) else { break };
        engine.apply(operator, &state.clone(), &mut state);
        plan.push(operator);
    }
    plan
}

/// Every allowed order if there are few; and always the layers, each backwards, and some random orders.
fn sample_orders(order: &mut PartialOrder) -> Result<Vec<Vec<usize>>, String> {
    let mut orders = Vec::new();
    extend(order, &mut Vec::new(), &mut orders);
    orders.push(order.layers().flat_map(|layer| layer.iter().rev().copied()).collect());
    orders.extend((0..10).map(|seed| order.random_order(seed).to_vec()));
    for steps in &orders {
        let ready = |place: usize| is_ready(order, &steps[..place], steps[place]);
        ensure!(steps.len() == order.len() && (0..steps.len()).all(ready), "{order:?} forbids {steps:?}");
    }
    orders.sort();
    orders.dedup();
    Ok(orders)
}

fn is_ready(order: &PartialOrder, done: &[usize], step: usize) -> bool {
    !done.contains(&step) && order.predecessors(step).all(|earlier| done.contains(&earlier))
}

fn extend(order: &PartialOrder, done: &mut Vec<usize>, orders: &mut Vec<Vec<usize>>) {
    if done.len() == order.len() {
        orders.push(done.clone());
    }
    for step in (0..order.len()).rev() {
        if orders.len() < MOST_ORDERS && is_ready(order, done, step) {
            done.push(step);
            extend(order, done, orders);
            done.pop();
        }
    }
}
