//! What must not change unnoticed: released saves, the macros' output, and the layers of modules.

mod expansions;
mod layers;
mod released;
mod saves;
