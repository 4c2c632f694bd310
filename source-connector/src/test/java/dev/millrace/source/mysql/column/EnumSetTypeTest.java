package dev.millrace.source.mysql.column;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EnumSetTypeTest {
    @Test
    void aLabelThatMayStandForAnEmojiCannotBeInAKey() {
        assertThat(type("enum('a','?')", "utf8mb4").asKey()).isNull();
        assertThat(type("enum('a','?')", "utf8mb3").asKey()).isNotNull();
        assertThat(type("enum('a','é')", "utf8mb4").asKey()).isNotNull();
    }

    private static EnumSetType type(String columnType, String charset) {
        ColumnDeclaration column = new ColumnDeclaration("e", "enum", columnType, charset, 0, 0, 0, "", false);
        return new EnumSetType(false, EnumLabels.of(column));
    }
}
