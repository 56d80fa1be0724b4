// The part of finishing a plan that turns names into references.
#pragma once

#include "scene/plan.h"

// Checks that no names clash, resolves every link, refuses cycles of parents, and sets the order.
bool ob_plan_link(ob_plan *plan, ob_error *error);

// The joint of that name in the entity's skeleton. OB_NONE, with the error, if there is none.
uint32_t ob_find_joint(const ob_definition *definition, const char *name, ob_error *error);

bool ob_definition_leads(const ob_definition *definition);
