package io.millrace.admin;

import java.time.Duration;

/**
 * What the HTTP port allows its clients.
 *
 * @param patience how long a client may take to read an answer and send the whole of its next request
 * @param maxPipelined how many requests may wait for their answers; the connection is closed after the last of them
 * @param maxAnswerBytes of all connections together; see {@link AnswerRoom}
 */
record HttpLimits(
        int maxConnections,
        Duration patience,
        int maxPipelined,
        int maxLineBytes,
        int maxHeaderBytes,
        int maxBodyBytes,
        long maxAnswerBytes) {
    /** Of all connections together, beyond what any request may have. */
    static final int MAX_LARGE_BODY_BYTES = 64 << 20;

    static final HttpLimits STANDARD = new HttpLimits(
            512,
            Duration.ofSeconds(30),
            64,
            4 << 10,
            16 << 10,
            64 << 10,
            Math.min(1 << 29, Runtime.getRuntime().maxMemory() / 8));
}
