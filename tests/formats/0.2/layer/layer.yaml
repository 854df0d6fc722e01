name: "Mish"
inputs: 1
data_type: int8
values: real
properties: {}
function: "x0 * tanh(softplus(x0))"
