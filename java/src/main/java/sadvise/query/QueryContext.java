package sadvise.query;

import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.store.Store;

/**
 * One caller's view of the records.
 *
 * @param user whom the kernel says is asking
 * @param host null when the command line reads the user's own store
 */
public record QueryContext(
        String user,
        boolean admin,
        Store store,
        String source,
        SiteConfig site,
        Clock clock,
        @Nullable RunningHost host) {
    private static final Duration WAIT = Duration.ofSeconds(20);

    void requireAdmin(String what) throws InputException {
        if (!admin) {
            throw new InputException("only the site's admins may " + what);
        }
    }

    <T> T read(Store.Read<T> read) throws InputException {
        return await(store.read(read));
    }

    /** Returns once it is written. */
    void write(Store.Write write) throws InputException {
        await(store.tryWrite(write));
    }

    /** The result of a read or a write, or an error that names what is wrong with the store. */
    public <T> T await(CompletableFuture<T> work) throws InputException {
        try {
            return work.get(WAIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new InputException("cannot use the store: " + store.problem(), e);
        } catch (TimeoutException e) {
            throw new InputException("the store did not answer within " + WAIT.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InputException("interrupted", e);
        }
    }
}
