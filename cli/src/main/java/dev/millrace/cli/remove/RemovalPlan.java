package dev.millrace.cli.remove;

import java.io.PrintWriter;
import java.util.List;

/**
 * What {@code remove} deletes, and what it spares.
 *
 * @param connectors with the sink last, since a removal that is interrupted goes on by the sink's name
 * @param kept a sentence for each thing that stays because something else needs it
 */
record RemovalPlan(List<String> connectors, List<String> topics, List<String> indices, List<String> kept) {
    void print(PrintWriter out) {
        connectors.forEach(name -> out.println("connector " + name + ", with its offsets"));
        topics.forEach(name -> out.println("topic " + name));
        indices.forEach(name -> out.println("index " + name));
        kept.forEach(out::println);
    }
}
