package io.millrace.protocol.amqp10;

import static java.util.Objects.requireNonNull;

import io.millrace.server.TestServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;

/** A socket on which a test writes {@link Frames} and waits for those of one kind. */
final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;
    private final List<Frames.Received> passedOver = new ArrayList<>();

    RawClient(TestServer server, byte[] first) throws IOException {
        socket = new Socket(TestServer.address(), server.port());
        socket.setSoTimeout(20_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
        write(first);
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    void send(Object... performativeAndSections) throws IOException {
        write(Frames.frame(performativeAndSections));
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    /** Returns the server's answer. A sender has credit by then. */
    Attach attach(Attach request) throws IOException {
        send(request);
        Attach answer = await(Attach.class);
        if (request.getRole() == Role.SENDER) {
            await(Flow.class);
        }
        return answer;
    }

    <T> T await(Class<T> kind) throws IOException {
        return requireNonNull(kind.cast(awaitFrame(kind).performative()));
    }

    /** The first of its kind that has not been taken yet. */
    Frames.Received awaitFrame(Class<?> kind) throws IOException {
        for (int i = 0; ; i++) {
            if (i == passedOver.size()) {
                passedOver.add(Frames.read(in));
            }
            Object performative = passedOver.get(i).performative();
            if (kind.isInstance(performative)) {
                return passedOver.remove(i);
            }
            if (performative instanceof Close close) {
                throw new AssertionError("closed with " + close.getError());
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
