//! Doc comments, `#[allow(..)]`, `#[at_least(..)]`, `#[claims]`, `#[limits(..)]` and `#[solve]`.

use super::{Kind, Parser};
use crate::model::{Name, Span};
use crate::report::lint;
use crate::report::{Diagnostic, nearest};
use crate::syntax::Derives;
use crate::syntax::tree::Form;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parser as _;
use syn::punctuated::Punctuated;

/// The macro runs on rustc's stack, which a user cannot enlarge.
const GREATEST_NESTING: usize = 256;
const BOUND_HELP: &str = "write `#[at_least(straight_line)]` above a `Cost` hook, where `straight_line` is a hook with the same parameters";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Module,
    Type,
    Fact,
    Hook,
    Item,
}

#[derive(Default)]
pub(super) struct Attributes {
    docs: Vec<String>,
    allowed: Vec<&'static str>,
    solve: Option<Span>,
    pub derives: Derives,
    /// Where `#[claims]` stands.
    pub claims: Option<Span>,
    /// The hook that `#[at_least(..)]` names.
    pub bound: Option<Name>,
}

impl Attributes {
    pub(super) fn document(&self, name: Name) -> Name {
        Name { docs: self.docs.join("\n"), ..name }
    }
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self, owner: Owner) -> Attributes {
        let mut attributes = Attributes::default();
        self.more_attributes(owner, &mut attributes);
        attributes
    }

    fn more_attributes(&mut self, owner: Owner, attributes: &mut Attributes) {
        while self.eat("#") {
            self.eat("!");
            self.attribute(owner, attributes);
        }
    }

    /// The `#![..]` and `//!` lines that follow `mod name;`.
    pub(super) fn inner_attributes(&mut self, attributes: &mut Attributes) {
        while self.at("#") && self.ahead(1).text == "!" {
            self.position += 2;
            self.attribute(Owner::Module, attributes);
        }
    }

    /// Silences the lints that `attributes` allow within `span`, and has the goals there solved if they say so.
    pub(super) fn allow(&mut self, attributes: &Attributes, span: Span) {
        self.module.allowed.extend(attributes.allowed.iter().map(|lint| (*lint, span)));
        self.module.solved.extend(attributes.solve.map(|_| span));
    }

    /// Refuses `#[solve]` on an item that begins with this word, unless it is a goal.
    pub(super) fn check_solve(&mut self, attributes: &Attributes, keyword: &str) {
        if let Some(span) = attributes.solve.filter(|_| !["goal", "job"].contains(&keyword)) {
            self.push(Diagnostic::error(
                span,
                "only a goal can be solved",
                "put `#[solve]` on a goal, or above `mod`",
            ));
        }
    }

    fn attribute(&mut self, owner: Owner, attributes: &mut Attributes) -> Option<()> {
        let original = &self.next().tree;
        let help = "write an attribute such as `#[allow(unread_fact)]`";
        self.inside("[", help, |parser| {
            let name = parser.name("an attribute", help)?;
            match (name.text.as_str(), owner) {
                ("doc", _) if parser.at("=") && parser.ahead(1).kind == Kind::Literal => {
                    parser.skip();
                    attributes.docs.extend(parser.string());
                }
                ("allow" | "expect", _) => {
                    parser
                        .inside("(", help, |parser| parser.list(|parser| parser.lint(owner, attributes)))?;
                }
                ("solve", _) => attributes.solve = Some(name.span),
                ("limits", Owner::Module) => {
                    let help = "write `#[limits(ground_size = 2_000_000)]`";
                    parser.inside("(", help, |parser| parser.list(|parser| parser.limit(help)))?;
                }
                ("at_least", Owner::Hook) => parser.bound(attributes)?,
                ("at_least", _) => parser.fail(name.span, "`#[at_least(..)]` stands only on a hook", BOUND_HELP)?,
                ("claims", Owner::Fact) if parser.at_end() => attributes.claims = Some(name.span),
                ("claims", Owner::Fact) => {
                    parser.fail(parser.next().span, "`#[claims]` takes no arguments", "write just `#[claims]`")?
                }
                ("claims", _) => parser.fail(
                    name.span,
                    "`#[claims]` stands only on a `var` or `sensed` fact that holds an object",
                    "write `#[claims] sensed behind: Option<Cover>;`, or `claims: cover;` inside a verb",
                )?,
                ("derive", Owner::Module | Owner::Type) => attributes.derives.paths.extend(parser.derives()?),
                // The helpers of a derive, and a derive that depends on a feature.
                (word, Owner::Module | Owner::Type)
                    if ["serde", "reflect"].contains(&word)
                        || word == "cfg_attr" && parser.mentions(&["derive", "serde", "reflect"])
                        || owner == Owner::Type && word != "doc" && word != "cfg" && !attributes.derives.paths.is_empty() =>
                {
                    attributes.derives.attributes.extend(quote!(# #original));
                    parser.skip_until(|_| false);
                }
                (_, Owner::Module) => {
                    parser.module.attributes.extend(quote!(# #original));
                    parser.skip_until(|_| false);
                }
                ("doc", _) => parser.skip_until(|_| false),
                (_, Owner::Hook) => parser.fail(
                    name.span,
                    format!("the attribute `{name}` cannot stand on a hook"),
                    "hooks take doc comments, `#[allow(..)]`, and a lower bound as in `#[at_least(straight_line)]`",
                )?,
                _ => parser.fail(
                    name.span,
                    format!("the attribute `{name}` cannot stand on an item of a domain"),
                    "items take doc comments and `#[allow(..)]`, and types `#[derive(..)]`; other attributes go above `mod`",
                )?,
            }
            Some(())
        })
    }

    fn bound(&mut self, attributes: &mut Attributes) -> Option<()> {
        let name = self.inside("(", BOUND_HELP, |parser| {
            let name = parser.name("the name of a hook", BOUND_HELP)?;
            if !parser.at_end() {
                let help =
                    format!("write `#[at_least({name})]`: it is given the arguments of the hook below");
                parser.fail::<()>(parser.next().span, "a lower bound is only the name of a hook", help)?;
            }
            Some(name)
        })?;
        if let Some(first) = attributes.bound.replace(name) {
            let help = "keep one, and have that answer with the greater of the two";
            self.push(Diagnostic::error(first.span, "a hook has only one lower bound", help));
        }
        Some(())
    }

    fn derives(&mut self) -> Option<Vec<(String, TokenStream)>> {
        let token = self.skip();
        // Paths with arguments nest, and syn would follow them to any depth.
        let is_plain = |tree: TokenTree| match tree {
            TokenTree::Punct(mark) => [':', ','].contains(&mark.as_char()),
            tree => matches!(tree, TokenTree::Ident(_)),
        };
        let paths = match &token.tree {
            Some(TokenTree::Group(group)) if group.stream().into_iter().all(is_plain) => {
                Punctuated::<syn::Path, syn::Token![,]>::parse_terminated.parse2(group.stream()).ok()
            }
            _ => None,
        };
        let help = "write `#[derive(serde::Serialize, serde::Deserialize)]`";
        let named = |path: syn::Path| Some((path.segments.last()?.ident.to_string(), quote!(#path)));
        paths
            .and_then(|paths| paths.into_iter().map(named).collect())
            .or_else(|| self.fail(token.span, "expected a list of derive macros", help))
    }

    /// Whether the brackets that come next hold one of these words.
    fn mentions(&self, words: &[&str]) -> bool {
        let Kind::Open(close) = self.next().kind else { return false };
        self.tokens[self.position..close].iter().any(|token| words.contains(&token.text.as_str()))
    }

    /// The kind of the item that starts here, after its attributes and visibility.
    pub(super) fn owner_ahead(&self) -> Owner {
        let mut position = self.position;
        loop {
            let token = &self.tokens[position];
            position = match (token.kind, token.text.as_str()) {
                (Kind::Open(close), _) => close + 1,
                (_, "#" | "!" | "pub") => position + 1,
                (_, "type") => return Owner::Type,
                (_, "fixed" | "var" | "sensed" | "shared") => return Owner::Fact,
                (_, "hook") => return Owner::Hook,
                _ => return Owner::Item,
            };
        }
    }

    fn string(&mut self) -> Option<String> {
        let token = self.skip();
        let Some(TokenTree::Literal(literal)) = &token.tree else { return None };
        match token.text.starts_with(['"', 'r']).then(|| syn::Lit::new(literal.clone()))? {
            syn::Lit::Str(text) => Some(text.value()),
            _ => None,
        }
    }

    fn lint(&mut self, owner: Owner, attributes: &mut Attributes) -> Option<()> {
        let help = format!("the lints are `{}`", lint::ALL.join("`, `"));
        let first = self.name("the name of a lint", &help)?;
        if self.eat("=") {
            // `reason = ".."`
            self.skip();
            return Some(());
        }
        let (tool, name) = match self.eat("::") {
            true => (Some(first.text), self.name("the name of a lint", &help)?),
            false => (None, first),
        };
        let is_ours = tool.as_deref() == Some("bitplan");
        match nearest(&name.text, lint::ALL).filter(|_| is_ours || tool.is_none()) {
            Some(lint) if lint == name.text => attributes.allowed.push(lint),
            Some(lint) => {
                self.fail(name.span, format!("unknown lint `{name}`"), format!("did you mean `{lint}`?"))?
            }
            None if is_ours => self.fail(name.span, format!("unknown lint `{name}`"), help)?,
            None => {
                attributes.allowed.extend(lint::covered_by(&name.text));
                if owner == Owner::Module {
                    let path = (tool.iter().chain([&name.text]))
                        .map(|word| Ident::new(word, proc_macro2::Span::call_site()));
                    self.module.attributes.extend(quote!(#[allow(#(#path)::*)]));
                }
            }
        }
        Some(())
    }

    fn limit(&mut self, help: &str) -> Option<()> {
        let name = self.name("the name of a limit", help)?;
        self.expect("=", help)?;
        let value = self.expression()?;
        let Form::Integer(size @ 1..) = value.form else {
            return self.fail(value.span, "a limit is a positive whole number", help);
        };
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        match name.text.as_str() {
            "file_size" => self.module.limits.file_size = size,
            "ground_size" => self.module.limits.ground_size = size,
            "nesting" if size <= GREATEST_NESTING => self.module.limits.nesting = size,
            "nesting" => self.push(Diagnostic::error(
                value.span,
                format!("the nesting limit of a `domain!` is at most {GREATEST_NESTING}"),
                "split the deepest formula over several verbs or facts",
            )),
            _ => self.push(Diagnostic::error(
                name.span,
                format!("unknown limit `{name}`"),
                "the limits are `ground_size`, `nesting` and `file_size`",
            )),
        }
        Some(())
    }
}
