package sadvise.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.Memory;

/**
 * This machine's processes. Of each it opens only {@code stat} and {@code status}, never a command line or an environment,
 * which can hold secrets.
 *
 * @param root {@code /proc}
 */
public record ProcessTable(Path root) {
    /** Linux's USER_HZ. */
    private static final double TICKS_PER_SECOND = 100;

    private static final Pattern UID = Pattern.compile("(?dm)^Uid:\\s+(\\d+)");
    private static final Pattern ANONYMOUS = Pattern.compile("(?dm)^RssAnon:\\s+(\\d+)");

    /**
     * One process.
     *
     * @param startTicks tells it from a later one with its pid
     * @param name the kernel's, of at most 15 bytes
     * @param memory resident, without mapped files
     */
    public record Entry(
            long pid, long parent, long startTicks, long uid, String name, double cpuSeconds, Memory memory) {}

    /** False under {@code hidepid} or systemd's {@code ProtectProc}. */
    public boolean showsOtherUsers() {
        return Files.isReadable(root.resolve("1/status"));
    }

    /** Without its domain. */
    public String hostName() throws IOException {
        return Files.readString(root.resolve("sys/kernel/hostname")).strip().replaceFirst("\\..*", "");
    }

    public List<Entry> list() throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> directories = Files.newDirectoryStream(root, "[0-9]*")) {
            for (Path directory : directories) {
                try {
                    entries.add(read(directory));
                } catch (IOException ended) {
                    // It has ended since the directory was listed.
                }
            }
        }
        return entries;
    }

    private static Entry read(Path directory) throws IOException {
        String stat = new String(Files.readAllBytes(directory.resolve("stat")), UTF_8);
        String status = new String(Files.readAllBytes(directory.resolve("status")), UTF_8);
        // A name can hold spaces, brackets and line breaks.
        int nameEnd = stat.lastIndexOf(") ");
        Matcher uid = UID.matcher(status);
        if (nameEnd < 0 || !uid.find()) {
            throw new IOException(directory + " is incomplete");
        }
        String[] fields = stat.substring(nameEnd + 2).split(" ", -1);
        Matcher anonymous = ANONYMOUS.matcher(status);
        return new Entry(
                Long.parseLong(stat.substring(0, stat.indexOf(' '))),
                Long.parseLong(fields[1]),
                Long.parseLong(fields[19]),
                Long.parseLong(uid.group(1)),
                stat.substring(stat.indexOf('(') + 1, nameEnd),
                (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / TICKS_PER_SECOND,
                anonymous.find() ? Memory.ofKib(Long.parseLong(anonymous.group(1))) : Memory.ZERO);
    }
}
