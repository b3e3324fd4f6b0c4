//===- RocpdSchema.cpp - The tables and views of rocpd schema 3 -----------===//
//
// AMD's converter queries nearly every table, so the empty ones exist too.
//
//===----------------------------------------------------------------------===//

#include "RocpdSchema.h"
#include <algorithm>
#include <string_view>

namespace {

/// A column is an integer unless marked: '$' text, '#' real, '@' JSON that is
/// "{}" by default. '!' forbids NULL and '=' forbids repeats.
struct Table {
  const char *Name;
  std::string_view Columns;
};

constexpr Table Tables[] = {
    {"string", "string$!="},
    {"info_node", "hash!= machine_id$!= system_name$ hostname$ release$ "
                  "version$ hardware_name$ domain_name$"},
    {"info_process",
     "nid! ppid pid! init fini start end command$ environment@! extdata@!"},
    {"info_thread", "nid! ppid pid! tid! name$ start end extdata@!"},
    {"event", "category_id stack_id parent_stack_id correlation_id "
              "call_stack@! line_info@! extdata@!"},
    {"region", "nid! pid! tid! start! end! name_id! event_id extdata@!"},
    {"arg", "event_id! position! type$! name$! value$ extdata@!"},
    {"track", "nid! pid tid name_id extdata@!"},
    {"sample", "track_id! timestamp! event_id extdata@!"},
    {"info_agent",
     "nid! pid! type$ absolute_index logical_index type_index uuid name$ "
     "model_name$ vendor_name$ product_name$ user_name$ extdata@!"},
    {"info_queue", "nid! pid! name$ extdata@!"},
    {"info_stream", "nid! pid! name$ extdata@!"},
    {"info_pmc",
     "nid! pid! agent_id target_arch$ event_code instance_id name$! symbol$! "
     "description$ long_description$ component$ units$ value_type$ block$ "
     "expression$ is_constant is_derived extdata@!"},
    {"info_code_object", "nid! pid! agent_id uri$ load_base load_size "
                         "load_delta storage_type$ extdata@!"},
    {"info_kernel_symbol",
     "nid! pid! code_object_id! kernel_name$ display_name$ kernel_object "
     "kernarg_segment_size kernarg_segment_alignment group_segment_size "
     "private_segment_size sgpr_count arch_vgpr_count accum_vgpr_count "
     "extdata@!"},
    {"pmc_event", "event_id pmc_id! value# extdata@"},
    {"kernel_dispatch",
     "nid! pid! tid agent_id! kernel_id! dispatch_id! queue_id! stream_id! "
     "start! end! private_segment_size group_segment_size workgroup_size_x! "
     "workgroup_size_y! workgroup_size_z! grid_size_x! grid_size_y! "
     "grid_size_z! region_name_id event_id extdata@!"},
    {"memory_copy",
     "nid! pid! tid start! end! name_id! dst_agent_id dst_address src_agent_id "
     "src_address size! queue_id stream_id region_name_id event_id extdata@!"},
    {"memory_allocate", "nid! pid! tid agent_id type$ level$ start! end! "
                        "address size! queue_id stream_id event_id extdata@!"},
};

/// The views that show the system's process and thread numbers.
constexpr char JoinedViews[] = R"(
CREATE VIEW processes AS
  SELECT p.nid, n.machine_id, n.system_name, n.hostname,
         n.release AS system_release, n.version AS system_version, p.guid,
         p.ppid, p.pid, p.init, p.start, p."end", p.fini, p.command
  FROM rocpd_info_process p JOIN rocpd_info_node n ON n.id = p.nid;
CREATE VIEW threads AS
  SELECT t.nid, n.machine_id, n.system_name, n.hostname,
         n.release AS system_release, n.version AS system_version, t.guid,
         p.ppid, p.pid, t.tid, t.start, t."end", t.name
  FROM rocpd_info_thread t JOIN rocpd_info_process p ON p.id = t.pid
       JOIN rocpd_info_node n ON n.id = t.nid;
CREATE VIEW regions AS
  SELECT r.id, r.guid, c.string AS category, s.string AS name, r.nid, p.pid,
         t.tid, r.start, r."end", r."end" - r.start AS duration, r.event_id,
         e.stack_id, e.parent_stack_id, e.correlation_id AS corr_id, e.extdata,
         e.call_stack, e.line_info
  FROM rocpd_region r JOIN rocpd_event e ON e.id = r.event_id
       JOIN rocpd_string s ON s.id = r.name_id
       LEFT JOIN rocpd_string c ON c.id = e.category_id
       JOIN rocpd_info_process p ON p.id = r.pid
       JOIN rocpd_info_thread t ON t.id = r.tid;
CREATE VIEW samples AS
  SELECT m.id, m.guid, c.string AS category, s.string AS name, k.nid, p.pid,
         t.tid, m.timestamp, m.event_id, e.stack_id, e.parent_stack_id,
         e.correlation_id AS corr_id, e.extdata, e.call_stack, e.line_info
  FROM rocpd_sample m JOIN rocpd_track k ON k.id = m.track_id
       JOIN rocpd_event e ON e.id = m.event_id
       LEFT JOIN rocpd_string s ON s.id = k.name_id
       LEFT JOIN rocpd_string c ON c.id = e.category_id
       JOIN rocpd_info_process p ON p.id = k.pid
       JOIN rocpd_info_thread t ON t.id = k.tid;
CREATE VIEW region_args AS
  SELECT r.id, r.guid, r.nid, p.pid, a.type, a.name, a.value
  FROM rocpd_region r JOIN rocpd_arg a ON a.event_id = r.event_id
       JOIN rocpd_info_process p ON p.id = r.pid;
)";

} // namespace

