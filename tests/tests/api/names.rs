//! The generated module works whatever the user names things.

use crate::fixtures::keywords;
use bitplan::Planner;

#[test]
fn a_domain_in_a_function_may_use_the_names_of_rust_and_bitplan() {
    bitplan::domain! {
        mod odd;
        type Option = [Some, Error, Ok];
        type Level: State = [One];
        type State;
        type Domain = [Self];
        type Verb = [Into];
        type Result;
        var match(Option, Option);
        var self: Option<Option>;
        var core(State, Domain, Verb);
        hook fn(self: Level, hooks: Option) -> Cost = 3;
        verb move(self: Option, visit: Level, type: Option) {
            effect: match(self, type), core(visit, Self, Into);
            cost: fn(visit, type);
        }
        verb self { pre: match(Error, Ok); effect: self = Ok; }
        goal gen(arguments: Level) { want: self == Ok, core(arguments, Self, Into); }
        level core { objects: State = [Type], Result = [Err]; }
        level u32 { objects: Result = [Err]; }
        level diagnostic { objects: Result = [Err]; }
    }
    use odd::{Action, Goal, Level, Option};

    let mut state = odd::CORE.initial_state();
    let mut planner = Planner::new();
    let plan = planner.plan(&state, Goal::Gen { arguments: Level::One }, &mut ()).unwrap();
    assert!(
        plan.iter().eq([
            Action::Move { self_: Option::Error, visit: Level::One, r#type: Option::Ok },
            Action::Self_
        ])
    );
    state.set(odd::self_(), Option::Some).unwrap();
    assert!(!state.get(odd::r#match(Option::Ok, Option::Ok)));
    assert_eq!(odd::CORE.name_of(odd::core::TYPE), Some("Type"));
}

#[test]
fn a_domain_may_be_empty() {
    bitplan::domain! { mod nothing; }

    let state = nothing::DEFAULT.initial_state();
    assert_eq!((state.facts().count(), state.best_action(&mut ())), (0, None));
    assert!(Planner::new().plan(&state, bitplan::Condition::default(), &mut ()).unwrap().is_empty());
}

#[test]
fn pddl_names_that_are_keywords_or_nearly_equal_get_distinct_rust_names() {
    use keywords::{Action, LOOP, Self_, r#loop};

    let mut state = LOOP.initial_state();
    let mut planner = Planner::new();
    let plan = planner.plan(&state, LOOP.goal().unwrap(), &mut ()).unwrap();
    let (first, second) = (
        Action::Move { self_: Self_::Super, r#for: r#loop::FN },
        Action::GoOn { a_b: r#loop::FN, a_b_2: r#loop::FN },
    );
    assert!(plan.iter().eq([first, second, Action::GoOn_2]), "{plan}");

    state.apply(first, &mut ()).unwrap();
    assert!(state.get(keywords::at_home()) && !state.get(keywords::at_home_2()));
    assert_eq!([r#loop::X_1, r#loop::X_1_2].map(|object| LOOP.name_of(object)), [Some("x-1"), Some("x_1")]);
}
