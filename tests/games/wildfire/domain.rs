// A fire engine fights fires from the next junction. Fires and fallen trees close the roads.
bitplan::domain! {
    mod wildfire;
    type Place;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed hydrant(Place);
    fixed pond(Place);
    fixed lodge(Place);
    var at: Place;
    var blocked(Place, Place);
    var canister(Place);
    var chainsaw;
    var heat(Place): 0..=250;
    var water: 0..=6;
    var foam: 0..=60;

    verb drive(from: Place, to: Place) {
        pre: at == from, road(from, to), !blocked(from, to), heat(to) <= 0;
        effect: at = to;
        cost: distance(from, to);
    }
    verb heave(from: Place, to: Place) {
        pre: at == from, blocked(from, to);
        effect: !blocked(from, to), !blocked(to, from);
        cost: 30;
    }
    verb saw(from: Place, to: Place) {
        pre: at == from, blocked(from, to), chainsaw;
        effect: !blocked(from, to), !blocked(to, from);
        cost: 4;
    }
    verb take_chainsaw(place: Place) {
        pre: at == place, lodge(place);
        effect: chainsaw;
        cost: 1;
    }
    verb take_foam(place: Place) {
        pre: at == place, canister(place);
        effect: !canister(place), foam += 1;
        cost: 1;
    }
    verb fill(place: Place) {
        pre: at == place, hydrant(place);
        effect: water = 6;
        cost: 3;
    }
    verb bail(place: Place) {
        pre: at == place, pond(place), water < 6;
        effect: water += 1;
        cost: 3;
    }
    verb douse(from: Place, to: Place) {
        pre: at == from, road(from, to), heat(to) >= 1, water >= 1;
        effect: heat(to) -= 1, water -= 1;
        cost: 2;
    }
    verb smother(from: Place, to: Place) {
        pre: at == from, road(from, to), heat(to) >= 4, foam >= 1;
        effect: heat(to) -= 4, foam -= 1;
        cost: 3;
    }
}
