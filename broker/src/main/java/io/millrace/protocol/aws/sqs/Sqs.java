package io.millrace.protocol.aws.sqs;

import io.millrace.protocol.aws.Service;
import java.util.HashMap;
import java.util.Map;

/** The actions of SQS. */
public final class Sqs {
    static final String NAME = "sqs";

    private Sqs() {}

    public static Service service() {
        KnownQueues known = new KnownQueues();
        Map<String, Service.Action> actions = new HashMap<>();
        actions.put("SendMessage", known.serving(Sending::sendOne));
        actions.put("SendMessageBatch", known.serving(Sending::sendBatch));
        actions.put("ReceiveMessage", known.serving(Receiving::receive));
        actions.put("DeleteMessage", known.serving(Settling.DELETE::settleOne));
        actions.put("DeleteMessageBatch", known.serving(Settling.DELETE::settleBatch));
        actions.put("ChangeMessageVisibility", known.serving(Settling.CHANGE_VISIBILITY::settleOne));
        actions.put("ChangeMessageVisibilityBatch", known.serving(Settling.CHANGE_VISIBILITY::settleBatch));
        actions.put("CreateQueue", QueueActions::create);
        actions.put("DeleteQueue", request -> QueueActions.clear(request, true));
        actions.put("PurgeQueue", request -> QueueActions.clear(request, false));
        actions.put("GetQueueUrl", QueueActions::getUrl);
        actions.put("GetQueueAttributes", QueueActions::getAttributes);
        actions.put("SetQueueAttributes", QueueActions::setAttributes);
        actions.put("ListQueues", Listings::queues);
        actions.put("ListDeadLetterSourceQueues", Listings::deadLetterSources);
        actions.put("StartMessageMoveTask", MoveTasks::start);
        actions.put("CancelMessageMoveTask", MoveTasks::cancel);
        actions.put("ListMessageMoveTasks", MoveTasks::list);
        actions.put("TagQueue", Tags::add);
        actions.put("UntagQueue", Tags::remove);
        actions.put("ListQueueTags", Tags::list);
        actions.put("AddPermission", Permissions::add);
        actions.put("RemovePermission", Permissions::remove);
        return new Service(
                NAME, "2012-11-05", "http://queue.amazonaws.com/doc/2012-11-05/", "AmazonSQS.", actions, SqsErrors::of);
    }
}
