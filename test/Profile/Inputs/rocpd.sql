-- A rocpd database with the columns that are read. Row ids are not the system's numbers.
CREATE TABLE rocpd_metadata (id, tag, value);
INSERT INTO rocpd_metadata VALUES (1, 'schema_version', '3');
CREATE TABLE rocpd_string (id INTEGER PRIMARY KEY, string);
INSERT INTO rocpd_string VALUES (1, 'API'), (2, 'outer'), (3, 'inner'), (4, 'twin'), (5, 'late'),
  (6, 'next'), (7, 'mark'), (8, 'copy in');
CREATE TABLE rocpd_info_process (id, pid, command);
INSERT INTO rocpd_info_process VALUES (1, 700, './app');
CREATE TABLE rocpd_info_thread (id, pid, tid, name);
INSERT INTO rocpd_info_thread VALUES (1, 1, 700, 'main'), (2, 1, 701, NULL);
CREATE TABLE rocpd_event (id INTEGER PRIMARY KEY, category_id, stack_id);
INSERT INTO rocpd_event VALUES (1, 1, 1), (2, 1, 2), (3, 1, 3), (4, 1, 4);
CREATE TABLE rocpd_region (id, tid, start, "end", name_id, event_id);
INSERT INTO rocpd_region VALUES (1, 1, 120, 150, 4, 3), (2, 1, 120, 150, 3, 2),
  (3, 1, 100, 200, 2, 1), (4, 1, 180, 260, 5, NULL), (5, 1, 200, 210, 6, NULL),
  (6, 2, 130, 130, 7, NULL), (7, 2, 90, 80, 7, NULL);
CREATE TABLE rocpd_arg (event_id, position, type, name, value);
INSERT INTO rocpd_arg VALUES (2, 0, 'int', 'device', '-1'), (1, 1, 'const char*', 'label', '42'),
  (1, 0, 'size_t', 'bytes', '18446744073709551615');
CREATE TABLE rocpd_track (id, tid, name_id);
INSERT INTO rocpd_track VALUES (1, 2, 7);
CREATE TABLE rocpd_sample (id, track_id, timestamp, event_id);
INSERT INTO rocpd_sample VALUES (1, 1, 140, NULL);
CREATE TABLE rocpd_info_agent (id, logical_index, type_index, name);
INSERT INTO rocpd_info_agent VALUES (5, 2, 0, 'gfx942');
CREATE TABLE rocpd_info_kernel_symbol (id, kernel_name, display_name, group_segment_size,
  private_segment_size, sgpr_count, arch_vgpr_count, accum_vgpr_count);
INSERT INTO rocpd_info_kernel_symbol VALUES (9, '_Z4axpyPf.kd', 'axpy(float*)', 0, 0, 32, 100, 28);
CREATE TABLE rocpd_kernel_dispatch (id, pid, agent_id, kernel_id, dispatch_id, queue_id, stream_id,
  start, "end", private_segment_size, group_segment_size, workgroup_size_x, workgroup_size_y,
  workgroup_size_z, grid_size_x, grid_size_y, grid_size_z, event_id);
INSERT INTO rocpd_kernel_dispatch VALUES
  (1, 1, 5, 9, 1, 3, 0, 300, 400, 0, 512, 64, 4, 1, 1024, 8, 1, 4),
  (2, 1, 5, 9, 2, 3, 0, 320, 350, 0, 512, 64, 4, 1, 1024, 8, 1, NULL);
CREATE TABLE rocpd_info_pmc (id, name);
INSERT INTO rocpd_info_pmc VALUES (1, 'SQ_WAVES');
CREATE TABLE rocpd_pmc_event (event_id, pmc_id, value);
INSERT INTO rocpd_pmc_event VALUES (4, 1, 100.0), (4, 1, 28.0);
CREATE TABLE rocpd_memory_copy (pid, start, "end", name_id, size, src_agent_id, dst_agent_id);
INSERT INTO rocpd_memory_copy VALUES (1, 270, 290, 8, 4096, NULL, 5);
