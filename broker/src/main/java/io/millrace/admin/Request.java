package io.millrace.admin;

import io.netty.handler.codec.http.HttpRequest;

/** A whole request. */
record Request(HttpRequest head, byte[] body) {}
