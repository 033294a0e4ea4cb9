//! Making a level's tables, at once or a little in each frame.

use super::Draft;
use crate::level::{Made, Migration, Shared, Storage};
use crate::search::UNIT;
use crate::typed::{Domain, Error, ErrorKind, Level};
use alloc::{boxed::Box, format};
use bitplan_compiler::Pace;
use core::task::{Context, Poll, Waker};
use core::{fmt, marker::PhantomData, pin::Pin};

type Work = dyn Future<Output = Result<Storage, Error>> + Send + Sync;

/// A level whose tables are being made, a little in each frame. [`LevelBuilder::start`](crate::LevelBuilder::start) makes one.
///
/// ```
/// # bitplan::domain! { mod roads; type Town; var seen(Town); verb visit(town: Town) { effect: seen(town); } goal tour(town: Town) { want: seen(town); } }
/// let mut builder = roads::LevelBuilder::new("coast");
/// let port: roads::Town = builder.add("port")?;
/// let mut grounding = builder.start();
/// let level = loop {
///     // The rest of a frame would go here.
///     if let Some(level) = grounding.resume(5)? {
///         break level;
///     }
/// };
/// assert_eq!(level.name_of(port), Some("port"));
/// # Ok::<(), bitplan::Error>(())
/// ```
pub struct Grounding<D: Domain> {
    raw: RawGrounding,
    domain: PhantomData<D>,
}

pub(super) struct RawGrounding {
    work: Pin<Box<Work>>,
    pace: Shared<Pace>,
    result: Option<Result<Storage, Error>>,
}

impl RawGrounding {
    pub fn new(draft: Draft) -> Self {
        let pace = Shared::new(Pace::new());
        Self { work: Box::pin(ground(draft, pace.clone())), pace, result: None }
    }

    pub fn resume(&mut self, budget: u64) -> Option<Result<Storage, Error>> {
        if self.result.is_none()
            && self.pace.grant(budget.saturating_mul(UNIT))
            && let Poll::Ready(result) = self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.result = Some(result);
        }
        self.result.clone()
    }
}

impl<D: Domain> Grounding<D> {
    pub(super) fn new(draft: Draft) -> Self {
        Self { raw: RawGrounding::new(draft), domain: PhantomData }
    }

    /// Goes on for about `budget` units of work, and gives the level once it is made. A step that overruns is paid for from
    /// the next calls.
    ///
    /// The level is the same however the work is sliced.
    ///
    /// # Errors
    ///
    /// Those of [`LevelBuilder::build`](crate::LevelBuilder::build).
    pub fn resume(&mut self, budget: u64) -> Result<Option<Level<D>>, Error> {
        self.raw.resume(budget).map(|result| result.map(Level::new)).transpose()
    }
}

async fn ground(draft: Draft, pace: Shared<Pace>) -> Result<Storage, Error> {
    let level = draft.level(&pace).await?;
    let mut bytes =
        bitplan_compiler::compile_at(&pace, &draft.domain, &level, &draft.limits).await.map_err(|fault| {
            let fix = "narrow the types, use fewer objects, or raise the limit with `set_ground_limit`";
            Error::new(ErrorKind::TooLarge, format!("{}; {fix}", fault.message))
        })?;
    bytes.shrink_to_fit();
    pace.discard(level.init).await;
    pace.discard(level.objects).await;
    let migration = match &draft.base {
        Some((source, _)) => Migration::new(&pace, &draft.domain, source, &bytes).await,
        None => None,
    };
    Ok(Storage::Shared(Made { bytes, migration }.into()))
}

impl<D: Domain> fmt::Debug for Grounding<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grounding").field("is_done", &self.raw.result.is_some()).finish_non_exhaustive()
    }
}
