//! The SimpleFPS domain.
