package dev.millrace.transforms;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.Form;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.transforms.Layout.Copy;
import dev.millrace.transforms.Layout.Slot;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Shapes a row as JSON: it reads only the values that are converted, and copies the bytes of the rest. For one thread. */
final class Splice {
    private final RowType input;
    private final Members members;
    private final int[] needed;
    private final Slot[] slots;
    private final Form[] forms;
    private final byte[][] labels;
    private final RowType output;
    private final JsonBuffer buffer = new JsonBuffer();
    private final ByteArrayBuilder out = new ByteArrayBuilder();

    Splice(Schema input, Slot[] slots, RowType output) {
        this.input = new RowType(input);
        this.slots = slots;
        this.output = output;
        members = new Members(input);
        needed = Arrays.stream(slots)
                .filter(slot -> !(slot.getter() instanceof Copy))
                .flatMap(slot -> slot.inputs().stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .toArray();
        forms = Arrays.stream(slots).map(slot -> Form.of(slot.schema())).toArray(Form[]::new);
        labels = Members.labelsOf(output.schema());
    }

    /** Null for a row that must be taken value by value. */
    @Nullable
    Row apply(Row row, OnInvalid onInvalid) {
        if (slots.length == 0 || !members.find(Values.json(input, row, buffer))) {
            return null;
        }
        @Nullable Object[] originals = readNeeded();
        out.reset();
        for (int i = 0; i < slots.length; i++) {
            out.write(labels[i]);
            if (slots[i].getter() instanceof Copy copy) {
                members.copyValue(copy.index(), out);
            } else {
                out.write(Values.json(forms[i], slots[i].getter().get(originals, onInvalid), buffer));
            }
        }
        out.write('}');
        return output.fromJson(out.toByteArray());
    }

    private @Nullable Object[] readNeeded() {
        List<Field> fields = input.schema().fields();
        @Nullable Object[] originals = new Object[fields.size()];
        if (needed.length > 0) {
            out.reset();
            for (int index : needed) {
                members.copyMember(out.size() == 0 ? '{' : ',', index, out);
            }
            out.write('}');
            Row part = input.fromJson(out.toByteArray());
            for (int index : needed) {
                originals[index] = part.get(fields.get(index));
            }
        }
        return originals;
    }
}
