// Groups, sorts and copies records.
import { chunk, cloneDeep, groupBy, isEqual, sortBy, sumBy, uniq } from 'lodash-es';
import { prng, word, mix, mixValue } from './_util.js';

export function run(n) {
  const next = prng(214);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const sales = Array.from({ length: 500 }, () => ({ shop: 's' + next(20), item: word(next), price: next(1000) }));
    for (const group of Object.values(groupBy(sales, 'shop'))) h = mix(h, sumBy(group, (sale) => sale.price));
    const sorted = sortBy(sales, ['price', 'item']);
    h = mix(mixValue(h, chunk(uniq(sorted.map((sale) => sale.price)), 7)), isEqual(cloneDeep(sorted), sorted) ? 1 : 0);
  }
  return h >>> 0;
}
