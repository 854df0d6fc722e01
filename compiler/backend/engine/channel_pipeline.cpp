#include "compiler/backend/engine/channel_pipeline.h"

#include <algorithm>
#include <functional>

#include "compiler/backend/engine/array_depthwise.h"
#include "compiler/backend/engine/array_sum.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/layer_parts.h"
#include "compiler/backend/engine/neighbours.h"

namespace takt {
namespace {

/// The vector unit's first channels are made, and cross the link twice, in the time of two groups.
constexpr double kGroupsBeforeStart = 2;
/// A sum of few channels spends this much more than its steps, in the pipeline.
constexpr double kSumOverhead = 1.3;
/// The array would stand still until a sum's map is there, so the sum comes late by twice its time.
constexpr double kSumDelay = 2;
/// The share of the vector unit's sums that come before the array's last slice.
constexpr double kEarlySums = 0.4;
/// Of a part, in groups of lanes. The last part's sum overlaps nothing.
constexpr std::int64_t kMostGroups = 4;

class ChannelPipeline {
 public:
  ChannelPipeline(Context& context, std::span<const Unit> units, EngineLayer first,
                  const LinkedLayer& depthwise, const std::optional<LinkedLayer>& pool)
      : context_(context),
        hardware_(context.hardware),
        units_(units),
        first_(std::move(first)),
        depthwise_(depthwise),
        pool_(pool),
        channels_(first_.output.shape[kChannels]),
        pixels_(first_.output.size() / channels_),
        lanes_(hardware_.engine(Unit::Vector).threads),
        kept_(channels_) {
    first_.overlap.reset();
  }

  Unit run(double first_cycles) {
    balance(first_cycles);
    plan_vector_unit(first_cycles);
    plan_array(first_cycles);
    // Results of different channels interleave in memory, so their stores will keep this order.
    std::ranges::stable_sort(tasks_, {}, &Task::done);
    Emitter& emitter = context_.emitter;
    const std::uint32_t own_layer = emitter.layer();
    for (const Task& task : tasks_) {
      emitter.set_layer(task.node);
      task.emit();
    }
    emitter.set_layer(own_layer);
    return unit_;
  }

 private:
  struct Task {
    double done;  // an estimate
    int node;
    std::function<void()> emit;
  };

  double groups_in(std::int64_t channels) const {
    return static_cast<double>(ceil_div(channels, lanes_));
  }

  /// The vector unit starts once the array has made its first channels.
  double vector_done(double first_cycles, std::int64_t channels) const {
    return kGroupsBeforeStart * first_cycles / groups_in(channels_) +
           window_cycles(hardware_, depthwise_.layer, channels);
  }

  double sum_cycles(std::int64_t channels) const {
    const std::int64_t pixels = pool_ ? pool_->layer.input.size() / channels_ : 0;
    return groups_in(channels) * static_cast<double>(pixels) * kSumOverhead;
  }

  /// Leaves the vector unit as many channels as make both units finish together.
  void balance(double first_cycles) {
    const double array_busy = first_cycles + sum_cycles(channels_);
    double least = std::max(vector_done(first_cycles, channels_), array_busy);
    const EngineLayer& layer = depthwise_.layer;
    for (const ArraySlicing& slicing : slicings_of(hardware_, layer, layer.output.shape[kRows])) {
      for (std::int64_t kept = lanes_; kept < channels_; kept += lanes_) {
        const double cycles = std::max(vector_done(first_cycles, kept),
                                       array_busy + slicing.cycles_for(channels_ - kept));
        if (cycles >= least) continue;
        least = cycles;
        kept_ = kept;
        slicing_ = slicing;
      }
    }
  }

  /// Emits some channels of the first layer, and returns those of the depthwise layer. Nothing else
  /// reads the tensor between them, so each part lies dense on its own, and waits for no other.
  EngineLayer make(std::int64_t start, std::int64_t count) {
    EngineLayer maker = output_channels_of(first_, start, count);
    EngineLayer taker = channels_of(depthwise_.layer, start, count);
    taker.input = maker.output =
        dense_view(first_.output.address + start * pixels_, maker.output.shape, maker.output.type,
                   row_major(maker.output.rank()));
    maker.is_part = taker.is_part = true;
    taker.overlap.reset();
    unit_ = run_on_engine(context_, units_, std::move(maker));
    return taker;
  }

  void plan_sum(double done, std::int64_t start, std::int64_t count) {
    if (!pool_) return;
    tasks_.push_back({done, pool_->node, [this, start, count] {
                        sum_on_array(context_.emitter, channels_of(pool_->layer, start, count),
                                     false);
                      }});
  }

  /// The first part is small, so that the vector unit starts soon.
  void plan_vector_unit(double first_cycles) {
    const std::int64_t most =
        round_down(half_of(hardware_, Unit::Vector, Role::Input) / pixels_, lanes_);
    for (std::int64_t start = 0, count = 0; start < kept_; start += count) {
      count = std::min({start + lanes_, most, kept_ - start, lanes_ * kMostGroups});
      const double done = vector_done(first_cycles, start + count);
      tasks_.push_back({done, depthwise_.node, [this, layer = make(start, count)] {
                          run_on_engine(context_, std::array{Unit::Vector}, layer);
                        }});
      plan_sum(done + kSumDelay * sum_cycles(count), start, count);
    }
  }

  void plan_array(double first_cycles) {
    const std::int64_t shared = channels_ - kept_;
    if (shared == 0) return;
    const EngineLayer rest = make(kept_, shared);
    double done = 0;
    for (std::int64_t start = 0; start < shared; start += slicing_.channels) {
      const std::int64_t count = std::min(slicing_.channels, shared - start);
      done = first_cycles + slicing_.cycles_for(start + count) +
             sum_cycles(kept_) * static_cast<double>(start + count) / static_cast<double>(shared) *
                 kEarlySums;
      tasks_.push_back({done, depthwise_.node, [this, slice = channels_of(rest, start, count)] {
                          run_slice_on_array(context_, slice, slicing_.fold);
                        }});
    }
    plan_sum(done, kept_, shared);
  }

  Context& context_;
  const Hardware& hardware_;
  std::span<const Unit> units_;
  EngineLayer first_;
  const LinkedLayer& depthwise_;
  const std::optional<LinkedLayer>& pool_;
  std::int64_t channels_, pixels_, lanes_;
  std::int64_t kept_;  // the vector unit's channels
  ArraySlicing slicing_;
  Unit unit_ = Unit::Conv;
  std::vector<Task> tasks_;
};

}  // namespace

bool can_run_by_channels(const Hardware& hardware, const EngineLayer& first,
                         const EngineLayer& depthwise) {
  const std::int64_t channels = first.output.shape[kChannels];
  const std::int64_t lanes = hardware.engine(Unit::Vector).threads;
  return array_can_share(hardware, depthwise) && depthwise.input.address == first.output.address &&
         channels > lanes && lanes % hardware.engine(main_array(hardware)).threads == 0 &&
         first.output.size() / channels * lanes <= half_of(hardware, Unit::Vector, Role::Input);
}

Unit run_by_channels(Context& context, std::span<const Unit> units, EngineLayer first,
                     const LinkedLayer& depthwise, const std::optional<LinkedLayer>& pool,
                     double first_cycles) {
  return ChannelPipeline(context, units, std::move(first), depthwise, pool).run(first_cycles);
}

}  // namespace takt
