package io.millrace.admin.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.admin.HttpRefusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.policy.ImportDefinitions;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.node.Authenticator;
import io.millrace.sim.FuzzInput;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine stands alone, and no component takes parameters, so a shovel in a file connects to nothing. */
class DefinitionsFuzzTest {
    private static final Authenticator AUTHENTICATOR = Authenticator.only("guest", "guest");

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aFileIsRefusedOrLeavesAnEngineThatCanStartAgain(byte[] input) {
        ImportDefinitions request;
        try {
            request = new DefinitionsFile(Input.ofFile(FuzzInput.bytes(input)), Map.of(), null, null)
                    .toRequest(AUTHENTICATOR, null);
        } catch (HttpRefusal refusal) {
            assertThat(Import.reasonOf(refusal)).isNotBlank();
            return;
        }
        SteppedEngine engine = new SteppedEngine();
        try {
            engine.call(request);
        } catch (RefusedException e) {
            assertThat(e.refusal().text()).isNotBlank();
        }
        engine.reload();
        engine.pass(1_000);
    }

    static Stream<byte[]> seeds() {
        return Stream.of("""
                {'users':[{'name':'u','password_hash':'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA','hashing_algorithm':'rabbit_password_hashing_sha256',
                'tags':['management'],'limits':{'max-connections':1}}],'vhosts':[{'name':'v','default_queue_type':'quorum'}],
                'permissions':[{'user':'u','vhost':'v','configure':'^a','write':'.*','read':''}],
                'topic_permissions':[{'user':'u','vhost':'v','exchange':'x','write':'{username}','read':'.*'}],
                'parameters':[{'vhost':'v','component':'vhost-limits','name':'limits','value':{'max-queues':1}}],
                'global_parameters':[{'name':'cluster_name','value':'c'}]}""", """
                {'policies':[{'vhost':'/','name':'p','pattern':'^q','apply-to':'all','priority':1,'definition':{'message-ttl':5,'expires':9}}],
                'exchanges':[{'vhost':'/','name':'x','type':'headers','durable':true,'arguments':{'alternate-exchange':'y'}}],
                'queues':[{'vhost':'/','name':'q','arguments':{'x-max-priority':2,'x-queue-type':'classic'},'labels':{'a':'b'}}],
                'bindings':[{'vhost':'/','source':'x','destination':'q','destination_type':'queue','arguments':{'x-match':'any','n':[1.5]}}]}""", """
                {'queues':[{'vhost':'/','name':'s','type':'stream','arguments':{'x-max-age':'1D'},'settings':{'retention.ms':'5'}},
                {'vhost':'/','name':'q','arguments':{'x-source-stream':'s'}}]}""").map(text -> text.replace('\'', '"').getBytes(UTF_8));
    }
}
