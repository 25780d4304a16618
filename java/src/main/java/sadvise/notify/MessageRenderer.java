package sadvise.notify;

import java.util.List;
import sadvise.system.terminal.TerminalStyle;

/** Lays a message out for a terminal. The hook is given one, so that it depends on no output format. */
public interface MessageRenderer {
    String render(List<MessagePart> message, TerminalStyle style);
}
