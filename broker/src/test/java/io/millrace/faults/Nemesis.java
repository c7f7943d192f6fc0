package io.millrace.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Does one random harm at a time to a healthy cluster. It mends the links, and leaves stopped nodes to its caller. */
final class Nemesis {
    private static final int MIN_MEMBERS = 3;
    private static final int MAX_MEMBERS = 5;

    private final Stage stage;
    private final Cluster cluster;
    private final SplittableRandom random;
    private final List<Runnable> faults = List.of(
            this::killMinority,
            this::killAll,
            this::terminate,
            this::freeze,
            () -> isolate("cut off", true, true),
            () -> isolate("mute", true, false),
            () -> isolate("deafen", false, true),
            this::cutOneLink,
            this::killBehindCut,
            this::reset,
            this::empty,
            this::damage,
            this::changeMembers);
    private final List<Runnable> deck = new ArrayList<>();
    private Member leader;

    /** The node whose damage may not have been noticed yet, or null. No other node may lose data meanwhile. */
    private Member damaged;

    Nemesis(Stage stage, SplittableRandom random) {
        this.stage = stage;
        this.cluster = stage.cluster();
        this.random = random;
    }

    /** Faults are dealt like cards, so that even a short run sees every kind. */
    void strike() {
        if (deck.isEmpty()) {
            deck.addAll(faults);
        }
        leader = cluster.leader();
        deck.remove(random.nextInt(deck.size())).run();
    }

    private void killMinority() {
        Member first = victim();
        kill(first);
        if (cluster.members().size() == MAX_MEMBERS) {
            kill(anyOf(cluster.others(first)));
        }
        linger();
    }

    private void killAll() {
        stage.say("kill -9 all");
        cluster.killAll();
    }

    private void terminate() {
        Member victim = victim();
        stage.say("SIGTERM " + name(victim));
        victim.terminate();
        linger();
    }

    private void freeze() {
        Member victim = victim();
        stage.say("SIGSTOP " + name(victim));
        victim.freeze();
        linger();
        victim.thaw();
    }

    private void isolate(String verb, boolean outward, boolean inward) {
        Member victim = victim();
        cutOff(verb, victim, outward, inward);
        linger();
        mend();
    }

    private void cutOneLink() {
        Member speaker = victim();
        Member listener = anyOf(cluster.others(speaker));
        boolean bothWays = random.nextBoolean();
        stage.say("cut the link from " + name(speaker) + " to " + name(listener) + (bothWays ? " and back" : ""));
        cluster.network().cut(speaker, listener);
        if (bothWays) {
            cluster.network().cut(listener, speaker);
        }
        linger();
        mend();
    }

    /** The node that lags returns just as one that holds what it missed has died. */
    private void killBehindCut() {
        Member lagging = victim();
        cutOff("cut off", lagging, true, true);
        linger();
        kill(anyOf(cluster.others(lagging)));
        mend();
        linger();
    }

    private void reset() {
        Member victim = victim();
        int times = random.nextInt(1, 6);
        stage.say("reset the links of " + name(victim) + ", " + times + " times");
        for (int count = 0; count < times; count++) {
            cluster.others(victim).forEach(other -> cluster.network().reset(victim, other));
            Poll.sleep(Duration.ofMillis(random.nextInt(500)));
        }
    }

    private void empty() {
        Member victim = killForDataLoss();
        stage.say("empty the folder of " + victim);
        victim.empty();
        damaged = null;
        if (random.nextBoolean()) {
            cluster.start(victim);
            linger();
            stage.say("kill -9 " + victim + " during or soon after its repair");
            victim.kill();
        }
    }

    private void damage() {
        damaged = killForDataLoss();
        stage.say("damage " + damaged.damage(random.split()) + " of " + damaged);
    }

    private Member killForDataLoss() {
        Member victim = damaged == null ? victim() : damaged;
        cluster.awaitHealthy();
        kill(victim);
        return victim;
    }

    private void changeMembers() {
        int size = cluster.members().size();
        if (size == MIN_MEMBERS || (size < MAX_MEMBERS && random.nextBoolean())) {
            Member asked = victim();
            stage.say("add a node through " + name(asked));
            stage.say("  " + cluster.add(asked) + " votes");
        } else {
            Member victim = victim();
            Member asked = anyOf(cluster.others(victim));
            stage.say("remove " + name(victim) + " through " + name(asked));
            cluster.remove(victim, asked);
            if (victim.equals(damaged)) {
                damaged = null;
            }
        }
    }

    private void cutOff(String verb, Member victim, boolean outward, boolean inward) {
        boolean wholly = cluster.canIsolate(victim);
        stage.say(verb + " " + name(victim) + (wholly ? "" : ", but for links that bypass the proxies"));
        for (Member other : cluster.others(victim)) {
            if (outward) {
                cluster.network().cut(victim, other);
            }
            if (inward) {
                cluster.network().cut(other, victim);
            }
        }
        // A confirm needs a round trip, so a cut in either direction forbids it.
        if (wholly) {
            stage.history().isolate(victim.id());
        }
    }

    private void mend() {
        stage.history().reunite();
        cluster.network().heal();
    }

    private void kill(Member victim) {
        stage.say("kill -9 " + name(victim));
        victim.kill();
    }

    /** Some faults end before any timeout notices them, and some outlast all. */
    private void linger() {
        Poll.sleep(
                Duration.ofMillis(random.nextInt(3) == 0 ? random.nextInt(100, 2_000) : random.nextInt(2_000, 10_000)));
    }

    private Member victim() {
        return random.nextBoolean() ? leader : anyOf(cluster.members());
    }

    private Member anyOf(List<Member> members) {
        return members.get(random.nextInt(members.size()));
    }

    private String name(Member member) {
        return member.equals(leader) ? member + " (leader)" : member.toString();
    }
}
