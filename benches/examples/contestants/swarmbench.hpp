// Makes a C++17 function a contestant of swarmbench. It needs only the standard library.
//
//     int main() {
//         return swarmbench::serve("decay", [](const swarmbench::Setup& setup) {
//             const auto rate = unsigned(setup.number("rate"));       // untimed: parameters, working memory
//             return [=](swarmbench::Frame& frame) {                  // timed: one pass
//                 for (uint16_t& cell : frame.in_place<uint16_t>("field", "result")) cell = decayed(cell, rate);
//             };
//         });
//     }
//
// It speaks the protocol, reads and writes the arrays, holds the clock, evicts the caches and cuts a recording
// into frames. Log to std::cout or stderr, and never with printf. Licence: MIT or Apache-2.0.

#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <iostream>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace swarmbench {

// Throw it for an input that your kernel cannot serve. The case is then `skipped`, and not `failed`.
struct Declined : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The values of an array, in C order. It stays valid until the pass ends.
template <class T>
class Span {
public:
    Span(T* values, size_t count, const std::vector<size_t>& shape) : values_(values), count_(count), shape_(&shape) {}

    T* data() const { return values_; }
    size_t size() const { return count_; }
    T* begin() const { return values_; }
    T* end() const { return values_ + count_; }
    T& operator[](size_t index) const { return values_[index]; }
    // The length of an axis. A grid's height is shape(0), and its width shape(1).
    size_t shape(size_t axis) const { return shape_->at(axis); }

private:
    T* values_;
    size_t count_;
    const std::vector<size_t>* shape_;
};

namespace detail {

using Facts = std::map<std::string, std::string>;
using Clock = std::chrono::steady_clock;

inline double nanoseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

inline const std::string& required(const Facts& facts, const std::string& name) {
    const auto found = facts.find(name);
    if (found == facts.end()) throw std::runtime_error("the request has no " + name);
    return found->second;
}

inline double number_or(const Facts& facts, const std::string& name, double otherwise) {
    return facts.count(name) ? std::stod(facts.at(name)) : otherwise;
}

inline std::filesystem::path path_of(const std::string& utf8) {
#ifdef __cpp_char8_t
    return std::u8string(utf8.begin(), utf8.end());
#else
    return std::filesystem::u8path(utf8);
#endif
}

// NumPy's name for a type, without the byte order.
template <class T>
constexpr std::string_view type_name() {
    static_assert(std::is_arithmetic_v<T>, "an answer holds plain numbers");
    constexpr std::string_view floats[] = {"", "", "f4", "f8"};
    constexpr std::string_view integers[] = {"i1", "i2", "i4", "i8"};
    constexpr std::string_view naturals[] = {"u1", "u2", "u4", "u8"};
    constexpr size_t width = size_t(sizeof(T) > 1) + size_t(sizeof(T) > 2) + size_t(sizeof(T) > 4);
    if (std::is_same_v<T, bool>) return "b1";
    return std::is_floating_point_v<T> ? floats[width] : std::is_signed_v<T> ? integers[width] : naturals[width];
}

struct Array {
    std::string name;
    std::string type;
    std::vector<size_t> shape;
    std::vector<char> bytes;
};

// An array, or the rows of it that belong to one frame.
struct View {
    const Array* array;
    std::vector<size_t> shape;
    size_t first_byte;
    size_t byte_count;

    const char* bytes() const { return array->bytes.data() + first_byte; }

