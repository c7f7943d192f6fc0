package io.millrace.access;

import io.millrace.engine.command.access.Right;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One row of the table of permissions.
 *
 * @param refusal a pattern for the words with which its protocol refuses
 */
record Operation(String protocol, String refusal, String name, List<Need> needs, Attempt attempt) {
    /** It throws if it is refused. */
    interface Attempt {
        void make(Stage stage) throws Exception;
    }

    /** @param thing one of {@link Stage#THINGS} */
    record Need(Right right, String thing) {}

    record Protocol(String name, String refusal) {
        /** The needs are written like {@code write queue, read exchange}. */
        Operation row(String operation, String needs, Attempt attempt) {
            List<Need> all = Pattern.compile(", ")
                    .splitAsStream(needs)
                    .map(need -> need.split(" ", 2))
                    .map(words -> new Need(Right.valueOf(words[0].toUpperCase(Locale.ROOT)), words[1]))
                    .toList();
            return new Operation(name, refusal, operation, all, attempt);
        }
    }

    boolean uses(String thing) {
        return needs.stream().anyMatch(need -> need.thing().equals(thing));
    }

    @Override
    public String toString() {
        return protocol + ": " + name;
    }
}
