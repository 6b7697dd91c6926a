# The largest scores of each row and each column of a table that arrives in tiles.

from lanes cimport first_bit, v_above, v_load, v_splat
from libc.stdint cimport int32_t
from records cimport LANES


cdef struct Heaps:  # One for each row, with its least score first and again in `least`.
    float* scores
    int32_t* numbers
    float* least
    Py_ssize_t size


cdef Heaps heaps_of(best, Py_ssize_t first):
    cdef float[:, ::1] scores = best.scores
    cdef int32_t[:, ::1] numbers = best.numbers
    cdef float[::1] least = best.least
    return Heaps(&scores[first, 0], &numbers[first, 0], &least[first], scores.shape[1])


cdef inline void replace_least(const Heaps* heaps, Py_ssize_t row, float score, int32_t number) noexcept nogil:
    cdef Py_ssize_t at = 0, child = 1, size = heaps.size
    cdef float* heap = heaps.scores + row * size
    cdef int32_t* numbers = heaps.numbers + row * size
    while child < size:
        child += heap[min(child + 1, size - 1)] < heap[child]
        if heap[child] >= score:
            break
        heap[at], numbers[at] = heap[child], numbers[child]
        at, child = child, 2 * child + 1
    heap[at], numbers[at] = score, number
    heaps.least[row] = heap[0]


def offer_tile(const float[:, ::1] tile, Py_ssize_t first_row, Py_ssize_t first_column, best_of_rows, best_of_columns):
    """Offer every score to its row and to its column. The tile's width is whole vectors."""
    cdef Heaps rows = heaps_of(best_of_rows, first_row), columns = heaps_of(best_of_columns, first_column)
    cdef Py_ssize_t row, block, column, at
    cdef const float* scores
    cdef unsigned for_row, for_columns
    with nogil:
        for row in range(tile.shape[0]):
            scores = &tile[row, 0]
            for block in range(tile.shape[1] // LANES):
                at = block * LANES
                for_row = v_above(v_load(scores + at), v_splat(rows.least[row]))
                for_columns = v_above(v_load(scores + at), v_load(columns.least + at))
                if not for_row | for_columns:
                    continue
                while for_row:
                    column, for_row = at + first_bit(for_row), for_row & (for_row - 1)
                    if scores[column] > rows.least[row]:
                        replace_least(&rows, row, scores[column], first_column + column)
                while for_columns:
                    column, for_columns = at + first_bit(for_columns), for_columns & (for_columns - 1)
                    replace_least(&columns, column, scores[column], first_row + row)
