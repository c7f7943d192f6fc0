package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static io.millrace.protocol.amqp091.ReplyCode.UNEXPECTED_FRAME;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Rollback;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Envelope;
import io.millrace.message.Message;
import io.millrace.message.amqp091.FieldReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts one channel's messages together from their frames, and submits them: plainly, confirmed, or in transactions. */
final class Publishing {
    private static final byte[] NO_BYTES = {};

    private enum Mode {
        PLAIN,
        CONFIRMS,
        TRANSACTIONS
    }

    private final Conversation conversation;
    private final int channel;
    private final Requests requests;
    private final Envelopes envelopes;
    private Mode mode = Mode.PLAIN;
    private long lastConfirmed;
    private List<Publish> transaction = new ArrayList<>(0);
    private long transactionBytes;

    /** The arguments of the last {@code basic.publish}, as sent and as understood. */
    private ByteBuffer target = ByteBuffer.wrap(NO_BYTES);

    private Address address = new Address("", "");
    private boolean mandatory;

    private int expectedFrame = Frames.METHOD;
    private @Nullable Envelope envelope;
    private byte[] body = NO_BYTES;
    private int received;
    private long reservedBytes;

    Publishing(Conversation conversation, int channel, Requests requests, DirectReplies directReplies) {
        this.conversation = conversation;
        this.channel = channel;
        this.requests = requests;
        this.envelopes = new Envelopes(conversation.link(), directReplies);
    }

    boolean isTransactional() {
        return mode == Mode.TRANSACTIONS;
    }

    /** Whether memory is set aside for a message whose body is still coming. */
    boolean holdsReservation() {
        return expectedFrame == Frames.BODY && reservedBytes > 0;
    }

    void requireNoContentExpected() {
        requireExpected(Frames.METHOD);
    }

    /** Returns false if the publish has to wait. */
    boolean onPublish(ByteBuffer arguments) {
        if (!conversation.admitsPublish()) {
            return false;
        }
        if (!arguments.hasRemaining() || !arguments.equals(target)) {
            int start = arguments.position();
            FieldReader in = new FieldReader(arguments);
            in.uint16();
            address = new Address(in.shortString(), in.shortString());
            int bits = in.octet();
            if (Frames.isSet(bits, 1)) {
                throw ReplyCode.NOT_IMPLEMENTED.because("immediate=true");
            }
            mandatory = Frames.isSet(bits, 0);
            target = ByteBuffer.allocate(arguments.position() - start);
            arguments.get(start, target.array());
        }
        expectedFrame = Frames.HEADER;
        return true;
    }

    /** Returns false if the frame has to wait. */
    boolean onContent(int type, ByteBuffer payload) {
        requireExpected(type);
        if (type == Frames.HEADER) {
            if (!onHeader(payload)) {
                return false;
            }
        } else {
            int length = payload.remaining();
            if (length > body.length - received) {
                throw ReplyCode.FRAME_ERROR.because(
                        "the body is longer than the " + body.length + " bytes that its header gave");
            }
            payload.get(body, received, length);
            received += length;
        }
        if (received == body.length) {
            submit(new Message(requireNonNull(envelope), new Body.InMemory(body)));
            endMessage();
        }
        return true;
    }

    void selectConfirms(FieldReader in) {
        if (mode == Mode.TRANSACTIONS) {
            throw PRECONDITION_FAILED.because("cannot switch from tx to confirm mode");
        }
        mode = Mode.CONFIRMS;
        requests.answerInTurn(
                Method.CONFIRM_SELECT,
                Requests.unless(Frames.isSet(in.octet(), 0), requests.reply(Method.CONFIRM_SELECT_OK)));
    }

    void confirm(Method verdict, int count) {
        lastConfirmed += count;
        conversation.out().confirm(channel, verdict, lastConfirmed, count > 1);
    }

    void selectTransactions() {
        if (mode == Mode.CONFIRMS) {
            throw PRECONDITION_FAILED.because("cannot switch from confirm to tx mode");
        }
        mode = Mode.TRANSACTIONS;
        requests.answerInTurn(Method.TX_SELECT, requests.reply(Method.TX_SELECT_OK));
    }

    void commit() {
        endTransaction(Method.TX_COMMIT, new Commit(transaction), Method.TX_COMMIT_OK);
    }

    void rollBack() {
        endTransaction(Method.TX_ROLLBACK, new Rollback(), Method.TX_ROLLBACK_OK);
    }

    /** Drops what was not yet submitted. */
    void discard() {
        endMessage();
        clearTransaction();
    }

    private boolean onHeader(ByteBuffer payload) {
        FieldReader in = new FieldReader(payload);
        int classId = in.uint16();
        if (classId != Method.BASIC_CLASS) {
            throw UNEXPECTED_FRAME.because(
                    "expected content header for class 60, got one for class " + classId + " instead");
        }
        in.uint16();
        long size = in.int64();
        int maxSize = conversation.settings().maxMessageBytes();
        if (size < 0 || size > maxSize) {
            throw PRECONDITION_FAILED.because(
                    "message size " + Long.toUnsignedString(size) + " is larger than configured max size " + maxSize);
        }
        long reserved = conversation.beginMessage(size + payload.remaining());
        if (reserved < 0) {
            return false;
        }
        reservedBytes = reserved;
        expectedFrame = Frames.BODY;
        envelope = envelopes.of(address, payload);
        body = new byte[(int) size];
        received = 0;
        return true;
    }

    private void submit(Message message) {
        if (ErrorReports.isMeantBy(address)) {
            requests.tell(ErrorReports.of(message, mode == Mode.CONFIRMS));
            return;
        }
        Publish publish = new Publish(message, mandatory, mode == Mode.CONFIRMS);
        if (mode != Mode.TRANSACTIONS) {
            requests.tell(publish);
            return;
        }
        long limit = conversation.settings().maxTransactionBytes();
        if (transactionBytes + message.weight() > limit) {
            throw PRECONDITION_FAILED.because("transaction is larger than configured max size " + limit);
        }
        if (!conversation.link().growTransaction(message.weight())) {
            throw PRECONDITION_FAILED.because("not enough memory for so many open transactions; commit sooner");
        }
        transactionBytes += message.weight();
        transaction.add(publish);
    }

    private void endMessage() {
        if (expectedFrame == Frames.BODY) {
            conversation.endMessage(reservedBytes);
        }
        expectedFrame = Frames.METHOD;
        envelope = null;
        body = NO_BYTES;
    }

    private void endTransaction(Method method, Command command, Method reply) {
        if (mode != Mode.TRANSACTIONS) {
            throw PRECONDITION_FAILED.because("channel is not transactional");
        }
        requests.ask(method, command, requests.reply(reply));
        clearTransaction();
    }

    private void clearTransaction() {
        conversation.link().endTransaction(transactionBytes);
        transactionBytes = 0;
        transaction = new ArrayList<>(0);
    }

    private void requireExpected(int type) {
        if (type != expectedFrame) {
            throw UNEXPECTED_FRAME.because(
                    "expected " + describe(expectedFrame) + ", got " + describe(type) + " instead");
        }
    }

    private static String describe(int type) {
        return type == Frames.METHOD ? "method frame" : type == Frames.HEADER ? "content header" : "content body";
    }
}
