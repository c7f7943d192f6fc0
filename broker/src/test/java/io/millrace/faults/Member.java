package io.millrace.faults;

import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;

/** One node of a {@link Cluster}: its ports, its folder, and the process that runs it now. */
public final class Member {
    private static final Duration EXIT_PATIENCE = Duration.ofSeconds(30);

    private final int id;
    private final Launch launch;
    private final Path data;
    private final NodeLog log;
    private final int amqpPort;
    private final int kafkaPort;
    private final int awsPort;
    private final int stompPort;
    private final int peerPort;
    private final AdminClient admin;
    private final List<String> badExits = new CopyOnWriteArrayList<>();

    /** Null while it is meant to be down. */
    private volatile Process process;

    Member(int id, Launch launch, Path folder, Ports ports) {
        this.id = id;
        this.launch = launch;
        data = folder.resolve("node-" + id);
        log = new NodeLog(folder.resolve("node-" + id + ".log"));
        amqpPort = ports.take();
        kafkaPort = ports.take();
        awsPort = ports.take();
        stompPort = ports.take();
        peerPort = ports.take();
        admin = new AdminClient(ports.take());
    }

    public int id() {
        return id;
    }

    public Path data() {
        return data;
    }

    public int amqpPort() {
        return amqpPort;
    }

    public int kafkaPort() {
        return kafkaPort;
    }

    int awsPort() {
        return awsPort;
    }

    int stompPort() {
        return stompPort;
    }

    long pid() {
        return running().pid();
    }

    public int peerPort() {
        return peerPort;
    }

    public AdminClient admin() {
        return admin;
    }

    /** Its connections do not recover by themselves. */
    public ConnectionFactory factory() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(Ports.HOST);
        factory.setPort(amqpPort);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    public boolean isStarted() {
        return process != null;
    }

    /** Fails if the process has exited by itself, as waiting for it would be in vain. */
    public boolean isReady() {
        Process running = running();
        if (!running.isAlive()) {
            throw new IllegalStateException(exitedByItself(running) + "; it logged " + log.errors());
        }
        return log.saysReady() && admin.isReady();
    }

    /** SIGKILL. It does nothing to a node that is down. */
    public void kill() {
        beginKill().join();
    }

    /** SIGTERM, which must end it with status 0. */
    public void terminate() {
        Process running = running();
        if (running.isAlive()) {
            running.destroy();
            Poll.until(this + " to exit after SIGTERM", EXIT_PATIENCE, () -> !running.isAlive());
            if (running.exitValue() != 0) {
                badExits.add(this + " exited with status " + running.exitValue() + " after SIGTERM");
            }
            process = null;
        } else {
            release();
        }
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    public void empty() {
        requireDown();
        Folders.delete(data);
    }

    /** Flips bytes in a file of the journal, the segments or the table, and returns its path in the data folder. */
    public Path damage(RandomGenerator random) {
        requireDown();
        return data.relativize(Folders.damage(data.resolve("shards/0"), random));
    }

    /** The exits that nobody asked for and the errors that it logged, through all its restarts. */
    public List<String> complaints() {
        List<String> complaints = new ArrayList<>(badExits);
        Process running = process;
        if (running != null && !running.isAlive()) {
            complaints.add(exitedByItself(running));
        }
        log.errors().forEach(line -> complaints.add(this + " logged: " + line));
        return complaints;
    }

    @Override
    public String toString() {
        return "node " + id;
    }

    void start(String peers) {
        requireDown();
        List<String> arguments = List.of(
                "serve",
                "--data=" + data,
                "--bind=" + Ports.HOST,
                "--node-id=" + id,
                "--cluster=" + peers,
                "--set=amqp.port=" + amqpPort,
                "--set=kafka.port=" + kafkaPort,
                "--set=aws.port=" + awsPort,
                "--set=stomp.port=" + stompPort,
                "--set=http.port=" + admin.url().getPort());
        try {
            process = launch.with(arguments)
                    .redirectErrorStream(true)
                    .redirectOutput(log.beginRun())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompletableFuture<?> beginKill() {
        Process running = release();
        if (running == null) {
            return CompletableFuture.completedFuture(null);
        }
        // The launcher has children while it builds.
        List<ProcessHandle> children = running.descendants().toList();
        running.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        return running.onExit();
    }

    private synchronized Process release() {
        Process released = process;
        process = null;
        if (released != null && !released.isAlive()) {
            badExits.add(exitedByItself(released));
        }
        return released;
    }

    private String exitedByItself(Process exited) {
        return this + " exited by itself with status " + exited.exitValue();
    }

    private void signal(String name) {
        Process running = running();
        if (!running.isAlive()) {
            throw new IllegalStateException(exitedByItself(running));
        }
        try {
            // The shell's own kill is there even where the program of that name is not.
            Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + running.pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("SIG" + name + " did not reach " + this);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process running() {
        Process running = process;
        if (running == null) {
            throw new IllegalStateException(this + " is down");
        }
        return running;
    }

    private void requireDown() {
        if (isStarted()) {
            throw new IllegalStateException(this + " must be stopped first");
        }
    }
}
