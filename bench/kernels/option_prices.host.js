export function drive({ europeanCalls, americanPut }, n) {
  const column = (from, step, period) => new Float64Array(n).map((_, i) => from + step * (i % period));
  const spots = column(60, 0.83, 97), strikes = column(70, 1.1, 53), years = column(0.1, 0.05, 41);
  const prices = new Float64Array(n);
  let total = 0;
  for (let day = 0; day < 60; day++) {
    europeanCalls(spots, strikes, years, 0.01 + day / 2000, 0.25, prices);
    total += prices[day % n] + prices[n - 1] + americanPut(spots[day % n], 100, 1, 0.03, 0.2, Math.ceil(n / 12));
  }
  // Engines differ in the last bit of `exp` and `log`.
  return Math.round(total * 1000);
}
