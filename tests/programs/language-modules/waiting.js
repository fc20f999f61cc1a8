import { increment } from './counter.js';

increment();
export default await Promise.resolve('waited');
