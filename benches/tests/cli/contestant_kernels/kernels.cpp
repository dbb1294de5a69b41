// Plain kernels on swarmbench.hpp, one for each way in which it hands over arrays. The argument names one.

#include <array>
#include <limits>

#include "swarmbench.hpp"

using swarmbench::Frame;
using swarmbench::Setup;

auto decay(const Setup& setup) {
    return [rate = int64_t(setup.number("rate")), amount = int64_t(setup.number("amount"))](Frame& frame) {
        std::cout << "A log line does not break the protocol.\n";
        for (uint16_t& cell : frame.in_place<uint16_t>("field", "result"))
            cell = uint16_t(std::max<int64_t>(0, cell - (cell * rate >> 16) - amount));
    };
}

auto flock(const Setup& setup) {
    return [radius = float(setup.number("radius"))](Frame& frame) {
        const auto position = frame.input<std::array<float, 2>>("position");
        const auto count = frame.output<int32_t>("count", {position.size()});
        const auto offset = frame.output<int32_t>("offset", {position.size(), 2});
        std::fill(count.begin(), count.end(), 0);
        std::fill(offset.begin(), offset.end(), 0);
        for (size_t own = 0; own < position.size(); own++) {
            for (size_t other = 0; other < position.size(); other++) {
                const float dx = position[other][0] - position[own][0];
                const float dy = position[other][1] - position[own][1];
                if (other == own || dx * dx + dy * dy > radius * radius) continue;
                count[own]++;
                offset[2 * own] += int32_t(dx * (1024 / radius));
                offset[2 * own + 1] += int32_t(dy * (1024 / radius));
            }
        }
    };
}

// The steps from every tile to `goal` in four directions, or -1.
std::vector<int> steps_to(int goal, const std::vector<uint8_t>& tiles, int width) {
    std::vector<int> steps(tiles.size(), -1);
    std::vector<int> queue;
    const auto reach = [&](int tile, int count) {
        if (tile < 0 || tile >= int(tiles.size()) || !tiles[size_t(tile)] || steps[size_t(tile)] >= 0) return;
        steps[size_t(tile)] = count;
        queue.push_back(tile);
    };
    reach(goal, 0);
    for (size_t head = 0; head < queue.size(); head++) {
        const int tile = queue[head];
        for (int next : {tile - width, tile + width, tile % width ? tile - 1 : -1, (tile + 1) % width ? tile + 1 : -1})
            reach(next, steps[size_t(tile)] + 1);
    }
    return steps;
}

auto replan(const Setup& setup) {
    const auto terrain = setup.map<uint8_t>("terrain");
    return [tiles = std::vector<uint8_t>(terrain.begin(), terrain.end()), width = int(terrain.shape(1))](Frame& frame) mutable {
        for (const auto& [when, x, y, weight] : frame.input<std::array<int32_t, 4>>("edits"))
            tiles[size_t(y * width + x)] = uint8_t(weight);
        const auto queries = frame.input<std::array<int32_t, 5>>("queries");
        const auto cost = frame.output<double>("cost", {queries.size()});
        const auto offsets = frame.output<int32_t>("path_offsets", {queries.size() + 1});
        std::vector<int32_t> points;
        offsets[0] = 0;
        for (size_t query = 0; query < queries.size(); query++) {
            const auto steps = steps_to(queries[query][4] * width + queries[query][3], tiles, width);
            int tile = queries[query][2] * width + queries[query][1];
            int left = steps[size_t(tile)];
            cost[query] = left < 0 ? std::numeric_limits<double>::infinity() : left;
            for (; left >= 0; left--) {
                points.insert(points.end(), {tile % width, tile / width});
                for (int next : {tile - width, tile + width, tile % width ? tile - 1 : -1, (tile + 1) % width ? tile + 1 : -1})
                    if (next >= 0 && next < int(steps.size()) && steps[size_t(next)] == left - 1) tile = next;
            }
            offsets[query + 1] = int32_t(points.size() / 2);
        }
        std::copy(points.begin(), points.end(), frame.output<int32_t>("path_points", {points.size() / 2, 2}).begin());
    };
}

int main(int, char** arguments) {
    const std::string name = arguments[1];
    if (name == "decay") return swarmbench::serve(name, decay);
    return name == "flock" ? swarmbench::serve(name, flock) : swarmbench::serve(name, replan);
}
