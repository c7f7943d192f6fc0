package io.millrace.protocol.amqp10;

import io.millrace.node.Link;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** One connection's open transactions. Any of its sessions may work in any of them. */
final class Transactions {
    private static final int MAX_OPEN = 4_096;

    private final Link link;
    private final long maxBytes;
    private final Map<Binary, Transaction> open = new HashMap<>();
    private long lastId;

    Transactions(Link link, long maxBytes) {
        this.link = link;
        this.maxBytes = maxBytes;
    }

    static AmqpException unknown() {
        return Condition.UNKNOWN_TRANSACTION.because("no open transaction has that id");
    }

    Binary declare(Controller owner) {
        if (open.size() >= MAX_OPEN) {
            throw Condition.LIMIT_EXCEEDED.because("a connection may have " + MAX_OPEN + " open transactions");
        }
        Binary id = new Binary(ByteBuffer.allocate(Long.BYTES).putLong(++lastId).array());
        open.put(id, new Transaction(owner, link, maxBytes));
        return id;
    }

    @Nullable
    Transaction find(@Nullable Binary id) {
        return open.get(id);
    }

    Transaction require(@Nullable Binary id) {
        Transaction transaction = find(id);
        if (transaction == null) {
            throw unknown();
        }
        return transaction;
    }

    /** Spoils the transaction that a delivery's state names, if any. Clients commit without waiting for each outcome. */
    void spoil(@Nullable DeliveryState state, AmqpException why) {
        Transaction transaction = state instanceof TransactionalState enlisted ? find(enlisted.getTxnId()) : null;
        if (transaction != null) {
            transaction.spoil(why);
        }
    }

    /** Takes one out, to be committed or rolled back. */
    Transaction discharge(@Nullable Binary id) {
        Transaction transaction = require(id);
        open.remove(id);
        return transaction;
    }

    void rollBackAllOf(Controller owner) {
        List<Transaction> abandoned =
                open.values().stream().filter(each -> each.owner() == owner).toList();
        open.values().removeIf(each -> each.owner() == owner);
        abandoned.forEach(Transaction::rollBack);
    }
}
