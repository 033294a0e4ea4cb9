//! The frame of a file: `(define (kind name) (:section ..) ..)`.

use super::faults::suggestion;
use super::forms::{Form, Forms, Items};
use super::reader::Reader;
use crate::model::Name;

/// Sections of PDDL that are refused, with the feature's name and what to do instead.
const UNSUPPORTED: [(&str, &str, &str); 5] = [
    (":durative-action", "durative actions", "write an `:action` whose cost is its duration"),
    (":axiom", "axioms", "write it as `(:derived (predicate ..) CONDITION)`"),
    (":constraints", "trajectory constraints", "move the constraint into preconditions or the goal"),
    (":process", "processes", "describe the change as an `:action`"),
    (":event", "events", "describe the change as an `:action`"),
];

/// A file's sections, which may come in any order.
pub struct Sections<'a> {
    pub name: Name,
    all: Vec<(Form<'a>, Form<'a>)>,
}

impl<'a> Sections<'a> {
    /// Each section with this keyword, whole.
    pub fn named(&self, keyword: &str) -> impl Iterator<Item = Form<'a>> {
        self.all.iter().filter(move |(head, _)| head.text() == keyword).map(|(_, section)| *section)
    }

    /// What follows the keyword in each such section.
    pub fn bodies(&self, keyword: &str) -> impl Iterator<Item = Items<'a>> {
        self.named(keyword).filter_map(Form::split).map(|(_, body)| body)
    }
}

impl<'a> Reader<'a> {
    pub fn sections(&mut self, forms: &'a Forms, kind: &str, keywords: &[&str]) -> Option<Sections<'a>> {
        let shape = format!("a {kind} file holds one `(define ({kind} NAME) ..)`");
        let mut top = forms.top().skip_while(|form| form.head() == Some("in-package"));
        let Some(define) = top.next() else {
            return self.faults.fail(forms.beginning(), "the file is empty", shape);
        };
        let Some((_, mut items)) = define.split().filter(|(head, _)| head.text() == "define") else {
            return self.faults.expected("`(define ..)`", define, shape);
        };
        if let Some(extra) = top.next() {
            let message = format!("{} stands after the end of the `define`", extra.quoted());
            return self.faults.fail(
                extra.span(),
                message,
                format!("{shape}; look for a `)` too many above"),
            );
        }
        let title = items.next().unwrap_or(define);
        let name = match title.items().exactly() {
            Some([head, name]) if head.text() == kind && !name.is_list() => name.name(),
            _ => {
                let help = format!("{shape}; the domain's file comes before the problem's");
                return self.faults.expected(&format!("`({kind} NAME)`"), title, help);
            }
        };
        let all = items.filter_map(|section| Some((self.keyword(section, keywords)?, section))).collect();
        Some(Sections { name, all })
    }

    fn keyword(&mut self, section: Form<'a>, keywords: &[&str]) -> Option<Form<'a>> {
        let listed = || format!("the sections here are `{}`", keywords.join("`, `"));
        let Some((head, _)) = section.split() else {
            return self.faults.expected("a section", section, listed());
        };
        if keywords.contains(&head.text()) {
            return Some(head);
        }
        if let Some((keyword, feature, help)) = UNSUPPORTED.iter().find(|entry| entry.0 == head.text()) {
            self.faults.error(head.span(), format!("{feature} (`{keyword}`) are not supported"), *help);
            return None;
        }
        let help = suggestion(head.text(), keywords)
            .unwrap_or_else(|| format!("{}; a `)` too many may have ended the one above", listed()));
        self.faults.expected("a section", section, help)
    }

    /// The section that a file may have only one of.
    pub fn only(&mut self, sections: &Sections<'a>, keyword: &str) -> Option<Form<'a>> {
        let mut found = sections.named(keyword);
        let first = found.next()?;
        if let Some((head, _)) = found.next().and_then(Form::split) {
            self.faults.duplicate("section", head, first.span());
        }
        Some(first)
    }

    /// What a file requires changes nothing: only what it uses counts. A lost bracket must still show.
    pub fn check_requirements(&mut self, sections: &Sections<'a>) {
        for flag in sections.bodies(":requirements").flatten().filter(|flag| flag.is_list()) {
            self.faults.expected::<()>(
                "a requirement such as `:strips`",
                flag,
                "close `(:requirements` before it",
            );
        }
    }
}
