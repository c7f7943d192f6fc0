package io.millrace.message.amqp10;

import io.millrace.codec.PathSegment;

/** Other protocols reply to a queue's bare name, and AMQP 1.0 to an address. */
final class ReplyAddress {
    private static final String PREFIX = "/queues/";

    private ReplyAddress() {}

    static String toName(String address) {
        if (!address.startsWith(PREFIX)) {
            return address;
        }
        try {
            return PathSegment.unescape(address.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            return address;
        }
    }

    static String toAddress(String name) {
        return name.startsWith("/") ? name : PREFIX + PathSegment.escape(name);
    }
}
