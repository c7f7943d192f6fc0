package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.server.TestServer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.NodeList;

/** One HTTP connection, for requests that no current client would send. */
public final class RawHttp implements AutoCloseable {
    /** The names of its headers are in lower case. */
    public record Response(int status, Map<String, String> headers, String body) {
        /** The text of each element of this name. */
        public List<String> xml(String element) throws Exception {
            NodeList found = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(body.getBytes(UTF_8)))
                    .getElementsByTagName(element);
            return IntStream.range(0, found.getLength())
                    .mapToObj(i -> found.item(i).getTextContent())
                    .toList();
        }
    }

    private final Socket socket;
    private final InputStream in;

    public RawHttp(TestServer server) throws IOException {
        this(server.awsPort());
    }

    public RawHttp(int port) throws IOException {
        socket = new Socket(TestServer.address(), port);
        socket.setSoTimeout(30_000);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** Each header is a whole line. */
    public static String post(String path, String body, String... headers) {
        return "POST " + path + " HTTP/1.1\r\n"
                + Arrays.stream(headers).map(header -> header + "\r\n").collect(Collectors.joining())
                + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body;
    }

    public static String jsonRequest(String action, String body) {
        return post("/", body, "X-Amz-Target: AmazonSQS." + action);
    }

    public Response json(String action, String body) throws IOException {
        return exchange(jsonRequest(action, body));
    }

    /** Each parameter is written as {@code name=value}, not yet encoded. */
    public Response query(String path, String... parameters) throws IOException {
        return exchange(post(
                path,
                Arrays.stream(parameters)
                        .map(parameter -> parameter.split("=", 2))
                        .map(pair -> pair[0] + "=" + URLEncoder.encode(pair[1], UTF_8))
                        .collect(Collectors.joining("&"))));
    }

    public Response exchange(String request) throws IOException {
        send(request);
        return read();
    }

    public void send(String text) throws IOException {
        send(text.getBytes(UTF_8));
    }

    public void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    public Response read() throws IOException {
        int status = Integer.parseInt(line().split(" ", 3)[1]);
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] pair = line.split(": ", 2);
            headers.put(pair[0].toLowerCase(Locale.ROOT), pair[1]);
        }
        int length = Integer.parseInt(headers.getOrDefault("content-length", "0"));
        return new Response(status, headers, new String(in.readNBytes(length), UTF_8));
    }

    public boolean isClosedByServer() throws IOException {
        return in.read() < 0;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the server has closed the connection");
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
