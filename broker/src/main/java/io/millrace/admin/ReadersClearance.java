package io.millrace.admin;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.access.Rights;
import io.millrace.store.activity.Clearance;
import io.millrace.store.activity.Place;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user is told of the queues and streams that are open to reading, and an administrator of all, also of those that are gone. */
final class ReadersClearance implements Clearance {
    private final Request request;
    private final @Nullable String onlyHost;
    private final boolean isAdministrator;
    private final Map<String, Rights> rightsByHost = new HashMap<>();

    ReadersClearance(Request request, @Nullable String onlyHost) {
        this.request = request;
        this.onlyHost = onlyHost;
        this.isAdministrator = request.has(Tag.ADMINISTRATOR);
    }

    @Override
    public boolean covers(Place place) {
        return isAsked(place.virtualHost())
                && (isAdministrator || rights(place.virtualHost()).has(Right.READ, place.name()));
    }

    @Override
    public boolean coversAllOf(String virtualHost) {
        return isAsked(virtualHost) && (isAdministrator || rights(virtualHost).hasForAll(Right.READ));
    }

    @Override
    public boolean coversNotesOf(String virtualHost) {
        return isAsked(virtualHost) && (isAdministrator || (!virtualHost.isEmpty() && request.maySee(virtualHost)));
    }

    private boolean isAsked(String virtualHost) {
        return onlyHost == null || onlyHost.equals(virtualHost);
    }

    private Rights rights(String virtualHost) {
        return rightsByHost.computeIfAbsent(virtualHost, request::rights);
    }
}
