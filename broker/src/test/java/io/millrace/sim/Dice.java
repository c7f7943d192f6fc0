package io.millrace.sim;

import java.util.List;
import java.util.SplittableRandom;

/** All of a run's chance, from one seed. */
public final class Dice {
    private final SplittableRandom random;

    public Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** Dice whose use does not disturb these. */
    public Dice fork() {
        return new Dice(random.nextLong());
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    /** Both ends are included. */
    public int between(int low, int high) {
        return random.nextInt(low, high + 1);
    }

    public boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    public boolean flip() {
        return random.nextBoolean();
    }

    public <T> T among(List<T> items) {
        return items.get(below(items.size()));
    }

    @SafeVarargs
    public final <T> T pick(T... items) {
        return items[below(items.length)];
    }

    public byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    public SplittableRandom generator() {
        return random.split();
    }
}
