#pragma once

#define OBAKE_VERSION "0.1.0"
