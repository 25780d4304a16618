package sadvise.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.OptionalInt;
import sadvise.file.TextFile;
import sadvise.job.InputException;

/** Reads from a plugin's ELF symbols the version that Slurm compares. Only a Slurm command could load it and ask. */
final class PluginFile {
    private static final int LARGEST_BYTES = 16 << 20;
    private static final int ELF_MAGIC = 0x7f454c46;
    private static final int DYNAMIC_SYMBOLS = 11;
    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final ByteBuffer NAME = ByteBuffer.wrap("plugin_version\0".getBytes(UTF_8));

    private final ByteBuffer elf;

    private PluginFile(ByteBuffer elf) {
        this.elf = elf;
    }

    /** The Slurm series that it was built for, such as 22.05. */
    static String seriesOf(Path library) throws InputException {
        try {
            if (!Files.readAttributes(library, BasicFileAttributes.class).isRegularFile()
                    || Files.size(library) > LARGEST_BYTES) {
                throw notAPlugin(library);
            }
            ByteBuffer elf = ByteBuffer.wrap(Files.readAllBytes(library));
            if (elf.getInt(0) != ELF_MAGIC || elf.get(4) != 2) {
                throw notAPlugin(library);
            }
            elf.order(elf.get(5) == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
            int version = new PluginFile(elf).version().orElseThrow(() -> notAPlugin(library));
            return String.format(Locale.ROOT, "%d.%02d", version >> 16, (version >> 8) & 0xff);
        } catch (IOException e) {
            throw new InputException("cannot read " + library + ": " + TextFile.cause(e), e);
        } catch (IndexOutOfBoundsException cutShort) {
            throw notAPlugin(library);
        }
    }

    private OptionalInt version() {
        int sections = elf.getShort(0x3c);
        for (int index = 0; index < sections; index++) {
            if (elf.getInt(section(index) + 4) == DYNAMIC_SYMBOLS) {
                return versionAmong(section(index));
            }
        }
        return OptionalInt.empty();
    }

    private OptionalInt versionAmong(int symbols) {
        int names = offsetOf(section(elf.getInt(symbols + 40)));
        long end = offsetOf(symbols) + elf.getLong(symbols + 32);
        for (int symbol = offsetOf(symbols); symbol < end; symbol += SYMBOL_BYTES) {
            if (elf.slice(names + elf.getInt(symbol), NAME.capacity()).equals(NAME)) {
                int home = section(elf.getShort(symbol + 6));
                long pastItsStart = elf.getLong(symbol + 8) - elf.getLong(home + 16);
                return OptionalInt.of(elf.getInt(offsetOf(home) + (int) pastItsStart));
            }
        }
        return OptionalInt.empty();
    }

    private int section(int index) {
        return (int) elf.getLong(0x28) + index * SECTION_BYTES;
    }

    private int offsetOf(int section) {
        return (int) elf.getLong(section + 24);
    }

    private static InputException notAPlugin(Path library) {
        return new InputException(library + " is not a Slurm plugin");
    }
}
