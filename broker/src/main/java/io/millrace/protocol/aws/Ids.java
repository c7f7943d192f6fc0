package io.millrace.protocol.aws;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** The ids of requests and messages. They need only differ, so they are spared the cost of a secure generator. */
public final class Ids {
    private Ids() {}

    public static UUID random() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return of(random.nextLong(), random.nextLong());
    }

    /** These bits as a UUID of version 4. */
    public static UUID of(long high, long low) {
        return new UUID((high & ~0xF000L) | 0x4000L, (low >>> 2) | Long.MIN_VALUE);
    }
}
