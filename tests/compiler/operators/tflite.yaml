# One operator each. The outputs are those of TFLite 2.19's reference kernels; or of its
# default kernels, where it has no others or (for LRN) the reference kernel drops a channel.
- op: CONV_2D
  in: [1x3x4x2, const 2x2x2x2, const 2]
  options: {Conv: {padding: SAME, stride_w: 2, stride_h: 1, activation: RELU6}}
  out: [1x3x2x2 = 0 0 6 0 0 6 1 2.5 0 0 6 0]
- op: CONV_2D
  in: [1x3x4x2, const 1x2x2x2, const 1]
  options: {Conv: {padding: VALID, stride_w: 1, stride_h: 1, dilation_w: 2}}
  out: [1x2x2x1 = 2.625 1.6875 -15.5 9.4375]
- op: CONV_2D
  in: [int8 scale 0.5 zero -3 1x3x4x2, const int8 scale 0.25 2x2x2x2, const int32 scale 0.125 2]
  options: {Conv: {padding: VALID, stride_w: 1, stride_h: 1, activation: RELU}}
  out: [int8 scale 0.7 zero 5 1x2x3x2 = 5 5 5 34 26 5 5 59 5 5 7 14]
- op: DEPTHWISE_CONV_2D
  in: [1x3x4x2, const 1x2x2x4, const 4]
  options: {Depthwise: {padding: VALID, stride_w: 2, stride_h: 2}}
  out: [1x1x2x4 = -0.8125 7 5.375 -3.3125 -1.4375 7.9375 -7.9375 0.75]
- op: TRANSPOSE_CONV
  in: [int32 4 = 1 4 4 1, const 1x3x3x2, 1x2x2x2, const 1]
  options: {TransposeConv: {padding: SAME, stride_w: 2, stride_h: 2}}
  out: [1x4x4x1 = 1.875 -3.625 -3.125 7.25 -4.5625 0 10.0625 -3.3125 -4.25 -3.625 16.6875 -5.9375 -2.6875 3.4375 -6.0625 -2.75]
- op: FULLY_CONNECTED
  in: [2x2x3, const 2x3, const 2]
  options: {FullyConnected: {keep_dims: true, activation: RELU_N1_TO_1}}
  out: [2x2x2 = 1 1 -1 -1 -1 -1 -1 -1]
- op: FULLY_CONNECTED
  in: [int8 scale 0.5 zero -3 1x2x3, const int8 scale 0.25 2x6, none]
  options: {FullyConnected: {}}
  out: [int8 scale 0.7 zero 5 1x2 = 4 17]
- op: BATCH_MATMUL
  in: [2x3x2, 2x2x3]
  options: {BatchMatMul: {transpose_a: true, transpose_b: true}}
  out: [2x2x2 = 3.0625 4.8125 1.75 0.875 4.5625 4.9375 -7.75 -7.125]
- op: MAX_POOL_2D
  in: [1x3x4x2]
  options: {Pool: {padding: SAME, stride_w: 2, stride_h: 2, width: 3, height: 2}}
  out: [1x2x2x2 = 1 2.75 2 2.75 2.25 1.75 1.25 -0.5]
- op: AVERAGE_POOL_2D
  in: [1x3x4x2]
  options: {Pool: {padding: SAME, stride_w: 2, stride_h: 2, width: 3, height: 2}}
  out: [1x2x2x2 = -0.875 0.875 0.0625 0.375 0 -0.166667 -0.5 -1.625]
- op: L2_POOL_2D
  in: [1x3x4x2]
  options: {Pool: {padding: SAME, stride_w: 2, stride_h: 2, width: 3, height: 2}}
  out: [1x2x2x2 = 1.71695 1.71695 1.48429 1.72301 1.83712 1.45774 1.82003 1.97642]
- op: MEAN
  in: [1x3x4x2, int32 2 = 1 2]
  options: {Reducer: {keep_dims: true}}
  out: [1x1x1x2 = -0.270833 0.0416667]
- op: REDUCE_MAX
  in: [2x3, int32 1 = -1]
  options: {Reducer: {}}
  out: [2 = 0.75 2.5]
- op: REDUCE_MIN
  in: [2x3, int32 1 = -1]
  options: {Reducer: {}}
  out: [2 = -2.75 -1.5]
