package dev.millrace.source.poll.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.millrace.core.Json;
import dev.millrace.source.emit.StoredOffset;
import java.util.Collection;
import java.util.List;

/** A list of names as one text, since offsets and tasks' settings are flat. */
public final class NameList {
    private NameList() {}

    static String write(Collection<String> names) {
        return Json.MAPPER.valueToTree(names.stream().sorted().toList()).toString();
    }

    public static List<String> read(String text) {
        try {
            return Json.MAPPER
                    .readTree(text)
                    .valueStream()
                    .map(name -> name.asText())
                    .toList();
        } catch (JsonProcessingException e) {
            throw StoredOffset.unusable("its names must be a JSON array");
        }
    }
}
