package dev.millrace.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArrowsTest {
    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.millrace.(**)")
                .should()
                .beFreeOfCycles()
                .check(new ClassFileImporter().importPath("target/classes"));
    }
}
