//! Snapshots of what the macros emit. `BITPLAN_SNAPSHOTS=overwrite cargo test --test guards` rewrites them.

use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use std::{env, fs};

#[test]
fn a_domain_expands_as_it_did() {
    compare("domain", bitplan_compiler::driver::expand);
}

#[test]
fn a_tree_expands_as_it_did() {
    compare("behavior", bitplan_compiler::behavior::expand);
}

/// Expands `snapshots/NAME.in.rs`, and compares the result with `snapshots/NAME.out.rs`.
fn compare(name: &str, expand: fn(TokenStream) -> TokenStream) {
    let [input, output] = ["in", "out"].map(|end| format!("tests/guards/snapshots/{name}.{end}.rs"));
    let tokens = format!("::bitplan; {}", fs::read_to_string(input).unwrap()).parse().unwrap();
    let now = prettyplease::unparse(&syn::parse2(without_tables(expand(tokens))).unwrap());
    if env::var_os("BITPLAN_SNAPSHOTS").is_some_and(|value| value == "overwrite") {
        fs::write(&output, &now).unwrap();
    }
    let before = fs::read_to_string(&output).unwrap();
    let same = before.lines().zip(now.lines()).take_while(|(before, now)| before == now).count();
    assert_eq!(
        now.lines().nth(same),
        before.lines().nth(same),
        "{output}:{}: the expansion has changed; rerun with BITPLAN_SNAPSHOTS=overwrite, and review the diff",
        same + 1
    );
}

/// Blanks the encoded tables and model, and the model's hash. They may change in any release.
fn without_tables(tokens: TokenStream) -> TokenStream {
    let mut is_hash = false;
    let blank = |token: TokenTree| -> TokenTree {
        match token {
            TokenTree::Group(group) => Group::new(group.delimiter(), without_tables(group.stream())).into(),
            TokenTree::Literal(_) if std::mem::take(&mut is_hash) => Literal::u64_unsuffixed(0).into(),
            TokenTree::Literal(bytes) if bytes.to_string().starts_with("b\"") => {
                Literal::byte_string(b"").into()
            }
            other => {
                is_hash |= other.to_string() == "FINGERPRINT";
                other
            }
        }
    };
    tokens.into_iter().map(blank).collect()
}
