#include "physics/shell/shell.h"

enum {
    LEAVES_A_PIECE = 256
};

// A triangle that is thinner than this, for its length, counts as a line.
#define SLIVER 1e-6f

typedef double exact_quad __attribute__((vector_size(32)));

static uint32_t parents_of(uint32_t count)
{
    return (count + 3) / 4;
}

bool ob_shell_init(ob_shell *shell, ob_arena *arena, const ob_facet *facets, uint32_t count)
{
    *shell = (ob_shell){
        .facets = facets,
        .facet_count = count,
        .leaves = OB_ARENA_NEW(arena, ob_shell_leaf, parents_of(count)),
        .bounds = OB_NOWHERE,
    };

    for (uint32_t width = parents_of(count);; width = parents_of(width), shell->top++) {
        shell->levels[shell->top] = OB_ARENA_NEW(arena, ob_shell_node, width);
        if (shell->leaves == NULL || shell->levels[shell->top] == NULL) {
            return false;
        }
        if (width <= 1) {
            return true;
        }
    }
}

// The last leaf is filled up with triangles that have shrunk to one of the real ones' corners.
static ob_facet facet_at(const ob_shell *shell, uint32_t index)
{
    if (index < shell->facet_count) {
        return shell->facets[index];
    }

    uint32_t corner = shell->facets[shell->facet_count - 1].corners[0];
    return (ob_facet){{corner, corner, corner}};
}

static void gather_corners(const ob_shell *shell, const ob_points *points, uint32_t index)
{
    const float *axes[3] = {points->x, points->y, points->z};
    ob_facet facets[4];

    for (uint32_t lane = 0; lane < 4; lane++) {
        facets[lane] = facet_at(shell, 4 * index + lane);
    }
    for (int k = 0; k < 3; k++) {
        OB_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            shell->leaves[index].corners[k][axis] =
                (ob_quad){axes[axis][facets[0].corners[k]], axes[axis][facets[1].corners[k]],
                          axes[axis][facets[2].corners[k]], axes[axis][facets[3].corners[k]]};
        }
    }
}

// a * b - c * d, in doubles, where the products are exact. In floats, a thin triangle's normal
// would be far off.
static inline ob_quad exact_difference(ob_quad a, ob_quad b, ob_quad c, ob_quad d)
{
    exact_quad first =
        __builtin_convertvector(a, exact_quad) * __builtin_convertvector(b, exact_quad);
    exact_quad second =
        __builtin_convertvector(c, exact_quad) * __builtin_convertvector(d, exact_quad);

    return __builtin_convertvector(first - second, ob_quad);
}

static void find_normals(ob_shell_leaf *leaf)
{
    ob_quad u[3];
    ob_quad v[3];
    ob_quad sides = {0};

    OB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = leaf->corners[1][axis] - leaf->corners[0][axis];
        v[axis] = leaf->corners[2][axis] - leaf->corners[0][axis];
        sides += u[axis] * u[axis] + v[axis] * v[axis];
    }

    ob_quad x = exact_difference(u[1], v[2], u[2], v[1]);
    ob_quad y = exact_difference(u[2], v[0], u[0], v[2]);
    ob_quad z = exact_difference(u[0], v[1], u[1], v[0]);
    ob_quad length = ob_quad_sqrt(x * x + y * y + z * z);
    ob_quad_bits sound = (length > SLIVER * sides + 1e-18f) & (length < INFINITY);

    leaf->normal[0] = ob_quad_select(sound, x / length, ob_quad_all(0));
    leaf->normal[1] = ob_quad_select(sound, y / length, ob_quad_all(0));
    leaf->normal[2] = ob_quad_select(sound, z / length, ob_quad_all(0));
}

static void bound_triangles(const ob_shell_leaf *leaf, ob_shell_node *node)
{
    OB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        ob_quad a = leaf->corners[0][axis];
        ob_quad b = leaf->corners[1][axis];
        ob_quad c = leaf->corners[2][axis];

        node->lower[axis] = ob_quad_min(a, ob_quad_min(b, c));
        node->upper[axis] = ob_quad_max(a, ob_quad_max(b, c));
    }
}

// Bounds the nodes from `first`, a multiple of 4, up to `end` on the level above theirs.
static void bound_nodes(const ob_shell *shell, uint32_t level, uint32_t first, uint32_t end)
{
    const ob_shell_node *children = shell->levels[level];

    for (uint32_t i = first; i < 4 * parents_of(end); i++) {
        ob_shell_node *parent = &shell->levels[level + 1][i / 4];

        OB_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            parent->lower[axis][i % 4] =
                i < end ? ob_quad_least(children[i].lower[axis]) : INFINITY;
            parent->upper[axis][i % 4] =
                i < end ? ob_quad_most(children[i].upper[axis]) : -INFINITY;
        }
    }
}

typedef struct fitting {
    const ob_shell *shell;
    const ob_points *points;
} fitting;

static void fit_leaves(void *context, uint32_t piece)
{
    const fitting *job = context;
    const ob_shell *shell = job->shell;
    uint32_t first = piece * LEAVES_A_PIECE;
    uint32_t end = parents_of(shell->facet_count);

    end = end - first > LEAVES_A_PIECE ? first + LEAVES_A_PIECE : end;
    for (uint32_t i = first; i < end; i++) {
        gather_corners(shell, job->points, i);
        find_normals(&shell->leaves[i]);
        bound_triangles(&shell->leaves[i], &shell->levels[0][i]);
    }
    if (shell->top > 0) {
        bound_nodes(shell, 0, first, end);
    }
}

void ob_shell_fit(ob_shell *shell, const ob_points *points, ob_crew *crew)
{
    uint32_t width = parents_of(shell->facet_count);

    if (width == 0) {
        return;
    }
    ob_crew_run(crew, fit_leaves, &(fitting){shell, points},
                (width + LEAVES_A_PIECE - 1) / LEAVES_A_PIECE);

    for (uint32_t level = 1; level < shell->top; level++) {
        width = parents_of(width);
        bound_nodes(shell, level, 0, width);
    }

    const ob_quad *lower = shell->levels[shell->top]->lower;
    const ob_quad *upper = shell->levels[shell->top]->upper;
    shell->bounds = (ob_bounds){
        {ob_quad_least(lower[0]), ob_quad_least(lower[1]), ob_quad_least(lower[2])},
        {ob_quad_most(upper[0]), ob_quad_most(upper[1]), ob_quad_most(upper[2])},
    };
}
