// A bytecode interpreter that counts the steps of Collatz sequences. Its registers are the module's variables.
const PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, SUB = 4, MUL = 5, DIV = 6, MOD = 7;
const LESS = 8, EQUAL = 9, JUMP = 10, JUMP_IF_ZERO = 11, DUP = 12, HALT = 13;

const code = new Int32Array([
  /*  0 */ LOAD, 1, LOAD, 0, LESS, JUMP_IF_ZERO, 69,
  /*  7 */ LOAD, 1, STORE, 2,
  /* 11 */ PUSH, 1, LOAD, 2, LESS, JUMP_IF_ZERO, 60,
  /* 18 */ LOAD, 3, PUSH, 1, ADD, STORE, 3,
  /* 25 */ LOAD, 2, PUSH, 2, MOD, PUSH, 0, EQUAL, JUMP_IF_ZERO, 44,
  /* 35 */ LOAD, 2, PUSH, 2, DIV, STORE, 2, JUMP, 11,
  /* 44 */ LOAD, 2, DUP, DUP, ADD, ADD, PUSH, 2, ADD, PUSH, 1, SUB, STORE, 2, JUMP, 11,
  /* 60 */ LOAD, 1, PUSH, 1, ADD, STORE, 1, JUMP, 0,
  /* 69 */ HALT,
]);
const stack = new Int32Array(256);
const variables = new Int32Array(16);
let sp = 0;
let pc = 0;
let cycles = 0;

function push(value) {
  if (sp >= stack.length) throw new Error('stack overflow');
  stack[sp++] = value;
}

function pop() {
  return stack[--sp];
}

function execute() {
  for (;;) {
    const op = code[pc++];
    cycles++;
    switch (op) {
      case PUSH: push(code[pc++]); break;
      case LOAD: push(variables[code[pc++]]); break;
      case STORE: variables[code[pc++]] = pop(); break;
      case ADD: push(pop() + pop()); break;
      case SUB: { const b = pop(); push(pop() - b); break; }
      case MUL: push(pop() * pop()); break;
      case DIV: { const b = pop(); push(Math.trunc(pop() / b)); break; }
      case MOD: { const b = pop(); push(pop() % b); break; }
      case LESS: { const b = pop(); push(pop() < b ? 1 : 0); break; }
      case EQUAL: push(pop() === pop() ? 1 : 0); break;
      case JUMP: pc = code[pc]; break;
      case JUMP_IF_ZERO: { const target = code[pc++]; if (pop() === 0) pc = target; break; }
      case DUP: push(stack[sp - 1]); break;
      case HALT: return;
      default: throw new Error(`unknown instruction ${op}`);
    }
  }
}

export function run(n) {
  sp = pc = cycles = 0;
  variables.fill(0);
  variables[0] = n;
  execute();
  return variables[3] + cycles;
}
