/** The values that the sink's insides and the {@code millrace} command both work with. */
package dev.millrace.sink.api.model;
