//! Random domains that typed code can play. All have the declarations of `shape`, and differ in what those say.

use bitplan::Level;
use bitplan_compiler::driver::Driver;
use fastrand::Rng;
use shape::{Action, Domain, Goal, State, Verb};
use std::collections::HashSet;

macro_rules! declare {
    ($($facts:tt)*) => {
        const FACTS: &str = stringify!($($facts)*);
        bitplan::domain! {
            #[allow(unread_fact, unusable_verb, impossible_goal, unreachable_goal)]
            pub mod shape;
            $($facts)*
            verb go(to: Place) {}
            verb a {} verb b {} verb c {}
            verb wield(tool: Tool) { claims: tool; }
            verb hone(tool: Tool) {}
            verb lift(load: Load) {}
            verb stow(load: Load) {}
            goal first { want: p; } goal second { want: p; } goal third { want: p; }
            job chore { want: p; }
            job haul(load: Load) { want: p; }
        }
    };
}

declare! {
    type Place = [Hall, Yard, Loft];
    type Tool = [Axe, Saw];
    type Load = pool(2);
    sensed at: Place;
    sensed p; sensed q; sensed r;
    sensed purse: 0..=3;
    #[claims] sensed grip: Option<Tool>;
    shared s; shared t;
    shared stock: 0..=4;
    shared sharp(Tool);
    shared moved(Load);
}

pub const VERBS: [Verb; 8] =
    [Verb::Go, Verb::A, Verb::B, Verb::C, Verb::Wield, Verb::Hone, Verb::Lift, Verb::Stow];

