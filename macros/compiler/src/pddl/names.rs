//! Finds declarations by name, and spells Rust names the PDDL way.

use crate::ground::Map;
use crate::model::{Domain, Level, Name, Origin, Span};
use crate::report::Sources;
use std::borrow::Cow;

/// How PDDL text writes a name that `domain` declares: `npc_at` is `npc-at`, and `MainHall` is `main-hall`.
pub fn spelling<'a>(domain: &Domain, name: &'a Name) -> Cow<'a, str> {
    if domain.origin != Origin::Rust {
        return Cow::Borrowed(&name.text);
    }
    let mut spelt = String::new();
    let mut in_word = false;
    for letter in name.text.chars() {
        if in_word && letter.is_uppercase() {
            spelt.push('-');
        }
        in_word = letter.is_lowercase() || letter.is_numeric();
        if letter == '_' && !spelt.is_empty() {
            spelt.push('-');
        } else {
            spelt.extend(letter.to_lowercase());
        }
    }
    Cow::Owned(spelt)
}

/// As [`spelling`], but an object that a problem file declares keeps the spelling of that file.
pub fn object_spelling<'a>(domain: &Domain, name: &'a Name) -> Cow<'a, str> {
    if name.span.source == domain.name.span.source {
        spelling(domain, name)
    } else {
        Cow::Borrowed(&name.text)
    }
}

/// Gives the names that a plan can hold the letter case of their declarations.
pub fn restore_case(domain: &mut Domain, level: &mut Level, sources: &Sources) {
    let restore = |name: &mut Name| {
        if name.span != Span::default() {
            name.text =
                sources.text(name.span.source)[name.span.start as usize..name.span.end as usize].into();
        }
    };
    domain.objects.iter_mut().chain(&mut level.objects).for_each(|object| restore(&mut object.name));
    domain.verbs.iter_mut().for_each(|verb| restore(&mut verb.name));
    for task in &mut domain.tasks {
        restore(&mut task.name);
        task.methods.iter_mut().for_each(|method| restore(&mut method.name));
    }
}

/// One namespace. An exact spelling wins; failing that, a Rust name matches whatever its `-` and `_`.
#[derive(Default)]
pub struct Names<'a> {
    exact: Map<Cow<'a, str>, usize>,
    /// `None` where two names differ in nothing else.
    loose: Map<String, Option<usize>>,
}

impl<'a> Names<'a> {
    pub fn of(domain: &Domain, declared: impl IntoIterator<Item = &'a Name>) -> Self {
        Self::numbered(domain, declared.into_iter().enumerate())
    }

    /// Some of the declarations of a list, each with its place in it.
    pub fn numbered(domain: &Domain, declared: impl Iterator<Item = (usize, &'a Name)>) -> Self {
        let mut names = Self::default();
        for (index, name) in declared {
            let spelt = object_spelling(domain, name);
            if matches!(spelt, Cow::Owned(_)) {
                names
                    .loose
                    .entry(without_separators(&spelt))
                    .and_modify(|twin| *twin = None)
                    .or_insert(Some(index));
            }
            names.exact.entry(spelt).or_insert(index);
        }
        names
    }

    pub fn into_owned<'b>(self) -> Names<'b> {
        let exact = self.exact.into_iter().map(|(word, index)| (Cow::Owned(word.into_owned()), index));
        Names { exact: exact.collect(), loose: self.loose }
    }

    pub fn insert(&mut self, word: &'a str, index: usize) {
        self.exact.insert(Cow::Borrowed(word), index);
    }

    pub fn get(&self, word: &str) -> Option<usize> {
        match self.exact.get(word) {
            Some(index) => Some(*index),
            None if self.loose.is_empty() => None,
            None => *self.loose.get(&without_separators(word))?,
        }
    }

    /// Every spelling, in the order of declaration. Nothing is sorted until the first is asked for.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.exact).flat_map(|exact| {
            let mut all: Vec<_> = exact.iter().map(|(word, index)| (*index, word.as_ref())).collect();
            all.sort_unstable();
            all.into_iter().map(|(_, word)| word)
        })
    }
}

fn without_separators(word: &str) -> String {
    word.replace(['-', '_'], "")
}
