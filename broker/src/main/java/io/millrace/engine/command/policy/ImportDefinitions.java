package io.millrace.engine.command.policy;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.ClusterRequest;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.access.ChangeAccess;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds all of these or none. Users, policies and parameters replace those of the same name; queues and exchanges do not. */
public record ImportDefinitions(
        ChangeAccess access,
        List<Item<ChangeParameter>> parameters,
        List<Item<ChangePolicy>> policies,
        List<Item<DeclareExchange>> exchanges,
        List<Item<QueuePlan>> queues,
        List<Item<SetBinding>> bindings)
        implements ClusterRequest<ImportDefinitions.Result> {

    /** Its place says where its sender has it from, and starts whatever is said of it. */
    public record Item<T>(String place, String virtualHost, T content) {}

    /**
     * A queue or a stream.
     *
     * @param details a queue's labels, or the settings that a stream has in place of its arguments'; or null
     */
    public record QueuePlan(
            DeclareQueue declaration, @Nullable SortedMap<String, String> details) {
        void write(Encoder out) {
            declaration.write(out);
            out.flag(details != null);
            if (details != null) {
                out.textMap(details);
            }
        }

        static QueuePlan read(Decoder in) {
            return new QueuePlan(DeclareQueue.read(in), in.flag() ? in.textMap() : null);
        }
    }

    /** Says why each item that conflicts with what exists was left out. */
    public record Result(List<String> skipped) implements Reply {
        @Override
        public long fingerprint() {
            return skipped.size();
        }
    }

    public String describe() {
        return "imported definitions: " + queues.size() + " queues, " + exchanges.size() + " exchanges, "
                + bindings.size() + " bindings, " + policies.size() + " policies and " + parameters.size()
                + " parameters";
    }

    @Override
    public Kind kind() {
        return Kind.IMPORT_DEFINITIONS;
    }

    @Override
    public void write(Encoder out) {
        access.write(out);
        write(out, parameters, ChangeParameter::write);
        write(out, policies, ChangePolicy::write);
        write(out, exchanges, DeclareExchange::write);
        write(out, queues, QueuePlan::write);
        write(out, bindings, SetBinding::write);
    }

    public static ImportDefinitions read(Decoder in) {
        return new ImportDefinitions(
                ChangeAccess.read(in),
                read(in, ChangeParameter::read),
                read(in, ChangePolicy::read),
                read(in, DeclareExchange::read),
                read(in, QueuePlan::read),
                read(in, SetBinding::read));
    }

    private static <T> void write(Encoder out, List<Item<T>> items, BiConsumer<T, Encoder> writer) {
        out.list(
                items,
                (item, to) ->
                        writer.accept(item.content(), to.text(item.place()).text(item.virtualHost())));
    }

    private static <T> List<Item<T>> read(Decoder in, Function<Decoder, T> reader) {
        return in.list(from -> new Item<>(from.text(), from.text(), reader.apply(from)));
    }
}
