package io.millrace.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Things to do, by weight. The seed changes the weights, so that each run has a character of its own. */
final class Choices<T> {
    private final Dice dice;
    private final List<T> tickets = new ArrayList<>();

    Choices(Dice dice) {
        this.dice = dice;
    }

    /** Every run has this, but in its own measure. */
    Choices<T> always(int weight, T choice) {
        tickets.addAll(Collections.nCopies(weight * dice.between(1, 3), choice));
        return this;
    }

    /** Some runs go without this, since one feature often hides the bugs of another. */
    Choices<T> often(int weight, T choice) {
        return dice.oneIn(3) ? this : always(weight, choice);
    }

    T draw() {
        return dice.among(tickets);
    }
}
