// Taxes pay for troops, who take provinces. Markets raise the income, and a catapult spares troops.
bitplan::domain! {
    mod conquest;
    type Place;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed town(Place);
    var at: Place;
    var owned(Place);
    var market(Place);
    var catapult;
    var garrison(Place): 0..=250;
    var gold: 0..=250;
    var income: 0..=250;
    var troops: 0..=250;
    var tents: 0..=250;

    verb march(from: Place, to: Place) {
        pre: at == from, road(from, to), owned(to);
        effect: at = to;
        cost: distance(from, to);
    }
    verb tax {
        pre: gold <= 40;
        effect: gold += income;
        cost: 8;
    }
    verb build_market(place: Place) {
        pre: at == place, town(place), !market(place), gold >= 12;
        effect: market(place), gold -= 12, income += 6;
        cost: 4;
    }
    verb build_catapult(place: Place) {
        pre: at == place, town(place), !catapult, gold >= 30;
        effect: catapult, gold -= 30;
        cost: 6;
    }
    verb pitch_tents {
        pre: gold >= 8, tents <= 240;
        effect: gold -= 8, tents += 4;
        cost: 2;
    }
    verb levy(place: Place) {
        pre: at == place, town(place), gold >= 4, troops < tents;
        effect: gold -= 4, troops += 1;
        cost: 1;
    }
    verb bombard(from: Place, to: Place) {
        pre: at == from, road(from, to), catapult, !owned(to), garrison(to) >= 2;
        effect: garrison(to) -= 2;
        cost: 4;
    }
    verb storm(from: Place, to: Place) {
        pre: at == from, road(from, to), !owned(to), troops > garrison(to);
        effect: owned(to), at = to, troops -= garrison(to);
        cost: distance(from, to) + 3;
    }
}
