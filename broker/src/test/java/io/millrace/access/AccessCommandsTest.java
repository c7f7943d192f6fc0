package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.aws.AwsClients;
import io.millrace.server.Commands;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sqs.SqsClient;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessCommandsTest {
    private Site site;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        site = new Site(data);
    }

    @AfterAll
    void stop() {
        site.close();
    }

    @Test
    void aUserIsAddedChangedAndRemoved() {
        Site.Login ada = new Site.Login("ada/1", "first");
        run("user add ada/1 --new-password first").succeeded();
        assertThat(run("user add ada/1 --no-password").failed()).contains("already");

        run("user change ada/1 --tags monitoring,own").succeeded();

        assertThat(run("user list").succeeded()).containsPattern("ada/1 +monitoring,own");
        assertThat(run("user list --json").succeeded()).contains("\"ada/1\"").doesNotContain("hash");
        assertThat(run(ada, "user list").failed()).contains("not allowed", "lacks the tag administrator");
        run("user remove ada/1").succeeded();
        assertThat(run(ada, "vhost list").failed()).contains("refused the login");
    }

    @Test
    void aVirtualHostTakesItsPermissionsAndLimitsWithIt() {
        assertThat(run("permission set root --vhost test").failed()).contains("no vhost 'test'");
        run("vhost add test --description trials").succeeded();
        run("permission set root --vhost test --exchange events --write ^eu").succeeded();
        run("limit set max-queues 7 --vhost test").succeeded();

        assertThat(run("permission list root").succeeded()).containsPattern("root +test +events +\\^eu");
        assertThat(run("limit list").succeeded()).containsPattern("test +max-queues +7");
        run("vhost remove test").succeeded();
        assertThat(run("permission list").succeeded() + run("limit list").succeeded())
                .doesNotContain("test");
    }

    @Test
    void aNewKeySignsRequests() {
        List<String> key = run("key add root")
                .succeeded()
                .lines()
                .map(line -> line.split("=", 2)[1])
                .toList();

        try (SqsClient sqs = AwsClients.of(SqsClient.builder(), site.server.awsPort(), key.get(0), key.get(1))) {
            assertThat(sqs.listQueues().queueUrls()).isEmpty();
        }
        run("key remove root " + key.get(0)).succeeded();
        assertThat(run("key list root").succeeded().lines()).containsExactly("ACCESS KEY", "root");
    }

    private Commands run(String line) {
        return run(Site.ROOT, line);
    }

    private Commands run(Site.Login login, String line) {
        Stream<String> flags =
                Stream.of("--url", site.server.httpUrl(), "--user", login.user(), "--password", login.password());
        return Commands.run(Stream.concat(Stream.of(line.split(" ")), flags).toArray());
    }
}
