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
import sadvise.job.InputException;
import sadvise.system.TextFile;

/** Reads from a plugin's ELF symbols the version that Slurm compares. Only a Slurm command could load it and ask. */
final class PluginVersionReader {
    private static final int LARGEST_BYTES = 16 << 20;
    private static final int ELF_MAGIC = 0x7f454c46;
    private static final int CLASS_64_BIT = 2;
    private static final int DATA_LITTLE_ENDIAN = 1;
    private static final int DYNAMIC_SYMBOLS = 11;
    private static final int SECTION_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final ByteBuffer NAME = ByteBuffer.wrap("plugin_version\0".getBytes(UTF_8));

    // Where the fields are in a 64-bit file's header, section headers and symbols, by the ELF specification's names.
    private static final int EI_CLASS = 4;
    private static final int EI_DATA = 5;
    private static final int E_SHOFF = 40;
    private static final int E_SHNUM = 60;
    private static final int SH_TYPE = 4;
    private static final int SH_ADDR = 16;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int SH_LINK = 40;
    private static final int ST_SHNDX = 6;
    private static final int ST_VALUE = 8;

    private final ByteBuffer elf;

    private PluginVersionReader(ByteBuffer elf) {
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
            if (elf.getInt(0) != ELF_MAGIC || elf.get(EI_CLASS) != CLASS_64_BIT) {
                throw notAPlugin(library);
            }
            elf.order(elf.get(EI_DATA) == DATA_LITTLE_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
            int version = new PluginVersionReader(elf).version().orElseThrow(() -> notAPlugin(library));
            return String.format(Locale.ROOT, "%d.%02d", version >> 16, (version >> 8) & 0xff);
        } catch (IOException e) {
            throw new InputException("cannot read " + library + ": " + TextFile.cause(e), e);
        } catch (IndexOutOfBoundsException truncated) {
            throw notAPlugin(library);
        }
    }

    private OptionalInt version() {
        int sections = elf.getShort(E_SHNUM);
        for (int index = 0; index < sections; index++) {
            if (elf.getInt(section(index) + SH_TYPE) == DYNAMIC_SYMBOLS) {
                return versionAmong(section(index));
            }
        }
        return OptionalInt.empty();
    }

    private OptionalInt versionAmong(int symbols) {
        int names = offsetOf(section(elf.getInt(symbols + SH_LINK)));
        long end = offsetOf(symbols) + elf.getLong(symbols + SH_SIZE);
        for (int symbol = offsetOf(symbols); symbol < end; symbol += SYMBOL_BYTES) {
            if (elf.slice(names + elf.getInt(symbol), NAME.capacity()).equals(NAME)) {
                int section = section(elf.getShort(symbol + ST_SHNDX));
                long offsetInSection = elf.getLong(symbol + ST_VALUE) - elf.getLong(section + SH_ADDR);
                return OptionalInt.of(elf.getInt(offsetOf(section) + (int) offsetInSection));
            }
        }
        return OptionalInt.empty();
    }

    private int section(int index) {
        return (int) elf.getLong(E_SHOFF) + index * SECTION_BYTES;
    }

    private int offsetOf(int section) {
        return (int) elf.getLong(section + SH_OFFSET);
    }

    private static InputException notAPlugin(Path library) {
        return new InputException(library + " is not a Slurm plugin");
    }
}
