// There are four ways to travel between shrines: on foot, on a horse that stays where it is left, by ferry, by spell.
bitplan::domain! {
    mod pilgrim;
    type Place;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed steep(Place, Place);
    fixed harbor(Place);
    fixed waystone(Place);
    fixed village(Place);
    var at: Place;
    var horse: Place;
    var attuned(Place);
    var vows(Place): 0..=60;
    var coins: 0..=12;
    var candles: 0..=4;
    var mana: 0..=250;

    verb walk(from: Place, to: Place) {
        pre: at == from, road(from, to);
        effect: at = to;
        cost: 3 * distance(from, to);
    }
    verb ride(from: Place, to: Place) {
        pre: at == from, horse == from, road(from, to), !steep(from, to);
        effect: at = to, horse = to;
        cost: distance(from, to);
    }
    verb sail(from: Place, to: Place) {
        pre: at == from, from != to, harbor(from), harbor(to), coins >= 3;
        effect: at = to, coins -= 3;
        cost: 12;
    }
    verb attune(place: Place) {
        pre: at == place, waystone(place);
        effect: attuned(place);
        cost: 2;
    }
    verb recall(from: Place, to: Place) {
        pre: at == from, from != to, attuned(to), mana >= 3;
        effect: at = to, mana -= 3;
        cost: 5;
    }
    verb busk(place: Place) {
        pre: at == place, village(place), coins <= 9;
        effect: coins += 3;
        cost: 6;
    }
    verb buy_candle(place: Place) {
        pre: at == place, village(place), coins >= 2, candles < 4;
        effect: coins -= 2, candles += 1;
        cost: 1;
    }
    verb pray(shrine: Place) {
        pre: at == shrine, vows(shrine) >= 1, candles >= 1;
        effect: vows(shrine) -= 1, candles -= 1, mana += 1;
        cost: 3;
    }
}
