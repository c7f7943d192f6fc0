package io.millrace.protocol.aws.sns;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.message.aws.Attribute;
import io.millrace.protocol.aws.AwsException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import software.amazon.event.ruler.JsonRuleCompiler;
import software.amazon.event.ruler.Machine;
import software.amazon.event.ruler.MachineComplexityEvaluator;

/** A compiled filter policy. The library knows the language, and this class SNS's limits. */
final class FilterPolicy {
    static final String NAME = "FilterPolicy";

    private static final int MAX_BYTES = 256 << 10;
    private static final int MAX_KEYS = 5;
    private static final int MAX_COMBINATIONS = 150;
    private static final int MAX_WILDCARDS = 3;
    private static final int MAX_WILDCARD_POINTS = 100;

    /** A pattern that repeats itself, as {@code *aaaa} does, makes each character of a message cost this many steps. */
    private static final int MAX_PARTIAL_MATCHES = 24;

    /** The library takes some hundred bytes of memory for each character of a value, and a frame of the stack. */
    private static final int MAX_VALUE_LENGTH = 1_024;

    private static final int MAX_TOTAL_LENGTH = 16 << 10;

    /** The time to compile numeric ranges, or the values of one anything-but, grows with the square of their number. */
    private static final int MAX_RANGES = 50;

    private static final int MAX_EXCEPTIONS = 500;

    private static final String OR = "$or";

    /** What a part of a policy counts for. Keys are those of its largest alternative. */
    private record Size(long keys, long combinations, long wildcardPoints) {
        Size and(Size other) {
            return new Size(keys + other.keys, combinations * other.combinations, wildcardPoints + other.wildcardPoints)
                    .checked();
        }

        Size or(Size other) {
            return new Size(
                            Math.max(keys, other.keys),
                            combinations + other.combinations,
                            wildcardPoints + other.wildcardPoints)
                    .checked();
        }

        private Size checked() {
            if (keys > MAX_KEYS) {
                throw invalid("Filter policy can not have more than " + MAX_KEYS + " keys");
            }
            if (combinations > MAX_COMBINATIONS) {
                throw invalid("Filter policy is too complex");
            }
            if (wildcardPoints > MAX_WILDCARD_POINTS) {
                throw invalid("Wildcard complexity too high");
            }
            return this;
        }
    }

    private final Machine machine =
            Machine.builder().withAdditionalNameStateReuse(true).build();

    FilterPolicy(String text) {
        try {
            machine.addRule(NAME, text);
        } catch (IOException | RuntimeException e) {
            throw invalid(firstLine(String.valueOf(e.getMessage())));
        }
    }

    static ObjectNode read(String text) {
        return Documents.read(NAME, text, MAX_BYTES);
    }

    static void check(String text, boolean mayNest) {
        ObjectNode policy = read(text);
        // First, since the library multiplies alternatives out.
        sizeOf(policy, 1, mayNest);
        if (lengthOf(policy) > MAX_TOTAL_LENGTH) {
            throw invalid("Its values may have " + MAX_TOTAL_LENGTH + " characters in all");
        }
        if (policy.findValues("numeric").size() + policy.findValues("cidr").size() > MAX_RANGES) {
            throw invalid("It may have " + MAX_RANGES + " numeric and cidr conditions");
        }
        if (policy.findValues("anything-but").stream()
                        .mapToLong(FilterPolicy::countOf)
                        .sum()
                > MAX_EXCEPTIONS) {
            throw invalid("It may have " + MAX_EXCEPTIONS + " values in anything-but");
        }
        String fault = JsonRuleCompiler.check(text);
        if (fault != null) {
            throw invalid(firstLine(fault));
        }
        if (new FilterPolicy(text).machine.evaluateComplexity(new MachineComplexityEvaluator(MAX_PARTIAL_MATCHES + 1))
                > MAX_PARTIAL_MATCHES) {
            throw invalid("Wildcard complexity too high: one text could match it partly in over " + MAX_PARTIAL_MATCHES
                    + " ways at once");
        }
    }

