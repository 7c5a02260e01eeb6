package tally.feeder.sim;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Estimates the memory that the feeder holds, by walking all that it can reach short of the simulation. */
public final class Footprint {
    private static final int OBJECT_BYTES = 32;

    private Footprint() {}

    public static long of(Object root) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> todo = new ArrayDeque<>(List.of(root));
        long bytes = 0;
        while (!todo.isEmpty()) {
            Object next = todo.pop();
            if (!(next instanceof World) && !(next instanceof Pipe) && seen.add(next)) {
                List<Object> parts = new ArrayList<>();
                bytes += OBJECT_BYTES + open(next, parts) + 4L * parts.size();
                parts.stream().filter(Objects::nonNull).forEach(todo::push);
            }
        }
        return bytes;
    }

    /** Adds what the object refers to, and returns the bytes that it holds by itself. */
    private static long open(Object object, List<Object> parts) {
        if (object instanceof Object[] array) {
            parts.addAll(Arrays.asList(array));
        } else if (object.getClass().isArray()) {
            return (object instanceof byte[] ? 1L : object instanceof int[] ? 4L : 8L) * Array.getLength(object);
        } else if (object instanceof CharSequence text) {
            return text.length();
        } else if (object instanceof ByteBuffer buffer) {
            parts.add(buffer.array());
        } else if (object instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else if (object instanceof Map<?, ?> map) {
            parts.addAll(map.keySet());
            parts.addAll(map.values());
        } else {
            for (Field field : object.getClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())
                        && !field.getType().isPrimitive()
                        && field.trySetAccessible()) {
                    parts.add(read(field, object));
                }
            }
        }
        return 0;
    }

    private static Object read(Field field, Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
