package dev.millrace.transforms;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.transforms.FieldList.Copy;
import dev.millrace.transforms.FieldList.Slot;
import java.io.IOException;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Shapes a row as JSON: it reads only the values that are converted, and copies the bytes of the rest. */
final class JsonSplicer {
    /** One for a task rather than one for each plan. */
    private static final ThreadLocal<ByteArrayBuilder> OUT = ThreadLocal.withInitial(ByteArrayBuilder::new);

    private final RowType input;
    private final byte[][] inputLabels;
    private final JsonCodec[] inputForms;
    private final int[] needed;
    private final Slot[] slots;
    private final JsonCodec[] forms;
    private final byte[][] labels;
    /** For each slot, how many from it on stand side by side in the input too, and so are copied at once. */
    private final int[] spans;

    private final RowType output;

    JsonSplicer(Schema input, Slot[] slots, RowType output) {
        this.input = new RowType(input);
        this.slots = slots;
        this.output = output;
        inputLabels = JsonMembers.labelsOf(input);
        inputForms = input.fields().stream()
                .map(field -> JsonCodec.of(field.schema()))
                .toArray(JsonCodec[]::new);
        needed = Arrays.stream(slots)
                .filter(slot -> !(slot.getter() instanceof Copy))
                .flatMap(slot -> slot.inputs().stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .toArray();
        forms = Arrays.stream(slots).map(slot -> JsonCodec.of(slot.schema())).toArray(JsonCodec[]::new);
        labels = JsonMembers.labelsOf(output.schema());
        spans = new int[slots.length];
        for (int i = slots.length - 1; i >= 0; i--) {
            spans[i] = i + 1 < slots.length && followsAsInTheInput(i + 1) ? spans[i + 1] + 1 : 1;
        }
    }

    private boolean followsAsInTheInput(int slot) {
        return slots[slot - 1].getter() instanceof Copy previous
                && slots[slot].getter() instanceof Copy own
                && own.index() == previous.index() + 1
                && Arrays.equals(labels[slot], inputLabels[own.index()]);
    }

    /** Null for a row that must be taken value by value. */
    @Nullable
    Row apply(Row row, OnInvalid onInvalid) {
        byte[] json = FieldValues.json(input, row);
        JsonMembers members = JsonMembers.find(inputLabels, json);
        if (members == null || slots.length == 0) {
            return null;
        }
        @Nullable Object[] originals = new Object[inputForms.length];
        try {
            for (int index : needed) {
                originals[index] = members.read(index, inputForms[index]);
            }
        } catch (IOException e) {
            return null;
        }
        byte[][] converted = new byte[slots.length][];
        for (int i = 0; i < slots.length; i++) {
            if (!(slots[i].getter() instanceof Copy)) {
                converted[i] = FieldValues.json(forms[i], slots[i].getter().get(originals, onInvalid));
            }
        }
        return output.fromJson(join(members, converted));
    }

    private byte[] join(JsonMembers members, byte[][] converted) {
        ByteArrayBuilder out = OUT.get();
        out.reset();
        for (int i = 0; i < slots.length; i += spans[i]) {
            out.write(labels[i]);
            if (slots[i].getter() instanceof Copy copy) {
                members.copy(copy.index(), spans[i], out);
            } else {
                out.write(converted[i]);
            }
        }
        out.write('}');
        return out.toByteArray();
    }
}
