package io.millrace.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every protocol at once, with slow receivers, clients that come and go, and a kill each minute. One node is never killed, and
 * what it holds must level off.
 */
record SoakScenario(Duration length) implements Scenario {
    private static final Duration BETWEEN_KILLS = Duration.ofMinutes(1);

    /** The history that a node keeps is cut short, so that the disk reaches its level early in the run. */
    @Override
    public Launch launch() {
        return Launch.launcher()
                .and("MILLRACE_JAVA_OPTS", "-Xmx256m -XX:MaxDirectMemorySize=128m " + Gauges.JVM_OPTION)
                .and("MILLRACE_ACTIVITY_MAX_SIZE", "64MiB")
                .and("MILLRACE_KAFKA_LOG_RETENTION_MS", "300000")
                .and("MILLRACE_KAFKA_LOG_ROLL_MS", "60000")
                .and("MILLRACE_KAFKA_NUM_PARTITIONS", "4")
                .and("MILLRACE_KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS", "0");
    }

    @Override
    public void play(Stage stage) {
        Member spared = stage.cluster().members().get(0);
        stage.workload().run(Load.GENTLE, Route.values());
        List<Flow> flows = Stream.of(new KafkaLane(), new SqsLane(), new JmsLane(), new KinesisLane(), new StompLane())
                .map(lane -> new Flow(lane, stage))
                .toList();
        List<Gauges> readings = new ArrayList<>();
        long startNanos = System.nanoTime();
        for (int round = 1; Poll.since(startNanos).compareTo(length) < 0 && stage.isUnbroken(); round++) {
            List<Integer> before = flows.stream().map(Flow::confirmedCount).toList();
            Duration left = BETWEEN_KILLS.multipliedBy(round).minus(Poll.since(startNanos));
            Poll.sleep(Collections.max(List.of(left, BETWEEN_KILLS.dividedBy(2))));
            for (int i = 0; i < flows.size(); i++) {
                if (flows.get(i).confirmedCount() == before.get(i)) {
                    stage.violations()
                            .add(
                                    Rule.STALLED,
                                    flows.get(i) + " had no confirm between two kills: "
                                            + flows.get(i).lastFailure());
                }
            }
            readings.add(Gauges.of(spared));
            stage.say(spared + " holds " + readings.get(readings.size() - 1));
            killAnother(stage, spared, round);
        }
        flows.forEach(Flow::drain);
        Gauges.stillRising(readings).forEach(rise -> stage.violations().add(Rule.LEAKED, rise));
    }

    /** Every third round it first makes the spared node give up the lead, so that leaders die too. */
    private static void killAnother(Stage stage, Member spared, int round) {
        if (round % 3 == 0 && stage.cluster().leader().equals(spared)) {
            spared.freeze();
            Poll.sleep(Duration.ofMillis(1_500));
            spared.thaw();
            stage.recover();
        }
        Member leader = stage.cluster().leader();
        Member victim = leader.equals(spared) ? stage.cluster().others(spared).get(round % 2) : leader;
        stage.say("kill " + victim + (victim.equals(leader) ? ", the leader" : ""));
        victim.kill();
        Poll.sleep(Duration.ofSeconds(round % 7));
        stage.recover();
    }
}
