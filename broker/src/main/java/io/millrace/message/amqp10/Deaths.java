package io.millrace.message.amqp10;

import io.millrace.message.Death;
import io.millrace.message.amqp091.BrokerHeaders;
import java.util.List;

/** A dead letter's history, in the form that RabbitMQ gives it to AMQP 1.0 receivers. */
final class Deaths {
    static final String ANNOTATION = "x-opt-deaths";

    private Deaths() {}

    static void write(TypeWriter out, List<Death> deaths) {
        int array = out.begin(Codes.ARRAY);
        out.code(Codes.MAP | Codes.WIDE);
        for (Death death : deaths) {
            int map = out.beginElement();
            out.symbol("queue").string(death.queue());
            out.symbol("reason").symbol(BrokerHeaders.reason(death).toString());
            out.symbol("count").fixed(Codes.ULONG, death.count(), 8);
            out.symbol("first-time").timestamp(death.timeMillis());
            out.symbol("exchange").string(death.exchange());
            out.symbol("routing-keys").strings(death.routingKeys());
            out.end(map, 12);
        }
        out.end(array, deaths.size());
    }
}
