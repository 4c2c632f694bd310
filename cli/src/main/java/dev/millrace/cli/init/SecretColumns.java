package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import dev.millrace.source.api.SurveyedTable;
import dev.millrace.source.api.SurveyedTable.TypedColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the columns that look like passwords or tokens, by their names and types. */
final class SecretColumns {
    /** These count anywhere in a name, as in {@code passwordhash}. */
    private static final Pattern PARTS =
            Pattern.compile("passw(or)?d|passwort|pass_?(phrase|code)|secret(?!ar)|token(?!i[sz])|credential"
                    + "|(api|app|private|priv|access|auth|activation|encryption|signing|session|reset|license)_?key"
                    + "|(recovery|backup|reset|verification|confirmation|auth|security|activation)_?code");

    private static final Pattern WORDS = Pattern.compile("(^|_)(pass|pwd|pw|salt|jwt|bearer|t?otp|cv[vc]2?|pin)(_|$)");
    private static final Pattern NUMERIC_SECRETS = Pattern.compile("(^|_)(t?otp|cv[vc]2?|pin|passcode)(_code)?$");
    private static final Pattern TEXT_TYPES = Pattern.compile(".*(char|text|binary|blob)|json|uuid");

    private final Set<String> kept = new HashSet<>();

    /** {@code kept} are columns that the user vouches for, as {@code table.column}. */
    SecretColumns(List<String> kept, List<SurveyedTable> tables) {
        List<String> all = tables.stream()
                .flatMap(table -> table.columns().stream().map(column -> table.name() + "." + column.name()))
                .toList();
        for (String typed : kept) {
            this.kept.add(Names.find(typed, all)
                    .orElseThrow(() -> new CommandException("There is no column " + typed.strip() + "."
                            + Names.suggestion(typed, all) + " Write --keep-column as table.column.")));
        }
    }

    List<String> in(SurveyedTable table) {
        return table.columns().stream()
                .filter(column -> looksSecret(column) && !kept.contains(table.name() + "." + column.name()))
                .map(TypedColumn::name)
                .toList();
    }

    /** A date or a count that goes with a secret, such as {@code password_changed_at}, is none. */
    static boolean looksSecret(TypedColumn column) {
        String words = column.name()
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|\\W+", "_")
                .toLowerCase(Locale.ROOT);
        if (TEXT_TYPES.matcher(column.type()).matches()) {
            return PARTS.matcher(words).find() || WORDS.matcher(words).find();
        }
        return column.type().matches("(small|medium|big)?int|decimal")
                && NUMERIC_SECRETS.matcher(words).find();
    }
}
