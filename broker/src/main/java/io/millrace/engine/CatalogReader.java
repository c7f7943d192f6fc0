package io.millrace.engine;

import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.policy.Parameters;
import io.millrace.engine.queue.Inventory;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.routing.Destination;
import io.millrace.engine.routing.Exchange;
import io.millrace.engine.session.Client;
import io.millrace.engine.view.BindingView;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.ClientView;
import io.millrace.engine.view.ConsumerInfo;
import io.millrace.engine.view.Duty;
import io.millrace.engine.view.ExchangeInfo;
import io.millrace.engine.view.HostCatalog;
import io.millrace.engine.view.Parameter;
import io.millrace.engine.view.QueueInfo;
import io.millrace.engine.view.SessionInfo;
import io.millrace.engine.view.Traffic;
import io.millrace.engine.view.Watch;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Shows the whole engine to surveys. */
record CatalogReader(
        Map<String, VirtualHost> hostsByName,
        Map<Long, Client> clientsByNumber,
        Duties allDuties,
        Parameters allParameters)
        implements Catalog {

    @Override
    public @Nullable HostCatalog host(String name) {
        VirtualHost host = hostsByName.get(name);
        return host == null ? null : new Host(host, new Inventory(host));
    }

    @Override
    public List<Parameter> parameters() {
        return allParameters.list();
    }

    @Override
    public SortedMap<String, Duty> duties() {
        return allDuties.view();
    }

    @Override
    public void watchParameters(Watch watch) {
        allParameters.watch(watch);
    }

    @Override
    public List<ClientView> clients() {
        return clientsByNumber.values().stream()
                .filter(Client::isListed)
                .map(ClientView.class::cast)
                .toList();
    }

    @Override
    public @Nullable List<SessionInfo> sessionsOf(long number) {
        Client client = clientsByNumber.get(number);
        return client == null ? null : client.summariseSessions();
    }

    private record Host(VirtualHost host, Inventory inventory) implements HostCatalog {
        @Override
        public Traffic traffic() {
            return host.meter().traffic();
        }

        @Override
        public Traffic exchangeTraffic(String name) {
            Meter meter = host.router().meterOf(name);
            return meter == null ? Traffic.NONE : meter.traffic();
        }

        @Override
        public List<String> queueNames() {
            return inventory.names();
        }

        @Override
        public @Nullable QueueInfo queue(String name) {
            return inventory.describe(name);
        }

        @Override
        public List<ConsumerInfo> consumersOf(String queue) {
            return inventory.consumersOf(queue);
        }

        @Override
        public List<String> exchangeNames() {
            return List.copyOf(host.router().names());
        }

        @Override
        public int exchangeCount() {
            return host.router().names().size();
        }

        @Override
        public @Nullable ExchangeInfo exchange(String name) {
            Exchange exchange = findExchange(name);
            return exchange == null ? null : new ExchangeInfo(exchange.declaration(), exchange.ruling());
        }

        @Override
        public List<BindingView> bindings() {
            return host.router().listBindings();
        }

        @Override
        public List<BindingView> bindingsFrom(String name) {
            Exchange exchange = findExchange(name);
            return exchange == null ? List.of() : host.router().listBindingsFrom(exchange);
        }

        @Override
        public List<BindingView> bindingsTo(String name, boolean isExchange) {
            Destination destination = isExchange ? findExchange(name) : inventory.find(name);
            return destination == null ? List.of() : host.router().listBindingsTo(destination);
        }

        @Override
        public List<ChangePolicy> policies() {
            return host.policies().list();
        }

        private @Nullable Exchange findExchange(String name) {
            return name.isEmpty() ? null : host.router().find(name);
        }
    }
}
