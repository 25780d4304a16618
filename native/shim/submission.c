#include "shim/submission.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "shim/client.h"
#include "shim/paths.h"
#include "shim/request.h"
#include "shim/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What lasts from one component of the command to the next. */
static struct {
    bool prepared;
    struct client client;
    char user_config_path[PATH_MAX];
    struct file user_config;
    struct file likely_script;
    /* Holds those two until the command exits. */
    struct file_buffer *first_files;
    char *advised_variable;
    char *tickets[COMPONENTS_MAX];
    /* The options of the heterogeneous components so far, as they were submitted. */
    struct frame earlier[COMPONENTS_MAX];
    int earlier_count;
    char typed_reason[REASON_MAX_BYTES];
    bool reason_accepted;
} command;

/* Half of what is left at most, so that a hung file system still leaves time for the host. */
static int64_t files_deadline_ms(void) {
    int64_t now = now_ms();
    int64_t half_ms = (client_deadline_ms(&command.client) - now) / 2;
    int64_t most_ms = FILES_WAIT_MS + command.client.extra_wait_ms / 2;
    return now + (half_ms < most_ms ? half_ms : most_ms);
}

/* A site config that cannot be read may be one that forbids personal hosts, so no host is used. */
static bool adopt_site_config(struct client *client, const struct file *file) {
    if (file->problem) {
        return client_fail(client, "cannot read %s: %s", file->path, file->problem);
    }
    if (!site_config_parse(file->text.data ? (const char *)file->text.data : "", file->text.length, &client->site)) {
        return client_fail(client, "%s, %s", file->path, client->site.problem);
    }
    return path_absolute(client->site_config_path, file->path);
}

/* All in one go, because to start a reader costs more than to read. */
static bool read_first_files(struct client *client, const char *from_plugstack, const char *likely_script) {
    const char *from_variable = from_plugstack ? NULL : getenv("SADVISE_SITE_CONFIG");
    struct file files[4] = {{.path = from_plugstack ? from_plugstack : SITE_CONFIG_DEFAULT}};
    size_t count = 1;
    struct file *preferred = NULL;
    if (from_variable && from_variable[0]) {
        preferred = &files[count++];
        preferred->path = from_variable;
    }
    struct file *script = NULL;
    if (likely_script) {
        script = &files[count++];
        script->path = likely_script;
    }
    /* Last, as it is the likeliest to hang. An empty path reads as a missing file. */
    path_of_user_config(command.user_config_path);
    files[count++].path = command.user_config_path;
    command.first_files = files_fetch(files, count, files_deadline_ms());
    command.user_config = files[count - 1];
    command.likely_script = script ? *script : (struct file){0};

    if (!adopt_site_config(client, &files[0])) {
        return false;
    }
    /* The variable cannot take a user away from the site's service, or allow a host that the site forbids. */
    bool site_has_chosen = client->site.service_socket[0] || !client->site.personal_host;
    return !preferred || site_has_chosen || adopt_site_config(client, preferred);
}

/* "sadvise submit" sets it for this command alone: a job that inherited it would have its own sbatch go unadvised. */
static void take_advised_variable(void) {
    const char *value = getenv("SADVISE_ADVISED");
    if (value && asprintf(&command.advised_variable, "SADVISE_ADVISED=%s", value) < 0) {
        command.advised_variable = NULL;
    }
    unsetenv("SADVISE_ADVISED");
}

/* A value that is not allowed adds nothing, and "sadvise doctor" names it. strtol can need glibc 2.38. */
static int64_t parse_extra_wait(const char *text) {
    int64_t ms = 0;
    for (; text && *text; text++) {
        ms = 10 * ms + (*text - '0');
        if (*text < '0' || *text > '9' || ms > EXTRA_WAIT_MAX_MS) {
            return 0;
        }
    }
    return ms;
}

static void prepare(struct client *client, const struct submission *submission) {
    command.prepared = true;
    client->extra_wait_ms = parse_extra_wait(submission->plugstack.extra_wait_ms);
    take_advised_variable();
    client->inside_job = getenv("SLURM_JOB_ID") || getenv("SLURM_JOBID");
    const char *likely_script = submission->options.batch ? request_likely_script() : NULL;
    client->broken = !read_first_files(client, submission->plugstack.config, likely_script) || !client_locate(client);
}

