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

/// Past this, a level could outgrow the table format.
pub(super) const HIGHEST_LIMIT: usize = 10_000_000;

/// What ran out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excess {
    /// The bindings of all schemas together.
    Bindings,
    /// The bindings of one, foreseen.
    Product,
    Facts,
    Steps,
    Nodes,
    NodesOfOne,
    Effects,
    Cases,
    Variables,
    Times,
}

impl Grounder<'_> {
    /// Notes the first limit that is passed.
    #[inline]
    pub(super) fn exceed(&mut self, is_passed: bool, excess: Excess) {
        if is_passed && self.excess.is_none() {
            self.excess = Some(excess);
        }
    }

    fn most_steps(&self) -> u64 {
        self.limit as u64 * STEPS_PER_ITEM
    }

    fn most_nodes_of_one(&self) -> usize {
        (self.limit / SHARE_OF_ONE).max(1024)
    }

    /// A join or a quantifier has spent `steps` on the part `done` of its tree. The less it has spent, the further past the limit
    /// its forecast must be: ten times, after a tenth of the limit.
    #[inline]
    pub(super) fn check_pace(&mut self, steps: u64, done: f64) {
        let spent = steps as f64 / self.most_steps() as f64;
        self.exceed(steps > (self.limit as u64).max(1 << 20) && spent * spent > done, Excess::Steps);
    }

    /// Counts one step, and returns whether to go on.
    #[inline]
    pub(super) fn spend(&mut self) -> bool {
        self.spend_on(1)
    }

    #[inline]
    pub(super) fn spend_on(&mut self, steps: u64) -> bool {
        self.steps += steps;
        self.exceed(self.steps > self.most_steps(), Excess::Steps);
        self.exceed(self.world.instances.len() / 2 > self.limit, Excess::Facts);
        self.exceed(self.nodes.len() / 2 > self.limit, Excess::Nodes);
        self.exceed(
            self.nodes.len().saturating_sub(self.settled_nodes) > self.most_nodes_of_one(),
            Excess::NodesOfOne,
        );
        self.excess.is_none()
    }

    /// `current` was being ground. If bindings are what ran out, the schema with the most is blamed instead.
    #[inline]
    pub(super) fn check_limit(
        &mut self,
        current: &Schema<'_>,
        schemas: &[Schema<'_>],
    ) -> Result<(), Diagnostic> {
        self.settled_nodes = self.nodes.len();
        self.excess.map_or(Ok(()), |excess| Err(self.too_large(excess, current, schemas)))
    }

    fn too_large(&self, excess: Excess, current: &Schema<'_>, schemas: &[Schema<'_>]) -> Diagnostic {
        let mut schema = current;
        if excess == Excess::Bindings && !schemas.is_empty() {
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
        let (limit, tie) = (self.limit, "tie its parameters together with a `fixed` fact, split it in two");
        let shorten = "range over fewer objects, split it in two";
        let (what, fix) = match excess {
            Excess::Bindings | Excess::Product => (format!("{limit} instances"), tie),
            Excess::Facts => {
                (format!("{limit} fact instances"), "give the facts that it changes narrower types")
            }
            Excess::Steps => {
                (format!("{} steps ({STEPS_PER_ITEM} for each of `ground_size`)", self.most_steps()), tie)
            }
            Excess::Nodes => (format!("{} nodes of formulas (twice `ground_size`)", 2 * limit), shorten),
            Excess::NodesOfOne => (
                format!("{} nodes in one formula (`ground_size` / {SHARE_OF_ONE})", self.most_nodes_of_one()),
                shorten,
            ),
            Excess::Effects => (format!("{limit} effects of one action"), shorten),
            Excess::Cases => (
                format!("{limit} cases of one lookup"),
                "make a parameter of a fact that stands as an argument",
            ),
            Excess::Variables => (format!("{MOST_PARAMETERS} variables in one quantifier"), "use fewer"),
            Excess::Times => (
                format!("{} times of day at which one action differs", super::timing::MOST_CASES),
                "compare the clock less often in its effects and its cost",
            ),
        };
        let message =
            format!("grounding {} `{}` goes past the limit of {what}{over}", schema.kind, schema.name);
        Diagnostic::error(
            schema.name.span,
            message,
            if matches!(excess, Excess::Variables | Excess::Times) { fix.into() } else { help(fix, limit) },
        )
    }
}

fn help(fix: &str, limit: usize) -> String {
    match limit {
        HIGHEST_LIMIT => {
            format!("{fix}; tables hold no more, so a `ground_size` above {HIGHEST_LIMIT} counts as that")
        }
        _ => format!("{fix}, or raise the `ground_size` limit"),
    }
}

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
        help("give it narrower types", limit),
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
