//! The feature `load`: levels made in the running game.

mod reground;

use super::storage::Storage;
use super::write::Write;
use super::{Domain, Error, ErrorKind, FactValue, Id, Instance, Key, Level, Object, OpenObject, Value};
use alloc::collections::BTreeMap;
use alloc::{format, string::String, vec::Vec};
use bitplan_compiler::Limits;
use bitplan_tables::model::{self, Assignment, FactId, Name, ObjectId, Span, TypeId};
use core::{fmt, marker::PhantomData};

/// Makes a [`Level`] in the running game, with nothing parsed. It needs the feature `load`.
///
/// [`new`](Self::new) starts from the domain's own objects and `init:`.
/// [`State::to_builder`](crate::State::to_builder) starts from a running level.
///
/// ```
/// bitplan::domain! {
///     mod roads;
///     type Town;
///     fixed road(Town, Town);
///     var location: Town;
///     verb drive(to: Town) { pre: road(location, to); effect: location = to; }
///     goal visit(town: Town) { want: location == town; }
/// }
/// use roads::{Goal, Town};
///
/// let mut builder = roads::LevelBuilder::new("coast");
/// let port: Town = builder.add("port")?;
/// let mill: Town = builder.add("mill")?;
/// builder.set(roads::road(port, mill), true)?;
/// builder.set(roads::location(), port)?;
/// let level = builder.build()?;
///
/// let mut planner = bitplan::Planner::new();
/// let plan = planner.plan(&level.initial_state(), Goal::Visit { town: mill }, &mut ())?;
/// assert_eq!(plan.to_string(), "drive(mill)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct LevelBuilder<D: Domain> {
    draft: Draft,
    domain: PhantomData<D>,
}

/// A builder without its types.
#[derive(Clone)]
struct Draft {
    domain: model::Domain,
    /// Its `init` is kept in `values`.
    level: model::Level,
    values: BTreeMap<(FactId, Vec<ObjectId>), model::Value>,
    /// The objects that are present.
    by_name: BTreeMap<String, ObjectId>,
    limits: Limits,
}

impl<D: Domain> LevelBuilder<D> {
    /// A level that has only the domain's own objects and `init:`.
    pub fn new(name: &str) -> Self {
        let level = model::Level { name: Name::new(name, Span::default()), ..model::Level::default() };
        Self::from_model(model::decode(D::MODEL), level)
    }

    fn from_model(domain: model::Domain, level: model::Level) -> Self {
        let mut builder = Self { draft: Draft::new(domain, level), domain: PhantomData };
        D::GROUND_SIZE.into_iter().for_each(|size| builder.set_ground_limit(size as usize));
        builder
    }

    /// Adds an object whose narrowest type is `T`.
    ///
    /// # Errors
    ///
    /// Another object has this name.
    pub fn add<T: OpenObject<Domain = D>>(&mut self, name: &str) -> Result<T, Error> {
        self.draft.add(name, TypeId(T::TYPE)).map(|id| T::from_id(Id(id.0)))
    }

    /// Removes an object and every fact about it. Its id is never given to another object.
    ///
    /// An optional fact that holds it becomes `None`. Any other fact that holds it must be set again before
    /// [`build`](Self::build). A [`LevelGoal`](crate::LevelGoal) that names it is dropped.
    ///
    /// # Errors
    ///
    /// The level has no such object, or the domain declares it.
    pub fn remove(&mut self, object: impl Object<Domain = D>) -> Result<(), Error> {
        self.draft.remove(ObjectId(object.id().0))
    }

    /// Sets what a fact holds at the start. Here `fixed` facts can be set too.
    ///
    /// # Errors
    ///
    /// The value is out of range, or an object is not in the level.
    pub fn set<V: FactValue>(&mut self, key: Key<D, V>, value: impl Into<V>) -> Result<(), Error> {
        self.set_value(key.fact(), value.into())
    }

    /// As [`set`](Self::set), for a fact that is chosen at run time.
    ///
    /// # Errors
    ///
    /// Those of `set`. A value of the wrong kind is out of range.
    pub fn set_value(&mut self, fact: D::Fact, value: impl Into<Value>) -> Result<(), Error> {
        super::derived::check_settable::<D>(fact)?;
        fact.with_parts(|id, arguments| self.draft.set(FactId(id), arguments, value.into()))
    }

