// Figures as the pages show them.

const threeDigits = new Intl.NumberFormat('en', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }).format;

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1e3) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${threeDigits(bytes / 1e3)} KB` : `${threeDigits(bytes / 1e6)} MB`;
}

/** @param {number} ms */
export function formatTime(ms) {
  if (ms < 1e-3) return `${threeDigits(ms * 1e6)} ns`;
  if (ms < 1) return `${threeDigits(ms * 1e3)} µs`;
  return ms < 1e3 ? `${threeDigits(ms)} ms` : `${threeDigits(ms / 1e3)} s`;
}

/** @param {number} ratio */
export const formatRatio = (ratio) => `${ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2)}×`;
