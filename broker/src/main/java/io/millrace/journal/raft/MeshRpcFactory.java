package io.millrace.journal.raft;

import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.RaftRpcFactory;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;
import org.jspecify.annotations.Nullable;

/** JRaft finds this through a service file, once for the JVM. Each node brings its own connections in its options. */
@SPI(priority = 1)
public final class MeshRpcFactory implements RaftRpcFactory {
    static final class Options extends NodeOptions {
        private final RpcClient client;

        Options(RpcClient client) {
            this.client = client;
        }
    }

    @Override
    public @Nullable ConfigHelper<RpcClient> defaultJRaftClientConfigHelper(RpcOptions options) {
        return new ClientHolder(((Options) options).client);
    }

    @Override
    public RpcClient createRpcClient(ConfigHelper<RpcClient> helper) {
        return ((ClientHolder) helper).client();
    }

    @Override
    public RpcServer createRpcServer(Endpoint endpoint, ConfigHelper<RpcServer> helper) {
        throw new UnsupportedOperationException("requests go from the mesh straight to their node");
    }

    @Override
    public void registerProtobufSerializer(String className, Object... arguments) {}

    private record ClientHolder(RpcClient client) implements ConfigHelper<RpcClient> {
        @Override
        public void config(RpcClient instance) {}
    }
}
