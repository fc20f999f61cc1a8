// Trains a small perceptron by backpropagation, with layers of plain arrays.
const relu = { apply: (x) => Math.max(0, x), slope: (y) => (y > 0 ? 1 : 0) };
const softsign = { apply: (x) => x / (1 + Math.abs(x)), slope: (y) => (1 - Math.abs(y)) ** 2 };

class Layer {
  constructor(inputs, outputs, activation, random) {
    this.weights = Array.from({ length: outputs }, () => Array.from({ length: inputs }, () => (random() - 0.5) / 2));
    this.biases = new Array(outputs).fill(0);
    this.activation = activation;
  }
  forward(input) {
    this.input = input;
    this.output = this.weights.map((row, j) => this.activation.apply(row.reduce((sum, w, i) => sum + w * input[i], this.biases[j])));
    return this.output;
  }
  backward(errors, rate) {
    const upstream = this.input.map(() => 0);
    errors.forEach((error, j) => {
      const delta = error * this.activation.slope(this.output[j]);
      for (let i = 0; i < this.input.length; i++) {
        upstream[i] += delta * this.weights[j][i];
        this.weights[j][i] -= rate * delta * this.input[i];
      }
      this.biases[j] -= rate * delta;
    });
    return upstream;
  }
}

export function run(n) {
  let seed = 4;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  const layers = [new Layer(16, 32, relu, random), new Layer(32, 24, relu, random), new Layer(24, 4, softsign, random)];
  let loss = 0;
  for (let step = 0; step < n; step++) {
    const input = Array.from({ length: 16 }, random);
    const target = [0, 1, 2, 3].map((k) => input[k] * input[k + 4] - input[k + 8] / 2);
    const errors = layers.reduce((signal, layer) => layer.forward(signal), input).map((y, k) => y - target[k]);
    layers.reduceRight((signal, layer) => layer.backward(signal, 0.02), errors);
    for (const error of errors) loss += error * error;
  }
  return Math.round(loss * 1000);
}
