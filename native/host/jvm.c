#include "host/jvm.h"

#include "framing/channel.h"
#include "framing/host_socket.h"
#include "host/java_home.h"
#include "host/log.h"

#include <dlfcn.h>
#include <jni.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OPTIONS_MAX = 40,
    START_POLL_MS = 2
};

/* HostEntry.Answering in Java. The reply is a whole frame from malloc, or null. */
typedef uint8_t *answer_function(int64_t uid, int64_t waited_ms, const uint8_t *call, int32_t length);
typedef jint create_function(JavaVM **vm, void **env, void *arguments);

static JavaVM *vm;
static jclass entry_class;
/* Set last, so that it publishes the two above. */
static _Atomic(answer_function *) answer;
static _Thread_local JNIEnv *thread_env;

static const char *const FIXED_OPTIONS[] = {
    "-Xrs", /* The host handles signals. */
    "-Xshare:auto",
    "-Xms16m",
    "-Xmn8m",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    /* Login nodes often limit address space. */
    "-XX:CompressedClassSpaceSize=64m",
    "-XX:ReservedCodeCacheSize=48m",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:+DisableAttachMechanism",
    /* A crash leaves no files about, and no core with users' scripts in it. */
    "-XX:+ErrorFileToStderr",
    "-XX:-CreateCoredumpOnCrash",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Djna.nounpack=true",
    "-Djna.nosys=true",
};

struct option_list {
    JavaVMOption options[OPTIONS_MAX];
    jint count;
};

static void add_option(struct option_list *list, const char *start, const char *directory, const char *end) {
    char *option;
    if (list->count < OPTIONS_MAX && asprintf(&option, "%s%s%s", start, directory, end) >= 0) {
        list->options[list->count++].optionString = option;
    }
}

/* lib/sadvise, beside the bin that holds this program. */
static bool find_library_directory(char *directory) {
    char program[PATH_MAX], path[PATH_MAX];
    char *name = realpath("/proc/self/exe", program) ? strrchr(program, '/') : NULL;
    if (!name || !path_format(path, "%.*s/../lib/sadvise", (int)(name - program), program) ||
        !realpath(path, directory) || !path_format(path, "%s/sadvise.jar", directory) || access(path, R_OK) != 0) {
        log_line("cannot read ../lib/sadvise/sadvise.jar from the directory of sadvised; install sadvise again");
        return false;
    }
    return true;
}

static bool create_vm(void *library, const char *directory, bool service) {
    create_function *create = (create_function *)dlsym(library, "JNI_CreateJavaVM");
    struct option_list list = {0};
    for (size_t i = 0; i < sizeof FIXED_OPTIONS / sizeof *FIXED_OPTIONS; i++) {
        add_option(&list, FIXED_OPTIONS[i], "", "");
    }
    if (service) {
        /* Room to load several long histories at once. The heap keeps close to what is in use, and shrinks again. */
        add_option(&list, "-Xmx640m", "", "");
        add_option(&list, "-XX:MinHeapFreeRatio=20", "", "");
        add_option(&list, "-XX:MaxHeapFreeRatio=25", "", "");
    } else {
        add_option(&list, "-Xmx288m", "", "");
        /* A personal host seldom lives long enough to be worth the optimising compiler's time and memory. */
        add_option(&list, "-XX:TieredStopAtLevel=1", "", "");
        /* More compiler threads take cores from its start, which a submission is waiting for. */
        add_option(&list, "-XX:CICompilerCount=1", "", "");
        /* Most of its code runs once a submission, and would otherwise stay interpreted for hundreds of them. */
        add_option(&list, "-XX:Tier3InvocationThreshold=40", "", "");
    }
    add_option(&list, "-Djava.class.path=", directory, "/sadvise.jar");
    add_option(&list, "-Djna.boot.library.path=", directory, "/native");
    add_option(&list, "-Dorg.sqlite.lib.path=", directory, "/native");
    char archive[PATH_MAX];
    if (path_format(archive, "%s/sadvise.jsa", directory) && access(archive, R_OK) == 0) {
        add_option(&list, "-XX:SharedArchiveFile=", archive, "");
    }
    JavaVMInitArgs arguments = {JNI_VERSION_10, list.count, list.options, .ignoreUnrecognized = JNI_TRUE};
    bool created = create && create(&vm, (void **)&thread_env, &arguments) == JNI_OK;
    for (jint i = 0; i < list.count; i++) {
        free(list.options[i].optionString);
    }
    return created;
}

static bool threw(JNIEnv *env) {
    bool thrown = (*env)->ExceptionCheck(env);
    if (thrown) {
        (*env)->ExceptionDescribe(env);
    }
    return thrown;
}

static answer_function *open_in_java(JNIEnv *env, const struct jvm_options *options) {
    jclass found = (*env)->FindClass(env, "sadvise/bridge/HostEntry");
    jmethodID start = found ? (*env)->GetStaticMethodID(env, found, "start", "(Z[B)J") : NULL;
    /* As bytes, because JNI's own strings are not quite UTF-8. */
    jsize length = (jsize)strlen(options->site_config);
    jbyteArray path = start ? (*env)->NewByteArray(env, length) : NULL;
    if (threw(env) || !path) {
        return NULL;
    }
    entry_class = (*env)->NewGlobalRef(env, found);
    (*env)->SetByteArrayRegion(env, path, 0, length, (const jbyte *)options->site_config);
    jlong address = (*env)->CallStaticLongMethod(env, found, start, (jboolean)options->service, path);
    return threw(env) ? NULL : (answer_function *)(intptr_t)address;
}

bool jvm_start(const struct jvm_options *options) {
    char directory[PATH_MAX];
    void *library = find_library_directory(directory) ? java_home_load(options->java_home) : NULL;
    if (!library) {
        return false;
    }
    if (!create_vm(library, directory, options->service)) {
        log_line("cannot start Java; check the limits on memory and processes (ulimit -a)");
        return false;
    }
    answer_function *opened = open_in_java(thread_env, options);
    jvm_release_thread();
    if (!opened) {
        log_line("the advisor did not start");
    }
    atomic_store(&answer, opened);
    return opened != NULL;
}

bool jvm_await_start(int64_t deadline_ms) {
    while (!atomic_load(&answer) && now_ms() < deadline_ms) {
        poll(NULL, 0, START_POLL_MS);
    }
    return atomic_load(&answer) != NULL;
}

/* Left to itself, JNA would attach and detach the thread around every call. */
static bool attach_thread(void) {
    return thread_env || (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&thread_env, NULL) == JNI_OK;
}

void jvm_release_thread(void) {
    if (thread_env) {
        (*vm)->DetachCurrentThread(vm);
        thread_env = NULL;
    }
}

bool jvm_answer(uid_t uid, const struct frame *call, int64_t waited_ms, struct frame *reply) {
    answer_function *function = atomic_load(&answer);
    uint8_t *data = function && attach_thread() ? function(uid, waited_ms, call->data, (int32_t)call->length) : NULL;
    *reply = (struct frame){.data = data, .length = data ? frame_length(data) : 0};
    return data != NULL;
}

void jvm_close(void) {
    if (!atomic_load(&answer) || !attach_thread()) {
        return;
    }
    JNIEnv *env = thread_env;
    jmethodID stop = (*env)->GetStaticMethodID(env, entry_class, "stop", "()V");
    if (stop) {
        (*env)->CallStaticVoidMethod(env, entry_class, stop);
    }
    threw(env);
}
