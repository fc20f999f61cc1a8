// The part of Mocha's interface that the suites use. Each test prints a line, and a failure sets the exit code.

const suite = (name) => ({ name, children: [], before: [], after: [] });
const context = { timeout() {} };
let current = suite('');

globalThis.describe = (name, declare) => {
  const outer = current;
  outer.children.push((current = suite(name)));
  declare.call(context);
  current = outer;
};
globalThis.it = (name, test) => current.children.push({ name, test });
globalThis.describe.skip = globalThis.it.skip = () => {};
globalThis.before = (hook) => current.before.push(hook);
globalThis.after = (hook) => current.after.push(hook);

/** A test with a parameter is done when it calls that. */
function perform(test) {
  return new Promise((resolve, reject) => {
    const result = test.call(context, (error) => (error ? reject(error) : resolve()));
    if (test.length === 0) resolve(result);
  });
}

export async function run(node = current, path = '') {
  const name = `${path} ${node.name}`.trim();
  if (node.test === undefined) {
    for (const hook of node.before) await perform(hook);
    for (const child of node.children) await run(child, name);
    for (const hook of node.after) await perform(hook);
    return;
  }
  try {
    await perform(node.test);
    console.log(`ok ${name}`);
  } catch (error) {
    console.log(`not ok ${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
