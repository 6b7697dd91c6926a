# The collapsed Gibbs sampler. docs/model.md derives it. A token of document d draws topic k and edge e to concept c by
#
#     (n_dk + alpha_k) * (n_kc + beta_kc) * unit_ek
#     unit_ek = b_e * gain_k / (n_k + offset_k) / (1 + sum_l u_lk * B_cl)
#
# A stream visits one word's tokens in turn and keeps the word's `row`: the last two factors, summed over its edges.
# It draws the topic against the row, then the edge given the topic. Up to sixteen streams, on different words,
# advance in step, so that the processor always has independent work.

from lanes cimport lanes, prefetch, v_add, v_div, v_from_int, v_load, v_mul, v_splat, v_store, v_total
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t
from records cimport LANES, ROW_UNIT, Run, Token

import numpy as np


cdef struct Tables:
    Py_ssize_t topics, width, languages, prior_step
    Token* tokens
    uint16_t* documents
    const uint16_t* no_counts
    const float* alpha
    const int32_t* alpha_row      # per document with labels; NULL without
    const int32_t* first_edge     # per word
    const int32_t* edge_concept
    const float* edge_weight      # b_e
    int32_t* counts               # n_kc, concept by concept
    const float* prior            # beta_kc
    const float* reach            # B_cl
    const float* u
    const float* gain
    const float* offset
    int32_t* totals               # n_k as this thread sees it
    float* running


cdef struct Stream:
    Token* token
    Token* run_end
    const Run* run
    const Run* last_run
    uint16_t* document
    const int32_t* concepts       # of the word's edges
    Py_ssize_t edges
    float* row
    float* units
    Py_ssize_t drawn              # the topic
    Py_ssize_t position           # its packed entry
    double smoothing              # alpha . row, for packed counts


cdef struct Dense:
    char unused

cdef struct Packed:
    char unused

# Compiles the loop once for each way to keep a document's counts.
ctypedef fused Counts:
    Dense
    Packed


