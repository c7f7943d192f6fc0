package io.millrace.examples.spring;

/** It travels as JSON. */
public record Order(String id, String item, int quantity) {}
