package io.millrace.faults;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Real nodes on loopback. One thread drives it. Its processes end when it is closed, or else when this JVM does. */
public final class Cluster implements AutoCloseable {
    /** Only proxied links can be cut. Direct ones leave timings undisturbed. */
    public enum Links {
        DIRECT,
        PROXIED
    }

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;
    private final Launch launch;
    private final Links links;
    private final Ports ports = new Ports();
    private final Network network = new Network(ports);
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final List<Member> everyone = new CopyOnWriteArrayList<>();

    /** The members that each one's list named at its last start. It reaches later ones past the proxies. */
    private final Map<Member, List<Member>> listed = new HashMap<>();

    private final Thread exitHook = new Thread(this::end, "cluster-exit");
    private boolean ended;

    private Cluster(Path folder, Launch launch, Links links) {
        this.folder = folder;
        this.launch = launch;
        this.links = links;
        Runtime.getRuntime().addShutdownHook(exitHook);
    }

    /** Returns once all are ready. The folder must exist, and takes each node's data and log. */
    public static Cluster found(Path folder, int size, Launch launch, Links links) {
        Cluster cluster = new Cluster(folder, launch, links);
        try {
            for (int count = 0; count < size; count++) {
                cluster.enrol();
            }
            cluster.startStopped();
            cluster.awaitHealthy();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    public List<Member> members() {
        return List.copyOf(members);
    }

    public List<Member> others(Member excepted) {
        return members.stream().filter(member -> !member.equals(excepted)).toList();
    }

    public Network network() {
        if (links != Links.PROXIED) {
            throw new IllegalStateException("this cluster's links are direct");
        }
        return network;
    }

    /** Whether all of a member's links pass through proxies, which is not so until all have restarted since it joined. */
    public boolean canIsolate(Member member) {
        return links == Links.PROXIED
                && listed.get(member).containsAll(members)
                && members.stream().allMatch(other -> listed.get(other).contains(member));
    }

    /** Starts it with a list of the present members, and does not wait. */
    public synchronized void start(Member member) {
        if (ended) {
            throw new IllegalStateException("the cluster has ended");
        }
        listed.put(member, members());
        member.start(members.stream()
                .map(peer -> peer.id() + "@" + address(member, peer))
                .collect(Collectors.joining(",")));
    }

    public void startStopped() {
        members.stream().filter(member -> !member.isStarted()).forEach(this::start);
    }

    /** SIGKILL to all, before waiting for any. */
    public void killAll() {
        members.stream().map(Member::beginKill).toList().forEach(CompletableFuture::join);
    }

    /** Waits for a node that says that it leads. */
    public Member leader() {
        AtomicReference<Member> leader = new AtomicReference<>();
        Poll.until("a leader", PATIENCE, () -> {
            members.stream().filter(Cluster::leads).findFirst().ifPresent(leader::set);
            return leader.get() != null;
        });
        return leader.get();
    }

    public Member follower() {
        return others(leader()).stream().filter(Member::isStarted).findFirst().orElseThrow();
    }

    public void awaitHealthy() {
        awaitHealthy(PATIENCE);
    }

    /** Waits until every member is ready, and the leader counts them all as voters. */
    public void awaitHealthy(Duration patience) {
        if (!Poll.within(patience, this::isHealthy)) {
            throw new IllegalStateException(
                    "not all members were ready after %d s: %s".formatted(patience.toSeconds(), describe()));
        }
    }

    /** Starts a new node, has the given member add it, and returns it once it votes. */
    public Member add(Member asked) {
        Member added = enrol();
        start(added);
        Poll.until(
                added + " to be added",
                PATIENCE,
                () -> asked.admin().add(added.id(), address(added, added))
                        || sees(asked, status -> status.isReadyVoter(added.id())));
        return added;
    }

    /** Has another member remove it, and then kills it. */
    public void remove(Member removed, Member asked) {
        Poll.until(
                removed + " to be removed",
                PATIENCE,
                () -> sees(
                                asked,
                                status -> status.leader() != 0
                                        && status.member(removed.id()).isEmpty())
                        || asked.admin().remove(removed.id()));
        members.remove(removed);
        removed.kill();
    }

    /** See {@link Member#complaints}. Former members count too. */
    public List<String> complaints() {
        return everyone.stream().flatMap(member -> member.complaints().stream()).toList();
    }

    @Override
    public void close() {
        end();
        Runtime.getRuntime().removeShutdownHook(exitHook);
    }

    private synchronized void end() {
        ended = true;
        everyone.forEach(Member::kill);
        network.close();
    }

    private Member enrol() {
        Member member = new Member(everyone.size() + 1, launch, folder, ports);
        everyone.add(member);
        members.add(member);
        return member;
    }

    private String address(Member caller, Member target) {
        boolean direct = links == Links.DIRECT || caller.equals(target);
        return Ports.HOST + ":"
                + (direct ? target.peerPort() : network.proxy(caller, target).port());
    }

    private boolean isHealthy() {
        return members.stream().allMatch(Member::isReady) && members.stream().anyMatch(this::leadsAll);
    }

    private boolean leadsAll(Member leader) {
        return sees(
                leader,
                status -> status.leader() == leader.id()
                        && members.stream().allMatch(member -> status.isReadyVoter(member.id())));
    }

    private String describe() {
        return members.stream()
                .map(member -> member + " sees "
                        + member.admin().status().map(Object::toString).orElse("nothing"))
                .collect(Collectors.joining("; "));
    }

    private static boolean leads(Member member) {
        return sees(member, status -> status.leader() == member.id());
    }

    private static boolean sees(Member member, Predicate<ClusterStatus> expected) {
        return member.isStarted() && member.admin().status().filter(expected).isPresent();
    }
}
