package io.millrace.engine.routing;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Mixer;
import io.millrace.engine.core.Arguments;
import io.millrace.message.Envelope;
import io.millrace.message.Neutral;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends each message to one destination, by rendezvous hashing: every destination draws a lot from its name and the message's
 * key, and the best wins. So the choice follows from the bindings alone, and a change moves only the keys that it must.
 */
final class HashIndex implements BindingIndex {
    static final String TYPE = "x-consistent-hash";

    private static final String HEADER = "hash-header";
    private static final String PROPERTY = "hash-property";

    private record Contender(Binding binding, long seed) {}

    /** Among equal weights the highest lot wins, which spares all but one of them the logarithm. */
    private record WeightClass(long weight, List<Contender> contenders) {}

    private final @Nullable String header;
    private final @Nullable String property;
    private final Set<Binding> bindings = new LinkedHashSet<>();

    /** Null after a change to the bindings. */
    private @Nullable List<WeightClass> classes;

    HashIndex(Arguments arguments) {
        this.header = arguments.name(HEADER);
        this.property = arguments.has(PROPERTY)
                ? arguments.choice(PROPERTY, "correlation_id", "message_id", "timestamp")
                : null;
        if (header != null && property != null) {
            throw arguments.invalid(PROPERTY, "hash-header and hash-property are mutually exclusive");
        }
    }

    @Override
    public void check(String key, Arguments arguments) {
        if (!key.matches("\\+?[0-9]{1,18}") || Long.parseLong(key) == 0) {
            throw PRECONDITION_FAILED.because(
                    "the key of " + arguments.owner() + " is its weight, and must be an integer greater than 0");
        }
    }

    @Override
    public void add(Binding binding) {
        bindings.add(binding);
        classes = null;
    }

    @Override
    public void remove(Binding binding) {
        bindings.remove(binding);
        classes = null;
    }

    @Override
    public void match(Envelope envelope, Matches found) {
        long hash = hash(keyOf(envelope));
        Binding winner = null;
        double best = Double.NEGATIVE_INFINITY;
        for (WeightClass each : classes()) {
            Binding leader = null;
            long highest = -1;
            for (Contender contender : each.contenders()) {
                long lot = Mixer.mix(hash ^ contender.seed()) >>> 12;
                if (lot > highest && found.passes(contender.binding())) {
                    highest = lot;
                    leader = contender.binding();
                }
            }
            double score = StrictMath.log((highest + 0.5) / 0x1p52) / each.weight();
            if (leader != null && score > best) {
                best = score;
                winner = leader;
            }
        }
        if (winner != null) {
            found.offer(winner);
        }
    }

    /** Only a destination's oldest binding counts. */
    private List<WeightClass> classes() {
        if (classes == null) {
            Set<Long> seen = new HashSet<>();
            Map<Long, List<Contender>> byWeight = new TreeMap<>();
            for (Binding binding : bindings) {
                Destination destination = binding.destination();
                if (seen.add(destination.id())) {
                    String name = (destination instanceof Exchange ? "exchange " : "queue ") + destination.name();
                    byWeight.computeIfAbsent(Long.parseLong(binding.key()), weight -> new ArrayList<>())
                            .add(new Contender(binding, Mixer.mix(hash(name.getBytes(UTF_8)))));
                }
            }
            classes = byWeight.entrySet().stream()
                    .map(each -> new WeightClass(each.getKey(), each.getValue()))
                    .toList();
        }
        return classes;
    }

    /** All messages that lack the header or property have the same key. */
    private byte[] keyOf(Envelope envelope) {
        if (header != null) {
            return Objects.requireNonNullElse(Neutral.bytesOf(envelope.headers().get(header)), new byte[0]);
        }
        String text = property == null
                ? envelope.address().key()
                : switch (property) {
                    case "correlation_id" -> envelope.sent().correlationId();
                    case "message_id" -> envelope.sent().id();
                    default -> String.valueOf(envelope.sent().timestampMillis());
                };
        return Objects.requireNonNullElse(text, "").getBytes(UTF_8);
    }

    private static long hash(byte[] bytes) {
        long hash = bytes.length;
        for (byte each : bytes) {
            hash = Mixer.mix(hash * 257 + each);
        }
        return hash;
    }
}
