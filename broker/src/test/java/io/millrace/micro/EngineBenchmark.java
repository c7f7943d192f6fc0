package io.millrace.micro;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.Settle;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The engine's time for one message, from its publish to its acknowledgement, without a journal or a socket. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(EngineBenchmark.BATCH)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class EngineBenchmark {
    static final int BATCH = 100;
    private static final int BINDINGS = 1_000;

    /** Each but the default exchange has a thousand bindings, of which one matches. */
    @Param({"", "amq.direct", "amq.topic"})
    public String exchange;

    private SteppedEngine engine;
    private Command[] commands;

    @Setup
    public void declare() {
        engine = new SteppedEngine();
        engine.declare("order.7");
        for (int number = 0; number < BINDINGS && !exchange.isEmpty(); number++) {
            engine.bind(exchange, "order.7", (exchange.equals("amq.topic") ? "*." : "order.") + number);
        }
        engine.submit(new Consume("order.7", "worker", false, false, Fields.EMPTY));
        Publish publish = engine.message(new Address(exchange, "order.7"), 0, Envelope.NO_TTL, "x".repeat(100));
        commands = new Command[BATCH + 2];
        Arrays.fill(commands, publish);
        commands[BATCH] = new Settle(0, true, Outcome.ACCEPT, false);
        commands[BATCH + 1] = new GrantWindow((long) BATCH * publish.message().weight());
    }

    @Benchmark
    public List<Effect> publishDeliverAcknowledge() {
        return engine.submit(commands);
    }

    @TearDown
    public void checkThatAllWereDelivered() {
        assertThat(engine.count("order.7")).isZero();
    }
}
