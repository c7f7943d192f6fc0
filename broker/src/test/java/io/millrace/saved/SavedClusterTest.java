package io.millrace.saved;

import static io.millrace.saved.SavedClusterWriter.EXCLUSIVE_QUEUE;
import static io.millrace.saved.SavedClusterWriter.LARGE_BODY;
import static io.millrace.saved.SavedClusterWriter.QUEUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import io.millrace.journal.Voter;
import io.millrace.server.Bodies;
import io.millrace.server.Commands;
import io.millrace.server.LocalCluster;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A member that cannot read its folder repairs itself from the others, so that the cluster serves again is not proof enough. */
class SavedClusterTest {
    @ParameterizedTest
    @ValueSource(strings = "0.1.0-cluster")
    void theMembersThatAKilledReleaseLeftGoOnAsTheSameVoters(String release, @TempDir Path folder) throws Exception {
        SavedFolders.unzip(release + ".zip", folder);
        RaftState.NODES.forEach(
                node -> Commands.run("verify", RaftState.dataOf(folder, node)).succeeded());
        try (InputStream saved = getClass().getResourceAsStream(release + ".txt")) {
            assertThat(RaftState.describe(folder))
                    .isEqualToNormalizingNewlines(new String(saved.readAllBytes(), UTF_8));
        }
        List<Voter> voters = RaftState.voters(folder);

        try (LocalCluster cluster = new LocalCluster(folder)) {
            SavedClusterWriter.publish(cluster.node(1), "new");
            Channel channel = cluster.node(3).connect().createChannel();

            assertThat(Bodies.drain(channel, QUEUE))
                    .containsExactly("alone", LARGE_BODY, "checkpointed", "journaled", "new");
            assertThatThrownBy(() -> channel.queueDeclarePassive(EXCLUSIVE_QUEUE))
                    .cause()
                    .hasMessageContaining("NOT_FOUND");
        }
        assertThat(RaftState.voters(folder)).isEqualTo(voters);
    }
}