- op: SUM
  in: [input int8 scale 0.0371 zero 5 2x3 = 127 4 5 -128 -128 -17, int32 1 = 1]
  options: {Reducer: {}}
  out: [int8 scale 0.2 zero 3 2 = 25 -50]
- op: SUM
  in: [2x3, int32 1 = -1]
  options: {Reducer: {}}
  out: [2 = -3 1.25]
- op: REDUCE_PROD
  in: [int32 3 = 2 3 4, int32 1 = 0]
  options: {Reducer: {}}
  out: [int32 scalar = 24]
- op: ARG_MAX
  in: [2x3, int32 scalar = 1]
  out: [int32 2 = 2 0]
- op: ARG_MIN
  in: [2x3, int32 scalar = 1]
  out: [int32 2 = 0 1]
- op: LOCAL_RESPONSE_NORMALIZATION
  in: [1x1x2x4]
  options: {Lrn: {radius: 1, bias: 2, alpha: 0.5, beta: 0.75}}
  out: [1x1x2x4 = -0.693104 -0.243892 0.19796 0.705128 -0.633451 0.0730617 0.519666 -0.521695]
- op: L2_NORMALIZATION
  in: [2x3]
  options: {L2Norm: {}}
  out: [2x3 = -0.910366 -0.331042 0.248282 0.854358 -0.512615 0.0854358]
- op: SOFTMAX
  in: [2x3]
  options: {Softmax: {beta: 0.5}}
  out: [2x3 = 0.109248 0.262073 0.628679 0.684937 0.0926962 0.222367]
- op: RESIZE_BILINEAR
  in: [1x2x2x1, int32 2 = 3 4]
  options: {ResizeBilinear: {half_pixel_centers: true}}
  out: [1x3x4x1 = -2.75 -2.3125 -1.4375 -1 -1 -0.5625 0.3125 0.75 0.75 1.1875 2.0625 2.5]
- op: RESIZE_BILINEAR
  in: [1x2x2x1, int32 2 = 3 4]
  options: {ResizeBilinear: {align_corners: true}}
  out: [1x3x4x1 = -2.75 -2.16667 -1.58333 -1 -1 -0.416667 0.166667 0.75 0.75 1.33333 1.91667 2.5]
- op: RESIZE_NEAREST_NEIGHBOR
  in: [1x2x3x1, int32 2 = 3 4]
  options: {ResizeNearest: {}}
  out: [1x3x4x1 = -2.75 -2.75 -1 0.75 -2.75 -2.75 -1 0.75 2.5 2.5 -1.5 0.25]
- op: RELU6
  in: [input 4 = -1 2 6 7]
  out: [4 = 0 2 6 6]
- op: LEAKY_RELU
  in: [2x3]
  options: {LeakyRelu: {alpha: 0.25}}
  out: [2x3 = -0.6875 -0.25 0.75 2.5 -0.375 0.25]
- op: GELU
  in: [2x3]
  options: {Gelu: {}}
  out: [2x3 = -0.00819435 -0.158655 0.580029 2.48448 -0.100211 0.149677]
- op: GELU
  in: [2x3]
  options: {Gelu: {approximate: true}}
  out: [2x3 = -0.00772332 -0.158808 0.579961 2.48492 -0.100428 0.149675]
- op: LOG_SOFTMAX
  in: [2x3]
  out: [2x3 = -3.68563 -1.93563 -0.185626 -0.11664 -4.11664 -2.36664]
- op: RELU
  in: [2x3]
  out: [2x3 = 0 0 0.75 2.5 0 0.25]
- op: LOGISTIC
  in: [2x3]
  out: [2x3 = 0.0600867 0.268941 0.679179 0.924142 0.182426 0.562177]
- op: RELU_N1_TO_1
  in: [2x3]
  out: [2x3 = -1 -1 0.75 1 -1 0.25]
- op: RELU_0_TO_1
  in: [2x3]
  out: [2x3 = 0 0 0.75 1 0 0.25]
- op: HARD_SWISH
  in: [2x3]
  out: [2x3 = -0.114583 -0.333333 0.46875 2.29167 -0.375 0.135417]
- op: TANH
  in: [2x3]
  out: [2x3 = -0.99186 -0.761594 0.635149 0.986614 -0.905148 0.244919]
