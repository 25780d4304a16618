package sadvise.mail;

/** Mail did not go out. The message names no user, as {@code sadvise status} shows it to all. */
final class DeliveryException extends Exception {
    private final boolean refusal;
    private final String reply;

    private DeliveryException(String message, String reply, boolean refusal) {
        super(message);
        this.refusal = refusal;
        this.reply = reply.strip();
    }

    /** A failure that any mail would meet. The reply is what the server or program said, and may be empty. */
    static DeliveryException ofServer(String message, String reply) {
        return new DeliveryException(message, reply, false);
    }

    /** A refusal of this one address or message. */
    static DeliveryException ofRecipient(String message, String reply) {
        return new DeliveryException(message, reply, true);
    }

    boolean isRefusal() {
        return refusal;
    }

    String summary() {
        return String.valueOf(getMessage());
    }

    /** For the log and for admins, since it may hold an address. */
    String withReply() {
        return summary() + (reply.isEmpty() ? "" : ": " + reply);
    }
}
