package io.millrace.federation;

import io.millrace.node.Node;
import io.netty.channel.EventLoop;

/** What all the links of a node share. They all run on the one loop. */
record Surroundings(Node node, EventLoop loop, Dialler dialler, Runnable onChange) {}
