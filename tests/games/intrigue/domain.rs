// A courtier needs votes. Flattery is slow, each noble likes one gift, and one who is won over will speak to a friend.
bitplan::domain! {
    mod intrigue;
    type Place;
    type Noble;
    type Gift;
    fixed distance(Place, Place): 0..=200;
    fixed lives(Noble, Place);
    fixed likes(Noble, Gift);
    fixed friend(Noble, Noble);
    fixed sold(Gift, Place);
    fixed lender(Place);
    fixed weight(Noble): 0..=3;
    var at: Place;
    var won(Noble);
    var has_spoken(Noble);
    var doubt(Noble): -6..=12;
    var held(Gift): 0..=2;
    var purse: 0..=20;
    var votes: 0..=500;

    verb ride(from: Place, to: Place) {
        pre: at == from, from != to;
        effect: at = to;
        cost: distance(from, to);
    }
    verb flatter(noble: Noble, place: Place) {
        pre: at == place, lives(noble, place), doubt(noble) >= 1;
        effect: doubt(noble) -= 1;
        cost: 6;
    }
    verb buy(gift: Gift, place: Place) {
        pre: at == place, sold(gift, place), purse >= 3, held(gift) < 2;
        effect: purse -= 3, held(gift) += 1;
        cost: 1;
    }
    verb borrow(place: Place) {
        pre: at == place, lender(place), purse <= 8;
        effect: purse += 12;
        cost: 8;
    }
    verb present(gift: Gift, noble: Noble, place: Place) {
        pre: at == place, lives(noble, place), likes(noble, gift), held(gift) >= 1, doubt(noble) >= 1;
        effect: held(gift) -= 1, doubt(noble) -= 4;
        cost: 2;
    }
    verb ask_for_a_word(ally: Noble, noble: Noble, place: Place) {
        pre: at == place, lives(ally, place), won(ally), !has_spoken(ally), friend(ally, noble), doubt(noble) >= 1;
        effect: has_spoken(ally), doubt(noble) -= 6;
        cost: 2;
    }
    verb pledge(noble: Noble, place: Place) {
        pre: at == place, lives(noble, place), !won(noble), doubt(noble) <= 0;
        effect: won(noble), votes += weight(noble);
        cost: 1;
    }
}
