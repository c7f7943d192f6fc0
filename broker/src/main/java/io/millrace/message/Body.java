package io.millrace.message;

/** A message's content, in memory or in a file. The engine knows only its size. */
public interface Body {
    int size();

    /** Equal only to a body over the very same array, which is how a shared body is recognised. */
    record InMemory(byte[] bytes) implements Body {
        @Override
        public int size() {
            return bytes.length;
        }
    }
}
