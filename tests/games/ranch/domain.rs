// A dairy fills an order of cheese. Each milking takes hay and gives a pail for each goat, and cheese can be traded for goats.
bitplan::domain! {
    mod ranch;
    type Place;
    fixed distance(Place, Place): 0..=200;
    fixed meadow(Place);
    fixed barn(Place);
    fixed fair(Place);
    var at: Place;
    var scythe;
    var goats: 1..=5;
    var hay: 0..=8;
    var milk: 0..=15;
    var cheese: 0..=500;

    verb walk(from: Place, to: Place) {
        pre: at == from, from != to;
        effect: at = to;
        cost: distance(from, to);
    }
    verb pluck(place: Place) {
        pre: at == place, meadow(place), hay <= 7;
        effect: hay += 1;
        cost: 4;
    }
    verb mow(place: Place) {
        pre: at == place, meadow(place), scythe, hay <= 4;
        effect: hay += 4;
        cost: 4;
    }
    verb feed_and_milk(place: Place) {
        pre: at == place, barn(place), hay >= 1, milk <= 10;
        effect: hay -= 1, milk += goats;
        cost: 5;
    }
    verb curdle(place: Place) {
        pre: at == place, barn(place), milk >= 2;
        effect: milk -= 2, cheese += 1;
        cost: 1;
    }
    verb buy_goat(place: Place) {
        pre: at == place, fair(place), cheese >= 1, goats < 5;
        effect: cheese -= 1, goats += 1;
        cost: 2;
    }
    verb buy_scythe(place: Place) {
        pre: at == place, fair(place), cheese >= 2, !scythe;
        effect: cheese -= 2, scythe;
        cost: 2;
    }
}
