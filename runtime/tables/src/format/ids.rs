//! Indexes into the tables, as types that cannot be taken for each other.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// Its place in an array.
            #[inline(always)]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A ground action: a row of [`Operators`](crate::Operators).
    OperatorId;
    /// A bounded integer of the state.
    FieldId;
    /// A cost, a guard and a utility, which many operators share.
    PriceId;
    /// A ground task: a row of [`Hierarchy`](crate::Hierarchy).
    TaskId;
    /// A method with objects for its parameters.
    MethodId;
    /// A step of a ground method. The next step has the next id.
    StepId;
}