    // T is the array's own number, or a struct that is as long as its last axis.
    template <class T>
    Span<const T> as() const {
        static_assert(std::is_trivially_copyable_v<T>, "an input holds numbers, or plain structs of them");
        bool fits = !shape.empty() && sizeof(T) == shape.back() * size_t(array->type[1] - '0');
        if constexpr (std::is_arithmetic_v<T>) {
            fits = type_name<T>() == array->type || (array->type == "b1" && type_name<T>() == "u1");
            if (!fits) throw std::runtime_error(array->name + " holds " + array->type + ", not " + std::string(type_name<T>()));
        }
        if (!fits) throw Declined("a row of " + array->name + " is not as long as its struct");
        return {reinterpret_cast<const T*>(bytes()), byte_count / sizeof(T), shape};
    }
};

inline const View* find(const std::vector<View>& views, std::string_view name) {
    const auto found = std::find_if(views.begin(), views.end(), [&](const View& view) { return view.array->name == name; });
    return found == views.end() ? nullptr : &*found;
}

inline const View& named(const std::vector<View>& views, std::string_view name) {
    if (const View* view = find(views, name)) return *view;
    throw Declined("this input has no array " + std::string(name));
}

// The driver writes version 1.0 of .npy, little-endian and in C order.
inline Array read_npy(const std::filesystem::path& path) {
    Array array;
    array.name = path.stem().string();
    std::ifstream file(path, std::ios::binary);
    unsigned char start[10] = {};
    file.read(reinterpret_cast<char*>(start), sizeof start);
    std::string header(start[8] + size_t(256) * start[9], ' ');
    if (!file.read(header.data(), std::streamsize(header.size()))) throw std::runtime_error("cannot read " + array.name);

    array.type = header.substr(header.find_first_of("<|") + 1, 2);
    std::istringstream lengths(header.substr(header.find('(') + 1));
    size_t byte_count = size_t(array.type[1] - '0');
    for (size_t length; lengths >> length; lengths.ignore()) {
        array.shape.push_back(length);
        byte_count *= length;
    }
    array.bytes.resize(byte_count);
    if (!file.read(array.bytes.data(), std::streamsize(byte_count))) throw std::runtime_error("cannot read " + array.name);
    return array;
}

inline void write_npy(const std::filesystem::path& folder, const Array& array) {
    std::string header = "{'descr': '<" + array.type + "', 'fortran_order': False, 'shape': (";
    for (size_t length : array.shape) header += std::to_string(length) + ",";
    header += ")}";
    // With the 10 bytes before it and its line end, that makes 256.
    header.resize(245, ' ');
    std::ofstream file(folder / (array.name + ".npy"), std::ios::binary);
    file.write("\x93NUMPY\x01\x00\xf6\x00", 10) << header << '\n';
    file.write(array.bytes.data(), std::streamsize(array.bytes.size()));
    if (!file.flush()) throw std::runtime_error("cannot write " + array.name);
}

// The arrays of one `load`, cut into frames. What is no recording is one frame.
class Input {
public:
    Facts facts;
    std::vector<View> whole;
    std::vector<std::vector<View>> frames;
    bool is_recording;
    bool has_frame_axis = false;

    explicit Input(const Facts& load) : facts(load), is_recording(load.count("frames") > 0) {
        for (const auto& entry : std::filesystem::directory_iterator(path_of(required(load, "file.input"))))
            if (entry.path().extension() == ".npy") arrays_.push_back(read_npy(entry.path()));
        for (const Array& array : arrays_) whole.push_back({&array, array.shape, 0, array.bytes.size()});
        frames.resize(size_t(number_or(load, "frames", 1)));
        for (const View& view : whole) cut(view);
    }
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

private:
    std::vector<Array> arrays_;

    void cut(const View& view) {
        const std::vector<size_t> ends = row_ends(view);
        const size_t row_bytes = ends.empty() || view.shape[0] == 0 ? 0 : view.byte_count / view.shape[0];
        for (size_t frame = 0; frame < frames.size(); frame++) {
            View part = view;
            if (!ends.empty()) {
                const size_t first = frame == 0 ? 0 : ends.at(frame - 1);
                part.shape[0] = ends.at(frame) - first;
                part.first_byte = first * row_bytes;
                part.byte_count = part.shape[0] * row_bytes;
                if (has_frame_axis) part.shape.erase(part.shape.begin());
            }
            frames[frame].push_back(part);
        }
    }

