// Parameters that are arrays.
#pragma once

#include "document/reader.h"

// `range` is how many there may be.
bool ob_read_points(ob_reader *reader, const cJSON *json, ob_range range, ob_point_list *list);
bool ob_read_joints(ob_reader *reader, const cJSON *json, ob_range range, ob_joint_list *list);

// `range` is that of the keys' y.
bool ob_read_pose(ob_reader *reader, const cJSON *json, ob_turn_list *list);

// A joint for each of `roles`, which ends with NULL; OB_NONE for those that `json`, which may be
// NULL, leaves out.
bool ob_read_roles(ob_reader *reader, const cJSON *json, const char *const *roles,
                   uint32_t *joints);

bool ob_read_curve(ob_reader *reader, const cJSON *json, ob_range range, ob_curve *curve);
void ob_write_curve(ob_writer *writer, const char *key, const ob_curve *curve);
