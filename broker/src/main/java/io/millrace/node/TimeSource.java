package io.millrace.node;

/** The machine's two clocks. */
public interface TimeSource {
    TimeSource SYSTEM = new TimeSource() {
        @Override
        public long wallMillis() {
            return System.currentTimeMillis();
        }

        @Override
        public long monotonicNanos() {
            return System.nanoTime();
        }
    };

    long wallMillis();

    long monotonicNanos();
}
