//===- Events.cpp - The OpenMP events and their arguments -----------------===//

#include "Events.h"
#include <charconv>
#include <cstring>
#include <iterator>
#include <omp-tools.h>

using namespace wavefit::ompt;

namespace {

#define NAMED(Enumerator) {uint32_t(Enumerator), #Enumerator}
constexpr NamedValue Threads[] = {NAMED(ompt_thread_initial),
                                  NAMED(ompt_thread_worker),
                                  NAMED(ompt_thread_other),
                                  NAMED(ompt_thread_unknown),
                                  {}};
constexpr NamedValue Endpoints[] = {NAMED(ompt_scope_begin),
                                    NAMED(ompt_scope_end),
                                    NAMED(ompt_scope_beginend),
                                    {}};
constexpr NamedValue Dispatches[] = {
    NAMED(ompt_dispatch_iteration),        NAMED(ompt_dispatch_section),
    NAMED(ompt_dispatch_ws_loop_chunk),    NAMED(ompt_dispatch_taskloop_chunk),
    NAMED(ompt_dispatch_distribute_chunk), {}};
// The first two are deprecated names, which older runtimes still report.
constexpr NamedValue SyncRegions[] = {
    {1, "ompt_sync_region_barrier"},
    {2, "ompt_sync_region_barrier_implicit"},
    NAMED(ompt_sync_region_barrier_explicit),
    NAMED(ompt_sync_region_barrier_implementation),
    NAMED(ompt_sync_region_taskwait),
    NAMED(ompt_sync_region_taskgroup),
    NAMED(ompt_sync_region_reduction),
    NAMED(ompt_sync_region_barrier_implicit_workshare),
    NAMED(ompt_sync_region_barrier_implicit_parallel),
    NAMED(ompt_sync_region_barrier_teams),
    {}};
constexpr NamedValue DataOps[] = {
    NAMED(ompt_target_data_alloc),
    NAMED(ompt_target_data_transfer_to_device),
    NAMED(ompt_target_data_transfer_from_device),
    NAMED(ompt_target_data_delete),
    NAMED(ompt_target_data_associate),
    NAMED(ompt_target_data_disassociate),
    NAMED(ompt_target_data_alloc_async),
    NAMED(ompt_target_data_transfer_to_device_async),
    NAMED(ompt_target_data_transfer_from_device_async),
    NAMED(ompt_target_data_delete_async),
    {}};
constexpr NamedValue WorkTypes[] = {NAMED(ompt_work_loop),
                                    NAMED(ompt_work_sections),
                                    NAMED(ompt_work_single_executor),
                                    NAMED(ompt_work_single_other),
                                    NAMED(ompt_work_workshare),
                                    NAMED(ompt_work_distribute),
                                    NAMED(ompt_work_taskloop),
                                    NAMED(ompt_work_scope),
                                    NAMED(ompt_work_loop_static),
                                    NAMED(ompt_work_loop_dynamic),
                                    NAMED(ompt_work_loop_guided),
                                    NAMED(ompt_work_loop_other),
                                    {}};
constexpr NamedValue Mutexes[] = {
    NAMED(ompt_mutex_lock),      NAMED(ompt_mutex_test_lock),
    NAMED(ompt_mutex_nest_lock), NAMED(ompt_mutex_test_nest_lock),
    NAMED(ompt_mutex_critical),  NAMED(ompt_mutex_atomic),
    NAMED(ompt_mutex_ordered),   {}};
constexpr NamedValue TaskFlags[] = {NAMED(ompt_task_initial),
                                    NAMED(ompt_task_implicit),
                                    NAMED(ompt_task_explicit),
                                    NAMED(ompt_task_target),
                                    NAMED(ompt_task_taskwait),
                                    NAMED(ompt_task_undeferred),
                                    NAMED(ompt_task_untied),
                                    NAMED(ompt_task_final),
                                    NAMED(ompt_task_mergeable),
                                    NAMED(ompt_task_merged),
                                    {}};
constexpr NamedValue TaskStates[] = {NAMED(ompt_task_complete),
                                     NAMED(ompt_task_yield),
                                     NAMED(ompt_task_cancel),
                                     NAMED(ompt_task_detach),
                                     NAMED(ompt_task_early_fulfill),
                                     NAMED(ompt_task_late_fulfill),
                                     NAMED(ompt_task_switch),
                                     NAMED(ompt_taskwait_complete),
                                     {}};
constexpr NamedValue Targets[] = {NAMED(ompt_target),
                                  NAMED(ompt_target_enter_data),
                                  NAMED(ompt_target_exit_data),
                                  NAMED(ompt_target_update),
                                  NAMED(ompt_target_nowait),
                                  NAMED(ompt_target_enter_data_nowait),
                                  NAMED(ompt_target_exit_data_nowait),
                                  NAMED(ompt_target_update_nowait),
                                  {}};
constexpr NamedValue ParallelFlags[] = {NAMED(ompt_parallel_invoker_program),
                                        NAMED(ompt_parallel_invoker_runtime),
                                        NAMED(ompt_parallel_league),
                                        NAMED(ompt_parallel_team),
                                        {}};
constexpr NamedValue DependenceTypes[] = {
    NAMED(ompt_dependence_type_in),
    NAMED(ompt_dependence_type_out),
    NAMED(ompt_dependence_type_inout),
    NAMED(ompt_dependence_type_mutexinoutset),
    NAMED(ompt_dependence_type_source),
    NAMED(ompt_dependence_type_sink),
    NAMED(ompt_dependence_type_inoutset),
    NAMED(ompt_dependence_type_out_all_memory),
    NAMED(ompt_dependence_type_inout_all_memory),
    {}};
constexpr NamedValue Severities[] = {
    NAMED(ompt_warning), NAMED(ompt_fatal), {}};
constexpr NamedValue CancelFlags[] = {
    NAMED(ompt_cancel_parallel),       NAMED(ompt_cancel_sections),
    NAMED(ompt_cancel_loop),           NAMED(ompt_cancel_taskgroup),
    NAMED(ompt_cancel_activated),      NAMED(ompt_cancel_detected),
    NAMED(ompt_cancel_discarded_task), {}};
#undef NAMED

/// An ompt_data_t is shown as the number that the recorder stored in it.
constexpr Parameter data(const char *Name) {
  return {Name, "ompt_data_t", Format::Unsigned};
}
constexpr Parameter address(const char *Name) {
  return {Name, "void*", Format::Address};
}
constexpr Parameter integer(const char *Name) {
  return {Name, "int", Format::Signed};
}
constexpr Parameter count(const char *Name, const char *Type = "unsigned int") {
  return {Name, Type, Format::Unsigned};
}
constexpr Parameter text(const char *Name) {
  return {Name, "const char*", Format::Text};
}
constexpr Parameter flags(const NamedValue *Names) {
  return {"flags", "ompt_flags_t", Format::Flags, Names};
}

constexpr Parameter Code = address("codeptr_ra");
constexpr Parameter Team = data("parallel_data");
constexpr Parameter Task = data("task_data");
constexpr Parameter Parent = data("encountering_task_data");
constexpr Parameter Frame = address("encountering_task_frame");
constexpr Parameter Device = integer("device_num");
constexpr Parameter HostOp = count("host_op_id", "ompt_id_t");
constexpr Parameter WaitId = {"wait_id", "ompt_wait_id_t", Format::Address};
constexpr Parameter SyncKind = {"kind", "ompt_sync_region_t",
                                Format::Enumerator, SyncRegions};
constexpr Parameter MutexKind = {"kind", "ompt_mutex_t", Format::Enumerator,
                                 Mutexes};

constexpr EventInfo Table[] = {
    {"omp_parallel",
     2,
     {Parent, Frame, Team, count("requested_parallelism"), flags(ParallelFlags),
      Code}},
    {"omp_implicit_task",
     -1,
     {Team, Task, count("actual_parallelism"), count("index"),
      flags(TaskFlags)}},
    {"omp_work",
     -1,
     {{"work_type", "ompt_work_t", Format::Enumerator, WorkTypes},
      Team,
      Task,
      count("count", "uint64_t"),
      Code}},
    {"omp_masked", -1, {Team, Task, Code}},
    {"omp_sync_region", 2, {SyncKind, Team, Task, Code}},
    {"omp_sync_region_wait", 2, {SyncKind, Team, Task, Code}},
    {"omp_reduction", -1, {SyncKind, Team, Task, Code}},
    {"omp_target_emi",
     4,
     {{"kind", "ompt_target_t", Format::Enumerator, Targets},
      Device,
      Task,
      data("target_task_data"),
      data("target_data"),
      Code}},
    {"omp_target_data_op_emi",
     2,
     {data("target_task_data"),
      data("target_data"),
      HostOp,
      {"optype", "ompt_target_data_op_t", Format::Enumerator, DataOps},
      address("src_addr"),
      integer("src_device_num"),
      address("dest_addr"),
      integer("dest_device_num"),
      count("bytes", "size_t"),
      Code}},
    {"omp_target_submit_emi",
     1,
     {data("target_data"), HostOp, count("requested_num_teams")}},
    {"omp_thread",
     -1,
     {{"thread_type", "ompt_thread_t", Format::Enumerator, Threads},
      data("thread_data")}},
    {"omp_task_create",
     -1,
     {Parent, Frame, data("new_task_data"), flags(TaskFlags),
      integer("has_dependences"), Code}},
    {"omp_task_schedule",
     -1,
     {data("prior_task_data"),
      {"prior_task_status", "ompt_task_status_t", Format::Enumerator,
       TaskStates},
      data("next_task_data")}},
    {"omp_dependences",
     -1,
     {Task,
      {"deps", "const ompt_dependence_t*", Format::DependenceList},
      integer("ndeps")}},
    {"omp_task_dependence",
     -1,
     {data("src_task_data"), data("sink_task_data")}},
    {"omp_mutex_acquire",
     -1,
     {MutexKind, count("hint"), count("impl"), WaitId, Code}},
    {"omp_mutex_acquired", -1, {MutexKind, WaitId, Code}},
    {"omp_mutex_released", -1, {MutexKind, WaitId, Code}},
    {"omp_lock_init",
     -1,
     {MutexKind, count("hint"), count("impl"), WaitId, Code}},
    {"omp_lock_destroy", -1, {MutexKind, WaitId, Code}},
    {"omp_nest_lock",
     -1,
     {{"endpoint", "ompt_scope_endpoint_t", Format::Enumerator, Endpoints},
      WaitId,
      Code}},
    {"omp_dispatch",
     -1,
     {Team,
      Task,
      {"kind", "ompt_dispatch_t", Format::Enumerator, Dispatches},
      data("instance"),
      count("iterations", "uint64_t")}},
    {"omp_flush", -1, {data("thread_data"), Code}},
    {"omp_cancel", -1, {Task, flags(CancelFlags), Code}},
    {"omp_error",
     -1,
     {{"severity", "ompt_severity_t", Format::Enumerator, Severities},
      text("message"),
      count("length", "size_t"),
      Code}},
    {"omp_device_initialize",
     -1,
     {Device, text("type"), address("device"), address("lookup"),
      text("documentation")}},
    {"omp_device_finalize", -1, {Device}},
    {"omp_device_load",
     -1,
     {Device,
      text("filename"),
      {"offset_in_file", "int64_t", Format::Signed},
      address("vma_in_file"),
      count("bytes", "size_t"),
      address("host_addr"),
      address("device_addr"),
      count("module_id", "uint64_t")}},
};
static_assert(std::size(Table) == NumEventKinds);

} // namespace

