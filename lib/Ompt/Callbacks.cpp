//===- Callbacks.cpp - What the OpenMP runtime calls ----------------------===//
//
// Each callback logs its arguments in the order of the table in Events.cpp. A
// begin stores a fresh number in the runtime's slot for the region or task, so
// that later events can name it.
//
//===----------------------------------------------------------------------===//

#include "Log.h"
#include "Session.h"
#include <algorithm>
#include <omp-tools.h>

using namespace wavefit::ompt;

static uint64_t idOf(const ompt_data_t *Data) { return Data ? Data->value : 0; }

static void assignId(ompt_data_t *Data) {
  if (Data)
    Data->value = takeId();
}

static uint64_t operationId(ompt_scope_endpoint_t At, ompt_id_t *Id) {
  if (Id && At != ompt_scope_end)
    *Id = takeId();
  return Id ? *Id : 0;
}

static std::string_view textOf(const char *Text) { return Text ? Text : ""; }

template <typename... Types>
static void logInstant(EventKind Kind, Types... Args) {
  logEvent(Kind, Phase::Instant, Args...);
}

static void onThreadBegin(ompt_thread_t Type, ompt_data_t *Thread) {
  assignId(Thread);
  if (Type != ompt_thread_initial)
    logInstant(EventKind::ThreadBegin, Type, idOf(Thread));
}

static void onThreadEnd(ompt_data_t *) { retireThreadLog(); }

static void onParallelBegin(ompt_data_t *Parent, const ompt_frame_t *Frame,
                            ompt_data_t *Team, unsigned Requested, int Flags,
                            const void *Code) {
  assignId(Team);
  logEvent(EventKind::Parallel, Phase::Begin, idOf(Parent), Frame, idOf(Team),
           Requested, Flags, Code);
}

static void onParallelEnd(ompt_data_t *Team, ompt_data_t *Parent, int Flags,
                          const void *Code) {
  logEvent(EventKind::Parallel, Phase::End, idOf(Parent), 0, idOf(Team), 0,
           Flags, Code);
}

static void onImplicitTask(ompt_scope_endpoint_t At, ompt_data_t *Team,
                           ompt_data_t *Task, unsigned Actual, unsigned Index,
                           int Flags) {
  if (At != ompt_scope_end)
    assignId(Task);
  if (!(Flags & ompt_task_initial))
    logEvent(EventKind::ImplicitTask, Phase(At), idOf(Team), idOf(Task), Actual,
             Index, Flags);
}

static void onWork(ompt_work_t Type, ompt_scope_endpoint_t At,
                   ompt_data_t *Team, ompt_data_t *Task, uint64_t Count,
                   const void *Code) {
  logEvent(EventKind::Work, Phase(At), Type, idOf(Team), idOf(Task), Count,
           Code);
}

static void onMasked(ompt_scope_endpoint_t At, ompt_data_t *Team,
                     ompt_data_t *Task, const void *Code) {
  logEvent(EventKind::Masked, Phase(At), idOf(Team), idOf(Task), Code);
}

template <EventKind Kind>
static void onSync(ompt_sync_region_t Type, ompt_scope_endpoint_t At,
                   ompt_data_t *Team, ompt_data_t *Task, const void *Code) {
  logEvent(Kind, Phase(At), Type, idOf(Team), idOf(Task), Code);
}

static void onTarget(ompt_target_t Type, ompt_scope_endpoint_t At, int Device,
                     ompt_data_t *Task, ompt_data_t *TargetTask,
                     ompt_data_t *Target, const void *Code) {
  if (At != ompt_scope_end)
    assignId(Target);
  logEvent(EventKind::Target, Phase(At), Type, Device, idOf(Task),
           idOf(TargetTask), idOf(Target), Code);
}

static void onTargetDataOp(ompt_scope_endpoint_t At, ompt_data_t *TargetTask,
                           ompt_data_t *Target, ompt_id_t *HostOp,
                           ompt_target_data_op_t Type, void *From,
                           int FromDevice, void *To, int ToDevice, size_t Bytes,
                           const void *Code) {
  logEvent(EventKind::TargetDataOp, Phase(At), idOf(TargetTask), idOf(Target),
           operationId(At, HostOp), Type, From, FromDevice, To, ToDevice, Bytes,
           Code);
}

static void onTargetSubmit(ompt_scope_endpoint_t At, ompt_data_t *Target,
                           ompt_id_t *HostOp, unsigned Teams) {
  logEvent(EventKind::TargetSubmit, Phase(At), idOf(Target),
           operationId(At, HostOp), Teams);
}

static void onTaskCreate(ompt_data_t *Parent, const ompt_frame_t *Frame,
                         ompt_data_t *Task, int Flags, int HasDependences,
                         const void *Code) {
  assignId(Task);
  logInstant(EventKind::TaskCreate, idOf(Parent), Frame, idOf(Task), Flags,
             HasDependences, Code);
}

static void onTaskSchedule(ompt_data_t *Prior, ompt_task_status_t Status,
                           ompt_data_t *Next) {
  logInstant(EventKind::TaskSchedule, idOf(Prior), Status, idOf(Next));
}

static void onDependences(ompt_data_t *Task, const ompt_dependence_t *Deps,
                          int Count) {
  size_t Bytes = Deps ? std::max(Count, 0) * sizeof(*Deps) : 0;
  logInstantWithAttachments(EventKind::Dependences,
                            {idOf(Task), uint64_t(Count)},
                            {{reinterpret_cast<const char *>(Deps), Bytes}});
}

static void onTaskDependence(ompt_data_t *Source, ompt_data_t *Sink) {
  logInstant(EventKind::TaskDependence, idOf(Source), idOf(Sink));
}