/* The typed reason comes before the environment's, as the host takes the first. */
static void begin_call(const struct submission *submission, struct frame *call) {
    frame_begin(call, KIND_SUBMIT);
    frame_put_text(call, TAG_PROGRAM, submission->program);
    frame_put_number(call, TAG_COMPONENT, submission->component);
    for (int i = 0; i < command.earlier_count; i++) {
        const struct frame *earlier = &command.earlier[i];
        frame_put(call, TAG_EARLIER_COMPONENT, earlier->data + FRAME_HEADER_BYTES,
                  earlier->length - FRAME_HEADER_BYTES);
    }
    if (command.typed_reason[0]) {
        size_t group = frame_open_group(call, TAG_VARIABLE);
        frame_put_text(call, TAG_NAME, "SADVISE_REASON");
        frame_put_text(call, TAG_VALUE, command.typed_reason);
        frame_close_group(call, group);
    }
}

/* Only the site's service has limits, which add up the components. */
static void keep_for_later_components(const struct submission *submission) {
    if (command.client.site.service_socket[0] && command.earlier_count < COMPONENTS_MAX) {
        struct frame *options = &command.earlier[command.earlier_count];
        frame_begin(options, KIND_SUBMIT);
        options_put(submission->options, options, EARLIER_VALUE_MAX_BYTES);
        command.earlier_count += !options->failed;
    }
}

static void describe(const struct submission *submission, struct frame *call) {
    begin_call(submission, call);
    options_put(submission->options, call, SIZE_MAX);
    request_put_process(call);
    if (command.advised_variable) {
        request_put_variable(call, command.advised_variable);
    }
    request_put_file(call, TAG_USER_CONFIG, &command.user_config);
    if (command.likely_script.text.data) {
        request_put_file(call, TAG_LIKELY_SCRIPT, &command.likely_script);
    }
}

/* Enough for the site's limits, which a huge environment or argument list must not turn off. It gets no advice. */
static void describe_briefly(const struct submission *submission, struct frame *call) {
    begin_call(submission, call);
    options_put(submission->options, call, BRIEF_VALUE_MAX_BYTES);
    request_put_process_briefly(call);
    request_put_file(call, TAG_USER_CONFIG, &(struct file){.path = ""});
}

static void add_needed_files(const struct reply *need, struct frame *call) {
    struct file files[NEED_MAX_READS + NEED_MAX_SIZES];
    size_t count = 0;
    for (size_t i = 0; i < need->read_count + need->size_count; i++) {
        bool size_only = i >= need->read_count;
        struct bytes path = size_only ? need->sizes[i - need->read_count] : need->reads[i];
        files[count] = (struct file){.path = strndup((const char *)path.data, path.length), .size_only = size_only};
        count += files[count].path != NULL;
    }
    struct file_buffer *store = files_fetch(files, count, files_deadline_ms());
    for (size_t i = 0; i < count; i++) {
        request_put_file(call, files[i].size_only ? TAG_FILE_SIZE : TAG_FILE_TEXT, &files[i]);
        free((char *)files[i].path);
    }
    files_release(store);
}

static bool obtain_verdict(const struct submission *submission, struct frame *frame, struct reply *reply) {
    struct client *client = &command.client;
    struct frame call;
    describe(submission, &call);
    if (client->site.service_socket[0] &&
        (call.failed || call.length > FIRST_CALL_MAX_BYTES || request_word_count() > FIRST_CALL_MAX_WORDS)) {
        frame_free(&call);
        describe_briefly(submission, &call);
    }
    bool answered;
    for (int needs = 0;; needs++) {
        size_t without_timeout = call.length;
        frame_put_number(&call, TAG_TIMEOUT_MS, client_timeout_ms(client));
        answered = client_exchange(client, &call, frame, reply);
        if (!answered || reply->kind != KIND_NEED || needs == NEED_MAX_ROUNDS) {
            break;
        }
        call.length = without_timeout;
        add_needed_files(reply, &call);
        frame_free(frame);
    }
    frame_free(&call);
    return answered &&
           (reply->kind == KIND_VERDICT || client_fail(client, "the host at %s gave no verdict", client->socket_path));
}

