package sadvise.job;

/** Input that cannot be used. The message names the cause and is shown to the user as it is. */
public class InputException extends Exception {
    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}
