/** All that the {@code millrace} command may use of the sink, together with the values in {@code api.model}. */
package dev.millrace.sink.api;
