//! Damaged PDDL ends in tables or in an error that can be shown, never in a panic or a hang.

use crate::{DOMAIN, PROBLEM, read_within};
use bitplan_compiler::Limits;
use fastrand::Rng;

#[rustfmt::skip]
const INSERTIONS: &[&str] = &[
    "(", ")", "()", "-", "?", "?x", ";", "\r", "\0", "é", "İ", "\u{feff}", "object", "either", "(either)", "and", "not", "forall",
    "exists", "when", "=", "<", "+", "*", "increase", "total-cost", ":action", ":types", "-1", "0", "0.5", "4294967295", "1e999",
    ",", "/", "scale-down", "assign", "0.12345678901234567890123",
];

fn tokens(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.starts_with(';')).collect();
    code.replace('(', " ( ").replace(')', " ) ").split_whitespace().map(str::to_owned).collect()
}

/// A word, or a whole list, that starts at a random place.
fn random_form(tokens: &[String], rng: &mut Rng) -> std::ops::Range<usize> {
    let start = rng.usize(..tokens.len());
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += i32::from(token == "(") - i32::from(token == ")");
        depth <= 0
    });
    start..start + length.unwrap_or(0) + 1
}

/// Mostly keeps the brackets balanced, so that the damage gets past the first stage.
pub fn mutated(text: &str, rng: &mut Rng) -> String {
    let mut tokens = tokens(text);
    for _ in 0..rng.usize(1..=2) {
        let (place, other) = (random_form(&tokens, rng), random_form(&tokens, rng));
        if tokens[place.start] == ")" && rng.u8(..8) != 0 || place.len() == tokens.len() {
            continue;
        }
        let replacement = match rng.u8(..5) {
            0 => Vec::new(),
            1 => vec![INSERTIONS[rng.usize(..INSERTIONS.len())].into()],
            2 => [&tokens[place.clone()], &tokens[place.clone()]].concat(),
            _ => tokens[other].to_vec(),
        };
        tokens.splice(place, replacement);
    }
    tokens.join(" ").replace(" ( :", "\n( :")
}

#[test]
fn damaged_files_are_compiled_or_refused() {
    let (mut compiled, mut refused) = (0, 0);
    for seed in 0..3_000 {
        let rng = &mut Rng::with_seed(seed);
        let (domain, problem) = if rng.bool() {
            (mutated(DOMAIN, rng), PROBLEM.into())
        } else {
            (DOMAIN.into(), mutated(PROBLEM, rng))
        };
        match read_within(&domain, &problem, &Limits::default()) {
            (Some((domain, level)), _) => {
                compiled +=
                    usize::from(bitplan_compiler::compile(&domain, &level, &Limits::default()).is_ok());
            }
            (None, said) => {
                assert!(said.contains("--> ") && said.contains("help: "), "seed {seed}: {said}");
                refused += 1;
            }
        }
    }
    assert!(compiled > 300 && refused > 1_000, "{compiled} compiled, {refused} refused");
}
