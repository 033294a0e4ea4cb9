//! The `mod` line and the declarations after it.

use super::attributes::{Attributes, Owner};
use super::{Kind, Parser};
use crate::model::{Name, Span};
use crate::report::nearest;
use crate::syntax::tree::{Constant, Derived, Fact, Hook, Mutability, Parameter, Range, Type};
use proc_macro2::TokenStream;

const KEYWORDS: [&str; 15] = [
    "type", "const", "fixed", "var", "sensed", "shared", "clock", "derived", "hook", "verb", "task", "goal",
    "job", "level", "init",
];
const HEADER_HELP: &str = "a domain starts with the name of its module, as in `pub mod guard;`";
const RANGE_HELP: &str =
    "a fact holds an object (`: Room`, `: Option<Room>`) or a number in a range (`: 0..=9`)";

impl Parser<'_> {
    pub(super) fn root(&mut self) {
        let mut attributes = self.attributes(Owner::Module);
        self.module.visibility = self.visibility();
        let name = self.expect("mod", HEADER_HELP).and_then(|()| self.name("a name", HEADER_HELP));
        let mut body = |parser: &mut Self| {
            parser.inner_attributes(&mut attributes);
            while !parser.at_end() {
                parser.item();
            }
            Some(())
        };
        if self.at("{") {
            self.inside("{", HEADER_HELP, &mut body);
        } else if name.is_some() {
            self.end_item();
        } else {
            self.skip_until(Self::at_item);
        }
        body(self);
        self.allow(&attributes, Span { start: 0, end: u32::MAX, ..self.next().span });
        self.module.derives = attributes.derives.clone();
        self.module.name = attributes.document(name.unwrap_or_default());
    }

    fn visibility(&mut self) -> TokenStream {
        let mut visibility = TokenStream::new();
        for part in ["pub", "("] {
            if !self.at(part) {
                break;
            }
            visibility.extend(self.skip().tree.clone());
        }
        visibility
    }

    pub(super) fn at_item(&self) -> bool {
        match self.next().text.as_str() {
            "#" | "pub" => matches!(self.ahead(1).kind, Kind::Word | Kind::Open(_)),
            "init" => self.ahead(1).text == ":",
            word => KEYWORDS.contains(&word) && self.ahead(1).kind == Kind::Word,
        }
    }

    fn item(&mut self) {
        if self.eat(";") || self.eat(",") {
            return;
        }
        let attributes = self.attributes(self.owner_ahead());
        self.visibility();
        let (start, span) = (self.position, self.next().span);
        if self.declaration(&attributes).is_none() {
            if self.position == start {
                self.skip();
            }
            self.skip_until(|parser| parser.at(";") || parser.at_item() || parser.previous().text == "}");
            self.excuse_names(start);
        }
        self.allow(&attributes, self.since(span));
    }

    fn declaration(&mut self, attributes: &Attributes) -> Option<()> {
        let keyword = self.keyword()?;
        self.check_solve(attributes, keyword);
        if keyword == "init" {
            self.expect(":", "write `init: a, b = 3;`")?;
            let entries = self.entries(Self::effect);
            self.module.init.extend(entries);
            return self.end_item();
        }
        let name = attributes.document(self.name("a name", &format!("a name follows `{keyword}`"))?);
        match keyword {
            "type" => self.type_declaration(name, attributes),
            "const" => self.constant(name),
            "derived" => self.derived(name),
            "fixed" => self.fact(Mutability::Fixed, name, attributes),
            "var" => self.fact(Mutability::Var, name, attributes),
            "sensed" => self.fact(Mutability::Sensed, name, attributes),
            "shared" => self.fact(Mutability::Shared, name, attributes),
            "clock" => self.fact(Mutability::Clock, name, attributes),
            "hook" => self.hook(name, attributes),
            "verb" => self.verb(name),
            "task" => self.task(name),
            "goal" | "job" => self.goal(name, keyword),
            _ => self.level(name),
        }
    }

    /// The word that starts an item. After a misspelt one, parsing goes on as if it were right.
    fn keyword(&mut self) -> Option<&'static str> {
        let word = self.next().text.as_str();
        let meant = match word {
            "action" | "fn" => Some("verb"),
            "enum" | "struct" => Some("type"),
            "fact" | "let" => Some("var"),
            "static" => Some("const"),
            "sensor" => Some("sensed"),
            _ => nearest(word, KEYWORDS),
        };
        if meant != Some(word) {
            let help = match (meant, word) {
                (Some(meant), _) => format!("did you mean `{meant}`?"),
                (_, "objects") => {
                    "`objects:` belongs in a `level`; those of every level go in `type T = [..];`".into()
                }
                (_, "method") => {
                    "a method stands inside its task, as in `task eat { method snack { .. } }`".into()
                }
                (_, "mod") => "a domain has one `mod` line, which comes first".into(),
                _ => format!("an item starts with one of `{}`", KEYWORDS.join("`, `")),
            };
            self.expected::<()>("an item", &help);
        }
        meant.inspect(|_| _ = self.skip())
    }

    fn end_item(&mut self) -> Option<()> {
        if self.eat(";") || self.at_end() {
            return Some(());
        }
        if !self.at_item() {
            return self.expected("`;`", "declare one thing at a time, and end it with `;`");
        }
        self.missing_semicolon();
        Some(())
    }

    fn type_declaration(&mut self, name: Name, attributes: &Attributes) -> Option<()> {
        let mut parents = Vec::new();
        while self.eat(if parents.is_empty() { ":" } else { "+" }) {
            parents.push(self.name("a type", "write a subtype as `type Key: Item;`")?);
        }
        let derives = attributes.derives.clone();
        let mut declared = Type { name, parents, objects: None, is_open: true, pool: None, derives };
        if self.at("=") && self.ahead(1).text == "pool" {
            self.position += 2;
            let help = "say how many objects it has room for, as in `type Load = pool(32);`";
            declared.pool = Some(self.inside("(", help, Self::expression)?);
        } else if self.eat("=") || self.at("{") {
            let (objects, dots) = self.objects()?;
            declared.objects = Some(objects);
            declared.is_open = dots.is_some();
        }
        self.end_item()?;
        self.module.types.push(declared);
        Some(())
    }

    /// `[A, B]`, or `[A, B, ..]` with the place of the dots.
    pub(super) fn objects(&mut self) -> Option<(Vec<Name>, Option<Span>)> {
        let help = "list the objects by name, as in `Room = [Hall, Yard]`";
        let mut dots = None;
        let entries = self.inside("[", help, |parser| {
            parser.list(|parser| {
                if let Some(dots) = dots.take() {
                    return parser.fail(dots, "`..` must end the list", "write `[Gate, Well, ..]`");
                }
                if parser.at("..") {
                    dots = Some(parser.skip().span);
                    return Some(None);
                }
                let attributes = parser.attributes(Owner::Item);
                Some(Some(attributes.document(parser.name("the name of an object", help)?)))
            })
        })?;
        Some((entries.into_iter().flatten().collect(), dots))
    }

    fn constant(&mut self, name: Name) -> Option<()> {
        let help = "write a constant as `const LIMIT = 20;`";
        let ty = if self.eat(":") { Some(self.name("a type", help)?) } else { None };
        self.expect("=", help)?;
        let value = self.expression()?;
        self.end_item()?;
        self.module.constants.push(Constant { name, ty, value });
        Some(())
    }

    fn derived(&mut self, name: Name) -> Option<()> {
        let parameters = self.parameters(true)?;
        self.expect(
            "=",
            "write `derived armed(who: Npc) = any(|gun: Gun| holds(who, gun));`, with no type after the name",
        )?;
        let mut parts = vec![self.expression()?];
        while self.eat(",") && !self.at(";") {
            parts.push(self.expression()?);
        }
        let body = self.conjunction(parts)?;
        self.end_item()?;
        self.module.derived.push(Derived { name, parameters, body });
        Some(())
    }

    fn fact(&mut self, mutability: Mutability, name: Name, attributes: &Attributes) -> Option<()> {
        let parameters = self.parameters(false)?;
        let range = if self.eat(":") { Some(self.range()?) } else { None };
        if self.at("=") || self.at("->") {
            return self.expected("`;`", &format!("{RANGE_HELP}; its first value goes in `init:`"));
        }
        self.end_item()?;
        self.module.facts.push(Fact { mutability, name, parameters, range, claims: attributes.claims });
        Some(())
    }

    pub(super) fn range(&mut self) -> Option<Range> {
        if self.at("Option") && self.ahead(1).text == "<" {
            self.position += 2;
            let ty = self.name("a type", RANGE_HELP)?;
            self.expect(">", RANGE_HELP)?;
            return Some(Range::Optional(ty));
        }
        if self.next().kind == Kind::Word && !self.at_bound() {
            return self.name("a type", RANGE_HELP).map(Range::Named);
        }
        if !self.at_operand() {
            return self.expected("a type or a range", RANGE_HELP);
        }
        let low = self.sum()?;
        let inclusive = !self.eat("..");
        if inclusive {
            self.expect("..=", RANGE_HELP)?;
        }
        if !self.at_operand() {
            return self.expected("the end of the range", "a number needs both bounds, as in `0..=9`");
        }
        Some(Range::Integer { bounds: Box::new([low, self.sum()?]), inclusive })
    }

    /// Whether the word here starts a range, as a constant does.
    fn at_bound(&self) -> bool {
        let is_call = ["min", "max"].contains(&self.next().text.as_str()) && self.ahead(1).text == "(";
        is_call || matches!(self.ahead(1).text.as_str(), ".." | "..=" | "::" | "+" | "-" | "*" | "/" | "%")
    }

    fn hook(&mut self, name: Name, attributes: &Attributes) -> Option<()> {
        let help = "a hook returns `bool`, `Cost` or `Utility`, as in `hook distance(to: Room) -> Cost;`";
        let parameters = self.parameters(false)?;
        self.expect("->", help)?;
        let mut returns = self.name("a result type", help)?;
        while self.eat("::") {
            returns = self.name("a result type", help)?;
        }
        let default = if self.eat("=") { Some(self.expression()?) } else { None };
        self.end_item()?;
        self.module.hooks.push(Hook { name, parameters, returns, default, bound: attributes.bound.clone() });
        Some(())
    }

    /// An optional list in brackets.
    pub(super) fn parameters(&mut self, need_names: bool) -> Option<Vec<Parameter>> {
        if !self.at("(") {
            return Some(Vec::new());
        }
        self.inside("(", "", |parser| parser.list(|parser| parser.parameter(need_names)))
    }

    pub(super) fn parameter(&mut self, needs_name: bool) -> Option<Parameter> {
        let help = "write a parameter as a name and a type, as in `door: Door`";
        self.attributes(Owner::Item);
        let is_named = self.next().kind == Kind::Word && self.ahead(1).text == ":";
        let name = if is_named || needs_name { Some(self.name("a parameter", help)?) } else { None };
        if let Some(name) = name.as_ref().filter(|_| !self.eat(":")) {
            return self.fail(
                name.span,
                format!("the parameter `{name}` needs both a name and a type"),
                help,
            );
        }
        if !self.at_operand() || self.ahead(1).text == "<" {
            let help = "a parameter stands for an object of a declared `type`, or for a number in a range such as `1..=5`";
            return self.expected("the name of a type", help);
        }
        Some(Parameter { name, ty: self.range()? })
    }
}
