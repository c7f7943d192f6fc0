package io.millrace.admin.figures;

import java.util.List;
import java.util.SplittableRandom;

/**
 * A workload whose truth is known: Poisson arrivals, and consumers whose service times follow a known law.
 *
 * @param load how many workers it keeps busy
 * @param variation of the service time: 0 for a constant one, 1 for an exponential one, else log-normal
 * @param prefetch of each consumer; 0 for no limit
 * @param workers of each consumer
 * @param target the mean wait to meet, in mean service times
 * @param staff the consumers at work while the broker measures
 */
record Shop(double load, double variation, int prefetch, int workers, double target, int staff) {
    static final List<Shop> ALL = List.of(
            new Shop(4, 1, 1, 1, 0.05, 8),
            new Shop(4.5, 0, 1, 1, 0.1, 5),
            new Shop(9, 1, 1, 1, 0.2, 10),
            new Shop(7, 3, 1, 1, 0.3, 10),
            new Shop(6.4, 1, 3, 1, 0.5, 8),
            new Shop(5.4, 0.3, 20, 1, 0.25, 6),
            new Shop(5, 1, 0, 1, 1, 10),
            new Shop(14, 1, 8, 4, 0.2, 4));

    double gap(SplittableRandom random) {
        return random.nextExponential() / load;
    }

    double service(SplittableRandom random) {
        double spread = Math.log1p(variation);
        return variation == 1
                ? random.nextExponential()
                : Math.exp(Math.sqrt(spread) * random.nextGaussian() - spread / 2);
    }

    long utilizationPercent(int consumers) {
        return Math.round(100 * load / consumers / workers);
    }
}