static std::string expandColumns(std::string_view Columns) {
  std::string Sql;
  while (!Columns.empty()) {
    std::string_view Column = Columns.substr(0, Columns.find(' '));
    Columns.remove_prefix(std::min(Columns.size(), Column.size() + 1));
    auto Has = [&](char Mark) { return Column.find(Mark) != Column.npos; };
    Sql.append(",\n  \"").append(
        Column.substr(0, Column.find_first_of("$#@!=")));
    Sql += Has('$')   ? "\" TEXT"
           : Has('#') ? "\" REAL"
           : Has('@') ? "\" JSONB"
                      : "\" INTEGER";
    Sql += Has('!') ? " NOT NULL" : "";
    Sql += Has('=') ? " UNIQUE" : "";
    Sql += Has('@') ? " DEFAULT '{}'" : "";
  }
  return Sql;
}

std::string wavefit::ompt::tableSuffix(const std::string &Guid) {
  std::string Suffix = "_" + Guid;
  std::replace(Suffix.begin(), Suffix.end(), '-', '_');
  return Suffix;
}

std::string wavefit::ompt::rocpdSchema(const std::string &Guid) {
  std::string Suffix = tableSuffix(Guid), Sql;
  auto Create = [&](const std::string &Name, const std::string &Columns) {
    Sql += "CREATE TABLE rocpd_" + Name + Suffix +
           " (\n  id INTEGER PRIMARY KEY AUTOINCREMENT" + Columns + ");\n";
    Sql += "CREATE VIEW rocpd_" + Name + " AS SELECT * FROM rocpd_" + Name +
           Suffix + ";\n";
  };
  Create("metadata", expandColumns("tag$! value$!"));
  for (const Table &T : Tables)
    Create(T.Name, ",\n  guid TEXT NOT NULL DEFAULT '" + Guid + "'" +
                       expandColumns(T.Columns));
  Sql += "INSERT INTO rocpd_metadata" + Suffix +
         " (tag, value) VALUES ('schema_version', '3'), ('uuid', '" + Suffix +
         "'), ('guid', '" + Guid + "');";
  return Sql + JoinedViews;
}
