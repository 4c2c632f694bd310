package dev.millrace.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.apache.kafka.connect.connector.Connector;
import org.junit.jupiter.api.Test;

class ArrowsTest {
    private static final JavaClasses COMMAND = new ClassFileImporter().importPath("target/classes");

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.millrace.(**)").should().beFreeOfCycles().check(COMMAND);
    }

    @Test
    void theCommandUsesOnlyWhatTheConnectorsPublish() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "dev.millrace.source..", "dev.millrace.elasticsearch.source..", "dev.millrace.sink..")
                        .and(resideOutsideOfPackages("dev.millrace.source.api..", "dev.millrace.sink.api.."))
                        .and(not(assignableTo(Connector.class))))
                .check(COMMAND);
    }
}
