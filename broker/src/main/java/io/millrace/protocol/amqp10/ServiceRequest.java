package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** A message to the broker itself, decoded. */
record ServiceRequest(
        Properties properties,
        Map<String, Object> applicationProperties,
        @Nullable Object body) {
    static ServiceRequest of(List<Object> sections) {
        Properties properties = new Properties();
        Map<String, Object> applicationProperties = Map.of();
        Object body = null;
        for (Object section : sections) {
            if (section instanceof Properties given) {
                properties = given;
            } else if (section instanceof ApplicationProperties given && given.getValue() != null) {
                applicationProperties = given.getValue();
            } else if (section instanceof AmqpValue<?> value) {
                body = value.getValue();
            }
        }
        return new ServiceRequest(properties, applicationProperties, body);
    }

    /** An entry of the body, which is a map. Null if it is absent. */
    <T> @Nullable T optional(String name, Class<T> type) {
        Object value = body instanceof Map<?, ?> map ? map.get(name) : null;
        if (value != null && !type.isInstance(value)) {
            throw Condition.INVALID_FIELD.because("the request's '" + name + "' has the wrong type");
        }
        return type.cast(value);
    }

    <T> T required(String name, Class<T> type) {
        T value = optional(name, type);
        if (value == null) {
            throw Condition.INVALID_FIELD.because("the request lacks '" + name + "'");
        }
        return value;
    }

    /** An entry that is a list or an array. */
    <T> List<T> items(String name, Class<T> type, int maxCount) {
        Object value = required(name, Object.class);
        List<?> items = value instanceof List<?> list
                ? list
                : value instanceof long[] numbers
                        ? Arrays.stream(numbers).boxed().toList()
                        : value instanceof Object[] array ? Arrays.asList(array) : null;
        if (items == null || items.size() > maxCount || !items.stream().allMatch(type::isInstance)) {
            throw Condition.INVALID_FIELD.because(
                    "the request's '" + name + "' has the wrong type, or more than " + maxCount + " items");
        }
        return items.stream().map(type::cast).toList();
    }

    boolean flag(String name, boolean absent) {
        return requireNonNullElse(optional(name, Boolean.class), absent);
    }
}
