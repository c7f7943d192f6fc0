package io.millrace.store.activity;

import io.millrace.store.disk.DamageException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads the activity files for one question, on one thread. */
final class Search {
    private static final int MAX_PROBLEMS = 10;

    /** An event, with its place in the order of all. */
    record Found(long file, long page, int position, Event event) {
        static final Comparator<Found> IN_ORDER = Comparator.comparingLong(Found::file)
                .thenComparingLong(Found::page)
                .thenComparingInt(Found::position);

        Found only(long message) {
            return new Found(file, page, position, event.only(message));
        }
    }

    /** Returns whether it wants more. */
    interface Visitor {
        boolean visit(Found found);
    }

    private final ActivityFiles files;
    private final BooleanSupplier hasTime;
    private final Set<String> problems = new LinkedHashSet<>();
    private long sinceMillis = Long.MAX_VALUE;

    Search(ActivityFiles files, BooleanSupplier hasTime) {
        this.files = files;
        this.hasTime = hasTime;
    }

    /** Why it may have missed something. */
    List<String> problems() {
        return List.copyOf(problems);
    }

    /** Of the oldest event that is kept; {@link Long#MAX_VALUE} if there is none. */
    long sinceMillis() {
        return sinceMillis;
    }

    /** Visits, newest first, all events of the pages that may have one of these terms. */
    void scan(IntStream terms, Visitor visitor) {
        int[] sorted = terms.sorted().distinct().toArray();
        ActivityFiles.Snapshot snapshot = files.snapshot(sorted);
        sinceMillis = snapshot.sinceMillis();
        boolean goesOn =
                snapshot.openPages().isEmpty() || scan(snapshot.openNumber(), frames -> snapshot.openPages(), visitor);
        for (int i = snapshot.closed().size() - 1; i >= 0 && goesOn; i--) {
            goesOn = scan(snapshot.closed().get(i).number(), frames -> ClosedFile.find(frames, sorted), visitor);
        }
    }

    void report(String problem) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add(problem);
        }
    }

    private boolean scan(long number, Function<Frames, SortedSet<Long>> pages, Visitor visitor) {
        try (Frames frames = ClosedFile.open(files.disk(), number)) {
            for (long page : new TreeSet<>(pages.apply(frames)).descendingSet()) {
                if (!mayGoOn() || !scanPage(frames, page, visitor)) {
                    return false;
                }
            }
        } catch (DamageException | UncheckedIOException e) {
            // The oldest file may be dropped at any moment.
            if (!(e.getCause() instanceof NoSuchFileException)) {
                report(String.valueOf(e.getMessage()));
            }
        }
        return mayGoOn();
    }

    private boolean scanPage(Frames frames, long page, Visitor visitor) {
        List<Event> events;
        try {
            events = PageReader.read(Page.decode(frames.read(page)).events());
        } catch (DamageException e) {
            report(String.valueOf(e.getMessage()));
            return true;
        }
        for (int position = events.size() - 1; position >= 0; position--) {
            if (!visitor.visit(new Found(frames.number(), page, position, events.get(position)))) {
                return false;
            }
        }
        return true;
    }

    private boolean mayGoOn() {
        boolean inTime = hasTime.getAsBoolean();
        if (!inTime) {
            report("the search ran out of time");
        }
        return inTime;
    }
}
