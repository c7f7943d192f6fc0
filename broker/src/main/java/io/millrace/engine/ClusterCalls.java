package io.millrace.engine;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Refuse;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.session.Client;

/** Carries out the requests that are about no one virtual host. */
final class ClusterCalls {

    private final Administration administration;
    private final Admissions admissions;

    ClusterCalls(Administration administration, Admissions admissions) {

        this.administration = administration;
        this.admissions = admissions;
    }

    /** A request may put its own sender out, who then still hears the answer. */
    void answer(Client client, Call call) {
        Reply reply;
        try {
            reply = carryOut(client, call.request());
        } catch (RefusedException e) {
            reply = e.refusal();
        }
        client.answer(call.ticket(), reply);
        admissions.endDoomed();
    }

    private Reply carryOut(Client client, Request<?> request) {
        switch (request.kind()) {
            case REFUSE -> {
                return ((Refuse) request).refusal();
            }
            case CHANGE_ACCESS -> {
                Reply result = administration.check((ChangeAccess) request);
                administration.apply((ChangeAccess) request, client);
                return result;
            }
            case SEED_USER -> administration.seed(client.node(), (SeedUser) request);
            case END_CLIENT -> admissions.end((EndClient) request, client);
            case CATCH_UP -> {}
            default -> throw Refusal.Reason.NOT_ALLOWED.because("this request needs a vhost");
        }
        return Reply.DONE;
    }
}