cdef inline const float* alpha_of(const Tables* t, const Token* token) noexcept nogil:
    if t.alpha_row == NULL:
        return t.alpha
    return t.alpha + t.alpha_row[token.row // <uint32_t>(t.width // ROW_UNIT)] * t.width


cdef void build_row(const Tables* t, Stream* stream) noexcept nogil:
    """Costs the word's edges times the topics."""
    cdef const float* weights = t.edge_weight + t.first_edge[stream.run.word]
    cdef Py_ssize_t edge, language, concept, at = 0, width = t.width
    cdef lanes scale, row, unit, divisor, count, smoothing = v_splat(0)
    while at < width:
        scale = v_div(v_load(t.gain + at), v_add(v_from_int(t.totals + at), v_load(t.offset + at)))
        row = v_splat(0)
        for edge in range(stream.edges):
            concept = stream.concepts[edge]
            unit = v_mul(scale, v_splat(weights[edge]))
            if t.languages:
                divisor = v_splat(1)
                for language in range(t.languages):
                    divisor = v_add(
                        divisor,
                        v_mul(v_load(t.u + language * width + at), v_splat(t.reach[concept * t.languages + language])),
                    )
                unit = v_div(unit, divisor)
            v_store(stream.units + edge * width + at, unit)
            count = v_add(v_from_int(t.counts + concept * width + at), v_load(t.prior + concept * t.prior_step + at))
            row = v_add(row, v_mul(count, unit))
        v_store(stream.row + at, row)
        smoothing = v_add(smoothing, v_mul(row, v_load(t.alpha + at)))
        at += LANES
    stream.smoothing = v_total(smoothing)


cdef inline void take_out(const Tables* t, Stream* stream, Counts* _kind) noexcept nogil:
    """Remove the stream's token from the document and concept counts."""
    cdef Py_ssize_t topic = stream.token.topic
    stream.document = t.documents + <Py_ssize_t>stream.token.row * ROW_UNIT
    if Counts is Dense:
        stream.document[topic] -= 1
    else:
        packed_remove(<uint32_t*>stream.document, topic)
    t.counts[stream.concepts[stream.token.edge] * t.width + topic] -= 1
    t.totals[topic] -= 1


cdef void start_run(const Tables* t, Stream* stream, Counts* kind) noexcept nogil:
    cdef Py_ssize_t first = t.first_edge[stream.run.word], edge, block
    stream.token = t.tokens + stream.run.start
    stream.run_end = stream.token + stream.run.size
    stream.concepts = t.edge_concept + first
    stream.edges = t.first_edge[stream.run.word + 1] - first
    if stream.run != stream.last_run:
        for edge in range(t.first_edge[stream.run[1].word], t.first_edge[stream.run[1].word + 1]):
            for block in range(min(t.width // LANES, 8)):
                prefetch(t.counts + t.edge_concept[edge] * t.width + block * LANES)
    take_out(t, stream, kind)
    build_row(t, stream)


cdef inline void set_row(const Tables* t, Stream* stream, Py_ssize_t topic, float value, Counts* _kind) noexcept nogil:
    if Counts is Packed:
        stream.smoothing += t.alpha[topic] * (value - stream.row[topic])
    stream.row[topic] = value


cdef inline float draw_topic(
    const Tables* t, Stream* stream, const Uniforms* uniforms, Py_ssize_t index, Counts* _kind
) noexcept nogil:
    """Set `stream.drawn`, and return the sum of the topics' weights."""
    cdef Py_ssize_t lane, width
    cdef float total, smoothing
    cdef lanes sums
    cdef uint32_t* entries = <uint32_t*>stream.document
    if Counts is Dense:
        sums = weigh_dense(stream.document, alpha_of(t, stream.token), stream.row, t.width, t.running)
        lane = pick_lane(sums, uniforms[0].at[index], &total)
        stream.drawn = min(pick_in_lane(t.running, t.width, lane, uniforms[1].at[index]), t.topics - 1)
        return total
    else:
        width = packed_width(entries)
        lane = pick_lane(weigh_packed(entries, stream.row, width, t.running), uniforms[0].at[index], &total)
        if uniforms[3].at[index] * (total + <float>stream.smoothing) < total and total > 0:
            stream.position = pick_in_lane(t.running, width, lane, uniforms[1].at[index])
            stream.position = max(1, min(stream.position, <Py_ssize_t>(entries[0] >> 16)))
            stream.drawn = entries[stream.position] >> 16
        else:
            sums = weigh_dense(t.no_counts, t.alpha, stream.row, t.width, t.running)
            lane = pick_lane(sums, uniforms[0].at[index], &smoothing)
            stream.drawn = min(pick_in_lane(t.running, t.width, lane, uniforms[1].at[index]), t.topics - 1)
            stream.position = -1
        return total + <float>stream.smoothing


cdef inline void put_back(const Tables* t, Stream* stream, float uniform, Counts* kind) noexcept nogil:
    """Draw the token's edge given its new topic, and count it again."""
    cdef Py_ssize_t topic = stream.drawn, edge = 0, concept
    cdef float rest = uniform * stream.row[topic]
    cdef uint32_t* entries = <uint32_t*>stream.document
    while edge < stream.edges - 1:
        concept = stream.concepts[edge]
        rest -= (
            (t.counts[concept * t.width + topic] + t.prior[concept * t.prior_step + topic])
            * stream.units[edge * t.width + topic]
        )
        if rest < 0:
            break
        edge += 1
    stream.token.topic = <uint16_t>topic
    stream.token.edge = <uint16_t>edge
    if Counts is Dense:
        stream.document[topic] += 1
    else:
        # Another stream in the same document may have moved the entry.
        if stream.position < 0 or entries[stream.position] - (<uint32_t>topic << 16 | 1) >= 0xFFFFU:
            stream.position = packed_position(entries, topic)
        packed_add(entries, stream.position, topic)
    t.counts[stream.concepts[edge] * t.width + topic] += 1
    t.totals[topic] += 1
    set_row(t, stream, topic, stream.row[topic] + stream.units[edge * t.width + topic], kind)


cdef inline bint advance(const Tables* t, Stream* stream, Counts* kind) noexcept nogil:
    """Take out the stream's next token, if it has one."""
    cdef Py_ssize_t topic, edge, at
    cdef float unit
    cdef const uint16_t* upcoming
    stream.token += 1
    if stream.token != stream.run_end:
        take_out(t, stream, kind)
        topic, edge = stream.token.topic, stream.token.edge
        unit = stream.units[edge * t.width + topic]
        # Rounding must not eat the prior's share.
        set_row(
            t, stream, topic,
            max(stream.row[topic] - unit, unit * t.prior[stream.concepts[edge] * t.prior_step + topic]), kind,
        )
    elif stream.run != stream.last_run:
        stream.run += 1
        start_run(t, stream, kind)
    else:
        return False
    # The token array ends in spare tokens, so there is always a next one.
    upcoming = t.documents + <Py_ssize_t>stream.token[1].row * ROW_UNIT
    prefetch(stream.token + 16)
    if Counts is Dense:
        at = 0
        while at < t.width:
            prefetch(upcoming + at)
            at += 2 * LANES
    else:
        prefetch(upcoming)
        prefetch(upcoming + 2 * LANES)
    return True


cdef double sample_streams(
    Tables tables, Stream* streams, Py_ssize_t active, Random* random, bint measure, Counts* kind
) noexcept nogil:
    """Resample every token of the streams. If `measure`, return the sum of the logs of their total weights."""
    cdef const Tables* t = &tables
    cdef Uniforms uniforms[4]
    cdef float totals[LANES]
    cdef double product, log_weight = 0
    cdef Py_ssize_t index
    for index in range(active):
        start_run(t, streams + index, kind)
    while active:
        for index in range(3 + (Counts is Packed)):
            uniforms[index] = next_uniforms(random)
        for index in range(active):
            totals[index] = draw_topic(t, streams + index, uniforms, index, kind)
        if measure:
            product = 1
            for index in range(active):
                product *= max(totals[index], 1e-18)
            log_weight += log(product)
        index = active
        while index:
            index -= 1
            put_back(t, streams + index, uniforms[2].at[index], kind)
            if not advance(t, streams + index, kind):
                active -= 1
                streams[index] = streams[active]
    return log_weight


cdef Py_ssize_t deal_runs(const Run* runs, Py_ssize_t count, Stream* streams, Py_ssize_t wanted) noexcept nogil:
    """Give each stream a consecutive share of the runs, and return how many got one."""
    cdef int64_t tokens = 0, dealt = 0
    cdef Py_ssize_t index, active = 0
    for index in range(count):
        tokens += runs[index].size
    for index in range(count):
        if dealt * wanted >= active * tokens:
            streams[active].run = runs + index
            active += 1
        streams[active - 1].last_run = runs + index
        dealt += runs[index].size
    return active


cdef class Kernel:
    """One thread's access to the arrays of an `engine.sampler.Sampler`, with its own scratch memory."""

    cdef Tables t
    cdef bint packed
    cdef Py_ssize_t streams, stream_size
    cdef float* rows
    cdef object held

    def __init__(self, state, Py_ssize_t streams, float[::1] scratch):
        edges = state.edges
        cdef Token[::1] tokens = state.layout.tokens
        cdef uint16_t[::1] documents = state.documents
        cdef const float[:, ::1] alpha = state.alpha, prior = state.prior, reach = state.reach, u = state.u
        cdef const int32_t[::1] alpha_row = state.priors.alpha_row, first = edges.first, concept = edges.concept
        cdef const float[::1] weight = edges.weight
        cdef int32_t[:, ::1] counts = state.counts
        cdef Py_ssize_t width = counts.shape[1]
        cdef const uint16_t[::1] no_counts = np.zeros(width, np.uint16)
        self.held = (tokens, documents, alpha, prior, reach, u, alpha_row, first, concept, weight, counts, scratch,
                     no_counts)
        self.packed, self.streams = state.layout.rows.packed, streams
        self.stream_size = (scratch.shape[0] - width - LANES) // streams
        self.rows = &scratch[width + LANES]
        self.t.topics, self.t.width = state.topics, width
        self.t.languages = u.shape[0] if state.normalised else 0
        self.t.prior_step = width if prior.shape[0] > 1 else 0
        self.t.tokens, self.t.documents, self.t.no_counts = &tokens[0], &documents[0], &no_counts[0]
        self.t.alpha, self.t.alpha_row = &alpha[0, 0], &alpha_row[0] if alpha.shape[0] > 1 else NULL
        self.t.first_edge, self.t.edge_concept, self.t.edge_weight = &first[0], &concept[0], &weight[0]
        self.t.counts, self.t.prior, self.t.reach, self.t.u = &counts[0, 0], &prior[0, 0], &reach[0, 0], &u[0, 0]
        self.t.running = &scratch[0]

    @staticmethod
    def scratch_size(Py_ssize_t width, Py_ssize_t streams, Py_ssize_t most_edges):
        """Floats of scratch memory, which must start as zeros."""
        return width + LANES + streams * (width + LANES + most_edges * width)

    def sample(
        self, const Run[::1] runs, const float[::1] gain, const float[::1] offset, int32_t[::1] totals,
        uint64_t seed, uint64_t cell, bint measure,
    ):
        """Resample the tokens of `runs`, and update `totals`. See `sample_streams` for the result."""
        cdef Stream streams[LANES]
        cdef Random random
        cdef Py_ssize_t index, active
        cdef double log_weight
        self.t.gain, self.t.offset, self.t.totals = &gain[0], &offset[0], &totals[0]
        with nogil:
            seed_random(&random, seed, cell)
            active = deal_runs(&runs[0], runs.shape[0], streams, self.streams)
            for index in range(active):
                streams[index].row = self.rows + index * self.stream_size
                streams[index].units = streams[index].row + self.t.width + LANES
            if self.packed:
                log_weight = sample_streams(self.t, streams, active, &random, measure, <Packed*>NULL)
            else:
                log_weight = sample_streams(self.t, streams, active, &random, measure, <Dense*>NULL)
        return log_weight

    def draw_from_documents(self, const Run[::1] runs, uint64_t seed):
        """Give tokens that are not counted yet a topic from their document's mixture."""
        cdef Stream stream
        cdef Random random
        cdef Uniforms uniforms[4]
        cdef Py_ssize_t run, index, part, drawn = 0
        stream.row, stream.smoothing = self.rows, 0
        with nogil:
            seed_random(&random, seed, 0)
            for index in range(self.t.width):
                stream.row[index] = index < self.t.topics
                stream.smoothing += self.t.alpha[index]
            for run in range(runs.shape[0]):
                for index in range(runs[run].size):
                    if drawn % LANES == 0:
                        for part in range(4):
                            uniforms[part] = next_uniforms(&random)
                    stream.token = self.t.tokens + runs[run].start + index
                    stream.document = self.t.documents + <Py_ssize_t>stream.token.row * ROW_UNIT
                    if self.packed:
                        draw_topic(&self.t, &stream, uniforms, drawn % LANES, <Packed*>NULL)
                    else:
                        draw_topic(&self.t, &stream, uniforms, drawn % LANES, <Dense*>NULL)
                    stream.token.topic = <uint16_t>stream.drawn
                    drawn += 1

    def draw_edges(self, const Run[::1] runs, const float[::1] share, uint64_t seed):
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
                        packed_add(<uint32_t*>document, packed_position(<uint32_t*>document, token.topic), token.topic)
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
