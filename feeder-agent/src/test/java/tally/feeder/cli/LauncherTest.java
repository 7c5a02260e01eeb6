package tally.feeder.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LauncherTest {
    /** The JVM says nothing about a pattern that matches nothing, so a rename would quietly cost CPU. */
    @Test
    void everyClassAndMethodThatAFlagNamesExists() throws IOException {
        String launcher = Files.readString(Path.of("../packaging/bin/tally-feeder"));
        List<String> patterns = new ArrayList<>();
        Pattern.compile("CompileCommand=\\w+,([^$\\s\",]+)")
                .matcher(launcher)
                .results()
                .forEach(match -> patterns.add(match.group(1)));
        Pattern.compile("'([\\w*/.]+)'")
                .matcher(launcher)
                .results()
                .map(match -> match.group(1))
                .forEach(code -> patterns.add(code.contains(".") ? code : code + ".*"));
        List<String> methods = new ClassFileImporter()
                        .importPackages(
                                "tally",
                                "com.southernstorm",
                                "com.goterl",
                                "com.sun.jna",
                                "com.fazecast",
                                "sun.nio.ch",
                                "java.nio",
                                "java.util",
                                "java.lang",
                                "java.security",
                                "jdk.internal.misc",
                                "jdk.internal.util")
                        .stream()
                        .flatMap(type -> type.getMethods().stream()
                                .map(method -> type.getName().replace('.', '/') + "." + method.getName()))
                        .toList();

        assertTrue(patterns.size() >= 5, patterns.toString());
        assertTrue(launcher.contains(Main.class.getName()), patterns.toString());
        for (String pattern : patterns) {
            assertTrue(
                    methods.stream()
                            .anyMatch(
                                    Pattern.compile(pattern.replace(".", "\\.").replace("*", ".*"))
                                            .asMatchPredicate()),
                    pattern);
        }
    }
}
