package io.millrace.journal.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.journal.Journal;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.Manifest;
import io.millrace.journal.MemberFolder;
import io.millrace.journal.Membership;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Voter;
import io.millrace.journal.peer.Mesh;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FuzzInput;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.provider.MethodSource;

/** An input is a topic's number and a payload. Neither the group nor the mesh is started, so nothing is dialled. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RaftCallFuzzTest {
    private static final Voter OTHER = new Voter(2, 1);
    private static final Manifest MANIFEST = new Manifest(5, 1, new Membership(List.of(OTHER), List.of(OTHER)));

    private final ReplicaLog log = openLog();
    private final Roles roles = new Roles(Set.of(1));
    private final Mesh mesh = new Mesh(
            new MeshSettings(
                    1,
                    new TreeMap<>(Map.of(1, new PeerAddress("127.0.0.1", 1))),
                    InetAddress.getLoopbackAddress(),
                    "",
                    null),
            log.identity());
    private final RaftGroup group =
            new RaftGroup(log, mesh, roles, Runnable::run, answering(Journal.Listener.class, null), failure -> {});
    private final NodeImpl stopped = new NodeImpl("stopped", Translation.peer(log.self()));
    private final IncomingCalls refused = callsTo(answering(
            RaftServerService.class,
            RequestVoteResponse.newBuilder().setTerm(1).setGranted(false).build()));

    @AfterAll
    void close() {
        mesh.close();
        log.close();
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyBytesAreAnsweredOrMalformed(byte[] input) {
        ByteBuffer payload = ByteBuffer.wrap(FuzzInput.bytes(input));
        Topic topic = payload.hasRemaining() ? Topic.withNumber(payload.get()) : null;
        Answers answers = new Answers();
        try {
            if (topic == Topic.COMMIT) {
                group.onCommit(payload.slice());
            } else if (topic == Topic.CHANGE_MEMBERS) {
                group.onCall(OTHER.node(), topic, payload.slice(), answers);
            } else if (topic != null) {
                refused.answer(OTHER.node(), topic, payload.slice(), answers);
                assertThat(answers.given).hasSize(1);
            }
        } catch (MalformedException e) {
            assertThat(e).message().isNotBlank();
        }
    }

    @Test
    void soAreGoodCallsWithAByteChangedOrTheirEndCutOff() {
        Random random = new Random(1);
        List<byte[]> seeds = seeds().toList();
        for (int i = 0; i < 3_000; i++) {
            byte[] input = seeds.get(i % seeds.size()).clone();
            int position = random.nextInt(input.length);
            input[position] = (byte) random.nextInt();
            anyBytesAreAnsweredOrMalformed(random.nextInt(8) == 0 ? Arrays.copyOf(input, position) : input);
        }
    }

    @Test
    void aVoteThatReachesRaftWhileItDoesNotRunFailsWithItsReason() {
        Answers answers = new Answers();
        for (boolean preVote : List.of(true, false)) {
            callsTo(stopped).answer(OTHER.node(), Topic.VOTE, ByteBuffer.wrap(vote(preVote)), answers);
        }

        assertThat(answers.given).hasSize(2).allMatch(why -> why.contains("not in active state"));
    }

    Stream<byte[]> seeds() {
        String sender = Translation.peer(OTHER).toString();
        EntryMeta entry = EntryMeta.newBuilder()
                .setTerm(1)
                .setType(EntryType.ENTRY_TYPE_DATA)
                .setDataLen(2)
                .build();
        return Stream.of(
                input(Topic.COMMIT, new Encoder().number(6).number(1).toArray()),
                input(Topic.CHANGE_MEMBERS, new Encoder().number(2).flag(false).toArray()),
                input(
                        Topic.CHANGE_MEMBERS,
                        new Encoder()
                                .number(3)
                                .flag(true)
                                .text("127.0.0.1")
                                .number(1)
                                .toArray()),
                input(Topic.VOTE, vote(true)),
                input(Topic.VOTE, vote(false)),
                input(
                        Topic.APPEND,
                        AppendEntriesRequest.newBuilder()
                                .setGroupId("")
                                .setServerId(sender)
                                .setPeerId(self())
                                .setTerm(1)
                                .setPrevLogTerm(1)
                                .setPrevLogIndex(MANIFEST.index() - 1)
                                .setCommittedIndex(0)
                                .addAllEntries(List.of(entry, entry))
                                .setData(ByteString.copyFromUtf8("abcd"))
                                .build()
                                .toByteArray()),
                input(
                        Topic.TIMEOUT_NOW,
                        TimeoutNowRequest.newBuilder()
                                .setGroupId("")
                                .setServerId(sender)
                                .setPeerId(self())
                                .setTerm(1)
                                .build()
                                .toByteArray()),
                input(
                        Topic.INSTALL_SNAPSHOT,
                        InstallSnapshotRequest.newBuilder()
                                .setGroupId("")
                                .setServerId(sender)
                                .setPeerId(self())
                                .setTerm(1)
                                .setUri("")
                                .setMeta(Translation.meta(MANIFEST))
                                .build()
                                .toByteArray()));
    }

    private byte[] vote(boolean preVote) {
        return RequestVoteRequest.newBuilder()
                .setGroupId("")
                .setServerId(Translation.peer(OTHER).toString())
                .setPeerId(self())
                .setTerm(2)
                .setLastLogTerm(1)
                .setLastLogIndex(9)
                .setPreVote(preVote)
                .build()
                .toByteArray();
    }

    private String self() {
        return Translation.peer(log.self()).toString();
    }

    private IncomingCalls callsTo(RaftServerService raft) {
        return new IncomingCalls(
                raft,
                log,
                roles,
                new Elections(stopped, 1, mesh.loop()),
                new Snapshots(MANIFEST),
                install -> install.accept().run());
    }

    private static byte[] input(Topic topic, byte[] payload) {
        return ByteBuffer.allocate(1 + payload.length)
                .put((byte) topic.number())
                .put(payload)
                .array();
    }

    private static ReplicaLog openLog() {
        Dice dice = new Dice(1);
        JournalFolder folder = new JournalFolder(
                new FakeDisk(dice.fork()), new Journal.Sizes(8 << 10, 2, 0), Runnable::run, dice.generator());
        ReplicaLog log = new MemberFolder(folder, 1).join(7);
        log.restartAt(MANIFEST);
        return log;
    }

    /** Each of its methods only returns this. */
    private static <T> T answering(Class<T> type, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> answer));
    }

    private static final class Answers implements Mesh.Reply {
        final List<String> given = new ArrayList<>();

        @Override
        public void send(byte[] payload) {
            given.add("a response");
        }

        @Override
        public void fail(String why) {
            given.add(why);
        }
    }
}
