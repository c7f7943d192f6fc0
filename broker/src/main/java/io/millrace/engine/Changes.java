package io.millrace.engine;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.ChangeQueue;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.PauseQueue;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.command.stream.ConfigureDefaults;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.topic.AddSubscription;
import io.millrace.engine.command.topic.ChangeSubscription;
import io.millrace.engine.command.topic.ChangeTopic;
import io.millrace.engine.command.topic.DefineTopic;
import io.millrace.engine.command.topic.DeleteTopic;
import io.millrace.engine.command.topic.RemoveSubscription;
import io.millrace.engine.queue.VirtualHost;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words for the commands that change what exists, or how it is set. Ask before the command runs; null means no such change. */
final class Changes {
    private Changes() {}

    static @Nullable String of(VirtualHost host, Command command) {
        return switch (command.kind()) {
            case DECLARE_QUEUE -> ifNew(host, ((DeclareQueue) command).name());
            case DELETE_QUEUE -> {
                String name = ((DeleteQueue) command).name();
                yield exists(host, name) ? "deleted queue '" + name + "'" : null;
            }
            case PURGE_QUEUE -> "purged queue '" + ((PurgeQueue) command).name() + "'";
            case DECLARE_EXCHANGE -> {
                String name = ((DeclareExchange) command).name();
                yield host.router().find(name) == null ? "created exchange '" + name + "'" : null;
            }
            case DELETE_EXCHANGE -> {
                String name = ((DeleteExchange) command).name();
                yield host.router().find(name) == null ? null : "deleted exchange '" + name + "'";
            }
            case SET_BINDING -> of((SetBinding) command);
            default -> null;
        };
    }

    static @Nullable String of(VirtualHost host, Request<?> request) {
        return switch (request.kind()) {
            case DEFINE_QUEUE -> ifNew(host, ((DefineQueue) request).name());
            case CHANGE_QUEUE ->
                "changed queue '" + ((ChangeQueue) request).queue().name() + "'";
            case CLEAR_QUEUE -> {
                ClearQueue clear = (ClearQueue) request;
                yield (clear.delete() ? "deleted" : "purged") + " queue '"
                        + clear.queue().name() + "'";
            }
            case PAUSE_QUEUE -> {
                PauseQueue pause = (PauseQueue) request;
                yield (pause.paused() ? "paused" : "resumed") + " queue '" + pause.queue() + "'";
            }
            case REWIND_QUEUE -> "rewound queue '" + ((RewindQueue) request).queue() + "'";
            case START_REDRIVE -> "started a redrive of queue '" + ((StartRedrive) request).queue() + "'";
            case CANCEL_REDRIVE -> "cancelled a redrive of queue '" + ((CancelRedrive) request).queue() + "'";
            case REPAIR -> of((Repair) request);
            case CREATE_STREAM -> {
                CreateStream create = (CreateStream) request;
                yield create.dryRun() ? null : "created stream '" + create.name() + "'";
            }
            case DELETE_STREAM -> "deleted " + describe(host, ((DeleteStream) request).stream());
            case GROW_STREAM -> {
                GrowStream grow = (GrowStream) request;
                yield grow.dryRun()
                        ? null
                        : "grew " + describe(host, grow.stream()) + " to " + grow.partitions() + " partitions";
            }
            case CONFIGURE_STREAM -> {
                ConfigureStream change = (ConfigureStream) request;
                yield change.dryRun() ? null : "changed " + describe(host, change.stream());
            }
            case CONFIGURE_DEFAULTS ->
                ((ConfigureDefaults) request).dryRun() ? null : "changed the defaults of streams";
            case DELETE_GROUP -> "deleted group '" + ((DeleteGroup) request).group() + "'";
            case DEFINE_TOPIC -> {
                String name = ((DefineTopic) request).name();
                yield host.topics().find(name) == null ? "created topic '" + name + "'" : null;
            }
            case CHANGE_TOPIC -> "changed topic '" + ((ChangeTopic) request).name() + "'";
            case DELETE_TOPIC -> {
                String name = ((DeleteTopic) request).name();
                yield host.topics().find(name) == null ? null : "deleted topic '" + name + "'";
            }
            // An endpoint may hold a password, so none is named.
            case ADD_SUBSCRIPTION -> "subscribed to topic '" + ((AddSubscription) request).topic() + "'";
            case CHANGE_SUBSCRIPTION ->
                "changed a subscription to topic '" + ((ChangeSubscription) request).topic() + "'";
            case REMOVE_SUBSCRIPTION -> "unsubscribed from topic '" + ((RemoveSubscription) request).topic() + "'";
            default -> null;
        };
    }

    private static @Nullable String of(Repair repair) {
        String verb = repair.action().name().toLowerCase(Locale.ROOT);
        String whither = repair.action() == Repair.Action.MOVE ? " to '" + repair.destination() + "'" : "";
        return repair.goesOn() ? null : "began to " + verb + " messages of queue '" + repair.queue() + "'" + whither;
    }

    private static String of(SetBinding binding) {
        return (binding.present() ? "bound " : "unbound ") + (binding.toExchange() ? "exchange '" : "queue '")
                + binding.destination() + (binding.present() ? "' to" : "' from") + " exchange '" + binding.source()
                + "' with key '" + binding.key() + "'";
    }

    private static @Nullable String ifNew(VirtualHost host, String name) {
        return exists(host, name) ? null : "created queue '" + name + "'";
    }

    private static boolean exists(VirtualHost host, String name) {
        return host.hasQueue(name) || host.findStream(name) != null;
    }

    private static String describe(VirtualHost host, StreamRef ref) {
        var stream = host.streams().find(ref);
        return stream == null ? "" : stream.describe();
    }
}
