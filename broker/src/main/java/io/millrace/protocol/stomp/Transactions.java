package io.millrace.protocol.stomp;

import io.millrace.engine.command.Publish;
import io.millrace.node.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's open transactions. Each is gathered here, and committed as one command. */
final class Transactions {
    private static final String HEADER = "transaction";
    private static final int ENTRY_BYTES = 128;

    static final class Transaction {
        final List<Publish> publishes = new ArrayList<>();
        final List<Acknowledgements.Verdict> verdicts = new ArrayList<>();
        private long bytes;
    }

    private final Link link;
    private final long maxBytes;
    private final Map<String, Transaction> open = new HashMap<>(0);

    Transactions(Link link, long maxBytes) {
        this.link = link;
        this.maxBytes = maxBytes;
    }

    boolean isOpen(Frame frame) {
        return open.containsKey(frame.get(HEADER));
    }

    void begin(Frame frame) {
        String id = frame.require(HEADER);
        Transaction transaction = new Transaction();
        if (open.putIfAbsent(id, transaction) != null) {
            throw new StompException("Bad transaction", "transaction '" + id + "' has begun already");
        }
        grow(transaction, 2L * ENTRY_BYTES + id.length());
    }

    /** Null if the frame names none. */
    @Nullable
    Transaction find(Frame frame) {
        return frame.get(HEADER) == null ? null : require(frame);
    }

    void add(Transaction transaction, Publish publish) {
        grow(transaction, publish.message().weight());
        transaction.publishes.add(publish);
    }

    void add(Transaction transaction, Acknowledgements.Verdict verdict) {
        grow(transaction, ENTRY_BYTES);
        transaction.verdicts.add(verdict);
    }

    /** Its memory is given back after its last use. */
    void end(Frame frame, Consumer<Transaction> lastUse) {
        Transaction transaction = require(frame);
        open.remove(frame.require(HEADER));
        lastUse.accept(transaction);
        link.endTransaction(transaction.bytes);
    }

    private Transaction require(Frame frame) {
        Transaction transaction = open.get(frame.require(HEADER));
        if (transaction == null) {
            throw new StompException("Bad transaction", "Invalid transaction identifier: '" + frame.get(HEADER) + "'");
        }
        return transaction;
    }

    private void grow(Transaction transaction, long bytes) {
        if (transaction.bytes + bytes > maxBytes) {
            throw new StompException("Bad transaction", "transaction is larger than configured max size " + maxBytes);
        }
        if (!link.growTransaction(bytes)) {
            throw new StompException(
                    "Bad transaction", "not enough memory for so many open transactions; commit sooner");
        }
        transaction.bytes += bytes;
    }
}
