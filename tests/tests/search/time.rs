//! Random domains with a clock, with `most:` and with both, against a search that tries every minute.

use bitplan::__private::{Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_tables::OperatorId;
use bitplan_tests::problem::Problem;
use fastrand::Rng;
use std::collections::{BTreeSet, HashSet};

const FLAGS: u32 = 4;
const TURN: i64 = 24;
const MOST_GOLD: i64 = 9;

struct Verb {
    needs: Option<u32>,
    gives: u32,
    spends: Option<u32>,
    earns: i64,
    /// It opens at the first and shuts at the second, which may be on the next day.
    hours: Option<(i64, i64)>,
    takes: i64,
    cost: Option<i64>,
}

struct Case {
    verbs: Vec<Verb>,
    wants: u32,
    /// What the clock shows at the start, if there is one.
    now: Option<i64>,
    has_most: bool,
    /// How long it is until the `by:` of a goal with `most:`.
    time_left: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Node {
    flags: u32,
    gold: i64,
    elapsed: i64,
    waited: i64,
    /// How many steps of a given plan are done.
    steps: usize,
}

impl Case {
    fn random(rng: &mut Rng, has_clock: bool, has_most: bool) -> Self {
        let verb = |index: u32| {
            let opens = rng.i64(0..TURN);
            let gives = index % FLAGS;
            let other = |rng: &mut Rng| rng.bool().then(|| (gives + rng.u32(1..FLAGS)) % FLAGS);
            Verb {
                needs: other(rng),
                gives,
                spends: other(rng),
                earns: rng.i64(-2..=3),
                hours: (has_clock && rng.bool()).then(|| (opens, (opens + rng.i64(1..12)) % TURN)),
                takes: if has_clock { rng.i64(0..6) } else { 0 },
                cost: (!has_clock || rng.u8(..3) == 0).then(|| rng.i64(0..9)),
            }
        };
        Self {
            verbs: (0..7).map(verb).collect(),
            wants: rng.u32(1..1 << FLAGS) & if has_most { rng.u32(..) } else { u32::MAX },
            now: has_clock.then(|| rng.i64(0..TURN)),
            has_most,
            time_left: (has_clock && has_most && rng.bool()).then(|| rng.i64(1..TURN / 2)),
        }
    }

    fn text(&self) -> String {
        let mut text: String = (0..FLAGS).map(|flag| format!("sensed f{flag}; ")).collect();
        text += &format!("sensed gold: 0..={MOST_GOLD};\n");
        if let Some(now) = self.now {
            text += &format!("clock hour: 0..{TURN}; init: hour = {now};\n");
        }
        for (index, verb) in self.verbs.iter().enumerate() {
            text += &format!("verb v{index} {{ effect: f{}, gold += {}; ", verb.gives, verb.earns);
            text.extend(verb.needs.map(|flag| format!("pre: f{flag}; ")));
            text.extend(verb.spends.map(|flag| format!("effect: !f{flag}; ")));
            text.extend(verb.hours.map(|(opens, shuts)| {
                format!("pre: hour >= {opens} {} hour < {shuts}; ", if opens < shuts { "&&" } else { "||" })
            }));
            text.extend(self.now.map(|_| format!("takes: {}; ", verb.takes)));
            text.extend(verb.cost.map(|cost| format!("cost: {cost}; ")));
            text += "}\n";
        }
        text += "goal end { ";
        text.extend(
            (0..FLAGS).filter(|flag| self.wants >> flag & 1 == 1).map(|flag| format!("want: f{flag}; ")),
        );
        text.extend(self.has_most.then_some("most: gold; "));
        text.extend(self.now.zip(self.time_left).map(|(now, left)| format!("by: {}; ", (now + left) % TURN)));
        format!("bitplan::domain! {{ mod random; {text} }} }}")
    }

    fn act(&self, verb: &Verb, node: Node) -> Option<Node> {
        let hour = (self.now.unwrap_or(0) + node.elapsed) % TURN;
        let is_open = verb
            .hours
            .is_none_or(|(opens, shuts)| (hour - opens).rem_euclid(TURN) < (shuts - opens).rem_euclid(TURN));
        let gold = node.gold + verb.earns;
        let is_ready = verb.needs.is_none_or(|flag| node.flags >> flag & 1 == 1);
        let flags = (node.flags | 1 << verb.gives) & !verb.spends.map_or(0, |flag| 1 << flag);
        let next = Node { flags, gold, elapsed: node.elapsed + verb.takes, ..node };
        (is_open && is_ready && (0..=MOST_GOLD).contains(&gold)).then_some(next)
    }

    /// The most gold that counts and then the least cost: of any plan, or of the given verbs in their order.
    fn best(&self, plan: Option<&[usize]>) -> Option<(i64, i64)> {
        let longest = self.now.map_or(0, |_| self.time_left.unwrap_or(TURN - 1));
        let limits_waits = self.has_most && self.time_left.is_none();
        let mut open = BTreeSet::from([(0, Node::default())]);
        let mut closed = HashSet::new();
        let mut best: Option<(i64, i64)> = None;
        while let Some((cost, node)) = open.pop_first() {
            if node.elapsed > longest || 2 * node.waited >= TURN || !closed.insert(node) {
                continue;
            }
            let gold = if self.has_most { node.gold } else { 0 };
            let is_done = node.flags & self.wants == self.wants && node.steps == plan.map_or(0, <[_]>::len);
            if is_done && best.is_none_or(|(most, _)| gold > most) {
                best = Some((gold, cost));
            }
            let waited = node.waited + i64::from(limits_waits);
            open.insert((cost + 1, Node { elapsed: node.elapsed + 1, waited, ..node }));
            for (index, verb) in self.verbs.iter().enumerate() {
                if plan.is_none_or(|plan| plan.get(node.steps) == Some(&index))
                    && let Some(next) = self.act(verb, node)
                {
                    let steps = node.steps + usize::from(plan.is_some());
                    open.insert((cost + verb.cost.unwrap_or(verb.takes), Node { steps, ..next }));
                }
            }
        }
        best
    }
}

fn check(has_clock: bool, has_most: bool) {
    let searcher = &mut Searcher::default();
    let mut plans = 0;
    for seed in bitplan_tests::seeds(120) {
        let case = Case::random(&mut Rng::with_seed(seed), has_clock, has_most);
        let text = case.text();
        let problem = Problem::from_rust(&text);
        let best = case.best(None);
        plans += usize::from(best.is_some_and(|(_, cost)| cost > 0));
        for search in [Search::Fast, Search::Anytime, Search::Cheapest] {
            let mut settings = Settings::new(problem.strategy);
            settings.set_search(search);
            let progress = problem.search(searcher, settings, 1_000_000);
            let found = searcher.best();
            let context = format!("seed {seed}, {search:?}: {found:?} for {best:?}\n{text}");
            assert_eq!(progress, best.map_or(Progress::Impossible, |_| Progress::Found), "{context}");
            if best.is_some() {
                let verb =
                    |operator: &OperatorId| problem.tables().operators().rows.get(operator.0).0 as usize;
                let replayed = case.best(Some(&Vec::from_iter(found.operators.iter().map(verb))));
                assert_eq!(replayed.map(|(_, cost)| cost as u64), Some(found.cost), "{context}");
                assert!(search == Search::Fast || found.quality == Quality::Cheapest, "{context}");
                assert!(found.quality != Quality::Cheapest || replayed == best, "{context}");
            }
        }
    }
    assert!(plans > 40, "only {plans} cases need a plan");
}

#[test]
fn plans_keep_to_the_clock() {
    check(true, false);
}

#[test]
fn plans_reach_the_most() {
    check(false, true);
}

#[test]
fn plans_reach_the_most_in_the_time_that_there_is() {
    check(true, true);
}

/// Three errands among eight places, where each shop has two branches. The coins keep the compiler from solving it.
fn errands(clock: &str, open: &str, time: &str) -> Problem {
    Problem::from_rust(&format!(
        "bitplan::domain! {{
            mod errands;
            type Place = [Home, A, B, C, D, E, F, G];
            type Ware = [Bread, Fish, Nails];
            fixed mile(Place): 0..=99;
            fixed sells(Place, Ware);
            fixed opens(Place): 0..1440;
            fixed shuts(Place): 0..1440;
            var at: Place;
            var has(Ware);
            var coins: 0..=500;
            {clock}
            verb go(to: Place) {{ pre: to != at; effect: at = to; {time}: 5 + max(mile(to) - mile(at), mile(at) - mile(to)); }}
            verb buy(ware: Ware, shop: Place) {{ pre: at == shop, sells(shop, ware) {open}; effect: has(ware), coins -= 3; {time}: 5; }}
            goal shop {{ want: all(|ware: Ware| has(ware)), at == Home; }}
            init: coins = 100, mile(A) = 10, mile(B) = 15, mile(C) = 25, mile(D) = 30, mile(E) = 35, mile(F) = 45, mile(G) = 60;
            init: sells(A, Bread), sells(D, Bread), sells(B, Fish), sells(E, Fish), sells(C, Nails), sells(F, Nails);
            init: opens(A) = 360, opens(B) = 480, opens(C) = 540, opens(D) = 480, opens(E) = 300, opens(F) = 480;
            init: shuts(A) = 720, shuts(B) = 960, shuts(C) = 1080, shuts(D) = 1200, shuts(E) = 1200, shuts(F) = 1200;
        }}"
    ))
}

#[test]
fn a_clock_takes_at_most_three_times_the_work() {
    let work = |problem: Problem| {
        let searcher = &mut Searcher::default();
        assert_eq!(problem.search(searcher, Settings::new(problem.strategy), 1_000_000), Progress::Found);
        searcher.work()
    };
    let without = work(errands("", "", "cost"));
    for now in [420, 500, 600, 715, 800, 1000] {
        let clock = format!("clock minute: 0..1440; init: minute = {now};");
        let with = work(errands(&clock, ", minute >= opens(shop), minute < shuts(shop)", "takes"));
        assert!(with <= 3 * without, "at {now}: {with} units, and {without} without a clock");
    }
}
