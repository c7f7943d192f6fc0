package io.millrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LinkProxyTest {
    private static final int PATIENCE_MILLIS = 30_000;

    private ServerSocket listener;
    private LinkProxy proxy;
    private Socket caller;
    private Socket target;

    @BeforeEach
    void open() throws IOException {
        listener = new ServerSocket(0, 1, Ports.ADDRESS);
        listener.setSoTimeout(PATIENCE_MILLIS);
        proxy = new LinkProxy(0, listener.getLocalPort());
        connect();
    }

    @AfterEach
    void close() throws IOException {
        disconnect();
        proxy.close();
        listener.close();
    }

    @Test
    void aForwardStallHoldsRequestsAndLosesNone() throws IOException {
        proxy.stallForward();
        checkOneWayStall(caller, target);
    }

    @Test
    void aBackwardStallHoldsRepliesAndLosesNone() throws IOException {
        proxy.stallBackward();
        checkOneWayStall(target, caller);
    }

    @Test
    void aCloseWaitsBehindAStall() throws IOException {
        proxy.stallForward();
        caller.shutdownOutput();
        checkCarries(target, caller);

        proxy.resume();
        assertThat(target.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void aResetBreaksTheConnectionAndAllowsANewOne() throws IOException {
        // With both directions stalled, neither pump can pass the close on before the reset does.
        proxy.stallForward();
        proxy.stallBackward();
        proxy.reset();
        assertThatThrownBy(() -> caller.getInputStream().read()).isInstanceOf(SocketException.class);

        proxy.resume();
        disconnect();
        connect();
    }

    @Test
    void aCallerIsDroppedWhenTheTargetIsDown() throws IOException {
        listener.close();
        try (Socket refused = dial()) {
            assertThat(refused.getInputStream().read()).isEqualTo(-1);
        }
    }

    private void checkOneWayStall(Socket muted, Socket other) throws IOException {
        muted.getOutputStream().write(new byte[] {1, 2, 3});
        checkCarries(other, muted);
        assertThat(other.getInputStream().available()).isZero();

        proxy.resume();
        assertThat(other.getInputStream().readNBytes(3)).containsExactly(1, 2, 3);
    }

    private static void checkCarries(Socket from, Socket to) throws IOException {
        for (int value = 0; value < 100; value++) {
            from.getOutputStream().write(value);
            assertThat(to.getInputStream().read()).isEqualTo(value);
        }
    }

    private void connect() throws IOException {
        caller = dial();
        target = listener.accept();
        target.setSoTimeout(PATIENCE_MILLIS);
        checkCarries(caller, target);
        checkCarries(target, caller);
    }

    private Socket dial() throws IOException {
        Socket socket = new Socket(Ports.ADDRESS, proxy.port());
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    private void disconnect() throws IOException {
        caller.close();
        target.close();
    }
}
