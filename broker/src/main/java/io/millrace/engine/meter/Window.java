package io.millrace.engine.meter;

/** The recent durations of one kind, in two generations: 30 to 60 seconds' worth if they are many, and more if they are few. */
final class Window {
    private static final long SHORT_MILLIS = 30_000;
    private static final int PLENTY = 1_000;
    private static final long LONG_MILLIS = 300_000;
    private static final int ENOUGH = 30;

    private Sample older;
    private Sample newer;

    Window(long nowMillis) {
        this.older = new Sample(nowMillis);
        this.newer = new Sample(nowMillis);
    }

    void add(long nowMillis, long millis) {
        long ageMillis = nowMillis - newer.sinceMillis();
        if (ageMillis >= SHORT_MILLIS && newer.count() >= (ageMillis >= LONG_MILLIS ? ENOUGH : PLENTY)) {
            older = newer;
            newer = new Sample(nowMillis);
        }
        newer.add(Math.max(0, millis));
    }

    Sample all() {
        return older.plus(newer);
    }
}
