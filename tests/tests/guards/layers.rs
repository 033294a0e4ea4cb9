//! Each top-level module names only those before it in its crate's list, so that there is no cycle.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[test]
fn the_runtime_is_layered() {
    let layers = "status effort random sort list level image lazy sorted_map engine search order simulator agent crowd typed explain tree trace save build";
    check("../runtime/src", layers);
}

#[test]
fn the_compiler_is_layered() {
    check(
        "../macros/compiler/src",
        "limits pace graph report derivations pools keys ground prepare solve syntax pddl check export emit driver behavior",
    );
}

fn check(source: &str, layers: &str) {
    let layers: Vec<&str> = layers.split(' ').collect();
    let root = syn::parse_file(&fs::read_to_string(format!("{source}/lib.rs")).unwrap()).unwrap();
    // The module behind each name that can follow `crate::`.
    let mut homes: BTreeMap<String, String> = BTreeMap::new();
    let mut modules = Vec::new();
    for item in &root.items {
        match item {
            syn::Item::Mod(module) if module.content.is_none() => modules.push(module.ident.to_string()),
            syn::Item::Use(syn::ItemUse { tree: syn::UseTree::Path(path), .. }) => {
                homes.extend(imported(&path.tree).into_iter().map(|name| (name, path.ident.to_string())));
            }
            _ => {}
        }
    }
    homes.extend(modules.iter().map(|module| (module.clone(), module.clone())));
    let rank = |module: &str| layers.iter().position(|layer| *layer == module);
    for module in &modules {
        let own =
            rank(module).unwrap_or_else(|| panic!("give the module `{module}` a place among the layers"));
        for (file, text) in sources(&Path::new(source).join(module)) {
            for name in after_crate(text.parse().unwrap()) {
                let used = homes.get(&name).and_then(|home| rank(home));
                assert!(used <= Some(own), "{file} names `crate::{name}`, which stands above `{module}`");
            }
        }
    }
}

fn imported(tree: &syn::UseTree) -> Vec<String> {
    match tree {
        syn::UseTree::Path(path) => imported(&path.tree),
        syn::UseTree::Name(name) => vec![name.ident.to_string()],
        syn::UseTree::Rename(name) => vec![name.rename.to_string()],
        syn::UseTree::Group(group) => group.items.iter().flat_map(imported).collect(),
        syn::UseTree::Glob(_) => Vec::new(),
    }
}

/// The files of a module, with their text.
fn sources(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let file = path.with_extension("rs");
    vec![(file.display().to_string(), fs::read_to_string(file).unwrap())]
}

/// The first name of each path that begins with `crate::`. A macro's `$crate` is for its users, and does not count.
fn after_crate(tokens: TokenStream) -> Vec<String> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut names = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_macro =
            index > 0 && matches!(&tokens[index - 1], TokenTree::Punct(mark) if mark.as_char() == '$');
        match (token, tokens.get(index + 3)) {
            (TokenTree::Group(group), _) => names.extend(after_crate(group.stream())),
            (TokenTree::Ident(word), Some(next)) if word == "crate" && !is_macro => {
                let paths =
                    if let TokenTree::Group(list) = next { list.stream() } else { next.clone().into() };
                let paths = paths.to_string();
                names.extend(
                    paths
                        .split(',')
                        .filter_map(|path| path.split([' ', ':']).find(|word| !word.is_empty()))
                        .map(String::from),
                );
            }
            _ => {}
        }
    }
    names
}
