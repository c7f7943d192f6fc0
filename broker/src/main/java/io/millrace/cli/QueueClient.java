package io.millrace.cli;

import io.millrace.admin.QueueApi;
import io.millrace.codec.PathSegment;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;

/** Calls the routes of one queue or stream. */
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

    /** @param part may end with a query */
    <T extends Record> T get(String part, Class<T> type) throws InterruptedException {
        return client.call(request(part).GET(), type);
    }

    <T extends Record> T post(String part, Record body, Class<T> type) throws InterruptedException {
        return client.call(AdminClient.post(request(part), body), type);
    }

    HttpRequest.Builder request(String part) {
        return client.request(QueueApi.PATH + PathSegment.escape(host) + "/" + PathSegment.escape(queue) + "/" + part);
    }
}
