package dev.millrace.source.mysql.table;

import dev.millrace.core.ParsedSettings;
import dev.millrace.core.PatternList;
import dev.millrace.transforms.HidingTransforms;

/**
 * The settings that keep columns out of Kafka, be it in the source itself or in its transforms.
 *
 * @param mayBeMissing whether a pattern of {@code excluded} may match nothing
 * @param reviewed the columns that are known not to be a hidden one under another name
 */
record HiddenColumnSettings(
        PatternList excluded, boolean mayBeMissing, PatternList reviewed, HidingTransforms transforms) {
    static final String ALLOW_MISSING = "column.exclude.allow.missing";
    static final String REVIEWED = "column.reviewed.list";

    static HiddenColumnSettings from(ParsedSettings config) {
        return new HiddenColumnSettings(
                PatternList.of(config.text(ColumnSettings.EXCLUDE)),
                config.getBoolean(ALLOW_MISSING),
                PatternList.of(config.text(REVIEWED)),
                HidingTransforms.of(config.originals()));
    }
}
