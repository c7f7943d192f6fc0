package io.millrace.engine.group;

import java.util.Set;

/** What a share group has in place of offsets. */
public interface Holdings {
    boolean isEmpty();

    void onDeparture(Set<String> memberIds);

    void onStreamDeleted(long stream);

    void delete();
}
