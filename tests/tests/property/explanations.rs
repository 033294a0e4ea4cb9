//! Whatever an explanation says is true of every world that brute force can reach.

use crate::case::{Case, ensure};
use crate::orders::random_walk;
use crate::searches::{as_goal, random_wants, replayed};
use bitplan::__private::{Clause, Engine, Explainer, Question};
use bitplan::PartialOrder;
use bitplan::explain::{Cause, Diagnosis, Impossibility};
use bitplan_compiler::model::*;
use bitplan_tables::replay::World;
use bitplan_tests::brute_force::Reachable;
use fastrand::Rng;
use std::collections::HashMap;

const STARTS: usize = 2;
const MOST_WORLDS: usize = 150;
const BUDGET: u64 = 10_000_000;

/// Counts the links of chains that it could check.
pub fn agree(case: &Case) -> Result<usize, String> {
    let (rng, mut checked) = (&mut Rng::with_seed(case.seed), 0);
    for start in 0..STARTS {
        let (state, world) = &case.start(rng, start * case.instances.len().min(12))?;
        let explainer = &Explainer::new(case.tables, state);
        actions(case, explainer, world)?;
        idle_steps(case, explainer, rng, state, world)?;
        let reachable = Reachable::explore(case.domain, &case.replay, world, &mut case.hooks(), MOST_WORLDS);
        if let Some(reachable) = reachable {
            let fault = |fault| format!("{fault}\nfrom {}", case.show(world));
            checked += goals(case, explainer, rng, &reachable).map_err(fault)?;
        }
    }
    Ok(checked)
}

fn actions(case: &Case, explainer: &Explainer, world: &World) -> Result<(), String> {
    for (index, verb) in (0..).zip(&case.domain.verbs) {
        for arguments in case.replay.argument_lists(verb.variables[..verb.arity].iter().map(|v| v.ty)).take(4)
        {
            let blocked = explainer.action(&mut case.game(), index, &arguments);
            let refusal = case.replay.apply(world, verb, &arguments, &mut case.hooks()).err();
            ensure!(blocked.is_some() == refusal.is_some(), "{blocked:?}, but the model gives {refusal:?}");
            let reasons = blocked.map(|blocked| blocked.reasons.concat());
            ensure!(reasons.is_none_or(|text| !text.is_empty() && !text.contains("game")), "no reason");
        }
    }
    Ok(())
}

/// A plan works without a step that is said to be for nothing.
fn idle_steps(
    case: &Case,
    explainer: &Explainer,
    rng: &mut Rng,
    state: &[u64],
    world: &World,
) -> Result<(), String> {
    let (game, mut order) = (&mut case.game(), PartialOrder::new());
    let engine = &mut Engine::new(case.tables, game, None);
    let plan = random_walk(case, engine, rng, state);
    let wants = random_wants(case, rng, Some(&replayed(case, world, &plan)?.0));
    order
        .analyze(engine, state, &plan, &case.target(&wants))
        .map_err(|step| format!("step {step} refused"))?;
    let purposes = explainer.plan(&plan, &order);
    for step in (0..plan.len()).filter(|step| purposes.steps[*step].supplies.is_empty()) {
        let (end, _) = replayed(case, world, &[&plan[..step], &plan[step + 1..]].concat())?;
        ensure!(
            case.replay.holds(&end, &as_goal(&wants), &[], &mut case.hooks()),
            "{purposes}\nneeds {step}"
        );
    }
    Ok(())
}

