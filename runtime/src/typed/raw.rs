//! Between a domain's own types and the untyped values that agents and crowds keep.

use super::{Domain, Id, Instance};
use crate::agent::{Counting, Keeping, Punctuality, Schema, Scripts, Teamwork};
use crate::level::{Argument, Generations, RawInstance};
use crate::search::Settings;

pub(crate) const fn schema<D: Domain>() -> Schema {
    Schema {
        goals: D::Goal::NAMES.len() as u32,
        jobs: D::JOBS,
        shared: D::SHARED,
        scripts: const { if D::STRATEGY.decomposer.is_some() { Some(&Scripts::LINKED) } else { None } },
        counting: const { if D::HAS_NUMBERS { Some(&Counting::LINKED) } else { None } },
        keeping: const { if D::HAS_KEPT_GOALS { Some(&Keeping::LINKED) } else { None } },
        punctuality: const { if D::STRATEGY.has_clock() { Some(&Punctuality::LINKED) } else { None } },
        teamwork: const { if D::HAS_CREWS { Some(&Teamwork::LINKED) } else { None } },
        link: |settings| Settings { strategy: D::STRATEGY, ..settings },
    }
}

pub(crate) fn raw(instance: impl Instance) -> RawInstance {
    let mut raw = instance.with_parts(|declaration, objects| RawInstance {
        declaration,
        arguments: objects.iter().map(|object| Argument { object: object.0, generation: 0 }).collect(),
    });
    let mut arguments = raw.arguments.iter_mut();
    instance.map_ids(&mut |id| {
        if let Some(argument) = arguments.find(|argument| argument.object == id.number) {
            argument.generation = id.generation;
        }
        id
    });
    raw
}

#[inline]
pub(crate) fn typed<I: Instance>(raw: &RawInstance) -> I {
    let mut arguments = raw.arguments.iter();
    I::from_parts(raw.declaration, arguments.clone().map(|argument| argument.object)).map_ids(&mut |id| {
        arguments.find(|argument| argument.object == id.number).map_or(id, |argument| Id::from(*argument))
    })
}

/// An instance from the tables, with the objects that are in its slots now.
#[inline]
pub(crate) fn stamp<I: Instance>(instance: I, generations: &Generations) -> I {
    instance.map_ids(&mut |id| generations.current(id.number).into())
}

/// Whether none of its objects has been removed from a pool.
#[inline(always)]
pub(crate) fn is_current(instance: impl Instance, generations: &Generations) -> bool {
    let mut is_current = true;
    instance.map_ids(&mut |id| {
        is_current &= generations.is_current(id.into());
        id
    });
    is_current
}

impl From<Argument> for Id {
    fn from(Argument { object, generation }: Argument) -> Self {
        Self { number: object, generation }
    }
}

impl From<Id> for Argument {
    #[inline]
    fn from(Id { number, generation }: Id) -> Self {
        Self { object: number, generation }
    }
}
