package io.millrace.protocol.amqp10;

import io.millrace.engine.command.Barrier;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transactions.Declare;
import org.apache.qpid.protonj2.types.transactions.Declared;
import org.apache.qpid.protonj2.types.transactions.Discharge;
import org.apache.qpid.protonj2.types.transactions.TxnCapability;
import org.apache.qpid.protonj2.types.transport.Attach;

/** A link on which the client declares and discharges transactions. */
final class Controller extends Incoming {
    private static final int CREDIT = 64;
    private static final int MAX_BYTES = 4_096;

    Controller(AmqpSession session, Attach request, int handle) {
        super(session, request, handle, CREDIT);
    }

    @Override
    CompletableFuture<?> setUp(Attach answer) {
        answer.setCoordinator(new Coordinator()
                .setCapabilities(
                        TxnCapability.LOCAL_TXN, TxnCapability.MULTI_TXNS_PER_SSN, TxnCapability.MULTI_SSNS_PER_TXN));
        return ask(new Barrier());
    }

    @Override
    int maxBytes() {
        return MAX_BYTES;
    }

    @Override
    void onMessage(Arrival arrival, byte[] bytes, int from) {
        Object body = ServiceRequest.of(conversation.codec().readSections(bytes, from))
                .body();
        if (body instanceof Declare declare) {
            if (declare.getGlobalId() != null) {
                throw Condition.NOT_IMPLEMENTED.because("distributed transactions are not supported");
            }
            finish(arrival, new Declared().setTxnId(conversation.transactions().declare(this)));
        } else if (body instanceof Discharge discharge) {
            discharge(
                    arrival,
                    conversation.transactions().discharge(discharge.getTxnId()),
                    Boolean.TRUE.equals(discharge.getFail()));
        } else {
            throw Condition.DECODE_ERROR.because("a coordinator takes only declare and discharge");
        }
    }

    @Override
    CompletableFuture<?> tearDown() {
        conversation.transactions().rollBackAllOf(this);
        return super.tearDown();
    }

    @Override
    void onDisconnect(boolean inGoodOrder) {
        conversation.transactions().rollBackAllOf(this);
        super.onDisconnect(inGoodOrder);
    }

    private void discharge(Arrival arrival, Transaction transaction, boolean fails) {
        if (fails) {
            transaction.rollBack();
        }
        var unused = (fails ? ask(new Barrier()) : transaction.commit()).whenComplete((done, failure) -> {
            if (failure == null) {
                finish(arrival, Accepted.getInstance());
            } else {
                refuse(
                        arrival,
                        Condition.ROLLED_BACK.because(AmqpException.of(failure).text()));
            }
        });
    }
}
