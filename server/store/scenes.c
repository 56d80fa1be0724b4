#include "store/store.h"

bool store_each_scene(database *db, sql_row_handler *on_row, void *context, ob_error *error)
{
    return database_query(db, "SELECT name, document FROM scenes ORDER BY name", NULL, on_row,
                          context, error);
}

// One statement, as a transaction, so that the database's health learns of it.
static bool write_alone(database *db, const char *sql, const sql_value *values, uint64_t *result,
                        ob_error *error)
{
    return database_begin(db, error) &&
           database_end(db, database_integer(db, sql, values, result, error), error);
}

bool store_write_scene(database *db, const char *name, const char *text, ob_error *error)
{
    uint64_t nothing;

    return write_alone(db, "INSERT OR REPLACE INTO scenes (name, document) VALUES (?, ?)",
                       BIND(TEXT(name), TEXT(text)), &nothing, error);
}

bool store_delete_scene(database *db, const char *name, ob_error *error)
{
    uint64_t deleted = 0;

    return write_alone(db, "DELETE FROM scenes WHERE name = ? RETURNING 1", BIND(TEXT(name)),
                       &deleted, error) &&
           (deleted == 1 || ob_fail(error, OB_NOT_FOUND, "There is no scene \"%s\".", name));
}

bool store_next_epoch(database *db, uint64_t *epoch, ob_error *error)
{
    return write_alone(db, "UPDATE epochs SET last = last + 1 RETURNING last", NULL, epoch, error);
}
