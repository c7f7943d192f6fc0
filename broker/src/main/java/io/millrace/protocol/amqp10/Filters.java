package io.millrace.protocol.amqp10;

import io.millrace.codec.MalformedException;
import io.millrace.message.Fields;
import io.millrace.message.Value;
import io.millrace.message.selector.Selector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.qpid.protonj2.types.DescribedType;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** What a source's filters ask for. One that is not known is refused, since a receiver that ignores our answer would get too much. */
final class Filters {
    private static final String SELECTOR = "apache.org:selector-filter:string";
    private static final String NO_LOCAL = "apache.org:no-local-filter:list";
    private static final String PROPERTIES = "amqp:properties-filter";
    private static final String APPLICATION_PROPERTIES = "amqp:application-properties-filter";
    private static final String STREAM_OFFSET = "rabbitmq:stream-offset-spec";
    static final String SESSION = "com.microsoft:session-filter";

    private static final Map<Long, String> NAMES = Map.of(
            0x13_7000_000CL,
            SESSION,
            0x468C_0000_0004L,
            SELECTOR,
            0x468C_0000_0003L,
            NO_LOCAL,
            0x120L,
            "amqp:sql-filter",
            0x173L,
            PROPERTIES,
            0x174L,
            APPLICATION_PROPERTIES);

    /** The properties that a selector can see. */
    private static final Map<String, String> SELECTOR_NAMES = Map.of(
            "message-id", "JMSMessageID",
            "correlation-id", "JMSCorrelationID",
            "subject", "JMSType",
            "group-id", "JMSXGroupID");

    private final Conversation conversation;
    private final Map<Symbol, Object> inForce = new LinkedHashMap<>();
    private final List<String> conditions = new ArrayList<>();
    private @Nullable Value offset;
    private boolean wantsGroup;
    private @Nullable String group;

    Filters(Conversation conversation, @Nullable Map<Symbol, Object> asked) {
        this.conversation = conversation;
        if (asked != null) {
            asked.forEach((key, filter) -> {
                boolean applies = filter instanceof DescribedType described
                        ? add(nameOf(described.getDescriptor()), described.getDescribed())
                        : add(String.valueOf(key), filter);
                if (applies) {
                    inForce.put(key, filter);
                }
            });
        }
    }

    static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Nullable
    Map<Symbol, Object> inForce() {
        return inForce.isEmpty() ? null : inForce;
    }

    /** Whether the receiver wants one group for itself. */
    boolean wantsGroup() {
        return wantsGroup;
    }

    /** Null for any that is free. */
    @Nullable
    String group() {
        if (offset != null || !conditions.isEmpty()) {
            throw Condition.NOT_IMPLEMENTED.because("a session filter cannot be combined with another");
        }
        return group;
    }

    /** The session filter in the form in which it was asked, with the group that was found. */
    Map<Symbol, Object> naming(String locked) {
        Map<Symbol, Object> answer = new LinkedHashMap<>(inForce);
        answer.replaceAll((key, filter) -> filter instanceof DescribedType described
                ? new UnknownDescribedType(described.getDescriptor(), locked)
                : locked);
        return answer;
    }

    /** For a source that can only select. */
    @Nullable
    Selector onlySelector() {
        if (offset != null || wantsGroup) {
            throw Condition.NOT_IMPLEMENTED.because("an exchange or a browser takes neither an offset nor a session");
        }
        return selector();
    }

    /** All the conditions as one, if there are any. */
    private @Nullable Selector selector() {
        if (conditions.isEmpty()) {
            return null;
        }
        try {
            // Each must stand by itself, or its parentheses could undo the others.
            List<Selector> each = conditions.stream().map(Selector::parse).toList();
            return each.size() == 1
                    ? each.get(0)
                    : Selector.parse(conditions.stream().sorted().collect(Collectors.joining(") AND (", "(", ")")));
        } catch (MalformedException e) {
            throw Condition.INVALID_FIELD.because(String.valueOf(e.getMessage()));
        }
    }

    Fields consumerArguments() {
        Fields arguments = toArguments(selector());
        return offset == null ? arguments : arguments.with("x-stream-offset", offset);
    }

    Fields bindingArguments() {
        return toArguments(onlySelector());
    }

    private static Fields toArguments(@Nullable Selector selector) {
        return selector == null ? Fields.EMPTY : Fields.EMPTY.with(Selector.ARGUMENT, Value.of(selector.text()));
    }

    /** Returns whether it has an effect. */
    private boolean add(String name, @Nullable Object value) {
        switch (name) {
            case SELECTOR -> {
                if (value == null || value.toString().isBlank()) {
                    return false;
                }
                conditions.add(value.toString());
            }
            case NO_LOCAL ->
                conditions.add("\"%1$s\" IS NULL OR \"%1$s\" <> %2$s"
                        .formatted(
                                Envelopes.ORIGIN, quote(conversation.opening().getContainerId())));
            case PROPERTIES ->
                entries(name, value).forEach((key, wanted) -> conditions.add(comparison(property(key), wanted)));
            case APPLICATION_PROPERTIES ->
                entries(name, value)
                        .forEach((key, wanted) -> conditions.add(
                                comparison("\"" + String.valueOf(key).replace("\"", "\"\"") + "\"", wanted)));
            case SESSION -> {
                wantsGroup = true;
                group = value == null ? null : value.toString();
            }
            case STREAM_OFFSET -> offset = conversation.codec().toValue(value);
            // These only spare a receiver some of what it has to leave out itself.
            case "rabbitmq:stream-filter", "rabbitmq:stream-match-unfiltered" -> {
                return false;
            }
            default -> throw Condition.NOT_IMPLEMENTED.because("the filter '" + name + "' is not supported");
        }
        return true;
    }

    private static Map<?, ?> entries(String name, @Nullable Object value) {
        if (!(value instanceof Map<?, ?> map)) {
            throw Condition.INVALID_FIELD.because("the filter '" + name + "' must be a map");
        }
        return map;
    }

    private static String property(@Nullable Object key) {
        String name = SELECTOR_NAMES.get(String.valueOf(key));
        if (name == null) {
            throw Condition.NOT_IMPLEMENTED.because("a filter on the property '" + key + "' is not supported");
        }
        return name;
    }

    /** Text that starts with {@code &p:} is a prefix, and with {@code &s:} a suffix. */
    private static String comparison(String name, @Nullable Object wanted) {
        if (wanted instanceof String text && (text.startsWith("&p:") || text.startsWith("&s:"))) {
            String part = text.substring(3).replaceAll("[!%_]", "!$0");
            return name + " LIKE " + quote(text.charAt(1) == 'p' ? part + "%" : "%" + part) + " ESCAPE '!'";
        }
        if (wanted instanceof String text) {
            return name + " = " + quote(text.startsWith("&&") ? text.substring(1) : text);
        }
        if (wanted instanceof Symbol || wanted instanceof UUID) {
            return name + " = " + quote(wanted.toString());
        }
        if (wanted instanceof Number || wanted instanceof Boolean) {
            return name + " = " + wanted;
        }
        if (wanted == null) {
            return name + " IS NOT NULL";
        }
        throw Condition.NOT_IMPLEMENTED.because(
                "a filter can compare " + name + " only with text, a number or a boolean");
    }

    private static String nameOf(@Nullable Object descriptor) {
        return descriptor instanceof UnsignedLong code
                ? NAMES.getOrDefault(code.longValue(), code.toString())
                : String.valueOf(descriptor);
    }
}
