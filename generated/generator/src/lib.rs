//! Generates SimpleFPS problems.
