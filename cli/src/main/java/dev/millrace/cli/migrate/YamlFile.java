package dev.millrace.cli.migrate;

import dev.millrace.cli.pipeline.TextFile;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads YAML into nodes. No object is constructed, so a tag has no effect. */
final class YamlFile {
    /** Aliases can make a small file a huge or an endless tree. */
    private static final int MAX_NODES = 100_000;

    private static final int MAX_DEPTH = 50;

    private final String file;
    private int nodes;

    private YamlFile(String file) {
        this.file = file;
    }

    static ConfigNode read(Path path) {
        YamlFile file = new YamlFile(path.toString());
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            var root = new Yaml(options).compose(new StringReader(TextFile.read(path)));
            if (root == null) {
                throw file.position(null).failure("The file is empty.");
            }
            return file.node(root, 0);
        } catch (MarkedYAMLException e) {
            // The exception's whole message would quote the line, which may hold a password.
            throw file.position(e.getProblemMark()).failure("This is not YAML: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            throw file.position(null).failure("This YAML cannot be read: " + e.getMessage() + ".");
        }
    }

    private ConfigNode node(org.yaml.snakeyaml.nodes.Node yaml, int depth) {
        FilePosition position = position(yaml.getStartMark());
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            throw position.failure("This has more than " + MAX_NODES + " values or " + MAX_DEPTH + " levels.");
        } else if (yaml instanceof SequenceNode sequence) {
            return new ConfigNode.Sequence(
                    position,
                    sequence.getValue().stream()
                            .map(item -> node(item, depth + 1))
                            .toList());
        } else if (yaml instanceof MappingNode mapping) {
            Map<String, ConfigNode> entries = new LinkedHashMap<>();
            for (NodeTuple entry : mapping.getValue()) {
                ConfigNode name = node(entry.getKeyNode(), depth + 1);
                if (entries.put(name.text(), node(entry.getValueNode(), depth + 1)) != null) {
                    throw name.failure(name.text() + " is set twice. Keep one.");
                }
            }
            return new ConfigNode.Table(position, entries);
        }
        return new ConfigNode.Scalar(position, ((ScalarNode) yaml).getValue(), false);
    }

    private FilePosition position(@Nullable Mark mark) {
        return mark == null
                ? new FilePosition(file, 1, 1)
                : new FilePosition(file, mark.getLine() + 1, mark.getColumn() + 1);
    }
}
