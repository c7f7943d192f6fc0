package io.millrace.node;

import io.millrace.engine.command.Configure;
import io.millrace.store.activity.ActivityLimits;
import java.util.Set;

/**
 * What an operator and the machine decide about a node.
 *
 * @param skippedCommands commands that are not to be applied, as {@link CommandFailedException} names them
 */
public record NodeSettings(
        int nodeId, Configure engine, Set<String> skippedCommands, Budgets budgets, ActivityLimits activity) {}
