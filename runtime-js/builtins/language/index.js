// The built-ins that go with syntax: `eval`, generators and the stacks of `using`.

import './disposable-stacks.js';
import './generators.js';
import './scopes.js';
