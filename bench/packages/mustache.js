// Renders an invoice from a template.
import Mustache from 'mustache';
import { prng, word, mixString } from './_util.js';

const TEMPLATE = '<h1>{{customer.name}}</h1>{{#lines}}<li>{{item}} × {{count}}{{#sale}} <b>sale</b>{{/sale}}</li>{{/lines}}{{^lines}}none{{/lines}}';

export function run(n) {
  const next = prng(228);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const lines = Array.from({ length: 40 }, () => ({ item: word(next) + ' & co', count: next(9), sale: next(3) === 0 }));
    h = mixString(h, Mustache.render(TEMPLATE, { customer: { name: word(next) }, lines }));
  }
  return h >>> 0;
}
