package sadvise.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import sadvise.config.Plugstack;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.config.UserPaths;
import sadvise.context.ClusterFiles;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.settings.ConfigProblem;

/** The site's config, the cluster file that it names, and the caller's own config. */
final class ConfigCheck {
    private ConfigCheck() {}

    static List<CheckResult> run(Path siteFile, Map<String, String> environment) {
        List<CheckResult> found = new ArrayList<>();
        if (Plugstack.find(environment).map(Plugstack::config).isEmpty()) {
            ignoredVariable(siteFile, SiteConfig.USUAL_PATH).ifPresent(found::add);
        }
        boolean optIn = false;
        try {
            SiteConfig site = SiteConfig.load(siteFile);
            optIn = site.enrollment() == SiteConfig.Enrollment.OPT_IN;
            found.add(site(siteFile, site));
            Optional.ofNullable(site.cluster()).map(ConfigCheck::cluster).ifPresent(found::add);
        } catch (InputException e) {
            found.add(CheckResult.failure(
                    Part.CONFIG,
                    e,
                    Files.isReadable(siteFile)
                            ? "Correct the site config; \"sadvise policy check FILE\" tries a copy first."
                            : "Have an admin run: chmod a+r " + siteFile));
        }
        found.add(user(new UserPaths(environment).userConfig(), optIn));
        return found;
    }

    /** The plugin keeps to a usual file that names a service or forbids personal hosts, whatever the variable says. */
    static Optional<CheckResult> ignoredVariable(Path named, Path usual) {
        SiteConfig site = SiteConfig.loadLocations(usual);
        if (named.equals(usual) || (site.serviceSocket() == null && site.personalHost())) {
            return Optional.empty();
        }
        return Optional.of(CheckResult.warning(
                Part.CONFIG,
                "the plugin reads " + usual + ", but SADVISE_SITE_CONFIG names " + named,
                "Unset SADVISE_SITE_CONFIG."));
    }

    private static CheckResult site(Path file, SiteConfig site) {
        if (!Files.exists(file)) {
            return file.equals(SiteConfig.USUAL_PATH)
                    ? CheckResult.ok(Part.CONFIG, "no " + file + ", so the defaults hold")
                    : CheckResult.warning(
                            Part.CONFIG,
                            "the site config " + file + " does not exist, so the defaults hold",
                            "Create it, or correct its path.");
        }
        if (!anyoneMayRead(file).orElse(true)) {
            return CheckResult.warning(
                    Part.CONFIG,
                    "not everyone can read " + file + ", and those who cannot get no advice",
                    "Run: chmod a+r " + file);
        }
        if (site.serviceSocket() == null && !site.policy().limits().isEmpty()) {
            return CheckResult.warning(
                    Part.CONFIG,
                    file + " has limits but no service_socket, so they are not enforced",
                    "Set service_socket and service_account, and start sadvise.service.");
        }
        return CheckResult.ok(Part.CONFIG, file + " is valid");
    }

    private static CheckResult cluster(Path file) {
        try {
            ClusterFiles.read(List.of(file), null);
            return CheckResult.ok(Part.CONFIG, file + " describes the cluster");
        } catch (InputException e) {
            return CheckResult.failure(
                    Part.CONFIG,
                    e,
                    "Correct that file, or remove \"cluster\" from the site config so that Slurm is asked.");
        }
    }

    private static CheckResult user(Path file, boolean optIn) {
        UserConfig config = UserConfig.load(file);
        if (!config.exists()) {
            return optIn
                    ? CheckResult.note(
                            Part.CONFIG,
                            "this site advises only users who have a config; \"sadvise init\" writes yours")
                    : CheckResult.ok(Part.CONFIG, "you have no config of your own, and need none");
        }
        return config.problems().isEmpty()
                ? CheckResult.ok(Part.CONFIG, file + " is valid")
                : CheckResult.warning(
                        Part.CONFIG,
                        config.problems().stream().map(ConfigProblem::toString).collect(Collectors.joining("\n")),
                        "Correct your config. Until then, what is wrong in it is ignored.");
    }

    /** Empty when the file is missing or out of the caller's reach. */
    static Optional<Boolean> anyoneMayRead(Path file) {
        try {
            return Optional.of(Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ));
        } catch (IOException unseen) {
            return Optional.empty();
        }
    }
}
