#include "compiler/backend/engine/known_tilings.h"

#include <bit>
#include <map>

namespace takt {

/// All that the tiler can tell of a layer: not its addresses, its constants or its names.
using LayerForm = std::vector<std::int64_t>;

struct KnownTilings : std::map<LayerForm, std::optional<Tiling>> {};

namespace {

void add(LayerForm& form, std::initializer_list<std::int64_t> numbers) {
  form.insert(form.end(), numbers);
}

void add(LayerForm& form, const View& view) {
  add(form, {is_in_buffer(view), code(view.type), view.rank()});
  form.insert(form.end(), view.shape.begin(), view.shape.end());
  form.insert(form.end(), view.strides.begin(), view.strides.end());
}

LayerForm form_of(Unit unit, const EngineLayer& layer) {
  // This stops compiling when EngineLayer gains a member, which may belong in the form.
  const auto& [input, output, window, groups, runs, settings, weights, same_weights, four_bit_group,
               computed_weights, parameters, same_record, weights_name, parameters_name, table,
               table_name, residual, residual_layer, passes, overlap, is_part] = layer;
  constexpr std::size_t kUsualLength = 128;
  LayerForm form;
  form.reserve(kUsualLength);
  add(form, {index(unit), groups, runs ? runs->length : 0, same_weights,
             four_bit_group.value_or(-1), computed_weights.has_value(), same_record,
             table != nullptr, residual.has_value(), std::ssize(passes), is_part});
  for (const op::Pair& pair : {window.kernel, window.stride, window.dilation})
    add(form, {pair[0], pair[1]});
  add(form, input);
  add(form, output);
  if (computed_weights) add(form, *computed_weights);
  if (residual) add(form, *residual);
  Dot::for_each_field(settings, [&](const FieldInfo& field, std::int64_t value) {
    // Each layer has its own zero points and clamp, which take no time.
    if (field.kind != FieldKind::ZeroPoint && field.kind != FieldKind::Word) form.push_back(value);
  });
  if (overlap)
    add(form,
        {std::bit_cast<std::int64_t>(overlap->cycles), overlap->on_both_sides, overlap->is_tight});
  return form;
}

}  // namespace

std::optional<Tiling> tiling_of(Context& context, Unit unit, const EngineLayer& layer) {
  if (!context.tilings) context.tilings = std::make_shared<KnownTilings>();
  LayerForm form = form_of(unit, layer);
  if (const auto known = context.tilings->find(form); known != context.tilings->end())
    return known->second;
  return context.tilings->emplace(std::move(form), choose_tiling(context.hardware, unit, layer))
      .first->second;
}

}  // namespace takt
