//! Finding the domain in a file, and the limits.

use crate::{accept, file, messages};
use bitplan_compiler::driver::Driver;

#[test]
fn the_domain_is_found_wherever_it_stands() {
    for text in [
        "\u{feff}// é\r\n::bitplan::domain! {\r\n /// Docs.\r\n pub(crate) mod npc;\r\n}\r\n",
        "mod outer { fn f() { ai::domain!(mod npc;); } }",
        "use bitplan::domain as verbs; verbs! { mod npc {} }",
        "macro_rules! make { ($n:ident) => { domain! { mod $n; } } } dns::domain!(\"a\"); domain![mod npc;];",
        "/* domain! { mod a; } */ const S: &str = \"domain! { mod b; }\"; domain! { mod npc; }",
    ] {
        assert_eq!(accept(text).domain.name.text, "npc", "{text}");
    }
}

#[test]
fn one_of_several_domains_is_chosen_by_name() {
    let text = "domain! { mod cat; } domain! { mod dog; }";
    assert_eq!(messages(text), ["this file holds more than one `domain!`: `cat`, `dog`"]);
    let mut driver = Driver { module: Some("dog".into()), ..Driver::default() };
    assert_eq!(driver.domain_text("pets.rs", text).unwrap().domain.name.text, "dog");
}

#[test]
fn faults_of_a_whole_file_name_it() {
    assert_eq!(messages("fn main() {}"), ["this file holds no `domain!`"]);
    assert_eq!(messages("domain! { mod npc;"), ["this `{` is never closed"]);
    let mut driver = Driver::default();
    driver.limits.file_size = 10;
    assert!(driver.domain_file("Cargo.toml".as_ref()).is_none());
    assert!(driver.domain_file("absent.rs".as_ref()).is_none());
    let said = driver.render();
    assert!(said.contains("Cargo.toml:1:1") && said.contains("cannot read `absent.rs`"), "{said}");
}

/// Bodies of verbs that nest in every way there is.
fn deep_bodies(depth: usize) -> Vec<String> {
    let nest = |open: &str, core: &str, close: &str| open.repeat(depth) + core + &close.repeat(depth);
    vec![
        format!("pre: {}", nest("(", "a", ")")),
        format!("pre: {}", nest("!", "a", "")),
        format!("pre: {}", nest("any(|x: T| ", "a", ")")),
        format!("cost: {}", nest("n + ", "n", "")),
        format!("cost: {}", nest("-", "n", "")),
        format!("cost: {}", nest("", "n", ".min(n)")),
        format!("cost: {}", nest("min(n, ", "n", ")")),
        format!("effect: {}", nest("if a { ", "a", "}")),
        format!("effect: {}", nest("if a { a } else ", "{ a }", "")),
    ]
}

fn is_too_deep(attribute: &str, body: &str) -> bool {
    let text = format!(
        "domain! {{ {attribute} mod m; type T = [A]; sensed a; sensed n: 0..=1; verb v {{ {body} }} }}"
    );
    messages(&text).iter().any(|message| message.contains("nesting limit"))
}

#[test]
fn nesting_is_refused_before_the_stack_runs_out() {
    deep_bodies(20_000).iter().for_each(|body| assert!(is_too_deep("", body), "{body:.30}"));
    deep_bodies(120).iter().for_each(|body| assert!(!is_too_deep("", body), "{body:.30}"));
}

#[test]
fn the_greatest_nesting_fits_a_stack_like_rustcs() {
    let run =
        || deep_bodies(250).iter().for_each(|body| assert!(!is_too_deep("#[limits(nesting = 256)]", body)));
    std::thread::Builder::new().stack_size(6 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn long_flat_conditions_are_not_nesting() {
    accept(&file(&format!("sensed a; verb v {{ pre: a {} }}", "&& a || a ".repeat(2_000))));
}

#[test]
fn a_problem_may_provide_what_the_domain_alone_lacks() {
    let text = file(
        "fixed safe; var hidden; verb hide { pre: safe; effect: hidden; } goal rest { want: safe, hidden; }",
    );
    assert!(messages(&text)[0].contains("no verb, level or sensor provides"));
    let mut driver = Driver { expects_problem: true, ..Driver::default() };
    assert!(driver.domain_text("test.rs", &text).is_some());
    assert_eq!(driver.render(), "");
}

#[test]
fn a_map_that_is_left_to_other_levels_causes_no_warning() {
    let items = "type Room = [Hall, Yard]; fixed road(Room, Room); var at: Room;
                 verb go(to: Room) { pre: road(at, to); effect: at = to; } goal leave { want: at == Yard; }";
    assert_eq!(messages(&file(items)), [""; 0]);
    assert_eq!(messages(&file(&format!("{items} level bare {{}}"))).len(), 2);
    assert_eq!(messages(&file(&format!("{items} init: road(Yard, Hall);"))).len(), 2);
}
