package io.millrace.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import java.util.Map;

/** A user with a key and permissions, a virtual host with a limit, a policy, a parameter and a link. */
final class AdministrationExhibit extends Exhibit {
    AdministrationExhibit(Clients clients, Layer layer) {
        super(clients, layer);
    }

    @Override
    void leave() throws Exception {
        String host = named("host");
        clients.call("PUT", "/api/vhosts/" + host, "{'description':'kept'}");
        clients.call("PUT", "/api/vhost-limits/" + host + "/max-queues", "{'value':7}");
        clients.call("PUT", "/api/users/" + named("ada"), "{'password':'lovelace','tags':'management'}");
        clients.call(
                "PUT", "/api/permissions/" + host + "/" + named("ada"), "{'configure':'^mine$','write':'','read':''}");
        clients.call("POST", "/api/users/" + named("ada") + "/access-keys", "{}");
        clients.call("PUT", "/api/global-parameters/" + named("site"), "{'value':'north'}");
        declare("here", Map.of());
        declare("there", Map.of());
        publish("here", "earlier");
        clients.call(
                "PUT",
                "/api/parameters/shovel/%2F/" + named("link"),
                "{'value':{'src-uri':'amqp://','dest-uri':'amqp://','src-queue':'%s','dest-queue':'%s'}}"
                        .formatted(named("here"), named("there")));
        await().until(() -> clients.amqp.messageCount(named("there")) == 1);
        declare("short", Map.of());
        clients.call(
                "PUT",
                "/api/policies/%2F/" + named("short"),
                "{'pattern':'^" + named("short") + "$','definition':{'max-length':1}}");
    }

    @Override
    void check() throws Exception {
        Channel ada = clients.server
                .connect(factory -> {
                    factory.setUsername(named("ada"));
                    factory.setPassword("lovelace");
                    factory.setVirtualHost(named("host"));
                })
                .createChannel();
        ada.queueDeclare("mine", true, false, false, null);
        assertThatThrownBy(() -> ada.queueDeclare("yours", true, false, false, null))
                .cause()
                .hasMessageContaining("ACCESS_REFUSED");
        assertThat(clients.get("/api/users/" + named("ada") + "/access-keys")).hasSize(1);
        assertThat(clients.get("/api/vhost-limits/" + named("host")).findValuesAsText("max-queues"))
                .containsExactly("7");
        assertThat(clients.get("/api/global-parameters/" + named("site"))
                        .get("value")
                        .asText())
                .isEqualTo("north");
        publish("here", "later");
        await().until(() -> clients.amqp.messageCount(named("there")) == 2);
        assertThat(drain("there")).containsExactly("earlier", "later");
        publish("short", "pushed out");
        publish("short", "newest");
        assertThat(drain("short")).containsExactly("newest");
    }
}
