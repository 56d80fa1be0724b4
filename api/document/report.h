// What a kind reports, as JSON.
#pragma once

#include "world/report.h"
#include "json/writer.h"

typedef struct ob_json_report {
    ob_report base;
    ob_writer *writer;
} ob_json_report;

// Into an object that is open.
ob_json_report ob_report_to(ob_writer *writer);
