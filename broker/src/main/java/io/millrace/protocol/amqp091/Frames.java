package io.millrace.protocol.amqp091;

/** The framing of the protocol. */
final class Frames {
    static final int METHOD = 1;
    static final int HEADER = 2;
    static final int BODY = 3;
    static final int HEARTBEAT = 8;
    static final int END = 0xCE;

    /** A type, a channel and a length come before the payload, and one byte after it. */
    static final int PREFIX_BYTES = 7;

    static final int OVERHEAD_BYTES = PREFIX_BYTES + 1;

    /** "AMQP" 0 0 9 1. */
    static final long PROTOCOL_HEADER = 0x414D5150_00000901L;

    private Frames() {}

    /** Whether a flag is set in an octet of packed flags. */
    static boolean isSet(int bits, int position) {
        return (bits >> position & 1) != 0;
    }
}
