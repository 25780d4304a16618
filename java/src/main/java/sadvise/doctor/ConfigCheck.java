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
import sadvise.config.Places;
import sadvise.config.Plugstack;
import sadvise.config.Problem;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.doctor.Diagnosis.Part;
import sadvise.file.TextFile;
import sadvise.job.InputException;
import sadvise.service.ClusterFiles;

/** The site's config, the cluster file that it names, and the caller's own config. */
final class ConfigCheck {
    private ConfigCheck() {}

    static List<Diagnosis> run(Path siteFile, Map<String, String> environment) {
        List<Diagnosis> found = new ArrayList<>();
        Path named = Plugstack.find(environment).map(Plugstack::config).orElse(null);
        if (named != null && !named.equals(siteFile)) {
            found.add(Diagnosis.warning(
                    Part.CONFIG,
                    "the plugin reads " + named + ", but SADVISE_SITE_CONFIG names " + siteFile,
                    "Unset SADVISE_SITE_CONFIG."));
        }
        boolean optIn = false;
        try {
            SiteConfig site = SiteConfig.load(siteFile);
            optIn = site.enrollment() == SiteConfig.Enrollment.OPT_IN;
            found.add(site(siteFile, site));
            Optional.ofNullable(site.cluster()).map(ConfigCheck::cluster).ifPresent(found::add);
        } catch (InputException e) {
            found.add(Diagnosis.failure(
                    Part.CONFIG, e, "Correct the site config; \"sadvise policy check FILE\" tries a copy first."));
        }
        found.add(user(new Places(environment).userConfig(), optIn));
        return found;
    }

    private static Diagnosis site(Path file, SiteConfig site) {
        if (!Files.exists(file)) {
            return file.equals(SiteConfig.USUAL_PATH)
                    ? Diagnosis.ok(Part.CONFIG, "no " + file + ", so the defaults hold")
                    : Diagnosis.warning(
                            Part.CONFIG,
                            "the site config " + file + " does not exist, so the defaults hold",
                            "Create it, or correct its path.");
        }
        if (isPrivate(file)) {
            return Diagnosis.warning(
                    Part.CONFIG,
                    "not everyone can read " + file + ", and those who cannot get no advice",
                    "Run: chmod a+r " + file);
        }
        if (site.serviceSocket() == null && !site.policy().limits().isEmpty()) {
            return Diagnosis.warning(
                    Part.CONFIG,
                    file + " has limits but no service_socket, so they are not enforced",
                    "Set service_socket and service_account, and start sadvise.service.");
        }
        return Diagnosis.ok(Part.CONFIG, file + " is valid");
    }

    private static Diagnosis cluster(Path file) {
        try {
            ClusterFiles.read(List.of(file), null);
            return Diagnosis.ok(Part.CONFIG, file + " describes the cluster");
        } catch (InputException e) {
            return Diagnosis.failure(
                    Part.CONFIG,
                    e,
                    "Correct that file, or remove \"cluster\" from the site config so that Slurm is asked.");
        }
    }

    private static Diagnosis user(Path file, boolean optIn) {
        String cure = "Correct your config. Until then, what is wrong in it is ignored.";
        try {
            Optional<String> text = TextFile.config(file);
            if (text.isEmpty()) {
                return optIn
                        ? Diagnosis.note(
                                Part.CONFIG,
                                "this site advises only users who have a config; \"sadvise init\" writes yours")
                        : Diagnosis.ok(Part.CONFIG, "you have no config of your own, and need none");
            }
            List<Problem> problems =
                    UserConfig.parse(file.toString(), text.get()).problems();
            return problems.isEmpty()
                    ? Diagnosis.ok(Part.CONFIG, file + " is valid")
                    : Diagnosis.warning(
                            Part.CONFIG,
                            problems.stream().map(Problem::toString).collect(Collectors.joining("\n")),
                            cure);
        } catch (InputException e) {
            return Diagnosis.warning(Part.CONFIG, String.valueOf(e.getMessage()), cure);
        }
    }

    private static boolean isPrivate(Path file) {
        try {
            return !Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ);
        } catch (IOException justRead) {
            return false;
        }
    }
}
