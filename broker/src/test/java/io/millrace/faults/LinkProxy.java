package io.millrace.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * Carries one node's connections to another. A stalled direction is silent: it holds back bytes, new connections and
 * the news of a close. It drops nothing, so a connection that outlives the stall goes on unharmed.
 */
public final class LinkProxy implements AutoCloseable {
    private static final int BACKLOG = 128;
    private static final int BUFFER_BYTES = 64 * 1024;

    private final ServerSocket listener;
    private final int targetPort;
    private final Gate forward = new Gate();
    private final Gate backward = new Gate();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    public LinkProxy(int port, int targetPort) {
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(port, BACKLOG, Ports.ADDRESS);
        } catch (IOException e) {
            throw new UncheckedIOException("a proxy cannot listen on port " + port, e);
        }
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void stallForward() {
        forward.shut();
    }

    public void stallBackward() {
        backward.shut();
    }

    public void resume() {
        forward.open();
        backward.open();
    }

    /** Breaks the open connections with a TCP reset. New ones are welcome. */
    public void reset() {
        for (Socket socket : sockets) {
            try {
                socket.setSoLinger(true, 0);
            } catch (IOException closedMeanwhile) {
                // It needs no reset.
            }
            discard(socket);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            reset();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket caller = listener.accept();
                sockets.add(caller);
                threads.execute(() -> relay(caller));
            }
        } catch (IOException | RejectedExecutionException closed) {
            reset();
        }
    }

    private void relay(Socket caller) {
        Socket target = new Socket();
        sockets.add(target);
        try {
            forward.pass();
            target.connect(new InetSocketAddress(Ports.ADDRESS, targetPort));
            target.setTcpNoDelay(true);
            caller.setTcpNoDelay(true);
            threads.execute(() -> pump(caller, forward, target));
        } catch (IOException | InterruptedException | RejectedExecutionException unconnected) {
            // The pump below finds the target closed, and tells the caller when it may.
            discard(target);
        }
        pump(target, backward, caller);
    }

    private void pump(Socket from, Gate gate, Socket to) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            for (int count = read(from, buffer); count >= 0; count = read(from, buffer)) {
                gate.pass();
                to.getOutputStream().write(buffer, 0, count);
            }
            gate.pass();
            discard(from);
            discard(to);
        } catch (IOException receiverGone) {
            // That news travels the other way, so the opposite pump brings it.
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private static int read(Socket socket, byte[] buffer) {
        try {
            return socket.getInputStream().read(buffer);
        } catch (IOException broken) {
            return -1;
        }
    }

    private void discard(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
