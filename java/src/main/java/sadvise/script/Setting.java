package sadvise.script;

import sadvise.job.Option;

/** An option, and where it was given. */
public record Setting(Option option, Origin origin) {
    public String name() {
        return option.name();
    }

    public String value() {
        return option.value();
    }
}
