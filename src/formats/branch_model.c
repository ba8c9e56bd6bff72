#include "formats/branch_model.h"

/* From the build. If there is an ONNX Runtime: its C API, and in WEFT_ONNXRUNTIME the path of the
 * system's library or the name of Weft's own copy. */
#include <onnx_runtime.h>

#define RUNTIME_ADVICE                                                                             \
    "install ONNX Runtime from your distribution, or micromamba so that ./dev build fetches it, "  \
    "and build Weft again"

#ifndef WEFT_ONNXRUNTIME

const char *model_runtime_problem(Arena *arena) {
    return arena_strdup(arena, "this Weft was built without ONNX Runtime; " RUNTIME_ADVICE);
}

const char *model_open(Arena *arena, const char *path, Model **opened) {
    (void)path;
    *opened = NULL;
    return model_runtime_problem(arena);
}

const char *model_predict(Model *model, FeaturesVec rows, float *chances) {
    (void)model, (void)rows, (void)chances;
    return "no model is open";
}

void model_close(Model *model) {
    (void)model;
}

#else

#include "support/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The oldest version with all that is used here, so that any later library will do. */
enum { API_VERSION = 10 };
enum { MODEL_SIZE_LIMIT = 256 << 20 };

extern const unsigned char embedded_model[];
extern const size_t embedded_model_size;

struct Model {
    Arena *arena;
    const char *name;
    const OrtApi *api;
    OrtAllocator *allocator;
    OrtEnv *environment;
    OrtSession *session;
    const char *input, *output;
    const char *problem; /* the first */
};

/* Weft's own copy is in lib/weft, which both the programs and the plugins find from where they are.
 */
static const char *runtime_path(Arena *arena) {
    if (*WEFT_ONNXRUNTIME == '/')
        return WEFT_ONNXRUNTIME;
    Dl_info self;
    bool is_plugin =
        dladdr(embedded_model, &self) && string_equals(strrchr(self.dli_fname, '.') ?: "", ".so");
    char path[PATH_MAX];
    if (!realpath(is_plugin ? self.dli_fname : "/proc/self/exe", path))
        return WEFT_ONNXRUNTIME;
    *strrchr(path, '/') = '\0';
    return arena_format(arena, "%s/%s" WEFT_ONNXRUNTIME, path, is_plugin ? "" : "../lib/weft/");
}

static const OrtApi *load_runtime(Arena *arena, const char **problem) {
    const char *path = getenv("WEFT_ONNXRUNTIME");
    if (!path || !*path)
        path = runtime_path(arena);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const char *cause = library ? "it is not ONNX Runtime 1.10 or later" : dlerror();
    const OrtApiBase *(*get_base)(void) = library ? dlsym(library, "OrtGetApiBase") : NULL;
    const OrtApi *api = get_base ? get_base()->GetApi(API_VERSION) : NULL;
    if (!api)
        *problem = arena_format(arena,
                                "cannot load ONNX Runtime from '%s' (%s); name the library in "
                                "WEFT_ONNXRUNTIME, or " RUNTIME_ADVICE,
                                path, cause);
    return api;
}

const char *model_runtime_problem(Arena *arena) {
    const char *problem = NULL;
    load_runtime(arena, &problem);
    return problem;
}

__attribute__((format(printf, 2, 3))) static bool refuse(Model *model, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(model->arena, format, arguments);
    va_end(arguments);
    if (!model->problem)
        model->problem = arena_format(model->arena, "cannot use %s: %s", model->name,
                                      string_printable(model->arena, cause));
    return false;
}

static bool succeeds(Model *model, OrtStatus *status) {
    if (!status)
        return true;
    const char *message = model->api->GetErrorMessage(status);
    refuse(model, "%s%.*s",
           model->session ? "" : "it is not a valid ONNX model: ", (int)strcspn(message, "\n"),
           message);
    model->api->ReleaseStatus(status);
    return false;
}

#define ORT(function, ...) succeeds(model, model->api->function(__VA_ARGS__))

/* Moves a string of the library's into the arena. */
static const char *adopt(Model *model, char *string) {
    const char *copy = string ? arena_strdup(model->arena, string) : NULL;
    if (string)
        model->allocator->Free(model->allocator, string);
    return copy;
}

static bool start_session(Model *model, const void *bytes, size_t size) {
    OrtSessionOptions *options = NULL;
    /* More threads, or a rewritten graph, would change the last bits of the answers. */
    bool started =
        ORT(GetAllocatorWithDefaultOptions, &model->allocator) &&
        ORT(CreateEnv, ORT_LOGGING_LEVEL_FATAL, "weft", &model->environment) &&
        ORT(DisableTelemetryEvents, model->environment) && ORT(CreateSessionOptions, &options) &&
        ORT(SetIntraOpNumThreads, options, 1) && ORT(SetInterOpNumThreads, options, 1) &&
        ORT(SetSessionGraphOptimizationLevel, options, ORT_DISABLE_ALL) &&
        ORT(CreateSessionFromArray, model->environment, bytes, size, options, &model->session);
    model->api->ReleaseSessionOptions(options);
    return started;
}