template <EventKind Kind>
static void onMutexRequest(ompt_mutex_t Type, unsigned Hint, unsigned Impl,
                           ompt_wait_id_t WaitId, const void *Code) {
  logInstant(Kind, Type, Hint, Impl, WaitId, Code);
}

template <EventKind Kind>
static void onMutex(ompt_mutex_t Type, ompt_wait_id_t WaitId,
                    const void *Code) {
  logInstant(Kind, Type, WaitId, Code);
}

static void onNestLock(ompt_scope_endpoint_t At, ompt_wait_id_t WaitId,
                       const void *Code) {
  logInstant(EventKind::NestLock, At, WaitId, Code);
}

static void onDispatch(ompt_data_t *Team, ompt_data_t *Task,
                       ompt_dispatch_t Type, ompt_data_t Instance) {
  // A chunk is passed by the address of a temporary, which would say nothing.
  ompt_dispatch_chunk_t Chunk = {Instance.value, 1};
  bool IsChunk = Type == ompt_dispatch_ws_loop_chunk ||
                 Type == ompt_dispatch_taskloop_chunk ||
                 Type == ompt_dispatch_distribute_chunk;
  if (IsChunk && Instance.ptr)
    Chunk = *static_cast<const ompt_dispatch_chunk_t *>(Instance.ptr);
  logInstant(EventKind::Dispatch, idOf(Team), idOf(Task), Type, Chunk.start,
             Chunk.iterations);
}

static void onFlush(ompt_data_t *Thread, const void *Code) {
  logInstant(EventKind::Flush, idOf(Thread), Code);
}

static void onCancel(ompt_data_t *Task, int Flags, const void *Code) {
  logInstant(EventKind::Cancel, idOf(Task), Flags, Code);
}

static void onError(ompt_severity_t Severity, const char *Message,
                    size_t Length, const void *Code) {
  logInstantWithAttachments(EventKind::Error,
                            {uint64_t(Severity), Length, uint64_t(Code)},
                            {{Message, Message ? Length : 0}});
  // The runtime aborts next, and no exit handler will run.
  if (Severity == ompt_fatal)
    finishSession();
}

static void onDeviceInitialize(int Number, const char *Type,
                               ompt_device_t *Device,
                               ompt_function_lookup_t Lookup,
                               const char *Documentation) {
  logInstantWithAttachments(
      EventKind::DeviceInitialize,
      {uint64_t(Number), uint64_t(Device), uint64_t(Lookup)},
      {textOf(Type), textOf(Documentation)});
}

static void onDeviceFinalize(int Number) {
  logInstant(EventKind::DeviceFinalize, Number);
}

static void onDeviceLoad(int Number, const char *File, int64_t Offset,
                         void *Vma, size_t Bytes, void *HostAddress,
                         void *DeviceAddress, uint64_t Module) {
  logInstantWithAttachments(EventKind::DeviceLoad,
                            {uint64_t(Number), uint64_t(Offset), uint64_t(Vma),
                             Bytes, uint64_t(HostAddress),
                             uint64_t(DeviceAddress), Module},
                            {textOf(File)});
}

static int initialize(ompt_function_lookup_t Lookup, int, ompt_data_t *) {
  auto SetCallback =
      reinterpret_cast<ompt_set_callback_t>(Lookup("ompt_set_callback"));
  if (!SetCallback || !startSession())
    return 0;
  // The first cast makes the compiler check each signature.
#define SET(Name, Type, Function)                                              \
  SetCallback(ompt_callback_##Name,                                            \
              reinterpret_cast<ompt_callback_t>(                               \
                  static_cast<ompt_callback_##Type##_t>(Function)))
  SET(thread_begin, thread_begin, onThreadBegin);
  SET(thread_end, thread_end, onThreadEnd);
  SET(parallel_begin, parallel_begin, onParallelBegin);
  SET(parallel_end, parallel_end, onParallelEnd);
  SET(implicit_task, implicit_task, onImplicitTask);
  SET(work, work, onWork);
  SET(masked, masked, onMasked);
  SET(sync_region, sync_region, onSync<EventKind::SyncRegion>);
  SET(sync_region_wait, sync_region, onSync<EventKind::SyncRegionWait>);
  SET(reduction, sync_region, onSync<EventKind::Reduction>);
  SET(target_emi, target_emi, onTarget);
  SET(target_data_op_emi, target_data_op_emi, onTargetDataOp);
  SET(target_submit_emi, target_submit_emi, onTargetSubmit);
  SET(task_create, task_create, onTaskCreate);
  SET(task_schedule, task_schedule, onTaskSchedule);
  SET(dependences, dependences, onDependences);
  SET(task_dependence, task_dependence, onTaskDependence);
  SET(mutex_acquire, mutex_acquire, onMutexRequest<EventKind::MutexAcquire>);
  SET(mutex_acquired, mutex, onMutex<EventKind::MutexAcquired>);
  SET(mutex_released, mutex, onMutex<EventKind::MutexReleased>);
  SET(lock_init, mutex_acquire, onMutexRequest<EventKind::LockInit>);
  SET(lock_destroy, mutex, onMutex<EventKind::LockDestroy>);
  SET(nest_lock, nest_lock, onNestLock);
  SET(dispatch, dispatch, onDispatch);
  SET(flush, flush, onFlush);
  SET(cancel, cancel, onCancel);
  SET(error, error, onError);
  SET(device_initialize, device_initialize, onDeviceInitialize);
  SET(device_finalize, device_finalize, onDeviceFinalize);
  SET(device_load, device_load, onDeviceLoad);
#undef SET
  return 1;
}

extern "C" __attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(unsigned, const char *) {
  static ompt_start_tool_result_t Tool = {
      initialize, [](ompt_data_t *) { finishSession(); }, {}};
  return &Tool;
}
