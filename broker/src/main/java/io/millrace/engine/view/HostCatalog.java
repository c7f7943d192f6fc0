package io.millrace.engine.view;

import io.millrace.engine.command.policy.ChangePolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One virtual host of the {@link Catalog}. The broker's own queues, and the default exchange, are not in it. */
public interface HostCatalog {
    Traffic traffic();

    /** Of the default exchange too. */
    Traffic exchangeTraffic(String name);

    /** With the streams, in no defined order. */
    List<String> queueNames();

    @Nullable
    QueueInfo queue(String name);

    List<ConsumerInfo> consumersOf(String queue);

    /** By name. */
    List<String> exchangeNames();

    int exchangeCount();

    @Nullable
    ExchangeInfo exchange(String name);

    /** In no defined order. */
    List<BindingView> bindings();

    List<BindingView> bindingsFrom(String exchange);

    List<BindingView> bindingsTo(String name, boolean isExchange);

    /** As the requests that would set them. */
    List<ChangePolicy> policies();
}
