package dev.millrace.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals faults like cards, so that none comes a second time before all have come once. */
final class Deck {
    /** The seed decides the fault's timing and variant. */
    record Card(Fault fault, long seed) {}

    private final List<Fault> faults;
    private final Random random;
    private final List<Fault> left = new ArrayList<>();

    Deck(List<Fault> faults, Random random) {
        this.faults = faults;
        this.random = random;
    }

    /** One to three faults that strike together, each in another part. */
    List<Card> deal() {
        if (left.isEmpty()) {
            left.addAll(faults);
            Collections.shuffle(left, random);
        }
        int size = 1 + random.nextInt(3);
        List<Card> hand = new ArrayList<>();
        for (Fault fault : List.copyOf(left)) {
            if (hand.size() < size && hand.stream().noneMatch(card -> card.fault.part == fault.part)) {
                left.remove(fault);
                hand.add(new Card(fault, random.nextLong()));
            }
        }
        return hand;
    }
}
