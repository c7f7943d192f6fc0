package io.millrace.journal.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.codec.MalformedException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private static final PeerAddress ADDRESS = new PeerAddress("millrace-0.millrace", 25672);
    private static final Introduction DIALLER = new Introduction(new Identity(7, 1, 1), ADDRESS, 2);
    private static final Introduction ACCEPTOR = new Introduction(new Identity(7, 2, 1), ADDRESS, Introduction.NOBODY);

    private final Handshake dialler = handshake(DIALLER);
    private final Handshake acceptor = handshake(ACCEPTOR);
    private final List<byte[]> steps = new ArrayList<>();

    @BeforeEach
    void goAsFarAsTheDiallersProof() {
        dialler.begin(steps::add);
        acceptor.receive(steps.get(0), steps::add);
        dialler.receive(steps.get(1), steps::add);
    }

    @Test
    void fieldsThatALaterVersionAddsAreIgnored() {
        assertThat(acceptor.receive(extended(steps.get(2)), steps::add)).isEqualTo(DIALLER);
        assertThat(dialler.receive(extended(steps.get(3)), steps::add)).isEqualTo(ACCEPTOR);
        assertThat(Introduction.decode(extended(DIALLER.encode()))).isEqualTo(DIALLER);

        handshake(ACCEPTOR).receive(extended(steps.get(0)), steps::add);
        assertThat(steps).hasSize(5);
    }

    @Test
    void aReplayIsRefusedAndLearnsNothing() {
        Handshake later = handshake(ACCEPTOR);
        later.receive(steps.get(0), steps::add);

        assertThatThrownBy(() -> later.receive(steps.get(2), steps::add)).hasMessageContaining("cluster.secret");
        assertThat(steps).last().isEqualTo(new byte[0]);
    }

    @Test
    void aReflectedProofIsRefused() {
        assertThatThrownBy(() -> dialler.receive(steps.get(2), steps::add)).hasMessageContaining("cluster.secret");
    }

    @Test
    void aChangedIntroductionIsRefused() {
        steps.get(2)[1] ^= 1;

        assertThatThrownBy(() -> acceptor.receive(steps.get(2), steps::add)).hasMessageContaining("cluster.secret");
    }

    @Test
    void aHostCannotForgeALogLine() {
        byte[] forged = new Introduction(DIALLER.identity(), new PeerAddress("a\nb", 1), 2).encode();

        assertThatThrownBy(() -> Introduction.decode(forged)).isInstanceOf(MalformedException.class);
    }

    private static Handshake handshake(Introduction own) {
        return new Handshake("secret", own, new SecureRandom());
    }

    private static byte[] extended(byte[] step) {
        return Arrays.copyOf(step, step.length + 9);
    }
}
