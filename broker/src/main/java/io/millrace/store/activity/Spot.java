package io.millrace.store.activity;

/** Where one copy of a message lies. */
public record Spot(Place place, long offset) {
    public Spot plus(long offsets) {
        return new Spot(place, offset + offsets);
    }
}
