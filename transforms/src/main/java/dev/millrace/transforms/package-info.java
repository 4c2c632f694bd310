/**
 * The single message transforms. To add one, extend {@code FieldTransform} if it changes fields ({@link ParseJson} is a
 * short example), or else {@code RowTransform}. "Adding a transform" in docs/transforms.md has the other steps.
 */
package dev.millrace.transforms;
