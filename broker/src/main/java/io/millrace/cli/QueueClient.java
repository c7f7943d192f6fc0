package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.QueueApi;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;

/** Calls the routes of {@link QueueApi} for one queue. */
record QueueClient(AdminClient client, String host, String queue) {
    QueueApi.Status status() throws InterruptedException {
        return client.call(request("status").GET(), QueueApi.Status.class);
    }

    void setPaused(boolean paused) throws InterruptedException {
        client.call(request("paused").method(paused ? "PUT" : "DELETE", BodyPublishers.noBody()));
    }

    void rewind(String position) throws InterruptedException {
        client.call(AdminClient.put(request("position"), new QueueApi.Position(position)));
    }

    QueueApi.Progress redrive(QueueApi.Plan plan) throws InterruptedException {
        return client.call(AdminClient.put(request("redrive"), plan), QueueApi.Progress.class);
    }

    QueueApi.Progress cancelRedrive() throws InterruptedException {
        return client.call(request("redrive").DELETE(), QueueApi.Progress.class);
    }

    private HttpRequest.Builder request(String part) {
        return client.request(QueueApi.PATH + segment(host) + "/" + segment(queue) + "/" + part);
    }

    private static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }
}
