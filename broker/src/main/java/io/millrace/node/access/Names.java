package io.millrace.node.access;

import io.millrace.codec.regex.NamePattern;
import io.millrace.engine.command.access.Permission;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that one pattern of a permission covers. As in RabbitMQ, it may match any part of a name. Any thread may use it. */
public final class Names {
    private static final int MAX_REMEMBERED = 4_096;
    private static final int MAX_REMEMBERED_LENGTH = 256;
    private static final String NOTHING = "(?!)";

    private final boolean isAll;

    /** Null if the answer is the same for every name. */
    private final @Nullable NamePattern pattern;

    private final Map<String, Boolean> verdicts = new ConcurrentHashMap<>();

    /** An empty pattern covers no name, and nor does a faulty one. */
    Names(String text) {
        this.isAll = Permission.EVERYTHING.equals(text);
        this.pattern = isAll || text.isEmpty() || faultOf(text) != null ? null : NamePattern.of(text);
    }

    /** What is wrong with a pattern, or null. */
    public static @Nullable String faultOf(String text) {
        try {
            NamePattern.of(text);
            return null;
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        }
    }

    /** Puts values in place of the variables that a topic permission may have. */
    public static String expand(String text, String user, String virtualHost) {
        return Pattern.compile("\\{(username|vhost|client_id)}")
                .matcher(text)
                .replaceAll(variable -> Matcher.quoteReplacement(
                        switch (variable.group(1)) {
                            case "username" -> literal(user);
                            case "vhost" -> literal(virtualHost);
                            default -> NOTHING;
                        }));
    }

    boolean matchesAll() {
        return isAll;
    }

    boolean matches(String name) {
        if (pattern == null) {
            return isAll;
        }
        Boolean verdict = verdicts.get(name);
        if (verdict == null) {
            verdict = pattern.isFoundIn(name);
            if (verdicts.size() >= MAX_REMEMBERED) {
                verdicts.clear();
            }
            if (name.length() <= MAX_REMEMBERED_LENGTH) {
                verdicts.put(name, verdict);
            }
        }
        return verdict;
    }

    private static String literal(String text) {
        return "(?:" + text.replaceAll("\\p{Punct}", "\\\\$0") + ")";
    }
}
