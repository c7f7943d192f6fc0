package io.millrace.store.activity;

import io.millrace.message.Labels;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers one question from the activity files. It reads the disk, so not on the engine's thread. */
public final class Tracer {
    /** Of the messages that share a label, such as a key, the newest are told. */
    private static final int MAX_STORIES = 100;

    private static final int MAX_SPOTS = 2_000;
    private static final int MAX_EVENTS = 5_000;

    private final Search search;
    private final Stories stories = new Stories();
    private final Clearance clearance;
    private int events;

    public Tracer(ActivityFiles files, Clearance clearance, BooleanSupplier hasTime) {
        this.search = new Search(files, hasTime);
        this.clearance = clearance;
    }

    /** The messages with this label, and all that correlation ids lead to from them. */
    public Trace byLabel(byte[] value, Set<Labels.Kind> kinds) {
        findLabelled(Set.of(ByteBuffer.wrap(Labels.cut(value))), kinds, false);
        return followAll();
    }

    /** The same for the messages at this offset, in every log that has had the place's name. */
    public Trace byOffset(Place place, long offset) {
        search.scan(Terms.of(new Spot(place, offset)), found -> {
            for (Spot first : found.event().spots()) {
                long position = found.event().positionOf(new Spot(first.place(), offset));
                if (position >= 0 && first.place().hasNameOf(place) && !add(found.only(position), false)) {
                    return false;
                }
            }
            return true;
        });
        return followAll();
    }

    /** The newest events that concern no message, the newest first. */
    public List<Event> notes(int limit) {
        List<Event> notes = new ArrayList<>();
        search.scan(IntStream.of(Terms.NOTES), found -> {
            if (found.event().kind() == Happening.NOTED
                    && clearance.coversNotesOf(found.event().virtualHost())) {
                notes.add(found.event());
            }
            return notes.size() < limit;
        });
        return notes;
    }

    private Trace followAll() {
        Set<ByteBuffer> asked = new HashSet<>();
        Set<Labels.Kind> links = EnumSet.of(Labels.Kind.ID, Labels.Kind.CORRELATION);
        while (true) {
            for (List<Spot> spots = stories.takeUnfollowed(); !spots.isEmpty(); spots = stories.takeUnfollowed()) {
                follow(spots);
            }
            Set<ByteBuffer> values = stories.labels()
                    .filter(label -> links.contains(label.kind()))
                    .map(label -> ByteBuffer.wrap(label.value()))
                    .filter(asked::add)
                    .collect(Collectors.toSet());
            if (values.isEmpty()) {
                return conclude();
            }
            findLabelled(values, links, true);
        }
    }

    private void findLabelled(Set<ByteBuffer> values, Set<Labels.Kind> kinds, boolean related) {
        search.scan(values.stream().mapToInt(value -> Terms.ofLabel(value)), found -> {
            List<Labels.Label> labels = found.event().labels().list();
            for (int i = labels.size() - 1; i >= 0; i--) {
                Labels.Label label = labels.get(i);
                if (kinds.contains(label.kind()) && values.contains(ByteBuffer.wrap(label.value()))) {
                    if (stories.count() >= MAX_STORIES) {
                        search.report("more messages match than the " + MAX_STORIES + " that are told");
                        return false;
                    }
                    if (!add(found.only(label.record()), related)) {
                        return false;
                    }
                }
            }
            return true;
        });
    }

    private void follow(List<Spot> spots) {
        Map<Long, NavigableSet<Long>> offsetsByPlace = new HashMap<>();
        spots.forEach(spot -> offsetsByPlace
                .computeIfAbsent(spot.place().id(), id -> new TreeSet<>())
                .add(spot.offset()));
        IntStream terms = spots.stream().flatMapToInt(Terms::of);
        search.scan(terms, found -> {
            Event event = found.event();
            return Stream.concat(event.spots().stream(), Stream.ofNullable(event.source()))
                    .flatMap(first -> offsetsByPlace
                            .getOrDefault(first.place().id(), Collections.emptyNavigableSet())
                            .subSet(first.offset(), first.offset() + event.count())
                            .stream()
                            .map(offset -> offset - first.offset()))
                    .distinct()
                    .allMatch(position -> add(found.only(position), true));
        });
    }

    /** Returns whether there is room for more. */
    private boolean add(Search.Found found, boolean related) {
        if (stories.spotCount() >= MAX_SPOTS || events >= MAX_EVENTS) {
            search.report("there is more to tell than one trace holds");
            return false;
        }
        Event told = found.event().within(clearance);
        if (told != null) {
            events++;
            stories.add(new Search.Found(found.file(), found.page(), found.position(), told), related);
        }
        return true;
    }

    private Trace conclude() {
        List<Trace.Story> told = stories.tell();
        long firstMillis = told.isEmpty() ? 0 : told.get(0).events().get(0).timeMillis();
        search.scan(IntStream.of(Terms.GAPS), found -> {
            if (found.event().kind() == Happening.GAP && found.event().timeMillis() >= firstMillis) {
                search.report("this node has no record of a time before "
                        + Instant.ofEpochMilli(found.event().timeMillis()));
            }
            return true;
        });
        return new Trace(told, search.sinceMillis() == Long.MAX_VALUE ? 0 : search.sinceMillis(), search.problems());
    }
}
