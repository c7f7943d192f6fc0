package io.millrace.journal.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import io.millrace.codec.MalformedException;
import io.millrace.journal.Manifest;
import io.millrace.journal.ReplicaLog;
import io.millrace.journal.Role;
import io.millrace.journal.peer.Mesh;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands other nodes' requests to JRaft, on the mesh's loop. */
final class IncomingCalls {
    private final RaftServerService raft;
    private final ReplicaLog log;
    private final Roles roles;
    private final String self;
    private final Elections elections;
    private final Snapshots snapshots;
    private final Consumer<Compaction.Install> installs;

    IncomingCalls(
            RaftServerService raft,
            ReplicaLog log,
            Roles roles,
            Elections elections,
            Snapshots snapshots,
            Consumer<Compaction.Install> installs) {
        this.raft = raft;
        this.log = log;
        this.roles = roles;
        this.self = Translation.peer(log.self()).toString();
        this.elections = elections;
        this.snapshots = snapshots;
        this.installs = installs;
    }

    void answer(int from, Topic topic, ByteBuffer payload, Mesh.Reply reply) {
        // The entries then point into the payload until JRaft copies them.
        CodedInputStream in = UnsafeByteOperations.unsafeWrap(payload).newCodedInput();
        in.enableAliasing(true);
        try {
            switch (topic) {
                case APPEND -> append(AppendEntriesRequest.parseFrom(in), reply);
                case VOTE -> vote(from, RequestVoteRequest.parseFrom(in), reply);
                case TIMEOUT_NOW -> timeoutNow(TimeoutNowRequest.parseFrom(in), reply);
                case INSTALL_SNAPSHOT -> install(InstallSnapshotRequest.parseFrom(in), reply);
                default -> reply.fail(topic + " is not a call");
            }
        } catch (IOException e) {
            reply.fail("the request cannot be read: " + e.getMessage());
        }
    }

    private void append(AppendEntriesRequest request, Mesh.Reply reply) {
        if (isForUs(request.getPeerId(), reply)) {
            checkSizes(request);
            elections.calm();
            respond(
                    reply,
                    AppendEntriesResponse.getDefaultInstance(),
                    done -> raft.handleAppendEntriesRequest(CoveredEntries.skip(request, log.manifest()), done));
        }
    }

    /** JRaft allocates what each entry claims before it looks at the data. */
    private static void checkSizes(AppendEntriesRequest request) {
        long left = request.getData().size();
        for (EntryMeta entry : request.getEntriesList()) {
            if (entry.getDataLen() < 0 || entry.getDataLen() > left) {
                throw new MalformedException("the entries of a request are longer than its data");
            }
            left -= entry.getDataLen();
        }
    }

    private void vote(int candidate, RequestVoteRequest request, Mesh.Reply reply) {
        if (!isForUs(request.getPeerId(), reply)) {
            return;
        }
        if (!request.getPreVote()) {
            elections.calm();
            send(reply, raft.handleRequestVoteRequest(request));
        } else if (elections.outranks(candidate, request)) {
            reply.fail("this node stands too");
        } else {
            send(reply, preVote(request));
        }
    }

    private Message preVote(RequestVoteRequest request) {
        Message response = raft.handlePreVoteRequest(request);
        if (response instanceof RequestVoteResponse vote && (vote.getGranted() || isFitStranger(request))) {
            elections.giveWay();
            return vote.toBuilder().setGranted(true).build();
        }
        return response;
    }

    /**
     * JRaft refuses the pre-vote of a candidate that it does not know as a voter. But that may have joined while this node
     * was away, and the two may be all that is left. A removed node gains nothing, as its log lacks what followed.
     */
    private boolean isFitStranger(RequestVoteRequest request) {
        long lastIndex = log.lastIndex();
        long lastTerm = log.termAt(lastIndex);
        return roles.current().leader() == Role.NO_LEADER
                && !log.membership().voters().contains(Translation.voter(request.getServerId()))
                && request.getTerm() >= log.term()
                && (request.getLastLogTerm() > lastTerm
                        || (request.getLastLogTerm() == lastTerm && request.getLastLogIndex() >= lastIndex));
    }

    private void timeoutNow(TimeoutNowRequest request, Mesh.Reply reply) {
        if (isForUs(request.getPeerId(), reply)) {
            respond(
                    reply,
                    TimeoutNowResponse.getDefaultInstance(),
                    done -> raft.handleTimeoutNowRequest(request, done));
        }
    }

    /** JRaft sees it only once this node has a checkpoint that covers it. Heartbeats go on meanwhile. */
    private void install(InstallSnapshotRequest request, Mesh.Reply reply) {
        if (!isForUs(request.getPeerId(), reply)) {
            return;
        }
        Manifest manifest = Translation.manifest(request.getMeta());
        Runnable accept = () -> {
            snapshots.offer(manifest);
            respond(
                    reply,
                    InstallSnapshotResponse.getDefaultInstance(),
                    done -> raft.handleInstallSnapshot(request, done));
        };
        if (request.getTerm() < log.term()) {
            reply.fail("that term is over");
        } else {
            installs.accept(new Compaction.Install(
                    request.getTerm(), manifest, accept, () -> reply.fail("a later snapshot has come")));
        }
    }

    /** JRaft does not look. A node that has lost its folder must not answer for the voter that it was. */
    private boolean isForUs(String addressee, Mesh.Reply reply) {
        if (!addressee.equals(self)) {
            reply.fail("this is " + self);
        }
        return addressee.equals(self);
    }

    /** A handler either returns its response, or returns null and gives it to the closure. */
    private static void respond(
            Mesh.Reply reply, Message blank, Function<RpcRequestClosure, @Nullable Message> handler) {
        RpcRequestClosure done = new RpcRequestClosure(new Responder(reply), blank);
        Message response = handler.apply(done);
        if (response != null) {
            done.sendResponse(response);
        }
    }

    /** JRaft refuses with a message of another type, as when it is stopping. The caller could not read that. */
    private static void send(Mesh.Reply reply, Message response) {
        if (response instanceof ErrorResponse error) {
            reply.fail(error.getErrorMsg());
        } else {
            reply.send(response.toByteArray());
        }
    }

    private record Responder(Mesh.Reply reply) implements RpcContext {
        @Override
        public void sendResponse(Object response) {
            send(reply, (Message) response);
        }

        @Override
        public @Nullable Connection getConnection() {
            return null;
        }

        @Override
        public String getRemoteAddress() {
            return "";
        }
    }
}
