package io.millrace.engine.command;

/** The result of a {@link Request}. It holds nothing that the engine goes on to change. */
public interface Reply {
    Done DONE = new Done();

    /** A number that differs when two engines disagree. */
    long fingerprint();

    record Done() implements Reply {
        @Override
        public long fingerprint() {
            return 1;
        }
    }
}
