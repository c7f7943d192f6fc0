package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.transaction.Participant;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.SortedMap;
import java.util.TreeMap;

/** The offsets that one open transaction will commit for one group. */
final class PendingOffsets extends Persistent implements Participant {
    private static final long OFFSET_BYTES = 192;

    /** @param turn says which of two commits was sent later */
    private record Sent(Offset offset, long turn) {}

    private final Group group;
    private final long producerId;
    private final Charge charge;
    private final SortedMap<PartitionId, Sent> offsets = new TreeMap<>();

    PendingOffsets(Store store, Group group, long producerId) {
        super(store);
        this.group = group;
        this.producerId = producerId;
        this.charge = new Charge(group);
    }

    PendingOffsets(Store store, Saved saved, Restored restored) {
        super(store, saved);
        Decoder in = saved.state();
        this.group = restored.get(Group.class, in.number());
        this.producerId = in.number();
        this.charge = new Charge(group);
        for (int left = in.count(); left > 0; left--) {
            keep(PartitionId.read(in), new Sent(Offset.read(in), in.number()));
        }
    }

    static long weight(Offset offset) {
        return OFFSET_BYTES + offset.metadata().length();
    }

    @Override
    public void endTransaction(ProducerId producer, boolean commit) {
        delete();
        if (commit) {
            group.owner().context().spendWork(offsets.size());
            offsets.forEach((partition, sent) -> {
                if (group.owner().streams().find(StreamRef.withId(partition.stream())) != null) {
                    group.store(partition, sent.offset(), -1, sent.turn());
                }
            });
        }
    }

    void attach() {
        group.adopt(this);
    }

    long producerId() {
        return producerId;
    }

    boolean has(PartitionId partition) {
        return offsets.containsKey(partition);
    }

    void put(PartitionId partition, Offset offset, long turn) {
        touch();
        dropIfBefore(partition, Long.MAX_VALUE);
        keep(partition, new Sent(offset, turn));
    }

    void dropIfBefore(PartitionId partition, long turn) {
        Sent sent = offsets.get(partition);
        if (sent != null && sent.turn() < turn) {
            touch();
            offsets.remove(partition);
            charge.set(charge.bytes() - weight(sent.offset()));
        }
    }

    void delete() {
        markDeleted();
        charge.set(0);
        group.forget(this);
    }

    @Override
    protected int kind() {
        return Stored.PENDING_OFFSETS;
    }

    @Override
    protected void write(Encoder out) {
        out.number(group.id()).number(producerId).list(offsets.entrySet(), (entry, to) -> {
            entry.getKey().write(to);
            entry.getValue().offset().write(to);
            to.number(entry.getValue().turn());
        });
    }

    private void keep(PartitionId partition, Sent sent) {
        offsets.put(partition, sent);
        charge.set(charge.bytes() + weight(sent.offset()));
    }
}
