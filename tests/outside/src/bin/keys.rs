//! Calls `get` and `set` with each kind of key, each in a function of its own, for `.ci/keys` to count.

use bitplan::{Agent, AgentId, Crowd};
use std::hint::black_box;

bitplan::domain! {
    mod town;
    type Shop = [North, East, South, West];
    type Tree;
    sensed raining;
    sensed hunger: 0..=100;
    sensed open(Shop);
    sensed stock(Shop): 0..=50;
    sensed nearest: Option<Shop>;
    sensed ripe(Tree);
    sensed paces(Tree, Tree): 0..=99;
    sensed seen: Option<Tree>;
    fixed price(Shop): 0..=9;
    var fed;
    verb buy(shop: Shop) { pre: open(shop), stock(shop) > 0, nearest == Some(shop); effect: fed; cost: price(shop); }
    verb pick(from: Tree, to: Tree) { pre: !raining, ripe(to), seen == Some(from); effect: fed; cost: paces(from, to); }
    goal eat { want: fed; utility: hunger; }
    level vale { objects: Tree = [Ash, Beech, Cedar, Elm, Fir, Lime, Oak, Pine, Rowan, Yew]; }
}

bitplan::domain! {
    mod dock;
    type Load = pool(8);
    sensed heavy(Load);
    var stowed(Load);
    verb stow(load: Load) { pre: !heavy(load); effect: stowed(load); }
    goal clear(load: Load) { want: stowed(load); }
}

use town::{Shop, Tree};

/// What the calls take. The optimizer knows none of it.
struct Game {
    state: town::State,
    crowd: Crowd<town::Domain>,
    agent: AgentId,
    quay: dock::State,
    load: dock::Load,
    shop: Shop,
    trees: [Tree; 2],
    flag: bool,
    number: i32,
}

const CALLS: usize = 1000;

macro_rules! probes {
    ($game:ident: $($name:ident = $call:expr;)*) => {
        $(
            #[inline(never)]
            fn $name($game: &mut Game) -> impl Sized + use<> {
                $call
            }
        )*

        fn probe(game: &mut Game) {
            $(black_box($name(game));)*
        }
    };
}

probes! { game:
    get_flag = game.state.get(town::raining());
    set_flag = game.state.set(town::raining(), game.flag).is_ok();
    get_number = game.state.get(town::hunger());
    set_number = game.state.set(town::hunger(), game.number).is_ok();
    get_closed_flag = game.state.get(town::open(game.shop));
    set_closed_flag = game.state.set(town::open(game.shop), game.flag).is_ok();
    get_closed_number = game.state.get(town::stock(game.shop));
    set_closed_number = game.state.set(town::stock(game.shop), game.number).is_ok();
    get_closed_object = game.state.get(town::nearest());
    set_closed_object = game.state.set(town::nearest(), game.shop).is_ok();
    get_open_flag = game.state.get(town::ripe(game.trees[0]));
    set_open_flag = game.state.set(town::ripe(game.trees[0]), game.flag).is_ok();
    get_open_pair = game.state.get(town::paces(game.trees[0], game.trees[1]));
    set_open_pair = game.state.set(town::paces(game.trees[0], game.trees[1]), game.number).is_ok();
    get_open_object = game.state.get(town::seen());
    set_open_object = game.state.set(town::seen(), game.trees[0]).is_ok();
    get_pooled_flag = game.quay.get(dock::heavy(game.load));
    set_pooled_flag = game.quay.set(dock::heavy(game.load), game.flag).is_ok();
    get_fixed = game.state.get(town::price(game.shop));
    get_in_crowd = game.crowd.get(game.agent, town::stock(game.shop));
    set_in_crowd = game.crowd.set(game.agent, town::stock(game.shop), game.number).is_ok();
}

fn main() {
    let (mut crowd, mut dockers) = (Crowd::new(&town::VALE), Crowd::new(&dock::DEFAULT));
    let (agent, docker) = (crowd.spawn(Agent::new()), dockers.spawn(Agent::new()));
    let load = dockers.add().unwrap();
    let trees: Vec<Tree> = town::VALE.objects().collect();
    let mut game = Game {
        state: town::VALE.initial_state(),
        crowd,
        agent,
        quay: dockers.state(docker),
        load,
        shop: Shop::North,
        trees: [trees[0]; 2],
        flag: false,
        number: 0,
    };
    for call in 0..CALLS {
        game.shop = Shop::ALL[call % Shop::ALL.len()];
        game.trees = [call, call / trees.len()].map(|index| trees[index % trees.len()]);
        game.flag = call % 3 == 0;
        game.number = call as i32 % 50;
        probe(black_box(&mut game));
    }
}
