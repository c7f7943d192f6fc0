package io.millrace.protocol.kafka.admin;

import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.Apis;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** There are no ACLs or quotas. Web consoles ask as they start, and get what such a Kafka would say. */
final class AccessApis {
    private AccessApis() {}

    static void addTo(Apis apis) {
        apis.serve(ApiKeys.DESCRIBE_ACLS, DescribeAclsRequestData.class, AccessApis::refuseAcls);
        apis.serve(ApiKeys.CREATE_ACLS, CreateAclsRequestData.class, AccessApis::refuseAcls);
        apis.serve(ApiKeys.DELETE_ACLS, DeleteAclsRequestData.class, AccessApis::refuseAcls);
        apis.serve(
                ApiKeys.DESCRIBE_CLIENT_QUOTAS,
                DescribeClientQuotasRequestData.class,
                (call, request) -> CompletableFuture.completedFuture(
                        new DescribeClientQuotasResponseData().setErrorMessage(null)));
        ScramApis.addTo(apis);
    }

    private static CompletableFuture<ApiMessage> refuseAcls(ApiCall call, ApiMessage request) {
        throw Errors.SECURITY_DISABLED.exception(
                "there are no ACLs: a user's permissions are set with 'millrace permission set'");
    }
}
