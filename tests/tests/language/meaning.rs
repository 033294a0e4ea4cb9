//! Different spellings give one model, and the checks leave sound domains alone.

use crate::{accept, file, messages};
use bitplan_compiler::driver::Expansion;
use bitplan_compiler::model::encode;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

const FACTS: &str = "type Room = [Hall, Yard]; sensed a; sensed b; sensed lit(Room); sensed n: -5..=5; \
                     sensed spot: Option<Room>;";

fn model(items: &str) -> Vec<u8> {
    encode(&accept(&file(items)).domain)
}

#[test]
fn natural_spellings_mean_the_same() {
    for (plain, other) in [
        ("pre: a;", "pre: a() == true"),
        ("pre: !a, b,;", "pre: a != true; pre: r#b;"),
        ("pre: spot == Hall;", "pre: spot == Some(Room::Hall);"),
        ("pre: spot != None;", "pre: spot.is_some();"),
        ("pre: n > -1;", "pre: n>-1;"),
        ("effect: !a, b;", "effect: a = false, b = true,"),
        ("effect: if a { b }, if !a { !b };", "effect: if a { b; } else { !b; }"),
        ("effect: if a { b }, if !a { !b };", "effect: b = a;"),
        ("effect: n = min(max(n + 1, 0), 3);", "effect: n = (n + 1).clamp(0, 3);"),
        ("cost: 7;", "cost: 1 + 2 * 0x3u32;"),
        ("utility: -f32::INFINITY;", "utility: core::f32::NEG_INFINITY;"),
    ] {
        assert_eq!(
            model(&format!("{FACTS} verb v {{ {plain} }}")),
            model(&format!("verb v() {{ {other} }} {FACTS}")),
            "{other}"
        );
    }
    assert_eq!(model("var n: 0..=3; var a;"), model("pub var n(): 0..4; var a: bool"));
}

#[test]
fn keywords_can_be_names() {
    let input = accept(&file(
        "type Hand = [None, Sword]; var type: Hand; var if; var max: 0..=3; var level: 0..=3; var for(Hand);
         verb move(in: Hand) { pre: type == None, level < max; effect: if, for(in), type = in, max = max(max, 1); }",
    ));
    assert_eq!(input.domain.verbs[0].effects.len(), 4);
}

#[test]
fn an_open_subtype_opens_its_parents() {
    let input = accept(&file("type Item = [Rock]; type Key: Item; type Room = [Hall];"));
    assert_eq!(input.domain.types.iter().map(|ty| ty.closed).collect::<Vec<_>>(), [false, false, true]);
    assert!(input.levels.is_empty());
    assert_eq!(accept(&file("type Item; type Key: Item = [Iron];")).levels[0].level.name.text, "default");
}

#[test]
fn sound_domains_get_no_message() {
    for items in [
        "type Enemy; var down(Enemy); fixed night; goal g { want: night, all(|e: Enemy| down(e)); }",
        "var a; var b; verb v { effect: a, !a; } goal g { want: a || b; }",
        "type T; type U: T = [A]; var f(T); sensed f(U); goal g { want: f(A); } level l {}",
        "var n: 0..=9; sensed a; verb v { effect: if a { n = 1 } else { n += 2, n -= 1 }; } goal g { want: n > 0; }",
        "#![allow(bitplan::impossible_goal, warnings)] fixed a; var b; verb v { pre: a; } goal g { want: a; }",
        "var a; goal g { want: a; } level yes { init: a; } #[allow(unreachable_goal)] level no {}",
    ] {
        assert_eq!(messages(&file(items)), [""; 0], "{items}");
    }
}

#[test]
fn what_macro_rules_substitutes_keeps_its_grouping() {
    let substituted = [
        ("KIND", "Option<Room>"),
        ("RANGE", "-5..=5"),
        ("SUM", "n + 1"),
        ("STEP", "n -= 1"),
        ("NOTHING", ""),
    ];
    fn substitute(tokens: TokenStream, table: &[(&str, &str)]) -> TokenStream {
        let replace = |tree: TokenTree| match (table.iter().find(|(name, _)| tree.to_string() == *name), tree)
        {
            (Some((_, text)), _) => Group::new(Delimiter::None, text.parse().unwrap()).into(),
            (None, TokenTree::Group(group)) => {
                Group::new(group.delimiter(), substitute(group.stream(), table)).into()
            }
            (None, tree) => tree,
        };
        tokens.into_iter().map(replace).collect()
    }
    let template = "bitplan; NOTHING mod test; type Room = [Hall]; var spot: KIND; var n: RANGE; verb v { effect: STEP; cost: SUM * 2; }";
    let expansion = Expansion::new(substitute(template.parse().unwrap(), &substituted));
    let plain = "type Room = [Hall]; var spot: Option<Room>; var n: -5..=5; verb v { effect: n -= 1; cost: (n + 1) * 2; }";
    assert_eq!(encode(&expansion.module.domain), model(plain));
}

#[test]
fn an_object_that_a_type_and_its_subtype_list_has_the_subtype() {
    let input = crate::accept(&crate::file(
        "type Outdoors: Room = [Yard]; type Room = [Hall, Yard]; type Key: Item; type Item;
         level one { objects: Key = [Iron]; objects: Item = [Iron, Brass, Apple]; objects: Key = [Brass]; }",
    ));
    let objects = input.domain.objects.iter().chain(&input.levels[0].level.objects);
    let types: Vec<_> =
        objects.map(|object| &input.domain.types[object.ty.unwrap().index()].name.text).collect();
    assert_eq!(types, ["Room", "Outdoors", "Key", "Key", "Item"]);
    for items in [
        "type Ore = [Iron]; type Key = [Iron];",
        "type Item = [Iron]; type Key: Item; level one { objects: Key = [Iron]; }",
    ] {
        assert_eq!(crate::messages(&crate::file(items)), ["the object `Iron` is declared twice"]);
    }
}

#[test]
fn an_unknown_parameter_type_is_one_error() {
    let text = crate::file("sensed n: 0..=9; hook price(n: u8) -> Cost; verb buy { cost: price(n); }");
    assert_eq!(crate::messages(&text), ["unknown type `u8`"]);
}

#[test]
fn a_value_in_a_declaration_is_pointed_to_init() {
    for items in ["var ammo: 0..=9 = 3;", "var armed = true;", "type Room = [Hall]; var at: Room = Hall;"] {
        let mut driver = bitplan_compiler::driver::Driver::default();
        driver.domain_text("test.rs", &crate::file(items));
        assert!(driver.render().contains("its first value goes in `init:`"), "{}", driver.render());
    }
}
