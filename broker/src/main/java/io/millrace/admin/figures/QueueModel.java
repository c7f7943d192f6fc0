package io.millrace.admin.figures;

/**
 * A queue in its steady state. A variation is a variance over the square of its mean.
 *
 * @param workers how many messages one consumer works on at once
 * @param prefetch how many it may hold for each of those workers, which may be infinite
 */
record QueueModel(
        double arrivalsPerSecond,
        double arrivalVariation,
        double serviceMillis,
        double serviceVariation,
        int workers,
        double prefetch) {

    static final int MAX_CONSUMERS = 1_000_000;

    // The prefetch at which most of the cost of dealing in turn is paid. Fitted to simulated queues of 2 to 80
    // consumers.
    private static final double REACH = 0.3;
    private static final double REACH_PER_WAIT = 1.75;

    /** How many workers are busy on average, if there are enough. */
    double load() {
        return arrivalsPerSecond * serviceMillis / 1000;
    }

    QueueModel withoutPrefetch() {
        return new QueueModel(arrivalsPerSecond, arrivalVariation, serviceMillis, serviceVariation, workers, 1);
    }

    /**
     * The mean, which is infinite if they cannot keep up. Without prefetch all share one line. With unlimited prefetch
     * messages are dealt in turn, so each consumer has a line of its own, and a message may wait while others are idle.
     */
    double waitMillis(int consumers) {
        double shared = wait((long) consumers * workers, load(), arrivalVariation);
        double dealt = wait(workers, load() / consumers, arrivalVariation / consumers);
        if (dealt <= shared) {
            return shared * serviceMillis;
        }
        double part = -Math.expm1((1 - prefetch) / (REACH + REACH_PER_WAIT * dealt));
        return (shared + part * (dealt - shared)) * serviceMillis;
    }

    /** Infinite if they cannot keep up. */
    double drainMillis(int consumers, long backlog) {
        double spare = (double) consumers * workers - load();
        return backlog == 0 ? 0 : spare <= 0 ? Double.POSITIVE_INFINITY : (double) backlog * serviceMillis / spare;
    }

    int consumersToWait(long targetMillis) {
        int low = 1;
        for (int high = MAX_CONSUMERS; low < high; ) {
            int middle = (low + high) >>> 1;
            if (waitMillis(middle) <= targetMillis) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    int consumersToDrain(long backlog, long targetMillis) {
        double needed = (load() + (double) backlog * serviceMillis / (double) targetMillis) / workers;
        return (int) Math.min(MAX_CONSUMERS, Math.ceil(needed));
    }

    /** Erlang C, scaled by the variations as Allen and Cunneen do. The unit is the service time. */
    private double wait(long servers, double load, double variation) {
        if (load == 0 || load >= servers) {
            return load == 0 ? 0 : Double.POSITIVE_INFINITY;
        }
        double count = (double) servers;
        double utilization = load / count;
        double both = variation + serviceVariation;
        double ifAllBusy = both / 2 / (count - load);
        if (variation < 1) {
            // Kraemer and Langenbach-Belz: arrivals that are more even than chance seldom meet a line.
            double evenness = 2 * (1 - utilization) * (1 - variation) * (1 - variation) / (3 * utilization * both);
            return erlangC(servers, load) * ifAllBusy * Math.exp(-evenness);
        }
        // A burst fills as many servers as it has messages, and its last wait for its first.
        double burst = (1 + variation) / 2;
        long teams = Math.max(1, Math.round(count / burst));
        double excess = Math.max(0, burst - count);
        return erlangC(teams, utilization * (double) teams) * ifAllBusy + excess * excess / (2 * burst * count);
    }

    /** The chance that all servers are busy. Erlang B's recursion forgets its start, so that can be near the load. */
    static double erlangC(long servers, double load) {
        long start = (long) Math.max(0, load - 10 * Math.sqrt(load));
        double blocked = 1 - (double) start / load;
        for (long k = start + 1; k <= servers && blocked > 1e-30; k++) {
            blocked = load * blocked / ((double) k + load * blocked);
        }
        return blocked / (1 - load / (double) servers * (1 - blocked));
    }
}
