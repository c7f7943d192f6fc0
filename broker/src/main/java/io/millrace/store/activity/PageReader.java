package io.millrace.store.activity;

import io.millrace.codec.Decoder;
import io.millrace.codec.MalformedException;
import io.millrace.message.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Decodes what a {@link PageWriter} wrote. */
final class PageReader {
    private static final Happening[] KINDS = Happening.values();

    private final Decoder in;
    private final List<String> texts = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    private long timeMillis;
    private String virtualHost = "";

    private PageReader(byte[] page) {
        this.in = new Decoder(page);
    }

    static List<Event> read(byte[] page) {
        PageReader reader = new PageReader(page);
        List<Event> events = new ArrayList<>();
        while (reader.in.hasMore()) {
            events.add(reader.event());
        }
        return events;
    }

    private Event event() {
        Happening kind = in.choice(KINDS);
        timeMillis += in.signed();
        virtualHost = text();
        String actor = text();
        String detail = text();
        List<Spot> spots = in.list(same -> spot());
        Spot source = in.flag() ? spot() : null;
        Labels labels = new Labels(in.bytes());
        return new Event(timeMillis, kind, virtualHost, actor, detail, spots, in.number() + in.octet(), source, labels);
    }

    private String text() {
        return known(texts, in::text);
    }

    private Spot spot() {
        return new Spot(
                known(places, () -> new Place(in.number(), virtualHost, in.text(), (int) in.signed())), in.number());
    }

    private <T> T known(List<T> seen, Supplier<T> definition) {
        int number = in.count();
        if (number > seen.size()) {
            throw new MalformedException("a page uses a name before it gives it");
        }
        if (number == seen.size()) {
            seen.add(definition.get());
        }
        return seen.get(number);
    }
}
