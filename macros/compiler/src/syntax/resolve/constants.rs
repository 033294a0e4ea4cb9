//! `const`. A constant may use those that stand after it.

use super::Resolver;
use super::order::{in_order_of_use, names_in};
use crate::syntax::tree;
use crate::syntax::{Constant, Reference};
use std::collections::BTreeMap;

const TYPES: [(&str, i64, i64); 10] = [
    ("i32", i32::MIN as i64, i32::MAX as i64),
    ("i64", i64::MIN, i64::MAX),
    ("i8", i8::MIN as i64, i8::MAX as i64),
    ("i16", i16::MIN as i64, i16::MAX as i64),
    ("isize", i32::MIN as i64, i32::MAX as i64),
    ("u8", 0, u8::MAX as i64),
    ("u16", 0, u16::MAX as i64),
    ("u32", 0, u32::MAX as i64),
    ("u64", 0, i64::MAX),
    ("usize", 0, u32::MAX as i64),
];

impl Resolver<'_> {
    pub(super) fn constants(&mut self, constants: &[tree::Constant]) {
        let places: BTreeMap<_, _> = constants.iter().map(|constant| &*constant.name.text).zip(0..).collect();
        let bodies: Vec<_> = constants.iter().map(|constant| &constant.value).collect();
        in_order_of_use(&places, &bodies)
            .into_iter()
            .for_each(|place| self.constant(&constants[place], &places));
    }

    fn constant(
        &mut self,
        tree::Constant { name, ty, value }: &tree::Constant,
        places: &BTreeMap<&str, usize>,
    ) {
        let mut circular = false;
        names_in(value, &mut |used| {
            circular |= places.contains_key(used)
                && self.names.constants.get(used).is_none()
                && !self.names.ambiguous.contains(used);
        });
        let number = match circular {
            true => self.fail(
                name.span,
                format!("the constant `{name}` is defined through itself"),
                "give it a number",
            ),
            false => self.integer_constant(value),
        };
        let typed = number.and_then(|number| {
            let written = ty.as_ref().map(|ty| if ty.text == "Cost" { "u32" } else { &ty.text });
            let fits = |(ty, least, most): &(&str, i64, i64)| {
                written.is_none_or(|written| written == *ty) && (*least..=*most).contains(&number)
            };
            TYPES.into_iter().find(fits).map(|(ty, ..)| (ty, number)).or_else(|| {
                let message = format!(
                    "the constant `{name}` is {number}, which is no `{}`",
                    written.unwrap_or_default()
                );
                self.fail(
                    ty.as_ref()?.span,
                    message,
                    "give it a type of whole numbers that holds it, or leave the type out",
                )
            })
        });
        match typed.filter(|_| {
            self.names.constants.declare("constant", name, self.extras.constants.len(), self.report)
        }) {
            Some((ty, value)) => self.extras.constants.push(Constant { name: name.clone(), ty, value }),
            None => _ = self.names.ambiguous.insert(name.text.clone()),
        }
    }

    pub(super) fn named_constant(&mut self, name: &crate::model::Name) -> Option<i64> {
        let index = self.names.constants.get(&name.text)?;
        self.refer(name, Reference::Constant(index));
        Some(self.extras.constants[index].value)
    }
}