- op: EXP
  in: [2x3]
  out: [2x3 = 0.0639279 0.367879 2.117 12.1825 0.22313 1.28403]
- op: ABS
  in: [2x3]
  out: [2x3 = 2.75 1 0.75 2.5 1.5 0.25]
- op: NEG
  in: [2x3]
  out: [2x3 = 2.75 1 -0.75 -2.5 1.5 -0.25]
- op: FLOOR
  in: [2x3]
  out: [2x3 = -3 -1 0 2 -2 0]
- op: SQUARE
  in: [2x3]
  out: [2x3 = 7.5625 1 0.5625 6.25 2.25 0.0625]
- op: ZEROS_LIKE
  in: [2x3]
  out: [2x3 = 0 0 0 0 0 0]
- op: ELU
  in: [2x3]
  out: [2x3 = -0.936072 -0.632121 0.75 2.5 -0.77687 0.25]
- op: CEIL
  in: [2x3]
  out: [2x3 = -2 -1 1 3 -1 1]
- op: LOG
  in: [positive 2x3]
  out: [2x3 = 1.09861 0.223144 0 1.0116 0.559616 -0.693147]
- op: SQRT
  in: [positive 2x3]
  out: [2x3 = 1.73205 1.11803 1 1.65831 1.32288 0.707107]
- op: RSQRT
  in: [positive 2x3]
  out: [2x3 = 0.57735 0.894427 1 0.603023 0.755929 1.41421]
- op: ADD
  in: [2x3, 3]
  options: {Add: {activation: RELU}}
  out: [2x3 = 0 0 2.25 0.5 0 1.75]
- op: SUB
  in: [2x3, 3]
  options: {Sub: {activation: NONE}}
  out: [2x3 = -0.75 -0.75 -0.75 4.5 -1.25 -1.25]
- op: MUL
  in: [2x3, 3]
  options: {Mul: {activation: RELU_N1_TO_1}}
  out: [2x3 = 1 0.25 1 -1 0.375 0.375]
- op: DIV
  in: [2x3, 3]
  options: {Div: {activation: NONE}}
  out: [2x3 = 1.375 4 0.5 -1.25 6 0.166667]
- op: PRELU
  in: [2x3, 3]
  out: [2x3 = 5.5 0.25 0.75 2.5 0.375 0.25]
- op: MAXIMUM
  in: [2x3, 3]
  out: [2x3 = -2 -0.25 1.5 2.5 -0.25 1.5]
- op: MINIMUM
  in: [2x3, 3]
  out: [2x3 = -2.75 -1 0.75 -2 -1.5 0.25]
- op: SQUARED_DIFFERENCE
  in: [2x3, 3]
  out: [2x3 = 0.5625 0.5625 0.5625 20.25 1.5625 1.5625]
- op: FLOOR_DIV
  in: [2x3, 3]
  out: [2x3 = 1 4 0 -2 6 0]
- op: FLOOR_MOD
  in: [2x3, 3]
  out: [2x3 = -0.75 0 0.75 -1.5 0 0.25]
- op: POW
  in: [positive 2x3, const 3]
  out: [2x3 = 0.111111 0.945742 1 0.132231 0.869442 0.353553]
- op: ADD_N
  in: [2x3, 2x3, 2x3]
  out: [2x3 = -6 -0.75 4.5 -1.75 -2.25 3]
- op: SLICE
  in: [2x3, int32 2 = 0 1, int32 2 = -1 2]
  out: [2x2 = -1 0.75 -1.5 0.25]
- op: RESHAPE
  in: [2x3, int32 2 = -1 2]
  out: [3x2 = -2.75 -1 0.75 2.5 -1.5 0.25]
- op: PAD
  in: [2x3, int32 2x2 = 1 0 1 2]
  out: [3x6 = 0 0 0 0 0 0 0 -2.75 -1 0.75 0 0 0 2.5 -1.5 0.25 0 0]
- op: PADV2
  in: [2x3, int32 2x2 = 1 0 1 2, scalar = 9]
  out: [3x6 = 9 9 9 9 9 9 9 -2.75 -1 0.75 9 9 9 2.5 -1.5 0.25 9 9]
- op: EXPAND_DIMS
  in: [2x3, int32 scalar = -2]
  out: [2x1x3 = -2.75 -1 0.75 2.5 -1.5 0.25]
