//===- externs.cu - External functions for the execution tests ------------===//

struct Affine {
  unsigned scale;
  unsigned shift;
};

struct Table {
  signed char skip;
  const float *entries;
  float scale;
  double shift;
};

struct Recorder {
  unsigned *sums;
  unsigned bias;
};

struct Parts {
  signed char low;
  double half;
  bool flipped;
};

struct Cursor {
  long long *position;
  long long stride;
};

extern "C" {

__device__ void subtract(const float *a, const float *b, float *result) {
  *result = *a - *b;
}

// Reads its arguments after it writes, so the result must lie apart from them.
__device__ void compose(const Affine *first, const Affine *second,
                        Affine *result) {
  result->scale = first->scale * second->scale;
  result->shift = first->shift * second->scale + second->shift;
}

__device__ void look_up(const Table *table, const long long *index,
                        double *result) {
  *result = table->entries[*index + table->skip] * table->scale + table->shift;
}

// No later call may see the change to the bias.
__device__ void record(Recorder *recorder, const long long *index,
                       const unsigned *value) {
  recorder->sums[*index] += *value + recorder->bias++;
}

__device__ void is_negative(const int *value, bool *result) {
  *result = *value < 0;
}

__device__ void split(const int *value, const bool *flag, Parts *result) {
  *result = {static_cast<signed char>(*value), *value / 2.0, !*flag};
}

__device__ void advance(Cursor *cursor, const long long *offset) {
  cursor->position += *offset * cursor->stride;
}

__device__ void advance_output(Cursor *cursor, const long long *offset) {
  advance(cursor, offset);
}

__device__ void read_element(const Cursor *cursor, long long *result) {
  *result = *cursor->position;
}

__device__ void write_element(Cursor *cursor, const long long *value) {
  *cursor->position = *value;
}
}
