package io.millrace.engine.command.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.group.PartitionId;
import java.util.List;

/**
 * Ends or renews a member's locks. Each part takes effect whole, or not at all.
 *
 * @param releasesRest afterwards, all else that the member locked over this connection goes back
 */
public record Acknowledge(String group, String member, List<Part> parts, boolean releasesRest)
        implements Request<Outcomes> {
    /** Stored by position. */
    public enum Action {
        ACCEPT,
        RELEASE,
        REJECT,
        RENEW
    }

    /** The items are in order, and do not overlap. */
    public record Part(PartitionId partition, List<Item> items) {}

    public record Item(Range offsets, Action action) {}

    @Override
    public Kind kind() {
        return Kind.ACKNOWLEDGE;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).text(member).list(parts, (part, to) -> {
            part.partition().write(to);
            to.list(part.items(), (item, next) -> {
                item.offsets().write(next);
                next.choice(item.action());
            });
        });
        out.flag(releasesRest);
    }

    public static Acknowledge read(Decoder in) {
        return new Acknowledge(
                in.text(),
                in.text(),
                in.list(part -> new Part(
                        PartitionId.read(part),
                        part.list(item -> new Item(Range.read(item), item.choice(Action.values()))))),
                in.flag());
    }
}
