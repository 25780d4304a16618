package sadvise.service;

import java.time.Clock;
import sadvise.bridge.HostOptions;
import sadvise.bridge.Responder;
import sadvise.bridge.ResponderProvider;
import sadvise.render.Safe;

/** Gives the host its responder. */
public final class Provider implements ResponderProvider {
    /** For {@link java.util.ServiceLoader}. */
    public Provider() {}

    @Override
    public Responder open(HostOptions options) {
        Clock clock = Clock.systemUTC();
        return Service.start(
                options, System.getenv(), clock, line -> System.err.println(clock.instant() + " " + Safe.text(line)));
    }
}
