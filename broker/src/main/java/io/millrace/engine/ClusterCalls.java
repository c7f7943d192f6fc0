package io.millrace.engine;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Claim;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Refuse;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.command.policy.Changed;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.engine.core.Context;
import io.millrace.engine.policy.Parameters;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.session.Client;
import java.util.Map;

/** Carries out the requests that are about no one virtual host. */
final class ClusterCalls {

    private final Context context;
    private final Map<String, VirtualHost> hosts;
    private final Parameters parameters;
    private final Administration administration;
    private final Admissions admissions;

    ClusterCalls(
            Context context,
            Map<String, VirtualHost> hosts,
            Parameters parameters,
            Administration administration,
            Admissions admissions) {
        this.context = context;
        this.hosts = hosts;
        this.parameters = parameters;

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
            case CHANGE_PARAMETER -> {
                return changeParameter(client, (ChangeParameter) request);
            }
            case IMPORT_DEFINITIONS -> {
                return importDefinitions(client, (ImportDefinitions) request);
            }
            case SEED_USER -> administration.seed(client.node(), (SeedUser) request);
            case CLAIM -> admissions.duties().carryOut(client, (Claim) request);
            case END_CLIENT -> admissions.end((EndClient) request, client);
            case CATCH_UP -> {}
            default -> throw Refusal.Reason.NOT_ALLOWED.because("this request needs a vhost");
        }
        return Reply.DONE;
    }

    private Reply changeParameter(Client client, ChangeParameter request) {
        String host = client.hasHost() ? client.host().name() : "";
        boolean existed = parameters.change(host, request, client.userName()) != null;
        if (existed || request.json() != null) {
            context.witness().note(host, client.describe(), request.describe());
        }
        return new Changed(existed);
    }

    private Reply importDefinitions(Client client, ImportDefinitions request) {
        Reply result = new Importer(hosts, administration, parameters, client).carryOut(request);
        context.witness().note("", client.describe(), request.describe());
        return result;
    }
}
