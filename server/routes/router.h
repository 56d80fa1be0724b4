// From a request to its route.
#pragma once

#include "routes/service.h"

http_handler router_handler(service *app);
