//! What stands between operators: literals, names, calls, quantifiers and brackets.

use super::{Kind, Parser};
use crate::model::{Arithmetic, Comparison, Name};
use crate::syntax::tree::{Expression, Form, Path};
use proc_macro2::TokenTree;

const HELP: &str = "write a fact, an object, a number or a comparison";

impl Parser<'_> {
    pub(super) fn at_operand(&self) -> bool {
        matches!(self.next().kind, Kind::Word | Kind::Literal) || self.at("(") || self.at("-")
    }

    pub(super) fn operand_with_methods(&mut self) -> Option<Expression> {
        let mut operand = self.operand()?;
        while self.eat(".") {
            operand = self.method(operand)?;
        }
        Some(operand)
    }

    fn operand(&mut self) -> Option<Expression> {
        let start = self.next().span;
        let form = match (self.next().kind, self.next().text.as_str()) {
            (_, open @ ("(" | "{")) => {
                let inner = self.inside(open, HELP, Self::conditions)?;
                return Some(Expression { span: self.since(start), ..inner });
            }
            (Kind::Literal, _) => self.literal()?,
            (_, "any" | "all" | "sum" | "count")
                if self.ahead(1).text == "(" && self.ahead(2).text == "|" =>
            {
                self.quantifier()?
            }
            (_, "|") => {
                return self
                    .expected("a condition", "a closure stands only in `any`, `all`, `sum` and `count`");
            }
            (_, "if") if self.at_choice() => self.choice()?,
            (_, "for" | "match") if self.ahead(1).kind == Kind::Word => {
                let help =
                    "write `all(|x: T| ..)` for a condition, and `sum(|x: T| ..)` or `if` for a number";
                return self.expected("a condition or a number", help);
            }
            (_, "not") if self.ahead(1).kind == Kind::Word => {
                return self.expected("a condition", "write `!`");
            }
            _ => self.path()?,
        };
        self.node(form, start)
    }

    /// Conditions between commas, all of which must hold.
    fn conditions(&mut self) -> Option<Expression> {
        let parts = self.list(Self::expression)?;
        self.conjunction(parts)
    }

    pub(super) fn arguments(&mut self) -> Option<Vec<Expression>> {
        self.inside("(", "put the arguments in brackets", |parser| parser.list(Self::expression))
    }

    fn literal(&mut self) -> Option<Form> {
        let token = self.skip();
        // Parsing digits takes quadratic time.
        let literal = match &token.tree {
            Some(TokenTree::Literal(literal)) if token.text.len() <= 100 => {
                Some(syn::Lit::new(literal.clone()))
            }
            _ => None,
        };
        let form = match literal {
            Some(syn::Lit::Int(number)) if is_integer_type(number.suffix()) => {
                number.base10_parse().ok().map(Form::Integer)
            }
            Some(syn::Lit::Int(number)) if is_real_type(number.suffix()) => {
                number.base10_parse().ok().map(Form::Real)
            }
            Some(syn::Lit::Float(number)) if is_real_type(number.suffix()) => {
                number.base10_parse().ok().map(Form::Real)
            }
            _ => None,
        };
        form.or_else(|| match token.text.starts_with(|first: char| first.is_ascii_digit()) {
            true => self.fail(
                token.span,
                "this number is too large or malformed",
                "write a plain number that fits `i64`",
            ),
            false => self.fail(
                token.span,
                "a domain has no text values",
                "declare an object, and name it without quotes",
            ),
        })
    }

    fn quantifier(&mut self) -> Option<Form> {
        let help = "write `any(|door: Door| locked(door))`";
        let form = match self.skip().text.as_str() {
            "any" => Form::Any,
            "all" => Form::All,
            "sum" => Form::Sum,
            _ => Form::Count,
        };
        self.inside("(", help, |parser| {
            parser.skip();
            let mut parameters = vec![parser.parameter(true)?];
            while parser.eat(",") && !parser.at("|") {
                parameters.push(parser.parameter(true)?);
            }
            parser.expect("|", help)?;
            Some(form(parameters, Box::new(parser.conditions()?)))
        })
    }

    /// Whether this `if` starts a number. It may also be the name of a fact, as in `if(x)` or `if - 1`.
    fn at_choice(&self) -> bool {
        let mut position = self.position + 1;
        if !["(", "-"].contains(&self.tokens[position].text.as_str()) {
            return matches!(self.tokens[position].kind, Kind::Word | Kind::Literal)
                || self.ahead(1).text == "!";
        }
        loop {
            let token = &self.tokens[position];
            position = match (token.kind, token.text.as_str()) {
                (Kind::Open(close), "{") => return self.tokens[close + 1].text == "else",
                (Kind::Open(close), _) => close + 1,
                (Kind::Close, _) | (_, "," | ";") => return false,
                _ => position + 1,
            };
        }
    }

    fn choice(&mut self) -> Option<Form> {
        let help = "a number that depends on a condition is `if c { a } else { b }`; for \"c implies d\", write `!c || d`";
        self.skip();
        let condition = self.expression()?;
        let then = self.inside("{", help, Self::expression)?;
        self.expect("else", help)?;
        let otherwise = if self.at("if") {
            self.nested(Self::operand)?
        } else {
            self.inside("{", help, Self::expression)?
        };
        Some(Form::If(Box::new([condition, then, otherwise])))
    }

    fn path(&mut self) -> Option<Form> {
        self.eat("::");
        let (mut qualifier, mut name) = (None, self.name("a name or a number", HELP)?);
        while self.eat("::") {
            qualifier = Some(std::mem::replace(&mut name, self.name("a name", "write `Room::Hall`")?));
        }
        if let Some(constant) = qualifier.as_ref().and_then(|ty| constant(&ty.text, &name.text)) {
            return Some(constant);
        }
        let arguments = if self.at("(") { Some(self.arguments()?) } else { None };
        Some(Form::Path(Box::new(Path { qualifier, name, arguments })))
    }

    fn method(&mut self, receiver: Expression) -> Option<Expression> {
        let help = "the methods are `.min(n)`, `.max(n)`, `.clamp(low, high)`, `.is_some()` and `.is_none()`; \
                    write a fact about an object as `locked(door)`";
        let name = self.name("a method", help)?;
        let mut arguments = if self.at("(") { self.arguments()? } else { Vec::new() }.into_iter();
        match (name.text.as_str(), arguments.len()) {
            ("min", 1) => self.arithmetic(Arithmetic::Min, receiver, arguments.next()?),
            ("max", 1) => self.arithmetic(Arithmetic::Max, receiver, arguments.next()?),
            ("clamp", 2) => {
                let raised = self.arithmetic(Arithmetic::Max, receiver, arguments.next()?)?;
                self.arithmetic(Arithmetic::Min, raised, arguments.next()?)
            }
            (test @ ("is_some" | "is_none"), 0) => {
                let comparison = if test == "is_none" { Comparison::Equal } else { Comparison::Unequal };
                let none = Path { qualifier: None, name: Name::new("None", name.span), arguments: None };
                let (start, none) = (receiver.span, self.node(Form::Path(Box::new(none)), name.span)?);
                self.node(Form::Compare(comparison, Box::new([receiver, none])), start)
            }
            (_, count) => {
                self.fail(name.span, format!("there is no method `{name}` with {count} arguments"), help)
            }
        }
    }
}