const EventInfo &wavefit::ompt::describe(EventKind Kind) {
  return Table[unsigned(Kind)];
}

template <typename T>
static void appendNumber(T Value, int Base, std::string &Out) {
  char Digits[24];
  if (Base == 16)
    Out += "0x";
  Out.append(Digits, std::to_chars(Digits, std::end(Digits), Value, Base).ptr);
}

static void appendEnumerator(const NamedValue *Names, uint32_t Value,
                             std::string &Out) {
  while (Names->Name && Names->Value != Value)
    ++Names;
  if (Names->Name)
    Out += Names->Name;
  else
    appendNumber(Value, 10, Out);
}

static void appendFlags(const NamedValue *Names, uint32_t Value,
                        std::string &Out) {
  const char *Separator = "";
  for (; Names->Name; ++Names) {
    if (!(Value & Names->Value))
      continue;
    Out.append(Separator).append(Names->Name);
    Value &= ~Names->Value;
    Separator = "|";
  }
  if (Value || !*Separator)
    appendNumber(Value, 16, Out.append(Separator));
}

void wavefit::ompt::formatWord(const Parameter &Param, uint64_t Word,
                               std::string &Out) {
  switch (Param.Style) {
  case Format::Signed:
    return appendNumber(int64_t(Word), 10, Out);
  case Format::Address:
    return appendNumber(Word, 16, Out);
  case Format::Enumerator:
    return appendEnumerator(Param.Names, Word, Out);
  case Format::Flags:
    return appendFlags(Param.Names, Word, Out);
  default:
    return appendNumber(Word, 10, Out);
  }
}

void wavefit::ompt::formatAttachment(const Parameter &Param,
                                     std::string_view Bytes, std::string &Out) {
  if (Param.Style == Format::Text) {
    Out += Bytes;
    return;
  }
  ompt_dependence_t Dep;
  for (size_t At = 0; At + sizeof(Dep) <= Bytes.size(); At += sizeof(Dep)) {
    std::memcpy(&Dep, Bytes.data() + At, sizeof(Dep));
    if (At)
      Out += ", ";
    appendEnumerator(DependenceTypes, Dep.dependence_type, Out);
    appendNumber(Dep.variable.value, 16, Out += ' ');
  }
}
