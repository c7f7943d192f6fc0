package io.millrace.store.activity;

import io.millrace.codec.Encoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Encodes events into a page, which names each text and place once and needs nothing else to be read. Like events of one
 * moment at consecutive offsets become one.
 */
final class PageWriter {
    private static final int MAX_JOINED = 255;

    /** The last event of a kind, while others may still join it. */
    private static final class Run {
        private final Event first;
        private final long placeId;

        /** Of the byte that counts those that have joined. */
        private final int position;

        private int joined;

        Run(Event first, int position) {
            this.first = first;
            this.placeId = first.spots().get(0).place().id();
            this.position = position;
        }

        long nextOffset() {
            return first.spots().get(0).offset() + first.count() + joined;
        }
    }

    private final Encoder out = new Encoder();
    private final Map<String, Integer> texts = new HashMap<>();
    private final Long2LongHashMap places = new Long2LongHashMap(-1);

    /** One of each kind at most, and seldom more than three. */
    private final List<Run> runs = new ArrayList<>();

    private long timeMillis;

    int size() {
        return out.size();
    }

    void add(Event event) {
        if (event.timeMillis() != timeMillis) {
            runs.clear();
        }
        boolean isPlain = event.spots().size() == 1
                && event.source() == null
                && event.labels().isEmpty();
        Run run = isPlain ? runOf(event.kind()) : null;
        if (run != null && continues(run, event)) {
            out.replaceOctet(run.position, ++run.joined);
            endRunsPassedBy(event, run.position);
            return;
        }
        write(event);
        endRunsPassedBy(event, out.size());
        if (isPlain) {
            runs.remove(run);
            runs.add(new Run(event, out.size()));
        }
        out.octet(0);
    }

    /** Returns the page, and starts another. */
    byte[] finish() {
        byte[] page = out.toArray();
        out.clear();
        texts.clear();
        places.clear();
        runs.clear();
        timeMillis = 0;
        return page;
    }

    private @Nullable Run runOf(Happening kind) {
        for (Run run : runs) {
            if (run.first.kind() == kind) {
                return run;
            }
        }
        return null;
    }

    private static boolean continues(Run run, Event event) {
        Spot spot = event.spots().get(0);
        return event.count() == 1
                && run.joined < MAX_JOINED
                && spot.place().id() == run.placeId
                && spot.offset() == run.nextOffset()
                && event.actor().equals(run.first.actor())
                && event.detail().equals(run.first.detail());
    }

    /** A run that stands earlier in the page must not grow over a message that this event has already told of. */
    private void endRunsPassedBy(Event event, int position) {
        if (event.spots().size() > 1 || event.source() != null) {
            runs.clear();
        } else if (!event.spots().isEmpty()) {
            Spot spot = event.spots().get(0);
            for (int i = runs.size() - 1; i >= 0; i--) {
                Run run = runs.get(i);
                if (run.position < position
                        && run.placeId == spot.place().id()
                        && run.nextOffset() < spot.offset() + event.count()) {
                    runs.remove(i);
                }
            }
        }
    }

    private void write(Event event) {
        out.choice(event.kind()).signed(event.timeMillis() - timeMillis);
        timeMillis = event.timeMillis();
        write(event.virtualHost());
        write(event.actor());
        write(event.detail());
        out.list(event.spots(), (spot, same) -> write(spot));
        out.flag(event.source() != null);
        if (event.source() != null) {
            write(event.source());
        }
        out.bytes(event.labels().encoded()).number(event.count());
    }

    /** A number that is new to the page is followed by what it stands for. */
    private void write(String text) {
        Integer known = texts.get(text);
        if (known != null) {
            out.number(known);
        } else {
            out.number(texts.size()).text(text);
            texts.put(text, texts.size());
        }
    }

    private void write(Spot spot) {
        Place place = spot.place();
        long known = places.get(place.id());
        if (known >= 0) {
            out.number(known);
        } else {
            out.number(places.size()).number(place.id());
            places.put(place.id(), places.size());
            out.text(place.name()).signed(place.partition());
        }
        out.number(spot.offset());
    }
}
