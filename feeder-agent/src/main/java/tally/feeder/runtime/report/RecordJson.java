package tally.feeder.runtime.report;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.json.JSONWriter;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/**
 * Writes reports as JSON, and reads them back. A record's components are its fields, in their order and in snake case,
 * so a field's name stands in one place. A problem takes two fields: its text and its label.
 */
public final class RecordJson {
    private static final int FORMAT = 1;
    private static final String LABEL = "_label";

    private RecordJson() {}

    public static String write(Object report) {
        StringBuilder text = new StringBuilder();
        writeFields(report, new JSONWriter(text).object().key("format").value(FORMAT))
                .endObject();
        return text.toString();
    }

    /**
     * A field that an earlier release lacks reads as null, 0 or false.
     *
     * @throws JSONException if it is no such report
     */
    public static <T> T read(Class<T> type, String text) {
        return read(type, new JSONObject(text));
    }

    public static <T> T read(Class<T> type, JSONObject json) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Object[] values = new Object[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = readField(components[i], json);
            }
            return type.getDeclaredConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException | IllegalArgumentException | ClassCastException e) {
            throw new JSONException(e);
        }
    }

    private static JSONWriter writeFields(Object record, JSONWriter json) {
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Object value = valueOf(component, record);
            writeValue(value, json.key(keyOf(component)));
            if (component.getType() == Problem.class) {
                writeValue(
                        value instanceof Problem problem ? problem.kind() : null, json.key(keyOf(component) + LABEL));
            }
        }
        return json;
    }

    private static void writeValue(@Nullable Object value, JSONWriter json) {
        if (value instanceof List<?> list) {
            json.array();
            list.forEach(each -> writeValue(each, json));
            json.endArray();
        } else if (value instanceof Map<?, ?> map) {
            json.object();
            map.forEach((key, each) -> writeValue(each, json.key(Format.key((Enum<?>) key))));
            json.endObject();
        } else if (value instanceof Enum<?> constant) {
            json.value(Format.key(constant));
        } else if (value instanceof Problem || value instanceof PublicKey || value instanceof Path) {
            json.value(value.toString());
        } else if (value instanceof Record) {
            writeFields(value instanceof Place place ? PlaceInDegrees.of(place) : value, json.object())
                    .endObject();
        } else {
            json.value(value);
        }
    }

    private static @Nullable Object readField(RecordComponent component, JSONObject json) {
        String key = keyOf(component);
        Class<?> type = component.getType();
        if (json.isNull(key)) {
            return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
        } else if (type == Problem.class) {
            return new Problem(constant(ProblemKind.class, json.getString(key + LABEL)), json.getString(key));
        } else if (component.getGenericType() instanceof ParameterizedType generic) {
            return readCollection(generic.getActualTypeArguments(), json.get(key));
        }
        return readValue(type, json.get(key));
    }

    private static Object readCollection(Type[] types, Object json) {
        if (json instanceof JSONArray array) {
            List<Object> list = new ArrayList<>();
            array.forEach(each -> list.add(readValue((Class<?>) types[0], each)));
            return list;
        }
        Map<Object, Object> map = new TreeMap<>();
        ((JSONObject) json)
                .toMap()
                .forEach((key, each) ->
                        map.put(readValue((Class<?>) types[0], key), readValue((Class<?>) types[1], each)));
        return map;
    }

    private static Object readValue(Class<?> type, Object json) {
        if (json instanceof JSONObject object) {
            return type == Place.class ? read(PlaceInDegrees.class, object).toPlace() : read(type, object);
        } else if (json instanceof Number number) {
            return readNumber(type, number);
        } else if (type.isEnum()) {
            return constant(type, (String) json);
        } else if (type == PublicKey.class) {
            return PublicKey.parseUnchecked((String) json);
        }
        return type == Path.class ? Path.of((String) json) : json;
    }

    private static Object readNumber(Class<?> type, Number number) {
        if (type == BigDecimal.class) {
            return new BigDecimal(number.toString());
        } else if (type == double.class || type == Double.class) {
            return number.doubleValue();
        }
        return number.longValue();
    }

    private static <T> T constant(Class<T> type, String key) {
        for (T constant : type.getEnumConstants()) {
            if (Format.key((Enum<?>) constant).equals(key)) {
                return constant;
            }
        }
        throw new JSONException("no such value: " + key);
    }

    private static @Nullable Object valueOf(RecordComponent component, Object record) {
        try {
            // The field is read and not the accessor, because the JDK generates a class for each method that is often
            // called by reflection.
            Field field = record.getClass().getDeclaredField(component.getName());
            field.setAccessible(true);
            return field.get(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String keyOf(RecordComponent component) {
        StringBuilder key = new StringBuilder();
        for (int i = 0; i < component.getName().length(); i++) {
            char letter = component.getName().charAt(i);
            key.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return key.toString();
    }
}