    // The row of `view` at which each frame ends, or nothing if every frame sees it whole.
    std::vector<size_t> row_ends(const View& view) {
        std::vector<size_t> ends;
        if (!is_recording || view.shape.empty() || view.array->name == "terrain") return ends;
        if (const View* labels = find(whole, "frame")) {
            // A row for each sighting, in order of frame.
            const size_t width = size_t(labels->array->type[1] - '0');
            const size_t rows = labels->shape[0];
            for (size_t row = 1; row <= rows; row++) {
                const char* label = labels->bytes() + row * width;
                if (row == rows || std::memcmp(label - width, label, width) != 0) ends.push_back(row);
            }
            ends.resize(frames.size(), rows);
        } else if (find(whole, "terrain")) {
            // Edits and queries, whose first column is the frame.
            const auto values = view.as<int32_t>();
            size_t row = 0;
            for (size_t frame = 0; frame < frames.size(); frame++) {
                while (row < view.shape[0] && size_t(values[row * view.shape[1]]) == frame) row++;
                ends.push_back(row);
            }
        } else if (view.shape[0] == frames.size()) {
            has_frame_axis = true;
            for (size_t frame = 0; frame < frames.size(); frame++) ends.push_back(frame + 1);
        }
        return ends;
    }
};

template <class Start>
class Server;

}  // namespace detail

// What a kernel may know before its first pass.
class Setup {
public:
    // The threads that a pass may use.
    size_t threads() const { return threads_; }

    // A parameter of the workload, as `swarmbench list` names it.
    const std::string& text(const std::string& name) const {
        for (const char* kind : {"param.", "default."})
            if (input_.facts.count(kind + name)) return input_.facts.at(kind + name);
        throw std::runtime_error("there is no parameter " + name);
    }

    // A parameter that is a number.
    double number(const std::string& name) const { return std::stod(text(name)); }

    // The map of `path` or `replan`: "terrain", "rooms" or "room_places". What is built from it is reported as set-up.
    template <class T>
    Span<const T> map(std::string_view name) const {
        if (name != "terrain" && name != "rooms" && name != "room_places")
            throw std::runtime_error("only a pass may read " + std::string(name));
        const detail::View* edits = detail::find(input_.whole, "edits");
        if (!input_.is_recording && edits && edits->byte_count > 0)
            throw Declined("it reads the map before the pass, and `edits` changes it within the pass");
        has_read_map_ = true;
        return detail::named(input_.whole, name).as<T>();
    }

private:
    template <class>
    friend class detail::Server;
    Setup(const detail::Input& input, size_t threads) : input_(input), threads_(threads) {}

    const detail::Input& input_;
    size_t threads_;
    mutable bool has_read_map_ = false;
};

// The arrays of one pass. Over a recording they hold only the current frame.
class Frame {
public:
    // Counts the frames of a recording from 0.
    size_t index() const { return index_; }

    // Whether the input has this array.
    bool has(std::string_view name) const { return detail::find(*inputs_, name) != nullptr; }

    // An input as its own numbers, or as structs that each hold its last axis, such as three floats.
    template <class T>
    Span<const T> input(std::string_view name) const {
        return detail::named(*inputs_, name).as<T>();
    }

    // An array of the answer. Its memory is kept from pass to pass, so write every value.
    template <class T>
    Span<T> output(std::string_view name, std::initializer_list<size_t> shape) {
        detail::Array& array = output_named(name, detail::type_name<T>()).array;
        array.shape.assign(shape);
        size_t count = 1;
        for (size_t length : shape) count *= length;
        array.bytes.resize(count * sizeof(T));
        return {reinterpret_cast<T*>(array.bytes.data()), count, array.shape};
    }

    // An array of the answer that begins each pass as a copy of an input. The copying is not timed.
    template <class T>
    Span<T> in_place(std::string_view input_name, std::string_view name) {
        const size_t count = input<T>(input_name).size();
        Output& answer = output_named(name, detail::type_name<T>());
        if (answer.copy_of.empty()) {
            answer.copy_of = input_name;
            restore(answer);
        }
        return {reinterpret_cast<T*>(answer.array.bytes.data()), count, answer.array.shape};
    }

private:
    template <class>
    friend class detail::Server;

    struct Output {
        detail::Array array;
        std::string copy_of;
    };
    const std::vector<detail::View>* inputs_ = nullptr;
    size_t index_ = 0;
    // A map, so that a new output moves no other.
    std::map<std::string, Output, std::less<>> outputs_;
    bool works_in_place_ = false;

    Output& output_named(std::string_view name, std::string_view type) {
        const auto found = outputs_.find(name);
        if (found != outputs_.end()) return found->second;
        return outputs_[std::string(name)] = Output{{std::string(name), std::string(type), {}, {}}, {}};
    }

