// An OMPT tool whose callbacks do nothing: the baseline of bench_prof.py.
#include <omp-tools.h>

static void ignore(void) {}

static int initialize(ompt_function_lookup_t Lookup, int Device,
                      ompt_data_t *Data) {
  ompt_set_callback_t Set = (ompt_set_callback_t)Lookup("ompt_set_callback");
  for (int Id = ompt_callback_thread_begin; Id <= ompt_callback_error; ++Id)
    Set((ompt_callbacks_t)Id, ignore);
  return 1;
}

static void finalize(ompt_data_t *Data) {}

ompt_start_tool_result_t *ompt_start_tool(unsigned Version,
                                          const char *Runtime) {
  static ompt_start_tool_result_t Tool = {initialize, finalize, {0}};
  return &Tool;
}
