//! The model as static data. Spans and docs are left out, so equal meanings give equal bytes.

use super::*;
use alloc::{boxed::Box, string::String, vec::Vec};

/// A part of the model that can be stored in tables.
pub trait Codec: Sized {
    /// Appends it.
    fn put(&self, bytes: &mut Vec<u8>);

    /// Takes it off the front of bytes that `put` wrote.
    fn take(bytes: &mut &[u8]) -> Self;
}

/// A part of the model as bytes.
pub fn encode(value: &impl Codec) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    bytes
}

/// Undoes [`encode`].
pub fn decode<T: Codec>(mut bytes: &[u8]) -> T {
    T::take(&mut bytes)
}

impl Codec for u64 {
    fn put(&self, bytes: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        bytes.push(rest as u8);
    }

    fn take(bytes: &mut &[u8]) -> Self {
        let (mut number, mut shift) = (0, 0);
        while let Some(byte) = bytes.split_off_first() {
            number |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if *byte < 0x80 {
                break;
            }
        }
        number
    }
}

macro_rules! through {
    ($($ty:ty as $stored:ty: $put:expr, $take:expr;)*) => {$(
        impl Codec for $ty {
            fn put(&self, bytes: &mut Vec<u8>) {
                let put: fn(&$ty) -> $stored = $put;
                put(self).put(bytes);
            }

            fn take(bytes: &mut &[u8]) -> Self {
                let take: fn($stored) -> $ty = $take;
                take(Codec::take(bytes))
            }
        }
    )*};
}

through! {
    bool as u64: |value| u64::from(*value), |number| number != 0;
    u8 as u64: |value| u64::from(*value), |number| number as u8;
    u32 as u64: |value| u64::from(*value), |number| number as u32;
    usize as u64: |value| *value as u64, |number| number as usize;
    i64 as u64: |value| *value as u64, |number| number as i64;
    i32 as u32: |value| *value as u32, |number| number as i32;
    f32 as u32: |value| value.to_bits(), f32::from_bits;
    String as Vec<u8>: |text| text.as_bytes().to_vec(), |bytes| String::from_utf8(bytes).unwrap_or_default();
    Name as String: |name| name.text.clone(), |text| Name::new(text, Span::default());
    Scale as u32: |scale| scale.0, Scale;
    TypeId as u32: |id| id.0, TypeId;
    ObjectId as u32: |id| id.0, ObjectId;
    FactId as u32: |id| id.0, FactId;
    HookId as u32: |id| id.0, HookId;
    VariableId as u32: |id| id.0, VariableId;
}

impl Codec for Span {
    fn put(&self, _: &mut Vec<u8>) {}

    fn take(_: &mut &[u8]) -> Self {
        Self::default()
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.len().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Self {
        (0..usize::take(bytes)).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Codec> Codec for Option<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.is_some().put(bytes);
        self.iter().for_each(|item| item.put(bytes));
    }

    fn take(bytes: &mut &[u8]) -> Self {
        bool::take(bytes).then(|| T::take(bytes))
    }
}

impl<T: Codec> Codec for Box<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        T::put(self, bytes);
    }

    fn take(bytes: &mut &[u8]) -> Self {
        Box::new(T::take(bytes))
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn put(&self, bytes: &mut Vec<u8>) {
        self.0.put(bytes);
        self.1.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Self {
        (A::take(bytes), B::take(bytes))
    }
}

/// Says that the later fields of a struct come next. Such a struct begins with a length, and no number is written so.
const EXTENDED: [u8; 2] = [0x80, 0];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn take_extended(bytes: &mut &[u8]) -> bool {
    let rest = bytes.strip_prefix(&EXTENDED);
    *bytes = rest.unwrap_or(bytes);
    rest.is_some()
}

/// The fields after `+` are newer than the first release, and are written only if one is used. A saved level holds its goal
/// in these bytes, beside a hash of its domain's, so a model that says nothing new must keep its bytes.
macro_rules! structs {
    ($($name:ident { $($field:ident),* } $(+ { $($later:ident),* })?)*) => {$(
        impl Codec for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                $(let is_extended = $(!is_default(&self.$later))||*;
                if is_extended {
                    bytes.extend(EXTENDED);
                    $(self.$later.put(bytes);)*
                })?
                $(self.$field.put(bytes);)*
            }

            fn take(bytes: &mut &[u8]) -> Self {
                $(let is_extended = take_extended(bytes);
                $(let $later = if is_extended { Codec::take(bytes) } else { Default::default() };)*)?
                Self { $($field: Codec::take(bytes),)* $($($later),*)? }
            }
        }
    )*};
}

