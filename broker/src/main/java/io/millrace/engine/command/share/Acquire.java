package io.millrace.engine.command.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.PartitionId;
import java.util.List;

/**
 * Locks records for a member. The engine reads no stream, so the sender says which batches lie where, and the engine picks
 * from those what is still free. One who is no member gets nothing.
 *
 * @param maxBytes the first batch may pass it
 * @param wholeBatches the rest of a batch may pass {@code maxRecords}
 */
public record Acquire(
        String group, String member, int maxRecords, long maxBytes, boolean wholeBatches, List<Menu> menus)
        implements Request<Acquire.Result> {
    /** One partition's batches, in order. */
    public record Menu(PartitionId partition, List<Item> batches) {}

    /** A batch. Its size is {@link #NOTHING} if it holds no record for the group, which is then done with it. */
    public record Item(Range offsets, int bytes) {
        public static final int NOTHING = 0;
    }

    /** The count of deliveries includes this one. */
    public record Grant(PartitionId partition, Range offsets, int deliveries) {}

    /** The grants are in the order of the menus and their batches. */
    public record Result(List<Grant> grants) implements Reply {
        @Override
        public long fingerprint() {
            long sum = 0;
            for (Grant grant : grants) {
                sum = 31
                                * (31 * (31 * sum + grant.offsets().from())
                                        + grant.offsets().to())
                        + grant.deliveries();
            }
            return sum;
        }
    }

    @Override
    public Kind kind() {
        return Kind.ACQUIRE;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).text(member).signed(maxRecords).signed(maxBytes).flag(wholeBatches);
        out.list(menus, (menu, to) -> {
            menu.partition().write(to);
            to.list(menu.batches(), (item, next) -> {
                item.offsets().write(next);
                next.signed(item.bytes());
            });
        });
    }

    public static Acquire read(Decoder in) {
        return new Acquire(
                in.text(),
                in.text(),
                (int) in.signed(),
                in.signed(),
                in.flag(),
                in.list(menu -> new Menu(
                        PartitionId.read(menu), menu.list(item -> new Item(Range.read(item), (int) item.signed())))));
    }
}
