package io.millrace.protocol.aws.sns;

import io.millrace.protocol.aws.AwsException;
import io.millrace.protocol.aws.Service;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The actions of SNS. */
public final class Sns {
    static final String NAME = "sns";

    private static final List<String> FOR_SMS = List.of(
            "CheckIfPhoneNumberIsOptedOut",
            "CreateSMSSandboxPhoneNumber",
            "DeleteSMSSandboxPhoneNumber",
            "GetSMSAttributes",
            "GetSMSSandboxAccountStatus",
            "ListOriginationNumbers",
            "ListPhoneNumbersOptedOut",
            "ListSMSSandboxPhoneNumbers",
            "OptInPhoneNumber",
            "SetSMSAttributes",
            "VerifySMSSandboxPhoneNumber");
    private static final List<String> FOR_MOBILE_PUSH = List.of(
            "CreatePlatformApplication",
            "CreatePlatformEndpoint",
            "DeleteEndpoint",
            "DeletePlatformApplication",
            "GetEndpointAttributes",
            "GetPlatformApplicationAttributes",
            "ListEndpointsByPlatformApplication",
            "ListPlatformApplications",
            "SetEndpointAttributes",
            "SetPlatformApplicationAttributes");
    private static final List<String> FOR_DATA_PROTECTION =
            List.of("GetDataProtectionPolicy", "PutDataProtectionPolicy");

    private Sns() {}

    public static Service service() {
        Publishing publishing = new Publishing();
        Subscribing subscribing = new Subscribing();
        Map<String, Service.Action> actions = new HashMap<>();
        actions.put("Publish", publishing::publishOne);
        actions.put("PublishBatch", publishing::publishBatch);
        actions.put("CreateTopic", TopicActions::create);
        actions.put("DeleteTopic", TopicActions::delete);
        actions.put("GetTopicAttributes", TopicActions::getAttributes);
        actions.put("SetTopicAttributes", TopicActions::setAttribute);
        actions.put("Subscribe", subscribing::subscribe);
        actions.put("ConfirmSubscription", Subscribing::confirm);
        actions.put("Unsubscribe", Subscribing::unsubscribe);
        actions.put("GetSubscriptionAttributes", SubscriptionAttributes::get);
        actions.put("SetSubscriptionAttributes", SubscriptionAttributes::set);
        actions.put("ListTopics", Listings::topics);
        actions.put("ListSubscriptions", Listings::subscriptions);
        actions.put("ListSubscriptionsByTopic", Listings::subscriptionsOfTopic);
        actions.put("TagResource", Tags::add);
        actions.put("UntagResource", Tags::remove);
        actions.put("ListTagsForResource", Tags::list);
        actions.put("AddPermission", Permissions::add);
        actions.put("RemovePermission", Permissions::remove);
        refuse(actions, FOR_SMS, "SMS");
        refuse(actions, FOR_MOBILE_PUSH, "mobile push");
        refuse(actions, FOR_DATA_PROTECTION, "data protection");
        return new Service(
                NAME, "2010-03-31", "http://sns.amazonaws.com/doc/2010-03-31/", null, actions, SnsErrors::of);
    }

    private static void refuse(Map<String, Service.Action> actions, List<String> names, String feature) {
        for (String name : names) {
            actions.put(
                    name,
                    request -> CompletableFuture.failedFuture(new AwsException(
                            400, "InvalidAction", name + " is not served, as " + feature + " is not supported.")));
        }
    }
}
