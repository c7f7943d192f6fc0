package io.millrace.federation;

/** What a link has done since this node took it on. */
final class Tally {
    private long forwarded;
    private long looped;

    void count(boolean wasLooping) {
        if (wasLooping) {
            looped++;
        } else {
            forwarded++;
        }
    }

    long forwarded() {
        return forwarded;
    }

    long looped() {
        return looped;
    }
}
