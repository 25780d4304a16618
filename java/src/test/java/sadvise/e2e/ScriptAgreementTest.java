package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;
import sadvise.script.text.Words;

/** {@code check} against the real sbatch. The property {@code sadvise.requests} runs more than the usual 400. */
class ScriptAgreementTest {
    private static final int REQUESTS = Integer.getInteger("sadvise.requests", 400);
    private static final String GPU_CLUSTER = """
            GresTypes=gpu
            NodeName=g[1-8] NodeAddr=127.0.0.[21-28] CPUs=128 RealMemory=2000000 Gres=gpu:a100:16 State=CLOUD
            PartitionName=all Nodes=ALL DefaultTime=1:00:00
            """;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern FIELD = Pattern.compile("(?:^|\\s)([A-Za-z][\\w:/]*)=(\\S*)");
    private static final Pattern GPUS = Pattern.compile("gres[:/]gpu(?::(a100|1\\.5))?(?:[:=](\\d+))?");

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void checkAgreesWithSbatchOnValidityAndOnWhatIsAsked() throws IOException {
        try (PrivateSlurm slurm = PrivateSlurm.start(GPU_CLUSTER);
                Login login = slurm.login()) {
            List<GeneratedRequest> requests =
                    IntStream.range(0, REQUESTS).mapToObj(GeneratedRequest::of).toList();
            submitHeld(login, requests);
            String series = login.run("sbatch --version").ok().replaceFirst("(?s)\\D*(\\d+\\.\\d+).*", "$1");
            Map<String, List<Map<String, String>>> jobs = login.run("scontrol -o show job")
                    .ok()
                    .lines()
                    .map(ScriptAgreementTest::fields)
                    .sorted(Comparator.comparingInt(job -> Integer.parseInt(job.get("JobId"))))
                    .collect(Collectors.groupingBy(job -> job.getOrDefault("HetJobId", job.get("JobId"))));
            int accepted = 0;
            for (int i = 0; i < REQUESTS; i++) {
                String id = Files.readString(login.home().resolve(i + ".id")).strip();
                String about = "seed " + i + ": " + requests.get(i) + "\n"
                        + Files.readString(login.home().resolve(i + ".err"));
                List<JsonNode> checked = check(login.home(), i, requests.get(i));
                boolean valid = isValidOn(series, checked);
                softly.assertThat(valid)
                        .as("validity of %s%s", about, checked.get(0).get("findings"))
                        .isEqualTo(!id.isEmpty());
                if (valid && !id.isEmpty()) {
                    accepted++;
                    softly.assertThat(checked).as(about).hasSameSizeAs(jobs.get(id));
                    for (int part = 0;
                            part < Math.min(checked.size(), jobs.get(id).size());
                            part++) {
                        compare(checked.get(part).get("request"), jobs.get(id).get(part), about);
                    }
                }
            }
            softly.assertAll();
            assertThat(accepted).as("valid requests of %d", REQUESTS).isBetween(REQUESTS / 2, REQUESTS * 9 / 10);
        }
    }

    /** What only some releases refuse is a warning that names one that does. */
    private static boolean isValidOn(String series, List<JsonNode> checked) {
        return checked.stream()
                .flatMap(line -> line.findParents("severity").stream())
                .noneMatch(finding -> finding.get("severity").asText().equals("error")
                        || saysThatItRefuses(series, finding.get("message").asText()));
    }

    private static boolean saysThatItRefuses(String series, String message) {
        return message.startsWith("Slurm " + series + " refuses")
                || (message.matches("Slurm \\S+ and later refuse .*")
                        && series.compareTo(message.substring(6, 11)) >= 0);
    }

    private static void submitHeld(Login login, List<GeneratedRequest> requests) {
        StringBuilder commands = new StringBuilder();
        for (int i = 0; i < requests.size(); i++) {
            GeneratedRequest request = requests.get(i);
            login.write(i + ".sh", request.script());
            request.environment().forEach((name, value) -> commands.append(name + "=" + Shell.quote(value) + " "));
            commands.append("sbatch --hold --parsable "
                    + request.arguments().stream().map(Shell::quote).collect(Collectors.joining(" "))
                    + " %d.sh >%d.id 2>%d.err\n".formatted(i, i, i));
        }
        login.run("bash " + login.write("submit", commands + "true\n")).ok();
    }

    /** Slurm is kept out of reach, so that only the script, the environment and the arguments decide. */
    private static List<JsonNode> check(Path home, int index, GeneratedRequest request) throws IOException {

        Stream<String> command = Stream.of(
                "check",
                "--scheduler",
                "slurm",
                "--format",
                "json",
                home.resolve(index + ".sh").toString(),
                "--");
        Result result = InProcess.offline(home)
                .with(request.environment())
                .run(Stream.concat(command, request.arguments().stream()).toArray(String[]::new));
        assertThat(result.status()).isLessThan(2);
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(result.out()).readAll();
    }

