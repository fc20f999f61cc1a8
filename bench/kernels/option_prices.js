// Prices the host's book of options, by the Black-Scholes formula and on a binomial tree.
function normalCdf(x) {
  const t = 1 / (1 + 0.2316419 * Math.abs(x));
  const series = t * (0.31938153 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
  const tail = (Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI)) * series;
  return x >= 0 ? 1 - tail : tail;
}

export function europeanCalls(spots, strikes, years, rate, volatility, prices) {
  for (let i = 0; i < spots.length; i++) {
    const spread = volatility * Math.sqrt(years[i]);
    const d1 = (Math.log(spots[i] / strikes[i]) + (rate + volatility ** 2 / 2) * years[i]) / spread;
    prices[i] = spots[i] * normalCdf(d1) - strikes[i] * Math.exp(-rate * years[i]) * normalCdf(d1 - spread);
  }
}

export function americanPut(spot, strike, years, rate, volatility, steps) {
  const dt = years / steps;
  const up = Math.exp(volatility * Math.sqrt(dt));
  const p = (Math.exp(rate * dt) - 1 / up) / (up - 1 / up);
  const discount = Math.exp(-rate * dt);
  const asset = new Float64Array(steps + 1), value = new Float64Array(steps + 1);
  for (let i = 0; i <= steps; i++) {
    asset[i] = spot * Math.pow(up, 2 * i - steps);
    value[i] = Math.max(strike - asset[i], 0);
  }
  for (let level = steps - 1; level >= 0; level--) {
    for (let i = 0; i <= level; i++) {
      asset[i] *= up;
      value[i] = Math.max(discount * (p * value[i + 1] + (1 - p) * value[i]), strike - asset[i]);
    }
  }
  return value[0];
}
