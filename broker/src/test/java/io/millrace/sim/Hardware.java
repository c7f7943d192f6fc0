package io.millrace.sim;

/** What outlasts the processes of a machine. */
final class Hardware {
    private final FakeTime time = new FakeTime();
    private final FakeDisk disk;
    private final FakeTableFolder tables;
    private Runnable beforeChange;

    Hardware(Dice dice) {
        this.disk = new FakeDisk(dice);
        this.tables = new FakeTableFolder(() -> beforeChange.run());
    }

    FakeTime time() {
        return time;
    }

    FakeDisk disk() {
        return disk;
    }

    FakeTableFolder tables() {
        return tables;
    }

    void beforeEachChange(Runnable hook) {
        beforeChange = hook;
        disk.beforeEachChange(hook);
    }
}
