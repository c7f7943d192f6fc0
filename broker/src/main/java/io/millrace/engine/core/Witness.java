package io.millrace.engine.core;

import io.millrace.message.Address;
import io.millrace.message.Labels;
import io.millrace.message.Message;
import io.millrace.store.activity.Event;
import io.millrace.store.activity.Happening;
import io.millrace.store.activity.Recorder;
import io.millrace.store.activity.Spot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the activity log what happens to messages. Nothing comes back from there, so no command depends on it. */
public final class Witness {
    private final Recorder recorder;

    // Most messages go where the last one went.
    private Address lastAddress = new Address("", "");
    private String lastRoute = describe(lastAddress);

    Witness(Recorder recorder) {
        this.recorder = recorder;
    }

    /**
     * A client has sent a message.
     *
     * @param remark why a queue did not take it, or empty
     * @param headers by which it can be found, beside its ids and key
     */
    public void published(
            String virtualHost, String sender, Message message, List<Spot> spots, String remark, List<String> headers) {
        if (recorder.isOn()) {
            String route = route(message.envelope().address());
            recorder.add(new Event(
                    recorder.timeMillis(),
                    Happening.PUBLISHED,
                    virtualHost,
                    sender,
                    remark.isEmpty() ? route : route + "; " + remark,
                    spots,
                    1,
                    null,
                    Labels.of(message.envelope().sent(), headers)));
        }
    }

    public void appended(String sender, Spot first, int count, Labels labels, String detail) {
        recorder.add(new Event(
                recorder.timeMillis(),
                Happening.PUBLISHED,
                first.place().virtualHost(),
                sender,
                detail,
                List.of(first),
                count,
                null,
                labels));
    }

    /** The broker has passed a message on. It keeps its labels, since the record of its publish may be long gone. */
    public void forwarded(
            Happening how,
            String virtualHost,
            Message message,
            @Nullable Spot source,
            List<Spot> spots,
            String detail) {
        if (recorder.isOn()) {
            Labels labels = Labels.of(message.envelope().sent(), List.of());
            recorder.add(new Event(recorder.timeMillis(), how, virtualHost, "", detail, spots, 1, source, labels));
        }
    }

    /** The same at somebody's wish. */
    public void moved(Happening how, String actor, Message message, Spot source, List<Spot> spots, String detail) {
        if (recorder.isOn()) {
            Labels labels = Labels.of(message.envelope().sent(), List.of());
            recorder.add(new Event(
                    recorder.timeMillis(), how, source.place().virtualHost(), actor, detail, spots, 1, source, labels));
        }
    }

    public void saw(Happening what, Spot spot, String actor, String detail) {
        saw(what, spot, 1, actor, detail);
    }

    public void saw(Happening what, Spot first, long count, String actor, String detail) {
        if (count > 0) {
            recorder.add(new Event(
                    recorder.timeMillis(),
                    what,
                    first.place().virtualHost(),
                    actor,
                    detail,
                    List.of(first),
                    count,
                    null,
                    Labels.NONE));
        }
    }

    /** A change to what exists, or to how it is set. */
    public void note(String virtualHost, String actor, String text) {
        recorder.add(Event.note(recorder.timeMillis(), virtualHost, actor, text));
    }

    private String route(Address address) {
        if (!address.key().equals(lastAddress.key()) || !address.exchange().equals(lastAddress.exchange())) {
            lastAddress = address;
            lastRoute = describe(address);
        }
        return lastRoute;
    }

    private static String describe(Address address) {
        return address.exchange().isEmpty()
                ? "addressed to '" + address.key() + "'"
                : "through exchange '" + address.exchange() + "' with key '" + address.key() + "'";
    }
}
