package sadvise.cli.option;

/** The formats of a command that lists rows. */
public enum TableFormat {
    TEXT,
    CSV,
    JSON
}
