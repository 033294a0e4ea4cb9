//! Tasks and their methods.

use super::attributes::Owner;
use super::{Kind, Parser};
use crate::model::Name;
use crate::report::Diagnostic;
use crate::syntax::tree::{Rule, Task};

const HELP: &str = "a task holds its methods, as in `task eat { method snack { pre: has_food; do: chew; } }`";

impl Parser<'_> {
    pub(super) fn task(&mut self, name: Name) -> Option<()> {
        let errors = self.report.diagnostics.len();
        let (parameters, mut methods) = (self.parameters(true)?, Vec::new());
        if !self.eat(";") {
            self.inside("{", HELP, |parser| {
                while !parser.at_end() {
                    if !parser.eat(";") && !parser.eat(",") {
                        methods.extend(parser.method_of_task());
                    }
                }
                Some(())
            })?;
        }
        if methods.is_empty() && errors == self.report.diagnostics.len() {
            let help = "say how it is done, as in `method usual { do: ..; }`";
            self.report.push(Diagnostic::error(name.span, format!("the task `{name}` has no method"), help));
        }
        self.module.tasks.push(Task { name, parameters, methods });
        Some(())
    }

    fn method_of_task(&mut self) -> Option<Rule> {
        let attributes = self.attributes(Owner::Item);
        let (start, span) = (self.position, self.next().span);
        let name = self.expect("method", HELP).and_then(|()| self.name("a name", "a name follows `method`"));
        let method = name.and_then(|name| {
            self.rule(attributes.document(name), "method", &["pre", "while", "do", "utility"])
        });
        if method.is_none() {
            if self.position == start {
                self.skip();
            }
            self.skip_until(|parser| parser.at("method") && parser.ahead(1).kind == Kind::Word);
        }
        self.allow(&attributes, self.since(span));
        method
    }
}
