/* What one core can do in plain C: every-visit epsilon-greedy Monte Carlo control, with no options,
 * statistics or checkpoints.   baseline zhao-5x5|frozen-lake-8x8 STEPS   prints steps per second. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CELLS 64
#define LONGEST 200

typedef struct { int to; float pay; } Outcome; /* to < 0 ends the episode */
static Outcome outcomes[CELLS][8][4];
static double estimate[CELLS][8], samples[CELLS][8];
static int arrow[CELLS], open_cells[CELLS];

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static inline uint64_t wyrand(uint64_t *state) {
    *state += 0xa0761d6478bd642f;
    __uint128_t product = (__uint128_t)*state * (*state ^ 0xe7037ed1a0b428db);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static int build(const char *cells, int width, int slippery) {
    int open = 0;
    for (int cell = 0; cells[cell]; cell++) {
        if (!slippery || cells[cell] == '.') open_cells[open++] = cell;
        for (int action = 0; action < 5; action++)
            for (int turn = 0; turn < 3; turn++) {
                int way = slippery ? (action + 3 + turn) & 3 : action;
                int y = cell / width + (way == 2) - (way == 0), x = cell % width + (way == 1) - (way == 3);
                int inside = 0 <= y && y < width && 0 <= x && x < width, to = inside ? y * width + x : cell;
                float pay = !inside ? slippery - 1 : (cells[to] == 'T') - 10 * (cells[to] == 'X');
                outcomes[cell][action][turn] = (Outcome){slippery && cells[to] != '.' ? -1 : to, pay};
            }
    }
    return open;
}

int main(int count, char **words) {
    if (count != 3) return 2;
    const int slippery = strcmp(words[1], "zhao-5x5") != 0;
    const int open = slippery ? build("........" "........" "...H...." ".....H.." "...H...." ".HH...H." ".H..H.H." "...H...T", 8, 1)
                              : build("....." ".XX.." "..X.." ".XTX." ".X...", 5, 0);
    const uint32_t actions = slippery ? 4 : 5, turns = slippery ? 3 : 1;
    const double discount = slippery ? 0.99 : 0.9, began = seconds();
    uint64_t stream = 0;
    long done = 0;

    for (long wanted = atol(words[2]); done < wanted;) {
        struct { uint8_t cell, action; float pay; } trip[LONGEST];
        int length = 0, cell = open_cells[(uint64_t)(uint32_t)wyrand(&stream) * open >> 32];
        uint64_t seen = 0;
        do {
            uint64_t bits = wyrand(&stream);
            int action = (uint16_t)bits < 6554 ? (int)((uint16_t)(bits >> 16) * actions >> 16) : arrow[cell];
            Outcome outcome = outcomes[cell][action][(bits >> 32) * turns >> 32];
            trip[length].cell = cell, trip[length].action = action, trip[length].pay = outcome.pay;
            seen |= (uint64_t)1 << cell;
            cell = outcome.to;
        } while (++length < LONGEST && cell >= 0);
        done += length;

        for (double gain = 0; length-- > 0;) {
            int at = trip[length].cell, action = trip[length].action;
            gain = trip[length].pay + discount * gain;
            estimate[at][action] += (gain - estimate[at][action]) * (6 / (6 + samples[at][action]++));
        }
        while (seen) {
            int at = 63 - __builtin_clzll(seen), top = (uint16_t)wyrand(&stream) * actions >> 16;
            for (uint32_t action = 0; action < actions; action++)
                top = estimate[at][action] > estimate[at][top] ? (int)action : top;
            arrow[at] = top;
            seen ^= (uint64_t)1 << at;
        }
    }
    printf("%.0f %d\n", done / (seconds() - began), arrow[0]);
    return 0;
}