fn is_integer_type(suffix: &str) -> bool {
    ["", "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"].contains(&suffix)
}

fn is_real_type(suffix: &str) -> bool {
    ["", "f32", "f64"].contains(&suffix)
}

/// The constants of Rust's number types.
fn constant(ty: &str, name: &str) -> Option<Form> {
    let (least, greatest) = match ty {
        "u8" => (0, u8::MAX.into()),
        "u16" => (0, u16::MAX.into()),
        "u32" | "Cost" => (0, u32::MAX.into()),
        "i8" => (i8::MIN.into(), i8::MAX.into()),
        "i16" => (i16::MIN.into(), i16::MAX.into()),
        "i32" => (i32::MIN.into(), i32::MAX.into()),
        "f32" | "Utility" => {
            let reals = [
                ("INFINITY", f32::INFINITY),
                ("NEG_INFINITY", f32::NEG_INFINITY),
                ("NAN", f32::NAN),
                ("MIN", f32::MIN),
                ("MAX", f32::MAX),
            ];
            return reals.into_iter().find(|(known, _)| *known == name).map(|(_, value)| Form::Real(value));
        }
        _ => return None,
    };
    match name {
        "MIN" => Some(Form::Integer(least)),
        "MAX" => Some(Form::Integer(greatest)),
        _ => None,
    }
}
