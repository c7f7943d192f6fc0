package io.millrace.journal.peer;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;

/**
 * What one end of a connection says about itself.
 *
 * @param called the node that the dialler means to reach; {@link #NOBODY} from the end that accepts
 */
record Introduction(Identity identity, PeerAddress address, int called) {
    static final int NOBODY = 0;

    /** Fields that a later version adds at the end are ignored. */
    static Introduction decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        Identity identity = new Identity(in.number(), (int) in.signed(), (int) in.signed());
        PeerAddress address = new PeerAddress(in.text(), in.count());
        if (!address.host().matches("\\p{Graph}{1,255}") || address.port() > 0xFFFF) {
            throw new MalformedException("its address is not a host and a port");
        }
        return new Introduction(identity, address, in.count());
    }

    byte[] encode() {
        return new Encoder()
                .number(identity.cluster())
                .signed(identity.node())
                .signed(identity.folder())
                .text(address.host())
                .number(address.port())
                .number(called)
                .toArray();
    }

    boolean dials() {
        return called != NOBODY;
    }

    /** Both ends run this on the same facts, so each can name the cause. */
    void checkAnswer(Introduction answer) {
        Identity reached = answer.identity;
        checkRange(identity.node());
        checkRange(reached.node());
        if (identity.node() == reached.node()) {
            throw new RefusedException("both ends have the node id " + reached.node());
        }
        if (called != reached.node()) {
            throw new RefusedException(
                    "node " + identity.node() + " dialled node " + called + " but reached node " + reached.node());
        }
        if (identity.hasCluster() && reached.hasCluster() && identity.cluster() != reached.cluster()) {
            throw new RefusedException("node %d belongs to cluster %x, and node %d to another cluster, %x"
                    .formatted(identity.node(), identity.cluster(), reached.node(), reached.cluster()));
        }
    }

    private static void checkRange(int node) {
        if (node < 1 || node > MeshSettings.MAX_NODE_ID) {
            throw new RefusedException("the node id " + node + " is not between 1 and " + MeshSettings.MAX_NODE_ID);
        }
    }
}
