package io.millrace.protocol.aws;

import io.millrace.node.access.Passwords;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** The ids of requests and messages. */
public final class Ids {
    private static final int MAX_ENTRY_ID_LENGTH = 80;
    private static final Pattern TOKEN = Pattern.compile("[!-~]{1,128}");

    private Ids() {}

    /** Whether it may be a message's group, or its id for deduplication. */
    public static boolean isToken(String text) {
        return TOKEN.matcher(text).matches();
    }

    /** Whether it may name an entry of a batch. */
    public static boolean isEntryId(String id) {
        boolean allowed = !id.isEmpty() && id.length() <= MAX_ENTRY_ID_LENGTH;
        for (int at = 0; allowed && at < id.length(); at++) {
            char next = id.charAt(at);
            allowed = next == '-' || next == '_' || (next < 0x80 && Character.isLetterOrDigit(next));
        }
        return allowed;
    }

    /** The id for deduplication of a message that brings none. */
    public static String ofContent(byte[] body) {
        return HexFormat.of().formatHex(Passwords.digest("SHA-256").digest(body));
    }

    /** It need only differ from others, so it is spared the cost of a secure generator. */
    public static UUID random() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return of(random.nextLong(), random.nextLong());
    }

    /** These bits as a UUID of version 4. */
    public static UUID of(long high, long low) {
        return new UUID((high & ~0xF000L) | 0x4000L, (low >>> 2) | Long.MIN_VALUE);
    }
}
