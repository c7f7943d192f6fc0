package io.millrace.codec;

/** Spreads numbers that are alike evenly over all longs. Stored state depends on its results. */
public final class Mixer {
    private Mixer() {}

    public static long mix(long value) {
        long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 32);
    }
}
