//! What editors and scripts ask of a level, without naming its types.

use super::object::number_of;
use super::{Domain, Error, ErrorKind, Id, Instance, Level, Value};
use alloc::{format, vec::Vec};
use bitplan_tables::Rows;
use bitplan_tables::model::{FactId, ObjectId, Range, TypeId};
use core::ops::RangeInclusive;

/// The values that a fact can hold. [`Level::range`] gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FactRange {
    /// True or false.
    Bool,
    /// A whole number.
    Integer(RangeInclusive<i32>),
    /// One of these, where `None` comes first if the fact is optional.
    Object(Vec<Option<Id>>),
}

impl<D: Domain> Level<D> {
    /// Every action, except those that the compiler proved can never run, in the order of the verbs.
    ///
    /// Those about the objects of a pool are left out, since a level has none.
    pub fn actions(&self) -> impl Iterator<Item = D::Action> {
        let rows = self.tables().operators().rows;
        // An action has one row for each value of its implicit parameters.
        let mut last = None;
        self.without_slots(rows, 0..rows.count()).filter(move |action| last.replace(*action) != Some(*action))
    }

    /// The arguments of a fact, action or goal: objects and whole numbers, in order.
    pub fn arguments(&self, instance: impl Instance) -> Vec<Value> {
        // Only `map_ids` knows the generations.
        let mut pooled = Vec::new();
        instance.map_ids(&mut |id| *pooled.push_mut(id));
        let mut pooled = pooled.into_iter().peekable();
        let value = |argument: &ObjectId| {
            let id = pooled.next_if(|id| id.number == argument.0).unwrap_or(Id::new(argument.0));
            number_of::<D>(*argument).map_or(Value::Object(Some(id)), Value::Integer)
        };
        instance.with_parts(|_, arguments| arguments.iter().map(value).collect())
    }

    /// What a fact can hold in this level.
    pub fn range(&self, fact: D::Fact) -> FactRange {
        let facts = self.tables().facts();
        match fact.with_parts(|id, _| facts.range(FactId(id))) {
            Range::Bool => FactRange::Bool,
            Range::Integer { min, max } => FactRange::Integer(min..=max),
            Range::Object { ty, optional } => {
                let objects = self.members(ty).map(Some);
                FactRange::Object(optional.then_some(None).into_iter().chain(objects).collect())
            }
        }
    }

    /// The fact that [`display`](Self::display) shows as `text`. It compares names one by one, so keep the result.
    ///
    /// ```
    /// use bitplan::{FactRange, Value};
    ///
    /// bitplan::domain! {
    ///     mod store;
    ///     type Item = [Log, Stone];
    ///     var stock(Item): 0..=20;
    ///     verb fetch(item: Item, amount: 1..=5) { effect: stock(item) += amount; }
    /// }
    ///
    /// let level = &store::DEFAULT;
    /// let (fact, action) = (level.find_fact("stock(Log)")?, level.find_action("fetch(Log, 3)")?);
    /// assert_eq!(level.range(fact), FactRange::Integer(0..=20));
    /// assert_eq!(level.arguments(action), [Value::from(store::Item::Log), Value::from(3)]);
    /// assert_eq!(level.actions().count(), 10);
    /// # Ok::<(), bitplan::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The level has no such fact or object, or the arguments do not fit.
    pub fn find_fact(&self, text: &str) -> Result<D::Fact, Error> {
        let facts = self.tables().facts();
        self.find("fact", text, |id, arguments| facts.is_instance(FactId(id), arguments))
    }

    /// As [`find_fact`](Self::find_fact), for an action. It need not be one that can run.
    ///
    /// # Errors
    ///
    /// The level has no such verb or object, or the arguments do not fit.
    pub fn find_action(&self, text: &str) -> Result<D::Action, Error> {
        let (rows, mut domain) = (self.tables().operators().rows, None);
        self.find("verb", text, |id, arguments| {
            has_row(&rows, id, arguments) || {
                let verb = &domain.get_or_insert_with(|| self.tables().domain()).verbs[id as usize];
                self.fit(verb.variables[..verb.arity].iter().map(|variable| variable.ty), arguments)
            }
        })
    }

    /// As [`find_fact`](Self::find_fact), for a goal of the domain.
    ///
    /// # Errors
    ///
    /// The level has no such goal or object, or the arguments do not fit.
    pub fn find_goal(&self, text: &str) -> Result<D::Goal, Error> {
        let (rows, mut domain) = (self.tables().goals().rows, None);
        self.find("goal", text, |id, arguments| {
            has_row(&rows, id, arguments) || {
                let goal = &domain.get_or_insert_with(|| self.tables().domain()).goals[id as usize];
                self.fit(goal.variables[..goal.arity].iter().map(|variable| variable.ty), arguments)
            }
        })
    }

    fn fit(&self, types: impl ExactSizeIterator<Item = TypeId>, arguments: &[ObjectId]) -> bool {
        let facts = self.tables().facts();
        types.len() == arguments.len()
            && types.zip(arguments).all(|(ty, object)| facts.is_member(ty, *object))
    }

    fn find<I: Instance>(
        &self,
        kind: &str,
        text: &str,
        mut fits: impl FnMut(u32, &[ObjectId]) -> bool,
    ) -> Result<I, Error> {
        let (name, list) =
            text.trim().strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((text, ""));
        let mut declarations = (0..).zip(I::NAMES).filter(|(_, known)| **known == name.trim()).peekable();
        if declarations.peek().is_none() {
            return Err(Error::new(
                ErrorKind::UnknownName,
                format!("there is no {kind} `{}`; write it as the domain does", name.trim()),
            ));
        }
        let names = self.tables().names();
        let slots = self.slots();
        let object = |word: &str| {
            let found = names
                .objects()
                .find(|(id, name)| *name == word && !slots.contains(id))
                .map(|(id, _)| ObjectId(id));
            found.ok_or_else(|| {
                Error::new(
                    ErrorKind::UnknownObject,
                    format!("`{word}` is no object of this level, nor a number that a parameter takes"),
                )
            })
        };
        let words = list.split(',').map(str::trim).filter(|_| !list.trim().is_empty());
        let arguments = words.map(object).collect::<Result<Vec<_>, _>>()?;
        let Some((id, _)) = declarations.find(|(id, _)| fits(*id, &arguments)) else {
            return Err(Error::new(
                ErrorKind::UnknownName,
                format!("the arguments of `{}` do not fit the {kind}'s parameters", text.trim()),
            ));
        };
        Ok(I::from_parts(id, arguments.iter().map(|object| object.0)))
    }
}

fn has_row(rows: &Rows<'_>, declaration: u32, arguments: &[ObjectId]) -> bool {
    !rows.find(declaration, arguments).is_empty()
}