- op: TRANSPOSE
  in: [2x3x2, int32 3 = 1 2 0]
  out: [3x2x2 = -2.75 2 -1 -2 0.75 -0.25 2.5 1.5 -1.5 -2.5 0.25 -0.75]
- op: TILE
  in: [2x3, int32 2 = 1 2]
  out: [2x6 = -2.75 -1 0.75 -2.75 -1 0.75 2.5 -1.5 0.25 2.5 -1.5 0.25]
- op: BROADCAST_TO
  in: [2x1, int32 3 = 2 2 3]
  out: [2x2x3 = -2.75 -2.75 -2.75 -1 -1 -1 -2.75 -2.75 -2.75 -1 -1 -1]
- op: REVERSE_V2
  in: [2x3, int32 1 = 1]
  out: [2x3 = 0.75 -1 -2.75 0.25 -1.5 2.5]
- op: SPACE_TO_BATCH_ND
  in: [1x3x4x1, int32 2 = 2 2, int32 2x2 = 0 1 0 0]
  out: [4x2x2x1 = -2.75 0.75 -0.25 -2.5 -1 2.5 1.5 -0.75 -1.5 2 0 0 0.25 -2 0 0]
- op: BATCH_TO_SPACE_ND
  in: [4x2x1x1, int32 2 = 2 2, int32 2x2 = 0 1 0 0]
  out: [1x3x2x1 = -2.75 0.75 -1.5 2 -1 2.5]
- op: FILL
  in: [int32 2 = 2 2, scalar = 1.5]
  out: [2x2 = 1.5 1.5 1.5 1.5]
- op: CONCATENATION
  in: [2x3, 2x1]
  options: {Concatenation: {axis: -1}}
  out: [2x4 = -2.75 -1 0.75 -2 2.5 -1.5 0.25 -0.25]
- op: PACK
  in: [2x3, 2x3]
  options: {Pack: {axis: 1}}
  out: [2x2x3 = -2.75 -1 0.75 -2 -0.25 1.5 2.5 -1.5 0.25 -2.5 -0.75 1]
- op: SPLIT
  in: [int32 scalar = 1, 2x4]
  out: [2x2 = -2 -0.25 -0.75 1, 2x2 = 1.5 -2.5 2.75 -1.25]
- op: SPLIT_V
  in: [2x3, int32 2 = -1 1, int32 scalar = 1]
  out: [2x2 = -2.75 -1 2.5 -1.5, 2x1 = 0.75 0.25]
- op: UNPACK
  in: [2x3]
  options: {Unpack: {axis: 1}}
  out: [2 = -2.75 2.5, 2 = -1 -1.5, 2 = 0.75 0.25]
- op: STRIDED_SLICE
  in: [2x3x4, int32 3 = 1 1 -1, int32 3 = 2 2 0, int32 3 = 1 1 -2]
  options: {StridedSlice: {begin_mask: 1, end_mask: 4, shrink_axis_mask: 2}}
  out: [2x2 = -2 0.25 1.75 -1.75]
- op: SQUEEZE
  in: [1x3x1]
  options: {Squeeze: {axes: [-1]}}
  out: [1x3 = -2.75 -1 0.75]
- op: DEPTH_TO_SPACE
  in: [1x1x2x8]
  options: {DepthToSpace: {block: 2}}
  out: [1x2x4x2 = -2.75 -1 0.75 2.5 -0.25 1.5 -2.5 -0.75 -1.5 0.25 2 -2 1 2.75 -1.25 0.5]
- op: SPACE_TO_DEPTH
  in: [1x2x4x2]
  options: {SpaceToDepth: {block: 2}}
  out: [1x1x2x8 = -2.75 -1 0.75 2.5 -0.25 1.5 -2.5 -0.75 -1.5 0.25 2 -2 1 2.75 -1.25 0.5]
- op: MIRROR_PAD
  in: [2x3, int32 2x2 = 1 0 1 2]
  options: {MirrorPad: {}}
  out: [3x6 = -1.5 2.5 -1.5 0.25 -1.5 2.5 -1 -2.75 -1 0.75 -1 -2.75 -1.5 2.5 -1.5 0.25 -1.5 2.5]
