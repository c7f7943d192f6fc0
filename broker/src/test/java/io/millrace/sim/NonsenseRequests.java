package io.millrace.sim;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random requests of every kind. Their fields are filled by type, so a new kind is here without a line of its own. */
final class NonsenseRequests {
    /** A few of {@link Nonsense#NAMES}, so that requests meet each other's streams, groups and transactions. */
    static final List<String> NAMES = List.of("q0", "q3", "direct", "direct", "direct", "direct", "", "ü".repeat(127));

    private static final List<String> SETTINGS = List.of(
            "cleanup.policy",
            "retention.ms",
            "retention.bytes",
            "segment.ms",
            "segment.bytes",
            "max.message.bytes",
            "message.timestamp.type",
            "message.timestamp.before.max.ms",
            "message.timestamp.after.max.ms",
            "min.compaction.lag.ms",
            "max.compaction.lag.ms",
            "delete.retention.ms",
            "");
    private static final List<String> VALUES = List.of(
            "0",
            "1",
            "-1",
            "200",
            String.valueOf(Long.MAX_VALUE),
            String.valueOf(Long.MIN_VALUE),
            "compact",
            "compact,delete",
            "LogAppendTime",
            "");

    private static final Class<?>[] CHANGES = Stream.of(AccessChange.class.getDeclaredClasses())
            .filter(Class::isRecord)
            .sorted(Comparator.comparing(Class::getName))
            .toArray(Class<?>[]::new);

    private final Dice dice;
    private final Supplier<Message> messages;
    private final Supplier<Fields> arguments;
    private final RecordBatches batches;

    NonsenseRequests(Dice dice, Supplier<Message> messages, Supplier<Fields> arguments) {
        this.dice = dice;
        this.messages = messages;
        this.arguments = arguments;
        this.batches = new RecordBatches(dice);
    }

    Request<?> next() {
        Request.Kind kind = dice.oneIn(4) ? Request.Kind.APPEND : dice.pick(Request.Kind.values());
        if (kind == Request.Kind.APPEND) {
            return append();
        }
        if (kind == Request.Kind.CHANGE_POLICY || kind == Request.Kind.IMPORT_DEFINITIONS) {
            NonsensePolicies policies = new NonsensePolicies(dice, arguments);
            return kind == Request.Kind.CHANGE_POLICY ? policies.change() : policies.definitions();
        }
        if (kind == Request.Kind.CHANGE_ACCESS) {
            return new ChangeAccess(Stream.generate(() -> (AccessChange) record(dice.pick(CHANGES)))
                    .filter(change -> isStorable(new ChangeAccess(change)))
                    .limit(1 + dice.below(2))
                    .toList());
        }
        Class<?> type = switch (kind) {
            // A table cannot be read from zeros.
            case DEFINE_QUEUE -> DefineQueue.class;
            case CHANGE_QUEUE -> ChangeQueue.class;
            default -> Request.read(kind, new Decoder(new byte[256])).getClass();
        };
        while (true) {
            Request<?> request = (Request<?>) record(type);
            if (isStorable(request)) {
                return request;
            }
        }
    }

    /** The same request, with one field drawn at random. */
    Request<?> spoil(Request<?> sound) {
        Request<?> spoilt = (Request<?>) spoilField(sound);
        return isStorable(spoilt) ? spoilt : sound;
    }

    /** The door has checked a batch, and says truly how many records it has. */
    private Append append() {
        Append.Sequence sequence = dice.oneIn(3)
                ? null
                : new Append.Sequence(
                        dice.pick(0L, 1L, 2L, Long.MAX_VALUE),
                        dice.pick(0, 0, 1, (int) Short.MAX_VALUE),
                        dice.pick(0, 0, 1, Integer.MAX_VALUE),
                        dice.among(NAMES),
                        dice.flip());
        return batches.create(
                (PartitionRef) record(PartitionRef.class), sequence, dice.pick(0L, 1L << 40, Long.MAX_VALUE - 1_000));
    }

    /** Some numbers are stored without a sign, and no front end sends them with one. */
    private static boolean isStorable(Request<?> request) {
        try {
            Encoder out = new Encoder();
            request.write(out);
            return Request.read(request.kind(), new Decoder(out.toArray())) != null;
        } catch (RuntimeException e) {
            return false;
        }
    }

    private Object spoilField(Object sound) {
        RecordComponent victim = dice.pick(sound.getClass().getRecordComponents());
        return record(sound.getClass(), field -> {
            Object value = Heard.valueOf(field, sound);
            if (!field.getName().equals(victim.getName())) {
                return value;
            }
            boolean hasParts = value instanceof Record
                    && value.getClass().getPackageName().startsWith(Request.class.getPackageName());
            return hasParts ? spoilField(value) : field(field);
        });
    }

    private Object record(Class<?> type) {
        return record(type, this::field);
    }

    private static Object record(Class<?> type, Function<RecordComponent, Object> values) {
        RecordComponent[] fields = type.getRecordComponents();
        try {
            return type.getDeclaredConstructor(
                            Stream.of(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(Stream.of(fields).map(values).toArray());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make a " + type, e);
        }
    }

    /** A long time-out would only keep the run from coming to rest. */
    private Object field(RecordComponent field) {
        if (field.getAnnotatedType().isAnnotationPresent(Nullable.class) && dice.flip()) {
            return null;
        }
        return field.getName().endsWith("Millis")
                ? (Object) dice.pick(-1, 0, 1, 50, 2_000)
                : value(field.getGenericType());
    }

    private Object value(Type type) {
        if (type instanceof ParameterizedType generic) {
            return collection((Class<?>) generic.getRawType(), generic.getActualTypeArguments());
        }
        Class<?> plain = (Class<?>) type;
        if (plain == StreamRef.class && !dice.oneIn(8)) {
            return StreamRef.named(dice.among(NAMES));
        }
        if (plain == QueueRef.class && !dice.oneIn(8)) {
            return QueueRef.named(dice.among(NAMES));
        }
        return switch (plain.getSimpleName()) {
            case "String" -> dice.among(NAMES);
            case "Message" -> messages.get();
            case "Fields" -> arguments.get();
            case "Value" -> Messages.value(dice.<Object>pick("first", "last", "next", "1s", "never", 0, 3, -1, true));
            case "boolean" -> dice.oneIn(3);
            case "int", "Integer" -> dice.pick(0, 0, 0, 1, 1, 2, -1, Integer.MAX_VALUE, Integer.MIN_VALUE);
            case "long", "Long" -> dice.pick(0L, 0L, 1L, 1L, 2L, -1L, -2L, Long.MAX_VALUE, Long.MIN_VALUE);
            case "byte[]" -> dice.bytes(dice.below(4));
            default -> plain.isEnum() ? dice.pick(plain.getEnumConstants()) : record(plain);
        };
    }

    private Object collection(Class<?> type, Type[] parts) {
        int size = dice.below(3);
        if (parts.length == 1) {
            List<Object> items =
                    Stream.generate(() -> value(parts[0])).limit(size).toList();
            return type == List.class ? items : new TreeSet<>(items);
        }
        Map<Object, Object> map = type == Map.class ? new LinkedHashMap<>() : new TreeMap<>();
        boolean isSettings = parts[0] == String.class && parts[1] == String.class;
        for (; size > 0; size--) {
            map.put(
                    isSettings ? dice.among(SETTINGS) : value(parts[0]),
                    isSettings ? dice.among(VALUES) : value(parts[1]));
        }
        return map;
    }
}
