# What Python calls: one thread's kernel.

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset
from records cimport LANES, ROW_UNIT, Run, Token


cdef enum:
    NO_TOPIC = 0xFFFF


cdef void draw_against(Draws* draws, Py_ssize_t index, const float* row, Py_ssize_t width) noexcept nogil:
    """Set a draw up for a token that is not counted."""
    memcpy(draws.row[index], row, width * sizeof(float))
    sum_smoothing(draws, index, width)
    draws.own[index] = NO_TOPIC


cdef class Kernel:
    """One thread's access to the arrays of an `engine.sampler.Sampler`, with its own scratch memory."""

    cdef Tables t
    cdef bint packed
    cdef float[:, ::1] scratch
    cdef object held

    def __init__(self, state, zeros):
        edges = state.edges
        cdef Token[::1] tokens = state.layout.tokens
        cdef uint16_t[::1] documents = state.documents
        cdef const float[:, ::1] alpha = state.alpha, prior = state.prior, reach = state.reach, u = state.u
        cdef const int32_t[::1] alpha_row = state.alpha_row, first = edges.first, concept = edges.concept
        cdef const float[::1] weight = edges.weight
        cdef int32_t[:, ::1] counts = state.counts
        cdef Py_ssize_t width = counts.shape[1], most_edges = (edges.first[1:] - edges.first[:len(first) - 1]).max()
        self.held = (tokens, documents, alpha, prior, reach, u, alpha_row, first, concept, weight, counts)
        self.packed = state.layout.rows.packed
        # Each stream's running sums, row, sections and units. Packed counts read a little outside the first two.
        self.scratch = zeros((LANES, (3 + most_edges) * width + 3 * LANES), "float32")
        self.t.topics, self.t.width, self.t.several_edges = state.topics, width, most_edges > 1
        self.t.languages = u.shape[0] if state.normalised else 0
        self.t.prior_step, self.t.least_prior = width if prior.shape[0] > 1 else 0, state.prior.min()
        self.t.tokens, self.t.documents = &tokens[0], &documents[0]
        self.t.alpha, self.t.alpha_row = &alpha[0, 0], &alpha_row[0] if alpha.shape[0] > 1 else NULL
        self.t.first_edge, self.t.edge_concept, self.t.edge_weight = &first[0], &concept[0], &weight[0]
        self.t.counts, self.t.prior, self.t.reach, self.t.u = &counts[0, 0], &prior[0, 0], &reach[0, 0], &u[0, 0]

    cdef Sweep* prepare(self, char* room) noexcept nogil:
        """A sweep that starts on a cache line within `room`."""
        cdef Sweep* sweep = <Sweep*>(room + (-<size_t>room & 63))
        cdef Py_ssize_t index
        memset(sweep, 0, sizeof(Sweep))
        sweep.t = self.t
        for index in range(LANES):
            sweep.draws.alpha[index] = self.t.alpha
            sweep.draws.running[index] = &self.scratch[index, LANES]
            sweep.draws.row[index] = sweep.draws.running[index] + self.t.width + LANES
            sweep.draws.sections[index] = sweep.draws.row[index] + self.t.width + LANES
            sweep.streams[index].units = sweep.draws.sections[index] + self.t.width
        return sweep

    def sample(
        self, const Run[::1] runs, Py_ssize_t streams, const float[::1] gain, const float[::1] offset,
        int32_t[::1] totals, uint64_t seed, uint64_t cell, bint measure,
    ):
        """Resample the tokens of `runs`, and update `totals`. See `sample_streams` for the result."""
        cdef Sweep room[2]
        cdef Sweep* sweep = self.prepare(<char*>room)
        cdef Random random
        cdef double log_weight
        sweep.t.gain, sweep.t.offset, sweep.t.totals = &gain[0], &offset[0], &totals[0]
        with nogil:
            seed_random(&random, seed, cell)
            sweep.active = deal_runs(&runs[0], runs.shape[0], sweep.streams, min(streams, LANES))
            if self.packed:
                log_weight = sample_streams(sweep, &random, measure, <Packed*>NULL)
            else:
                log_weight = sample_streams(sweep, &random, measure, <Dense*>NULL)
        return log_weight

    def place_in_topics(self, const Run[::1] runs, uint64_t seed):
        """Give tokens that are not counted yet a topic from their document's mixture and their word's prior."""
        cdef Sweep room[2]
        cdef Sweep* sweep = self.prepare(<char*>room)
        cdef Random random
        cdef Py_ssize_t run, index, waiting = 0
        cdef const float* prior
        cdef const float* held[LANES]
        with nogil:
            seed_random(&random, seed, 0)
            memset(held, 0, sizeof(held))
            for run in range(runs.shape[0]):
                prior = self.t.prior + self.t.edge_concept[self.t.first_edge[runs[run].word]] * self.t.prior_step
                for index in range(runs[run].size):
                    if held[waiting] != prior:
                        held[waiting] = prior
                        draw_against(&sweep.draws, waiting, prior, self.t.width)
                    sweep.streams[waiting].token = self.t.tokens + runs[run].start + index
                    aim(sweep, waiting, sweep.streams[waiting].token)
                    waiting += 1
                    if waiting == LANES or (run == runs.shape[0] - 1 and index == runs[run].size - 1):
                        if self.packed:
                            draw_topics(&sweep.draws, waiting, self.t.width, self.t.topics, &random, <Packed*>NULL)
                        else:
                            draw_topics(&sweep.draws, waiting, self.t.width, self.t.topics, &random, <Dense*>NULL)
                        while waiting:
                            waiting -= 1
                            sweep.streams[waiting].token.topic = <uint16_t>sweep.draws.topic[waiting]

    def place_on_edges(self, const Run[::1] runs, const float[::1] share, uint64_t seed):
        """Give tokens that are not counted yet an edge, in proportion to the edges' shares of their word."""
        cdef Random random
        cdef Uniforms uniforms
        cdef Py_ssize_t run, index, first, last, edge, drawn = 0
        cdef float rest
        with nogil:
            seed_random(&random, seed, 1)
            for run in range(runs.shape[0]):
                first, last = self.t.first_edge[runs[run].word], self.t.first_edge[runs[run].word + 1] - 1
                for index in range(runs[run].size):
                    if drawn % LANES == 0:
                        uniforms = next_uniforms(&random)
                    edge, rest = first, uniforms.at[drawn % LANES]
                    while edge < last and rest >= share[edge]:
                        rest -= share[edge]
                        edge += 1
                    self.t.tokens[runs[run].start + index].edge = <uint16_t>(edge - first)
                    drawn += 1

    def count_in_documents(self, const Run[::1] runs):
        cdef Py_ssize_t run, index
        cdef Token* token
        cdef uint16_t* document
        with nogil:
            for run in range(runs.shape[0]):
                for index in range(runs[run].size):
                    token = self.t.tokens + runs[run].start + index
                    document = self.t.documents + <Py_ssize_t>token.row * ROW_UNIT
                    if self.packed:
                        packed_add(<uint32_t*>document, token.topic, 0)
                    else:
                        document[token.topic] += 1

    def count_in_concepts(self, const Run[::1] runs, int32_t[::1] totals):
        cdef Py_ssize_t run, index
        cdef Token* token
        cdef const int32_t* concepts
        with nogil:
            for run in range(runs.shape[0]):
                concepts = self.t.edge_concept + self.t.first_edge[runs[run].word]
                for index in range(runs[run].size):
                    token = self.t.tokens + runs[run].start + index
                    self.t.counts[concepts[token.edge] * self.t.width + token.topic] += 1
                    totals[token.topic] += 1

    def count_edges(self, const Run[::1] runs, int64_t[::1] tokens):
        cdef Py_ssize_t run, index
        with nogil:
            for run in range(runs.shape[0]):
                for index in range(runs[run].size):
                    tokens[self.t.first_edge[runs[run].word] + self.t.tokens[runs[run].start + index].edge] += 1

    def count_in_words(self, const Run[::1] runs, float[:, ::1] counts):
        cdef Py_ssize_t run, index
        with nogil:
            for run in range(runs.shape[0]):
                for index in range(runs[run].size):
                    counts[runs[run].word, self.t.tokens[runs[run].start + index].topic] += 1
