//! The bits of a state: all of them, or a character's own beside those of a world.

use crate::scheduler::{Shared, SharedWords, View};
use alloc::boxed::Box;

/// It takes two machine words either way.
pub(crate) enum Words {
    Whole(Box<[u64]>),
    Joined(Box<(Box<[u64]>, Shared<SharedWords>)>),
}

impl Words {
    pub fn new(own: Box<[u64]>, world: Option<&Shared<SharedWords>>) -> Self {
        match world {
            None => Self::Whole(own),
            Some(world) => Self::Joined(Box::new((own, world.clone()))),
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Whole(words) => View { words, world: None },
            Self::Joined(parts) => View { words: &parts.0, world: Some(&parts.1) },
        }
    }

    #[inline]
    pub fn parts_mut(&mut self) -> (&mut [u64], Option<&SharedWords>) {
        match self {
            Self::Whole(words) => (words, None),
            Self::Joined(parts) => (&mut parts.0, Some(&parts.1)),
        }
    }
}

impl Clone for Words {
    fn clone(&self) -> Self {
        Self::new(self.view().words.into(), self.view().world)
    }

    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Whole(own), Self::Whole(source)) => own.clone_from(source),
            (Self::Joined(own), Self::Joined(source)) => {
                own.0.clone_from(&source.0);
                own.1.clone_from(&source.1);
            }
            (own, _) => *own = source.clone(),
        }
    }
}
