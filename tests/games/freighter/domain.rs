// A trader buys cheap and sells dear. Fuel limits each leg, and the hold limits each load.
bitplan::domain! {
    mod freighter;
    type Place;
    type Cargo;
    fixed distance(Place, Place): 0..=200;
    fixed depot(Place);
    fixed shipyard(Place);
    fixed sells(Place, Cargo);
    fixed buys(Place, Cargo);
    fixed price(Place, Cargo): 0..=50;
    var at: Place;
    var refitted;
    var fuel: 0..=50;
    var credits: 0..=9000;
    var space: 0..=8;
    var hold(Cargo): 0..=8;
    var demand(Place, Cargo): 0..=250;

    verb jump(from: Place, to: Place) {
        pre: at == from, from != to, fuel >= distance(from, to);
        effect: at = to, fuel -= distance(from, to);
        cost: distance(from, to);
    }
    verb refuel(port: Place) {
        pre: at == port, depot(port), credits >= 5;
        effect: fuel = 50, credits -= 5;
        cost: 4;
    }
    verb buy(port: Place, cargo: Cargo) {
        pre: at == port, sells(port, cargo), credits >= price(port, cargo), space >= 1;
        effect: credits -= price(port, cargo), hold(cargo) += 1, space -= 1;
        cost: 1;
    }
    verb sell(port: Place, cargo: Cargo) {
        pre: at == port, buys(port, cargo), demand(port, cargo) >= 1, hold(cargo) >= 1;
        effect: credits += price(port, cargo), hold(cargo) -= 1, space += 1, demand(port, cargo) -= 1;
        cost: 1;
    }
    verb refit(port: Place) {
        pre: at == port, shipyard(port), !refitted, credits >= 15;
        effect: refitted, credits -= 15, space += 4;
        cost: 5;
    }
}
