package io.millrace.sim;

import static java.util.Objects.requireNonNull;

import io.millrace.store.disk.DamageException;
import io.millrace.store.table.TableFolder;

/** A folder of tables in which every change is atomic and durable. */
public final class FakeTableFolder implements TableFolder {
    private final Runnable aroundCommit;
    private FakeTableFile current;
    private FakeTableFile incoming;
    private boolean damaged;
    private int imports;
    private int resumedImports;
    private boolean resumes;

    public FakeTableFolder() {
        this(() -> {});
    }

    /** @param aroundCommit runs just before and just after each change, and may end the process there */
    public FakeTableFolder(Runnable aroundCommit) {
        this.aroundCommit = aroundCommit;
        this.current = new FakeTableFile(aroundCommit);
    }

    /** Makes {@link #open} fail until the current table is replaced or deleted. */
    public void damage() {
        damaged = true;
    }

    /** Leaves no trace of the current table. */
    public void lose() {
        replaceCurrent(new FakeTableFile(aroundCommit));
    }

    /** Leaves no trace of either table. */
    void empty() {
        lose();
        incoming = null;
    }

    /** How many tables have come from a peer. */
    int imports() {
        return imports;
    }

    /** How many of those came after an attempt that was cut short. */
    int resumedImports() {
        return resumedImports;
    }

    @Override
    public FakeTableFile open() {
        if (damaged) {
            throw new DamageException("the table in table is damaged");
        }
        return current;
    }

    @Override
    public boolean hasIncoming() {
        return incoming != null;
    }

    @Override
    public FakeTableFile openIncoming() {
        resumes = hasIncoming();
        change(() -> incoming = new FakeTableFile(aroundCommit));
        return incoming;
    }

    @Override
    public void promoteIncoming() {
        change(() -> {
            replaceCurrent(requireNonNull(incoming));
            imports++;
            resumedImports += resumes ? 1 : 0;
            incoming = null;
        });
    }

    @Override
    public void discardIncoming() {
        change(() -> incoming = null);
    }

    private void replaceCurrent(FakeTableFile table) {
        current = table;
        damaged = false;
    }

    private void change(Runnable action) {
        aroundCommit.run();
        action.run();
        aroundCommit.run();
    }
}
