package sadvise.lab;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended, and what it wrote. */
public record Result(int status, String out, String err) {
    /** Its output, trimmed. Fails the test if the command failed. */
    public String ok() {
        assertThat(status).as("exit status; stdout: %s; stderr: %s", out, err).isZero();
        return out.strip();
    }
}