- op: MIRROR_PAD
  in: [2x3, int32 2x2 = 1 0 1 2]
  options: {MirrorPad: {symmetric: true}}
  out: [3x6 = -2.75 -2.75 -1 0.75 0.75 -1 -2.75 -2.75 -1 0.75 0.75 -1 2.5 2.5 -1.5 0.25 0.25 -1.5]
- op: GATHER
  in: [2x3, int32 2x2 = 2 0 1 1]
  options: {Gather: {axis: 1}}
  out: [2x2x2 = 0.75 -2.75 -1 -1 0.25 2.5 -1.5 -1.5]
- op: QUANTIZE
  in: [input 4 = -100 0.3 1.1 100]
  out: [int8 scale 0.5 zero -3 4 = -128 -2 -1 127]
- op: DEQUANTIZE
  in: [int8 scale 0.5 zero -3 4]
  out: [4 = -4 -0.5 3 6.5]
- op: CAST
  in: [2x3]
  out: [int32 2x3 = -2 -1 0 2 -1 0]
- op: SHAPE
  in: [2x3]
  out: [int32 2 = 2 3]
- op: RANK
  in: [2x3]
  out: [int32 scalar = 2]
- op: RANGE
  in: [int32 scalar = 7, int32 scalar = 1, int32 scalar = -2]
  out: [int32 3 = 7 5 3]
- op: SIN
  in: [2x3]
  out: [2x3 = -0.381661 -0.841471 0.681639 0.598472 -0.997495 0.247404]
- op: COS
  in: [2x3]
  out: [2x3 = -0.924302 0.540302 0.731689 -0.801144 0.0707372 0.968912]
- op: SIGN
  in: [2x3]
  out: [2x3 = -1 -1 1 1 -1 1]
- op: EQUAL
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 0 0 1 0 0 0]
- op: NOT_EQUAL
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 1 1 0 1 1 1]
- op: LESS
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 1 1 0 0 1 1]
- op: LESS_EQUAL
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 1 1 1 0 1 1]
- op: GREATER
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 0 0 0 1 0 0]
- op: GREATER_EQUAL
  in: [2x3, input 3 = -1 2.5 0.75]
  out: [bool 2x3 = 0 0 1 1 0 0]
- op: LOGICAL_AND
  in: [bool 2x3, bool 3]
  out: [bool 2x3 = 0 0 1 0 0 1]
- op: LOGICAL_OR
  in: [bool 2x3, bool 3]
  out: [bool 2x3 = 0 0 1 1 0 1]
- op: LOGICAL_NOT
  in: [bool 2x3]
  out: [bool 2x3 = 1 1 0 0 1 0]
- op: BITWISE_XOR
  in: [int32 2x3, int32 3]
  out: [int32 2x3 = 13 3 5 -14 5 7]
- op: REDUCE_ALL
  in: [bool 2x3, int32 1 = 0]
  options: {Reducer: {}}
  out: [bool 3 = 0 0 1]
- op: REDUCE_ANY
  in: [bool 2x3, int32 1 = 0]
  options: {Reducer: {}}
  out: [bool 3 = 1 0 1]
- op: SELECT
  in: [input bool 2 = 1 0, 2x3, 2x3]
  out: [2x3 = -2 -0.25 1.5 -1.75 0 1.75]
- op: SELECT_V2
  in: [bool 3, 2x3, 2x1]
  out: [2x3 = -1.25 -1.25 1.5 0.5 0.5 1]
- op: FAKE_QUANT
  in: [2x3]
  options: {FakeQuant: {min: -1.1, max: 2, bits: 4}}
  out: [2x3 = -1.03333 -1.03333 0.826667 2.06667 -1.03333 0.206667]
- op: FLOOR_DIV
  in: [int32 2x3, positive int32 3]
  out: [int32 2x3 = -2 -2 0 1 -3 0]
- op: CAST
  in: [int8 scale 0.5 zero -3 2x3]
  out: [2x3 = -11 -4 3 10 -6 1]
- op: SPACE_TO_BATCH_ND
  in: [1x5x1, int32 1 = 2, int32 1x2 = 1 0]
  out: [2x3x1 = 0 -1 2.5 -2.75 0.75 -1.5]
- op: BATCH_TO_SPACE_ND
  in: [2x3x1, int32 1 = 2, int32 1x2 = 1 0]
  out: [1x5x1 = 2.5 -1 -1.5 0.75 0.25]
