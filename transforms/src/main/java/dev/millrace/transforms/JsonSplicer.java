package dev.millrace.transforms;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.transforms.FieldList.Copy;
import dev.millrace.transforms.FieldList.Slot;
import dev.millrace.transforms.value.FieldValues;
import java.io.IOException;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Edits a row's JSON directly. It reads only the values that are converted, and copies the bytes of the rest. */
final class JsonSplicer {
    /** Each task thread has one buffer, since thousands of tables make thousands of splicers. */
    private static final ThreadLocal<ByteArrayBuilder> OUT = ThreadLocal.withInitial(ByteArrayBuilder::new);

    private final RowType input;
    private final byte[][] inputLabels;
    /** The input fields whose values some conversion reads. */
    private final int[] needed;

    private final Slot[] slots;
    private final byte[][] labels;
    /** For each slot, the number of slots from it on that are adjacent in the input too, and so are copied at once. */
    private final int[] spans;

    private final RowType output;

    JsonSplicer(Schema input, Slot[] slots, RowType output) {
        this.input = new RowType(input);
        this.slots = slots;
        this.output = output;
        inputLabels = JsonMembers.labelsOf(input);
        needed = Arrays.stream(slots)
                .filter(slot -> !(slot.getter() instanceof Copy))
                .flatMap(slot -> slot.inputs().stream())
                .mapToInt(Integer::intValue)
                .distinct()
                .toArray();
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

    /** Returns null for a row whose JSON is not in the expected form, and which must be edited value by value. */
    @Nullable
    Row apply(Row row) {
        byte[] json = FieldValues.json(input, row);
        JsonMembers members = JsonMembers.find(inputLabels, json);
        if (members == null || slots.length == 0) {
            return null;
        }
        @Nullable Object[] originals = new Object[inputLabels.length];
        try {
            for (int index : needed) {
                originals[index] = members.read(index, input.codec(index));
            }
        } catch (IOException e) {
            return null;
        }
        byte[][] converted = new byte[slots.length][];
        for (int i = 0; i < slots.length; i++) {
            if (!(slots[i].getter() instanceof Copy)) {
                converted[i] =
                        FieldValues.json(output.codec(i), slots[i].getter().get(originals));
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
