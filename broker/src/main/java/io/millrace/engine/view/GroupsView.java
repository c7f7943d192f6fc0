package io.millrace.engine.view;

import io.millrace.engine.command.group.GroupRules;
import java.util.Collection;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The groups of one virtual host, of all types. */
public interface GroupsView {
    GroupRules rules();

    /** In the order of their names. */
    Collection<? extends GroupView> all();

    /** Those with a session to keep. */
    Collection<? extends GroupView> occupied();

    /** The watch fires when one more is occupied. */
    void watchOccupied(Watch watch);

    @Nullable
    GroupView find(String name);

    /** A group's own, without the defaults. It need not exist. The map never changes. */
    SortedMap<String, String> settings(String name);

    /** The names that have settings of their own, in order. */
    Collection<String> configured();
}
