package sadvise.script.option;

import sadvise.job.SlurmOption;

/** An option, and where it was given. */
public record GivenOption(SlurmOption option, OptionOrigin origin) {
    public String name() {
        return option.name();
    }

    public String value() {
        return option.value();
    }
}
