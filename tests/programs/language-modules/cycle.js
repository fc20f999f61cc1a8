import { late, main } from '../language-modules.js';

export const early = [typeof main];
try {
  early.push(late);
} catch (error) {
  early.push(error.name);
}
