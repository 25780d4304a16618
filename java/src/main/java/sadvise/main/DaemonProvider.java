package sadvise.main;

import java.time.Clock;
import sadvise.bridge.HostOptions;
import sadvise.bridge.Responder;
import sadvise.bridge.ResponderProvider;
import sadvise.daemon.Daemon;
import sadvise.render.text.MessageText;
import sadvise.system.terminal.Escapes;

/** Gives the host its responder. */
public final class DaemonProvider implements ResponderProvider {
    /** For {@link java.util.ServiceLoader}. */
    public DaemonProvider() {}

    @Override
    public Responder open(HostOptions options) {
        Clock clock = Clock.systemUTC();
        return Daemon.start(
                options,
                System.getenv(),
                clock,
                MessageText::of,
                line -> System.err.println(clock.instant() + " " + Escapes.text(line)));
    }
}
