package io.millrace.journal.raft;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.WireFormat;
import io.millrace.codec.Encoder;
import io.millrace.journal.peer.Mesh;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;

/**
 * Carries JRaft's requests over the mesh. JRaft connects while it holds its locks, so every peer counts as connected, and
 * a call fails later if it is not. A call has no time-out of its own: it ends with its connection.
 */
final class OutgoingCalls implements RpcClient {
    private static final int DATA_TAG =
            AppendEntriesRequest.DATA_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED;

    private final Mesh mesh;
    private final Elections elections;
    private final BooleanSupplier hasFailed;

    OutgoingCalls(Mesh mesh, Elections elections, BooleanSupplier hasFailed) {
        this.hasFailed = hasFailed;
        this.mesh = mesh;
        this.elections = elections;
    }

    @Override
    public void invokeAsync(
            Endpoint to, Object request, InvokeContext context, InvokeCallback callback, long timeoutMillis)
            throws RemotingException {
        if (hasFailed.getAsBoolean()) {
            throw new RemotingException("this node's journal has failed");
        } else if (request instanceof AppendEntriesRequest append) {
            append(to, append, callback);
        } else if (request instanceof RequestVoteRequest vote) {
            askForVote(to, vote, callback);
        } else if (request instanceof TimeoutNowRequest timeout) {
            call(to, Topic.TIMEOUT_NOW, timeout, TimeoutNowResponse.parser(), callback);
        } else {
            call(
                    to,
                    Topic.INSTALL_SNAPSHOT,
                    (InstallSnapshotRequest) request,
                    InstallSnapshotResponse.parser(),
                    callback);
        }
    }

    @Override
    public Object invokeSync(Endpoint to, Object request, InvokeContext context, long timeoutMillis)
            throws RemotingException {
        throw new RemotingException("no call may block");
    }

    @Override
    public boolean checkConnection(Endpoint to) {
        return true;
    }

    @Override
    public boolean checkConnection(Endpoint to, boolean createIfAbsent) {
        return true;
    }

    @Override
    public void closeConnection(Endpoint to) {}

    @Override
    public void registerConnectEventListener(ReplicatorGroup replicators) {}

    @Override
    public boolean init(RpcOptions options) {
        return true;
    }

    @Override
    public void shutdown() {}

    private void askForVote(Endpoint to, RequestVoteRequest request, InvokeCallback callback) throws RemotingException {
        if (request.getPreVote() && !elections.stand(request)) {
            throw gaveWay();
        }
        call(to, Topic.VOTE, request, RequestVoteResponse.parser(), (response, failure) -> {
            if (!request.getPreVote()) {
                elections.calm();
            }
            callback.complete(response, request.getPreVote() && elections.isYielding() ? gaveWay() : failure);
        });
    }

    /** The entries go out from JRaft's own buffer, as the last field. It keeps that until the callback. */
    private void append(Endpoint to, AppendEntriesRequest request, InvokeCallback callback) {
        byte[] rest = request.toBuilder().clearData().build().toByteArray();
        Encoder prefix = new Encoder(rest.length + 20).raw(rest, 0, rest.length);
        if (request.hasData()) {
            prefix.number(DATA_TAG).number(request.getData().size());
        }
        mesh.call(
                Translation.node(to),
                Topic.APPEND.number(),
                prefix.toArray(),
                request.getData().asReadOnlyByteBuffer(),
                parsing(AppendEntriesResponse.parser(), callback));
    }

    private void call(Endpoint to, Topic topic, Message request, Parser<?> parser, InvokeCallback callback) {
        mesh.call(
                Translation.node(to),
                topic.number(),
                ByteBuffer.wrap(request.toByteArray()),
                parsing(parser, callback));
    }

    private static Mesh.Callback parsing(Parser<?> parser, InvokeCallback callback) {
        return new Mesh.Callback() {
            @Override
            public void onReply(ByteBuffer payload) {
                try {
                    callback.complete(parser.parseFrom(payload), null);
                } catch (InvalidProtocolBufferException e) {
                    callback.complete(null, e);
                }
            }

            @Override
            public void onFailure(String why) {
                callback.complete(null, new RemotingException(why));
            }
        };
    }

    private static RemotingException gaveWay() {
        return new RemotingException("this node gave way to another candidate");
    }
}