    void restore(Output& answer) {
        const detail::View& source = detail::named(*inputs_, answer.copy_of);
        answer.array.shape = source.shape;
        answer.array.bytes.assign(source.bytes(), source.bytes() + source.byte_count);
        works_in_place_ = true;
    }

    void begin(const detail::Input& input, size_t index) {
        inputs_ = &input.frames[index];
        index_ = index;
        for (auto& entry : outputs_)
            if (!entry.second.copy_of.empty()) restore(entry.second);
    }
};

namespace detail {

// The shortest time between two readings of the clock, which on Windows ticks at 100 ns.
constexpr double shortest_stretch_ns = 5000;

// Long enough for a pool's idle workers to stop spinning.
constexpr std::chrono::milliseconds time_to_fall_asleep{2};

// Fills the caches and the branch history of so many threads with noise.
inline void evict(const std::vector<unsigned char>& filler, size_t threads) {
    const auto fill = [&filler] {
        const volatile unsigned char* bytes = filler.data();
        uint64_t random = 0;
        for (size_t at = 0; at < filler.size(); at += 64) random += bytes[at];
        for (int branch = 0; branch < 100000; branch++) {
            random = random * 6364136223846793005u + 1442695040888963407u;
            if (random >> 63) random += bytes[0];
        }
    };
    std::vector<std::thread> others;
    for (size_t thread = 1; thread < threads; thread++) others.emplace_back(fill);
    fill();
    for (std::thread& other : others) other.join();
}

// Adds one frame's array to those of the frames before it.
inline void append(Array& all, Array part, bool has_frame_axis) {
    if (has_frame_axis) part.shape.insert(part.shape.begin(), 1);
    if (all.shape.empty()) {
        all = std::move(part);
        return;
    }
    if (part.name == "path_offsets") {
        // Each frame counts its points from 0, and its first offset repeats the last of the frame before.
        if (part.type != "i4" || part.bytes.empty()) throw std::runtime_error("path_offsets must be int32_t, and begin with 0");
        int32_t points_before;
        std::memcpy(&points_before, &all.bytes[all.bytes.size() - 4], 4);
        part.bytes.erase(part.bytes.begin(), part.bytes.begin() + 4);
        part.shape[0]--;
        for (size_t at = 0; at < part.shape[0]; at++) reinterpret_cast<int32_t*>(part.bytes.data())[at] += points_before;
    }
    all.shape[0] += part.shape[0];
    all.bytes.insert(all.bytes.end(), part.bytes.begin(), part.bytes.end());
}

template <class Start>
class Server {
public:
    Server(std::string workload, Start start) : workload_(std::move(workload)), start_(std::move(start)) {}

    // The `set` lines of the reply.
    std::string reply(const std::string& verb, const Facts& facts) {
        if (verb == "hello") return "set protocol 1\nset caches warm,cold,frame\n";
        if (verb == "load") return load(facts);
        if (verb != "answer" && verb != "time") throw Declined("it does not know " + verb);
        if (!input_) throw std::runtime_error("no input is loaded");
        const Setup setup(*input_, size_t(number_or(facts, "threads", 1)));
        return verb == "answer" ? answer(setup, facts) : time(setup, facts);
    }

private:
    using Pass = std::invoke_result_t<Start&, const Setup&>;

    std::string workload_;
    Start start_;
    std::optional<Input> input_;
    std::vector<unsigned char> filler_;

    // Passes may be neither moved nor assigned, so this one is made where it stays.
    struct Started {
        Pass pass;
        Started(Start& start, const Setup& setup) : pass(start(setup)) {}
    };

    std::string load(const Facts& facts) {
        input_.reset();
        if (required(facts, "workload") != workload_) throw Declined("it knows only " + workload_);
        input_.emplace(facts);
        return "";
    }

    std::string answer(const Setup& setup, const Facts& facts) {
        const auto begun = Clock::now();
        Pass pass = start_(setup);
        const auto setup_ns = uint64_t(nanoseconds_since(begun));
        std::map<std::string, Array> joined;
        Frame frame;
        for (size_t index = 0; index < input_->frames.size(); index++) {
            frame.begin(*input_, index);
            pass(frame);
            for (const auto& [name, output] : frame.outputs_) append(joined[name], output.array, input_->has_frame_axis);
        }
        for (const auto& entry : joined) write_npy(path_of(required(facts, "out")), entry.second);
        return setup.has_read_map_ ? "set setup_ns " + std::to_string(setup_ns) + "\n" : "";
    }

