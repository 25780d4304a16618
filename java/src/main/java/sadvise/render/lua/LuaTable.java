package sadvise.render.lua;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Lua table constructor. Text in it cannot end its string or act as code. */
final class LuaTable {
    private final List<String> entries = new ArrayList<>();

    /** A table whose keys are the words, each with the value true. */
    static LuaTable setOf(Collection<String> words) {
        LuaTable set = new LuaTable();
        new TreeSet<>(words).forEach(word -> set.put(word, true));
        return set;
    }

    static LuaTable listOf(Stream<LuaTable> items) {
        LuaTable list = new LuaTable();
        items.forEach(item -> list.entries.add(item.toString()));
        return list;
    }

    /** Null is left out, which Lua reads as nil. */
    LuaTable put(String key, @Nullable String text) {
        return text == null ? this : entry(key, string(text));
    }

    LuaTable put(String key, @Nullable Number number) {
        return number == null ? this : entry(key, number.toString());
    }

    LuaTable put(String key, @Nullable Boolean flag) {
        return flag == null ? this : entry(key, flag.toString());
    }

    LuaTable put(String key, @Nullable LuaTable table) {
        return table == null ? this : entry(key, table.toString());
    }

    private LuaTable entry(String key, String value) {
        entries.add("[" + string(key) + "] = " + value);
        return this;
    }

    @Override
    public String toString() {
        String line = String.join(", ", entries);
        return line.length() <= 90 ? "{ " + line + " }" : "{\n" + (String.join(",\n", entries) + ",").indent(2) + "}";
    }

    /** A Lua string in which every byte that could end it or act is a decimal escape. */
    static String string(String text) {
        StringBuilder lua = new StringBuilder("\"");
        for (byte b : text.getBytes(UTF_8)) {
            lua.append(
                    b < ' ' || b > '~' || b == '"' || b == '\\'
                            ? String.format(Locale.ROOT, "\\%03d", b & 0xff)
                            : String.valueOf((char) b));
        }
        return lua + "\"";
    }
}