pub struct RandomDomain {
    pub text: String,
    pub level: Level<Domain>,
    /// The verbs that claim their parameter.
    pub claiming: Vec<Verb>,
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Up to `most` of `choices`, no two about one fact.
fn some(rng: &mut Rng, choices: &[&[&str]], least: usize, most: usize) -> Vec<String> {
    let mut choices = choices.to_vec();
    rng.shuffle(&mut choices);
    choices[..rng.usize(least..=most)].iter().map(|forms| pick(rng, forms).into()).collect()
}

const OWN: &[&[&str]] = &[
    &["p", "!p"],
    &["q", "!q"],
    &["r", "r", "!r"],
    &["at == Yard", "at == Loft", "at != Hall"],
    &["purse >= 2", "purse == 0"],
];
const SHARED: &[&[&str]] = &[&["s", "!s"], &["t", "t", "!t"], &["stock >= 3", "stock <= 1", "stock == 2"]];

fn verb(rng: &mut Rng, head: &str, parameter: Option<(&str, &[&str])>, claiming: bool) -> String {
    let flags: &[&[&str]] = &[
        &["p", "!p"],
        &["q", "q", "!q"],
        &["r", "!r"],
        &["s", "!s"],
        &["t", "!t"],
        &["purse += 1", "purse -= 1"],
    ];
    let (mut pre, mut effects, mut claims) =
        (some(rng, &[OWN, SHARED].concat(), 0, 2), some(rng, flags, 1, 2), Vec::new());
    if rng.u8(..3) == 0 {
        effects.push(pick(rng, &["stock -= 1", "stock += 1", "stock -= 2"]).into());
        claims.extend((rng.u8(..4) > 0).then_some("stock"));
    }
    if let Some((name, forms)) = parameter {
        effects.push(pick(rng, forms).into());
        pre.extend(forms.iter().take(usize::from(rng.u8(..3) == 0)).map(|form| format!("!{form}")));
        claims.extend(claiming.then_some(name));
    }
    let clause =
        |word: &str, parts: String| if parts.is_empty() { parts } else { format!("{word}: {parts};") };
    let [claims, pre, effects] = [
        clause("claims", claims.join(", ")),
        clause("pre", pre.join(", ")),
        clause("effect", effects.join(", ")),
    ];
    format!("verb {head} {{ {claims} {pre} {effects} cost: {}; }}\n", rng.u8(1..6))
}

/// With `keeps`, some goals have `keep:`.
pub fn random_domain(seed: u64, keeps: bool) -> RandomDomain {
    let rng = &mut Rng::with_seed(seed);
    loop {
        let mut text =
            format!("verb go(to: Place) {{ pre: at != to; effect: at = to; cost: {}; }}\n", rng.u8(1..9));
        ["a", "b", "c"].into_iter().for_each(|name| text += &verb(rng, name, None, false));
        let claiming: Vec<Verb> = [Verb::Wield, Verb::Hone, Verb::Lift, Verb::Stow]
            .into_iter()
            .filter(|verb| *verb == Verb::Wield || rng.bool())
            .collect();
        text += &verb(
            rng,
            "wield(tool: Tool)",
            Some(("tool", &["sharp(tool)", "!sharp(tool)", "grip = Some(tool)"])),
            true,
        );
        text += &verb(
            rng,
            "hone(tool: Tool)",
            Some(("tool", &["sharp(tool)", "grip = None"])),
            claiming.contains(&Verb::Hone),
        );
        text += &verb(
            rng,
            "lift(load: Load)",
            Some(("load", &["moved(load)", "!moved(load)"])),
            claiming.contains(&Verb::Lift),
        );
        text +=
            &verb(rng, "stow(load: Load)", Some(("load", &["moved(load)"])), claiming.contains(&Verb::Stow));
        for name in ["first", "second", "third"] {
            let (word, want) = (
                if keeps && rng.u8(..4) == 0 { "keep" } else { "want" },
                some(rng, &[OWN, OWN, SHARED].concat(), 1, 2),
            );
            text += &format!(
                "goal {name} {{ {word}: {}; utility: {}; }}\n",
                want.join(", "),
                pick(rng, &["1", "2", "7", "3 * purse"])
            );
        }
        text += &format!(
            "job chore {{ want: {}; utility: {}; }}\n",
            some(rng, SHARED, 1, 1)[0],
            pick(rng, &["3", "20", "purse"])
        );
        text += &format!(
            "job haul(load: Load) {{ want: moved(load); utility: {}; }}\n",
            pick(rng, &["4", "1 + purse"])
        );
        let source = format!("bitplan::domain! {{ #[allow(impossible_goal)] mod shape; {FACTS} {text} }}");
        // Some say what contradicts itself, and are refused.
        if let Some(mut input) = Driver::default().domain_text("shape.rs", &source) {
            let bytes: &'static [u8] = input.levels.remove(0).tables.leak();
            return RandomDomain { text, level: Level::__from_static(Box::leak(Box::new(bytes))), claiming };
        }
    }
}

/// Whether some actions that are all `open` lead to a goal. It tries them all, and shares no code with the planner's search.
pub fn is_reachable(state: &State, goal: Goal, is_open: &dyn Fn(Action) -> bool) -> bool {
    let (mut seen, mut waiting) = (HashSet::from([state.words().to_vec()]), vec![state.clone()]);
    while let Some(state) = waiting.pop() {
        if state.holds(goal, &mut ()) {
            return true;
        }
        for action in Vec::from_iter(state.applicable_actions(&mut ()).filter(|action| is_open(*action))) {
            let mut next = state.clone();
            next.apply(action, &mut ()).unwrap();
            if seen.insert(next.words().to_vec()) {
                waiting.push(next);
            }
        }
    }
    false
}

/// A change that the game might make: a fact and its value.
pub fn random_change(rng: &mut Rng) -> (shape::Fact, bitplan::Value) {
    let flags = [shape::p(), shape::q(), shape::r(), shape::s(), shape::t(), shape::sharp(shape::Tool::Axe)];
    match rng.u8(..10) {
        0 => (shape::at().fact(), shape::Place::ALL[rng.usize(..3)].into()),
        1 => (shape::purse().fact(), rng.i32(0..=3).into()),
        2 => (shape::stock().fact(), rng.i32(0..=4).into()),
        3 => (shape::grip().fact(), None::<shape::Tool>.into()),
        _ => (flags[rng.usize(..flags.len())].fact(), rng.bool().into()),
    }
}