    std::string time(const Setup& setup, const Facts& facts) {
        const auto begun = Clock::now();
        const std::string cache = facts.count("cache") ? facts.at("cache") : "warm";
        if (cache != "warm" && cache != "cold" && cache != "frame") throw Declined("it has no cache mode " + cache);
        if (number_or(facts, "stride", 1) > 1) throw Declined("it times no slices");
        if (cache != "warm") filler_.resize(size_t(number_or(facts, "evict_bytes", 64 << 20)), 1);

        Frame frame;
        std::optional<Started> started;
        std::vector<double> frame_ns(input_->frames.size());
        // Runs each frame so many times in one stretch, and gives the time of all.
        const auto replay = [&](const std::string& mode, size_t passes) {
            if (!started || input_->is_recording) started.emplace(start_, setup);
            double total_ns = 0;
            for (size_t index = 0; index < frame_ns.size(); index++) {
                frame.begin(*input_, index);
                if (mode != "warm") evict(filler_, setup.threads());
                if (mode == "frame") std::this_thread::sleep_for(time_to_fall_asleep);
                const auto start = Clock::now();
                for (size_t pass = 0; pass < passes; pass++) run_opaquely(started->pass, frame);
                const double ns = nanoseconds_since(start);
                frame_ns[index] += ns;
                total_ns += ns;
            }
            return total_ns;
        };
        replay("warm", 1);
        std::fill(frame_ns.begin(), frame_ns.end(), 0.0);

        const bool can_repeat = cache == "warm" && !input_->is_recording && !frame.works_in_place_;
        const double budget_ns = number_or(facts, "budget_ns", 0);
        size_t passes = 1;
        double replays = 0;
        double total_ns = 0;
        while (total_ns == 0 || nanoseconds_since(begun) < budget_ns) {
            const double ns = replay(cache, passes);
            total_ns += ns;
            replays += double(passes);
            if (can_repeat && ns < shortest_stretch_ns) passes *= 2;
        }

        std::ostringstream reply;
        reply.imbue(std::locale::classic());
        reply << std::fixed << "set pass_ns " << total_ns / replays / double(frame_ns.size()) << '\n';
        for (size_t index = 0; input_->is_recording && index < frame_ns.size(); index++)
            reply << "set frame_ns." << index << ' ' << frame_ns[index] / replays << '\n';
        return reply.str();
    }

    // Through a pointer that the compiler cannot follow, so that it neither drops a pass nor merges two.
    static void run_opaquely(Pass& pass, Frame& frame) {
        void (*volatile run)(Pass&, Frame&) = [](Pass& called, Frame& arrays) { called(arrays); };
        run(pass, frame);
    }
};

inline std::string one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    return text;
}

}  // namespace detail

// Answers swarmbench until it is done. `start(const Setup&)` is untimed, and returns the function of a `Frame&` that is
// timed. `start` is called again for each sample, and for each replay of a recording.
template <class Start>
int serve(std::string workload, Start start) {
    std::ostream replies(std::cout.rdbuf(std::cerr.rdbuf()));
    detail::Server<Start> server(std::move(workload), std::move(start));
    detail::Facts facts;
    for (std::string line; std::getline(std::cin, line);) {
        if (!line.empty() && line.back() == '\r') line.pop_back();
        if (line.rfind("set ", 0) == 0) {
            const size_t space = line.find(' ', 4);
            facts[line.substr(4, space - 4)] = space == std::string::npos ? "" : line.substr(space + 1);
        } else if (!line.empty()) {
            try {
                const std::string reply = server.reply(line, facts);
                replies << reply << "ok" << std::endl;
            } catch (const Declined& reason) {
                replies << "declined " << detail::one_line(reason.what()) << std::endl;
            } catch (const std::exception& error) {
                replies << "failed " << detail::one_line(error.what()) << std::endl;
            }
            facts.clear();
        }
    }
    std::cout.rdbuf(replies.rdbuf());
    return 0;
}

}  // namespace swarmbench