static bool check_shape(Model *model) {
    size_t inputs = 0, outputs = 0, rank = 0;
    if (!ORT(SessionGetInputCount, model->session, &inputs) ||
        !ORT(SessionGetOutputCount, model->session, &outputs) || inputs != 1 || outputs != 1)
        return refuse(model, "it has %zu inputs and %zu outputs, not one of each", inputs, outputs);

    char *input = NULL, *output = NULL;
    OrtTypeInfo *type = NULL;
    const OrtTensorTypeAndShapeInfo *tensor = NULL;
    int64_t shape[2] = {0};
    bool fits = ORT(SessionGetInputName, model->session, 0, model->allocator, &input) &&
                ORT(SessionGetOutputName, model->session, 0, model->allocator, &output) &&
                ORT(SessionGetInputTypeInfo, model->session, 0, &type) &&
                ORT(CastTypeInfoToTensorInfo, type, &tensor) && tensor &&
                ORT(GetDimensionsCount, tensor, &rank) && rank == 2 &&
                ORT(GetDimensions, tensor, shape, 2) && shape[0] < 0 && shape[1] == FEATURE_COUNT;
    model->api->ReleaseTypeInfo(type);
    model->input = adopt(model, input);
    model->output = adopt(model, output);
    return fits || refuse(model, "its input has the wrong shape: it must be N rows of %d features",
                          FEATURE_COUNT);
}

/* Another version explains another shape, so it is named first. */
static bool check_fit(Model *model) {
    OrtModelMetadata *metadata = NULL;
    char *found = NULL;
    if (ORT(SessionGetModelMetadata, model->session, &metadata))
        ORT(ModelMetadataLookupCustomMetadataMap, metadata, model->allocator, MODEL_VERSION_KEY,
            &found);
    model->api->ReleaseModelMetadata(metadata);
    const char *version = adopt(model, found);
    if (version && !string_equals(version, arena_format(model->arena, "%d", FEATURE_VERSION)))
        return refuse(model, "it was made for feature version %.20s, and this Weft has version %d",
                      version, FEATURE_VERSION);
    if (check_shape(model) && !version)
        refuse(model, "it states no feature version in the metadata '" MODEL_VERSION_KEY
                      "'; `weft train` makes models that do");
    return !model->problem;
}

static bool load(Model *model, const char *path) {
    if (!path)
        return start_session(model, embedded_model, embedded_model_size);
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_size > MODEL_SIZE_LIMIT || S_ISCHR(status.st_mode)))
        return refuse(model, "it is not a file of at most %d MB", MODEL_SIZE_LIMIT >> 20);
    Text bytes = text_new(model->arena);
    if (!file_read(path, &bytes))
        return refuse(model, "%s", strerror(errno));
    if (bytes.length == 0)
        return refuse(model, "it is empty");
    return start_session(model, bytes.bytes, bytes.length);
}

const char *model_open(Arena *arena, const char *path, Model **opened) {
    Model *model = NEW(arena, Model);
    model->arena = arena;
    model->name = path ? arena_format(arena, "the model '%s'", path) : "the built-in model";
    model->api = load_runtime(arena, &model->problem);
    bool is_open = model->api && load(model, path) && check_fit(model);
    *opened = is_open ? model : NULL;
    if (!is_open && model->api)
        model_close(model);
    return model->problem;
}

static bool copy_chances(Model *model, OrtValue *output, size_t count, float *chances) {
    OrtTensorTypeAndShapeInfo *tensor = NULL;
    ONNXTensorElementDataType type;
    size_t found = 0;
    float *values;
    bool fits = ORT(GetTensorTypeAndShape, output, &tensor) &&
                ORT(GetTensorElementType, tensor, &type) &&
                ORT(GetTensorShapeElementCount, tensor, &found) &&
                ORT(GetTensorMutableData, output, (void **)&values) &&
                type == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT && found == count;
    model->api->ReleaseTensorTypeAndShapeInfo(tensor);
    if (!fits)
        return refuse(model, "its output has the wrong shape: it must be one float for each row");
    for (size_t i = 0; i < count; i++) {
        chances[i] = values[i];
        if (!(values[i] >= 0 && values[i] <= 1))
            return refuse(model, "it answered %g, which is no probability", values[i]);
    }
    return true;
}

const char *model_predict(Model *model, FeaturesVec rows, float *chances) {
    const int64_t shape[] = {rows.count, FEATURE_COUNT};
    OrtMemoryInfo *memory = NULL;
    OrtValue *input = NULL, *output = NULL;
    if (rows.count > 0 &&
        ORT(CreateCpuMemoryInfo, OrtDeviceAllocator, OrtMemTypeDefault, &memory) &&
        ORT(CreateTensorWithDataAsOrtValue, memory, rows.items, rows.count * sizeof(Features),
            shape, 2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &input) &&
        ORT(Run, model->session, NULL, &model->input, (const OrtValue *const *)&input, 1,
            &model->output, 1, &output))
        copy_chances(model, output, rows.count, chances);
    model->api->ReleaseValue(output);
    model->api->ReleaseValue(input);
    model->api->ReleaseMemoryInfo(memory);
    return model->problem;
}

void model_close(Model *model) {
    if (!model)
        return;
    model->api->ReleaseSession(model->session);
    model->api->ReleaseEnv(model->environment);
}

#endif
