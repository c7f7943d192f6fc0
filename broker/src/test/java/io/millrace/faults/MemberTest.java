package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shell script stands in for the broker. */
class MemberTest {
    @TempDir
    Path folder;

    @Test
    void anErrorAndAnUnaskedExitAreComplaints() {
        Member member = start("echo '[main] ERROR Node - broken'; exit 3");

        await().untilAsserted(() -> assertThat(member.complaints())
                .containsExactly("node 1 exited by itself with status 3", "node 1 logged: [main] ERROR Node - broken"));
        member.kill();
        assertThat(member.complaints()).hasSize(2);
    }

    @Test
    void aKillIsNoComplaintEvenWhenFrozen() {
        Member member = start("exec cat");
        try {
            member.freeze();
        } finally {
            member.kill();
        }

        assertThat(member.isStarted()).isFalse();
        assertThat(member.complaints()).isEmpty();
    }

    @Test
    void anUncleanExitAfterSigtermIsAComplaint() {
        Member member = start("exec sleep 60");
        member.terminate();

        assertThat(member.complaints()).containsExactly("node 1 exited with status 143 after SIGTERM");
    }

    private Member start(String script) {
        Member member = new Member(1, new Launch(List.of("sh", "-c", script), Map.of()), folder, new Ports());
        member.start("");
        return member;
    }
}
