package io.millrace.faults;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** What some clients see from now on. A new watch of a publisher ends the one before. */
final class Watch {
    private final List<Client> clients;
    private final List<ConfirmMeter> meters;
    private final long lostBefore;
    private final long startNanos = System.nanoTime();

    Watch(List<Client> clients, List<ConfirmMeter> meters) {
        if (meters.isEmpty()) {
            throw new IllegalStateException("there is no publisher to watch");
        }
        this.clients = clients;
        this.meters = meters;
        lostBefore = lostEver();
        meters.forEach(ConfirmMeter::restart);
    }

    long confirms() {
        return meters.stream().mapToLong(ConfirmMeter::count).sum();
    }

    double confirmsPerSecond() {
        return confirms() * 1e9 / Poll.since(startNanos).toNanos();
    }

    boolean allWereConfirmed() {
        return meters.stream().allMatch(meter -> meter.count() > 0);
    }

    /** The longest that any one publisher went without a confirm. */
    Duration longestPause() {
        return Collections.max(meters.stream().map(ConfirmMeter::longestPause).toList());
    }

    long lostConnections() {
        return lostEver() - lostBefore;
    }

    private long lostEver() {
        return clients.stream().mapToLong(Client::lostConnections).sum();
    }
}
