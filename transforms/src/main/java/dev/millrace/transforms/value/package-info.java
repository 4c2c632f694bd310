/** Reads and converts single values. The transforms and their imitations of other tools share this code. */
package dev.millrace.transforms.value;
