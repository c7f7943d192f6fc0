package io.millrace.message.amqp10;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** Other protocols reply to a queue's bare name, and AMQP 1.0 to an address. */
final class ReplyAddress {
    private static final String PREFIX = "/queues/";

    private ReplyAddress() {}

    static String toName(String address) {
        if (!address.startsWith(PREFIX)) {
            return address;
        }
        try {
            return URLDecoder.decode(address.substring(PREFIX.length()).replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            return address;
        }
    }

    static String toAddress(String name) {
        return name.startsWith("/")
                ? name
                : PREFIX + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }
}
