package io.millrace.protocol.kafka.share;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.errors.InvalidShareSessionEpochException;

/** The partitions that one member fetches over one connection, and the epoch of its next request. */
final class ShareSession {
    static final int OPENING = 0;
    static final int CLOSING = -1;

    private final Set<Place> places = new LinkedHashSet<>();
    private int epoch = 1;

    void advance(int claimed) {
        if (claimed != epoch) {
            throw new InvalidShareSessionEpochException(
                    "the share session's next epoch is " + epoch + ", not " + claimed);
        }
        epoch = epoch == Integer.MAX_VALUE ? 1 : epoch + 1;
    }

    void add(Place place) {
        places.add(place);
    }

    void remove(Place place) {
        places.remove(place);
    }

    /** Each request starts with another, so that a busy partition starves none. */
    List<Place> inTurn() {
        List<Place> turn = new ArrayList<>(places);
        Collections.rotate(turn, -epoch);
        return turn;
    }
}
