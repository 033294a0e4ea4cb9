//! An agent's rules by name.

use super::LostKind;
use super::digest::{code, decode, record};
use super::names::{Namer, Resolver};
use crate::Search;
use crate::agent::{DEFAULT_RULES, Rules, Shuffler};
use crate::search::Optimizer;
use alloc::{string::String, vec::Vec};
use core::time::Duration;
use fixedbitset::FixedBitSet;

const SEARCHES: &[Search] = &[Search::Fast, Search::Cheapest, Search::Anytime];

record! {
    RulesRecord {
        forbidden: Vec<String>,
        uninterruptible: Vec<String>,
        /// Utilities are stored as their bits, since some formats cannot write infinity.
        margin: u32,
        #[serde(with = "super::wide")]
        ban_time: Duration,
        #[serde(with = "super::wide")]
        retry_delay: Duration,
        #[serde(with = "super::wide")]
        search_limit: u64,
        #[serde(default, with = "super::wide")]
        order_seed: Option<u64>,
    }
}

record! {
    RulesAdditions {
        /// If it is given, every other verb is forbidden.
        allowed: Option<Vec<String>>,
        #[serde(default, with = "super::wide")]
        reconsider_every: Option<Duration>,
        search: Option<u8>,
    }
}

pub(super) fn name(namer: &Namer<'_>, rules: &Rules) -> (RulesRecord, RulesAdditions) {
    let names = |is_named: &dyn Fn(usize) -> bool| {
        namer
            .verbs
            .iter()
            .enumerate()
            .filter(|(verb, _)| is_named(*verb))
            .map(|(_, name)| String::from(*name))
            .collect()
    };
    let record = RulesRecord {
        forbidden: names(&|verb| !rules.lists_allowed_verbs && rules.forbidden.contains(verb)),
        uninterruptible: names(&|verb| rules.uninterruptible.contains(verb)),
        margin: rules.margin.to_bits(),
        ban_time: rules.ban_time,
        retry_delay: rules.retry_delay,
        search_limit: rules.search_limit,
        order_seed: rules.order_seed,
    };
    let additions = RulesAdditions {
        allowed: rules.lists_allowed_verbs.then(|| names(&|verb| !rules.forbidden.contains(verb))),
        reconsider_every: rules.reconsider_every,
        search: rules.search.map(|search| code(SEARCHES, search)),
    };
    (record, additions)
}

impl Resolver<'_> {
    /// Before version 3, an agent without a period for reconsidering had the default of its day.
    pub fn rules(
        &mut self,
        record: &RulesRecord,
        additions: Option<&RulesAdditions>,
        is_version_3: bool,
    ) -> Rules {
        let declared = self.namer.verbs;
        let mut verbs = |names: &[String]| -> FixedBitSet {
            names.iter().filter_map(|name| self.declaration(declared, name, LostKind::Action)).collect()
        };
        let allowed = additions.and_then(|additions| additions.allowed.as_deref()).map(&mut verbs);
        let search = additions.and_then(|additions| additions.search).map(|search| decode(SEARCHES, search));
        Rules {
            forbidden: match &allowed {
                Some(allowed) => (0..declared.len()).filter(|verb| !allowed.contains(*verb)).collect(),
                None => verbs(&record.forbidden),
            },
            lists_allowed_verbs: allowed.is_some(),
            uninterruptible: verbs(&record.uninterruptible),
            margin: f32::from_bits(record.margin).max(0.0),
            ban_time: record.ban_time,
            retry_delay: record.retry_delay,
            search_limit: record.search_limit,
            order_seed: record.order_seed,
            shuffler: Shuffler::of(record.order_seed),
            reconsider_every: additions
                .and_then(|additions| additions.reconsider_every)
                .or(DEFAULT_RULES.reconsider_every.filter(|_| !is_version_3)),
            search,
            optimizer: Optimizer::of(search.unwrap_or_default()),
        }
    }
}
