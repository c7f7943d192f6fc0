package io.millrace.message.selector;

import io.millrace.message.Envelope;
import io.millrace.message.Neutral;
import io.millrace.message.Traits;
import io.millrace.message.Value;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message as selectors see it. It decodes the properties once for all of them, and counts their steps. */
public final class Subject {
    /** For one selector. It is a count and not a time, so that every replica gives up at the same point. */
    static final int MAX_STEPS = 100_000;

    /** Once selectors have taken this many together, each further one gets only a few. */
    private static final int SHARED_STEPS = 2_000_000;

    static final int FEW_STEPS = 2_000;
    static final int CHARACTERS_PER_STEP = 16;
    private static final int STEPS_PER_READ = 10;

    /** What JMS takes a message without a priority to have. */
    private static final long DEFAULT_PRIORITY = 4;

    private final Envelope envelope;
    private final Map<String, Object> values = new HashMap<>();
    private @Nullable Neutral neutral;
    private @Nullable Traits traits;
    private int steps;
    private long earlierSteps;

    public Subject(Envelope envelope) {
        this.envelope = envelope;
    }

    /** What the last selector took. */
    public int steps() {
        return steps;
    }

    void beginTest() {
        earlierSteps += steps;
        steps = 0;
    }

    /** Returns whether there were that many left. */
    boolean spend(int count) {
        steps += count;
        return !isExhausted();
    }

    boolean isExhausted() {
        return steps > (earlierSteps > SHARED_STEPS ? FEW_STEPS : MAX_STEPS);
    }

    boolean mayHaveNumbersAsText() {
        return envelope.format().mayHaveNumbersAsText();
    }

    @Nullable
    Object read(String name) {
        spend(STEPS_PER_READ);
        return values.computeIfAbsent(name, this::find);
    }

    private @Nullable Object find(String name) {
        return switch (name) {
            case "JMSMessageID" -> neutral().id();
            case "JMSCorrelationID" -> neutral().correlationId();
            case "JMSReplyTo" -> neutral().replyTo();
            case "JMSTimestamp" -> Math.max(0, neutral().timestampMillis());
            case "JMSType" -> traits().type();
            case "JMSDeliveryMode" -> traits().durable() ? "PERSISTENT" : "NON_PERSISTENT";
            case "JMSPriority" -> priority();
            case "JMSXUserID" -> traits().userId();
            case "JMSXAppID" -> traits().appId();
            case "JMSXGroupID" -> plain(neutral().headers().get(Neutral.GROUP));
            default -> plain(neutral().headers().get(name));
        };
    }

    private long priority() {
        return traits().priority() >= 0
                ? traits().priority()
                : envelope.priority() > 0 ? envelope.priority() : DEFAULT_PRIORITY;
    }

    /** An array or a table is there, and equals nothing. */
    private static @Nullable Object plain(@Nullable Value value) {
        if (value == null || value.type() == Value.Type.NULL) {
            return null;
        }
        if (!(value.canonical() instanceof Value.Scalar scalar)) {
            return value instanceof Value.Octets ? value.toString() : new Object();
        }
        return switch (scalar.type()) {
            case BOOLEAN -> Boolean.valueOf(scalar.bits() != 0);
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(scalar.bits()));
            case DECIMAL -> Double.valueOf((int) scalar.bits() / StrictMath.pow(10, (int) (scalar.bits() >>> 32)));
            default -> Long.valueOf(scalar.bits());
        };
    }

    private Neutral neutral() {
        if (neutral == null) {
            neutral = envelope.neutral();
        }
        return neutral;
    }

    private Traits traits() {
        if (traits == null) {
            traits = envelope.traits();
        }
        return traits;
    }
}