structs! {
    Domain { name, types, objects, numbers, facts, hooks, verbs, tasks, goals, init, origin, cost_scale, unordered } + { pools, clock, bar }
    Type { name, parents, closed, numeric }
    Object { name, ty }
    Pool { ty, first, size, fact }
    Fact { name, parameters, range, fixed, sensed, shared, partial, scale, unbounded, derived } + { claims }
    Derivation { variables, body, cycle, readable }
    Hook { name, parameters, returns } + { is_bound }
    Variable { name, ty }
    Verb { name, variables, arity, pre, invariant, effects, cost, utility } + { claims, takes, crew }
    Goal { name, variables, arity, want, trigger, is_job, script, utility } + { invariant, is_kept, deadline, objective }
    CompoundTask { name, parameters, methods, is_helper }
    Method { name, variables, arity, implicit, head, pre, utility, steps } + { invariant }
    Assignment { fact, arguments, value, span }
    Atom { fact, arguments, span }
    Call { hook, arguments, span }
}

macro_rules! enums {
    ($($name:ident { $($tag:literal $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* })*) => {$(
        impl Codec for $name {
            fn put(&self, bytes: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        bytes.push($tag);
                        $($($item.put(bytes);)*)?
                        $($($field.put(bytes);)*)?
                    }
                )*}
            }

            fn take(bytes: &mut &[u8]) -> Self {
                match u8::take(bytes) {
                    $($tag => {
                        $($(let $item = Codec::take(bytes);)*)?
                        Self::$variant $(($($item),*))? $({ $($field: Codec::take(bytes)),* })?
                    })*
                    _ => unreachable!("the compiler wrote these bytes"),
                }
            }
        }
    )*};
}

enums! {
    Range { 0 Bool, 1 Object { ty, optional }, 2 Integer { min, max } }
    Returns { 0 Bool(default), 1 Cost(default), 2 Utility(default) }
    Value { 0 Bool(value), 1 Object(value), 2 Integer(value) }
    Term { 0 Variable(id), 1 Object(id), 2 None, 3 Fact(atom) }
    Number {
        0 Integer(value), 1 Real(value), 2 Fact(atom), 3 Hook(call), 4 Binary(arithmetic, a, b),
        5 If(condition, a, b), 6 Sum(variables, body), 7 Of(term)
    }
    Subtask { 0 Verb(verb, arguments, span), 1 Task(task, arguments, span), 2 Achieve(condition, span) }
    Claim { 0 Place(term), 1 Number(atom) }
    Formula { 0 Condition(condition), 1 Number(number) }
    Arithmetic { 0 Add, 1 Subtract, 2 Multiply, 3 Min, 4 Max, 5 Divide, 6 Remainder }
    Comparison { 0 Less, 1 AtMost, 2 Equal, 3 Unequal, 4 AtLeast, 5 Greater }
    Update { 0 Assign, 1 Increase, 2 Decrease }
    Origin { 0 Rust, 1 Pddl, 2 PddlWithCosts }
    Condition {
        0 Fact(atom), 1 Hook(call), 2 Same(a, b, span), 3 Compare(comparison, a, b, span), 4 Not(part),
        5 And(parts), 6 Or(parts), 7 Exists(variables, body), 8 Forall(variables, body)
    }
    Effect {
        0 Set(atom, value), 1 Assign(atom, value), 2 Update(atom, update, value), 3 If(condition, body),
        4 For(variables, body)
    }
}
