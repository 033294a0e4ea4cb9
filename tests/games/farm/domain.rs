// Fields are tilled, sown, watered and reaped, again and again. Part of each crop must be kept as seed.
bitplan::domain! {
    mod farm;
    type Place;
    fixed distance(Place, Place): 0..=200;
    fixed well(Place);
    fixed shed(Place);
    fixed mill(Place);
    fixed crop(Place): 0..=6;
    fixed dryness(Place): 0..=3;
    var at: Place;
    var hoe;
    var fallow(Place);
    var tilled(Place);
    var sown(Place);
    var thirst(Place): 0..=3;
    var can: 0..=4;
    var seeds: 0..=4;
    var sheaves: 0..=12;
    var flour: 0..=500;

    verb walk(from: Place, to: Place) {
        pre: at == from, from != to;
        effect: at = to;
        cost: distance(from, to);
    }
    verb take_hoe(place: Place) {
        pre: at == place, shed(place);
        effect: hoe;
        cost: 1;
    }
    verb dig(field: Place) {
        pre: at == field, fallow(field);
        effect: !fallow(field), tilled(field);
        cost: 16;
    }
    verb till(field: Place) {
        pre: at == field, fallow(field), hoe;
        effect: !fallow(field), tilled(field);
        cost: 3;
    }
    verb sow(field: Place) {
        pre: at == field, tilled(field), seeds >= 1;
        effect: !tilled(field), sown(field), seeds -= 1, thirst(field) = dryness(field);
        cost: 2;
    }
    verb draw(place: Place) {
        pre: at == place, well(place);
        effect: can = 4;
        cost: 3;
    }
    verb water(field: Place) {
        pre: at == field, sown(field), thirst(field) >= 1, can >= 1;
        effect: thirst(field) -= 1, can -= 1;
        cost: 1;
    }
    verb reap(field: Place) {
        pre: at == field, sown(field), thirst(field) <= 0, sheaves + crop(field) <= 12;
        effect: !sown(field), fallow(field), sheaves += crop(field);
        cost: 4;
    }
    verb thresh {
        pre: sheaves >= 1, seeds <= 2;
        effect: sheaves -= 1, seeds += 2;
        cost: 2;
    }
    verb grind(place: Place) {
        pre: at == place, mill(place), sheaves >= 2;
        effect: sheaves -= 2, flour += 1;
        cost: 2;
    }
}
