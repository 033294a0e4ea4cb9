//! Damaged text gets an answer, never a panic or a hang.

use bitplan_compiler::driver::Driver;
use bitplan_compiler::export;
use fastrand::Rng;

const ORIGINAL: &str = include_str!("kitchen.txt");
const EXTRAS: &str =
    "() {} [] 99999999999999999999 2147483647 -2147483648 1e99 'a \"é\" é r#fn self Self _ # $ . :: None";

/// Words, and every other character on its own.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let split = text.split_inclusive(|letter| !is_word(letter)).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.trim_end_matches(|letter| !is_word(letter)).len());
        [word, rest]
    });
    split.filter(|piece| !piece.is_empty()).collect()
}

fn mutate(rng: &mut Rng) -> String {
    let mut pieces = pieces(ORIGINAL);
    // Most damage to a bracket stops at the tokenizer, so it is kept rare.
    let spared = if rng.u8(..20) == 0 { " \n" } else { " \n(){}[]" };
    let places: Vec<usize> = (0..pieces.len()).filter(|at| !spared.contains(pieces[*at])).collect();
    for _ in 0..rng.usize(1..4) {
        let [at, other] = [(); 2].map(|()| places[rng.usize(..places.len())]);
        match rng.u8(..4) {
            0 => pieces[at] = "",
            1 => pieces[at] = pieces[other],
            2 => pieces.swap(at, other),
            _ => pieces[at] = rng.choice(EXTRAS.split(' ').collect::<Vec<_>>()).unwrap(),
        }
    }
    pieces.concat()
}

#[test]
fn mutated_domains_are_compiled_or_refused() {
    assert_eq!(crate::messages(ORIGINAL), [""; 0]);
    let mut accepted = 0;
    for seed in 0..1_000 {
        let (text, mut driver) = (mutate(&mut Rng::with_seed(seed)), Driver::default());
        let input = driver.domain_text("kitchen.rs", &text);
        assert_eq!(input.is_none(), driver.report.has_errors(), "{text}");
        assert_eq!(driver.render().contains("kitchen.rs:"), !driver.report.diagnostics.is_empty(), "{text}");
        let Some(input) = input else { continue };
        accepted += 1;
        if let ([level, ..], Some(goal)) =
            (&input.levels[..], input.domain.goals.iter().find(|goal| goal.arity == 0))
        {
            for style in [export::Numbers::Tables, export::Numbers::Fluents] {
                _ = export::pddl(&input.domain, &level.level, goal, &[], style);
            }
        }
    }
    assert!(accepted > 10, "only {accepted} mutants reach the grounder");
}