static void send_outcome(const char *ticket, enum choice choice, const char *job_id) {
    struct client *client = &command.client;
    if (!ticket[0] || client->broken) {
        return;
    }
    struct frame call, frame = {0};
    struct reply acknowledgement;
    frame_begin(&call, KIND_OUTCOME);
    frame_put_text(&call, TAG_TICKET, ticket);
    frame_put_number(&call, TAG_CHOICE, choice);
    frame_put_text(&call, TAG_JOB_ID, job_id);
    client_resume(client);
    if (client_connect(client, false)) {
        client_exchange(client, &call, &frame, &acknowledgement);
    }
    client_pause(client);
    frame_free(&frame);
    frame_free(&call);
}

/* False if the job must not be submitted. */
static bool apply_verdict(const struct submission *submission, const struct reply *verdict) {
    if (verdict->action == ACTION_REFUSE) {
        terminal_print(verdict->text);
        return false;
    }
    /* All or nothing, text included: the settings hold only together, and the text says that they were made. */
    const struct setting *forbidden =
        options_first_forbidden(submission->options, verdict->settings, verdict->setting_count);
    if (forbidden) {
        client_fail(&command.client, "the host may not set --%s=%s", forbidden->name, forbidden->value);
        return true;
    }
    terminal_print(verdict->text);
    enum choice choice = CHOICE_APPLY;
    if (verdict->action == ACTION_ASK) {
        choice = terminal_describe().can_ask ? terminal_ask(ASK_WAIT_MS) : CHOICE_KEEP;
        send_outcome(verdict->ticket, choice, "");
    }
    if (choice == CHOICE_APPLY) {
        options_apply(submission->options, verdict->settings, verdict->setting_count);
    }
    if (verdict->ticket[0] && submission->component >= 0 && submission->component < COMPONENTS_MAX) {
        command.tickets[submission->component] = strdup(verdict->ticket);
    }
    return choice != CHOICE_CANCEL;
}

/* False if the host gave no verdict, so that the job goes in as it is. */
static bool ask_host(const struct submission *submission, struct frame *frame, struct reply *verdict) {
    struct client *client = &command.client;
    client_resume(client);
    if (!command.prepared) {
        prepare(client, submission);
    }
    bool judged = !client->broken && client_connect(client, true) && obtain_verdict(submission, frame, verdict);
    client_pause(client);
    return judged;
}

void submission_advise(const struct submission *submission) {
    for (;;) {
        struct frame frame = {0};
        struct reply verdict;
        bool judged = ask_host(submission, &frame, &verdict);
        bool stopped = judged && !apply_verdict(submission, &verdict);
        frame_free(&frame);
        if (!stopped) {
            command.reason_accepted |= judged && verdict.reason == REASON_ACCEPTED;
            keep_for_later_components(submission);
            return;
        }
        if (verdict.reason != REASON_WANTED || !terminal_describe().can_ask ||
            !terminal_ask_reason(REASON_WAIT_MS, command.typed_reason, sizeof command.typed_reason)) {
            /* Slurm ignores what an optional plugin returns. */
            exit(EXIT_FAILURE);
        }
        /* With its reason it is a new submission, and has the whole timeout. */
        command.client.spent_ms = 0;
    }
}

const char *submission_reason(void) {
    if (command.reason_accepted) {
        return "accepted by sadvise";
    }
    return command.typed_reason[0] ? command.typed_reason : getenv("SADVISE_REASON");
}

void submission_accepted(int component, uint32_t job_id) {
    if (component < 0 || component >= COMPONENTS_MAX || !command.tickets[component]) {
        return;
    }
    char id[16];
    snprintf(id, sizeof id, "%" PRIu32, job_id);
    send_outcome(command.tickets[component], CHOICE_NONE, id);
    free(command.tickets[component]);
    command.tickets[component] = NULL;
}
