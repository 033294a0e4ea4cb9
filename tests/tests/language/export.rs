//! An exported task has the optimum of the original.

use crate::{accept, file};
use bitplan::__private::{Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::driver::Driver;
use bitplan_compiler::export::{self, Files, Numbers};
use bitplan_compiler::model::{Domain, Goal, Level, ObjectId, Range, TypeId};
use bitplan_tables::replay::{Defaults, Replay};
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::problem::Problem;
use bitplan_tests::random_model::{Language, random_model};

/// `None` if the task is too large for brute force.
fn optimum(domain: &Domain, level: &Level, goal: &Goal, arguments: &[ObjectId]) -> Option<Option<u64>> {
    let (replay, hooks) = (Replay::new(domain, level), &mut Defaults(domain));
    let actions = domain.verbs.iter().map(|verb| {
        verb.variables[..verb.arity]
            .iter()
            .map(|parameter| replay.members(parameter.ty).len())
            .product::<usize>()
    });
    let most_worlds = 20_000 / actions.sum::<usize>().max(100);
    let reachable = Reachable::explore(domain, &replay, &replay.start(), hooks, most_worlds)?;
    Some(reachable.optimum(&replay, goal, arguments, hooks))
}

fn exported_optimum(files: &Files) -> Option<Option<u64>> {
    let mut driver = Driver::default();
    let read = driver.domain_text("domain.pddl", &files.domain).and_then(|input| {
        let source = driver.text("problem.pddl", &files.problem)?;
        driver.problem(&input.domain, source).map(|task| (task.level, task.domain))
    });
    let (level, domain) = read.unwrap_or_else(|| panic!("{}", driver.render()));
    optimum(&domain, &level, level.goal.as_ref()?, &[])
}

/// Random models pass objects of the wrong type, which a `domain!` cannot. With one type, none is wrong.
fn with_one_type((mut domain, mut level): (Domain, Level)) -> (Domain, Level) {
    let only = TypeId(0);
    let numeric = domain.types.iter().position(|ty| ty.numeric).map(TypeId::new);
    let merge = |ty| if Some(ty) == numeric { ty } else { only };
    domain.types.iter_mut().for_each(|ty| ty.parents.clear());
    domain.objects.iter_mut().chain(&mut level.objects).for_each(|object| object.ty = object.ty.map(merge));
    for fact in &mut domain.facts {
        fact.parameters.iter_mut().for_each(|ty| *ty = merge(*ty));
        if let Range::Object { ty, .. } = &mut fact.range {
            *ty = only;
        }
    }
    let variables = (domain.verbs.iter_mut().flat_map(|verb| &mut verb.variables))
        .chain(domain.goals.iter_mut().flat_map(|goal| &mut goal.variables))
        .chain(domain.facts.iter_mut().flat_map(|fact| &mut fact.derived).flat_map(|own| &mut own.variables))
        .chain(domain.hooks.iter_mut().flat_map(|hook| &mut hook.parameters));
    variables.for_each(|variable| variable.ty = merge(variable.ty));
    (domain, level)
}

#[test]
fn random_models_keep_their_optimum_in_tables() {
    compare_random_models(Language::Whole, Numbers::Tables, 3_000);
}

#[test]
fn random_models_keep_their_optimum_as_fluents() {
    compare_random_models(Language::Whole, Numbers::Fluents, 3_000);
    compare_random_models(Language::Derived, Numbers::Fluents, 6_000);
}

fn compare_random_models(language: Language, style: Numbers, most_bytes: usize) {
    let mut plans = 0;
    for seed in 0..200 {
        let (domain, level) = with_one_type(random_model(seed, language));
        let (goal, replay) = (&domain.goals[0], Replay::new(&domain, &level));
        let types = goal.variables[..goal.arity].iter().map(|parameter| parameter.ty);
        let Some(arguments) = replay.argument_lists(types).next() else { continue };
        let Ok(files) = export::pddl(&domain, &level, goal, &arguments, style) else { continue };
        let Some(expected) = optimum(&domain, &level, goal, &arguments) else { continue };
        // Brute force is slow over many implicit parameters.
        let is_small = files.domain.len() < most_bytes && expected != Some(0);
        let Some(found) = is_small.then(|| exported_optimum(&files)).flatten() else { continue };
        assert_eq!(found, expected, "seed {seed}\n{}{}", files.domain, files.problem);
        plans += usize::from(expected.is_some_and(|cost| cost > 0));
    }
    assert!(plans >= 2, "only {plans} plans were compared");
}

#[test]
fn changes_that_meet_on_one_number_are_summed() {
    let input = accept(&file(
        "type Jug = [Red, Blue]; var water(Jug): 0..=3; var and;
         verb pour(from: Jug, to: Jug) { effect: water(from) -= 1, water(to) += 2, if from == to { and }; }
         goal full { want: water(Red) == 3, and; }",
    ));
    let files =
        export::pddl(&input.domain, &input.levels[0].level, &input.domain.goals[0], &[], Numbers::Tables)
            .unwrap();
    assert_eq!(exported_optimum(&files), Some(Some(3)));
}

#[test]
fn what_cannot_be_expressed_is_named() {
    let input = accept(&file(
        "type Foe = [Orc, Imp]; var gold: 0..=1_000_000; var kills: 0..=9; hook price() -> Cost;
         verb loot { effect: gold += 1; cost: price(); }
         verb blast { effect: for foe in Foe { kills += 1 }; }
         goal hero { want: kills > 1; }",
    ));
    let errors =
        export::pddl(&input.domain, &input.levels[0].level, &input.domain.goals[0], &[], Numbers::Tables)
            .unwrap_err();
    assert_eq!(errors.len(), 3);
    for (error, name) in errors.iter().zip(["`gold`", "`price`", "`blast`"]) {
        assert!(error.message.contains(name), "{}", error.message);
    }
}

#[test]
fn derived_facts_sums_and_amounts_keep_the_optimum() {
    let input = accept(&file(
        "type Pole; fixed span(Pole, Pole): 0..=2; var wire(Pole, Pole); var coil: 0..=3; var ladder; fixed source(Pole);
         derived live(pole: Pole) = source(pole) || any(|from: Pole| wire(from, pole) && live(from));
         derived lit = count(|pole: Pole| live(pole));
         verb buy(metres: 1..=2) { effect: coil = min(coil + metres, 3); cost: 3 + metres; }
         verb borrow { effect: ladder; }
         verb lay(a: Pole, b: Pole) {
             pre: span(a, b) > 0; effect: wire(a, b), coil -= span(a, b); cost: if ladder { 1 } else { 4 };
         }
         goal light { want: lit >= 3; }
         level farm { objects: Pole = [A, B, C]; init: source(A), span(A, B) = 2, span(B, C) = 1, wire(C, B); }",
    ));
    for style in [Numbers::Tables, Numbers::Fluents] {
        let files =
            export::pddl(&input.domain, &input.levels[0].level, &input.domain.goals[0], &[], style).unwrap();
        let (problem, searcher) =
            (Problem::read(&files.domain, &files.problem).unwrap(), &mut Searcher::default());
        problem.search(searcher, Settings { search: Search::Cheapest, ..Settings::default() }, u64::MAX);
        assert_eq!(searcher.best().cost, 12, "{}", files.domain);
    }
}

#[test]
fn the_clauses_of_agents_leave_the_export_alone_or_are_refused_by_name() {
    let export = |items: &str| {
        let input =
            crate::accept(&crate::file(&format!("type Bed = [Cot]; sensed dark; var rested; {items}")));
        let (level, goal) = (&input.levels[0].level, &input.domain.goals[0]);
        let files = bitplan_compiler::export::pddl(
            &input.domain,
            level,
            goal,
            &[],
            bitplan_compiler::export::Numbers::Tables,
        );
        files.map(|files| files.domain + &files.problem).map_err(|mut errors| errors.remove(0).message)
    };
    let plain = export("verb nap(bed: Bed) { effect: rested; } goal rest { want: rested; }").unwrap();
    let sleep = "verb nap(bed: Bed) { claims: bed; effect: rested; }";
    assert_eq!(export(&format!("{sleep} goal rest {{ keep: rested; while: !dark; }}")).unwrap(), plain);
    assert_eq!(
        export(&format!("{sleep} goal rest {{ want: rested; while: dark; }}")).unwrap_err(),
        "the export cannot express a goal whose `while:` does not hold at the start: `dark` is false"
    );
    assert_eq!(
        export(&format!("type Guest = pool(2); {sleep} goal rest {{ want: rested; }}")).unwrap_err(),
        "the export cannot express the pool `Guest`"
    );
}
