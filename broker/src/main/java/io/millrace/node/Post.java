package io.millrace.node;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import java.util.ArrayList;
import java.util.List;

/** Commands on their way from a link to the journal. */
record Post(Link link, List<Parcel> parcels, long bytes) {
    int size() {
        int commands = 0;
        for (Parcel parcel : parcels) {
            commands += parcel.commands().size();
        }
        return commands;
    }

    /** The commands from one position up to another, with their part of the weight. */
    Post slice(int from, int to) {
        List<Parcel> part = new ArrayList<>();
        int start = 0;
        for (Parcel parcel : parcels) {
            int end = start + parcel.commands().size();
            if (start < to && end > from) {
                List<Command> commands =
                        parcel.commands().subList(Math.max(from, start) - start, Math.min(to, end) - start);
                part.add(new Parcel(parcel.client(), parcel.session(), List.copyOf(commands)));
            }
            start = end;
        }
        return new Post(link, part, bytes * to / start - bytes * from / start);
    }
}
