package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.transaction.ProducerId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores how far a group has read, at once or when a transaction commits.
 *
 * @param epoch the member's, or its generation; negative for one who reads on its own
 * @param retentionMillis negative to leave that to the rules
 */
public record CommitOffsets(
        String group,
        MemberRef member,
        int epoch,
        long retentionMillis,
        List<Item> items,
        @Nullable Transaction transaction)
        implements GroupRequest<Outcomes> {
    private static final int ITEM_BYTES = 96;

    public record Item(PartitionRef partition, Offset offset) {}

    /** The transaction that the offsets wait for. It need not be open yet if this {@code begins} it. */
    public record Transaction(String name, ProducerId producer, boolean begins) {}

    /** Whether it claims no place in the group. */
    public boolean isAnonymous() {
        return epoch < 0 && member.equals(MemberRef.NOBODY);
    }

    @Override
    public Kind kind() {
        return Kind.COMMIT_OFFSETS;
    }

    @Override
    public long weight() {
        long bytes =
                (long) group.length() + member.id().length() + member.instance().length();
        for (Item item : items) {
            bytes += ITEM_BYTES
                    + item.partition().stream().name().length()
                    + item.offset().metadata().length();
        }
        return bytes + (transaction == null ? 0 : transaction.name().length());
    }

    @Override
    public void write(Encoder out) {
        member.write(out.text(group));
        out.signed(epoch).signed(retentionMillis).list(items, (item, to) -> {
            item.partition().write(to);
            item.offset().write(to);
        });
        out.flag(transaction != null);
        if (transaction != null) {
            transaction.producer().write(out.text(transaction.name()));
            out.flag(transaction.begins());
        }
    }

    public static CommitOffsets read(Decoder in) {
        return new CommitOffsets(
                in.text(),
                MemberRef.read(in),
                (int) in.signed(),
                in.signed(),
                in.list(each -> new Item(PartitionRef.read(each), Offset.read(each))),
                in.flag() ? new Transaction(in.text(), ProducerId.read(in), in.flag()) : null);
    }
}
