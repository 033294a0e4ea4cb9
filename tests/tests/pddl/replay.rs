//! The replay interpreter, against results worked out from the language's rules.

use crate::read_rust;
use bitplan_compiler::model::{FactId, Value};
use bitplan_tables::replay::{Defaults, Replay};

/// Takes a verb with this body, and gives `n`, `lit` and the cost after it, or why it is not applicable.
fn take(body: &str) -> Result<(Value, Value, u32), String> {
    let module = read_rust(&format!(
        "domain! {{
            mod m;
            type Room = [Hall, Yard];
            var n: -5..=5; var lit; var here: Room; var target: Option<Room>; var seen(Room);
            hook toll(room: Room) -> Cost = 3;
            hook mood() -> Utility = 1e38;
            verb act {{ {body} }}
            init: n = 2, seen(Hall);
        }}"
    ));
    let (verb, hooks) = (&module.domain.verbs[0], &mut Defaults(&module.domain));
    let replay = Replay::new(&module.domain, &module.levels[0]);
    let start = replay.start();
    let step = replay.apply(&start, verb, &[], hooks).map_err(|refusal| {
        let conditions = replay.false_preconditions(&start, verb, &[], hooks, usize::MAX);
        let conditions: Vec<_> = conditions.iter().map(ToString::to_string).collect();
        if conditions.is_empty() { replay.describe(&refusal, verb) } else { conditions.join("; ") }
    })?;
    let value = |fact| replay.get(&step.world, &(FactId(fact), Vec::new()));
    Ok((value(0), value(1), step.cost))
}

#[test]
fn effects_read_the_old_state_and_combine() {
    for (body, n, lit, cost) in [
        ("effect: lit, !lit;", 2, true, 1),
        ("effect: n += 5, n -= 3;", 4, false, 1),
        ("effect: n = 0, if n == 2 { lit }; cost: n * toll(here);", 0, true, 6),
        ("effect: for room in Room { n += 1 };", 4, false, 1),
        ("effect: n = max(n - 40, -1); cost: n - 9;", -1, false, 0),
        ("pre: !seen(target), seen(here); effect: lit;", 2, true, 1),
        ("effect: if lit { seen(target) };", 2, false, 1),
    ] {
        assert_eq!(take(body), Ok((Value::Integer(n), Value::Bool(lit), cost)), "{body}");
    }
}

#[test]
fn refusals_are_explained_in_the_domains_names() {
    for (body, reason) in [
        ("pre: lit, n * 2 > 4; effect: !lit;", "`lit` is false; `n * 2 > 4` is false (n is 2)"),
        ("pre: here != Hall; effect: lit;", "`here != Hall` is false (here is Hall)"),
        ("pre: all(|room: Room| seen(room)); effect: lit;", "`seen(Yard)` is false"),
        (
            "pre: lit || !any(|room: Room| seen(room)); effect: lit;",
            "`lit || !any(|room: Room| seen(room))` is false",
        ),
        ("effect: n += 4;", "it would take `n` out of its range -5..=5"),
        ("effect: for room in Room { here = room };", "its effects disagree about `here`"),
        ("effect: n = 1, if !lit { n += 1 };", "its effects disagree about `n`"),
        ("effect: seen(target);", "its cost or one of its effects has `None` for an argument"),
        ("effect: lit; cost: toll(target);", "its cost or one of its effects has `None` for an argument"),
        ("effect: lit; utility: mood() * -10;", "its utility rules it out"),
    ] {
        assert_eq!(take(body), Err(reason.into()), "{body}");
    }
}
