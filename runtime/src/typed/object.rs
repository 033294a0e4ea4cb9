//! Objects, typed and untyped.

use super::{Domain, Error, ErrorKind};
use alloc::format;
use bitplan_tables::model::ObjectId;
use core::fmt::{Debug, Display};
use core::hash::Hash;

/// An object of any type. [`Level::cast`](crate::Level::cast) gives it its type back.
///
/// ```
/// # bitplan::domain! { mod house; type Door = [Front, Back]; var open(Door); verb push(door: Door) { effect: open(door); } goal air { want: open(Back); } }
/// let id = bitplan::Id::from(house::Door::Back);
/// assert_eq!(house::DEFAULT.name_of(id), Some("Back"));
/// assert_eq!(house::DEFAULT.cast(id), Some(house::Door::Back));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub(crate) number: u32,
    /// Tells apart the objects that have had one slot of a pool. It is zero for all others.
    pub(crate) generation: u32,
}

impl Id {
    pub(crate) const fn new(number: u32) -> Self {
        Self { number, generation: 0 }
    }

    #[doc(hidden)]
    pub const fn __new(number: u32) -> Self {
        Self::new(number)
    }

    #[doc(hidden)]
    pub const fn __of_generation(number: u32, generation: u32) -> Self {
        Self { number, generation }
    }

    #[doc(hidden)]
    pub const fn __generation(self) -> u32 {
        self.generation
    }

    /// A small number that no other object of the level has, fit to index a `Vec` of the game's entities.
    ///
    /// The number of an object that was removed from a pool goes to a later one.
    pub const fn index(self) -> usize {
        self.number as usize
    }
}

impl<T: Object> From<T> for Id {
    fn from(object: T) -> Self {
        object.id()
    }
}

/// A type that a [`domain!`](crate::domain) declares: an enum if it lists its objects, and otherwise an id.
pub trait Object: Copy + Debug + Display + Ord + Hash + Send + Sync + 'static {
    /// The domain that declares it.
    type Domain: Domain;

    /// Its index among the domain's types.
    #[doc(hidden)]
    const TYPE: u32;

    /// The object without its type. It is the same through every supertype.
    fn id(self) -> Id;

    /// The id must be that of an object of this type.
    #[doc(hidden)]
    fn from_id(id: Id) -> Self;

    /// The objects of a closed type. An open one lists none.
    #[doc(hidden)]
    const __LISTED: &'static [Self] = &[];

    /// Where it stands in that list.
    #[doc(hidden)]
    fn __place(self) -> u32 {
        0
    }
}

/// A type to which levels can add objects.
#[diagnostic::on_unimplemented(
    message = "a level cannot add objects to `{Self}`",
    note = "declare the type without a list of objects, as in `type Enemy;`, or end its list with `..`",
    note = "if it is a pool, its objects come from `Crowd::add`"
)]
pub trait OpenObject: Object {}

/// A type that is declared as a pool, whose objects come and go in play.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pool",
    note = "declare it with room for its objects, as in `type Load = pool(32);`",
    note = "the objects of an open type come from a level"
)]
pub trait PoolObject: Object {}

/// An object as the tables know it.
#[inline]
pub fn object_id(object: impl Object) -> ObjectId {
    ObjectId(object.id().number)
}

/// The next argument of a row.
#[inline]
pub fn next_object<T: Object>(arguments: &mut impl Iterator<Item = u32>) -> T {
    next_pooled(arguments, &[])
}

/// The same for one that may be of a pool. An object's generation stands at its number, or else is zero.
#[inline]
pub fn next_pooled<T: Object>(arguments: &mut impl Iterator<Item = u32>, generations: &[u32]) -> T {
    let number = arguments.next().unwrap_or_default();
    T::from_id(Id { number, generation: generations.get(number as usize).copied().unwrap_or(0) })
}

/// Each run of the domain's numbers: its first number, the id of that, and its length.
fn runs<D: Domain>() -> impl Iterator<Item = (i32, u32, u32)> {
    D::NUMBERS.iter().rev().scan(D::OBJECTS.len() as u32, |end, &(first, count)| {
        *end -= count;
        Some((first, *end, count))
    })
}

/// The object for a whole-number argument.
#[inline]
pub fn number_id<D: Domain>(number: i32) -> ObjectId {
    let found = runs::<D>().find(|&(first, _, count)| number >= first && number.abs_diff(first) < count);
    found.map_or_else(|| ObjectId::stray(number), |(first, id, _)| ObjectId(id + number.abs_diff(first)))
}

/// The whole number that an argument is, if it is one.
#[inline]
pub(crate) fn number_of<D: Domain>(object: ObjectId) -> Option<i32> {
    let found = runs::<D>().find(|&(_, id, count)| (id..id + count).contains(&object.0));
    found.map(|(first, id, _)| first + (object.0 - id) as i32).or(object.as_stray())
}

/// The next argument of a row, which is a whole number.
#[inline]
pub fn next_number<D: Domain>(arguments: &mut impl Iterator<Item = u32>) -> i32 {
    arguments.next().and_then(|id| number_of::<D>(ObjectId(id))).unwrap_or_default()
}

/// Where a closed type's ascending `ids` hold `id`.
#[inline]
pub fn position(ids: &[u32], id: Id) -> usize {
    match ids {
        // The ids are a constant, so rustc makes this choice.
        [first, .., last] if (last - first) as usize == ids.len() - 1 => {
            id.number.saturating_sub(*first) as usize
        }
        _ => ids.partition_point(|other| *other < id.number),
    }
}

/// `wide` as the closed type whose objects have these `ids`.
///
/// # Errors
/// It is not among them.
pub fn narrow<T: Object>(wide: impl Object, ids: &[u32], name: &str) -> Result<T, Error> {
    match ids.binary_search(&wide.id().number) {
        Ok(_) => Ok(T::from_id(wide.id())),
        Err(_) => Err(Error::new(ErrorKind::UnknownObject, format!("`{wide}` is not of the type `{name}`"))),
    }
}
