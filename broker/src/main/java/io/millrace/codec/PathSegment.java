package io.millrace.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** A name as one part of a URL. The JDK's coders are for forms, where a plus sign is a space; here it is itself. */
public final class PathSegment {
    private PathSegment() {}

    public static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Throws an {@link IllegalArgumentException} if a percent sign starts no escape. */
    public static String unescape(String segment) {
        return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    }
}
