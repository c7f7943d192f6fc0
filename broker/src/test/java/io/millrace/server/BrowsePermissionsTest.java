package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The user clerk may read the queues that start with "own", and write to those that start with "own-in". */
class BrowsePermissionsTest extends MessageFixture {
    private static final String CLERK = "clerk:secret";

    @BeforeAll
    void addClerk() throws Exception {
        call("PUT", "/api/users/clerk", "{'password':'secret','tags':'management'}");
        call("PUT", "/api/permissions/%2F/clerk", "{'configure':'','write':'^own-in','read':'^own'}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            GET    | other | messages     |
            GET    | other | messages/0:0 |
            GET    | log   | messages     |
            GET    | other | causes       |
            GET    | other | tail         |
            GET    | other | repairs      |
            DELETE | other | repairs/1    |
            POST   | other | repairs      | {'action':'delete','filter':{}}
            POST   | other | repairs      | {'action':'move','to':'own-in','filter':{}}
            POST   | own   | repairs      | {'action':'move','to':'other','filter':{}}
            POST   | own   | repairs      | {'action':'redrive','filter':{}}
            POST   | other | loans        | {}
            POST   | other | settlements  | {'outcome':'accept','receipts':['0:0:0']}
            PUT    | other | error        | {'ref':'0:0','error':'e'}
            """)
    void whatIsNotAllowedIsRefused(String method, String queue, String part, String body) throws Exception {
        declareAs("own-in");
        declareAs("log", "x-queue-type", "stream");
        publish(declareAs("own"), "m");
        publish(declareAs("other"), "m");

        assertThat(send(CLERK, method, at(queue, part), Objects.toString(body, ""))
                        .statusCode())
                .isEqualTo(401);

        assertThat(drain("own")).containsExactly("m");
        assertThat(drain("other")).containsExactly("m");
    }

    @Test
    void whatIsAllowedIsDone() throws Exception {
        publish(declareAs("own-source"), "m");
        declareAs("own-in-target");

        run(
                        "message",
                        "move",
                        "own-source",
                        "--all",
                        "--to",
                        "own-in-target",
                        "--user",
                        "clerk",
                        "--password",
                        "secret")
                .succeeded();

        assertThat(drain("own-in-target")).containsExactly("m");
    }

    @Test
    void tracesAndCausesTellOnlyOfWhatMayBeRead() throws Exception {
        declareAs("secret-dead");
        publish(
                declareAs("own-work", "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "secret-dead"),
                "shared");
        fail("own-work", "it broke");
        take("secret-dead");
        publish(declareAs("secret"), "hidden");
        publish("nowhere", "astray");

        String shared = send(CLERK, "GET", "/api/trace?id=shared", "").body();

        assertThat(json(shared).findValuesAsText("event"))
                .containsExactly("published", "delivered", "annotated", "rejected", "dead_lettered");
        assertThat(shared).doesNotContain("secret");
        for (String question : List.of("id=hidden", "id=astray", "queue=secret&offset=0")) {
            assertThat(get("/api/trace?" + question).get("messages")).hasSize(1);
            assertThat(json(send(CLERK, "GET", "/api/trace?" + question, "").body())
                            .get("messages"))
                    .isEmpty();
        }
        assertThat(get("/api/dead-letters").get("causes")).hasSize(1);
        assertThat(json(send(CLERK, "GET", "/api/dead-letters", "").body()).get("causes"))
                .isEmpty();
        assertThat(send(CLERK, "GET", "/api/activity", "").body())
                .contains("own-work")
                .doesNotContain("set user");
    }
}
