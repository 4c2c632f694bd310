package dev.millrace.plugin;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** What may use what, among the classes that ship in the plugin. */
class ArrowsTest {
    private static final JavaClasses SHIPPED = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.millrace")
            .that(resideOutsideOfPackage("dev.millrace.testbed.."));

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.millrace.(**)").should().beFreeOfCycles().check(SHIPPED);
    }

    @Test
    void connectorsMeetOnlyInWhatLiesBelowThem() {
        layeredArchitecture()
                .consideringOnlyDependenciesInAnyPackage("dev.millrace..")
                .ensureAllClassesAreContainedInArchitecture()
                .layer("core")
                .definedBy("dev.millrace.core..")
                .layer("aws")
                .definedBy("dev.millrace.aws..")
                .layer("emit")
                .definedBy("dev.millrace.source.emit..")
                .layer("polling engine")
                .definedBy("dev.millrace.source.poll.engine..")
                .layer("client")
                .definedBy("dev.millrace.elasticsearch")
                .layer("MySQL sources")
                .definedBy(resideInAPackage("dev.millrace.source..")
                        .and(resideOutsideOfPackages("..emit..", "..poll.engine..")))
                .layer("search source")
                .definedBy("dev.millrace.elasticsearch.source..")
                .layer("transforms")
                .definedBy("dev.millrace.transforms..")
                .layer("sink")
                .definedBy("dev.millrace.sink..")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("emit")
                .mayOnlyAccessLayers("core")
                .whereLayer("polling engine")
                .mayOnlyAccessLayers("core", "emit")
                .whereLayer("aws")
                .mayOnlyAccessLayers("core")
                .whereLayer("client")
                .mayOnlyAccessLayers("core", "aws")
                .whereLayer("MySQL sources")
                .mayOnlyAccessLayers("core", "aws", "emit", "polling engine", "transforms")
                .whereLayer("search source")
                .mayOnlyAccessLayers("core", "emit", "polling engine", "client", "transforms")
                .whereLayer("transforms")
                .mayOnlyAccessLayers("core")
                .whereLayer("sink")
                .mayOnlyAccessLayers("core", "client", "transforms")
                .check(SHIPPED);
    }

    /** So that simulations can drive them. */
    @Test
    void recordsAndProtocolsReachNoServer() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..millrace.core..",
                        "..emit..",
                        "..poll.engine..",
                        "..transforms..",
                        "..binlog.merge..",
                        "..sink.flow..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.sql\\.Connection|java\\.net\\.(Socket|http\\..*)|org\\.apache\\.http\\..*|dev\\.millrace\\.elasticsearch\\..*")
                .check(SHIPPED);
    }
}