- op: ROUND
  in: [input 4 = -2.5 0.5 1.5 1.7]
  out: [4 = -2 0 2 2]
- op: UNIDIRECTIONAL_SEQUENCE_LSTM
  in: [2x3x3, const 2x3, const 2x3, const 2x3, const 2x3, const 2x2, const 2x2, const 2x2, const 2x2, none, none, none, const 2, const 2, const 2, const 2, none, none, variable 2x2, variable 2x2]
  options: {SequenceLstm: {activation: TANH, cell_clip: 0.75}}
  out: [2x3x2 = 0.0119572 0.0121466 -0.00722834 -0.000591659 -0.0102612 -0.00286623 0.0035802 -0.0113206 0.0181912 -0.0277005 0.0250699 -0.0774275]
- op: UNIDIRECTIONAL_SEQUENCE_LSTM
  in: [3x2x3, none, const 2x3, const 2x3, const 2x3, none, const 2x3, const 2x3, const 2x3, none, const 2, const 2, none, const 2, const 2, const 2, const 3x2, const 3, variable 2x3, variable 2x2]
  options: {SequenceLstm: {activation: TANH, time_major: true, projection_clip: 2.0}}
  out: [3x2x3 = -1.50039 0.248304 2 -0.694138 -0.193253 2 0.205965 -0.697491 2 -0.256258 -0.433024 2 -0.591526 2 1.66754 -2 2 0.762435]
- op: UNIDIRECTIONAL_SEQUENCE_LSTM
  in: [2x3x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, none, none, none, const 2, const 2, const 2, const 2, none, none, variable 2x2, variable 2x2]
  options: {SequenceLstm: {activation: TANH}}
  tolerance: 0.02
  out: [2x3x2 = 0.497971 -0.0346475 0.437434 -0.0361305 0.39169 -0.052891 0.198503 -0.0673355 0.342008 -0.355502 0.387329 -0.405174]
- op: UNIDIRECTIONAL_SEQUENCE_LSTM
  in: [int8 scale 0.13 zero 3 2x6x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x3, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, const int8 scale 0.1 2x2, none, none, none, const int32 scale 0.013 2, const int32 scale 0.013 2, const int32 scale 0.013 2, const int32 scale 0.013 2, none, none, variable int8 scale 0.0078 zero -1 2x2, variable int16 scale 0.000244140625 2x2, none, none, none, none]
  options: {SequenceLstm: {activation: TANH, cell_clip: 1.0}}
  intermediates: [1, 1, 1, 1, int8 scale 0.0078 zero -1 1]
  tolerance: 0
  out: [int8 scale 0.0078 zero -1 2x6x2 = -1 14 -8 -10 -6 -20 -1 -25 27 -39 37 -39 34 -41 41 -52 8 4 -7 27 -19 38 -25 43]
- op: LSTM
  in: [2x3, const 2x3, const 2x3, const 2x3, const 2x3, const 2x2, const 2x2, const 2x2, const 2x2, const 2, const 2, const 2, const 2, const 2, const 2, const 2, none, none, variable 2x2, variable 2x2]
  options: {Lstm: {activation: TANH}}
  out: [2x2 = 0.0118072 0.055921 -0.0102403 -0.000523149]
- op: BIDIRECTIONAL_SEQUENCE_LSTM
  in: [3x2x3, const 2x3, const 2x3, const 2x3, const 2x3, const 2x2, const 2x2, const 2x2, const 2x2, none, none, none, const 2, const 2, const 2, const 2, none, none, const 2x3, const 2x3, const 2x3, const 2x3, const 2x2, const 2x2, const 2x2, const 2x2, none, none, none, const 2, const 2, const 2, const 2, none, none, variable 2x2, variable 2x2, variable 2x2, variable 2x2, none, none, none, none, none, none, none, none, none]
  options: {BidirectionalLstm: {activation: TANH, merge_outputs: true}}
  out: [3x2x4 = 0.0119572 0.0141824 -0.011951 -0.00159862 -0.0102108 -0.000578449 -0.287922 -0.000568872 -0.0084095 -0.0029791 0.144324 -6.81119e-05 0.00288632 -0.0112679 0.0862211 -8.62558e-06 0.0128917 -0.0279386 0.00106811 0.00712102 0.0244805 -0.0798641 0.00112599 0.00337612]