fn goals(case: &Case, explainer: &Explainer, rng: &mut Rng, reachable: &Reachable) -> Result<usize, String> {
    let (mut conditions, mut checked) = (Conditions { case, by_text: HashMap::new() }, 0);
    for verb in &case.domain.verbs {
        conditions.add_all(&verb.pre, &verb.variables, verb.arity);
    }
    for fact in &case.domain.facts {
        if let Some(Derivation { variables, body: Formula::Condition(body), .. }) = &fact.derived {
            conditions.add_all(body, variables, fact.parameters.len());
        }
    }
    let mut check = |goal: &Goal, arguments: &[ObjectId], question: Question| {
        let diagnosis = explainer.goal(&mut case.game(), question, false, BUDGET);
        let optimum = reachable.optimum(&case.replay, goal, arguments, &mut case.hooks());
        ensure!(
            (diagnosis == Diagnosis::HasPlan) == optimum.is_some(),
            "the optimum is {optimum:?}: {diagnosis}"
        );
        let why = diagnosis.impossibility();
        ensure!(why.is_some() == optimum.is_none(), "the optimum is {optimum:?}, but {why:?}");
        conditions.add_all(&goal.want, &goal.variables, goal.arity);
        why.map_or(Ok(()), |why| conditions.judge(&why, reachable).map(|links| checked += links))
    };
    for (goal, arguments, _) in case.goals().into_iter().take(4) {
        let index = case.domain.goals.iter().position(|known| std::ptr::eq(known, goal)).unwrap();
        check(goal, &arguments, Question::Declared(index as u32, &arguments))?;
    }
    // Wants from two reachable worlds often conflict.
    for mixed in [false, true] {
        let mut wants = Vec::new();
        for _ in 0..2 {
            let model = rng.choice(&reachable.0).filter(|_| mixed).map(|(_, world)| world);
            wants.extend(random_wants(case, rng, model).into_iter().take(4));
        }
        let clauses = wants.iter().map(|(entry, comparison)| Clause {
            instance: (entry.fact, entry.arguments.clone()),
            comparison: *comparison,
            value: entry.value,
        });
        check(&as_goal(&wants), &[], Question::Clauses(&clauses.collect::<Vec<_>>()))?;
    }
    Ok(checked)
}

/// The way back from the text of a condition to something that can be evaluated.
struct Conditions<'a> {
    case: &'a Case<'a>,
    by_text: HashMap<String, (Goal, Vec<ObjectId>)>,
}

impl Conditions<'_> {
    fn add_all(&mut self, condition: &Condition, variables: &[Variable], arity: usize) {
        let parameters: Vec<_> = (0..arity).map(VariableId::new).collect();
        self.add_bound(condition, variables, &vec![None; variables.len()], &parameters);
    }

    fn add_bound(
        &mut self,
        body: &Condition,
        variables: &[Variable],
        bound: &[Option<ObjectId>],
        more: &[VariableId],
    ) {
        for objects in self.case.replay.argument_lists(more.iter().map(|id| variables[id.index()].ty)) {
            let mut bound = bound.to_vec();
            more.iter().zip(objects).for_each(|(id, object)| bound[id.index()] = Some(object));
            self.add(body, variables, &bound);
        }
    }

    fn add(&mut self, condition: &Condition, variables: &[Variable], bound: &[Option<ObjectId>]) {
        for (wanted, want) in [(true, condition.clone()), (false, Condition::Not(condition.clone().into()))] {
            let goal = Goal {
                name: Name::default(),
                variables: variables.to_vec(),
                arity: 0,
                want,
                trigger: None,
                invariant: None,
                is_kept: false,
                is_job: false,
                deadline: None,
                objective: None,
                script: None,
                utility: None,
            };
            let arguments = bound.iter().map(|object| object.unwrap_or(ObjectId(0))).collect();
            self.by_text.insert(
                self.case.replay.show_condition(condition, wanted, variables, bound),
                (goal, arguments),
            );
        }
        match condition {
            Condition::Not(inner) => self.add(inner, variables, bound),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.add(part, variables, bound))
            }
            Condition::Exists(more, body) | Condition::Forall(more, body) => {
                self.add_bound(body, variables, bound, more)
            }
            _ => {}
        }
    }

    fn judge(&self, why: &Impossibility, reachable: &Reachable) -> Result<usize, String> {
        let (replay, mut checked) = (&self.case.replay, 0);
        let worlds = || reachable.0.iter().map(|(_, world)| world);
        ensure!(!why.chain.is_empty(), "no chain: {why}");
        for need in &why.chain {
            let known: Option<Vec<_>> = need.conditions.iter().map(|text| self.by_text.get(text)).collect();
            let Some(known) = known else { continue };
            let all_hold = |world| {
                known.iter().all(|(goal, list)| replay.holds(world, goal, list, &mut self.case.hooks()))
            };
            ensure!(!worlds().any(all_hold), "{need:?} can be met:\n{why}");
            checked += 1;
        }
        if let Cause::Bounded { fact, least, most } = &why.cause {
            let instance =
                self.case.instances.iter().find(|instance| replay.show_instance(instance) == *fact).unwrap();
            let bounds = Value::Integer(*least as i32)..=Value::Integer(*most as i32);
            ensure!(
                worlds().all(|world| bounds.contains(&replay.get(world, instance))),
                "it goes further:\n{why}"
            );
        }
        Ok(checked)
    }
}
