package dev.millrace.source.table;

import dev.millrace.core.JsonBuffer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

public final class RowsDecoder {
    public void decode(RowsEvent event, JsonBuffer buffer, BiConsumer<@Nullable Image, @Nullable Image> beforeAndAfter) {
        throw new UnsupportedOperationException();
    }
}
