package dev.millrace.cli.remove;

import dev.millrace.cli.console.TextLayout;
import java.util.List;

/**
 * What {@code remove} deletes, and what it spares.
 *
 * @param connectors with the sink last, since a removal that is interrupted goes on by the sink's name
 * @param kept a sentence for each thing that stays, and why
 */
record RemovalPlan(List<String> connectors, List<String> topics, List<String> indices, List<String> kept) {
    void print(TextLayout text) {
        connectors.forEach(name -> text.paragraph("connector ", name + ", with its offsets"));
        topics.forEach(name -> text.paragraph("topic ", name));
        indices.forEach(name -> text.paragraph("index ", name));
        kept.forEach(text::paragraph);
    }
}
