// A guide leads villagers out of a flood. Only one at a time can be led through a ford, unless a rope has been strung across.
bitplan::domain! {
    mod rescue;
    type Place;
    fixed road(Place, Place);
    fixed ford(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed camp(Place);
    var at: Place;
    var coil(Place);
    var roped(Place, Place);
    var stranded(Place): 0..=250;
    var party: 0..=5;
    var ropes: 0..=200;
    var saved: 0..=250;

    verb walk(from: Place, to: Place) {
        pre: at == from, road(from, to), !ford(from, to);
        effect: at = to;
        cost: distance(from, to);
    }
    verb wade(from: Place, to: Place) {
        pre: at == from, ford(from, to), party <= 1;
        effect: at = to;
        cost: 2 * distance(from, to);
    }
    verb cross(from: Place, to: Place) {
        pre: at == from, ford(from, to), roped(from, to);
        effect: at = to;
        cost: distance(from, to);
    }
    verb take_rope(place: Place) {
        pre: at == place, coil(place);
        effect: !coil(place), ropes += 1;
        cost: 1;
    }
    verb string_rope(from: Place, to: Place) {
        pre: at == from, ford(from, to), !roped(from, to), ropes >= 1;
        effect: roped(from, to), roped(to, from), ropes -= 1;
        cost: 8;
    }
    verb gather(place: Place) {
        pre: at == place, stranded(place) >= 1, party < 5;
        effect: stranded(place) -= 1, party += 1;
        cost: 1;
    }
    verb shelter(place: Place) {
        pre: at == place, camp(place), party >= 1;
        effect: party -= 1, saved += 1;
        cost: 1;
    }
}
