package dev.millrace.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.SettingsReference;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.junit.jupiter.api.Test;

class SettingsReferenceTest {
    @Test
    void showsDefaultsButNoSecretAndNoInternalSetting() {
        ConfigDef settings = new ConfigDef()
                .define("url", Type.STRING, Importance.HIGH, "a | b")
                .define("names", Type.LIST, "x,y", Importance.LOW, "Names.")
                .define("password", Type.PASSWORD, "secret", Importance.LOW, "Hidden.")
                .defineInternal("inner", Type.INT, 1, Importance.LOW);
        assertThat(SettingsReference.markdown(settings)).isEqualTo("""
                | setting | default | meaning |
                |---|---|---|
                | `url` | required | a \\| b |
                | `names` | `x,y` | Names. |
                | `password` |  | Hidden. |
                """);
    }
}
