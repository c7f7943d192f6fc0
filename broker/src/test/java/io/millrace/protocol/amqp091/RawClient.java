package io.millrace.protocol.amqp091;

import io.millrace.server.TestServer;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;

/** A socket to the server, for what no real client would send. */
final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;

    RawClient(TestServer server) throws IOException {
        socket = new Socket(TestServer.address(), server.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) ClientFixture.PATIENCE.toMillis());
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Logged in, with channel 1 open. */
    static RawClient opened(TestServer server, int heartbeatSeconds) throws IOException {
        RawClient client = new RawClient(server);
        client.send(Frame.opening(heartbeatSeconds));
        client.skipTo("channel.open-ok");
        return client;
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    void send(Frame... frames) throws IOException {
        send(Frame.bytes(frames));
    }

    String next() throws IOException {
        return Frame.read(in).toString();
    }

    String skipTo(String start) throws IOException {
        String frame = next();
        while (!frame.startsWith(start)) {
            frame = next();
        }
        return frame;
    }

    /** Returns once the server has hung up. */
    byte[] readToEnd() throws IOException {
        return in.readAllBytes();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