    /// Sets how many ground actions, goals and facts the level may have, each.
    ///
    /// The default is the `ground_size` of the domain's `#[limits(..)]`, or else a million.
    pub fn set_ground_limit(&mut self, ground_size: usize) {
        self.draft.limits.ground_size = ground_size;
    }

    /// Grounds the level and makes its tables. The builder can then be changed and built again.
    ///
    /// # Errors
    ///
    /// A fact that must hold an object has none, or the level is past its limit.
    pub fn build(&self) -> Result<Level<D>, Error> {
        let mut bytes = self.draft.compile()?;
        bytes.shrink_to_fit();
        Ok(Level::new(Storage::Shared(bytes.into())))
    }
}

impl<D: Domain> fmt::Debug for LevelBuilder<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LevelBuilder").field("name", &self.draft.level.name.text).finish_non_exhaustive()
    }
}

impl Draft {
    fn new(domain: model::Domain, mut level: model::Level) -> Self {
        let init = core::mem::take(&mut level.init);
        let present = level.all_objects(&domain).enumerate().filter(|(_, object)| object.ty.is_some());
        Self {
            by_name: present
                .map(|(index, object)| (object.name.text.clone(), ObjectId::new(index)))
                .collect(),
            values: init.into_iter().map(|entry| ((entry.fact, entry.arguments), entry.value)).collect(),
            limits: Limits::default(),
            domain,
            level,
        }
    }

    fn object(&self, id: ObjectId) -> Option<&model::Object> {
        (id.index() < self.object_count()).then(|| self.level.object(&self.domain, id))
    }

    fn object_count(&self) -> usize {
        self.domain.objects.len() + self.level.objects.len()
    }

    fn name_of(&self, id: u32) -> Option<&str> {
        self.object(ObjectId(id)).map(|object| object.name.text.as_str())
    }

    fn type_of(&self, id: ObjectId) -> Option<TypeId> {
        self.object(id)?.ty
    }

    fn add(&mut self, name: &str, ty: TypeId) -> Result<ObjectId, Error> {
        if self.by_name.contains_key(name) {
            let message = format!("the level already has an object named `{name}`; choose another name");
            return Err(Error::new(ErrorKind::DuplicateName, message));
        }
        let id = ObjectId::new(self.object_count());
        self.by_name.insert(name.into(), id);
        self.level.objects.push(model::Object { name: Name::new(name, Span::default()), ty: Some(ty) });
        Ok(id)
    }

    fn set(&mut self, fact: FactId, arguments: &[ObjectId], value: Value) -> Result<(), Error> {
        let declared = &self.domain.facts[fact.index()];
        let is_member =
            |wide, object| self.type_of(object).is_some_and(|ty| self.domain.is_subtype(ty, wide));
        let write = Write { name: &declared.name.text, arguments, value, name_of: &|id| self.name_of(id) };
        write.check(declared.parameters.iter().copied(), declared.range, is_member)?;
        self.values.insert((fact, arguments.into()), value.to_model());
        Ok(())
    }

    fn compile(&self) -> Result<Vec<u8>, Error> {
        bitplan_compiler::check::level(&self.domain, &self.level).map_err(|fault| {
            Error::new(ErrorKind::MissingObject, format!("{}; {}", fault.message, fault.help))
        })?;
        let level = model::Level { init: self.init()?, ..self.level.clone() };
        bitplan_compiler::compile(&self.domain, &level, &self.limits).map_err(|fault| {
            let fix = "narrow the types, use fewer objects, or raise the limit with `set_ground_limit`";
            Error::new(ErrorKind::TooLarge, format!("{}; {fix}", fault.message))
        })
    }

    /// The values, without those about removed objects.
    fn init(&self) -> Result<Vec<Assignment>, Error> {
        let is_present = |object: &ObjectId| self.type_of(*object).is_some();
        let kept = self.values.iter().filter(|((_, arguments), _)| arguments.iter().all(is_present));
        kept.map(|((fact, arguments), &value)| {
            let value = match value {
                model::Value::Object(Some(held)) if !is_present(&held) => {
                    self.without(*fact, arguments, held)?
                }
                _ => value,
            };
            Ok(Assignment { fact: *fact, arguments: arguments.clone(), value, span: Span::default() })
        })
        .collect()
    }
}