- op: RNN
  in: [2x3, const 2x3, const 2x2, const 2, variable 2x2]
  options: {Rnn: {activation: RELU}}
  out: [2x2 = 6.375 9.625 0 0]
- op: UNIDIRECTIONAL_SEQUENCE_RNN
  in: [2x3x3, const 2x3, const 2x2, const 2, variable 2x2]
  options: {SequenceRnn: {activation: TANH}}
  out: [2x3x2 = 0.999994 1 -0.999967 -0.996147 -0.998575 -0.99512 -0.999329 -0.879827 -0.999596 -0.999947 -0.999241 -0.999239]
- op: BIDIRECTIONAL_SEQUENCE_RNN
  in: [3x2x3, const 2x3, const 2x2, const 2, variable 2x2, const 2x3, const 2x2, const 2, variable 2x2, none, none, none]
  options: {BidirectionalRnn: {activation: TANH, time_major: true}}
  out: [3x2x2 = 0.999994 1 -0.99985 -0.998581 -0.999929 -0.964029 -0.996994 -0.954238 -0.999628 -0.999929 -0.99921 -0.999344, 3x2x2 = -0.996274 -0.999999 0.796225 -0.99987 -0.829801 -0.999024 -0.984845 -0.999641 1 0.999999 1 0.999998]
- op: GATHER
  in: [2x3, input int32 2 = 2 0]
  options: {Gather: {axis: 1}}
  out: [2x2 = 0.75 -2.75 0.25 2.5]
- op: GATHER
  in: [2x3, input int32 2x2 = 2 0 1 1]
  options: {Gather: {axis: 1, batch_dims: 1}}
  out: [2x2 = 0.75 -2.75 -1.5 -1.5]
- op: GATHER_ND
  in: [2x3, input int32 2x2 = 1 2 0 1]
  out: [2 = 0.25 -1]
- op: EMBEDDING_LOOKUP
  in: [input int32 2 = 2 0, const 3x2]
  out: [2x2 = -0.75 1 -2 -0.25]
- op: TOPK_V2
  in: [2x3, int32 scalar = 2]
  out: [2x2 = 0.75 -1 2.5 0.25, int32 2x2 = 2 1 0 2]
# Near ties, where the order of a kernel's roundings shows. The int8 sums are the default kernel's.
- op: FULLY_CONNECTED
  in: [input int16 scale 1.37e-4 3x4 = 25586 10951 -12037 31037 -26279 24784 23410 2764 -30378 8217 -30034 18522, int8 scale 0.00311 1x4 = 127 -101 90 120, int32 scale 4.2607e-7 1 = 777]
  options: {FullyConnected: {}}
  tolerance: 0
  out: [int16 scale 9.1e-4 3x1 = 2241 -1593 -2420]
- op: SUM
  in: [input int8 scale 0.0371 zero 5 3x3 = 20 -33 48 -1 -51 19 -37 41 15, int32 1 = 1]
  options: {Reducer: {}}
  tolerance: 0
  out: [int8 scale 0.0742 zero 3 3 = 13 -21 5]
- op: SUM
  in: [input int8 scale 0.0371 zero -7 7x3 = 38 -34 2 -16 -33 49 34 46 -56 -13 53 -22 -20 6 -59 29 4 55 45 40 45, int32 1 = 1]
  options: {Reducer: {}}
  tolerance: 0
  out: [int8 scale 0.2226 zero 3 7 = 8 7 11 10 -6 21 28]
- op: SUM
  in: [input uint8 scale 0.0371 zero 125 7x3 = 164 131 88 104 166 70 98 113 81 174 141 89 151 95 117 92 162 168 186 97 93, int32 1 = 1]
  options: {Reducer: {}}
  tolerance: 0
  out: [uint8 scale 0.2 zero 130 7 = 132 123 114 136 128 139 130]
- op: DIV
  in: [input uint8 scale 0.04 zero 120 16 = 134 189 219 103 158 190 138 234 150 10 16 46 159 213 200 111, input uint8 scale 0.02 zero 77 16 = 109 29 157 93 237 45 109 237 109 237 205 237 118 228 104 41]
  options: {Div: {}}
  tolerance: 0
  out: [uint8 scale 0.05 zero 128 16 = 145 71 177 86 137 41 150 156 165 101 96 110 166 153 247 138]
