package io.millrace.engine.meter;

import io.millrace.engine.view.Times;
import java.util.Arrays;

/** Some durations: their moments, and a histogram that is only as long as the longest of them needs. */
final class Sample {
    /** There are eight buckets for each doubling. */
    private static final int BITS = 3;

    private static final int[] NO_BUCKETS = {};

    private final long sinceMillis;
    private long count;
    private double sum;
    private double sumOfSquares;
    private int[] buckets = NO_BUCKETS;

    Sample(long sinceMillis) {
        this.sinceMillis = sinceMillis;
    }

    long sinceMillis() {
        return sinceMillis;
    }

    long count() {
        return count;
    }

    void add(long millis) {
        int bucket = bucketOf(millis);
        if (bucket >= buckets.length) {
            buckets = Arrays.copyOf(buckets, bucket + 1);
        }
        buckets[bucket]++;
        count++;
        sum += (double) millis;
        sumOfSquares += (double) millis * (double) millis;
    }

    Sample plus(Sample later) {
        Sample both = new Sample(sinceMillis);
        both.count = count + later.count;
        both.sum = sum + later.sum;
        both.sumOfSquares = sumOfSquares + later.sumOfSquares;
        both.buckets = Arrays.copyOf(buckets, Math.max(buckets.length, later.buckets.length));
        for (int i = 0; i < later.buckets.length; i++) {
            both.buckets[i] += later.buckets[i];
        }
        return both;
    }

    /** It must not be empty. */
    Times times() {
        double variation = sum == 0 ? 0 : Math.max(0, sumOfSquares * (double) count / (sum * sum) - 1);
        return new Times(count, sum / (double) count, variation, percentile(50), percentile(95), percentile(99));
    }

    private long percentile(int percent) {
        int bucket = 0;
        for (long seen = buckets[0]; seen * 100 < count * percent; seen += buckets[bucket]) {
            bucket++;
        }
        int shift = Math.max(0, (bucket >> BITS) - 1);
        return ((long) (bucket - (shift << BITS)) << shift) + (1L << shift) / 2;
    }

    private static int bucketOf(long millis) {
        int shift = Math.max(0, Long.SIZE - 1 - BITS - Long.numberOfLeadingZeros(millis));
        return (shift << BITS) + (int) (millis >> shift);
    }
}
