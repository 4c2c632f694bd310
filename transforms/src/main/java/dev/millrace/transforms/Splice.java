package dev.millrace.transforms;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.Form;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.transforms.Layout.Copy;
import dev.millrace.transforms.Layout.Slot;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Shapes a row as JSON: it reads only the values that are converted, and copies the bytes of the rest. */
final class Splice {
    /** Bytes for what a rule usually adds. */
    private static final int ROOM = 128;

    private final RowType input;
    private final byte[][] inputLabels;
    private final int[] needed;
    private final Slot[] slots;
    private final Form[] forms;
    private final byte[][] labels;
    private final RowType output;

    Splice(Schema input, Slot[] slots, RowType output) {
        this.input = new RowType(input);
        this.slots = slots;
        this.output = output;
        inputLabels = Members.labelsOf(input);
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
        byte[] json = Values.json(input, row);
        Members members = Members.find(inputLabels, json);
        if (members == null || slots.length == 0) {
            return null;
        }
        @Nullable Object[] originals = readNeeded(members);
        ByteArrayBuilder out = new ByteArrayBuilder(json.length + ROOM);
        for (int i = 0; i < slots.length; i++) {
            out.write(labels[i]);
            if (slots[i].getter() instanceof Copy copy) {
                members.copyValue(copy.index(), out);
            } else {
                out.write(Values.json(forms[i], slots[i].getter().get(originals, onInvalid)));
            }
        }
        out.write('}');
        return output.fromJson(out.toByteArray());
    }

    private @Nullable Object[] readNeeded(Members members) {
        List<Field> fields = input.schema().fields();
        @Nullable Object[] originals = new Object[fields.size()];
        if (needed.length > 0) {
            ByteArrayBuilder out = new ByteArrayBuilder(ROOM);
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
