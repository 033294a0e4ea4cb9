//! The bodies of verbs, goals and levels.

use super::attributes::Owner;
use super::{Kind, Parser};
use crate::model::{Name, Span};
use crate::report::{Diagnostic, nearest};
use crate::syntax::tree::{Expression, Level, Rule};

impl Parser<'_> {
    pub(super) fn verb(&mut self, name: Name) -> Option<()> {
        let verb = self.rule(
            name,
            "verb",
            &["pre", "while", "effect", "cost", "takes", "utility", "claims", "crew"],
        )?;
        self.module.verbs.push(verb);
        Some(())
    }

    pub(super) fn goal(&mut self, name: Name, kind: &str) -> Option<()> {
        let errors = self.report.diagnostics.len();
        let goal = self.rule(
            name,
            kind,
            &["want", "keep", "most", "least", "do", "when", "while", "by", "utility"],
        )?;
        let is_empty = goal.conditions.is_empty()
            && goal.kept.is_empty()
            && goal.steps.is_none()
            && goal.most.is_none()
            && goal.least.is_none();
        if is_empty && errors == self.report.diagnostics.len() {
            let message = format!("the {kind} `{}` wants nothing", goal.name);
            self.report.push(Diagnostic::error(
                goal.name.span,
                message,
                "say what must hold, as in `want: fed;`",
            ));
        }
        let goal = Rule { is_job: kind == "job", ..goal };
        self.report.diagnostics.extend(misplaced_keep(&goal));
        if let (Some(most), Some(least)) = (&goal.most, &goal.least) {
            let (message, help) = (
                "a goal cannot have both `most:` and `least:`",
                "weigh them in one number, as in `most: gold - 2 * wounds;`",
            );
            self.report.push(Diagnostic::error(most.span.max(least.span), message, help));
        }
        self.module.goals.push(goal);
        Some(())
    }

    pub(super) fn rule(&mut self, name: Name, kind: &str, clauses: &[&'static str]) -> Option<Rule> {
        let start = self.position;
        let parameters = self.parameters(true).unwrap_or_else(|| {
            self.excuse_names(start);
            Vec::new()
        });
        let mut rule = Rule { name, parameters, ..Rule::default() };
        self.clauses(kind, clauses, |parser, clause| match clause {
            "pre" | "want" => rule.conditions.extend(parser.entries(Self::expression)),
            "keep" => rule.kept.extend(parser.entries(Self::expression)),
            "while" => rule.invariants.extend(parser.entries(Self::expression)),
            "when" => rule.triggers.extend(parser.entries(Self::expression)),
            "claims" => rule.claims.extend(parser.entries(Self::expression)),
            "do" => rule.steps.get_or_insert_default().extend(parser.entries(Self::expression)),
            "effect" => rule.effects.extend(parser.entries(Self::effect)),
            "cost" => parser.only_number(clause, &mut rule.cost),
            "takes" => parser.only_number(clause, &mut rule.takes),
            "crew" => parser.only_number(clause, &mut rule.crew),
            "by" => parser.only_number(clause, &mut rule.deadline),
            "most" => parser.only_number(clause, &mut rule.most),
            "least" => parser.only_number(clause, &mut rule.least),
            _ => parser.only_number(clause, &mut rule.utility),
        })?;
        Some(rule)
    }

    fn only_number(&mut self, clause: &str, slot: &mut Option<Expression>) {
        let Some(number) = self.expression() else { return self.skip_until(Self::at_clause_end) };
        match slot {
            Some(first) => self.report.push(
                Diagnostic::error(
                    number.span,
                    format!("`{clause}:` is given twice"),
                    if matches!(clause, "by" | "crew") {
                        "keep one"
                    } else {
                        "keep one, or add them with `+`"
                    },
                )
                .also(first.span, "it is first given here"),
            ),
            None => *slot = Some(number),
        }
        self.eat(",");
    }

    pub(super) fn level(&mut self, name: Name) -> Option<()> {
        let mut level = Level { name, ..Level::default() };
        self.clauses("level", &["objects", "init"], |parser, clause| match clause {
            "objects" => level.objects.extend(parser.entries(Self::objects_of_type)),
            _ => level.init.extend(parser.entries(Self::effect)),
        })?;
        self.module.levels.push(level);
        Some(())
    }

    fn objects_of_type(&mut self) -> Option<(Name, Vec<Name>)> {
        let help = "write `objects: Enemy = [Orc, Troll];`";
        let start = self.position;
        let parsed = self.name("a type", help).and_then(|ty| {
            self.expect("=", help)?;
            match self.objects()? {
                (objects, None) => Some((ty, objects)),
                (_, Some(dots)) => self.fail(
                    dots,
                    "a level lists all of the objects that it adds",
                    "remove the `..`; only a `type` takes it, to stay open",
                ),
            }
        });
        if parsed.is_none() {
            self.skip_until(|parser| parser.at(";"));
            self.excuse_names(start);
        }
        parsed
    }

    fn clauses(
        &mut self,
        kind: &str,
        names: &[&'static str],
        mut parse: impl FnMut(&mut Self, &str),
    ) -> Option<()> {
        if self.eat(";") {
            return Some(());
        }
        let help = format!("a {kind} holds `{}:` in braces, each ended by `;`", names.join(":`, `"));
        self.inside("{", &help, |parser| {
            while !parser.at_end() {
                if !parser.eat(";") {
                    parser.clause(names, &help, &mut parse);
                }
            }
            Some(())
        })
    }

    fn clause(&mut self, names: &[&'static str], help: &str, parse: &mut impl FnMut(&mut Self, &str)) {
        let attributes = self.attributes(Owner::Item);
        let (start, span) = (self.position, self.next().span);
        let Some(name) = self.clause_name(span, names, help) else {
            self.skip();
            self.skip_until(Self::at_clause_end);
            return self.excuse_names(start);
        };
        parse(self, name);
        self.allow(&attributes, self.since(span));
        if !self.at_clause_end() {
            self.expected::<()>("`;`", "end the clause with `;`");
            self.skip_until(Self::at_clause_end);
        } else if !self.at_end() && !self.at(";") && !matches!(self.previous().text.as_str(), "," | "}") {
            self.missing_semicolon();
        }
    }

    /// Reads `name:`. After a misspelt name, parsing goes on as if it were right.
    fn clause_name(&mut self, span: Span, names: &[&'static str], help: &str) -> Option<&'static str> {
        let word = self.next().text.as_str();
        let has_colon = self.at_label();
        let Some(name) = meant_clause(word, names).filter(|name| has_colon || *name == word) else {
            return match has_colon {
                true => {
                    let help = home_of(word).unwrap_or(help);
                    self.fail(span, format!("`{word}:` is not a clause that can stand here"), help)
                }
                false => {
                    self.expected("a clause", &format!("{help}; commas separate the entries of one clause"))
                }
            };
        };
        if name != word {
            self.fail::<()>(span, format!("unknown clause `{word}:`"), format!("did you mean `{name}:`?"));
        }
        self.skip();
        if self.expect(":", &format!("write `{name}:`")).is_none() {
            self.eat("=");
        }
        Some(name)
    }

    fn at_label(&self) -> bool {
        self.next().kind == Kind::Word && self.ahead(1).text == ":"
    }

    fn at_clause_end(&self) -> bool {
        self.at_end() || self.at(";") || self.at_label() || self.at_item()
    }

    /// Entries between commas, up to the end of a clause. Broken ones are left out.
    pub(super) fn entries<T>(&mut self, entry: impl Fn(&mut Self) -> Option<T>) -> Vec<T> {
        let mut entries = Vec::new();
        while !self.at_clause_end() {
            let parsed = entry(self);
            let is_whole = parsed.is_some();
            entries.extend(parsed);
            if is_whole && (self.eat(",") || self.previous().text == "}") {
                continue;
            }
            if is_whole && !self.at_clause_end() {
                self.expected::<()>("`,` or `;`", "commas separate the entries, and `;` ends the clause");
            }
            self.skip_until(|parser| parser.at(",") || parser.at_clause_end());
            self.eat(",");
        }
        entries
    }
}

fn misplaced_keep(goal: &Rule) -> Option<Diagnostic> {
    let span = goal.kept.first()?.span;
    let (message, help) = if goal.is_job {
        (
            "a job cannot have `keep:`, since it frees its agent once it is met",
            "write `want:`, or make it a `goal`",
        )
    } else if goal.steps.is_some() {
        (
            "a goal with `do:` cannot have `keep:`",
            "write `want:` for what must hold after the steps, or `while:` for what must hold during them",
        )
    } else if goal.most.is_some() || goal.least.is_some() {
        (
            "a goal with `most:` or `least:` cannot have `keep:`",
            "write `want:` for what must hold at the end, or write two goals",
        )
    } else if !goal.conditions.is_empty() {
        (
            "`keep:` stands in place of `want:`, not beside it",
            "put all conditions in one of them, or write two goals",
        )
    } else {
        return None;
    };
    Some(Diagnostic::error(span, message, help))
}

/// Where a clause belongs that is often tried elsewhere.
fn home_of(clause: &str) -> Option<&'static str> {
    match clause {
        "claims" => {
            Some("only a verb claims: move this to the verb that uses the object or changes the number")
        }
        "keep" => {
            Some("only a goal has `keep:`; for what must hold during a verb or a method, write `while:`")
        }
        "takes" => Some("only a verb takes time; for when a goal is to be done, write `by:`"),
        "crew" => Some("only a verb has a crew: move this to the verb that is done together"),
        "by" => Some("only a goal has `by:`; for when a verb can start, compare the clock in its `pre:`"),
        "most" | "least" => Some("only a goal asks for the most or the least: move this to one"),
        _ => None,
    }
}

fn meant_clause(word: &str, names: &[&'static str]) -> Option<&'static str> {
    let synonyms: &[&str] = match word {
        _ if names.contains(&word) => &[word],
        "precondition" | "preconditions" | "requires" | "condition" | "when" => &["pre", "want"],
        "steps" | "subtasks" | "tasks" => &["do"],
        "claim" | "reserves" => &["claims"],
        "post" | "eff" => &["effect"],
        "duration" | "time" | "lasts" => &["takes"],
        "deadline" | "until" => &["by"],
        "maximize" | "maximise" | "max" => &["most"],
        "minimize" | "minimise" | "min" => &["least"],
        "priority" | "score" => &["utility"],
        _ => &[],
    };
    // A clause that belongs elsewhere is no misspelling, as `most` would be of `cost`.
    if synonyms.is_empty() && home_of(word).is_some() {
        return None;
    }
    let names = names.iter().copied();
    names.clone().find(|name| synonyms.contains(name)).or_else(|| nearest(word, names))
}
