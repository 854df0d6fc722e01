#!/bin/bash
# Cycles and utilisation on the preset kv260, beside their targets, for the large networks of the
# corpus (CORPUS, by default ../shared/corpus) and for MobileNet-v3. The runs are for timing only.
# decoders.sh has the decoders' steps. It fails if a network misses its target. Needs jq.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"
large=${CORPUS:-$root/../shared/corpus}/large
missed=0

# row TITLE TARGET NETWORK
# TARGET is the most cycles in millions, the least utilisation as in 40%, or - for none.
row() {
  local line
  line=$("$takt" run "$3" --config kv260 --json 2>"$scratch/err" |
    jq -r --arg title "$1" --arg target "$2" '
      (100 * .macs / .peak_macs_per_cycle.conv / .cycles) as $busy
      | (if $target == "-" then ["", ""]
         elif $target | endswith("%") then [$target, $busy >= ($target[:-1] | tonumber)]
         else [$target + " M cycles", .cycles <= 1e6 * ($target | tonumber)] end) as [$text, $met]
      | [$title, .cycles, "\($busy * 10 | round / 10)%", (.dram_bytes / 1e5 | round / 10), $text,
         if $met == "" then "" elif $met then "yes" else "no" end]
      | "| " + join(" | ") + " |"') || { cat "$scratch/err" >&2 && exit 1; }
  echo "$line"
  [[ $line != *"| no |" ]] || missed=1
}

echo "| Network | Cycles | Utilisation | DRAM traffic, MB | Target | Met |"
echo "|---|--:|--:|--:|--:|---|"
row "MobileNet-v3-Large" 25% mobilenet_v3
row "EfficientNet-B0" 1.3 "$large/efficientnet_b0_ts.onnx"
row "ConvNeXt-tiny" 40% "$large/convnext_tiny_dynamo.onnx"
row "YOLOv8n at 640" 4.5 "$large/yolov8n_640_ts.onnx"
row "DeiT-small" 4.5 "$large/deit_small_dynamo.onnx"
row "Whisper-tiny's encoder" 20 "$large/whisper_tiny_encoder_ts.onnx"
row "BERT-base at 128 tokens" 8.0 "$large/bert_base_128_ts.onnx"
row "GPT-2, a prompt of 128 tokens" - "$large/gpt2_prefill_128_ts.onnx"
exit "$missed"