    /** What policies on attributes look at. None matches a message that has no attribute at all. */
    static JsonNode eventOf(Map<String, Attribute> attributes) {
        ObjectNode event = Documents.create();
        attributes.forEach((name, attribute) -> {
            boolean isJson = attribute.isNumber() || attribute.type().equals("String.Array");
            JsonNode value = isJson
                    ? Documents.tryRead(
                            attribute.isNumber() ? new BigDecimal(attribute.text()).toString() : attribute.text())
                    : MissingNode.getInstance();
            if (!value.isMissingNode()) {
                event.set(name, value);
            } else if (!attribute.isBinary()) {
                event.put(name, attribute.text());
            }
        });
        return attributes.isEmpty() ? MissingNode.getInstance() : prune(event, 1);
    }

    /** What policies on the body look at. None matches a body that is not a JSON object. */
    static JsonNode eventOf(String body) {
        return prune(Documents.tryRead(body), 1);
    }

    boolean matches(JsonNode event) {
        return event.isObject() && !machine.rulesForJSONEvent(event).isEmpty();
    }

    /** No policy reaches that deep, and the library's cost for each value grows with its depth. */
    private static JsonNode prune(JsonNode node, int depth) {
        for (Iterator<JsonNode> children = node.iterator(); children.hasNext(); ) {
            JsonNode child = children.next();
            if (depth == Documents.MAX_DEPTH && child instanceof ContainerNode<?> container) {
                container.removeAll();
            } else {
                prune(child, depth + 1);
            }
        }
        return node;
    }

    private static Size sizeOf(JsonNode object, int depth, boolean mayNest) {
        Size size = new Size(0, 1, 0);
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            JsonNode value = member.getValue();
            if (value.isObject()) {
                if (!mayNest) {
                    throw SnsErrors.invalid(
                            "Filter policy scope MessageAttributes does not support nested filter policy");
                }
                size = size.and(sizeOf(value, depth + 1, true));
            } else if (value.isEmpty()) {
                throw invalid(
                        value.isArray()
                                ? "Empty arrays are not allowed"
                                : "\"" + member.getKey() + "\" must be an object or an array");
            } else if (member.getKey().equals(OR)) {
                Size alternatives = new Size(0, 0, 0);
                for (JsonNode alternative : value) {
                    alternatives = alternatives.or(sizeOf(alternative, depth, mayNest));
                }
                size = size.and(alternatives);
            } else {
                size = size.and(new Size(1, (long) value.size() * depth, wildcardPoints(value)));
            }
        }
        return size;
    }

    /** For one key: a point for a lone wildcard or three for each of several, times the number of patterns. */
    private static long wildcardPoints(JsonNode conditions) {
        List<JsonNode> patterns = new ArrayList<>();
        conditions
                .findValues("wildcard")
                .forEach(found -> (found.isArray() ? found : List.of(found)).forEach(patterns::add));
        long points = 0;
        for (JsonNode pattern : patterns) {
            long stars = pattern.asText()
                    .replaceAll("\\\\.", "")
                    .chars()
                    .filter(character -> character == '*')
                    .count();
            if (stars > MAX_WILDCARDS) {
                throw invalid("Wildcard complexity too high: pattern exceeds maximum allowed wildcards");
            }
            points += stars > 1 ? 3 * stars : stars;
        }
        return points * patterns.size();
    }

    private static long countOf(JsonNode node) {
        return node.isContainerNode()
                ? node.valueStream().mapToLong(FilterPolicy::countOf).sum()
                : 1;
    }

    private static long lengthOf(JsonNode node) {
        long length = node.asText().length();
        if (length > MAX_VALUE_LENGTH) {
            throw invalid("A value may have " + MAX_VALUE_LENGTH + " characters");
        }
        for (JsonNode child : node) {
            length += 1 + lengthOf(child);
        }
        return length;
    }

    /** The library goes on to quote its input. */
    private static String firstLine(String message) {
        return message.lines().findFirst().orElse("");
    }

    private static AwsException invalid(String reason) {
        return SnsErrors.invalid(NAME + ": " + reason);
    }
}
