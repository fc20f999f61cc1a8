// What lowered code calls, apart from the helpers of the generic operations.

export { AsyncFunction, AsyncFunctionPrototype, startAsyncFunction } from '../async/functions.js';
export {
  AsyncGeneratorFunction,
  AsyncGeneratorFunctionPrototype,
  AsyncGeneratorPrototype,
  createAsyncGenerator,
} from '../async/generators.js';
export { getAsyncIterator, openAsyncIterator } from '../async/iteration.js';
export { runJobs } from '../async/jobs.js';
export { throwUnhandledRejection } from '../async/promise.js';
export { toObject } from '../objects/conversions.js';
export { throwReferenceError, throwSyntaxError, throwTypeError } from '../objects/errors.js';
export { FunctionConstructor } from '../objects/function.js';
export { copyDataProperties } from '../objects/properties.js';
export { symbolIterator } from '../objects/symbols.js';
export * from './arguments.js';
export * from './classes.js';
export * from './commonjs.js';
export * from './enumeration.js';
export * from './expressions.js';
export { GeneratorFunction, GeneratorFunctionPrototype, GeneratorPrototype, createGenerator } from './generators.js';
export { closeIterator, closeIteratorOnThrow, getIterator, getIteratorFromMethod, openIterator } from './iteration.js';
export * from './modules.js';
export { createNamespace } from './namespaces.js';
export * from './plain-iteration.js';
export { addResource, createResources, disposeResources, disposeUntilAwait, recordDisposalError } from './resources.js';
export * from './scopes.js';
