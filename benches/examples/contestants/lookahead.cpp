// A contestant for `lookahead`: a hashed grid in C++17. Replace `Grid` with your engine's code.
//
//     c++ -std=c++17 -O2 -ffp-contract=off -pthread lookahead.cpp -o lookahead
//     swarmbench run lookahead --contestant cpp=./lookahead
//
// Without -ffp-contract=off the compiler may fuse a product with a sum, and the answer then needs
// `--check valid`. swarmbench.hpp belongs beside this file.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <thread>
#include <vector>

#include "swarmbench.hpp"

struct Vec2 {
    float x, y;
};

struct Input {
    swarmbench::Span<const Vec2> position, heading;
    float ahead, radius;
};

// The kernel, with the working memory that it would keep from tick to tick.
class Grid {
public:
    void pass(const Input& input, size_t threads, int32_t* blocker) {
        const size_t count = input.position.size();
        build(input);
        auto share = [&](size_t part) {
            for (size_t at = count * part / threads; at < count * (part + 1) / threads; at++)
                blocker[entries[at].id] = blocker_of(input, entries[at].id);
        };
        std::vector<std::thread> workers;
        for (size_t part = 1; part < threads; part++) workers.emplace_back(share, part);
        share(0);
        for (auto& worker : workers) worker.join();
    }

private:
    struct Entry {
        Vec2 position;
        int32_t id;
    };
    std::vector<Entry> entries;
    std::vector<uint32_t> starts;
    double side = 1;
    uint64_t mask = 0;

    int64_t cell(float tiles) const { return int64_t(std::clamp(std::floor(tiles / side), -1e15, 1e15)); }
    size_t bucket(int64_t x, int64_t y) const { return (uint64_t(x) + uint64_t(y) * 1000003) & mask; }

    // A counting sort by bucket. Cells are a little wider than the radius, to allow for rounding.
    void build(const Input& input) {
        side = std::max(1.001 * input.radius, 1e-3);
        for (mask = 15; mask < input.position.size();) mask = 2 * mask + 1;
        starts.assign(mask + 2, 0);
        entries.resize(input.position.size());
        for (Vec2 at : input.position) starts[bucket(cell(at.x), cell(at.y))]++;
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        int32_t id = 0;
        for (Vec2 at : input.position) entries[--starts[bucket(cell(at.x), cell(at.y))]] = {at, id++};
    }

    int32_t blocker_of(const Input& input, int32_t own) const {
        const Vec2 at = input.position[own], heading = input.heading[own];
        const Vec2 probe{at.x + input.ahead * heading.x, at.y + input.ahead * heading.y};
        const int64_t x = cell(probe.x), y = cell(probe.y);
        float least = input.radius * input.radius;
        int32_t best = -1;
        for (int near = 0; near < 9; near++) {
            const size_t home = bucket(x + near % 3 - 1, y + near / 3 - 1);
            for (uint32_t index = starts[home]; index < starts[home + 1]; index++) {
                const auto [position, id] = entries[index];
                const float dx = probe.x - position.x, dy = probe.y - position.y, distance = dx * dx + dy * dy;
                if (id != own && (distance < least || (distance == least && (best < 0 || id < best))))
                    least = distance, best = id;
            }
        }
        return best;
    }
};

int main() {
    return swarmbench::serve("lookahead", [](const swarmbench::Setup& setup) {
        const auto ahead = float(setup.number("ahead"));
        const auto radius = float(setup.number("radius"));
        return [ahead, radius, threads = setup.threads(), grid = Grid()](swarmbench::Frame& frame) mutable {
            const Input input{frame.input<Vec2>("position"), frame.input<Vec2>("heading"), ahead, radius};
            grid.pass(input, threads, frame.output<int32_t>("blocker", {input.position.size()}).data());
        };
    });
}
