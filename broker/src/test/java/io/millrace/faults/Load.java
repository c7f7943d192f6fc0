package io.millrace.faults;

import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;

/**
 * How hard each client works.
 *
 * @param perSecond the most messages that a publisher sends
 * @param requeueShare the part of its deliveries that a consumer returns
 */
record Load(int perSecond, ToIntFunction<RandomGenerator> bodyBytes, double requeueShare) {
    static final int KILOBYTE = 1024;

    static final Load GENTLE = new Load(25, Load::mixedSize, 0.02);
    static final Load MODEST = new Load(200, Load::mixedSize, 0.02);
    static final Load SATURATING = new Load(Integer.MAX_VALUE, Load::mixedSize, 0.001);
    static final Load FILLING = new Load(Integer.MAX_VALUE, random -> KILOBYTE, 0);

    private static int mixedSize(RandomGenerator random) {
        if (random.nextInt(500) == 0) {
            return 100 * KILOBYTE;
        }
        return random.nextInt(MessageId.MIN_BODY_BYTES, random.nextInt(10) == 0 ? 5 * KILOBYTE : 500);
    }
}
