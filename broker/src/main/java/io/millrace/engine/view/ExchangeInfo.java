package io.millrace.engine.view;

import io.millrace.engine.command.DeclareExchange;

public record ExchangeInfo(DeclareExchange declaration, Ruling ruling) {}
