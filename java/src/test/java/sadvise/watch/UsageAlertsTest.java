package sadvise.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.cluster.AccountingConfig;
import sadvise.config.SiteConfig;
import sadvise.notify.MessagePart;
import sadvise.notify.MessagePart.IdleJob;
import sadvise.query.WatchStatus;

class UsageAlertsTest {
    private static final String ON = "[watch.jobs]\nenabled = true\n";

    private WatchedSite site;
    private JobWatcher service;

    @BeforeEach
    void start(@TempDir Path directory) {
        site = new WatchedSite(directory);
        site.configure(ON);
        service = site.service("a");
    }

    @AfterEach
    void stop() {
        site.close();
    }

    private Supplier<List<String>> using(double cores, int mib) {
        return () -> List.of(site.step("batch", "n1", cores, mib, "", ""));
    }

    private Supplier<List<String>> onFourNodes(double externCores) {
        return () -> List.of(
                site.step("extern", "n[1-4]", externCores, 1, "", ""), site.step("batch", "n1", 8, 100, "", ""));
    }

    @Test
    void anIdleSessionIsToldAfterAnHourAndAnIdleBatchJobAfterTwo() {
        site.start("1", "1", "ada", 1, 0, false, using(0.001, 10));
        site.start("2", "bob", 1, 0, using(0, 10));
        site.run(400, service);
        assertThat(site.inbox("ada")).containsExactly(new IdleJob("1", "train", IdleJob.What.SESSION, 1, 1, 60, 0, 0));
        assertThat(site.inbox("bob")).containsExactly(new IdleJob("2", "train", IdleJob.What.NODES, 1, 1, 120, 0, 0));
        assertThat(site.audit()).containsExactly("ALERTED idle-interactive 1", "ALERTED idle-nodes 2");
    }

    @Test
    void littleCpuTransfersNewStepsAndMissingFiguresAreNotIdle() {
        site.start("1", "ada", 1, 0, using(0.05, 10));
        site.start(
                "2",
                "ada",
                1,
                0,
                () -> List.of(
                        using(0, 10).get().get(0).replace("fs/disk=100", "fs/disk=" + site.clock.nanos() / 1000)));
        site.start("3", "ada", 1, 0, () -> List.of(site.step("" + site.clock.nanos(), "n1", 0, 10, "", "")));
        site.start("4", "ada", 1, 0, using(0, 0));
        site.start("5", "ada", 1, 0, List::of);
        site.run(400, service);
        assertThat(site.audit()).isEmpty();
        assertThat(service.status(WatchStatus.OFF.login()))
                .extracting("running", "sampled")
                .containsExactly(5, 3);
    }

    @Test
    void nodesWithoutAStepAreIdleOnlyWhereSshWorkWouldShow() {
        site.start("1", "ada", 4, 0, onFourNodes(0));
        site.start("2", "bob", 4, 0, onFourNodes(24));
        site.start("3", "bob", 4, 0, using(8, 100));
        site.run(400, service);
        assertThat(site.inbox("ada")).containsExactly(new IdleJob("1", "train", IdleJob.What.NODES, 3, 4, 120, 0, 0));
        assertThat(site.inbox("bob")).isEmpty();
    }

    @Test
    void memoryNearTheLimitIsToldOnce() {
        site.start("1", "ada", 1, 0, using(1, 800));
        site.start("2", "bob", 1, 0, using(1, 1500));
        site.run(7, service);
        assertThat(site.audit()).isEmpty();
        site.rows.put("1", using(1, 920));
        site.run(1, service);
        assertThat(site.inbox("ada")).containsExactly(new MessagePart.LowMemory("1", "train", 920, 1000, 1));
        site.run(60, service);
        assertThat(site.audit()).containsExactly("ALERTED low-memory 1");
    }

    @Test
    void memoryThatMayBePageCacheIsNot() {
        site.pageCache = AccountingConfig.PageCache.UNKNOWN;
        site.start("1", "ada", 1, 0, using(1, 990));
        site.run(60, service);
        assertThat(site.audit()).isEmpty();
        assertThat(service.status(WatchStatus.OFF.login()).unmeasured())
                .singleElement()
                .asString()
                .contains("page cache");
    }

    @Test
    void eachWarningCanBeTurnedOff() {
        site.configure(ON + "idle_nodes = \"off\"\nidle_interactive = \"off\"\nmemory_share = \"off\"");
        site.start("1", "1", "ada", 1, 0, false, using(0, 950));
        site.start("2", "ada", 1, 0, using(0, 950));
        site.run(400, service);
        assertThat(site.audit()).isEmpty();
    }

    @Test
    void theNodesGetNoMoreRequestsThanAllowedAndEveryJobHasItsTurn() {
        site.configure(ON + "node_requests_per_minute = 20");
        for (int id = 1; id <= 200; id++) {
            site.start("" + id, "ada", 1, 0, using(1, id <= 100 ? 850 : 10));
        }
        site.start(
                "999",
                "ada",
                50,
                0,
                () -> List.of(
                        site.step("0", "n[1-50]", 50, 10, "", ""),
                        site.step("1", "n[1-50]", 50, 10, "", ""),
                        site.step("2", "n[1-50]", 50, 10, "", "")));
        site.run(100, service);
        int large = Collections.frequency(site.asked, "999");
        assertThat(site.asked.size() - large + 150 * large).isBetween(1500, 100 * 20 + 150);
        assertThat(site.asked).containsAll(site.jobs.keySet());
        assertThat(Collections.frequency(site.asked, "1")).isGreaterThan(Collections.frequency(site.asked, "150"));
    }

    @Test
    void theTaskWhoseIdWouldBringALargeArrayIsNotAskedAbout() {
        for (int task = 1; task <= 60; task++) {
            site.start("" + task, "1_" + task, "ada", 1, 0, true, using(1, 10));
        }
        site.run(5, service);
        assertThat(site.asked).hasSize(59).doesNotContain("1");
    }

    @Test
    void badSettingsAreNamed() {
        assertThatThrownBy(() -> SiteConfig.parse("site.toml", ON + """
                        grace = "0"
                        interval = "1h"
                        memory_share = 90
                        idle_gpus = "off"
                        cancel_idle_gpus = "on"
                        """))
                .hasMessageContainingAll(
                        "grace must be more than zero",
                        "interval must be at most",
                        "memory_share must be a number from 0.5 to 1",
                        "cancel_idle_gpus needs a time in idle_gpus");
    }
}
