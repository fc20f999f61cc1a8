export * from './legacy.cjs';
export * from './counter.js';
