//! The size and the slots of each `pool(..)`.

use super::Resolver;
use crate::syntax::tree::{self, Expression};

/// The most slots of all pools together. Each has bits in every state, and actions of its own.
const MOST_SLOTS: u32 = 1 << 16;

impl Resolver<'_> {
    /// It comes after the constants, which may give a size.
    pub(super) fn pools(&mut self, declarations: &[tree::Type]) {
        for declaration in declarations {
            let (Some(size), Some(ty)) = (&declaration.pool, self.names.types.get(&declaration.name.text))
            else {
                continue;
            };
            // A second declaration of a name has its own error.
            if self.type_name(ty).span == declaration.name.span {
                let size = self.pool_size(size).unwrap_or(1);
                self.pools.push(crate::pools::add_slots(&mut self.domain, ty, size));
                self.numbers.shift(size);
            }
        }
    }

    fn pool_size(&mut self, written: &Expression) -> Option<u32> {
        let size = self.integer_constant(written)?;
        let taken: u32 = self.pools.iter().map(|pool| pool.size).sum();
        if size < 1 {
            let message = format!("a pool of {size} has room for no object");
            return self.fail(
                written.span,
                message,
                "give the most objects that can exist at once, as in `pool(32)`",
            );
        }
        if size > i64::from(MOST_SLOTS) - i64::from(taken) {
            let message = format!("with a pool of {size}, the pools have room for over {MOST_SLOTS} objects");
            let help = "give the most objects that can exist at once: a removed object's room is used again";
            return self.fail(written.span, message, help);
        }
        Some(size as u32)
    }
}
