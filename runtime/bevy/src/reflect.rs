//! Type paths that ask nothing of a domain's marker type.

use crate::{Beliefs, Brain, FrameBudget};
use bevy_app::App;
use bevy_reflect::TypePath;
use bevy_reflect::utility::GenericTypePathCell;
use bitplan::Domain;
use std::any::type_name;

pub(crate) fn register<D: Domain>(app: &mut App) {
    app.register_type::<Beliefs<D>>().register_type::<Brain<D>>().register_type::<FrameBudget<D>>();
}

/// Every marker type is called `Domain`, so its module stays in the short name.
fn short_name<D>() -> &'static str {
    let path = type_name::<D>();
    path.rmatch_indices("::").nth(1).map_or(path, |(start, _)| &path[start + 2..])
}

macro_rules! type_paths {
    ($($name:ident),*) => {$(
        impl<D: Domain> TypePath for $name<D> {
            fn type_path() -> &'static str {
                static PATH: GenericTypePathCell = GenericTypePathCell::new();
                PATH.get_or_insert::<Self, _>(|| format!("bitplan_bevy::{}<{}>", stringify!($name), type_name::<D>()))
            }

            fn short_type_path() -> &'static str {
                static PATH: GenericTypePathCell = GenericTypePathCell::new();
                PATH.get_or_insert::<Self, _>(|| format!("{}<{}>", stringify!($name), short_name::<D>()))
            }

            fn type_ident() -> Option<&'static str> {
                Some(stringify!($name))
            }

            fn crate_name() -> Option<&'static str> {
                Some("bitplan_bevy")
            }

            fn module_path() -> Option<&'static str> {
                Some("bitplan_bevy")
            }
        }
    )*};
}
type_paths!(Beliefs, Brain, FrameBudget);