    /** Where nothing was asked, the job must show the cluster's default. */
    private void compare(JsonNode asked, Map<String, String> job, String about) {
        Map<String, String> expected = new HashMap<>();
        expected.put("JobName", asked.get("name").asText());
        expected.put("Partition", asked.get("partition").asText("compute"));
        expected.put("CPUs/Task", asked.get("cpus_per_task").asText("1"));
        // From 26.05, whole nodes have a field of their own.
        boolean exclusive = job.containsKey("Exclusive")
                ? job.get("Exclusive").equals("NODE")
                : job.get("OverSubscribe").equals("NO");
        softly.assertThat(exclusive).as(about).isEqualTo(asked.get("exclusive").asBoolean());
        expected.put("NtasksPerN:B:S:C", asked.get("ntasks_per_node").asText("0") + ":0:*:*");
        expected.put(
                "ArrayTaskThrottle",
                asked.get("array_throttle").asText(job.containsKey("ArrayTaskThrottle") ? "0" : null));
        if (asked.hasNonNull("ntasks")) {
            expected.put("NumTasks", asked.get("ntasks").asText());
        }
        expected.values().removeIf(Objects::isNull);
        softly.assertThat(job).as(about).containsAllEntriesOf(expected);
        softly.assertThat(TimeLimit.parseOption(job.get("TimeLimit")))
                .as(about)
                .contains(
                        asked.get("time_unlimited").asBoolean()
                                ? TimeLimit.unlimited()
                                : TimeLimit.ofMinutes(asked.get("time_min").asLong(60)));
        compareMemory(asked, job, about);
        if (asked.hasNonNull("nodes")) {
            // sbatch lowers the node count to the task count.
            int least = Math.min(asked.get("nodes").asInt(), asked.get("ntasks").asInt(Integer.MAX_VALUE));
            String[] range = job.get("NumNodes").split("-", -1);
            softly.assertThat(Integer.parseInt(range[0]))
                    .as("nodes of %s", about)
                    .isBetween(least, asked.get("max_nodes").asInt());
        }
        softly.assertThat(arrayTasks(job.getOrDefault("ArrayTaskId", "")))
                .as("array of %s", about)
                .isEqualTo(asked.get("array_tasks").asInt(0));
        compareGpus(asked, job, about);
    }

    private void compareMemory(JsonNode asked, Map<String, String> job, String about) {
        if (asked.hasNonNull("mem_per_gpu_mb")) {
            softly.assertThat(job.get("MemPerTres"))
                    .as("memory of %s", about)
                    .endsWith("gpu:" + asked.get("mem_per_gpu_mb").asLong());
            return;
        }
        boolean perNode = asked.hasNonNull("mem_mb");
        softly.assertThat(Memory.parseOption(job.getOrDefault(perNode ? "MinMemoryNode" : "MinMemoryCPU", ""))
                        .map(Memory::mib))
                .as("memory of %s", about)
                .contains(
                        perNode
                                ? asked.get("mem_mb").asLong()
                                : asked.get("mem_per_cpu_mb").asLong(2000));
    }

    private void compareGpus(JsonNode asked, Map<String, String> job, String about) {
        if (!asked.hasNonNull("gpus")) {
            // Slurm 24.11 shows --cpus-per-task under TresPerTask too.
            softly.assertThat(Stream.of("TresPerJob", "TresPerNode", "TresPerTask")
                            .map(key -> job.getOrDefault(key, "")))
                    .as(about)
                    .noneMatch(tres -> tres.contains("gpu"));
            return;
        }
        String scope = asked.get("gpus_per").asText();
        List<String> shown = GPUS.matcher(
                        job.getOrDefault("TresPer" + Character.toUpperCase(scope.charAt(0)) + scope.substring(1), ""))
                .results()
                .map(gpus -> Objects.requireNonNullElse(gpus.group(1), "") + ":"
                        + Objects.requireNonNullElse(gpus.group(2), "1"))
                .toList();
        softly.assertThat(shown)
                .as("GPUs of %s", about)
                .contains(asked.get("gpu_type").asText("") + ":"
                        + asked.get("gpus").asInt());
    }

    private static int arrayTasks(String indices) {
        int tasks = 0;
        for (String range : Words.split(indices.replaceFirst("%.*", ""), ',')) {
            int[] numbers = Stream.of(range.split("[-:]", -1))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            tasks += numbers.length == 1 ? 1 : 1 + (numbers[1] - numbers[0]) / (numbers.length == 3 ? numbers[2] : 1);
        }
        return tasks;
    }

    private static Map<String, String> fields(String line) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(line).results().forEach(field -> fields.putIfAbsent(field.group(1), field.group(2)));
        return fields;
    }
}
