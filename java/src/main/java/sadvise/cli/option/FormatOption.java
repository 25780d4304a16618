package sadvise.cli.option;

import picocli.CommandLine.Option;

/** The {@code --format} option of the commands that write either text or JSON. */
public final class FormatOption {
    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    Format format = Format.TEXT;

    public boolean isJson() {
        return format == Format.JSON;
    }
}
