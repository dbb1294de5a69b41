// A contestant for `lookahead`: a hashed grid in C++17. Replace `Grid` with your engine's code.
//
//     c++ -std=c++17 -O2 -ffp-contract=off -pthread lookahead.cpp -o lookahead
//     swarmbench run lookahead --contestant cpp=./lookahead
//
// Without -ffp-contract=off the compiler may fuse a product with a sum, and the answer then needs
// `--check valid`.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

struct Vec2 {
    float x, y;
};

struct Input {
    std::vector<Vec2> position, heading;
    float ahead = 0, radius = 0;
};

// The kernel, with the working memory that it would keep from tick to tick.
class Grid {
public:
    std::vector<int32_t> blocker;

    void pass(const Input& input, size_t threads) {
        const size_t count = input.position.size();
        build(input);
        blocker.resize(count);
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

// The driver writes version 1.0 of .npy, in C order and in the kernel's own type, so the header can be skipped.
std::vector<Vec2> read_points(const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamoff length = file.tellg();
    unsigned char start[10];
    if (!file.seekg(0).read(reinterpret_cast<char*>(start), 10)) throw std::runtime_error("cannot read " + path);
    const std::streamoff header = 10 + start[8] + 256 * start[9];
    std::vector<Vec2> points((length - header) / sizeof(Vec2));
    file.seekg(header).read(reinterpret_cast<char*>(points.data()), points.size() * sizeof(Vec2));
    return points;
}

void write_indices(const std::string& path, const std::vector<int32_t>& values) {
    std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (" + std::to_string(values.size()) + ",)}";
    header.resize(117, ' ');
    std::ofstream file(path, std::ios::binary);
    file.write("\x93NUMPY\x01\x00\x76\x00", 10) << header << '\n';
    file.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(int32_t));
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

using Facts = std::map<std::string, std::string>;

float parameter(const Facts& facts, const std::string& name) {
    return float(std::stod(facts.at((facts.count("param." + name) ? "param." : "default.") + name)));
}

// The mean time of a pass, with new working memory that an untimed pass has touched.
double sample_ns(const Input& input, size_t threads, double budget_ns) {
    using Clock = std::chrono::steady_clock;
    auto since = [](Clock::time_point then) { return std::chrono::duration<double, std::nano>(Clock::now() - then).count(); };
    const auto begun = Clock::now();
    Grid grid;
    grid.pass(input, threads);
    const auto warm = Clock::now();
    double passes = 0;
    do grid.pass(input, threads), passes++;
    while (since(begun) < budget_ns);
    return since(warm) / passes;
}

std::string reply(const std::string& verb, Facts& facts, Input& input) {
    if (verb == "hello") return "set protocol 1\nok";
    if (verb == "load") {
        if (facts["workload"] != "lookahead") return "declined it knows only lookahead";
        const std::string folder = facts.at("file.input");
        input = {read_points(folder + "/position.npy"), read_points(folder + "/heading.npy"),
                 parameter(facts, "ahead"), parameter(facts, "radius")};
        return "ok";
    }
    if (verb == "answer") {
        Grid grid;
        grid.pass(input, std::stoul(facts.at("threads")));
        write_indices(facts.at("out") + "/blocker.npy", grid.blocker);
        return "ok";
    }
    if (verb == "time") {
        if (facts["cache"] == "cold") return "declined it cannot evict the caches";
        const double ns = sample_ns(input, std::stoul(facts.at("threads")), std::stod(facts.at("budget_ns")));
        return "set pass_ns " + std::to_string(ns) + "\nok";
    }
    return "declined it does not know " + verb;
}

int main() {
    Input input;
    Facts facts;
    for (std::string word, name; std::cin >> word;) {
        if (word == "set") {
            std::cin >> name;
            std::getline(std::cin.ignore(), facts[name]);
            continue;
        }
        try {
            std::cout << reply(word, facts, input) << std::endl;
        } catch (const std::exception& error) {
            std::cout << "failed " << error.what() << std::endl;
        }
        facts.clear();
    }
}
