//! Stops a grounding that grows past its limit, and says what grew.

use super::Grounder;
use super::schema::{MOST_PARAMETERS, Schema};
use super::world::World;
use crate::report::Diagnostic;
use alloc::{format, string::String, vec, vec::Vec};
use bitplan_tables::model::{Fact, TypeId};

/// Steps of joins and quantifiers that each allowed ground item pays for.
const STEPS_PER_ITEM: u64 = 24;
/// One action or goal may have this part of the limit in nodes.
const SHARE_OF_ONE: usize = 8;

impl Grounder<'_> {
    /// Counts one step, and returns whether to go on.
    #[inline]
    pub(super) fn spend(&mut self) -> bool {
        self.spend_on(1)
    }

    #[inline]
    pub(super) fn spend_on(&mut self, steps: u64) -> bool {
        self.steps += steps;
        self.over_limit |= self.steps / STEPS_PER_ITEM > self.limit as u64
            || self.nodes.len().max(self.world.instances.len()) / 2 > self.limit
            || self.nodes.len().saturating_sub(self.settled_nodes) > (self.limit / SHARE_OF_ONE).max(1024);
        !self.over_limit
    }

    /// `current` was being ground. If bindings are what ran out, the schema with the most is blamed instead.
    #[inline]
    pub(super) fn check_limit(
        &mut self,
        current: &Schema<'_>,
        schemas: &[Schema<'_>],
    ) -> Result<(), Diagnostic> {
        self.settled_nodes = self.nodes.len();
        if self.over_limit { Err(self.too_large(current, schemas)) } else { Ok(()) }
    }

    fn too_large(&self, current: &Schema<'_>, schemas: &[Schema<'_>]) -> Diagnostic {
        let mut schema = current;
        if self.bindings.len() as usize > self.limit {
            let mut counts = vec![0u32; schemas.len()];
            (0..self.bindings.len()).for_each(|binding| counts[self.bindings.get(binding)[0] as usize] += 1);
            schema = schemas
                .iter()
                .zip(counts)
                .max_by_key(|(_, count)| *count)
                .map_or(current, |(schema, _)| schema);
        }
        let sizes = schema
            .variables
            .iter()
            .map(|variable| format!("`{}`: {}", variable.name, size(variable.ty, &self.world)));
        let sizes = sizes.collect::<Vec<_>>().join(" × ");
        let over = if sizes.is_empty() { sizes } else { format!(": it ranges over {sizes}") };
        Diagnostic::error(
            schema.name.span,
            format!(
                "grounding {} `{}` goes past the limit of {}{over}",
                schema.kind, schema.name, self.limit
            ),
            format!("tie its parameters together with a `fixed` fact, split it in two, or {RAISE}"),
        )
    }
}

const RAISE: &str = "raise the `ground_size` limit";

fn size(ty: TypeId, world: &World<'_>) -> String {
    format!("{} of `{}`", world.members(ty).len(), world.domain.types[ty.index()].name)
}

pub(super) fn fact_too_large(fact: &Fact, types: &[TypeId], world: &World<'_>, limit: usize) -> Diagnostic {
    let sizes: Vec<_> = types.iter().map(|ty| size(*ty, world)).collect();
    Diagnostic::error(
        fact.name.span,
        format!(
            "grounding fact `{}` goes past the limit of {limit}: it ranges over {}",
            fact.name,
            sizes.join(" × ")
        ),
        format!("give it narrower types, or {RAISE}"),
    )
}

pub(super) fn check_parameters(schema: &Schema<'_>) -> Result<(), Diagnostic> {
    let count = schema.parameters.len();
    if count <= MOST_PARAMETERS {
        return Ok(());
    }
    Err(Diagnostic::error(
        schema.name.span,
        format!(
            "{} `{}` has {count} parameters, implicit ones included; the most is {MOST_PARAMETERS}",
            schema.kind, schema.name
        ),
        "split it into several",
    ))
}
