package io.millrace.protocol.kafka;

import io.millrace.server.TestServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;

/** A socket that sends whatever it is told to. */
public final class RawClient implements AutoCloseable {
    /** The last that name a topic, and not its id. */
    static final int PRODUCE_VERSION = 12;

    static final int FETCH_VERSION = 12;

    private final Socket socket;
    private final DataInputStream in;

    public RawClient(int port) throws IOException {
        socket = new Socket(TestServer.address(), port);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
    }

    public MetadataResponseData create(String... topics) throws IOException {
        return (MetadataResponseData) ask(Wire.metadata(topics), 12).data();
    }

    /** To the first partition. */
    public PartitionProduceResponse produce(String topic, String... values) throws IOException {
        return produce(Wire.produce(topic, Wire.batch(values)), PRODUCE_VERSION);
    }

    /** From the first partition, without waiting. */
    public FetchResponseData.PartitionData fetch(String topic, long offset) throws IOException {
        return fetched(ask(Wire.fetch(topic, offset), FETCH_VERSION));
    }

    /** Does not wait for the response, which {@link #fetched()} takes. */
    public void beginFetch(String topic, long offset) throws IOException {
        send(Wire.frame(Wire.fetch(topic, offset), FETCH_VERSION));
    }

    public FetchResponseData.PartitionData fetched() throws IOException {
        return fetched(receive(ApiKeys.FETCH, FETCH_VERSION));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    PartitionProduceResponse produce(ProduceRequestData request, int version) throws IOException {
        return ((ProduceResponseData) ask(request, version).data())
                .responses()
                .iterator()
                .next()
                .partitionResponses()
                .get(0);
    }

    AbstractResponse ask(ApiMessage request, int version) throws IOException {
        send(Wire.frame(request, version));
        return receive(ApiKeys.forId(request.apiKey()), version);
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    AbstractResponse receive(ApiKeys api, int version) throws IOException {
        return Wire.response(api, version, in.readNBytes(in.readInt()));
    }

    void stopSending() throws IOException {
        socket.shutdownOutput();
    }

    /** Sends these bytes, and returns whether the server then hangs up without a response. */
    boolean isClosedBy(byte[] bytes) throws IOException {
        try {
            send(bytes);
            return in.read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private static FetchResponseData.PartitionData fetched(AbstractResponse response) {
        return ((FetchResponseData) response.data())
                .responses()
                .get(0)
                .partitions()
                .get(0);
    }
}
