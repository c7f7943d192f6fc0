package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** For each of some partitions, the nodes to which its clients should go, the best first. Every node holds it all the same. */
public record Placement(List<List<Integer>> nodes) {
    public static final Placement NONE = new Placement(List.of());

    /** Empty if the partition has no preference. */
    public List<Integer> of(int partition) {
        return partition < nodes.size() ? nodes.get(partition) : List.of();
    }

    /** Without the nodes that are not among these. */
    public Placement among(Collection<Integer> members) {
        return new Placement(nodes.stream()
                .map(each -> List.copyOf(each.stream().filter(members::contains).toList()))
                .toList());
    }

    /** This one for the first partitions, and that one for those from there up to the count. */
    public Placement followedBy(Placement added, int from, int count) {
        return added.nodes.isEmpty()
                ? this
                : new Placement(IntStream.range(0, count)
                        .mapToObj(index -> index < from ? of(index) : added.of(index - from))
                        .toList());
    }

    public void write(Encoder out) {
        out.list(nodes, (each, to) -> to.list(each, (node, inner) -> inner.signed(node)));
    }

    public static Placement read(Decoder in) {
        return new Placement(in.list(each -> each.list(node -> (int) node.signed())));
    }
}
