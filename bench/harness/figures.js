// The means and the formats that the progress lines, the tables and the chart share.

export const geomean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export const formats = {
  speed: (ratio) => `${ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2)}×`,
  bytes: (bytes) => `${(bytes / 1000).toFixed(1)} KB`,
  compileMs: (milliseconds) => `${milliseconds.toFixed(0)} ms`,
};

/** One figure of an engine, for each case that has it. */
export const figuresOf = (cases, label, figure) => cases.flatMap(({ results }) => results[label]?.[figure] ?? []);

export const labelsIn = (cases, labels) => labels.filter((label) => cases.some(({ results }) => label in results));

export function rightOf(cases, label) {
  const tried = cases.flatMap(({ results }) => results[label] ?? []);
  return `${tried.filter(({ failed }) => !failed).length} of ${tried.length}`;
}
