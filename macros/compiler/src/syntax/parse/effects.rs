//! Effects, whose syntax the entries of `init:` share.

use super::{Kind, Parser};
use crate::model::Update;
use crate::syntax::tree::{Change, Effect, Parameter, Target};

const HELP: &str = "write `f`, `!f`, `f = x`, `f += n`, `f -= n`, `if c { .. }` or `for x in T { .. }`";

impl Parser<'_> {
    pub(super) fn effect(&mut self) -> Option<Effect> {
        self.nested(|parser| {
            if parser.at("(") {
                return parser.inside("(", HELP, Self::effect);
            }
            let start = parser.next().span;
            let is_fact = parser.ahead(1).kind == Kind::Close
                || matches!(parser.ahead(1).text.as_str(), "," | ";" | "=" | "+=" | "-=");
            let change = match parser.next().text.as_str() {
                "if" if !is_fact => parser.conditional(),
                "for" if parser.ahead(1).kind == Kind::Word => parser.repetition(),
                _ => parser.change(),
            }?;
            Some(Effect { change, span: parser.since(start) })
        })
    }

    fn change(&mut self) -> Option<Change> {
        let value = !self.eat("!");
        let target = self.target()?;
        let update = match self.next().text.as_str() {
            "=" if value => Update::Assign,
            "+=" if value => Update::Increase,
            "-=" if value => Update::Decrease,
            "&&" => return self.expected("`,`", "commas separate effects; `&&` is for conditions"),
            "==" => return self.expected("`=`", "`=` sets a value; `==` compares, and is for conditions"),
            "*=" => return self.expected("`=`, `+=` or `-=`", "multiply with `f = f * n`"),
            "/=" => return self.expected("`=`, `+=` or `-=`", "divide with `f = f / n`"),
            "," | ";" => return Some(Change::Set(target, value)),
            _ if self.next().kind == Kind::Operator => return self.expected("`,` or `;`", HELP),
            _ => return Some(Change::Set(target, value)),
        };
        self.skip();
        Some(Change::Update(target, update, self.expression()?))
    }

    fn target(&mut self) -> Option<Target> {
        if self.at("(") {
            return self.nested(|parser| parser.inside("(", HELP, Self::target));
        }
        let name = self.name("a fact", HELP)?;
        if matches!(name.text.as_str(), "any" | "all") && self.ahead(1).text == "|" {
            let help = "to change every object of a type, write `for x in T { .. }`";
            return self.fail(name.span, format!("`{name}` is a condition, and changes nothing"), help);
        }
        let arguments = if self.at("(") { self.arguments()? } else { Vec::new() };
        Some(Target { span: self.since(name.span), name, arguments })
    }

    fn conditional(&mut self) -> Option<Change> {
        self.skip();
        let mut parts = vec![self.expression()?];
        while self.eat(",") {
            parts.push(self.expression()?);
        }
        let condition = self.conjunction(parts)?;
        let then = self.block()?;
        let otherwise = match (self.eat("else"), self.at("if")) {
            (false, _) => Vec::new(),
            (true, true) => vec![self.effect()?],
            (true, false) => self.block()?,
        };
        Some(Change::If { condition, then, otherwise })
    }

    fn repetition(&mut self) -> Option<Change> {
        let help = "write `for enemy in Enemy { .. }`";
        self.skip();
        let name = self.name("a name", help)?;
        self.expect("in", help)?;
        let ty = self.range()?;
        Some(Change::For(Parameter { name: Some(name), ty }, self.block()?))
    }

    /// Effects in braces, between commas or semicolons.
    fn block(&mut self) -> Option<Vec<Effect>> {
        self.inside("{", "put the effects in braces", |parser| {
            let mut effects = parser.entries(Self::effect);
            while parser.eat(";") {
                effects.extend(parser.entries(Self::effect));
            }
            Some(effects)
        })
    }
}
