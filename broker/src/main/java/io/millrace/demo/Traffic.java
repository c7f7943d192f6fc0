package io.millrace.demo;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeoutException;

/** A shop's traffic, as the user guest, until it is closed. */
public final class Traffic implements AutoCloseable {
    private final Crew crew = new Crew();
    private final Shop shop;

    private Traffic(InetSocketAddress amqp) {
        this.shop = new Shop(amqp, crew);
    }

    /** When it returns, the queues exist and the first orders are on their way. */
    public static Traffic start(InetSocketAddress amqp, InetSocketAddress kafka) {
        Traffic traffic = new Traffic(amqp);
        try {
            traffic.shop.open();
        } catch (IOException | TimeoutException e) {
            traffic.close();
            throw new IllegalStateException("the demo's clients could not start: " + e, e);
        }
        new Clicks(kafka, traffic.crew).start();
        return traffic;
    }

    @Override
    public void close() {
        crew.close();
        shop.close();
    }
}
